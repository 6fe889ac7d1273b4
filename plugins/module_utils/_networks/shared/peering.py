"""Peers to FRRConfigurations, and the RouteAdvertisements that selects them."""

from __future__ import annotations

import json
from collections.abc import Iterator

from ..._base.documents import Json
from ..._base.findings import Finding
from ..._base.names import digest
from ..._objects.network import Network, label_value, object_name
from ..._objects.resources import ADVERTISEMENT, COVER_LABEL, PEERING, Resource
from ..._schema.limits import MAX_COVERS

Selector = tuple[tuple[str, str], ...]

BFD_FIELDS = {
    "receive_interval": "receiveInterval",
    "transmit_interval": "transmitInterval",
    "detect_multiplier": "detectMultiplier",
}


def peers_by_selector(uplinks: list[Json]) -> dict[Selector, list[Json]]:
    groups: dict[Selector, list[Json]] = {}
    for uplink in uplinks:
        for peer in uplink["peers"] or []:
            peers = groups.setdefault(tuple((uplink["node_selector"] or {}).items()), [])
            if peer not in peers:
                peers.append(peer)
    return {selector: sorted(groups[selector], key=lambda peer: peer["address"]) for selector in sorted(groups)}


def peerings(
    network: Network, uplinks: list[Json], router: Json, receive: list[Json] | None, namespace: str
) -> list[Resource]:
    """One configuration for each node selector, and more that cover every other node.

    OVN-Kubernetes rejects the whole advertisement while any node lacks a router with a neighbor. The covers select by
    label, so they also catch nodes that join later. They repeat real peers, which merge cleanly when a node moves.
    `receive` is the prefixes to accept, or None for all.
    """
    groups = peers_by_selector(uplinks)

    def configuration(selector: Json, peers: list[Json], covering: bool) -> Resource:
        unique_to = (network.kind, network.name, json.dumps(selector, sort_keys=True))
        name = object_name("day2net", network.name, "no-uplink" if covering else "peers", unique_to=unique_to)
        labels = {**network.labels, COVER_LABEL: "true"} if covering else network.labels
        spec = {"bgp": _bgp(router, peers, receive), **({"nodeSelector": selector} if selector else {})}
        return Resource(PEERING, name, spec, namespace, labels)

    first = next(iter(groups.values()))
    one_for_each_family = list({":" in peer["address"]: peer for peer in reversed(first)}.values())
    return [
        *(configuration({"matchLabels": dict(key)} if key else {}, peers, False) for key, peers in groups.items()),
        *(configuration(selector, one_for_each_family, True) for selector in complement(list(groups))),
    ]


def complement(selectors: list[Selector]) -> list[Json]:
    """Label selectors that together match exactly the nodes that none of `selectors` matches."""
    return [
        {
            "matchExpressions": [
                {"key": key, "operator": "NotIn", "values": [value for name, value in labels if name == key]}
                for key in dict(labels)
            ]
        }
        for labels in sorted(sorted(escape) for escape in _escapes(selectors))
    ]


def _escapes(selectors: list[Selector]) -> set[frozenset[tuple[str, str]]]:
    """A node escapes a selector by lacking one of its labels: the smallest sets of labels that escape them all."""
    escapes: set[frozenset[tuple[str, str]]] = {frozenset()}
    for selector in selectors:
        kept = {escape for escape in escapes if not escape.isdisjoint(selector)}
        grown = {escape | {label} for escape in escapes - kept for label in selector}
        escapes = kept | {escape for escape in grown if not any(other <= escape for other in kept)}
        if len(escapes) > MAX_COVERS:
            break  # they can double with each selector, and check_covers refuses this many
    return escapes


def check_covers(path: str, uplinks: list[Json]) -> Iterator[Finding]:
    if len(_escapes(list(peers_by_selector(uplinks)))) > MAX_COVERS:
        problem = f"the nodes that these selectors leave out would need more than {MAX_COVERS} FRRConfigurations"
        yield Finding("invalid-value", f"{path}: {problem}", "Let the selectors differ in one label, such as the rack.")


def _bgp(router: Json, peers: list[Json], receive: list[Json] | None) -> Json:
    bgp: Json = {"routers": [{**router, "neighbors": [_neighbor(peer, receive) for peer in peers]}]}
    profiles = {profile["name"]: profile for profile in map(_bfd_profile, peers) if profile}
    if profiles:
        bgp["bfdProfiles"] = list(profiles.values())
    return bgp


def _neighbor(peer: Json, receive: list[Json] | None) -> Json:
    # OVN-Kubernetes up to 1.3 rejects a neighbor without disableMP, and later ones ignore it.
    neighbor: Json = {"address": peer["address"], "asn": peer["asn"], "disableMP": True}
    prefixes = [each for each in receive or [] if (":" in each["prefix"]) == (":" in peer["address"])]
    if receive is None:
        neighbor["toReceive"] = {"allowed": {"mode": "all"}}
    elif prefixes:
        neighbor["toReceive"] = {"allowed": {"mode": "filtered", "prefixes": prefixes}}
    if peer["multihop"]:
        neighbor["ebgpMultiHop"] = True
    if peer["password_secret"]:
        neighbor["passwordSecret"] = {"name": peer["password_secret"]}
    if profile := _bfd_profile(peer):
        neighbor["bfdProfile"] = profile["name"]
    hold, keepalive = peer["hold_time"], peer["keepalive_time"]
    if hold is not None or keepalive is not None:
        # frr-k8s takes both or neither.
        neighbor["holdTime"] = f"{keepalive * 3 if hold is None else hold}s"
        neighbor["keepaliveTime"] = f"{hold // 3 if keepalive is None else keepalive}s"
    return neighbor


def _bfd_profile(peer: Json) -> Json | None:
    if not (peer["bfd"] and peer["bfd"]["enabled"]):
        return None
    timers = {field: peer["bfd"][key] for key, field in BFD_FIELDS.items() if peer["bfd"][key]}
    # Profiles of one name must be identical across a node, so the timers make the name.
    return {"name": f"day2net-{digest(json.dumps(timers, sort_keys=True))}", **timers}


def advertisement(network: Network, peering_labels: dict[str, str]) -> Resource:
    spec = {
        "advertisements": ["PodNetwork"],
        "targetVRF": "auto",
        "nodeSelector": {},
        "frrConfigurationSelector": {"matchLabels": peering_labels},
        "networkSelectors": [
            {
                "networkSelectionType": "ClusterUserDefinedNetworks",
                "clusterUserDefinedNetworkSelector": {"networkSelector": {"matchLabels": network.selector}},
            }
        ],
    }
    return Resource(ADVERTISEMENT, label_value(f"day2net-{network.name}"), spec, labels=network.labels)
