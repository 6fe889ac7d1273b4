"""The networks of day2net_evpn: their rules, their objects, and what the fabric's side must be told."""

from __future__ import annotations

import hashlib
import ipaddress
from collections.abc import Iterator

from .._base.addresses import Subnet
from .._base.documents import Json
from .._base.findings import Finding, invalid
from .._nmstate.state import read_desired
from .._objects.network import UNDERLAY, Network, identity_of
from .._objects.resources import COVER_LABEL, KIND_LABEL, NETWORK_LABEL, PEERING, POLICY, VTEP, has_labels
from .context import BuildContext
from .evpn_underlay import dummy_name, is_managed
from .shared import rules
from .shared.addresses import range_set
from .shared.peering import advertisement
from .shared.tenants import tenant_resources

_LAYERS = {"l2": "macVRF", "l3": "ipVRF"}
_MOST_RESERVED_SUBNETS = 25


def _subnets(values: Json) -> list[Subnet]:
    return sorted((ipaddress.ip_network(each["cidr"]) for each in values["subnets"]), key=lambda each: each.version)


def gateway_mac(gateway: str) -> str:
    """OVN-Kubernetes derives it from the gateway's address, and it cannot be set."""
    address = ipaddress.ip_address(gateway)
    tail = address.packed if address.version == 4 else hashlib.sha256(str(address).encode()).digest()[:4]
    return "0a:58:" + tail.hex(":")


def route_target(values: Json, layer: str) -> str | None:
    vni, fabric_asn = values[f"{layer}_vni"], values["evpn"]["fabric_asn"]
    by_formula = f"{fabric_asn % 65536}:{vni}" if fabric_asn else None
    return (values[f"{layer}_route_target"] or by_formula) if vni else None


def _reserved(values: Json) -> list[str]:
    return [str(cidr) for cidr in range_set(values["fabric_ranges"] or []).iter_cidrs()]


def check(path: str, values: Json) -> Iterator[Finding]:
    yield from rules.check_tenant(path, values)
    needed = "l2" if values["topology"] == "Layer2" else "l3"
    if not values[f"{needed}_vni"]:
        yield Finding("vni-missing", f"{path}.{needed}_vni is missing, and a {values['topology']} network needs it")
    if values["l2_vni"] and values["l2_vni"] == values["l3_vni"]:
        yield Finding("vni-in-use", f"{path}: l2_vni and l3_vni are both {values['l2_vni']}")
    for layer in _LAYERS:
        if values[f"{layer}_vni"] and not route_target(values, layer):
            yield Finding("route-target-missing", f"{path}: VNI {values[f'{layer}_vni']} has no route target")
        if values[f"{layer}_route_target"] and not values[f"{layer}_vni"] and layer != needed:
            yield Finding("vni-missing", f"{path}.{layer}_route_target is given without {layer}_vni")
    for subnet in _subnets(values):
        if subnet.version == 6:
            yield Finding("ipv6-untested", f"{values['name']}: {subnet} is IPv6, which has not been tested over EVPN")
    if values["topology"] == "Layer2":
        yield from _check_layer2(path, values)
    else:
        for key in (key for key in ("l2_vni", "fabric_ranges", "fabric_gateway_mac") if values[key]):
            yield invalid(f"{path}.{key}", "a Layer3 network shares no subnet with the fabric", "Remove it.")


