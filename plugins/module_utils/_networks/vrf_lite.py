"""day2net_vrf_lite: tenants whose VRF has uplinks of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._base.documents import Json, without_empty
from .._base.findings import Finding, invalid
from .._objects.cluster import Cluster
from .._objects.network import UPLINK_RANK, Handling, Network
from .._objects.resources import ADVERTISEMENT, CUDN, PEERING, POLICY, Resource
from .._objects.stages import UPLINKS
from .._schema import bgp_values
from .._schema import values as parsers
from .._schema.bgp_values import ASN_BOUNDS
from .._schema.schema import Option
from .base import NetworkKind
from .context import BuildContext
from .shared.apis import UPLINK_APIS
from .shared.connected_check import CONNECTED_CHECK, set_connected_check
from .shared.egress_ips import refuse_egress_ips
from .shared.filters import RECEIVE, check_receive, parse_receive, selectors_of
from .shared.passwords import with_secrets
from .shared.peering import advertisement, check_asns, check_fallbacks, check_shared_peers, peerings, peers_by_selector
from .shared.supplements import community_configurations, router_id_configurations
from .shared.tenants import IPAM_FIELDS, TENANT_KEYS, Tenant, check_tenant, tenant_cudn, tenant_namespaces
from .shared.uplink_policies import UplinkPolicies
from .shared.uplinks import UPLINK_KEYS, Uplink, check_uplink

if TYPE_CHECKING:
    from .export.source import Export

_KEYS = {
    **TENANT_KEYS,
    "asn": Option(
        "int",
        "The nodes' AS number in this VRF. Required unless each uplink with peers has its own.",
        parse=parsers.asn,
        bounds=ASN_BOUNDS,
    ),
    "router_id": Option(
        "str", "One BGP router ID for all nodes. By default each node has its own.", parse=bgp_values.router_id
    ),
    "receive": RECEIVE,
    "communities": Option(
        "str",
        "The BGP communities to set on the tenant's own prefixes: A:B, large:A:B:C, or a name such as no-export.",
        many=True,
        parse=bgp_values.community,
    ),
    "connected_check": CONNECTED_CHECK,
    "uplinks": Option(
        "dict",
        "The interfaces that connect the VRF to the switches. Give several for two leaf switches, or one for each "
        "rack.",
        many=True,
        required=True,
        options=UPLINK_KEYS,
    ),
}


@dataclass(frozen=True)
class VrfTenant:
    tenant: Tenant
    asn: int | None
    router_id: str | None
    receive: tuple[Json, ...]
    communities: tuple[str, ...]
    connected_check: bool | None
    uplinks: tuple[Uplink, ...]


class VrfLite(NetworkKind[VrfTenant]):
    label = "vrf-lite"
    variable = "vrf_lite"
    option = Option(
        "dict",
        "Tenant networks, each in a VRF with its own uplinks.",
        many=True,
        options=_KEYS,
        reshape=refuse_egress_ips,
    )
    needs = UPLINK_APIS
    named_object = CUDN
    companions = (CUDN, POLICY, PEERING, ADVERTISEMENT)
    handling = Handling({POLICY: UPLINKS})

    def parse(self, values: Json) -> VrfTenant:
        return VrfTenant(
            tenant=Tenant.parse(values),
            asn=values["asn"],
            router_id=values["router_id"],
            receive=parse_receive(values["receive"]),
            communities=tuple(sorted(set(values["communities"] or ()))),
            connected_check=values["connected_check"],
            uplinks=tuple(map(Uplink.parse, values["uplinks"])),
        )

    def validate(self, path: str, spec: VrfTenant) -> Iterator[Finding]:
        yield from check_tenant(path, spec.tenant)
        for index, uplink in enumerate(spec.uplinks):
            where = f"{path}.uplinks[{index}]"
            yield from check_uplink(where, uplink, spec.asn)
            yield from _check_overlap(where, uplink, spec.tenant)
        yield from check_receive(f"{path}.receive", spec.receive)
        yield from check_asns(path, spec.uplinks, spec.asn)
        yield from check_shared_peers(f"{path}.uplinks", spec.uplinks)
        yield from check_fallbacks(f"{path}.uplinks", spec.uplinks)
        yield from _check_peer_families(f"{path}.uplinks", spec)

    def build(self, network: Network, path: str, spec: VrfTenant, context: BuildContext) -> Iterator[Finding]:
        network.resources += tenant_namespaces(spec.tenant)
        network.resources.append(tenant_cudn(network, spec.tenant, context.cluster, IPAM_FIELDS))

        policies = UplinkPolicies(network, network.name, context)
        yield from policies.add_uplinks(f"{path}.uplinks", spec.uplinks)
        policies.finish(UPLINK_RANK)

        network.resources += _peering_objects(network, spec, context.cluster)
        yield from set_connected_check(network, spec.connected_check, context.cluster)
        network.resources.append(advertisement(network, network.selector))

    def export(self, export: Export) -> list[Json]:
        from .export.vrf_lite import export_vrf_lite

        return export_vrf_lite(export)


VRF_LITE = VrfLite()


def _peering_objects(network: Network, spec: VrfTenant, cluster: Cluster) -> list[Resource]:
    uplinks, secrets = with_secrets(network, spec.uplinks, cluster.frr_namespace)
    router = without_empty({"asn": spec.asn, "vrf": network.name, "id": spec.router_id})
    sources = peerings(network, uplinks, router, selectors_of(spec.receive), cluster.frr_namespace)
    return [
        *secrets,
        *sources,
        *router_id_configurations(network, spec.tenant, uplinks, sources, cluster),
        *community_configurations(network, spec.tenant, spec.communities, sources, cluster),
    ]


def _check_overlap(path: str, uplink: Uplink, tenant: Tenant) -> Iterator[Finding]:
    for family, addressing in uplink.families.items():
        if addressing.subnet and any(map(addressing.subnet.overlaps, tenant.cidrs)):
            yield Finding("subnet-overlap", f"{path}.{family}.subnet: {addressing.subnet} overlaps the pods' subnet")


def _check_peer_families(path: str, spec: VrfTenant) -> Iterator[Finding]:
    """Check that each IP family of the tenant has a peer, because a session carries only its own family."""
    groups = peers_by_selector(spec.uplinks)
    if not groups:
        yield invalid(path, "no uplink has peers", "Give at least one BGP peer.")
    for peers in groups.values():
        if not all(peer.address for peer in peers):
            continue  # refused for that
        addresses = ", ".join(peer.address for peer in peers)
        carried = {version for peer in peers for version in peer.versions}
        for version in sorted(spec.tenant.versions - carried):
            message = f"{path}: nodes that peer with {addresses} have no peer for the IPv{version} subnet"
            yield Finding("peer-family-mismatch", message)
