"""Refuses whatever would change the path under a node's own address."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base.addresses import DEFAULT_ROUTES
from ..._base.documents import Json, dicts_at
from ..._base.findings import Finding
from ..._nmstate.compare import NO_LEASE, link_differences
from ..._nmstate.state import MAIN_TABLE, Link, read_desired
from .planned_node import NodePolicy, PlannedNode

# Keys that either leave traffic alone or are compared with the node's state.
_UNDERSTOOD = {"name", "type", "state", "description", "lldp", "mtu", "controller", "mac-address", "ipv4", "ipv6"}


def check_primary_path(planned: PlannedNode, declared: NodePolicy) -> Iterator[Finding]:
    node, path = planned.node, planned.primary_path
    everywhere = not declared.policy.spec.get("nodeSelector")
    for name in dict.fromkeys(_touched(planned, declared)):
        message = f"{declared.title} would change {name}, which carries the node's own address"
        if everywhere:
            message += "; with no node selector it also reaches the control plane"
        yield Finding("touches-primary-path", message, node=node.name, detail=_trail(planned, path))


def _trail(planned: PlannedNode, path: list[str]) -> str:
    return f"{', '.join(planned.node.addresses) or 'its address'} on {' > '.join(path)}"


def _touched(planned: PlannedNode, declared: NodePolicy) -> Iterator[str]:
    path = planned.primary_path
    for entry in dicts_at(declared.document, "interfaces"):
        for link in read_desired({"interfaces": [entry]}).links():
            if link.name not in path:
                yield from (name for name in (*(link.ports or ()), link.controller) if name and name in path)
            elif _changes(entry, link, planned):
                yield link.name
    for route in declared.state.routes:
        for present in planned.current.routes if route.absent else ():
            is_default = present.destination in DEFAULT_ROUTES and present.table in (None, MAIN_TABLE)
            if is_default and present.interface in path and route.covers(present) and route.table in (None, MAIN_TABLE):
                yield present.interface
        is_default = route.destination in DEFAULT_ROUTES and route.table in (None, MAIN_TABLE)
        if (
            is_default
            and not route.absent
            and route.interface in path
            and not any(map(route.covers, planned.current.routes))
        ):
            yield route.interface


def _changes(entry: Json, link: Link, planned: PlannedNode) -> bool:
    found = link_differences(link, planned.current.counterpart(link))
    return link.state != "up" or not set(entry) <= _UNDERSTOOD or any(each.code != NO_LEASE for each in found)
