"""The order in which policies and nodes are changed."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from .._base.names import natural
from .._layouts.uplink_labels import selecting_label
from .._nmstate.ordering import depths, needs_of
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.resources import desired_of
from .changes import KEEP, Change


def split(
    items: Sequence[str], sizes: Sequence[int | str], group_of: Callable[[str], object] = lambda item: None
) -> list[list[str]]:
    """As Ansible's serial: the last size repeats, a percentage is of the whole and at least 1, and 0 means all.

    A batch ends early where the group changes.
    """
    batches: list[list[str]] = []
    rest = list(items)
    for size in itertools.chain(sizes, itertools.repeat(sizes[-1] if sizes else 0)):
        if not rest:
            break
        count = max(1, int(float(size[:-1]) * len(items) / 100)) if isinstance(size, str) else size or len(rest)
        _group, alike = next(itertools.groupby(rest[:count], group_of))
        batches.append(list(alike))
        rest = rest[len(batches[-1]) :]
    return batches


def label_value(name: str, label: str | None, cluster: Cluster) -> str | None:
    node = cluster.nodes.get(name)
    return node.labels.get(label) if node and label else None


def in_order(changes: list[Change]) -> list[Change]:
    """Those with work. Removals come first, from the top down, and free what the rest take from the bottom up."""
    work = [change for change in changes if change.action != KEEP or change.unfinished]
    depth = _stack_depths([change for change in work if not change.network.has_uplinks])

    def position(change: Change) -> tuple[object, ...]:
        level = depth.get(change.network.identity, 0)
        if change.stored is None and selecting_label(change.wanted):
            return (-1,)  # it reaches no node until that is admitted
        if change.wanted is None:
            return (0, -level, not change.resource.node)
        return (1, level, change.stored is None, not change.resource.node)

    return sorted(work, key=position)


def _stack_depths(changes: list[Change]) -> dict[tuple[str, str, str], int]:
    """For each network, how many of the others lie under it."""
    states: dict[tuple[str, str, str], list[NetState]] = defaultdict(list)
    for change in changes:
        states[change.network.identity].append(read_desired(desired_of(change.resource)))
    provides, needs = [], []
    for own in states.values():
        declared = {link.name for state in own for link in state.links() if not link.absent}
        provides.append(declared)
        needs.append({name for state in own for name in needs_of(state)} - declared)
    return dict(zip(states, depths(provides, needs)))


def node_batches(
    changes: list[Change],
    sizes: Sequence[int | str],
    cluster: Cluster,
    leaders: Collection[str] = (),
    label: str | None = None,
    order: Sequence[str] = (),
) -> list[dict[str, list[Change]]]:
    """One-node policies by node: the leaders first, then those left unfinished, the control plane last.

    Within each of those the nodes go by their value of `label`, and those without it last.
    A revert gives an `order`, which comes before all of that.
    """
    places = {name: place for place, name in enumerate(order)}
    queues: dict[str, list[Change]] = {}
    for change in changes:
        queues.setdefault(change.resource.node, []).append(change)

    def tier(name: str) -> tuple[bool, bool]:
        if order:
            return (False, False)
        return (name not in leaders, not any(change.unfinished for change in queues[name]))

    def zone(name: str) -> tuple[object, ...]:
        value = label_value(name, label, cluster)
        return (value is None, natural(value or ""), value or "")

    def urgency(name: str) -> tuple[object, ...]:
        node = cluster.nodes.get(name)
        return (
            places.get(name, len(places)),
            tier(name),
            bool(node and node.is_control_plane),
            zone(name),
            natural(name),
        )

    awaited = sorted((name for name in queues if any(change.nodes for change in queues[name])), key=urgency)
    # A node that may fail again shares no batch with one that an earlier run did not reach.
    batches = [batch for _tier, names in itertools.groupby(awaited, tier) for batch in split(list(names), sizes, zone)]
    # Policies of nodes that are away touch nothing, so they must not use up the first, careful batch.
    away = [name for name in queues if name not in awaited]
    return [{name: queues[name] for name in batch} for batch in [*batches, away] if batch]
