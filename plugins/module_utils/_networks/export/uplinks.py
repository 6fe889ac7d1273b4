"""Uplinks and their peers, from policies and FRRConfigurations."""

from __future__ import annotations

import ipaddress
from collections.abc import Callable
from typing import NamedTuple

from ..._base.addresses import FAMILIES
from ..._base.documents import Json, dicts_at, dig, number, unknown_keys, without_empty
from ..._objects import frr
from ..._objects.cluster import Cluster
from ..._objects.resources import COVER_LABEL, Resource
from ..shared.peering import BFD_FIELDS
from .slices import NodeSlice, actual, addressing, alike, only_for, policy_hint, selectors_for, vlan_values

Note = Callable[[Resource, str], None]

_LINK_KEYS = ("name", "type", "state", "vlan", "controller", "mtu", *FAMILIES)
_NEIGHBOR_KEYS = (
    *("address", "asn", "disableMP", "toReceive", "ebgpMultiHop", "passwordSecret", "bfdProfile"),
    *("holdTime", "keepaliveTime"),
)


class Neighbor(NamedTuple):
    source: Resource
    nodes: frozenset[str]
    own_asn: int
    peer: Json
    allowed: Json  # what it may send us


def neighbors_in(vrf: str, sources: list[Resource], cluster: Cluster, note: Note) -> list[Neighbor]:
    found = []
    for source in (each for each in sources if COVER_LABEL not in each.labels):
        spec = frr.without_defaults(source.spec)
        for router, neighbor in (each for each in frr.neighbors(spec) if frr.vrf_of(each[0]) == vrf):
            for key in [*unknown_keys(neighbor, _NEIGHBOR_KEYS), *unknown_keys(router, ("asn", "vrf", "neighbors"))]:
                note(source, f"{key}, at neighbor {frr.peer_of(neighbor)}")
            if neighbor.get("address") and neighbor.get("asn"):
                allowed = dig(neighbor, "toReceive", "allowed") or {}
                found.append(
                    Neighbor(source, frozenset(cluster.targets(source)), router["asn"], _peer(neighbor, spec), allowed)
                )
    return found


def _peer(neighbor: Json, spec: Json) -> Json:
    profile = next(
        (each for each in dicts_at(spec, "bgp", "bfdProfiles") if each["name"] == neighbor.get("bfdProfile")), None
    )
    timers = {name: profile[key] for name, key in BFD_FIELDS.items() if key in profile} if profile else None
    return without_empty(
        {
            "address": frr.peer_of(neighbor),
            "asn": neighbor["asn"],
            "bfd": timers or (profile and True),
            "password_secret": dig(neighbor, "passwordSecret", "name"),
            "hold_time": _whole_seconds(neighbor.get("holdTime")),
            "keepalive_time": _whole_seconds(neighbor.get("keepaliveTime")),
            "multihop": neighbor.get("ebgpMultiHop") or None,
        }
    )


def _whole_seconds(duration: str | None) -> int | None:
    return None if duration is None else int(frr.seconds(duration, 0))


def take_uplinks(
    shares: list[NodeSlice], is_uplink: Callable[[Json], bool], neighbors: list[Neighbor], cluster: Cluster, note: Note
) -> list[Json]:
    links: dict[str, list[Json]] = {}
    for share in shares:
        for entry in [each for each in share.interfaces if each.get("state") != "absent" and is_uplink(each)]:
            links.setdefault(share.node, []).append(_take_link(share, entry, cluster, note))
    for node, own in links.items():
        for neighbor in (each for each in neighbors if node in each.nodes):
            if link := _link_to(neighbor.peer["address"], own):
                link.setdefault("peers", []).append(neighbor.peer)
                link["$selector"] = _flat_selector(neighbor.source)

    hints = [policy_hint(share.policy) for share in shares if share.node in links]
    live = [(node, link) for node, own in links.items() for link in own if node in cluster.nodes]
    return [
        without_empty({"node_selector": selector, **only_for(unknown_keys(values, ("$selector",)), reached)})
        for nodes, values in alike(live)
        for selector, reached in selectors_for(nodes, [values.get("$selector"), *hints], cluster)
    ]


def _flat_selector(source: Resource) -> Json | None:
    selector = source.spec.get("nodeSelector") or {}
    return None if selector.get("matchExpressions") else selector.get("matchLabels") or {}


def _take_link(share: NodeSlice, entry: Json, cluster: Cluster, note: Note) -> Json:
    name = str(entry["name"])
    addresses, beyond = addressing(entry, actual(share, name, cluster))
    share.interfaces = [each for each in share.interfaces if each is not entry]
    if "link-aggregation" in entry:
        # The bond itself goes to a host network.
        share.interfaces.append(
            {**unknown_keys(entry, ("controller",)), **{family: {"enabled": False} for family in FAMILIES}}
        )
    else:
        for key in (*unknown_keys(entry, _LINK_KEYS), *beyond):
            note(share.policy, f"{key} of {name}")
    parent, vlan_id, naming = vlan_values(entry) if "vlan" in entry else (name, None, {})
    mtu = None if "link-aggregation" in entry else number(entry.get("mtu"))
    routes = share.take_routes(name, str(entry.get("controller") or ""))
    return without_empty({"interface": parent, "vlan": vlan_id, **naming, "mtu": mtu, **addresses, "routes": routes})


def _link_to(peer: str, links: list[Json]) -> Json | None:
    """By subnet, then by route, then the one that has a dynamic address."""
    address = ipaddress.ip_address(peer)
    able = [link for link in links if f"ipv{address.version}" in link]
    for subnets_of in (
        lambda link: [link[f"ipv{address.version}"].get("subnet")],
        lambda link: [route["to"] for route in link.get("routes", [])],
    ):
        for link in able:
            if any(subnet and address in ipaddress.ip_network(subnet) for subnet in subnets_of(link)):  # type: ignore[no-untyped-call]
                return link
    return next((link for link in able if "subnet" not in link[f"ipv{address.version}"]), None)


def unlinked_peers(neighbors: list[Neighbor], uplinks: list[Json]) -> list[Json]:
    """Uplinks with no interface, for the peers that no link leads to."""
    linked = [peer for uplink in uplinks for peer in uplink.get("peers", [])]
    by_source: dict[str, Json] = {}
    for neighbor in (each for each in neighbors if each.peer not in linked):
        blank = {**without_empty({"node_selector": _flat_selector(neighbor.source)}), "peers": []}
        by_source.setdefault(neighbor.source.key, blank)["peers"].append(neighbor.peer)
    return list(by_source.values())
