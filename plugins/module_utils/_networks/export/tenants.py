"""Tenant networks, and those of them that have uplinks in their own VRF."""

from __future__ import annotations

from ..._base.addresses import Subnet
from ..._base.documents import Json, dicts_at, unknown_keys, without_empty
from ..._objects import frr
from ..._objects.cudns import advertises, is_primary, namespaces_of, subnets_of, topology_block
from ..._objects.network import identity_of
from ..._objects.resources import ADVERTISEMENT, CUDN, PEERING, Resource
from .peers import Neighbor, neighbors_in, unlinked_peers
from .source import Export
from .uplinks import take_uplinks

_HOST_PREFIXES = {4: 24, 6: 64}


def tenant_values(export: Export, cudn: Resource, known: tuple[str, ...] = ()) -> Json:
    """What every kind of tenant has. `known` are the further fields that the caller expresses."""
    network = cudn.spec["network"]
    for key in unknown_keys(topology_block(network), ("role", "subnets", "mtu", *known)):
        export.note(cudn, f"{key}, which stays as it is when the network is adopted")
    if not identity_of(cudn)[0]:
        export.note(cudn, "its namespaceSelector, in place of which the namespaces that it selects now are listed")
    for resource in (cudn, *advertisements_of(export, cudn)):
        export.express(resource)
    return without_empty(
        {
            "name": cudn.name,
            "namespaces": sorted(namespace.name for namespace in namespaces_of(cudn, export.cluster)),
            "topology": network["topology"],
            "subnets": [_subnet(subnet, host_prefix) for subnet, host_prefix in subnets_of(cudn)],
            "mtu": topology_block(network).get("mtu"),
        }
    )


def _subnet(subnet: Subnet, host_prefix: int | None) -> str | Json:
    if host_prefix in (None, _HOST_PREFIXES[subnet.version]):
        return str(subnet)
    return {"cidr": str(subnet), "host_prefix": host_prefix}


def advertisements_of(export: Export, cudn: Resource) -> list[Resource]:
    return [advertisement for advertisement in export.candidates(ADVERTISEMENT) if advertises(advertisement, cudn)]


def export_vrf_lite(export: Export) -> list[Json]:
    return [_vrf_lite(export, cudn) for cudn in export.candidates(CUDN) if _is_vrf_lite(export, cudn)]


def _is_vrf_lite(export: Export, cudn: Resource) -> bool:
    network = cudn.spec.get("network") or {}
    if not is_primary(network) or "evpn" in network or not namespaces_of(cudn, export.cluster):
        return False
    targets = {advertisement.spec.get("targetVRF") for advertisement in advertisements_of(export, cudn)}
    return not targets.isdisjoint(("auto", cudn.name)) and _has_link_and_peer(export, cudn.name)


def _has_link_and_peer(export: Export, vrf: str) -> bool:
    controllers = (entry.get("controller") for part in export.slices for entry in part.interfaces)
    routers = (router for peering in export.candidates(PEERING) for router, _ in frr.neighbors(peering.spec))
    return vrf in controllers and vrf in map(frr.vrf_of, routers)


def _vrf_lite(export: Export, cudn: Resource) -> Json:
    neighbors = neighbors_in(export, cudn.name, export.candidates(PEERING))
    uplinks = take_uplinks(export, export.slices, lambda entry: entry.get("controller") == cudn.name, neighbors)
    for uplink in unlinked_peers(neighbors, uplinks):
        for peer in uplink["peers"]:
            export.note(cudn, f"the peer {peer['address']}, which no uplink leads to")
    asn = neighbors[0].own_asn if neighbors else None
    values = without_empty({**tenant_values(export, cudn), "asn": asn, "uplinks": uplinks})
    for neighbor in neighbors:
        if _is_odd(neighbor, neighbors):
            export.note(neighbor.source, f"a filter or an ASN of its own, at neighbor {neighbor.address}")
    return {**values, "receive": _receive(neighbors)}


def _is_odd(neighbor: Neighbor, neighbors: list[Neighbor]) -> bool:
    """A tenant has one ASN, and one filter of plain prefixes for each family."""
    same_family = [other for other in neighbors if (":" in other.address) == (":" in neighbor.address)]
    if neighbor.own_asn != neighbors[0].own_asn or any(other.allowed != neighbor.allowed for other in same_family):
        return True
    return any(set(selector) != {"prefix"} for selector in dicts_at(neighbor.allowed, "prefixes"))


def _receive(neighbors: list[Neighbor]) -> str | list[str]:
    if any(neighbor.allowed.get("mode") == "all" for neighbor in neighbors):
        return "all"
    return received_prefixes(neighbors)


def received_prefixes(neighbors: list[Neighbor]) -> list[str]:
    selectors = (selector for neighbor in neighbors for selector in dicts_at(neighbor.allowed, "prefixes"))
    return list(dict.fromkeys(selector["prefix"] for selector in selectors))
