"""A policy's entries, back in the words of the variables."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..._base.addresses import FAMILIES
from ..._base.documents import Json, dicts_at, without_empty
from ..._nmstate.ip import DISABLED, IpSettings
from ..._nmstate.link import Link
from ..._nmstate.route import MAIN_TABLE, read_route
from ..._objects.cluster import Cluster
from ..._objects.compare import without_marker
from ..._objects.resources import Resource
from ..._objects.route_tables import plain_routes
from .selectors import ANY_NODE


@dataclass
class NodeSlice:
    """What one policy declares on one node. Exporters take entries out as they express them."""

    policy: Resource
    node: str
    interfaces: list[Json]
    routes: list[Json]
    rest: Json = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.interfaces or self.routes or self.rest)

    def take_routes(self, interface: str, vrf: str) -> list[Json]:
        self.routes = plain_routes(self.routes, {interface: vrf})
        taken = [
            entry for entry in self.routes if entry.get("next-hop-interface") == interface and is_plain_route(entry)
        ]
        self.routes = [entry for entry in self.routes if entry not in taken]
        return [route_values(entry) for entry in taken]


def slices_of(policy: Resource, cluster: Cluster) -> list[NodeSlice]:
    state = without_marker(policy.spec).get("desiredState") or {}
    rest = {key: value for key, value in state.items() if key not in ("interfaces", "routes")}
    nodes = [policy.node] if policy.node else cluster.targets(policy)
    return [
        NodeSlice(policy, node, dicts_at(state, "interfaces"), dicts_at(state, "routes", "config"), rest)
        for node in nodes
    ]


def is_plain_route(entry: Json) -> bool:
    known = {"destination", "next-hop-address", "next-hop-interface", "metric", "table-id"}
    return set(entry) <= known and read_route(entry).table in (None, MAIN_TABLE) and "next-hop-interface" in entry


def route_values(entry: Json) -> Json:
    route = read_route(entry)
    return without_empty({"to": route.destination, "via": route.via, "metric": route.metric})


def current_link(part: NodeSlice, name: str, cluster: Cluster) -> Link:
    node = cluster.nodes.get(part.node)
    reported = node.state.interfaces.get(name) if node and node.state else None
    return reported or Link(name)


def addressing(link: Link, current: Link) -> tuple[Json, list[str]]:
    """The keys ipv4 and ipv6, and the families that they cannot express. What a policy leaves unsaid is the node's."""
    values: Json = {}
    unexpressed = []
    for family in FAMILIES:
        reported = current.ip.get(family, DISABLED)
        settings = link.ip.get(family, reported)
        if settings.dynamic:
            values[family] = _dynamic(family, settings, reported)
        elif settings.addresses and len(settings.addresses) == 1:
            address = settings.addresses[0]
            values[family] = {"subnet": str(address.network), "nodes": {ANY_NODE: str(address.ip)}}
        elif settings.enabled:
            unexpressed.append(family)
    return values, unexpressed


def _dynamic(family: str, settings: IpSettings, reported: IpSettings) -> Json:
    switches = {**dict(reported.switches), **dict(settings.switches)}
    values = {"dhcp": switches.get("dhcp", False)}
    if family == "ipv6":
        values["autoconf"] = switches.get("autoconf", False)
    return {**values, "auto_gateway": switches.get("auto-gateway", True), "auto_dns": switches.get("auto-dns", True)}
