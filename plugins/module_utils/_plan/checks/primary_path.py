"""Refuses whatever would change the path under a node's own address."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base.addresses import DEFAULT_ROUTES
from ..._base.documents import Json, entries
from ..._base.findings import Finding
from ..._nmstate.compare import NO_LEASE, interface_differences
from ..._nmstate.state import MAIN_TABLE, Interface, read_desired
from .planned_node import Declaration, NodeOutlook

# Keys that either leave traffic alone or are compared with the node's state.
_UNDERSTOOD = {"name", "type", "state", "description", "lldp", "mtu", "controller", "mac-address", "ipv4", "ipv6"}


def check_primary_path(outlook: NodeOutlook, declaration: Declaration) -> Iterator[Finding]:
    node, path = outlook.node, outlook.primary_path
    everywhere = not declaration.policy.spec.get("nodeSelector")
    for name in dict.fromkeys(_touched(outlook, declaration)):
        message = f"{declaration.title} would change {name}, which carries the node's own address"
        if everywhere:
            message += "; with no node selector it also reaches the control plane"
        yield Finding("touches-primary-path", message, node=node.name, detail=_trail(outlook, path))


def _trail(outlook: NodeOutlook, path: list[str]) -> str:
    return f"{', '.join(outlook.node.addresses) or 'its address'} on {' > '.join(path)}"


def _touched(outlook: NodeOutlook, declaration: Declaration) -> Iterator[str]:
    path = outlook.primary_path
    for entry in entries(declaration.document, "interfaces"):
        for link in read_desired({"interfaces": [entry]}).links():
            if link.name not in path:
                yield from (name for name in (*(link.ports or ()), link.controller) if name and name in path)
            elif _changes(entry, link, outlook):
                yield link.name
    for route in declaration.state.routes:
        for present in outlook.current.routes if route.absent else ():
            is_default = present.destination in DEFAULT_ROUTES and present.table in (None, MAIN_TABLE)
            if is_default and present.interface in path and route.covers(present) and route.table in (None, MAIN_TABLE):
                yield present.interface
        is_default = route.destination in DEFAULT_ROUTES and route.table in (None, MAIN_TABLE)
        if (
            is_default
            and not route.absent
            and route.interface in path
            and not any(map(route.covers, outlook.current.routes))
        ):
            yield route.interface


def _changes(entry: Json, link: Interface, outlook: NodeOutlook) -> bool:
    found = interface_differences(link, outlook.current.counterpart(link))
    return link.state != "up" or not set(entry) <= _UNDERSTOOD or any(each.code != NO_LEASE for each in found)
