---
minor_changes:
  - Every key that a policy states and a node reports is checked for drift, and so are the order of resolvers, search
    domains and a bridge's unlisted ports. What a node cannot show is named in the warning ``setting-not-verified``.
  - Preflight refuses InfiniBand in a bridge or in a bond that is not active-backup, and a localnet on a Linux bridge.
    It warns of a bond mode that does not suit a bridge, a mapped bridge without ``allow-extra-patch-ports``, and a VLAN
    on a filtering bridge.
bugfixes:
  - nncp - IPsec, MACsec, HSR, IP tunnels, InfiniBand partitions, SR-IOV functions, a veth's peer and unknown types are
    no longer refused as missing, nor is a NIC that is picked by MAC or PCI address.
  - nncp - a policy whose entries are edited to ``absent`` is no longer refused.
  - An InfiniBand port may stand under ``ethernets`` and in a bond.
  - Nodes may share an address on a link that leads to no NIC.
  - nncp - a capture may be called ``base-iface``, and the bond option ``balance-slb`` may be spelt ``balance_slb``.
