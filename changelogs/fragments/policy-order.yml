---
breaking_changes:
  - 'A run that would leave more nodes than a batch without a network is refused with ``outage-exceeds-batch``, as when a
    shared bond is added or renamed under VLANs or uplinks. Such a run cut all nodes off at once. Make the change with
    ``shared: false``, and share again in a second run.'
minor_changes:
  - A bond can be renamed or removed in the run that moves the tenants' uplinks off it. That was refused with
    ``interface-in-use``, also in a revert.
bugfixes:
  - A node is no longer sent a policy whose parent interface is yet to come or already gone, in any layout. A run that added
    a bond and moved a VLAN onto it failed with "parent not found".
  - A node that moves to a shared uplink which the same run edits gets its label in the batch in which it loses its old
    uplink. The run failed between the two, and left the node without an uplink.
  - A bridge keeps its VLAN port when the bond under that VLAN is replaced. Every node's bridge lost the port.
