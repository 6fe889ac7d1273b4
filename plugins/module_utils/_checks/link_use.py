"""Checks that the interfaces which a policy needs exist, and are free for that use."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace

from .._base.addresses import Address
from .._nmstate.graph import LinkGraph
from .._nmstate.link import Link, Problem
from .._nmstate.links.ethernet import FUNCTION_PREFIX, function_name
from .._nmstate.links.registry import is_same_type, outlives_profile, type_named
from .._nmstate.ordering import needs_of
from .._nmstate.planned import PlannedState
from .._nmstate.state import OVS_DATAPATH, NetState
from .planned_node import NodePolicy, PlannedNode

_IN_USE = "interface-in-use"
# From the machine config operator's nm-ignore-sdn.conf.
_UNMANAGED_ON_OPENSHIFT = re.compile(r"br0|br-int|br-local|br-ext|ext|int|tun0|k8s-.*|patch-br-.*")


def check_presence(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    unmatched = {link.name: link.selector for link in policy.state.selecting if not link.absent}
    for name, selector in unmatched.items():
        fix = "Correct the address, or give each node a policy of its own."
        yield Problem("interface-missing", f"no NIC of the node has {selector}, which {name} asks for", fix)
    for name in sorted(_required(policy.state) - node.planned.made - unmatched.keys()):
        if not node.current.find(name) and not _may_be_new_function(name, node.planned):
            problem = f"{name}{_needed_by(name, policy.state)} is not on the node"
            yield Problem("interface-missing", problem, _suggestion(name, node))


def _needed_by(name: str, state: NetState) -> str:
    for link in state.links():
        if name == link.parent or name in (link.ports or ()):
            return f", which {link.name} needs,"
    return ""


def _required(state: NetState) -> set[str]:
    """Return the interfaces that must be there already. A controller need not be, because it is waited for."""
    controllers = {link.controller for link in state.links()}
    return needs_of(state) - controllers - {""}


def _may_be_new_function(name: str, planned: PlannedState) -> bool:
    """Return whether the name may be a new SR-IOV function's. nmstate makes those first, and the kernel names them."""
    links = [link for state in planned.managed for link in state.links()]
    raised = [link for link in links if _gains_functions(link, planned.current)]
    if not name.startswith(FUNCTION_PREFIX):
        return bool(raised)
    return name in {function_name(nic.name, index) for nic in raised for index in range(nic.functions)}


def _gains_functions(nic: Link, current: NetState) -> bool:
    reported = current.find(nic.name)
    return reported is not None and nic.functions > reported.functions


def _suggestion(name: str, node: PlannedNode) -> str:
    names = [link.name for link in node.current.links() if _is_nic_or_bond(link)]
    candidates = [other for other in names if other not in node.primary_path]
    close = difflib.get_close_matches(name, candidates, n=1)
    return f"Correct the name (the nearest is {close[0]}), or narrow the selector." if close else ""


def _is_nic_or_bond(link: Link) -> bool:
    link_type = type_named(link.type)
    return link_type.is_nic or link_type.aggregates_ports


def check_openshift_name(link: Link, planned: PlannedState) -> Iterator[Problem]:
    """Refuse a name that OpenShift leaves unmanaged, unless the interface is there and someone has made it managed."""
    current = planned.current.counterpart(link)
    is_managed = current is not None and current.state != "ignore"
    if link.is_defined and _UNMANAGED_ON_OPENSHIFT.fullmatch(link.name) and not is_managed:
        yield Problem(
            "name-left-unmanaged", f"OpenShift tells NetworkManager not to manage an interface named {link.name}"
        )


def check_free(link: Link, planned: PlannedState) -> Iterator[Problem]:
    if current := planned.current.counterpart(link):
        yield from _check_existing(link, current, planned)
    for port in filter(None, map(planned.current.interfaces.get, link.ports or ())):
        if port.name != link.name:
            yield from _check_joining(port, link.name, planned)
    yield from _check_addressed_port(link, planned)
    yield from _check_parent(link, planned)
    yield from _check_ports_carry_nothing(link, planned)


