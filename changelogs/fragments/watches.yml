---
minor_changes:
  - A wait watches what it awaits, and reads only what has changed. Apply ``rbac/day2net.yml`` again for the verb
    ``watch``; without it, a run polls as before.
