"""A policy's entries, back in the words of the variables."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from ..._base.addresses import FAMILIES
from ..._base.documents import Json, dicts_at, without_empty
from ..._nmstate.link import Link
from ..._nmstate.links.vlan import vlan_name
from ..._nmstate.route import MAIN_TABLE, read_route
from ..._nmstate.state import read_desired
from ..._objects.cluster import Cluster
from ..._objects.compare import without_marker
from ..._objects.resources import HOSTNAME_LABEL, Resource, desired_of
from ..._objects.route_tables import plain_routes

_HOLDER = "$address"  # stands for a node's own address while nodes are compared


@dataclass
class NodeSlice:
    """What one policy declares on one node. Exporters take entries out as they express them."""

    policy: Resource
    node: str
    interfaces: list[Json]
    routes: list[Json]
    rest: Json = field(default_factory=dict)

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


def actual(share: NodeSlice, name: str, cluster: Cluster) -> Link:
    """What a policy leaves unsaid must be kept as the node has it."""
    node = cluster.nodes.get(share.node)
    return (node and node.state and node.state.interfaces.get(name)) or Link(name)


def addressing(entry: Json, present: Link) -> tuple[Json, list[str]]:
    """The keys ipv4 and ipv6, and the families that they cannot express."""
    values: Json = {}
    beyond = []
    wish = read_desired({"interfaces": [entry]}).links()[0]
    for family in FAMILIES:
        settings = wish.ip.get(family) or present.ip.get(family)
        if settings is None or not settings.enabled:
            continue
        switches = {**dict(present.ip[family].switches if family in present.ip else ()), **dict(settings.switches)}
        if settings.dynamic:
            values[family] = {
                "dhcp": switches.get("dhcp", False),
                **({"autoconf": switches.get("autoconf", False)} if family == "ipv6" else {}),
                "auto_gateway": switches.get("auto-gateway", True),
                "auto_dns": switches.get("auto-dns", True),
            }
        elif len(settings.addresses or ()) == 1 and settings.addresses:
            values[family] = {
                "subnet": str(settings.addresses[0].network),
                "nodes": {_HOLDER: str(settings.addresses[0].ip)},
            }
        else:
            beyond.append(family)
    return values, beyond


def vlan_values(entry: Json) -> tuple[str, int, Json]:
    link = read_desired({"interfaces": [entry]}).links()[0]
    parent, vlan_id = link.parent or "", link.vlan_id or 0
    return parent, vlan_id, {} if link.name == vlan_name(parent, vlan_id) else {"name": link.name}


def alike(by_node: Iterable[tuple[str, Json]]) -> list[tuple[list[str], Json]]:
    """Joins the nodes whose values differ in their addresses alone."""
    groups: dict[str, tuple[list[str], Json]] = {}
    for node, values in by_node:
        shape = json.dumps(_with_holder(values, None), sort_keys=True)
        nodes, joined = groups.setdefault(shape, ([], _with_holder(values, None)))
        nodes.append(node)
        _join(joined, _with_holder(values, node))
    return list(groups.values())


def _with_holder(value: Any, node: str | None) -> Any:
    if isinstance(value, list):
        return [_with_holder(item, node) for item in value]
    if not isinstance(value, dict):
        return value
    if _HOLDER in value:
        return {node: value[_HOLDER]} if node else {}
    return {key: _with_holder(item, node) for key, item in value.items()}


def _join(joined: Any, values: Any) -> None:
    if isinstance(joined, list):
        for pair in zip(joined, values):
            _join(*pair)
    elif isinstance(joined, dict):
        for key, item in values.items():
            _join(joined.setdefault(key, item), item)


def selectors_for(
    nodes: Collection[str], hints: Iterable[Json | None], cluster: Cluster
) -> list[tuple[Json, list[str]]]:
    """One selector for exactly these nodes, or else one for each."""
    live = {name for name in nodes if name in cluster.nodes}
    labelled = [cluster.nodes[name].labels for name in sorted(live)] or [{}]
    common = {key: value for key, value in labelled[0].items() if all(each.get(key) == value for each in labelled)}
    # Roles say the most about intent and a host name the least, so they are given up last and first.
    for key in sorted(common, key=lambda key: (key.startswith("node-role."), key != HOSTNAME_LABEL, key)):
        fewer = {name: value for name, value in common.items() if name != key}
        common = fewer if set(cluster.matching(fewer)) == live else common
    for selector in (*hints, common):
        if selector is not None and set(cluster.matching(selector)) == live:
            return [(selector, list(nodes))]
    return [({HOSTNAME_LABEL: cluster.nodes[name].hostname}, [name]) for name in sorted(live)]


def only_for(value: Any, nodes: Collection[str]) -> Any:
    if isinstance(value, list):
        return [only_for(item, nodes) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: {node: item[node] for node in item if node in nodes} if key == "nodes" else only_for(item, nodes)
        for key, item in value.items()
    }


def policy_hint(policy: Resource) -> Json | None:
    return None if policy.node or not desired_of(policy) else policy.spec.get("nodeSelector") or {}