def _check_layer2(path: str, values: Json) -> Iterator[Finding]:
    subnets = _subnets(values)
    if any(subnet.num_addresses < 8 for subnet in subnets):
        yield invalid(f"{path}.subnets", "a subnet is too small for the gateway and a workload")
        return
    for text in values["fabric_ranges"] or []:
        where, given = f"{path}.fabric_ranges: {text}", range_set([text])
        if not given <= range_set(map(str, subnets)):
            yield Finding("fabric-range-unusable", f"{where} is not inside the network's subnets")
        for subnet in subnets:
            for role, address in (("gateway", subnet[1]), ("management", subnet[2])):
                if str(address) in given:
                    fix = f"Keep the fabric's hosts at {subnet[3]} or above."
                    yield Finding(
                        "fabric-range-unusable", f"{where} holds {address}, the overlay's {role} address", fix
                    )
    if len(_reserved(values)) > _MOST_RESERVED_SUBNETS:
        message = f"{path}.fabric_ranges make {len(_reserved(values))} subnets; the limit is {_MOST_RESERVED_SUBNETS}"
        yield Finding("fabric-range-unusable", message, "Align the ranges to CIDR boundaries.")
    right = gateway_mac(str(subnets[0][1]))
    fix = f"Set the fabric's anycast gateway MAC for this subnet to {right}."
    if not values["fabric_gateway_mac"]:
        yield Finding("gateway-mac-unchecked", f"{values['name']}: the fabric's gateway MAC must be {right}", fix)
    elif values["fabric_gateway_mac"] != right:
        message = f"{path}.fabric_gateway_mac: {values['fabric_gateway_mac']} is not the overlay's {right}"
        yield Finding("gateway-mac-differs", message, fix)


def build(network: Network, path: str, values: Json, context: BuildContext) -> Iterator[Finding]:
    vtep = values["evpn"]["vtep"]["name"]
    network.resources += tenant_resources(network, values, context)
    spec = network.resources[-1].spec["network"]
    vrfs = {
        field: {"vni": values[f"{layer}_vni"], "routeTarget": route_target(values, layer)}
        for layer, field in _LAYERS.items()
        if values[f"{layer}_vni"]
    }
    spec.update(transport="EVPN", evpn={"vtep": vtep, **vrfs})
    if values["topology"] == "Layer2":
        spec["layer2"].update({"ipam": {"lifecycle": "Persistent"}} if values["persistent"] else {})
        spec["layer2"].update({"reservedSubnets": _reserved(values)} if values["fabric_ranges"] else {})

    peering_labels = values["evpn"]["peering_labels"] or {KIND_LABEL: UNDERLAY, NETWORK_LABEL: vtep}
    network.resources.append(advertisement(network, peering_labels))
    underlay = context.underlay(vtep, is_managed(values["evpn"]))
    sources = [each for each in underlay if each.kind == PEERING and has_labels(each.labels, peering_labels)]
    if not any(each.kind == VTEP and each.name == vtep for each in underlay):
        yield Finding("underlay-missing", f"{path}: there is no VTEP {vtep}")
    elif not sources:
        yield Finding("underlay-missing", f"{path}: no FRRConfiguration has the labels of the underlay {vtep}")
    peered = {node for each in sources if COVER_LABEL not in each.labels for node in context.cluster.targets(each)}
    network.nodes = [node for node in context.cluster.nodes if node in peered]

    addresses = {name: node.vteps[vtep] for name, node in context.cluster.nodes.items() if vtep in node.vteps}
    for policy in (each for each in underlay if each.kind == POLICY and identity_of(each)[1:] == (UNDERLAY, vtep)):
        dummy = read_desired(policy.spec.get("desiredState")).find(dummy_name(vtep))
        if dummy and dummy.addresses:
            addresses[policy.node] = str(dummy.addresses[0].ip)
    network.facts["fabric"] = _for_the_fabric(values, addresses)


def _for_the_fabric(values: Json, vteps: dict[str, str]) -> Json:
    gateways = [str(subnet[1]) for subnet in _subnets(values)] if values["topology"] == "Layer2" else []
    return {
        "gateway": gateways[0] if gateways else None,
        "gateways": gateways,
        "gateway_mac": gateway_mac(gateways[0]) if gateways else None,
        "vteps": vteps,
        **{f"{layer}_vni": values[f"{layer}_vni"] for layer in _LAYERS},
        **{f"{layer}_route_target": route_target(values, layer) for layer in _LAYERS},
    }
