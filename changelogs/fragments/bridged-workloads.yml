---
breaking_changes:
  - >-
    Three edits under running pods or VMs are now refused with ``cuts-workloads``, where they only warned. They are a bond
    mode that loses bridged traffic, VLAN filtering on a bridge that has a VLAN interface in use, and a setting that may
    reactivate a Linux bridge. Use ``day2net_drain``, stop the workloads first, or accept the code.
