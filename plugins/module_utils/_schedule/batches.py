"""Which nodes are changed at one time."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple, TypeVar

from .._base.findings import Finding, invalid
from .._base.names import join_names, natural
from .._objects.cluster import Cluster
from .._objects.resources import POLICY
from .._plan.changes import KEEP, Change, Plan
from .._schema.spelling import nearest
from .approval import Approval
from .controls import Controls
from .sizes import split

AnyChange = TypeVar("AnyChange", bound=Change)


class _Rank(NamedTuple):
    """Nodes go in this order."""

    place_in_revert: int
    tier: tuple[bool, bool]  # nodes that are retried first, then unfinished ones, then the rest
    approved_batch: int
    is_control_plane: bool
    fewest_workloads_in_zone: int
    zone: tuple[object, ...]
    workloads: int
    name: object


def queues_by_batch(
    changes: list[AnyChange],
    controls: Controls,
    cluster: Cluster,
    retried_first: Collection[str] = (),
    approved: Approval | None = None,
    count_workloads: Callable[[str], int] = lambda node: 0,
) -> list[list[list[AnyChange]]]:
    """Return each batch as its nodes' queues. `changes` are of policies for one node each.

    Nodes with fewer affected workloads go first, so that a bad change shows where it does the least harm.
    """
    queues: dict[str, list[AnyChange]] = {}
    for change in changes:
        queues.setdefault(change.resource.node, []).append(change)
    places = {name: place for place, name in enumerate(controls.revert_order)}
    reached = [name for name, queue in queues.items() if any(change.nodes for change in queue)]
    workloads = {name: count_workloads(name) for name in reached}
    fewest_by_zone = _fewest_by_zone(workloads, controls.batch_by, cluster)

    def rank(name: str) -> _Rank:
        is_unfinished = any(change.unfinished for change in queues[name])
        tier = (False, False) if places else (name not in retried_first, not is_unfinished)
        zone = _zone_of(name, controls.batch_by, cluster)
        zone_name = zone or ""
        return _Rank(
            place_in_revert=places.get(name, len(places)),
            tier=tier,
            approved_batch=approved.batch_of(queues[name]) if approved else 0,
            is_control_plane=cluster.nodes[name].is_control_plane,
            fewest_workloads_in_zone=fewest_by_zone[zone, cluster.nodes[name].is_control_plane],
            zone=(zone is None, natural(zone_name), zone_name),
            workloads=workloads[name],
            name=natural(name),
        )

    ranks = {name: rank(name) for name in reached}
    in_order = sorted(ranks, key=ranks.__getitem__)
    batches: list[list[str]] = []
    # A node that may fail again shares no batch with one that an earlier run did not reach.
    for _tier, names in itertools.groupby(in_order, lambda name: ranks[name].tier):
        batches += split(list(names), controls.batch, lambda name: (ranks[name].zone, ranks[name].approved_batch))
    # Policies of unreachable nodes change nothing, so they must not use up the first, careful batch.
    if unreachable := [name for name in queues if name not in ranks]:
        batches.append(unreachable)
    return [[queues[name] for name in batch] for batch in batches]


def _fewest_by_zone(
    workloads: dict[str, int], label: str | None, cluster: Cluster
) -> dict[tuple[str | None, bool], int]:
    """Return the workloads on each zone's least busy node. Control-plane nodes go last, so they count apart."""
    fewest: dict[tuple[str | None, bool], int] = {}
    for name, count in workloads.items():
        group = (_zone_of(name, label, cluster), cluster.nodes[name].is_control_plane)
        fewest[group] = min(count, fewest.get(group, count))
    return fewest


def _zone_of(name: str, label: str | None, cluster: Cluster) -> str | None:
    node = cluster.nodes.get(name)
    return node.labels.get(label) if node and label else None


def check_batching(plan: Plan, cluster: Cluster, label: str | None) -> Iterator[Finding]:
    """Yield what keeps the plan from being cut into batches along a node label."""
    writes = [change for change in plan.of_kind(POLICY) if change.action != KEEP and change.nodes]
    if not (label and writes):
        return
    known = {key for node in cluster.nodes.values() for key in node.labels}
    if label not in known:
        close = nearest(label, known)
        fix = f"Did you mean {close}?" if close else "Set day2net_batch_by to a label that the nodes have."
        yield invalid("batch_by", f"no node has the label {label}", fix)
    for change in writes:
        zones = {_zone_of(node, label, cluster) for node in change.nodes}
        if len(zones) > 1:
            spanned = join_names(sorted("none" if zone is None else zone for zone in zones))
            message = f"One policy of {change.network.name} changes nodes with different {label}: {spanned}"
            yield Finding("policy-spans-batches", message)
