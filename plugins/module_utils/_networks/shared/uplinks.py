"""An uplink: its options, its rules, and one policy for each node."""

from __future__ import annotations

import ipaddress
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..._base.addresses import IPV6_MIN_MTU, is_host_address
from ..._base.documents import Json
from ..._base.findings import Finding, invalid
from ..._base.names import natural
from ..._nmstate.links.bond import BOND
from ..._nmstate.links.ethernet import ETHERNET
from ..._nmstate.links.vlan import VLAN_NAME, vlan_entry, vlan_name
from ..._objects.network import Network, node_policy
from ..._objects.nodes import Node
from ..._schema import values as parsers
from ..._schema.link_options import ADDRESSES, MTU, NODE_SELECTOR, ROUTE
from ..._schema.schema import Option
from ..context import BuildContext
from .addresses import Requests, flattened, ip_sections, requests_for
from .addressing import Families, check_addressing, parse_families
from .peers import PEER_KEYS, Peer, check_peers, version_of
from .policies import check_selector, desired_state
from .routes import StaticRoute, check_route, next_hops

UPLINK_KEYS = {
    "node_selector": NODE_SELECTOR,
    "interface": Option("str", "A NIC or a bond.", required=True, parse=parsers.interface_name),
    "vlan": Option("int", "A VLAN id. Without it the interface itself is the uplink.", bounds=(1, 4094)),
    "name": VLAN_NAME,
    "mtu": MTU,
    **ADDRESSES,
    "peers": Option("dict", "The BGP peers on this uplink.", many=True, options=PEER_KEYS),
    "routes": Option("dict", "Static routes out of this uplink.", many=True, options=ROUTE),
}


@dataclass(frozen=True)
class Uplink:
    node_selector: dict[str, str]
    interface: str  # empty where the peers use the node network
    vlan: int | None
    own_name: str | None
    mtu: int | None
    families: Families
    peers: tuple[Peer, ...]
    routes: tuple[StaticRoute, ...]

    @classmethod
    def parse(cls, values: Json) -> Uplink:
        interface = values["interface"] or ""
        name = _link_name(interface, values["vlan"], values["name"])
        return cls(
            node_selector=values["node_selector"] or {},
            interface=interface,
            vlan=values["vlan"],
            own_name=values["name"],
            mtu=values["mtu"],
            families=parse_families(values),
            peers=tuple(Peer.parse(peer, name) for peer in values["peers"] or ()),
            routes=tuple(StaticRoute.parse(route, name) for route in values["routes"] or ()),
        )

    @property
    def name(self) -> str:
        """The link that has the addresses."""
        return _link_name(self.interface, self.vlan, self.own_name)

    @property
    def is_unnumbered(self) -> bool:
        return any(peer.unnumbered for peer in self.peers)


def _link_name(interface: str, vlan: int | None, own_name: str | None) -> str:
    if not vlan:
        return interface
    return own_name or vlan_name(interface, vlan)


def peer_addresses(uplinks: Sequence[Uplink]) -> set[str]:
    return {peer.address for uplink in uplinks for peer in uplink.peers if peer.is_numbered}


def check_uplink(path: str, uplink: Uplink, asn: int | None) -> Iterator[Finding]:
    if uplink.own_name and not uplink.vlan:
        yield invalid(f"{path}.name", "only a VLAN takes a name", "Add vlan, or remove name.")
    yield from check_addressing(path, uplink.families, uplink.mtu)
    for index, route in enumerate(uplink.routes):
        yield from check_route(f"{path}.routes[{index}]", route, uplink.families, "the uplink")
    for index, peer in enumerate(uplink.peers):
        if peer.is_numbered:
            yield from _check_peer(f"{path}.peers[{index}]", peer, uplink, asn)
    yield from check_peers(f"{path}.peers", uplink.peers, uplink.name)
    if uplink.is_unnumbered and uplink.mtu and uplink.mtu < IPV6_MIN_MTU:
        yield Finding(
            "mtu-out-of-range", f"{path}.mtu: an unnumbered peer needs {IPV6_MIN_MTU} or more", "Raise the MTU."
        )


def _check_peer(path: str, peer: Peer, uplink: Uplink, asn: int | None) -> list[Finding]:
    findings = list(_check_reach(path, peer, uplink, asn))
    if findings and version_of(peer.address) == 6 and ipaddress.ip_address(peer.address).is_link_local:
        return [Finding("unnumbered-peer", f"{path}: {peer.address} is a link-local address")]
    return findings


