// The allowlist: by host, by place, by both, and inline.
module app.example/app

go 1.24
