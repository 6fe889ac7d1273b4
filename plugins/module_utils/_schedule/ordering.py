"""The order of a stage's policies, such that each can be applied when it is sent and no network is lost for long."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from .._layouts.uplink_labels import selecting_label
from .._nmstate.ordering import depths
from .._objects.network import Identity
from .footprints import Footprint
from .precedence import Edge, Precedence
from .session_waits import NodeChange

_Position = tuple[int, ...]
_FIRST: _Position = (-1,)


def in_order(changes: list[NodeChange]) -> list[NodeChange]:
    """Return the changes that have work."""
    groups = _in_usual_order([change for change in changes if change.has_work])
    idle = [group for group in groups if group.is_idle]
    rest = _by_precedence([group for group in groups if not group.is_idle])
    return [change for group in idle + rest for change in group.changes]


class _Group:
    """One network's changes of one sort, on all its nodes."""

    def __init__(self, changes: list[NodeChange]) -> None:
        self.changes = changes
        self.network = changes[0].network.identity
        self.has_uplinks = changes[0].network.has_uplinks
        self.is_shared = not changes[0].resource.node
        self.is_idle = _is_idle(changes[0])

    @cached_property
    def stored(self) -> Footprint:
        return Footprint.of(change.stored for change in self.changes)

    @cached_property
    def sent(self) -> Footprint:
        """Return the footprint of what is sent. A removal also states what replaces the policy."""
        return Footprint.of(policy for change in self.changes for policy in (change.removal, change.wanted))

    @cached_property
    def frees(self) -> set[str]:
        return self.stored.holds - self.sent.holds

    def interrupts(self, deleted: set[str]) -> set[str]:
        """Return what stops carrying the networks on it, given all that the stage deletes."""
        remade = set() if deleted.isdisjoint(self.stored.needs) else self.stored.declares
        return self.sent.deletes | (self.sent.bonds - self.stored.bonds) | remade


def _is_idle(change: NodeChange) -> bool:
    """Return whether the change reaches no node. A new shared uplink reaches none until a node is labelled."""
    return change.stored is None and bool(selecting_label(change.wanted))


def _in_usual_order(work: list[NodeChange]) -> list[_Group]:
    depth = _stack_depths([change for change in work if not change.network.has_uplinks])
    alike: dict[tuple[_Position, Identity], list[NodeChange]] = defaultdict(list)
    for change in work:
        network = change.network.identity
        alike[_usual_position(change, depth.get(network, 0)), network].append(change)
    return [_Group(alike[key]) for key in sorted(alike, key=lambda key: key[0])]


def _usual_position(change: NodeChange, level: int) -> _Position:
    """Removals come first, from the top down, and free what the rest take from the bottom up."""
    is_shared, is_uplink = not change.resource.node, change.network.has_uplinks
    if _is_idle(change):
        return _FIRST
    if is_uplink and is_shared and change.wanted:
        return (is_uplink, -1)  # a node that joins it must get the edit, in the batch in which it loses its old uplink
    if change.wanted is None:
        return (is_uplink, 0, -level, is_shared)
    return (is_uplink, 1, level, change.stored is None, is_shared)


def _stack_depths(changes: list[NodeChange]) -> dict[Identity, int]:
    """Return, for each network, how many of the others lie under it."""
    footprints: dict[Identity, Footprint] = defaultdict(Footprint)
    for change in changes:
        footprints[change.network.identity].add([change.resource])
    provides = [footprint.declares for footprint in footprints.values()]
    needs = [footprint.needs - footprint.declares for footprint in footprints.values()]
    return dict(zip(footprints, depths(provides, needs)))


def _by_precedence(groups: list[_Group]) -> list[_Group]:
    """Order the groups.

    A shared policy goes before or after all the others if it can, so that a node has its changes in one batch.
    """
    # A node's own uplinks do not depend on each other, and its queue takes them all at once.
    if len(groups) == 1 or all(group.has_uplinks and not group.is_shared for group in groups):
        return groups
    precedence = Precedence(len(groups), list(_edges(groups)))
    needed = precedence.up_to(place for place, group in enumerate(groups) if not group.is_shared)
    early = precedence.up_to(place for place in needed if groups[place].is_shared)
    priorities = [(place not in early, group.is_shared) for place, group in enumerate(groups)]
    return [groups[place] for place in precedence.ordered(priorities)]


def _edges(groups: list[_Group]) -> Iterator[Edge]:
    """Yield what must come before what, the firmest reasons first. The rehearsal judges what comes of a conflict."""
    own = list(_within_networks(groups))
    yield from own
    # A parent comes before what is put on it.
    yield from _between_networks(groups, [g.sent.declares for g in groups], [g.sent.needs for g in groups])
    # A port or a tag is freed before another policy takes it.
    yield from _between_networks(groups, [g.frees for g in groups], [g.sent.holds | g.sent.needs for g in groups])
    # A network moves off an interface before that is deleted or bonded.
    deleted = {name for group in groups for name in group.sent.deletes}
    yield from _between_networks(groups, [g.stored.needs for g in groups], [g.interrupts(deleted) for g in groups])
    # A tenant is without its uplink from the removal of one policy to the write of the next, so those stay together.
    per_node = {place for place, group in enumerate(groups) if group.has_uplinks and not group.is_shared}
    yield from ((second, first) for first, second in own if first in per_node and second in per_node)


def _within_networks(groups: list[_Group]) -> Iterator[Edge]:
    """Yield the edges that keep one network's groups in their usual order."""
    places = defaultdict(list)
    for place, group in enumerate(groups):
        places[group.network].append(place)
    for own in places.values():
        yield from itertools.combinations(own, 2)


def _between_networks(groups: list[_Group], firsts: list[set[str]], seconds: list[set[str]]) -> list[Edge]:
    """Return the pairs of groups whose names meet."""
    by_name = defaultdict(list)
    for place, names in enumerate(firsts):
        for name in names:
            by_name[name].append(place)
    pairs = {(first, second) for second, names in enumerate(seconds) for name in names for first in by_name[name]}
    return sorted((first, second) for first, second in pairs if groups[first].network != groups[second].network)
