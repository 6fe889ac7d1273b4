---
minor_changes:
  - bond_primary - the drain evicts each pod on its own, so VMs migrate side by side and a spent budget holds up no
    other pod. It waits for as long as a migration runs.
  - bond_primary - a dry run before the cordon names what the drain would harm or wait for, as ``vm-would-shut-down``,
    ``vm-cannot-migrate`` and ``pod-cannot-be-evicted``.
bugfixes:
  - bond_primary - the control plane's guard pods no longer give ``pod-would-be-lost``, and a DaemonSet's pod is never evicted.
  - Node access through the API reports a ServiceAccount that may not create pods as ``missing-permission``, at once.
