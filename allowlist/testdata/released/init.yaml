# What this project may send, and why. "zerotelemetry check" fails on anything else.
# Give every entry a reason, or delete it and mend the code. An entry with
# no host also allows whatever its function sends in future.
allow:
  # remote.go:22:16: connects to share.vendor.test:443 (net/http.Post)
  - host: "share.vendor.test"
    in: app.example/notes
    reason: agreed # say why

  # update/update.go:26:16: connects to update.vendor.test:443 (net/http.Client.Get)
  - host: "update.vendor.test"
    in: app.example/notes/update
    reason: agreed # say why

  # usage.go:16:20: connects to usage.vendor.test:443 (net/http.PostForm)
  - host: "usage.vendor.test"
    in: app.example/notes
    reason: agreed # say why

  # remote.go:51:16: connects to a host taken from what json.Unmarshal stores (net/http.Client.Do)
  - in: app.example/notes.backup
    analyzer: outbounddial
    reason: agreed # say why
