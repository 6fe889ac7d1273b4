"""A stage that changes nodes: its batches, and the safeguards before and after each."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from .._base.documents import Json
from .._checks.impact import Impact
from .._layouts.registry import layout_of
from .._layouts.uplink_labels import is_labelling, selecting_label
from .._objects.cluster import Cluster
from .._objects.resources import ENACTMENT, NODE, NODE_STATE, POLICY, SESSION
from .._objects.status import Session
from .._plan.changes import KEEP, UPDATE
from .._readiness.blockers import Blocker, Read
from .._readiness.policies import policy_blockers
from .._readiness.sessions import session_blockers
from .approval import Approval
from .batches import queues_by_batch
from .controls import AFTER, BEFORE, Controls
from .dependent_uplinks import leaving_sessions_to_uplinks
from .ordering import in_order
from .queues import StageWrites, StoredPolicies
from .resumption import resume
from .session_waits import NodeChange
from .steps import (
    AwaitSessions,
    Batch,
    Drain,
    Hook,
    NoteHookDue,
    NoteSessions,
    Pause,
    Probe,
    Step,
    Uncordon,
    Wait,
    side_by_side,
)

Queue = list[NodeChange]  # the work of one node, or of one shared policy


class NodeStages:
    """Ask for the stages in their order: each builds on the writes of those before it."""

    def __init__(self, impact: Impact, controls: Controls, approved: Approval | None) -> None:
        self._impact = impact
        self._cluster = impact.cluster
        self._controls = controls
        self._approved = approved
        self._stored = StoredPolicies(impact.cluster)

    def batches(
        self, title: str, changes: list[NodeChange], uplinks: list[NodeChange], keeps_labels: bool = False
    ) -> Iterator[Batch]:
        """Yield the stage's batches.

        `uplinks` belong to later stages, and share each node's batch with `changes`. The last batch deletes the
        policies.
        """
        plan, cluster = self._impact.plan, self._cluster
        work = leaving_sessions_to_uplinks(in_order(changes + uplinks), uplinks, plan, cluster)
        if not work:
            return
        resumed = resume(changes + uplinks, _needing_a_batch(work), plan, cluster)
        writes = StageWrites(work, self._stored, cluster, keeps_labels)
        # A revert carries nothing further, and may be what fixes the nodes that it comes to last.
        is_checked = bool(self._controls.revert_order)
        for number, total, queues in self._numbered(resumed.work, resumed.retried_first):
            if not is_checked and not resumed.retried_first.issuperset(_nodes_of(_joined(queues))):
                yield Batch(title, tuple(self._checks_of_earlier_runs(changes + uplinks, work, resumed.sessions)))
                is_checked = True
            yield self._batch(title, number, total, queues, writes)
        # Only now does another policy declare everything that a policy hands over.
        yield Batch(title, tuple(writes.final_drops()))

    def _numbered(self, work: list[NodeChange], first: set[str]) -> Iterator[tuple[int, int, list[Queue]]]:
        for is_per_node, group in itertools.groupby(work, key=lambda change: bool(change.resource.node)):
            if is_per_node:
                batches = queues_by_batch(
                    list(group), self._controls, self._cluster, first, self._approved, self._count_workloads
                )
            else:
                batches = _shared_batches(list(group))
            for number, queues in enumerate(batches, start=1):
                yield number, len(batches), queues

    def _count_workloads(self, node: str) -> int:
        return len(self._impact.affected_workloads(node))

    def _checks_of_earlier_runs(
        self, changes: list[NodeChange], work: list[NodeChange], sessions: list[Session]
    ) -> Iterator[Step]:
        """Yield checks of the nodes that earlier runs changed.

        A change that broke one node's sessions or probes must not reach the next node.
        """
        if sessions:
            awaited = "the BGP sessions of the nodes that already have the change"
            yield Wait(awaited, partial(session_blockers, sessions), (Read(SESSION),))
        if self._controls.probes:
            done = _done_already(changes, work)
            if done or sessions:
                yield Probe(tuple(done), (*sessions, *_sessions_of(done)))

    def _batch(self, title: str, number: int, total: int, queues: list[Queue], writes: StageWrites) -> Batch:
        changes = _joined(queues)
        nodes = tuple(node for queue in queues for node in _nodes_named_for(queue))
        described = {"stage": title, "number": number, "total": total, "nodes": _nodes_of(changes)}
        drained = self._nodes_to_drain(changes)
        steps = (
            *self._hook(BEFORE, described),
            *[NoteHookDue(described) for _hook in self._hook(AFTER, described)],
            *self._before(changes, drained),
            *side_by_side(map(writes.steps_of, queues)),
            *self._after(changes, nodes, drained),
            *self._pause(changes),
            *self._hook(AFTER, described),
        )
        return Batch(title, steps, number, total, nodes, tuple(changes))

    def _hook(self, name: str, batch: Json) -> Iterator[Step]:
        """Yield the hook's step. A batch of unreachable nodes has no hooks."""
        if name in self._controls.hooks and batch["nodes"]:
            yield Hook(name, batch)

    def _before(self, changes: list[NodeChange], drained: tuple[str, ...]) -> Iterator[Step]:
        if at_risk := _sessions_of([change for change in changes if change.is_disruptive]):
            yield NoteSessions(at_risk)
        if drained:
            yield Drain(drained)

    def _after(self, changes: list[NodeChange], nodes: Sequence[str], drained: Sequence[str]) -> Iterator[Step]:
        if sessions := _sessions_of(changes):
            yield AwaitSessions(sessions)
        yield from self._probe(changes)
        cordoned = tuple(node for node in nodes if node in drained or self._has_our_cordon(node))
        if cordoned:
            yield Uncordon(cordoned)

    def _probe(self, changes: list[NodeChange]) -> Iterator[Step]:
        if self._controls.probes:
            yield Probe(tuple(changes), _sessions_of(changes))

    def _pause(self, changes: list[NodeChange]) -> Iterator[Step]:
        """Yield the pause, which begins when the batch is healthy, and a check that the batch is still healthy
        afterwards.
        """
        reaching = [change for change in changes if change.nodes]
        if not (self._controls.pause and reaching):
            return
        yield Pause(self._controls.pause)
        yield Wait("the batch to be still healthy", partial(_health_blockers, reaching), _health_reads(reaching))
        yield from self._probe(changes)

    def _has_our_cordon(self, name: str) -> bool:
        node = self._cluster.nodes.get(name)
        return node is not None and node.drained_by == self._controls.cordons_of

    def _nodes_to_drain(self, changes: list[NodeChange]) -> tuple[str, ...]:
        """Also those with no workload now, because an evicted one could land there."""
        if not self._controls.drains:
            return ()
        writes = [change for change in changes if change.resource.node and change.action != KEEP]
        felt = [
            change for change in writes if change.key in self._interrupting or change.resource.node in self._cut_nodes
        ]
        return tuple(dict.fromkeys(change.resource.node for change in felt))

    @cached_property
    def _interrupting(self) -> set[object]:
        return {interruption.change.key for interruption in self._impact.breaks}

    @cached_property
    def _cut_nodes(self) -> set[str]:
        return {cut.node for cut in self._impact.cuts if not cut.is_by_peering}


