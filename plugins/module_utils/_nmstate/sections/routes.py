"""Static routes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..._base.documents import Json, dicts_at, without_empty
from ..link import Difference
from ..route import FIRST_OVN_TABLE, MAIN_TABLE, Route, read_route, table_keys
from .base import Section, is_absent

if TYPE_CHECKING:
    from ..state import NetState

_IDENTIFYING_KEYS = (
    *("destination", "next-hop-address", "next-hop-interface", "metric"),
    *("table-id", "vrf-name", "route-type", "weight", "source"),
)


class Routes(Section):
    path = ("routes", "config")

    def read_desired(self, document: Any, state: NetState) -> None:
        state.routes = [read_route(entry) for entry in self.known_entries(document)]

    def read_current(self, document: Any, state: NetState) -> None:
        state.static_routes = [read_route(entry) for entry in dicts_at(document, *self.path)]
        running = [read_route(entry) for entry in dicts_at(document, self.path[0], "running")]
        state.routes = list(dict.fromkeys(running + state.static_routes))

    def differences(self, desired: NetState, current: NetState) -> Iterator[Difference]:
        for route in desired.routes:
            if route.absent:
                yield from _leftovers(route, desired, current)
            elif route.is_reported:
                yield from _misplacements(route, current)

    def restore(self, desired: list[NetState], before: NetState) -> list[Json]:
        routes = [route for state in desired for route in state.routes]
        added = [route for route in routes if not route.absent and not any(map(route.covers, before.routes))]
        removals = [{**_entry(route), "state": "absent"} for route in added]
        return removals + [_restored(route, before) for route in _at_stake(desired, before)]

    def identity(self, entry: Json) -> Route:
        route = read_route(entry)._replace(absent=False)
        return route._replace(table=MAIN_TABLE) if route.type and not (route.table or route.vrf) else route

    def removal(self, entry: Json) -> Json:
        """Each key that an absent route leaves out is a wildcard, which would reach others' routes."""
        removal = {key: entry[key] for key in _IDENTIFYING_KEYS if key in entry}
        if table := self.identity(entry).table:
            removal["table-id"] = table
        return {**removal, "state": "absent"}

    def goes_by_itself(self, entry: Json, state: Json) -> bool:
        going = [link.get("name") for link in dicts_at(state, "interfaces") if is_absent(link)]
        return read_route(entry).interface in going


def _misplacements(route: Route, current: NetState) -> Iterator[Difference]:
    table = current.table_for(route)
    tables = {found.table or MAIN_TABLE for found in current.routes if route.covers(found)}
    if not tables:
        yield Difference(f"{route} is missing")
    elif strays := ", ".join(map(str, current.stray_tables(route))):
        vrf = route.vrf or current.vrf_of(route.interface)
        yield Difference(f"{route} is in table {strays}, but VRF {vrf} has table {table}", "route-not-in-vrf-table")
    elif table and table not in tables:
        yield Difference(f"{route} is not in table {table}")


def _leftovers(absent: Route, desired: NetState, current: NetState) -> Iterator[Difference]:
    restated = [route for route in desired.routes if not route.absent]
    table = current.table_for(absent) if absent.vrf else absent.table
    for found in filter(absent.covers, current.routes):
        if table in (None, found.table) and not any(route.covers(found) for route in restated):
            yield Difference(f"{found} is still there")


def _at_stake(desired: list[NetState], before: NetState) -> Iterator[Route]:
    """The node's static routes that `desired` names, or whose interface it names."""
    for route in before.static_routes:
        if any(state.find(route.interface) or any(other.covers(route) for other in state.routes) for state in desired):
            yield route


def _restored(route: Route, before: NetState) -> Json:
    vrf = before.vrf_of(route.interface)
    table = before.interfaces[vrf].table if vrf else None
    if (table or 0) < FIRST_OVN_TABLE:
        return _entry(route)
    return {**_entry(route._replace(table=None)), **table_keys(vrf, table, before.nmstate_version)}


def _entry(route: Route) -> Json:
    return without_empty(
        {
            "destination": route.destination,
            "next-hop-address": route.via,
            "next-hop-interface": route.interface,
            "metric": route.metric,
            "table-id": route.table,
            "route-type": route.type,
            "weight": route.weight,
        }
    )
