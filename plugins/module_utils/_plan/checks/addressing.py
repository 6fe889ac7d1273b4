"""A policy's addresses, routes and resolvers against the node and its fellows."""

from __future__ import annotations

import ipaddress
from collections import defaultdict
from functools import cached_property

from ..._base.addresses import DEFAULT_ROUTES, Address, is_host_address, parsed_subnet
from ..._nmstate.state import MAIN_TABLE, Link, NetState, Route
from ..._objects.cluster import Cluster
from .planned_node import NodePolicy, PlannedNode, Problems

_PRIMARY_METRIC = 48  # that of br-ex's default route


class AddressCheck:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    @cached_property
    def _holders(self) -> dict[tuple[str, object], set[str]]:
        holders: dict[tuple[str, object], set[str]] = defaultdict(set)
        for node in self._cluster.nodes.values():
            state = node.state or NetState()
            for link in state.interfaces.values():
                for address in link.addresses:
                    holders[state.vrf_of(link.name), address.ip].add(node.name)
        return holders

    def check(self, planned: PlannedNode, declared: NodePolicy, link: Link) -> Problems:
        if link.name in planned.primary_path:
            return
        vrf = planned.vrf_of(link.name)
        for address in link.addresses:
            if not vrf and any(_overlap(address, own) for own in planned.machine_addresses):
                problem = f"{address.network} on {link.name} overlaps the node's own network"
                yield "subnet-overlap", problem, "Choose another subnet: the node's traffic could take this link."
            if not declared.policy.node:  # the allocator has seen to one-node policies
                yield from self._check_given(planned, declared, link, address, vrf)

    def _check_given(
        self, planned: PlannedNode, declared: NodePolicy, link: Link, address: Address, vrf: str
    ) -> Problems:
        fix = "Use a policy for each node, or day2net_host_networks with a pool."
        others = self._holders.get((vrf, address.ip), set()) - {planned.node.name}
        if not is_host_address(address.ip, address.network):
            yield "address-not-usable", f"{address} on {link.name} is not a host's address", ""
        elif len(self._cluster.targets(declared.policy)) > 1:
            yield "address-in-use", f"{address} would be on {link.name} of several nodes", fix
        elif others:
            yield "address-in-use", f"{address}, for {link.name}, is held by {min(others)}", ""


def _overlap(first: Address, second: Address) -> bool:
    return first.version == second.version and first.network.overlaps(second.network)


def check_routes(planned: PlannedNode, declared: NodePolicy) -> Problems:
    for route in (each for each in declared.state.routes if not each.absent):
        link, vrf = planned.future.get(route.interface), planned.vrf_of(route.interface)
        if link:
            yield from _check_gateway(route, link)
        is_in_main = not (vrf or route.vrf) and route.table in (None, MAIN_TABLE)
        if is_in_main and route.interface not in planned.primary_path:
            yield from _check_main_table(planned, route)
    wanted, present = declared.state.resolvers, planned.current.resolvers
    if wanted is not None and present and not set(wanted) & set(present):
        yield "resolvers-replaced", f"every resolver ({', '.join(present)}) would be replaced", ""


def _check_gateway(route: Route, link: Link) -> Problems:
    destination, via = parsed_subnet(route.destination), parsed_subnet(route.via)
    if destination is None or (route.via and via is None):
        yield "invalid-value", f"{route} has an address that cannot be read", ""
        return
    settings = link.ip.get(f"ipv{destination.version}")
    if via and via.version != destination.version:
        yield "gateway-not-on-link", f"{route} mixes IP families", ""
    elif settings and not settings.enabled:
        yield (
            "gateway-not-on-link",
            f"{route} cannot work: {link.name} has no IPv{destination.version}",
            "Give it an address.",
        )
    elif via and settings and settings.addresses and not settings.dynamic and not via.is_link_local:
        hop = ipaddress.ip_address(route.via)
        if not any(is_host_address(hop, address.network) for address in settings.addresses):
            subnets = ", ".join(str(address.network) for address in settings.addresses)
            yield "gateway-not-on-link", f"{route}: the next hop is no host in {subnets}", ""


def _check_main_table(planned: PlannedNode, route: Route) -> Problems:
    destination = parsed_subnet(route.destination)
    if route.destination in DEFAULT_ROUTES:
        if route.metric and route.metric <= _PRIMARY_METRIC:
            fix = (
                f"Use a metric above {_PRIMARY_METRIC}, or narrower routes. To move the primary path, use bond_primary."
            )
            yield "touches-primary-path", f"{route} would take the place of the node's default route", fix
        else:
            yield "second-default-route", f"{route} is a second default route", ""
    elif destination and any(
        own.version == destination.version
        and destination.prefixlen >= own.network.prefixlen
        and destination.overlaps(own.network)
        for own in planned.machine_addresses
    ):
        yield "touches-primary-path", f"{route} would divert the node's own network", "Leave that subnet out."
