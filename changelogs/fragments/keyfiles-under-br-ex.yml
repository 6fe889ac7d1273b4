---
breaking_changes:
  - >-
    ``nm_keyfiles`` and the role ``keyfiles`` refuse to change or delete a profile under ``br-ex``, because a mistake
    there cuts the node off at its next boot. Use ``bond_primary``, or accept ``no-rollback-guard``.
