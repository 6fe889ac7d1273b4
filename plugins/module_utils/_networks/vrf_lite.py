"""day2net_vrf_lite: its rules, and its objects."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator

from .._base.addresses import FAMILIES
from .._base.documents import Json
from .._base.findings import Finding, invalid
from .._objects.network import Network
from .context import BuildContext
from .shared import rules
from .shared.peering import advertisement, check_covers, peerings, peers_by_selector
from .shared.tenants import tenant_resources
from .shared.uplinks import add_uplinks


def check(path: str, tenant: Json) -> Iterator[Finding]:
    yield from rules.check_tenant(path, tenant)
    subnets = [ipaddress.ip_network(subnet["cidr"]) for subnet in tenant["subnets"]]
    for index, uplink in enumerate(tenant["uplinks"]):
        where = f"{path}.uplinks[{index}]"
        yield from rules.check_uplink(where, uplink, tenant["asn"])
        for family in FAMILIES:
            link_subnet = (uplink[family] or {}).get("subnet")
            if link_subnet and any(ipaddress.ip_network(link_subnet).overlaps(subnet) for subnet in subnets):
                yield Finding("subnet-overlap", f"{where}.{family}.subnet: {link_subnet} overlaps the pods' subnet")
    if "all" in tenant["receive"] and len(tenant["receive"]) > 1:
        yield invalid(f"{path}.receive", "all cannot go with prefixes", "Keep one of the two.")
    yield from check_covers(f"{path}.uplinks", tenant["uplinks"])
    yield from _check_peer_families(path, tenant, {subnet.version for subnet in subnets})


def _check_peer_families(path: str, tenant: Json, versions: set[int]) -> Iterator[Finding]:
    groups = peers_by_selector(tenant["uplinks"])
    if not groups:
        yield invalid(f"{path}.uplinks", "no uplink has peers", "Give at least one BGP peer.")
    for peers in groups.values():
        # A session carries its own IP family alone.
        peered = {ipaddress.ip_address(peer["address"]).version for peer in peers}
        addresses = ", ".join(peer["address"] for peer in peers)
        for version in sorted(versions - peered):
            message = f"{path}.uplinks: nodes that peer with {addresses} have no peer for the IPv{version} subnet"
            yield Finding("peer-family-mismatch", message)


def build(network: Network, path: str, tenant: Json, context: BuildContext) -> Iterator[Finding]:
    network.resources += tenant_resources(network, tenant, context, ("ipam", "reservedSubnets", "defaultGatewayIPs"))
    yield from add_uplinks(network, f"{path}.uplinks", tenant["uplinks"], network.name, context)
    router = {"asn": tenant["asn"], "vrf": network.name}
    receive = None if "all" in tenant["receive"] else [{"prefix": prefix} for prefix in tenant["receive"]]
    network.resources += peerings(network, tenant["uplinks"], router, receive, context.cluster.frr_namespace)
    network.resources.append(advertisement(network, network.selector))
