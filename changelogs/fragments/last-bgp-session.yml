---
breaking_changes:
  - >-
    A peering edit that ends the last Established BGP session of a node with tenant pods, such as a new password for the
    only peer, is refused with ``cuts-workloads``. Change one peer at a time, or accept the code in a maintenance window.
