"""A route on a VRF's port must reach that VRF's table, in words that the node's nmstate understands."""

from __future__ import annotations

from collections.abc import Iterator

from ..._nmstate.link import Problem
from ..._nmstate.route import FIRST_OVN_TABLE, Naming, Route, naming_for
from ..._objects.route_tables import is_tenant_policy, numbered_routes
from .planned_node import NodePolicy, PlannedNode

_MISPLACED = "route-not-in-vrf-table"


def check_vrf_routes(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    problems = [] if is_tenant_policy(policy.resource) else list(_check_given_routes(node, policy))
    yield from problems
    if not problems and naming_for(node.node.nmstate_version) == Naming.NUMBER:
        yield from _check_new_numbers(node, policy)


def _check_new_numbers(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    earlier = numbered_routes(policy.change.stored if policy.change else None)
    for route in numbered_routes(policy.resource):
        if route not in earlier and node.planned.vrf_of(route.get("next-hop-interface", "")):
            problem = (
                f"with {_nmstate(node)}, the route to {route.get('destination')} needs the number of its VRF's "
                "table. From a reboot until the next apply, that number may be another tenant's"
            )
            yield Problem("route-table-may-go-stale", problem)


def _check_given_routes(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    naming = naming_for(node.node.nmstate_version)
    for route in policy.state.routes:
        vrf = node.planned.vrf_of(route.interface)
        table = _table_of(node, policy, vrf or route.vrf)
        fix = _fix(vrf, table, naming)
        if route.vrf and naming != Naming.NAME:
            yield Problem(_MISPLACED, f"{route} has vrf-name, which {_nmstate(node)} does not know", fix)
        elif vrf and not route.absent and (fault := _fault(route, vrf, table, naming)):
            yield Problem(_MISPLACED, f"{route} {fault}, but {route.interface} is in VRF {vrf}", fix)


def _table_of(node: PlannedNode, policy: NodePolicy, vrf: str) -> int | None:
    devices = (policy.state.find(vrf), node.planned.links.get(vrf))
    return next((device.table for device in devices if device and device.table), None)


def _fault(route: Route, vrf: str, table: int | None, naming: Naming) -> str:
    if route.vrf and route.vrf != vrf:
        return f"names VRF {route.vrf}"
    if route.table:
        is_avoidable = route.table >= FIRST_OVN_TABLE and naming != Naming.NUMBER
        return f"names table-id {route.table}" if route.table != table or is_avoidable else ""
    return "" if route.vrf or naming == Naming.NONE else "would land in the main table"


def _fix(vrf: str, table: int | None, naming: Naming) -> str:
    if table and table < FIRST_OVN_TABLE:
        return f"Write table-id: {table}."
    if naming == Naming.NAME:
        return f"Write vrf-name: {vrf}, and no table-id."
    if naming == Naming.NUMBER:
        number = table or "the VRF's route-table-id"
        return f"Write table-id: {number}, in a policy for this node alone. day2net_vrf_lite keeps that up to date."
    return "Write neither table-id nor vrf-name: on this nmstate the route then follows the VRF."


def _nmstate(node: PlannedNode) -> str:
    version = ".".join(map(str, node.node.nmstate_version))
    return f"nmstate {version}" if version else "the node's nmstate"
