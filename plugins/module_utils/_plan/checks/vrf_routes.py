"""A route on a VRF's port must reach that VRF's table, in words that the node's nmstate understands."""

from __future__ import annotations

from ..._nmstate.state import FIRST_OVN_TABLE, Route
from ..._objects.route_tables import Naming, is_tenant_policy, naming_for, numbered_routes
from .planned_node import NodePolicy, PlannedNode, Problems

_MISPLACED = "route-not-in-vrf-table"


def check_vrf_routes(planned: PlannedNode, declared: NodePolicy) -> Problems:
    problems = [] if is_tenant_policy(declared.policy) else list(_check_given_routes(planned, declared))
    yield from problems
    if not problems and naming_for(planned.node.nmstate_version) == Naming.NUMBER:
        yield from _check_new_numbers(planned, declared)


def _check_new_numbers(planned: PlannedNode, declared: NodePolicy) -> Problems:
    earlier = numbered_routes(declared.change.stored if declared.change else None)
    for route in numbered_routes(declared.policy):
        if route not in earlier and planned.vrf_of(route.get("next-hop-interface", "")):
            problem = (
                f"with {_nmstate(planned)}, the route to {route.get('destination')} needs the number of its VRF's "
                "table. From a reboot until the next apply, that number may be another tenant's"
            )
            yield "route-table-may-go-stale", problem, ""


def _check_given_routes(planned: PlannedNode, declared: NodePolicy) -> Problems:
    naming = naming_for(planned.node.nmstate_version)
    for route in declared.state.routes:
        vrf = planned.vrf_of(route.interface)
        table = _table_of(planned, declared, vrf or route.vrf)
        fix = _fix(vrf, table, naming)
        if route.vrf and naming != Naming.NAME:
            yield _MISPLACED, f"{route} has vrf-name, which {_nmstate(planned)} does not know", fix
        elif vrf and not route.absent and (fault := _fault(route, vrf, table, naming)):
            yield _MISPLACED, f"{route} {fault}, but {route.interface} is in VRF {vrf}", fix


def _table_of(planned: PlannedNode, declared: NodePolicy, vrf: str) -> int | None:
    devices = (declared.state.find(vrf), planned.future.get(vrf))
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


def _nmstate(planned: PlannedNode) -> str:
    version = ".".join(map(str, planned.node.nmstate_version))
    return f"nmstate {version}" if version else "the node's nmstate"
