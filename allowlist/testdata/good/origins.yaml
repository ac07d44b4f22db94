allow:
  - from: $WEBHOOK_URL
    reason: the operator's own receiver
  - from: the flag -mirror
    reason: the mirror that the user names
  - from: the setting db.host
    via: github.com/jackc/pgx
    reason: the user's own database
  - from: a server's reply
    in: app.example/app/download
    reason: follows the links of a listing
  - from: git's own settings
    reason: the user's remotes
  - from: any
    in: app.example/app/proxy
    reason: it is a proxy