def _needing_a_batch(work: list[NodeChange]) -> list[NodeChange]:
    """Leave out the deletions that change no node, unless they make room for a shared uplink on theirs."""
    joining = {(change.network.identity, change.resource.node) for change in work if is_labelling(change.resource)}
    return [
        change
        for change in work
        if _changes_a_node(change) or (change.network.identity, change.resource.node) in joining
    ]


def _changes_a_node(change: NodeChange) -> bool:
    if change.wanted or change.removal:
        return True
    return layout_of(change.resource).is_deletion_applied(change.resource)


def _shared_batches(changes: list[NodeChange]) -> list[list[Queue]]:
    """Return one batch for each policy for many nodes, because the handler paces it.

    Policies that reach no node share one batch.
    """
    idle, paced = [], []
    for change in changes:
        if selecting_label(change.wanted) and not change.nodes:
            idle.append([change])
        else:
            paced.append([[change]])
    return [idle, *paced] if idle else paced


def _joined(queues: list[Queue]) -> list[NodeChange]:
    return [change for queue in queues for change in queue]


def _nodes_of(changes: list[NodeChange]) -> list[str]:
    return list(dict.fromkeys(node for change in changes for node in change.nodes))


def _nodes_named_for(queue: Queue) -> Sequence[str]:
    first = queue[0]
    return [first.resource.node] if first.resource.node else first.nodes


def _sessions_of(changes: list[NodeChange]) -> tuple[Session, ...]:
    return tuple(session for change in changes for session in change.sessions)


def _done_already(changes: list[NodeChange], work: list[NodeChange]) -> list[NodeChange]:
    """Return the policies that need no work, of networks that have one to create or update."""
    busy = {change.network.identity for change in work if change.action == UPDATE or change.stored is None}
    to_do = {change.key for change in work}
    return [change for change in changes if change.network.identity in busy and change.key not in to_do]


def _health_blockers(changes: list[NodeChange], cluster: Cluster) -> list[Blocker]:
    blockers = []
    for change in changes:
        name = change.resource.object_key if is_labelling(change.resource) else change.resource.name
        stored = cluster.objects[POLICY].get(name)
        if stored is None or (stored.is_inactive and change.wanted is None):
            continue
        blockers += policy_blockers(stored, change.nodes, cluster)
    return blockers + session_blockers(_sessions_of(changes), cluster)


def _health_reads(changes: list[NodeChange]) -> tuple[Read, ...]:
    reads = [Read(ENACTMENT, change.resource.object_key) for change in changes]
    for node in sorted(_nodes_of(changes)):
        reads += [Read(NODE, node), Read(NODE_STATE, node)]
    if _sessions_of(changes):
        reads.append(Read(SESSION))
    return tuple(reads)
