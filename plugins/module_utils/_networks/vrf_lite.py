"""day2net_vrf_lite: tenants whose VRF has uplinks of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from .._base.documents import Json, dicts_at, without_empty
from .._base.findings import Finding, invalid
from .._objects import frr
from .._objects.cudns import is_primary, namespaces_of
from .._objects.network import UPLINK_RANK, Handling, Network
from .._objects.resources import CUDN, PEERING, POLICY, Resource
from .._objects.stages import UPLINKS
from .._schema import values as parsers
from .._schema.schema import Option
from .base import NetworkKind
from .context import BuildContext
from .export.peers import Neighbor, neighbors_in, unlinked_peers
from .export.source import Export
from .export.tenants import advertisements_of, received_prefixes, tenant_values
from .export.uplinks import take_uplinks
from .shared.apis import UPLINK_APIS
from .shared.peering import advertisement, check_fallbacks, peerings, peers_by_selector
from .shared.peers import ASN_BOUNDS
from .shared.tenants import TENANT_KEYS, Tenant, check_tenant, tenant_cudn, tenant_namespaces
from .shared.uplinks import UPLINK_KEYS, Uplink, UplinkPolicies, check_uplink

_UNSAID = ("ipam", "reservedSubnets", "defaultGatewayIPs")

_KEYS = {
    **TENANT_KEYS,
    "asn": Option("int", "The nodes' AS number in this VRF.", required=True, parse=parsers.asn, bounds=ASN_BOUNDS),
    "receive": Option(
        "str",
        "The word all, or the prefixes to accept from the peers.",
        many=True,
        default=["all"],
        parse=parsers.prefix_or_all,
    ),
    "uplinks": Option(
        "dict",
        "The links out of the VRF. Several for two leaves, or one a rack.",
        many=True,
        required=True,
        options=UPLINK_KEYS,
    ),
}


@dataclass(frozen=True)
class VrfTenant:
    tenant: Tenant
    asn: int
    receive: tuple[str, ...]  # prefixes, or the word all
    uplinks: tuple[Uplink, ...]


class VrfLite(NetworkKind[VrfTenant]):
    label = "vrf-lite"
    variable = "vrf_lite"
    option = Option("dict", "Tenant networks, each in a VRF with its own uplinks.", many=True, options=_KEYS)
    needs = UPLINK_APIS
    named_object = CUDN
    handling = Handling({POLICY: UPLINKS})

    def parse(self, values: Json) -> VrfTenant:
        uplinks = tuple(map(Uplink.parse, values["uplinks"]))
        return VrfTenant(Tenant.parse(values), values["asn"], tuple(values["receive"]), uplinks)

    def validate(self, path: str, spec: VrfTenant) -> Iterator[Finding]:
        yield from check_tenant(path, spec.tenant)
        for index, uplink in enumerate(spec.uplinks):
            where = f"{path}.uplinks[{index}]"
            yield from check_uplink(where, uplink, spec.asn)
            yield from _check_overlap(where, uplink, spec.tenant)
        if "all" in spec.receive and len(spec.receive) > 1:
            yield invalid(f"{path}.receive", "all cannot go with prefixes", "Keep one of the two.")
        yield from check_fallbacks(f"{path}.uplinks", spec.uplinks)
        yield from _check_peer_families(f"{path}.uplinks", spec)

    def build(self, network: Network, path: str, spec: VrfTenant, context: BuildContext) -> Iterator[Finding]:
        network.resources += tenant_namespaces(spec.tenant)
        network.resources.append(tenant_cudn(network, spec.tenant, context.cluster, _UNSAID))

        policies = UplinkPolicies(network, network.name, context)
        yield from policies.add_uplinks(f"{path}.uplinks", spec.uplinks)
        policies.finish(UPLINK_RANK)

        router = {"asn": spec.asn, "vrf": network.name}
        receive = None if "all" in spec.receive else [{"prefix": prefix} for prefix in spec.receive]
        network.resources += peerings(network, spec.uplinks, router, receive, context.cluster.frr_namespace)
        network.resources.append(advertisement(network, network.selector))

    def export(self, export: Export) -> list[Json]:
        return [_exported(export, cudn) for cudn in export.candidates(CUDN) if _is_vrf_lite(export, cudn)]


VRF_LITE = VrfLite()


def _check_overlap(path: str, uplink: Uplink, tenant: Tenant) -> Iterator[Finding]:
    for family, addressing in uplink.families.items():
        if addressing.subnet and any(map(addressing.subnet.overlaps, tenant.cidrs)):
            yield Finding("subnet-overlap", f"{path}.{family}.subnet: {addressing.subnet} overlaps the pods' subnet")


def _check_peer_families(path: str, spec: VrfTenant) -> Iterator[Finding]:
    """A session carries its own IP family alone."""
    groups = peers_by_selector(spec.uplinks)
    if not groups:
        yield invalid(path, "no uplink has peers", "Give at least one BGP peer.")
    for peers in groups.values():
        addresses = ", ".join(peer.address for peer in peers)
        for version in sorted(spec.tenant.versions - {peer.version for peer in peers}):
            message = f"{path}: nodes that peer with {addresses} have no peer for the IPv{version} subnet"
            yield Finding("peer-family-mismatch", message)


def _is_vrf_lite(export: Export, cudn: Resource) -> bool:
    network = cudn.spec.get("network") or {}
    if not is_primary(network) or network.get("evpn") or not namespaces_of(cudn, export.cluster):
        return False
    targets = {resource.spec.get("targetVRF") for resource in advertisements_of(export, cudn)}
    return not targets.isdisjoint(("auto", cudn.name)) and _has_link_and_peer(export, cudn.name)


def _has_link_and_peer(export: Export, vrf: str) -> bool:
    controllers = (entry.get("controller") for part in export.slices for entry in part.interfaces)
    routers = (router for peering in export.candidates(PEERING) for router, _ in frr.neighbors(peering.spec))
    return vrf in controllers and vrf in map(frr.vrf_of, routers)


def _exported(export: Export, cudn: Resource) -> Json:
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
