"""The networks of day2net_evpn: their rules, their objects, and what the fabric's side must be told."""

from __future__ import annotations

import hashlib
import ipaddress
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .._base.addresses import Subnet
from .._base.documents import Json
from .._base.findings import Finding, invalid
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.network import Handling, Network
from .._objects.resources import ADVERTISEMENT, CUDN, PEERING, POLICY, VTEP, Resource
from .._schema import values as parsers
from .._schema.schema import Option
from .context import BuildContext
from .evpn_underlay import UNDERLAY, UNDERLAY_KEYS, dummy_name
from .shared.addressing import range_set
from .shared.apis import CUDN_APIS
from .shared.egress_ips import refuse_egress_ips
from .shared.peering import advertisement
from .shared.tenants import TENANT_KEYS, Tenant, check_tenant, tenant_cudn, tenant_namespaces
from .underlays import OnUnderlay, UnderlayUse, peered_nodes

if TYPE_CHECKING:
    from .export.source import Export

_LAYERS = {"l2": "macVRF", "l3": "ipVRF"}
_MOST_RESERVED_SUBNETS = 25

_VNI = (1, 2**24 - 1)
_KEYS = {
    **TENANT_KEYS,
    "name": Option("str", "The network's name.", required=True, parse=parsers.dns_label),
    "topology": replace(TENANT_KEYS["topology"], default="Layer2"),
    "l2_vni": Option("int", "The fabric's VNI for the subnet. Required for Layer2.", bounds=_VNI),
    "l3_vni": Option(
        "int", "The fabric's VNI for the VPC. Required for Layer3.", bounds=_VNI, absence="no routing in the fabric"
    ),
    "l2_route_target": Option(
        "str", "The route target of l2_vni. By default it is derived from fabric_asn.", parse=parsers.route_target
    ),
    "l3_route_target": Option(
        "str", "The route target of l3_vni. By default it is derived from fabric_asn.", parse=parsers.route_target
    ),
    "fabric_ranges": Option(
        "str",
        "Address ranges that belong to hosts on the fabric. OVN-Kubernetes never assigns them to pods.",
        many=True,
        parse=parsers.address_range,
        absence="that OVN-Kubernetes may assign any address",
    ),
    "fabric_gateway_mac": Option(
        "str",
        "The fabric's gateway MAC. The run checks that it matches the one that OVN-Kubernetes uses.",
        parse=parsers.mac,
    ),
    "persistent": Option("bool", "Layer2 only. A VM keeps its address through restarts and migration.", default=True),
}


@dataclass(frozen=True)
class Layer:
    """The MAC-VRF or the IP-VRF."""

    vni: int | None
    own_route_target: str | None
    fabric_asn: int | None

    @property
    def route_target(self) -> str | None:
        if not self.vni:
            return None
        by_formula = f"{self.fabric_asn % 65536}:{self.vni}" if self.fabric_asn else None
        return self.own_route_target or by_formula


@dataclass(frozen=True)
class EvpnTenant:
    tenant: Tenant
    layers: Mapping[str, Layer]  # by "l2" and "l3"
    fabric_ranges: tuple[str, ...]
    fabric_gateway_mac: str | None
    persistent: bool
    underlay: UnderlayUse

    @property
    def vtep(self) -> str:
        return self.underlay.name

    @property
    def reserved_subnets(self) -> list[str]:
        return [str(cidr) for cidr in range_set(self.fabric_ranges).iter_cidrs()]


