"""A node's routing tables as they are, and what its policies put into them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from .._base.addresses import DEFAULT_ROUTES, FAMILIES, Subnet, parsed_subnet
from .._base.documents import Json, dig, number, truth
from .._nmstate.link import Link
from .._nmstate.route import MAIN_TABLE, Route
from .._nmstate.state import NetState
from .planned_node import PlannedNode

PRIMARY_METRIC = 48  # that of br-ex's default route
_AUTOMATIC_METRIC = 101  # NetworkManager's for a second NIC. Those for other types are higher.


class Way(NamedTuple):
    """An entry of a routing table, whatever put it there."""

    subnet: Subnet
    table: int | None  # None in a VRF whose number is not known
    interface: str
    via: str
    metric: int
    cause: str = ""
    route: Route | None = None  # if it is a stated route
    is_leased: bool = False

    @property
    def hop(self) -> tuple[str, str]:
        return self.interface, self.via

    def beats(self, other: Way) -> bool:
        return (self.subnet.prefixlen, -self.metric) >= (other.subnet.prefixlen, -other.metric)


def common_part(first: Subnet, second: Subnet) -> Subnet | None:
    if first.version != second.version or not first.overlaps(second):
        return None
    return first if first.prefixlen >= second.prefixlen else second


def contains(outer: Subnet, inner: Subnet) -> bool:
    return common_part(inner, outer) is inner


class RoutingTables:
    def __init__(self, node: PlannedNode, ovn_subnets: list[Subnet]) -> None:
        self._node = node
        self._ovn_subnets = ovn_subnets
        self._best: dict[Subnet, Way | None] = {}

    @cached_property
    def current(self) -> list[Way]:
        """Return the node's current routes. OVN routes its own ranges through ports that a report may omit."""
        state = self._node.current
        ways = [Way(subnet, MAIN_TABLE, "", "", _AUTOMATIC_METRIC) for subnet in self._ovn_subnets]
        for link in state.interfaces.values():
            if not state.vrf_of(link.name):
                metric = self._metric(link.name)
                ways += [Way(address.network, MAIN_TABLE, link.name, "", metric) for address in link.addresses]
        for route in state.routes:
            ways += self._route_ways(route, route.table or MAIN_TABLE)
        return ways

    def best(self, subnet: Subnet) -> Way | None:
        """Return the entry by which the main table leads to the subnet now."""
        if subnet not in self._best:
            in_main = [way for way in self.current if way.table == MAIN_TABLE]
            ways = [way for way in in_main if contains(way.subnet, subnet)]
            self._best[subnet] = max(ways, key=lambda way: (way.subnet.prefixlen, -way.metric), default=None)
        return self._best[subnet]

    def added_by(self, state: NetState) -> list[Way]:
        """Return the entries that the state adds, less those that the node has already."""
        ways: list[Way] = []
        for link in state.interfaces.values():
            if link.state == "up":
                ways += self._link_ways(link)
        for route in state.routes:
            table = route.table or self._table_of(route.vrf or self._node.planned.vrf_of(route.interface))
            if not (route.absent or self._has(route, table)):
                ways += self._route_ways(route, table)
        return ways

    def _has(self, route: Route, table: int | None) -> bool:
        if not route.is_reported:
            return any(route in state.routes for state in self._node.earlier)
        return any((found.table or MAIN_TABLE) == table for found in self._node.current.route_index.covered_by(route))

    def _table_of(self, vrf: str) -> int | None:
        if not vrf:
            return MAIN_TABLE
        link = self._node.planned.links.get(vrf)
        return link.table if link else None

    def _metric(self, interface: str) -> int:
        """Return the metric of a route that states none. A discarding route has no device, so the worst is assumed."""
        if not interface:
            return 0
        return PRIMARY_METRIC if interface in self._node.primary_path else _AUTOMATIC_METRIC

    def _route_ways(self, route: Route, table: int | None) -> Iterator[Way]:
        if subnet := parsed_subnet(route.destination):
            metric = route.metric or self._metric(route.interface)
            cause = f"{route.type} {route}".strip()
            yield Way(subnet, table, route.interface, route.via, metric, cause, route)

    def _link_ways(self, link: Link) -> Iterator[Way]:
        node = self._node
        if link.name in node.primary_path or node.planned.vrf_of(link.name):
            return
        before = node.current.interfaces.get(link.name)
        if before is None or node.current.vrf_of(link.name):
            before = Link(link.name)
        yield from _address_ways(link, before)
        for family in link.ip:
            yield from _lease_ways(link, before, family)


def _address_ways(link: Link, before: Link) -> Iterator[Way]:
    """Yield the routes that an address adds: its subnet, and the address itself, which the node answers whatever the
    routes say.
    """
    for address in link.addresses:
        if address not in before.addresses:
            subnets = dict.fromkeys(filter(None, (address.network, parsed_subnet(str(address.ip)))))
            cause = f"the subnet {address.network} on {link.name}"
            yield from (Way(subnet, MAIN_TABLE, link.name, "", 0, cause) for subnet in subnets)


def _lease_ways(link: Link, before: Link, family: str) -> Iterator[Way]:
    """Yield the routes that a lease adds. nmstate keeps an omitted key, and by default uses the lease's gateway."""
    had = dig(before.entry, family) or {}
    wanted = _leased_default({**had, "enabled": True, **link.entry[family]})
    subnet = parsed_subnet(dict(zip(FAMILIES, DEFAULT_ROUTES))[family])
    if subnet and wanted and wanted != _leased_default(had):
        table, metric = wanted
        yield Way(subnet, table, link.name, "", metric, f"the {family} gateway leased on {link.name}", is_leased=True)


def _leased_default(section: Json) -> tuple[int, int] | None:
    """Return the table and the metric of the default route that the section asks for."""
    is_dynamic = truth(section.get("dhcp")) or truth(section.get("autoconf"))
    if not is_dynamic or not all(truth(section.get(key, True)) for key in ("enabled", "auto-gateway", "auto-routes")):
        return None
    metric = number(str(section.get("auto-route-metric")))
    table = number(section.get("auto-route-table-id")) or MAIN_TABLE
    return table, _AUTOMATIC_METRIC if metric is None else metric
