"""A route on a VRF's port must reach that VRF's table, in words that the node's nmstate understands."""

from __future__ import annotations

from collections.abc import Iterator

from .._nmstate.link import Problem
from .._nmstate.route import FIRST_OVN_TABLE, Naming, Route, naming_for
from .._nmstate.state import read_desired
from .._objects.resources import desired_of
from .._objects.route_tables import is_tenant_policy
from .planned_node import NodePolicy, PlannedNode

_MISPLACED = "route-not-in-vrf-table"
_USE_FRR = "Move the route to an uplink in day2net_vrf_lite, where it survives a reboot."
_ACCEPT_STALE = "That form also needs route-table-may-go-stale in day2net_accept."


def check_vrf_routes(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    if is_tenant_policy(policy.resource):
        return  # FRR holds its routes, or they stay as an earlier release wrote them
    misplaced = list(_check_given_routes(node, policy))
    yield from misplaced or _check_new_numbers(node, policy)


def _check_new_numbers(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    """NetworkManager saves a number for vrf-name too."""
    earlier = read_desired(desired_of(policy.change.stored if policy.change else None)).routes
    for route in policy.state.routes:
        if not route.absent and route not in earlier and (vrf := _ovn_vrf_named(route, node, policy)):
            problem = f"{route} is saved with the table number of VRF {vrf}, which a reboot can give to another VRF"
            yield Problem("route-table-may-go-stale", problem)


def _ovn_vrf_named(route: Route, node: PlannedNode, policy: NodePolicy) -> str:
    """Returns the VRF of OVN's whose table the route names, by name or by number."""
    if not (route.vrf or route.table):
        return ""
    numbered = (link.name for link in node.current.interfaces.values() if link.table == route.table)
    vrf = route.vrf or node.planned.vrf_of(route.interface) or next(numbered, "")
    is_to_come = _table_of(node, policy, vrf) is None
    return vrf if is_to_come or node.current.has_ovn_vrf(vrf) else ""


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
    for device in devices:
        if device and device.table:
            return device.table
    return None


def _fault(route: Route, vrf: str, table: int | None, naming: Naming) -> str:
    if route.vrf and route.vrf != vrf:
        return f"names VRF {route.vrf}"
    if route.table:
        is_avoidable = route.table >= FIRST_OVN_TABLE and naming != Naming.NUMBER
        return f"names table-id {route.table}" if route.table != table or is_avoidable else ""
    return "" if route.vrf or naming == Naming.NONE else "would be put in the main table"


def _fix(vrf: str, table: int | None, naming: Naming) -> str:
    if table and table < FIRST_OVN_TABLE:
        return f"Write table-id: {table}."
    if naming == Naming.NAME:
        return f"{_USE_FRR} Otherwise write vrf-name: {vrf}, and no table-id. {_ACCEPT_STALE}"
    if naming == Naming.NUMBER:
        number = table or "the VRF's route-table-id"
        return f"{_USE_FRR} Otherwise write table-id: {number}, in a policy for this node alone. {_ACCEPT_STALE}"
    return "Write neither table-id nor vrf-name: on this nmstate the route then follows the VRF."


def _nmstate(node: PlannedNode) -> str:
    version = ".".join(map(str, node.node.nmstate_version))
    return f"nmstate {version}" if version else "the node's nmstate"
