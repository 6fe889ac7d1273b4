"""Address allocation. Policies and node state are the only record of who holds what."""

from __future__ import annotations

import ipaddress
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..._base.addresses import FAMILIES, Ip, is_host_address
from ..._base.documents import Json
from ..._base.findings import Finding
from ..._nmstate.state import read_desired
from ..._objects.cluster import Cluster
from ..._objects.network import Network, identity_of
from ..._objects.resources import ADDRESSES_ANNOTATION, POLICY, Resource


def range_set(ranges: Iterable[str]) -> Any:
    # Imported late, so that the module can say which library is missing.
    from netaddr import IPRange, IPSet

    return IPSet(IPRange(*text.partition("-")[::2]) if "-" in text else text for text in ranges)


def is_dynamic(addressing: Json) -> bool:
    return bool(addressing["dhcp"] or addressing.get("autoconf"))


@dataclass
class Request:
    """One family's static addresses for one interface on a set of nodes."""

    path: str
    addressing: Json
    interface: str
    nodes: list[str]
    reserved: set[str]  # next hops and peers
    granted: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.subnet = ipaddress.ip_network(self.addressing["subnet"])
        self.excluded = range_set(self.addressing["exclude"] or [])
        self.pool = range_set(self.addressing["pool"] or []) - self.excluded
        self.fixed = {node: ipaddress.ip_interface(text).ip for node, text in (self.addressing["nodes"] or {}).items()}

    def allows(self, address: Ip) -> bool:
        text = str(address)
        return is_host_address(address, self.subnet) and text not in self.reserved and text not in self.excluded

    def waiting(self) -> list[str]:
        return [node for node in self.nodes if node not in self.granted and node not in self.fixed]


def requests_for(path: str, link: Json, interface: str, nodes: list[str], reserved: set[str]) -> dict[str, Request]:
    return {
        family: Request(f"{path}.{family}", link[family], interface, nodes, reserved)
        for family in FAMILIES
        if link[family] and not is_dynamic(link[family])
    }


def ip_sections(link: Json, requests: dict[str, Request], node: str) -> Json:
    """Both families are always stated, because nmstate keeps whatever a policy leaves out."""
    sections: Json = {}
    for family in FAMILIES:
        addressing = link[family]
        if addressing is None:
            sections[family] = {"enabled": False}
            continue
        section: Json = {"enabled": True, "dhcp": addressing["dhcp"]}
        if family == "ipv6":
            section["autoconf"] = addressing["dhcp"] if addressing["autoconf"] is None else addressing["autoconf"]
        if is_dynamic(addressing):
            section.update({"auto-gateway": addressing["auto_gateway"], "auto-dns": addressing["auto_dns"]})
        else:
            request = requests[family]
            granted = [request.granted[node]] if node in request.granted else []
            section["address"] = [{"ip": ip, "prefix-length": request.subnet.prefixlen} for ip in granted]
        sections[family] = section
    return sections


def _record_of(policy: Resource) -> list[tuple[str, Ip]]:
    try:
        record = json.loads(policy.annotations[ADDRESSES_ANNOTATION])
        return [(name, ipaddress.ip_address(each)) for name, held in record.items() for each in held]
    except (KeyError, AttributeError, TypeError, ValueError):
        links = read_desired(policy.spec.get("desiredState")).links() if policy.node else []
        return [(link.name, address.ip) for link in links for address in link.addresses]


