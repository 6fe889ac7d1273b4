---
minor_changes:
  - bond_primary - pause the NodeHealthChecks and MachineHealthChecks that cover a node while it reboots, or refuse with
    ``health-check-not-paused``. Apply ``rbac/day2net-bond-primary.yml`` again for the rights; with the earlier file a run
    warns, and refuses only where the Node Health Check Operator is installed.
  - bond_primary - wait for etcd and the guard pods' budgets before and after each control-plane node, and refuse a two-node
    cluster with ``two-node-cluster``.
  - bond_primary - refuse a ``macvlan``, ``ipvlan`` or ``host-device`` attachment on a NIC that would become a port, with
    ``attachment-master-taken``.
bugfixes:
  - bond_primary - a cordon or a pause that an earlier run left is lifted only once the Node is Ready.
  - bond_primary - the control plane is judged again between a node's drain and its reboot.
  - bond_primary - a MachineConfigPool that is Updating only because of a cordon no longer stops a run.
  - bond_primary - an arbiter counts as a member of etcd.
  - bond_primary - a single control plane is not drained, and a run waits while its API server is away.
