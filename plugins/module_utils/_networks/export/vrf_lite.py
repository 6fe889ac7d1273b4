"""day2net_vrf_lite, from the CUDNs whose VRF has an uplink and a BGP peer."""

from __future__ import annotations

from ..._base.documents import Json, without_empty
from ..._objects import frr
from ..._objects.cudns import is_primary, namespaces_of
from ..._objects.resources import CUDN, PEERING, Resource
from .bgp_policy import policy_values
from .peers import common_asn, connected_check_of, neighbors_in
from .source import Export
from .tenants import advertisements_of, tenant_values
from .uplinks import take_uplinks


def export_vrf_lite(export: Export) -> list[Json]:
    return [_exported(export, cudn) for cudn in export.candidates(CUDN) if _is_vrf_lite(export, cudn)]


def _is_vrf_lite(export: Export, cudn: Resource) -> bool:
    network = cudn.spec.get("network") or {}
    if not is_primary(network) or network.get("evpn") or not namespaces_of(cudn, export.cluster):
        return False
    targets = {resource.spec.get("targetVRF") for resource in advertisements_of(export, cudn)}
    return not targets.isdisjoint(("auto", cudn.name)) and _has_link_and_peer(export, cudn.name)


def _has_link_and_peer(export: Export, vrf: str) -> bool:
    controllers = (entry.get("controller") for part in export.slices for entry in part.interfaces)
    routers = (router for peering in export.candidates(PEERING) for router, _neighbor in frr.neighbors(peering.spec))
    return vrf in controllers and vrf in map(frr.vrf_of, routers)


def _exported(export: Export, cudn: Resource) -> Json:
    neighbors = neighbors_in(export, cudn.name, export.candidates(PEERING))
    uplinks = take_uplinks(export, export.slices, lambda entry: entry.get("controller") == cudn.name, neighbors)
    linked = [peer for uplink in uplinks for peer in uplink.get("peers", [])]
    for neighbor in neighbors:
        if neighbor.peer not in linked:
            export.note(cudn, f"the peer {neighbor.address}, which no uplink leads to")
    peering = {"asn": common_asn(neighbors), "connected_check": connected_check_of(neighbors), "uplinks": uplinks}
    values = without_empty({**tenant_values(export, cudn), **peering})
    return {**values, **policy_values(export, cudn, neighbors)}
