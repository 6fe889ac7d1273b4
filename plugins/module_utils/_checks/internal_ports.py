"""Refuses a write that deletes an OVS internal port which nobody asked to delete."""

from __future__ import annotations

from collections.abc import Iterator

from .._nmstate.link import Link, Problem
from .._nmstate.state import NetState, read_desired
from .._objects.records import original_on, read_originals
from .._objects.resources import Resource, desired_of
from .planned_node import NodePolicy, PlannedNode


def check_internal_ports(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    stored = policy.change.stored if policy.change else None
    for port in policy.orphaned_ports:
        if _is_wanted_up(port, policy.final):
            problem = f"the internal port {port.name} cannot be up outside a bridge, and would leave {port.controller}"
            yield Problem("invalid-value", problem, f"List {port.name} among the ports of {port.controller}.")
        elif not (stored and _was_made_by(stored, port, node)):
            yield deletion_of(port)


def deletion_of(port: Link) -> Problem:
    addresses = ", ".join(str(address) for address in port.addresses if not address.is_link_local)
    loss = f" with {addresses}" if addresses else ""
    problem = f"the internal port {port.name} of {port.controller} would be deleted{loss}"
    return Problem("internal-port-deleted", problem)


def _is_wanted_up(port: Link, state: NetState) -> bool:
    stated = state.interfaces.get(port.name)
    return stated is not None and stated.state == "up"


def _was_made_by(policy: Resource, port: Link, node: PlannedNode) -> bool:
    """Return whether the policy made the port. nmstate makes one of any listed name that the node does not have."""
    if port.name not in read_desired(desired_of(policy)).ports:
        return False
    original = read_desired(original_on(node.node.name, read_originals(policy)))
    before = original.interfaces.get(port.name)
    return before is None or "state" not in before.entry
