---
minor_changes:
  - Host networks take ``bridges``, Linux and OVS, with STP off and OVN's patch ports allowed. ``export`` writes them.
  - On OpenShift, a new interface with a name that NetworkManager is told to leave alone, such as ``br0``, is refused with
    ``name-left-unmanaged``, which can be accepted.
  - Host networks take ``infinibands`` and ``vrfs``, and ``ethernets`` take ``vfs``, ``lldp`` and ``mac``. ``export`` writes
    them all.
