"""Refuses whatever would change the path under a node's own address."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base.addresses import DEFAULT_ROUTES
from ..._base.findings import Finding
from ..._nmstate.compare import would_change
from ..._nmstate.link import Link
from ..._nmstate.route import MAIN_TABLE, Route
from .planned_node import NodePolicy, PlannedNode

# Keys that either leave traffic alone or are compared with the node's state.
_UNDERSTOOD = {"name", "type", "state", "description", "lldp", "mtu", "controller", "mac-address", "ipv4", "ipv6"}


def check_primary_path(node: PlannedNode, policy: NodePolicy) -> Iterator[Finding]:
    touched = [name for link in policy.state.links() for name in _touched_by_link(link, node)]
    touched += [name for route in policy.state.routes for name in _touched_by_route(route, node)]
    for name in dict.fromkeys(touched):
        message = f"{policy.title} would change {name}, which carries the node's own address"
        if not policy.resource.spec.get("nodeSelector"):
            message += "; with no node selector it also reaches the control plane"
        yield Finding("touches-primary-path", message, node=node.node.name, detail=_trail(node))


def _trail(node: PlannedNode) -> str:
    return f"{', '.join(node.node.addresses) or 'its address'} on {' > '.join(node.primary_path)}"


def _touched_by_link(link: Link, node: PlannedNode) -> list[str]:
    if link.name not in node.primary_path:
        return [name for name in (*(link.ports or ()), link.controller) if name and name in node.primary_path]
    is_restated = link.state == "up" and set(link.entry) <= _UNDERSTOOD
    return [] if is_restated and not would_change(link, node.current.counterpart(link)) else [link.name]


def _touched_by_route(route: Route, node: PlannedNode) -> list[str]:
    if route.table not in (None, MAIN_TABLE):
        return []
    covered = [current for current in node.current.routes if route.covers(current)]
    if covered and not route.absent:
        return []  # it is only restated
    changed = covered if route.absent else [route]
    return [default.interface for default in filter(_is_default, changed) if default.interface in node.primary_path]


def _is_default(route: Route) -> bool:
    return route.destination in DEFAULT_ROUTES and route.table in (None, MAIN_TABLE)
