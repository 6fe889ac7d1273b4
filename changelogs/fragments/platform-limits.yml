---
minor_changes:
  - An EVPN network that gains a second namespace is refused with ``evpn-network-spans-namespaces``, which can be accepted.
  - A prefix of an ``frr_configuration`` that reaches no neighbor gives the warning ``prefix-not-advertised``.
bugfixes:
  - A primary network in an IP family that the cluster lacks is refused with ``ip-family-missing`` before it is made.
  - A tenant without ``mtu`` has the cluster's MTU, and no longer counts as 1400. One that does not fit its uplink, with 50
    more for EVPN, is refused with ``tenant-mtu-too-large``, which ``verify`` reports too.
  - Where OVN-Kubernetes drops ``fabric_ranges``, a run and ``verify`` fail with ``network-setting-ignored``.
  - A node that has no address in an accepted VTEP is named by ``vtep-address-missing``.
  - On a release without EVPN, ``prepare`` refuses before it restarts the network.
  - A pod VRF with DHCP is refused with ``dhcp-daemon-missing`` where OpenShift would run no DHCP daemon.
