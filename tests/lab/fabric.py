"""What lies beyond the nodes' cables: BGP peers and DHCP servers."""

from __future__ import annotations

import ipaddress
from dataclasses import dataclass, field


@dataclass
class Peer:
    """What a BGP peer expects. A field left at None accepts anything."""

    dead: bool = False
    vlan: int | None = None  # 0 is untagged
    asn: int | None = None
    node_asn: int | None = None
    password: str | None = None
    dead_for: tuple[str, ...] = ()  # nodes that cannot reach it


@dataclass
class Fabric:
    peers: dict[str, Peer] = field(default_factory=dict)
    dhcp_subnets: dict[tuple[int, int], str] = field(default_factory=dict)  # by VLAN and IP version
    dhcp_withheld: set[str] = field(default_factory=set)  # node names

    def peer(self, address: str) -> Peer:
        """An unnumbered peer goes by the name of the node's link."""
        return self.peers.get(str(ipaddress.ip_address(address)) if ":" in address else address, Peer())

    def lease(self, node: str, index: int, vlan: int, version: int) -> tuple[str, int, str] | None:
        """The address, prefix length and gateway that a node is given on a VLAN."""
        if node in self.dhcp_withheld:
            return None
        default = f"10.{200 + vlan // 256}.{vlan % 256}.0/24" if version == 4 else f"2001:db8:d:{vlan}::/64"
        subnet = ipaddress.ip_network(self.dhcp_subnets.get((vlan, version), default))
        return str(subnet[2 + (98 + index) % (subnet.num_addresses - 3)]), subnet.prefixlen, str(subnet[1])
