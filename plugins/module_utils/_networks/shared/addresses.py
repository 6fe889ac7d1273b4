"""Address allocation. Policies and node state are the only record of who holds what."""

from __future__ import annotations

import ipaddress
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from ..._base.address_sets import AddressSet
from ..._base.addresses import FAMILIES, Ip, is_host_address
from ..._base.documents import Json
from ..._base.findings import Finding
from ..._nmstate.state import NetState, read_desired
from ..._objects.cluster import Cluster
from ..._objects.elsewhere import Elsewhere, VrfAddress
from ..._objects.ipam import handed_out
from ..._objects.network import Identity, Network, identity_of
from ..._objects.nodes import Node
from ..._objects.resources import ADDRESSES_ANNOTATION, POLICY, Resource
from ..._objects.revisions import Addresses, Name
from .addressing import Addressing, Families


@dataclass
class AddressRequest:
    """One family's static addresses for one interface on a set of nodes."""

    path: str
    addressing: Addressing
    interfaces: Mapping[str, str]  # the interface's name on each of the nodes
    reserved: set[str]  # next hops and peers
    granted: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.addressing.subnet is None:
            raise ValueError(f"{self.path} has no subnet, which validation refuses")
        self.subnet = self.addressing.subnet
        self.excluded = AddressSet.parse(self.addressing.exclude)
        self.pool = AddressSet.parse(self.addressing.pool) - self.excluded
        self.fixed = {node: ipaddress.ip_interface(text).ip for node, text in self.addressing.nodes.items()}

    def allows(self, address: Ip) -> bool:
        is_taken = str(address) in self.reserved or address in self.excluded
        return is_host_address(address, self.subnet) and not is_taken

    def waiting(self) -> list[str]:
        return [node for node in self.interfaces if node not in self.granted and node not in self.fixed]

    def entries(self, node: str) -> list[Json]:
        """Return what the node was granted, as nmstate lists addresses."""
        if node not in self.granted:
            return []
        return [{"ip": self.granted[node], "prefix-length": self.subnet.prefixlen}]


Requests = dict[str, AddressRequest]  # one interface's requests, by IP family


def requests_for(path: str, families: Families, interfaces: Mapping[str, str], reserved: set[str]) -> Requests:
    return {
        family: AddressRequest(f"{path}.{family}", addressing, interfaces, reserved)
        for family, addressing in families.items()
        if not addressing.is_dynamic
    }


def flattened(links: Iterable[Requests]) -> list[AddressRequest]:
    return [request for requests in links for request in requests.values()]


def ip_sections(families: Families, requests: Requests, node: str) -> Json:
    """Return an interface's ipv4 and ipv6 sections.

    Both families are always stated, because nmstate keeps whatever a policy leaves out.
    """
    sections: Json = {}
    for family in FAMILIES:
        addressing = families.get(family)
        if addressing is None:
            sections[family] = {"enabled": False}
            continue
        section: Json = {"enabled": True, "dhcp": addressing.dhcp}
        if family == "ipv6":
            section["autoconf"] = addressing.autoconf
        if addressing.is_dynamic:
            section.update({"auto-gateway": addressing.auto_gateway, "auto-dns": addressing.auto_dns})
            if addressing.auto_routes is not None:
                section["auto-routes"] = addressing.auto_routes
        else:
            section["address"] = requests[family].entries(node)
        sections[family] = section
    return sections


def address_record(policy: Resource) -> list[tuple[str, Ip]]:
    try:
        record = json.loads(policy.annotations[ADDRESSES_ANNOTATION])
        return [(name, ipaddress.ip_address(text)) for name, texts in record.items() for text in texts]
    except (KeyError, AttributeError, TypeError, ValueError):
        links = read_desired(policy.spec.get("desiredState")).links() if policy.node else []
        return [(link.name, address.ip) for link in links for address in link.addresses]


def held_by_policy(policy: Resource) -> Iterator[VrfAddress]:
    """Yield the addresses that the policy states, and those that it has on record."""
    links = read_desired(policy.spec.get("desiredState")).interfaces
    for link in links.values():
        yield from ((link.controller or "", address.ip) for address in link.addresses)
    for name, address in address_record(policy):
        yield getattr(links.get(name), "controller", None) or "", address


