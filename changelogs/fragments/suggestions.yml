---
bugfixes:
  - An unknown variable is no longer answered with ``day2net_prune``, ``day2net_adopt``, ``day2net_accept`` or
    ``day2net_allow_reboot`` as the name that was meant.
