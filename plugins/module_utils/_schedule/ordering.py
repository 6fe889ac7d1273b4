"""The order of a stage's policies."""

from __future__ import annotations

from collections import defaultdict

from .._layouts.uplink_labels import selecting_label
from .._nmstate.ordering import depths, needs_of
from .._nmstate.state import NetState, read_desired
from .._objects.network import Identity
from .._objects.resources import desired_of
from .session_waits import NodeChange


def in_order(changes: list[NodeChange]) -> list[NodeChange]:
    """Those with work. Removals come first, from the top down, and free what the rest take from the bottom up."""
    work = [change for change in changes if change.has_work]
    depth = _stack_depths([change for change in work if not change.network.has_uplinks])
    return sorted(work, key=lambda change: _position(change, depth.get(change.network.identity, 0)))


def _position(change: NodeChange, level: int) -> tuple[int, ...]:
    is_shared = not change.resource.node
    if change.stored is None and selecting_label(change.wanted):
        return (-1,)  # it reaches no node until that is labelled
    if change.wanted is None:
        return (0, -level, is_shared)
    return (1, level, change.stored is None, is_shared)


def _stack_depths(changes: list[NodeChange]) -> dict[Identity, int]:
    """Return, for each network, how many of the others lie under it."""
    states: dict[Identity, list[NetState]] = defaultdict(list)
    for change in changes:
        states[change.network.identity].append(read_desired(desired_of(change.resource)))
    provides, needs = [], []
    for own in states.values():
        declared = {link.name for state in own for link in state.links() if not link.absent}
        provides.append(declared)
        needs.append({name for state in own for name in needs_of(state)} - declared)
    return dict(zip(states, depths(provides, needs)))
