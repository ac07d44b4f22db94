allow:
  - from: $MIRROR
    reason: the mirror that the user names
  - from: the flag -server
    reason: the user's own server
  - from: any
    in: app.example/app.relay
    reason: goes where it is told