def _check_reach(path: str, peer: Peer, uplink: Uplink, asn: int | None) -> Iterator[Finding]:
    address = ipaddress.ip_address(peer.address)
    addressing = uplink.families.get(f"ipv{address.version}")
    if addressing is None:
        message = f"{path}: the uplink has no IPv{address.version} address from which to reach {address}"
        yield Finding("ebgp-peer-not-on-link", message, f"Give the uplink ipv{address.version}.")
        return
    subnet = addressing.subnet
    if subnet is None or is_host_address(address, subnet):
        return
    is_routed = any(address in ipaddress.ip_network(route.to) for route in uplink.routes)
    if not peer.multihop and not (is_routed and peer.is_internal(asn)):
        yield Finding("ebgp-peer-not-on-link", f"{path}: {address} is no host in the uplink's subnet {subnet}")
    elif not is_routed:
        yield Finding("peer-without-route", f"{path}: no route of the uplink leads to {address}")


class UplinkPolicies:
    """One network's policies, while they are built."""

    def __init__(self, network: Network, vrf: str, context: BuildContext) -> None:
        self._network = network
        self._vrf = vrf
        self._context = context
        self._interfaces: dict[str, dict[str, Json]] = defaultdict(dict)  # by node, then name
        self._routes: dict[str, list[StaticRoute]] = defaultdict(list)  # by node

    def add_interface(self, node: str, entry: Json) -> None:
        self._interfaces[node][entry["name"]] = entry

    def add_uplinks(self, path: str, uplinks: Sequence[Uplink]) -> Iterator[Finding]:
        cluster = self._context.cluster
        reserved = peer_addresses(uplinks) | next_hops(route for uplink in uplinks for route in uplink.routes)
        linked = {f"{path}[{index}]": uplink for index, uplink in enumerate(uplinks) if uplink.interface}
        selected = {where: cluster.matching(uplink.node_selector) for where, uplink in linked.items()}
        requests = {
            where: requests_for(where, uplink.families, uplink.name, selected[where], reserved)
            for where, uplink in linked.items()
        }
        yield from self._context.book.allocate(self._network, self._vrf, flattened(requests.values()))
        for where, uplink in linked.items():
            yield from check_selector(f"{where}.node_selector", uplink.node_selector, cluster)
            for node in selected[where]:
                yield from self._add_uplink(where, uplink, requests[where], cluster.nodes[node])

    def _add_uplink(self, path: str, uplink: Uplink, requests: Requests, node: Node) -> Iterator[Finding]:
        entry = self._link_entry(uplink, node)
        if entry["name"] in self._interfaces[node.name]:
            code = "vlan-in-use" if uplink.vlan else "interface-in-use"
            yield Finding(code, f"{path}: an earlier uplink already uses {uplink.name}", node=node.name)
        if uplink.mtu:
            entry["mtu"] = uplink.mtu
        if self._vrf:
            entry["controller"] = self._vrf
        entry.update(ip_sections(uplink.families, requests, node.name))
        if uplink.is_unnumbered and "ipv6" not in uplink.families:
            entry["ipv6"] = {"enabled": True, "dhcp": False, "autoconf": False, "address": []}  # link-local alone
        self.add_interface(node.name, entry)
        self._routes[node.name] += uplink.routes

    def _link_entry(self, uplink: Uplink, node: Node) -> Json:
        if uplink.vlan:
            return vlan_entry(uplink.name, uplink.interface, uplink.vlan)
        return {"name": uplink.name, "type": self._type_of(uplink.name, node), "state": "up"}

    def _type_of(self, name: str, node: Node) -> str:
        if provider := self._context.providers[node.name].get(name):
            return provider.type
        if node.state and name in node.state.interfaces:
            return node.state.interfaces[name].type
        # A guess, for where no node reports, as in a render.
        return BOND.name if name.startswith(BOND.name) else ETHERNET.name

    def finish(self, rank: int) -> None:
        """Adds the policies and the selected nodes to the network."""
        network, nodes = self._network, self._context.cluster.nodes
        network.nodes = sorted(self._interfaces, key=natural)
        for node in network.nodes:
            interfaces = [entry for _, entry in sorted(self._interfaces[node].items())]
            state = desired_state(interfaces, self._routes[node])
            network.resources.append(node_policy(network, rank, nodes[node], state))
