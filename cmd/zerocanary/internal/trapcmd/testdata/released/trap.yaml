# For an agent that nobody watches.
Lockdown: yes
ask_seconds: &wait +30
---
unanswered: Deny
