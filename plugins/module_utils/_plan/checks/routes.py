"""A policy's routes and resolvers against the node."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator

from ..._base.addresses import DEFAULT_ROUTES, Subnet, is_host_address, parsed_subnet
from ..._nmstate.ip import IpSettings
from ..._nmstate.link import Link, Problem
from ..._nmstate.route import MAIN_TABLE, Route
from .planned_node import NodePolicy, PlannedNode

_PRIMARY_METRIC = 48  # that of br-ex's default route
_NO_GATEWAY = "gateway-not-on-link"


def check_routes(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    for route in policy.state.routes:
        if route.absent:
            continue
        if link := node.planned.links.get(route.interface):
            yield from _check_gateway(route, link)
        is_in_vrf = route.vrf or node.planned.vrf_of(route.interface)
        if not is_in_vrf and route.table in (None, MAIN_TABLE) and route.interface not in node.primary_path:
            yield from _check_main_table(node, route)


def check_resolvers(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    desired, current = policy.state.resolvers, node.current.resolvers
    if desired is not None and current and not set(desired) & set(current):
        yield Problem("resolvers-replaced", f"every resolver ({', '.join(current)}) would be replaced")


def _check_gateway(route: Route, link: Link) -> Iterator[Problem]:
    destination, via = parsed_subnet(route.destination), parsed_subnet(route.via)
    if destination is None or (route.via and via is None):
        yield Problem("invalid-value", f"{route} has an address that cannot be read")
    elif via and via.version != destination.version:
        yield Problem(_NO_GATEWAY, f"{route} mixes IP families")
    elif settings := link.ip.get(f"ipv{destination.version}"):
        if settings.enabled:
            yield from _check_next_hop(route, settings)
        else:
            problem = f"{route} cannot work: {link.name} has no IPv{destination.version}"
            yield Problem(_NO_GATEWAY, problem, "Give it an address.")


def _check_next_hop(route: Route, settings: IpSettings) -> Iterator[Problem]:
    if not route.via or not settings.addresses or settings.dynamic:
        return
    hop = ipaddress.ip_interface(route.via).ip
    if not hop.is_link_local and not any(is_host_address(hop, address.network) for address in settings.addresses):
        subnets = ", ".join(str(address.network) for address in settings.addresses)
        yield Problem(_NO_GATEWAY, f"{route}: the next hop is no host in {subnets}")


def _check_main_table(node: PlannedNode, route: Route) -> Iterator[Problem]:
    if route.destination not in DEFAULT_ROUTES:
        destination = parsed_subnet(route.destination)
        if destination and any(_is_within(destination, own.network) for own in node.machine_addresses):
            problem = f"{route} would divert the node's own network"
            yield Problem("touches-primary-path", problem, "Leave that subnet out.")
    elif route.metric and route.metric <= _PRIMARY_METRIC:
        fix = f"Use a metric above {_PRIMARY_METRIC}, or narrower routes. To move the primary path, use bond_primary."
        yield Problem("touches-primary-path", f"{route} would take the place of the node's default route", fix)
    else:
        yield Problem("second-default-route", f"{route} is a second default route")


def _is_within(inner: Subnet, outer: Subnet) -> bool:
    return inner.version == outer.version and inner.prefixlen >= outer.prefixlen and inner.overlaps(outer)
