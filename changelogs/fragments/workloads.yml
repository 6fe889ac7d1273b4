---
minor_changes:
  - A change that would leave pods or VMs without their link is refused with ``cuts-workloads``, which can be accepted.
    ``change-has-riders`` names the workloads too.
  - Putting an attachment's master in a bond or bridge is refused with ``attachment-master-taken``.
  - A localnet network that no node maps is refused with ``localnet-not-mapped``, which ``verify`` reports too.
  - The role in ``rbac/day2net.yml`` lists VirtualMachines. With the earlier role, a run warns that it did not look for
    stopped VMs, and goes on.
bugfixes:
  - Deleting a secondary network that is in use is refused before the first write, and no longer leaves it terminating.
    Stopped VMs count as users of any network.