def held_in_state(state: NetState) -> Iterator[VrfAddress]:
    for link in state.interfaces.values():
        if link.ip:
            vrf = state.vrf_of(link.name)
            yield from ((vrf, address.ip) for address in link.addresses)


def _held_by_node(node: Node) -> Iterator[VrfAddress]:
    yield from (("", ipaddress.ip_address(text)) for text in node.addresses)
    if node.state:
        yield from held_in_state(node.state)


def _addresses_near(node: Node, interface: str, vrf: str) -> Iterator[Ip]:
    """Yield the addresses on the interface, or anywhere in its VRF."""
    if node.state is None:
        return
    for link in node.state.interfaces.values():
        if link.name == interface or node.state.vrf_of(link.name) == vrf:
            yield from (address.ip for address in link.addresses)


class AddressBook:
    """Who holds which address in each VRF, and what this run has promised."""

    def __init__(self, cluster: Cluster, forgotten: Collection[str]) -> None:
        self._cluster = cluster
        # By network and node, then by interface.
        self._recorded: dict[tuple[Identity, str], dict[str, list[Ip]]] = defaultdict(dict)
        self._promised: dict[tuple[str, Ip], tuple[str, str]] = {}
        self._forgotten = forgotten
        self._elsewhere = cluster.elsewhere or Elsewhere({}, {})
        self.earlier: Mapping[Name, Addresses] = {}  # for a rollback, those that nodes are to get back
        self._freed: dict[tuple[str, Ip, str], Identity] = {}
        for policy in cluster.all(POLICY):
            self._read_policy(policy)

    def _read_policy(self, policy: Resource) -> None:
        for name, address in address_record(policy):
            self._recorded[identity_of(policy), policy.node].setdefault(name, []).append(address)
        if policy.node in self._forgotten:
            links = read_desired(policy.spec.get("desiredState")).interfaces
            for name, address in address_record(policy):
                vrf = getattr(links.get(name), "controller", None) or ""
                self._freed[vrf, address, policy.node] = identity_of(policy)

    @cached_property
    def _holders(self) -> dict[VrfAddress, set[str]]:
        """Not needed while every node keeps the address that its policy has on record."""
        holders: dict[VrfAddress, set[str]] = defaultdict(set)
        for policy in self._cluster.all(POLICY):
            nodes = [policy.node] if policy.node else self._cluster.targets(policy) or [f"policy {policy.name}"]
            for address in held_by_policy(policy):
                holders[address].update(nodes)
        for node in self._cluster.nodes.values():
            for address in _held_by_node(node):
                holders[address].add(node.name)
        return holders

    def allocate(self, network: Network, vrf: str, requests: list[AddressRequest]) -> list[Finding]:
        """Fill in each request. What is fixed comes first, then what nodes had or have, then the pools."""
        network.pools += [request.pool for request in requests]
        findings = [finding for request in requests for finding in self._grant_fixed(network, vrf, request)]
        for request in requests:
            self._grant_earlier(network, vrf, request)
        for same_interface in (True, False):
            for request in requests:
                findings += self._grant_current(network, vrf, request, same_interface)
        spoken_for = {address for request in requests for address in request.fixed.values()}
        for request in requests:
            findings += self._grant_new(network, vrf, request, spoken_for)
        return findings

    def _other_holders(self, network: Network, vrf: str, address: Ip, node: str) -> list[str]:
        return sorted(
            holder
            for holder in {*self._holders.get((vrf, address), ()), *self._elsewhere.holders.get((vrf, address), ())}
            if holder != node and self._freed.get((vrf, address, holder)) != network.identity
        )

    def _grant(self, vrf: str, request: AddressRequest, node: str, address: Ip) -> None:
        request.granted[node] = str(address)
        self._promised[vrf, address] = (node, request.interfaces[node])

    def _grant_fixed(self, network: Network, vrf: str, request: AddressRequest) -> Iterator[Finding]:
        for node, address in request.fixed.items():
            where = f"{request.path}.nodes.{node}"
            if node in self._elsewhere.nodes:
                self._promised.setdefault((vrf, address), (node, "an interface"))
            elif node not in request.interfaces:
                if node not in self._cluster.nodes and not self._recorded.get((network.identity, node)):
                    yield Finding("unknown-node", f"{where}: the cluster has no node of that name")
            elif str(address) in request.reserved:
                yield Finding("address-in-use", f"{where}: {address} is the address of a peer or a next hop", node=node)
            elif (vrf, address) in self._promised:
                holder, interface = self._promised[vrf, address]
                yield Finding(
                    "address-in-use", f"{where}: {address} is also given to {interface} on {holder}", node=node
                )
            elif others := self._other_holders(network, vrf, address, node):
                yield Finding(
                    "address-in-use",
                    f"{where}: {address}, for {request.interfaces[node]}, is already used by {others[0]}",
                    "Use another address, or free this one in a separate run first. If its node has been deleted, "
                    "use day2net_forget.",
                    node,
                )
            else:
                self._grant(vrf, request, node, address)

    def _grant_earlier(self, network: Network, vrf: str, request: AddressRequest) -> None:
        earlier = self.earlier.get(network.kind_and_name)
        if not (earlier and request.pool):
            return
        for node in request.waiting():
            for address in map(ipaddress.ip_address, earlier.get(node, {}).get(request.interfaces[node], ())):
                is_free = (vrf, address) not in self._promised and not self._other_holders(network, vrf, address, node)
                if is_free and request.allows(address):
                    self._grant(vrf, request, node, address)
                    break

    def _grant_current(
        self, network: Network, vrf: str, request: AddressRequest, same_interface: bool
    ) -> Iterator[Finding]:
        if not request.pool:
            return
        for node in request.waiting():
            for address in self._candidates(network, vrf, request, node, same_interface):
                if request.allows(address) and (vrf, address) not in self._promised:
                    self._grant(vrf, request, node, address)
                    if address not in request.pool:
                        message = f"{request.path}: a node keeps an address that is outside the pool"
                        yield Finding("address-outside-pool", message, node=node, detail=str(address))
                    break

    def _candidates(
        self, network: Network, vrf: str, request: AddressRequest, node: str, same_interface: bool
    ) -> list[Ip]:
        recorded = self._recorded.get((network.identity, node), {})
        if same_interface:
            return recorded.get(request.interfaces[node], [])
        held = [address for addresses in recorded.values() for address in addresses]
        return held + list(self._on_node(network, vrf, request, node))

    def _on_node(self, network: Network, vrf: str, request: AddressRequest, name: str) -> Iterator[Ip]:
        """Pool addresses that the node has with no policy of ours to say so, as when one was deleted."""
        node = self._cluster.nodes[name]
        for address in _addresses_near(node, request.interfaces[name], vrf):
            is_of_pool = address in request.subnet and address in request.pool
            if (
                is_of_pool
                and str(address) not in node.addresses
                and not self._other_holders(network, vrf, address, name)
            ):
                yield address

    @cached_property
    def _handed_out(self) -> AddressSet:
        return handed_out(self._cluster)

    def _grant_new(self, network: Network, vrf: str, request: AddressRequest, spoken_for: set[Ip]) -> Iterator[Finding]:
        if not request.waiting():
            return
        # What others hand out comes last. The check of overlaps then refuses it, unless it is on another segment.
        in_order = chain(request.pool - self._handed_out, request.pool & self._handed_out)
        free = (
            address
            for address in in_order
            if request.allows(address)
            and address not in spoken_for
            and (vrf, address) not in self._promised
            and not self._other_holders(network, vrf, address, "")
        )
        for node in request.waiting():
            address = next(free, None)
            if address is not None:
                self._grant(vrf, request, node, address)
            elif request.addressing.pool:
                pool = ", ".join(request.addressing.pool)
                yield Finding("pool-exhausted", f"{request.path}.pool: {pool} has no address left", node=node)
            else:
                yield Finding("node-has-no-address", f"{request.path}.nodes: a selected node is not listed", node=node)
