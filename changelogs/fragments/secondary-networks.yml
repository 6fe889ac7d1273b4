---
minor_changes:
  - The variable ``day2net_secondary_networks`` gives VMs and pods a VLAN of the site, as a localnet network or on a
    Linux bridge. A run checks the mapping or bridge, its NIC, the trunk and the MTU before it writes, and ``verify``
    checks them again.
  - The playbook ``export`` writes localnet networks and plain bridge attachments as ``day2net_secondary_networks``.
