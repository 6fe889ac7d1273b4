---
minor_changes:
  - >-
    ``day2net_remove`` names the networks that ``remove`` takes off, and needs no variables file.
  - >-
    ``day2net_forget`` frees the addresses of deleted nodes. Unlike ``day2net_prune``, it removes no network.
breaking_changes:
  - >-
    ``remove`` refuses variables that name more than one network, because it also removed those from ``group_vars``.
    Give ``day2net_remove`` the names, or ``all`` to remove every network that the variables name.
