"""The routes that a policy states on the ports of a VRF, whose table's number differs by node and by boot.

A tenant's policy states none today; see static_routes.py. Earlier releases wrote them there with the table in one of
three ways. Comparisons ignore which: whether a route is in the right table is judged by the node's state.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from .._base.documents import Json, dicts_at, unknown_keys
from .._nmstate.route import FIRST_OVN_TABLE, Naming, Route, naming_for, read_route
from .._nmstate.state import NetState, read_desired
from .network import UPLINK_RANK, rank_of
from .nodes import Node
from .origin import is_compiled
from .resources import Resource, desired_of

_HOP_KEYS = ("destination", "next-hop-address", "next-hop-interface")
_TABLE_KEYS = ("table-id", "vrf-name")


def sweep_of(route: Json) -> Json:
    """Return the entry that removes the route from every table.

    nmstate otherwise keeps the route under the last boot's table number.
    """
    return {**{key: route[key] for key in _HOP_KEYS if key in route}, "state": "absent"}


def is_tenant_policy(policy: Resource) -> bool:
    return rank_of(policy) == UPLINK_RANK and is_compiled(policy)


def route_entries(policy: Resource | None) -> list[Json]:
    return dicts_at(policy.spec, "desiredState", "routes", "config") if policy else []


def stated_routes(policy: Resource | None) -> list[Json]:
    """Returns the entries that add a route."""
    return [entry for entry in route_entries(policy) if entry.get("state") != "absent"]


def with_routes(policy: Resource, routes: list[Json]) -> Resource:
    if routes == route_entries(policy):
        return policy
    state = policy.spec["desiredState"]
    if routes:
        state = {**state, "routes": {**(state.get("routes") or {}), "config": routes}}
    else:
        state = unknown_keys(state, ("routes",))
    return replace(policy, spec={**policy.spec, "desiredState": state})


def without_copies(policy: Resource, routes: list[Json]) -> Resource:
    """Returns the policy that takes these routes out of every table of its nodes."""
    sweeps = {_hop(route): sweep_of(route) for route in routes}
    others = [entry for entry in route_entries(policy) if _hop(entry) not in sweeps]
    return with_routes(policy, [*sweeps.values(), *others])


def _hop(entry: Json) -> Route:
    return read_route(sweep_of(entry))


def are_routes_in_place(policy: Resource, nodes: Iterable[Node]) -> bool:
    """Return whether each node has the policy's routes in the right table and in no other, as far as is known."""
    routes = [route for route in read_desired(desired_of(policy)).routes if not route.absent]
    return all(_is_in_place(route, node) for node in nodes for route in routes)


def _is_in_place(route: Route, node: Node) -> bool:
    if node.state:
        return bool(node.state.route_index.covered_by(route)) and not node.state.stray_tables(route)
    # A render has no nodes, but may be told the version.
    return bool(route.table or route.vrf) or naming_for(node.nmstate_version) == Naming.NONE


def without_tables(policy: Resource) -> Resource:
    """Return a tenant's policy with routes that name no table."""
    if not is_tenant_policy(policy) or not route_entries(policy):
        return policy
    return with_routes(policy, plain_routes(route_entries(policy), _controllers(policy)))


def plain_routes(routes: list[Json], vrfs: Mapping[str, str]) -> list[Json]:
    """Less what only keeps them in the VRF of their interface. `vrfs` is by interface."""
    sweeps = [sweep_of(route) for route in routes if _vrf_of(route, vrfs)]
    return [_plain_route(route, _vrf_of(route, vrfs)) for route in routes if route not in sweeps]


def _plain_route(route: Json, vrf: str) -> Json:
    if vrf and (route.get("vrf-name") == vrf or _is_numbered(route)):
        return {key: value for key, value in route.items() if key not in _TABLE_KEYS}
    return route


def _is_numbered(route: Json) -> bool:
    return (read_route(route).table or 0) >= FIRST_OVN_TABLE


def numbered_routes(policy: Resource | None) -> list[Json]:
    """Return the routes that have the number of an OVN table, each without that number."""
    routes = [route for route in stated_routes(policy) if _is_numbered(route)]
    return [{key: route[key] for key in _HOP_KEYS if key in route} for route in routes]


def with_sweeps(policy: Resource, states: list[NetState]) -> Resource | None:
    """Return the policy with removals for the routes that a node has in the wrong table, or None if no node has any."""
    routes = route_entries(policy)
    found = (_sweep_for(route, states) for route in routes)
    sweeps = [sweep for sweep in found if sweep and sweep not in routes]
    return with_routes(policy, sweeps + routes) if sweeps else None


def _sweep_for(entry: Json, states: list[NetState]) -> Json | None:
    route = read_route(entry)
    if any(state.stray_tables(route) for state in states):
        return sweep_of(entry)
    tables = {state.table_for(route) for state in states if state.has_outdated_copy(route)}
    # If the table is known, the same route in another table is someone else's.
    if len(tables) == 1 and not any(state.vrf_of(route.interface) for state in states):
        return {**sweep_of(entry), "table-id": tables.pop()}
    return sweep_of(entry) if tables else None


def _controllers(policy: Resource) -> dict[str, str]:
    links = read_desired(policy.spec.get("desiredState")).links() if route_entries(policy) else []
    return {link.name: link.controller for link in links if link.controller}


def _vrf_of(route: Json, vrfs: Mapping[str, str]) -> str:
    return "" if route.get("state") == "absent" else vrfs.get(str(route.get("next-hop-interface")), "")
