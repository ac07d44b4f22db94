allow:
  - host: ‎api.vendor.test
    reason: café
tests: true‎
