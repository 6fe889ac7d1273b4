"""The order in which nodes are changed."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from .._model.cluster import Cluster
from .._report.findings import natural
from .changes import KEEP, Change


def split(items: Sequence[str], sizes: Sequence[int | str]) -> list[list[str]]:
    """As Ansible's serial: the last size repeats, a share is of the whole and at least 1, and 0 means all."""
    batches: list[list[str]] = []
    rest = list(items)
    for size in itertools.chain(sizes, itertools.repeat(sizes[-1] if sizes else 0)):
        if not rest:
            break
        count = max(1, int(float(size[:-1]) * len(items) / 100)) if isinstance(size, str) else size or len(rest)
        batches.append(rest[:count])
        rest = rest[count:]
    return batches


def node_batches(changes: list[Change], sizes: Sequence[int | str], cluster: Cluster) -> list[dict[str, list[Change]]]:
    """Nodes with work, each with its changes: those left in trouble first, the control plane last."""
    lanes: dict[str, list[Change]] = {}
    for change in changes:
        if change.action != KEEP or change.troubled:
            lanes.setdefault(change.resource.node, []).append(change)

    def urgency(name: str) -> tuple[object, ...]:
        node = cluster.nodes.get(name)
        return (not any(change.troubled for change in lanes[name]), bool(node and node.is_control_plane), natural(name))

    awaited = sorted((name for name in lanes if any(change.nodes for change in lanes[name])), key=urgency)
    # Policies of nodes that are away touch nothing, so they must not use up the first, careful batch.
    away = [name for name in lanes if name not in awaited]
    return [{name: lanes[name] for name in batch} for batch in [*split(awaited, sizes), away] if batch]
