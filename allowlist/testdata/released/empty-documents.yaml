%YAML 1.1
---
---
allow:
deny: []
tests: off
...
---
