"""Policies against each node's real interfaces."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator

from .._model.cluster import Cluster
from .._model.netstate import Interface
from .._model.resources import POLICY
from .._plan.changes import KEEP, Plan
from .._report.findings import Finding
from .outlook import Declaration, NodeOutlook, outlooks
from .primary_path import check_primary_path
from .rivals import check_rivals


def check_links(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    yield from _check_hostnames(plan, cluster)
    for outlook in outlooks(plan, cluster):
        for declaration in outlook.declarations:
            if not declaration.is_new:
                continue
            refusals = list(check_primary_path(outlook, declaration))
            if refusals:
                yield from refusals  # whatever else is wrong follows from this
                continue
            yield from check_rivals(outlook, declaration)
            for link in declaration.state.links():
                checks = (_check_removal,) if link.absent else (_check_presence, _check_free, _check_vlan, _check_mtu)
                for check in checks:
                    for code, problem, fix in check(outlook, declaration, link):
                        yield Finding(code, f"{declaration.title}: {problem}", fix, outlook.node.name)


Problems = Iterator[tuple[str, str, str]]


def _check_hostnames(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    bearers = Counter(node.hostname for node in cluster.nodes.values())
    for change in plan.of_kind(POLICY):
        node = cluster.nodes.get(change.resource.node)
        if node and change.wanted and change.action != KEEP and (not node.hostname or bearers[node.hostname] > 1):
            yield Finding("hostname-label-unusable", "A policy cannot single the node out", node=node.name)


def _is_made_here(link: Interface) -> bool:
    return bool(link.parent or link.mode or link.table or link.type in ("dummy", "veth") or "bridge" in link.type)


def _check_presence(outlook: NodeOutlook, declaration: Declaration, link: Interface) -> Problems:
    made = {each.name for other in outlook.declarations if other.change for each in other.state.links() if _makes(each)}
    needed = [*filter(None, [link.parent]), *(link.ports or ()), *([] if _makes(link) else [link.name])]
    for name in needed:
        if name not in made and (name not in outlook.future or outlook.current.find(name) is None):
            spare = [each.name for each in outlook.current.links() if each.type in ("ethernet", "bond")]
            close = difflib.get_close_matches(name, [each for each in spare if each not in outlook.primary_path], n=1)
            fix = f"Correct the name (the nearest is {close[0]}), or narrow the selector." if close else ""
            purpose = "" if name == link.name else f", which {link.name} needs,"
            yield "interface-missing", f"{name}{purpose} is not on the node", fix


def _makes(link: Interface) -> bool:
    return not link.absent and (_is_made_here(link) or link.type == "ovs-interface")


def _check_free(outlook: NodeOutlook, declaration: Declaration, link: Interface) -> Problems:
    present = outlook.current.counterpart(link)
    types = {link.type, present.type if present else ""} - {"", "unknown", "other"}
    if present and len(types) > 1 and types != {"ethernet", "veth"}:
        yield "interface-in-use", f"{link.name} is already there as a {present.type}", "Use another name."
    if present and link.controller:
        yield from _check_joining(outlook, present, link.controller)
    for port in filter(None, map(outlook.current.interfaces.get, link.ports or ())):
        if port.name != link.name:
            yield from _check_joining(outlook, port, link.name)
    parent = outlook.future.get(link.parent or "")
    holder = outlook.future.get(parent.controller or "") if parent else None
    if parent and holder and holder.type == "bond":
        yield "interface-in-use", f"{parent.name} is a port of {holder.name}", f"Put {link.name} on {holder.name}."


def _check_joining(outlook: NodeOutlook, present: Interface, controller: str) -> Problems:
    """What a policy of this run has put somewhere, this run may move."""
    if present.controller == controller:
        return
    ours = [each.before for each in outlook.declarations if each.change]
    is_ours = any(state.find(present.name) for state in ours)
    if present.controller and present.controller != "ovs-system":
        if not any(
            state.find(present.controller) or getattr(state.find(present.name), "controller", None) for state in ours
        ):
            yield "interface-in-use", f"{present.name} is already a port of {present.controller}", ""
    elif not is_ours:
        moving = {each for other in outlook.declarations for link in other.state.links() for each in link.addresses}
        if set(present.addresses) - moving:
            yield "interface-has-address", f"{present.name} would lose its address in {controller}", ""


def _check_vlan(outlook: NodeOutlook, declaration: Declaration, link: Interface) -> Problems:
    if link.vlan_id is None:
        return
    for other in outlook.future.values():
        if other.name != link.name and (other.parent, other.vlan_id) == (link.parent, link.vlan_id):
            yield "vlan-in-use", f"VLAN {link.vlan_id} on {link.parent} is also {other.name}", ""
    present = outlook.current.interfaces.get(link.name)
    is_ours = any(each.before.find(link.name) for each in outlook.declarations if each.change)
    if present and present.vlan_id and not is_ours and (present.parent, present.vlan_id) != (link.parent, link.vlan_id):
        yield (
            "interface-in-use",
            f"{link.name} is already VLAN {present.vlan_id} on {present.parent}",
            "Use another name.",
        )


def _check_mtu(outlook: NodeOutlook, declaration: Declaration, link: Interface) -> Problems:
    if link.mtu is None:
        return
    future = outlook.future
    ports = (link.ports or future[link.name].ports or ()) if future[link.name].type == "bond" else ()
    # A virtual interface's own limits follow from what is under it.
    for device in filter(None, map(outlook.current.interfaces.get, [link.name, *ports])):
        if device.type == "ethernet" and device.max_mtu and link.mtu > device.max_mtu:
            problem = f"MTU {link.mtu} on {link.name} is above the {device.max_mtu} that {device.name} allows"
            yield "mtu-out-of-range", problem, f"Use {device.max_mtu} or less."
        if device.type == "ethernet" and device.min_mtu and link.mtu < device.min_mtu:
            problem = f"MTU {link.mtu} on {link.name} is below the {device.min_mtu} that {device.name} needs"
            yield "mtu-out-of-range", problem, f"Use {device.min_mtu} or more."
    parent = future.get(link.parent or "")
    if parent and link.mtu > (parent.mtu or (link.mtu if outlook.current.find(parent.name) else 1500)):
        problem = f"MTU {link.mtu} on {link.name} is above the {parent.mtu or 1500} of its parent {parent.name}"
        yield "mtu-out-of-range", problem, f"Raise {parent.name} as well, or lower {link.name}."


def _check_removal(outlook: NodeOutlook, declaration: Declaration, link: Interface) -> Problems:
    if link.name in outlook.future:
        riders = [each.title for each in outlook.declarations if _declares(each, link.name) and each.change]
    else:
        riders = [each.name for each in outlook.future.values() if each.parent == link.name]
    for rider in riders:
        yield "interface-in-use", f"{link.name} cannot go while {rider} rides on it", f"Remove or move {rider} first."


def _declares(declaration: Declaration, name: str) -> bool:
    link = declaration.state.find(name)
    return link is not None and not link.absent and not _makes(link)
