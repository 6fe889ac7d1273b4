"""BGP peers, from FRRConfigurations."""

from __future__ import annotations

from typing import NamedTuple

from ..._base.documents import Json, dicts_at, dig, unknown_keys, without_empty
from ..._objects import frr
from ..._objects.resources import CUDN, NO_UPLINK_LABEL, Resource
from ..shared.peers import BFD_FIELDS
from .source import Export

_ROUTER_KEYS = ("asn", "vrf", "neighbors")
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

    @property
    def address(self) -> str:
        return str(self.peer["address"])

    @property
    def selector(self) -> Json | None:
        """Its configuration's node selector, if plain labels can say it."""
        selector = self.source.spec.get("nodeSelector") or {}
        return None if selector.get("matchExpressions") else selector.get("matchLabels") or {}


def neighbors_in(export: Export, vrf: str, peerings: list[Resource]) -> list[Neighbor]:
    """Each configuration that has one counts as expressed from here on."""
    sources = [peering for peering in peerings if _neighbor_entries(peering.spec, vrf)]
    for source in sources:
        export.express(source)
        _note_other_parts(export, source, vrf)
    return [found for source in sources if NO_UPLINK_LABEL not in source.labels for found in _read(export, source, vrf)]


def _neighbor_entries(spec: Json, vrf: str) -> list[tuple[Json, Json]]:
    return [(router, neighbor) for router, neighbor in frr.neighbors(spec) if frr.vrf_of(router) == vrf]


def _note_other_parts(export: Export, source: Resource, vrf: str) -> None:
    vrfs = set(map(frr.vrf_of, dicts_at(source.spec, "bgp", "routers")))
    for other in sorted(vrfs - {vrf, *export.cluster.objects[CUDN]}):
        export.note(source, f"its router in VRF {other or 'default'}")
    if "raw" in source.spec:
        export.note(source, "raw")


def _read(export: Export, source: Resource, vrf: str) -> list[Neighbor]:
    spec, nodes = frr.without_defaults(source.spec), frozenset(export.cluster.targets(source))
    found = []
    for router, neighbor in _neighbor_entries(spec, vrf):
        for key in (*unknown_keys(neighbor, _NEIGHBOR_KEYS), *unknown_keys(router, _ROUTER_KEYS)):
            export.note(source, f"{key}, at neighbor {frr.peer_of(neighbor)}")
        if neighbor.get("address") and neighbor.get("asn"):
            allowed = dig(neighbor, "toReceive", "allowed") or {}
            found.append(Neighbor(source, nodes, router["asn"], _peer(neighbor, spec), allowed))
    return found


def _peer(neighbor: Json, spec: Json) -> Json:
    return without_empty(
        {
            "address": frr.peer_of(neighbor),
            "asn": neighbor["asn"],
            "bfd": _bfd(neighbor, spec),
            "password_secret": dig(neighbor, "passwordSecret", "name"),
            "hold_time": _whole_seconds(neighbor.get("holdTime")),
            "keepalive_time": _whole_seconds(neighbor.get("keepaliveTime")),
            "multihop": neighbor.get("ebgpMultiHop") or None,
        }
    )


def _bfd(neighbor: Json, spec: Json) -> Json | bool | None:
    for profile in dicts_at(spec, "bgp", "bfdProfiles"):
        if profile["name"] == neighbor.get("bfdProfile"):
            return {name: profile[key] for name, key in BFD_FIELDS.items() if key in profile} or True
    return None


def _whole_seconds(duration: str | None) -> int | None:
    return None if duration is None else int(frr.seconds(duration, 0))


def unlinked_peers(neighbors: list[Neighbor], uplinks: list[Json]) -> list[Json]:
    """Uplinks with no interface, for the peers that no link leads to."""
    linked = [peer for uplink in uplinks for peer in uplink.get("peers", [])]
    by_source: dict[str, Json] = {}
    for neighbor in neighbors:
        if neighbor.peer not in linked:
            blank = {**without_empty({"node_selector": neighbor.selector}), "peers": []}
            by_source.setdefault(neighbor.source.key, blank)["peers"].append(neighbor.peer)
    return list(by_source.values())