class AddressBook:
    """Who holds which address in each VRF, and what this run has promised."""

    def __init__(self, cluster: Cluster, prune: bool) -> None:
        self._cluster = cluster
        self._holders: dict[tuple[str, Ip], set[str]] = defaultdict(set)
        self._recorded: dict[tuple[tuple[str, str, str], str], list[tuple[str, Ip]]] = defaultdict(list)
        self._promised: dict[tuple[str, Ip], tuple[str, str]] = {}
        self._prune = prune
        self._departed: dict[tuple[str, Ip, str], tuple[str, str, str]] = {}
        self._read_policies()
        for node in cluster.nodes.values():
            self._holders_add("", (ipaddress.ip_address(address) for address in node.addresses), [node.name])
            for interface in node.state.interfaces.values() if node.state else ():
                if node.state and interface.ip:
                    held = (address.ip for address in interface.addresses)
                    self._holders_add(node.state.vrf_of(interface.name), held, [node.name])

    def _holders_add(self, vrf: str, addresses: Iterable[Ip], nodes: list[str]) -> None:
        for address in addresses:
            self._holders[vrf, address].update(nodes)

    def _read_policies(self) -> None:
        for policy in self._cluster.all(POLICY):
            nodes = [policy.node] if policy.node else self._cluster.targets(policy) or [f"policy {policy.name}"]
            links = read_desired(policy.spec.get("desiredState")).interfaces
            for link in links.values():
                self._holders_add(link.controller or "", (address.ip for address in link.addresses), nodes)
            for name, address in _record_of(policy):
                vrf = getattr(links.get(name), "controller", None) or ""
                self._holders_add(vrf, [address], nodes)
                self._recorded[identity_of(policy), policy.node].append((name, address))
                if policy.node not in self._cluster.nodes:
                    self._departed[vrf, address, policy.node] = identity_of(policy)

    def allocate(self, network: Network, vrf: str, requests: list[Request]) -> list[Finding]:
        """Fill in each request. What is fixed comes first, then what nodes already hold, then the pools."""
        findings = [finding for request in requests for finding in self._grant_fixed(network, vrf, request)]
        for same_interface in (True, False):
            for request in requests:
                findings += self._grant_held(network, vrf, request, same_interface)
        spoken_for = {address for request in requests for address in request.fixed.values()}
        for request in requests:
            findings += self._grant_new(network, vrf, request, spoken_for)
        return findings

    def _rivals(self, network: Network, vrf: str, address: Ip, node: str) -> list[str]:
        return sorted(
            holder
            for holder in self._holders.get((vrf, address), ())
            if holder != node and not (self._prune and self._departed.get((vrf, address, holder)) == network.identity)
        )

    def _grant(self, vrf: str, request: Request, node: str, address: Ip) -> None:
        request.granted[node] = str(address)
        self._promised[vrf, address] = (node, request.interface)

    def _grant_fixed(self, network: Network, vrf: str, request: Request) -> Iterator[Finding]:
        for node, address in request.fixed.items():
            where = f"{request.path}.nodes.{node}"
            if node not in request.nodes:
                if node not in self._cluster.nodes and not self._recorded.get((network.identity, node)):
                    yield Finding("unknown-node", f"{where}: the cluster has no node of that name")
            elif str(address) in request.reserved:
                yield Finding("address-in-use", f"{where}: {address} is a peer or a next hop", node=node)
            elif (vrf, address) in self._promised:
                holder, interface = self._promised[vrf, address]
                yield Finding("address-in-use", f"{where}: {address} is also for {interface} on {holder}", node=node)
            elif rivals := self._rivals(network, vrf, address, node):
                yield Finding(
                    "address-in-use",
                    f"{where}: {address}, for {request.interface}, is held by {rivals[0]}",
                    "Use another address, or free this one in an earlier run (by a prune, if its node is gone).",
                    node,
                )
            else:
                self._grant(vrf, request, node, address)

    def _grant_held(self, network: Network, vrf: str, request: Request, same_interface: bool) -> Iterator[Finding]:
        for node in request.waiting() if request.pool else ():
            recorded = self._recorded.get((network.identity, node), [])
            candidates = [address for name, address in recorded if name == request.interface or not same_interface]
            if not same_interface:
                candidates += self._on_node(network, vrf, request, node)
            for address in candidates:
                if request.allows(address) and (vrf, address) not in self._promised:
                    self._grant(vrf, request, node, address)
                    if str(address) not in request.pool:
                        message = f"{request.path}: an address outside the pool is kept"
                        yield Finding("address-outside-pool", message, node=node, detail=str(address))
                    break

    def _on_node(self, network: Network, vrf: str, request: Request, node: str) -> list[Ip]:
        """Pool addresses that the node has with no policy of ours to say so, as when one was deleted."""
        state = self._cluster.nodes[node].state
        return [
            address.ip
            for interface in (state.interfaces.values() if state else ())
            if state and (interface.name == request.interface or state.vrf_of(interface.name) == vrf)
            for address in interface.addresses
            if address.ip in request.subnet
            and str(address.ip) in request.pool
            and str(address.ip) not in self._cluster.nodes[node].addresses
            and not self._rivals(network, vrf, address.ip, node)
        ]

    def _grant_new(self, network: Network, vrf: str, request: Request, spoken_for: set[Ip]) -> Iterator[Finding]:
        free = (
            address
            for address in (ipaddress.ip_address(str(candidate)) for candidate in request.pool)
            if request.allows(address)
            and address not in spoken_for
            and (vrf, address) not in self._promised
            and not self._rivals(network, vrf, address, "")
        )
        for node in request.waiting():
            address = next(free, None)
            if address is not None:
                self._grant(vrf, request, node, address)
            elif request.addressing["pool"]:
                pool = ", ".join(request.addressing["pool"])
                yield Finding("pool-exhausted", f"{request.path}.pool: {pool} has no address left", node=node)
            else:
                yield Finding("node-has-no-address", f"{request.path}.nodes: a selected node is not listed", node=node)