class Evpn(OnUnderlay[EvpnTenant]):
    label = "evpn"
    variable = UNDERLAY.variable
    option = Option(
        "dict",
        "An EVPN underlay, and the tenant networks that join the fabric over it.",
        options={
            **UNDERLAY_KEYS,
            "networks": Option("dict", "The tenant networks.", many=True, options=_KEYS, reshape=refuse_egress_ips),
        },
    )
    needs = (*CUDN_APIS, PEERING, ADVERTISEMENT, VTEP)
    companions = (CUDN, ADVERTISEMENT)
    handling = Handling(awaits_transport=True)
    underlay = UNDERLAY
    common_keys = ("fabric_asn", "peering_labels")

    def parse(self, values: Json) -> EvpnTenant:
        evpn = values["evpn"]
        return EvpnTenant(
            tenant=Tenant.parse(values),
            layers={
                key: Layer(values[f"{key}_vni"], values[f"{key}_route_target"], evpn["fabric_asn"]) for key in _LAYERS
            },
            fabric_ranges=tuple(values["fabric_ranges"] or ()),
            fabric_gateway_mac=values["fabric_gateway_mac"],
            persistent=values["persistent"],
            underlay=self.underlay_of(values),
        )

    def validate(self, path: str, spec: EvpnTenant) -> Iterator[Finding]:
        tenant = spec.tenant
        yield from check_tenant(path, tenant)
        yield from _check_vnis(path, spec)
        for subnet in tenant.cidrs:
            if subnet.version == 6:
                yield Finding("ipv6-untested", f"{tenant.name}: {subnet} is IPv6, which has not been tested over EVPN")
        if not tenant.is_layer2:
            yield from _check_layer3(path, spec)
        elif any(subnet.num_addresses < 8 for subnet in tenant.cidrs):
            yield invalid(f"{path}.subnets", "a subnet is too small for the gateway and a workload")
        else:
            yield from _check_fabric_ranges(f"{path}.fabric_ranges", spec)
            yield from _check_gateway_mac(path, spec)

    def build(self, network: Network, path: str, spec: EvpnTenant, context: BuildContext) -> Iterator[Finding]:
        cluster, underlay = context.cluster, spec.underlay
        network.resources += tenant_namespaces(spec.tenant)
        network.resources += [_cudn(network, spec, cluster), advertisement(network, underlay.peering_labels)]

        sources = underlay.sources(context)
        if not any(vtep.name == spec.vtep for vtep in underlay.candidates(VTEP, context)):
            yield Finding("underlay-missing", f"{path}: there is no VTEP {spec.vtep}")
        elif not sources:
            yield Finding("underlay-missing", f"{path}: no FRRConfiguration has the labels of the underlay {spec.vtep}")
        network.nodes = peered_nodes(sources, cluster)
        network.facts["fabric"] = _for_the_fabric(spec, _vtep_addresses(underlay, context))

    def export(self, export: Export) -> Json | None:
        from .export.evpn import export_evpn

        return export_evpn(export, UNDERLAY.label)


EVPN = Evpn()


def gateway_mac(gateway: str) -> str:
    """Return the gateway's MAC, which OVN-Kubernetes derives from the gateway's address and which cannot be set."""
    address = ipaddress.ip_address(gateway)
    tail = address.packed if address.version == 4 else hashlib.sha256(str(address).encode()).digest()[:4]
    return "0a:58:" + tail.hex(":")


def _check_vnis(path: str, spec: EvpnTenant) -> Iterator[Finding]:
    needed = "l2" if spec.tenant.is_layer2 else "l3"
    if not spec.layers[needed].vni:
        yield Finding("vni-missing", f"{path}.{needed}_vni is missing, and a {spec.tenant.topology} network needs it")
    elif spec.layers["l2"].vni == spec.layers["l3"].vni:
        yield Finding("vni-in-use", f"{path}: l2_vni and l3_vni are both {spec.layers[needed].vni}")
    for key, layer in spec.layers.items():
        if layer.vni and not layer.route_target:
            yield Finding("route-target-missing", f"{path}: VNI {layer.vni} has no route target")
        if layer.own_route_target and not layer.vni and key != needed:
            yield Finding("vni-missing", f"{path}.{key}_route_target is given without {key}_vni")


def _check_layer3(path: str, spec: EvpnTenant) -> Iterator[Finding]:
    layer2_only = {
        "l2_vni": spec.layers["l2"].vni,
        "fabric_ranges": spec.fabric_ranges,
        "fabric_gateway_mac": spec.fabric_gateway_mac,
    }
    for key, value in layer2_only.items():
        if value:
            yield invalid(
                f"{path}.{key}",
                "a Layer3 network shares no subnet with the fabric",
                "Remove that key from the network.",
            )


