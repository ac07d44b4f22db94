# Every key, in every spelling.
allow:
  - host: *.corp.test
    reason: &ours our own servers
  - host: [2001:db8::1]:443 # lab
    reason: *ours
  - {host: "https://user@API.Vendor.test.:8443/v1?x", reason: a pasted URL}
  - {host: bücher.test:https, reason: 42}
  - {host: 10.1.2.3/8, analyzer: OutboundDial, reason: !!str site network}
  - in: app.example/app.(*Client[T]).Do
    via: github.com/jackc/pgx/...
    reason: |
      two
      lines
  - IN: app.example/app/sync/
    Reason: 'it''s agreed'
  - {category: analytics, reason: agreed}
  - {category: crash, reason: agreed}
  - {category: apm, reason: agreed}
  - {category: exporter, reason: agreed}
  - {category: logs, reason: agreed}
  - {category: flags, reason: agreed}
  - {category: update-check, reason: agreed}
  - {category: profiling, reason: agreed}
  - {import: gopkg.in/segmentio/analytics-go.v3, analyzer: telemetryimport, reason: agreed}
  - {analyzer: rawsocket, reason: it is ping}
deny:
  - {import: expvar, reason: company rule}
tests: Yes