def _check_existing(link: Link, current: Link, planned: PlannedState) -> Iterator[Problem]:
    if not is_same_type(link.type, current.type):
        yield Problem(
            _IN_USE, f"{link.name} already exists as a {current.type}", "Give the new interface another name."
        )
    if link.controller:
        yield from _check_joining(current, link.controller, planned)
    elif link.ip and not planned.controller_of(link.name):
        replaced = [address for address in current.addresses if f"ipv{address.version}" in link.ip]
        yield from _check_address_loss(current, replaced, planned)


def _check_addressed_port(link: Link, planned: PlannedState) -> Iterator[Problem]:
    controller = planned.controller_of(link.name)
    if controller is None or not link.has_ip:
        return
    if not (type_named(controller.type).routes_its_ports or type_named(link.type).is_internal_port):
        problem = f"{link.name} is a port of {controller.name}, so it cannot have an address"
        yield Problem(_IN_USE, problem, f"Move the address to {controller.name}.")


def _check_parent(link: Link, planned: PlannedState) -> Iterator[Problem]:
    bond = planned.controller_of(link.parent or "")
    if bond and type_named(bond.type).aggregates_ports:
        yield Problem(_IN_USE, f"{link.parent} is a port of {bond.name}", f"Put {link.name} on {bond.name}.")


def _check_ports_carry_nothing(link: Link, planned: PlannedState) -> Iterator[Problem]:
    if not type_named(link.type).aggregates_ports:
        return
    for upper in planned.links.values():
        if upper.parent in (link.ports or ()) and not planned.is_written(upper.name):
            problem = f"{upper.parent} cannot join {link.name} while {upper.name} depends on it"
            yield Problem(_IN_USE, problem, f"Remove {upper.name}, or move it to {link.name} in the same run.")


def _check_joining(current: Link, controller: str, planned: PlannedState) -> Iterator[Problem]:
    if current.controller == controller:
        return
    if current.controller in (None, "", OVS_DATAPATH):
        yield from _check_address_loss(current, current.addresses, planned)
    elif not any(_attaches(state, current) for state in planned.earlier):
        # This run may move an interface that one of its own policies has attached.
        yield Problem(_IN_USE, f"{current.name} is already a port of {current.controller}")


def _attaches(state: NetState, port: Link) -> bool:
    if state.find(port.controller or ""):
        return True
    declared = state.find(port.name)
    return bool(declared and declared.controller)


def _check_address_loss(current: Link, at_risk: list[Address], planned: PlannedState) -> Iterator[Problem]:
    if not at_risk or planned.was_ours(current.name):
        return
    links = [link for state in planned.declared for link in state.links()]
    kept = {address for link in links for address in link.addresses}
    if set(at_risk) - kept and not any(_keeps_addresses(link) for link in links if link.name == current.name):
        yield Problem("interface-has-address", f"{current.name} would lose an address that this run did not give it")


def _keeps_addresses(link: Link) -> bool:
    for settings in link.ip.values():
        leaves_them_alone = settings.enabled and settings.addresses is None
        if settings.dynamic or leaves_them_alone:
            return True
    return False


def check_removal(node: PlannedNode, link: Link) -> Iterator[Problem]:
    if outlives_profile(node.current.counterpart(link) or link):
        return
    dependents = [upper.name for upper in node.planned.links.values() if upper.parent == link.name]
    if not dependents:
        dependents = [other.title for other in node.policies if _is_needed(link, other.final, node.planned)]
    if not dependents:
        dependents = _not_applied_again(link, node)
    for dependent in dependents:
        problem = f"{link.name} cannot be removed while {dependent} depends on it"
        yield Problem(_IN_USE, problem, f"Remove or move {dependent} first.")


def _not_applied_again(link: Link, node: PlannedNode) -> list[str]:
    """Return the policies on a VLAN that goes with the interface. Only a write gives them the VLAN that replaces it."""
    uppers = LinkGraph(node.current).stacked_on([link.name])[1:]
    if not uppers:
        return []
    written = {policy.resource.object_key for policy in node.policies if policy.is_written}
    left = [policy for policy in node.policies if policy.resource.object_key not in written]
    return [policy.title for policy in left if not needs_of(policy.final).isdisjoint(uppers)]


def _is_needed(link: Link, state: NetState, planned: PlannedState) -> bool:
    """Return whether the state needs the interface.

    A mapping needs an OVS bridge, not the internal port of its name.
    """
    if type_named(link.type).is_internal_port and link.name in planned.links:
        state = replace(state, bridge_mappings={})
    return link.name in needs_of(state)
