"""The FRRConfigurations that OVN-Kubernetes generates for an advertisement: one copy for each source and node."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from .._base.addresses import parsed_subnet
from .._base.documents import Json, dicts_at, dig
from . import frr
from .cluster import Cluster
from .resources import GENERATED_BY_LABEL, PEERING, Resource, selects

_HOST_ROUTES = ((32, 32), (128, 128))


class Origin(NamedTuple):
    advertisement: str
    source: str
    node: str


class Prefix(NamedTuple):
    vrf: str
    cidr: str


def origin_of(peering: Resource) -> Origin | None:
    parts = peering.annotations.get(GENERATED_BY_LABEL, "").split("/")
    return Origin(*parts) if len(parts) == len(Origin._fields) else None


def generated_copies(advertisement: str, cluster: Cluster) -> list[Resource]:
    return [peering for peering in cluster.all(PEERING) if peering.labels.get(GENERATED_BY_LABEL) == advertisement]


def copies_by_node(advertisement: str, cluster: Cluster) -> dict[str, dict[str, Resource]]:
    """Under each node, by the name of their source."""
    found: dict[str, dict[str, Resource]] = {}
    for copy in generated_copies(advertisement, cluster):
        if origin := origin_of(copy):
            found.setdefault(origin.node, {})[origin.source] = copy
    return found


def sources_by_node(advertisement: Resource, cluster: Cluster) -> dict[str, dict[str, Resource]]:
    """Under each node, by name."""
    found: dict[str, dict[str, Resource]] = {}
    for peering in cluster.all(PEERING):
        if GENERATED_BY_LABEL not in peering.labels and is_source(peering, advertisement):
            for node in cluster.targets(peering):
                found.setdefault(node, {})[peering.name] = peering
    return found


def is_source(peering: Resource, advertisement: Resource) -> bool:
    return selects(advertisement.spec.get("frrConfigurationSelector"), peering.labels)


def sent_prefixes(copy: Resource) -> Iterator[Prefix]:
    """Yield the prefixes that a generated FRRConfiguration advertises.

    The router of an EVPN IP-VRF has no neighbors: its prefixes leave by the underlay's.
    """
    for router in dicts_at(copy.spec, "bgp", "routers"):
        lists = [dig(neighbor, "toAdvertise", "allowed", "prefixes") for neighbor in dicts_at(router, "neighbors")]
        for cidrs in lists or [router.get("prefixes")]:
            yield from (Prefix(frr.vrf_of(router), frr.canonical_prefix(cidr)) for cidr in cidrs or [])


class Source:
    """An FRRConfiguration that OVN-Kubernetes generates others from."""

    def __init__(self, peering: Resource) -> None:
        self._given = _Terms.of(peering.spec)
        # The copies for most nodes differ only in their prefixes, so one reading serves them all.
        self._last_copy: Json = {}
        self._copied = _Terms.of(self._last_copy)

    def is_current_in(self, copy: Resource, sent: Iterable[Prefix], own_addresses: Collection[str]) -> bool:
        """Return whether the copy has this source's present neighbors.

        OVN leaves out the node itself, and those with nothing to get.
        """
        families = {(prefix.vrf, ":" in prefix.cidr) for prefix in sent}
        copied, given = self._terms_of(copy), self._given
        served = {(vrf, peer) for vrf, peer in given.neighbors if (vrf, _is_ipv6(peer)) in families}
        if any(peer not in own_addresses for _vrf, peer in served - copied.neighbors.keys()):
            return False
        if any(given.neighbors.get(key) != policy for key, policy in copied.neighbors.items()):
            return False
        return copied.ids <= given.ids and not frr.conflicts(given.settings, copied.settings)

    def _terms_of(self, copy: Resource) -> _Terms:
        spec = _without_prefixes(copy.spec)
        if spec != self._last_copy:
            self._last_copy, self._copied = spec, _Terms.of(spec)
        return self._copied


def _without_prefixes(spec: Json) -> Json:
    routers = []
    for router in dicts_at(spec, "bgp", "routers"):
        neighbors = [{**neighbor, "toAdvertise": None} for neighbor in dicts_at(router, "neighbors")]
        routers.append({**router, "neighbors": neighbors, "prefixes": None})
    return {"bgp": {**(spec.get("bgp") or {}), "routers": routers}}


class _Terms(NamedTuple):
    """The settings that a generated FRRConfiguration takes from its source."""

    neighbors: dict[tuple[str, str], object]  # by VRF and peer, what frr-k8s lets two configurations differ in
    ids: set[tuple[str, str]]  # the IDs of the routers that have neighbors, with their VRF
    settings: dict[frr.Setting, Any]

    @classmethod
    def of(cls, spec: Json) -> _Terms:
        terms = cls({}, set(), frr.settings(spec))
        for router, neighbor in frr.neighbors(spec):
            vrf, restarts_gracefully = frr.vrf_of(router), bool(neighbor.get("enableGracefulRestart"))
            terms.neighbors[vrf, frr.peer_of(neighbor)] = (restarts_gracefully, _received(neighbor, vrf))
            terms.ids.add((vrf, router.get("id") or ""))
        return terms


def _is_ipv6(peer: str) -> bool:
    """Return whether the peer is an IPv6 peer. An unnumbered peer counts as IPv4, which every release sends to it."""
    address = parsed_subnet(peer)
    return address is not None and address.version == 6


def _received(neighbor: Json, vrf: str) -> object:
    allowed = dig(neighbor, "toReceive", "allowed")
    rules = {(rule.get("prefix"), rule.get("ge"), rule.get("le")) for rule in dicts_at(allowed, "prefixes")}
    if vrf:
        return dig(allowed, "mode") == "all", rules
    # For EVPN, OVN adds the other nodes' VTEPs to the underlay's filter, and sets its mode.
    return {rule for rule in rules if rule[1:] not in _HOST_ROUTES}
