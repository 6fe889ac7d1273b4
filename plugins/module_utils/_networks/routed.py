"""The networks of day2net_routed: tenants and the cluster's own network, advertised in the default VRF."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from .._base.documents import Json, unknown_keys
from .._base.findings import Finding, invalid
from .._checks.egress_ips import check_egress_nodes, egress_subnets
from .._objects.cluster import Cluster
from .._objects.egress_ips import ADVERTISED_TYPE
from .._objects.network import Handling, Network
from .._objects.resources import ADVERTISEMENT, CUDN, EGRESS_IP, ApiKind, Resource
from .._schema import values as parsers
from .._schema.schema import Option
from .base import Definition
from .context import BuildContext
from .routed_underlay import UNDERLAY, UNDERLAY_KEYS
from .shared.apis import BGP_APIS
from .shared.egress_ips import EGRESS_IPS, Egress, check_egress, egress_ip
from .shared.peering import advertisement
from .shared.tenants import IPAM_FIELDS, TENANT_KEYS, Tenant, check_tenant, tenant_cudn, tenant_namespaces
from .underlays import OnUnderlay, UnderlayUse, peered_nodes

if TYPE_CHECKING:
    from .export.source import Export

DEFAULT = "default"  # the name that stands for the cluster's own pod network


def _network_name(value: Any) -> str:
    return DEFAULT if parsers.dns_label(value) == DEFAULT else parsers.vrf_network_name(value)


_KEYS = {
    **TENANT_KEYS,
    "name": Option(
        "str",
        "The name of the network and of its VRF; 15 characters at most. default is the cluster's own pod network.",
        required=True,
        parse=_network_name,
    ),
    "subnets": replace(
        TENANT_KEYS["subnets"],
        description="The pods' subnets, one for each IP family. Each is a CIDR, or a mapping. Required, except for "
        "default.",
        required=False,
    ),
    "egress_ips": EGRESS_IPS,
}


@dataclass(frozen=True)
class RoutedNetwork:
    tenant: Tenant
    underlay: UnderlayUse
    egress: Egress | None

    @property
    def is_default(self) -> bool:
        return self.tenant.name == DEFAULT


class Routed(OnUnderlay[RoutedNetwork]):
    label = "routed"
    variable = UNDERLAY.variable
    option = Option(
        "dict",
        "BGP peers in the default VRF, and the networks that are advertised to them.",
        options={**UNDERLAY_KEYS, "networks": Option("dict", "The networks to advertise.", many=True, options=_KEYS)},
    )
    needs = (*BGP_APIS, CUDN, ADVERTISEMENT)
    companions = (ADVERTISEMENT,)
    handling = Handling(guards_advertising=True)
    underlay = UNDERLAY

    def parse(self, values: Json) -> RoutedNetwork:
        return RoutedNetwork(
            tenant=Tenant.parse(values), underlay=self.underlay_of(values), egress=Egress.parse(values)
        )

    def validate(self, path: str, spec: RoutedNetwork) -> Iterator[Finding]:
        if spec.egress:
            yield from check_egress(path, spec.egress, None if spec.is_default else spec.tenant)
        if spec.is_default:
            yield from _check_default(path, spec)
            return
        if not spec.tenant.subnets:
            yield invalid(f"{path}.subnets", "the value is missing", "Give the pods' subnet.")
        yield from check_tenant(path, spec.tenant)

    def needs_of(self, spec: RoutedNetwork) -> tuple[ApiKind, ...]:
        return (*super().needs_of(spec), EGRESS_IP) if spec.egress else super().needs_of(spec)

    def apis_to_read(self, definition: Definition[RoutedNetwork]) -> tuple[ApiKind, ...]:
        return (*super().apis_to_read(definition), *definition.needs())

    def check_prepared(self, spec: RoutedNetwork, cluster: Cluster) -> Iterator[Finding]:
        if spec.egress:
            nodes = cluster.nodes.values()
            subnets = {node.name: egress_subnets(node, node.state if spec.is_default else None) for node in nodes}
            yield from check_egress_nodes(spec.tenant.name, spec.egress.addresses, subnets, cluster)

    def needs_local_gateway(self, spec: RoutedNetwork) -> bool:
        return False

    def build(self, network: Network, path: str, spec: RoutedNetwork, context: BuildContext) -> Iterator[Finding]:
        if not spec.is_default:
            network.resources += tenant_namespaces(spec.tenant)
            network.resources.append(tenant_cudn(network, spec.tenant, context.cluster, IPAM_FIELDS))
        network.resources.append(_advertisement(network, spec))
        if spec.egress:
            network.resources.append(egress_ip(network, spec.egress, spec.is_default))
            network.facts["egress_ips"] = list(spec.egress.addresses)

        sources = spec.underlay.sources(context)
        network.nodes = peered_nodes(sources, context.cluster)
        # What peering_labels selects may be built later in this run, so the plan is checked for that.
        if not sources and spec.underlay.is_ours:
            fix = "Give day2net_routed uplinks with peers, or peering_labels."
            yield Finding("underlay-missing", f"{path}: there is no peer to advertise {network.name} to", fix)

    def claims(self, network: Network, values: Json, context: BuildContext) -> list[Resource]:
        """The cluster's own network is no object, so a CUDN of that name is another network."""
        return [] if network.name == DEFAULT else super().claims(network, values, context)

    def export(self, export: Export) -> Json | None:
        from .export.routed import export_routed

        return export_routed(export, UNDERLAY.label)


ROUTED = Routed()


def _check_default(path: str, spec: RoutedNetwork) -> Iterator[Finding]:
    tenant = spec.tenant
    settings: Json = {
        "subnets": tenant.subnets,
        "mtu": tenant.mtu,
        "topology": tenant.is_layer2,
    }
    if not spec.egress:  # for which they say whose pods use the addresses
        settings.update(namespaces=tenant.namespaces, namespace_selector=tenant.namespace_selector)
    for key, value in settings.items():
        if value:
            fix = "Remove that key, or give the network another name."
            yield invalid(f"{path}.{key}", "default is the cluster's own network, which is only advertised", fix)


def _advertisement(network: Network, spec: RoutedNetwork) -> Resource:
    """Upstream's examples have targetVRF: default, which matches no router without a vrf. So the field is omitted."""
    of_tenant = advertisement(network, spec.underlay.peering_labels)
    fields = unknown_keys(of_tenant.spec, ("targetVRF",))
    if spec.is_default:
        fields["networkSelectors"] = [{"networkSelectionType": "DefaultNetwork"}]
    if spec.egress:
        fields["advertisements"] = [*fields["advertisements"], ADVERTISED_TYPE]
    return replace(of_tenant, spec=fields)