def _check_fabric_ranges(path: str, spec: EvpnTenant) -> Iterator[Finding]:
    for text in spec.fabric_ranges:
        yield from _check_fabric_range(f"{path}: {text}", text, spec.tenant.cidrs)
    count = len(spec.reserved_subnets)
    if count > _MOST_RESERVED_SUBNETS:
        message = f"{path} make {count} subnets; the limit is {_MOST_RESERVED_SUBNETS}"
        yield Finding("fabric-range-unusable", message, "Align the ranges to CIDR boundaries.")


def _check_fabric_range(where: str, text: str, subnets: list[Subnet]) -> Iterator[Finding]:
    given = range_set([text])
    if not given <= range_set(map(str, subnets)):
        yield Finding("fabric-range-unusable", f"{where} is not inside the network's subnets")
    for subnet in subnets:
        for role, address in (("gateway", subnet[1]), ("management", subnet[2])):
            if str(address) in given:
                fix = f"Keep the fabric's hosts at {subnet[3]} or above."
                yield Finding("fabric-range-unusable", f"{where} contains {address}, the overlay's {role} address", fix)


def _check_gateway_mac(path: str, spec: EvpnTenant) -> Iterator[Finding]:
    right = gateway_mac(_gateways(spec.tenant)[0])
    fix = f"Set the fabric's anycast gateway MAC for this subnet to {right}, and give it as fabric_gateway_mac."
    if not spec.fabric_gateway_mac:
        yield Finding("gateway-mac-unchecked", f"{spec.tenant.name}: the fabric's gateway MAC must be {right}", fix)
    elif spec.fabric_gateway_mac != right:
        message = f"{path}.fabric_gateway_mac: {spec.fabric_gateway_mac} is not the overlay's {right}"
        yield Finding("gateway-mac-differs", message, fix)


def _gateways(tenant: Tenant) -> list[str]:
    return [str(subnet[1]) for subnet in tenant.cidrs] if tenant.is_layer2 else []


def _cudn(network: Network, spec: EvpnTenant, cluster: Cluster) -> Resource:
    cudn = tenant_cudn(network, spec.tenant, cluster)
    evpn: Json = {"vtep": spec.vtep}
    for key, layer in spec.layers.items():
        if layer.vni:
            evpn[_LAYERS[key]] = {"vni": layer.vni, "routeTarget": layer.route_target}
    cudn.spec["network"].update(transport="EVPN", evpn=evpn)
    if spec.tenant.is_layer2:
        block = cudn.spec["network"]["layer2"]
        if spec.persistent:
            block["ipam"] = {"lifecycle": "Persistent"}
        if spec.fabric_ranges:
            block["reservedSubnets"] = spec.reserved_subnets
    return cudn


def _vtep_addresses(underlay: UnderlayUse, context: BuildContext) -> dict[str, str]:
    vtep = underlay.name
    addresses = {name: node.vteps[vtep] for name, node in context.cluster.nodes.items() if vtep in node.vteps}
    for policy in underlay.candidates(POLICY, context):
        if underlay.has(policy):
            dummy = read_desired(policy.spec.get("desiredState")).find(dummy_name(vtep))
            if dummy and dummy.addresses:
                addresses[policy.node] = str(dummy.addresses[0].ip)
    return addresses


def _for_the_fabric(spec: EvpnTenant, vteps: dict[str, str]) -> Json:
    gateways = _gateways(spec.tenant)
    return {
        "gateway": gateways[0] if gateways else None,
        "gateways": gateways,
        "gateway_mac": gateway_mac(gateways[0]) if gateways else None,
        "vteps": vteps,
        **{f"{key}_vni": layer.vni for key, layer in spec.layers.items()},
        **{f"{key}_route_target": layer.route_target for key, layer in spec.layers.items()},
    }
