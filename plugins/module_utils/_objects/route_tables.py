"""Keeps a tenant's static routes in its VRF's table, whose number differs by node and by boot.

The variables compile to routes that name no table. How the table is named is settled for each node at the write,
and comparisons ignore it: whether a route is in the right table is judged by the node's state.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from .._base.documents import Json, dicts_at
from .._nmstate.route import FIRST_OVN_TABLE, TABLE_TO_COME, read_route, table_keys
from .._nmstate.state import NetState, read_desired
from .gates import without_gates
from .network import UPLINK_RANK, rank_of
from .nodes import Node
from .origin import is_compiled
from .resources import Resource, has_labels

_HOP_KEYS = ("destination", "next-hop-address", "next-hop-interface")
_TABLE_KEYS = ("table-id", "vrf-name")


def sweep_of(route: Json) -> Json:
    """Takes the route out of every table. nmstate otherwise keeps the copy under the last boot's number."""
    return {**{key: route[key] for key in _HOP_KEYS if key in route}, "state": "absent"}


def is_tenant_policy(policy: Resource) -> bool:
    return rank_of(policy) == UPLINK_RANK and is_compiled(policy)


def with_tables(policy: Resource, nodes: Mapping[str, Node]) -> Resource:
    """A tenant's policy as its node needs it. The sweeps stay, so that the handler's own apply at boot cleans up."""
    node = _node_of(policy, nodes) if _routes(policy) and is_tenant_policy(policy) else None
    if node is None:
        return policy
    policy = without_tables(policy)
    vrfs = _controllers(policy)
    sweeps: list[Json] = []
    routes = []
    for route in _routes(policy):
        vrf = _vrf_of(route, vrfs)
        if vrf and sweep_of(route) not in sweeps:
            sweeps.append(sweep_of(route))
        routes.append({**_table_keys(vrf, node), **route} if vrf else route)
    return _with_routes(policy, sweeps + routes)


def _node_of(policy: Resource, nodes: Mapping[str, Node]) -> Node | None:
    """A shared policy is compiled only where all of its nodes name a table alike, so any stands for them."""
    if policy.node:
        return nodes.get(policy.node)
    selector = without_gates(policy.spec.get("nodeSelector") or {})
    return next((node for node in nodes.values() if node.nmstate_version and has_labels(node.labels, selector)), None)


def _table_keys(vrf: str, node: Node) -> Json:
    device = node.state.interfaces.get(vrf) if node.state else None
    return table_keys(vrf, device.table if device else None, node.nmstate_version)


def without_tables(policy: Resource) -> Resource:
    """A tenant's policy as the variables compile."""
    if not is_tenant_policy(policy) or not _routes(policy):
        return policy
    return _with_routes(policy, plain_routes(_routes(policy), _controllers(policy)))


def plain_routes(routes: list[Json], vrfs: Mapping[str, str]) -> list[Json]:
    """Less what only keeps them in the VRF of their interface. `vrfs` is by interface."""
    sweeps = [sweep_of(route) for route in routes if _vrf_of(route, vrfs)]
    return [_plain_route(route, _vrf_of(route, vrfs)) for route in routes if route not in sweeps]


def _plain_route(route: Json, vrf: str) -> Json:
    if vrf and (route.get("vrf-name") == vrf or _is_numbered(route)):
        return {key: value for key, value in route.items() if key not in _TABLE_KEYS}
    return route


def _is_numbered(route: Json) -> bool:
    return route.get("table-id") == TABLE_TO_COME or (read_route(route).table or 0) >= FIRST_OVN_TABLE


def numbered_routes(policy: Resource | None) -> list[Json]:
    """The routes that carry the number of a table of OVN's, each without that number."""
    routes = [route for route in _routes(policy) if route.get("state") != "absent" and _is_numbered(route)]
    return [{key: route[key] for key in _HOP_KEYS if key in route} for route in routes]


def has_outdated_numbers(stored: Resource, nodes: Mapping[str, Node]) -> bool:
    """Whether the node's nmstate has changed to one that needs no number."""
    return bool(numbered_routes(stored)) and not numbered_routes(with_tables(stored, nodes))


def with_sweeps(policy: Resource, states: list[NetState]) -> Resource | None:
    """The policy, and the removal of its routes where a node has them wrongly. None if no node has."""
    routes = _routes(policy)
    found = (_sweep_for(route, states) for route in routes)
    sweeps = [sweep for sweep in found if sweep and sweep not in routes]
    return _with_routes(policy, sweeps + routes) if sweeps else None


def _sweep_for(entry: Json, states: list[NetState]) -> Json | None:
    route = read_route(entry)
    if any(state.stray_tables(route) for state in states):
        return sweep_of(entry)
    tables = {state.table_for(route) for state in states if state.has_outdated_copy(route)}
    # Where the table is known, the same route in another is someone else's.
    if len(tables) == 1 and not any(state.vrf_of(route.interface) for state in states):
        return {**sweep_of(entry), "table-id": tables.pop()}
    return sweep_of(entry) if tables else None


def _routes(policy: Resource | None) -> list[Json]:
    return dicts_at(policy.spec, "desiredState", "routes", "config") if policy else []


def _with_routes(policy: Resource, routes: list[Json]) -> Resource:
    if routes == _routes(policy):
        return policy
    state = policy.spec["desiredState"]
    state = {**state, "routes": {**state["routes"], "config": routes}}
    return replace(policy, spec={**policy.spec, "desiredState": state})


def _controllers(policy: Resource) -> dict[str, str]:
    links = read_desired(policy.spec.get("desiredState")).links() if _routes(policy) else []
    return {link.name: link.controller for link in links if link.controller}


def _vrf_of(route: Json, vrfs: Mapping[str, str]) -> str:
    return "" if route.get("state") == "absent" else vrfs.get(str(route.get("next-hop-interface")), "")
