"""A peer's BFD profile takes the name that the cluster already has for the same peer and timers.

frr-k8s merges two descriptions of a neighbor only if their profiles have one name. No variable sets that name, so a
tenant could otherwise neither adopt a peering with BFD nor share a session with MetalLB.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from .._base.documents import Json, dicts_at, dig, frozen, unknown_keys
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import GENERATED_BY_LABEL, PEERING, Resource

_Use = tuple[str, str, Hashable]  # a VRF, a peer and its timers


def keep_bfd_names(networks: list[Network], cluster: Cluster) -> None:
    compiled = [network for network in networks if not network.handling.is_given]
    with_bfd = [network for network in compiled if any(map(_has_profiles, network.of_kind(PEERING)))]
    names = _stored_names(cluster) if with_bfd else {}
    for network in with_bfd:
        network.resources = [_renamed(resource, names) for resource in network.resources]


def _has_profiles(resource: Resource) -> bool:
    return resource.kind == PEERING and bool(dig(resource.spec, "bgp", "bfdProfiles"))


def _stored_names(cluster: Cluster) -> dict[_Use, str]:
    """Return the stored profile names.

    The collection's own objects come last and so decide, which keeps a second run from changing anything.
    """
    sources = [peering for peering in cluster.all(PEERING) if GENERATED_BY_LABEL not in peering.labels]
    names = {}
    for peering in sorted(filter(_has_profiles, sources), key=lambda peering: (peering.has_owner, peering.name)):
        for router, neighbor in frr.neighbors(peering.spec):
            if profile := frr.bfd_profile_of(neighbor, peering.spec):
                names[_use(router, neighbor, profile)] = profile["name"]
    return names


def _use(router: Json, neighbor: Json, profile: Json) -> _Use:
    return frr.vrf_of(router), frr.peer_of(neighbor), frozen(dict(sorted(unknown_keys(profile, ("name",)).items())))


def _renamed(resource: Resource, names: dict[_Use, str]) -> Resource:
    if not _has_profiles(resource):
        return resource
    profiles: dict[str, Json] = {}

    def renamed(router: Json, neighbor: Json) -> Json:
        profile = frr.bfd_profile_of(neighbor, resource.spec)
        if profile is None:
            return neighbor
        name = names.get(_use(router, neighbor, profile), str(profile["name"]))
        profiles[name] = {**profile, "name": name}
        return {**neighbor, "bfdProfile": name}

    routers = []
    for router in dicts_at(resource.spec, "bgp", "routers"):
        routers.append(
            {**router, "neighbors": [renamed(router, neighbor) for neighbor in dicts_at(router, "neighbors")]}
        )
    if profiles.keys() <= {profile["name"] for profile in dicts_at(resource.spec, "bgp", "bfdProfiles")}:
        return resource
    bgp = {**resource.spec["bgp"], "routers": routers, "bfdProfiles": list(profiles.values())}
    return replace(resource, spec={**resource.spec, "bgp": bgp})
