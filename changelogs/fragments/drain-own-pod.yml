---
bugfixes:
  - With ``day2net_drain`` or ``bond_primary``, a run in a pod no longer evicts or reboots itself and leaves the node
    cordoned. That node is refused with ``run-would-end-itself``, which cannot be accepted.
