---
minor_changes:
  - The plan says of each edited link whether it stays up or is reactivated, in its printed lines and under ``links``.
    ``change-has-riders`` is no longer given for an edit that nothing feels.
  - A setting that the SR-IOV operator would undo is refused with ``fights-sriov-operator``, and one that an externally
    managed policy cannot live with, with ``sriov-policy-needs-more``. ``cuts-workloads`` covers pods that hold virtual
    functions. All can be accepted.
  - The roles in ``rbac/day2net.yml`` and ``rbac/day2net-verify.yml`` list the SR-IOV operator's policies and node states.
    With an earlier role, a run warns with ``sriov-not-checked`` and goes on.
  - The report draws bridges, localnets, InfiniBand partitions, virtual functions and a node's own VRFs.
bugfixes:
  - Removing a route from a Linux bridge with workloads is refused also where NetworkManager is older than 1.52.
