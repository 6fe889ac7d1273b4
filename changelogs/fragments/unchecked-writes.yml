---
breaking_changes:
  - A write that a check could have refused is now refused when that check cannot be made. These warnings become errors
    for such a write, and can be named in ``day2net_accept`` - ``workloads-not-checked``, ``sriov-not-checked``,
    ``secret-not-checked``, ``network-setting-not-checked``, ``reboot-not-checked``, ``localnet-not-checked``,
    ``secondary-not-checked``, ``master-not-checked``, ``dhcp-daemon-not-checked`` and ``capture-not-checked``. A rerun
    and ``verify`` still only warn. To upgrade, apply this release's ``rbac`` files, bind ``day2net-bgp-secrets`` if a peer
    has a ``password_secret``, and accept the remaining codes where you have made the check yourself.
