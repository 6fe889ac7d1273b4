---
breaking_changes:
  - >-
    A run that cannot store its revision is refused with ``history-not-kept``, because ``heal`` would go on giving new nodes
    the earlier settings. Bind the role ``day2net-history`` in ``day2net_namespace``. If earlier runs gave that warning, run
    ``apply`` once, which records the variables even if it has nothing else to write.
  - >-
    ``heal`` restores any deleted object of a network, such as its RouteAdvertisements. Apply ``rbac/day2net-heal.yml``
    again for the permissions.
bugfixes:
  - >-
    ``verify`` with no variables compares the cluster with the stored revisions, so it fails for a missing object.
  - >-
    An edit that changes no object, such as a wider pool, is recorded, so ``heal`` follows it.
security_fixes:
  - >-
    A stored policy's or peering's password is masked where an operator's error quotes it, also in a run with no variables.
