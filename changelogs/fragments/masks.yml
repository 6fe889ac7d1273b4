---
bugfixes:
  - The mask ``********`` under a secret's key is refused with ``value-is-a-mask``. Adopting an export wrote it to the
    node as the password, and deleted the policy that had the real one.
