"""Drains a node before a batch breaks its workloads' links, and uncordons it once the batch is well."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from .._base.findings import Finding, RunError
from .._checks.impact import Impact
from .._kube.client import ApiError
from .._kube.drain import Drain
from .._objects.resources import NODE, NODE_STATE
from .._plan.changes import KEEP, Plan
from .._readiness.blockers import Read
from .context import Context
from .hooks import Batch, BatchHook


def nodes_to_drain(impact: Impact) -> list[str]:
    """As the workloads are placed now."""
    nodes = impact.at_stake if impact.drains else {}
    return [node for node in nodes if node not in impact.paced_by_handler and impact.riders(node)]


class DrainHook(BatchHook):
    """A run without `drain` has it too, to lift the cordons that a killed or failed run has left."""

    def __init__(self, context: Context, impact: Impact, owner: str, drain_of: Callable[[str], Drain]) -> None:
        self._context = context
        # What the checks worked out for each node is large, and only a drain has a use for it later.
        self._impact = impact if impact.drains else Impact(impact.plan, impact.cluster)
        self._owner = owner
        self._drain_of = drain_of

    def check(self) -> list[Finding]:
        """By dry runs, before the first write."""
        nodes = nodes_to_drain(self._impact)
        try:
            for node in nodes[:1]:
                self._context.writer.cordon(node, self._owner, self._context.cluster, dry_run=True)
            return [finding for node in nodes for finding in self._drain_of(node).check()]
        except ApiError as error:
            return [error.finding]

    def before(self, batch: Batch) -> None:
        context, nodes = self._context, self._at_risk(batch)
        if not nodes:
            return
        context.reader.refresh(Read(NODE, node) for node in nodes)
        nodes = [node for node in nodes if node in context.cluster.nodes]
        # Also those with no workload, or one that is evicted could land there.
        cordoned = [node for node in nodes if not context.cluster.nodes[node].is_cordoned]
        try:
            for node in cordoned:
                context.writer.cordon(node, self._owner, context.cluster)
            self._drain(nodes)
        except RunError:
            self._uncordon(cordoned)  # their links are as before
            raise

    def _at_risk(self, batch: Batch) -> list[str]:
        if not self._impact.drains:
            return []
        writes = [change for change in batch.changes if change.resource.node and change.action != KEEP]
        breaking = {id(each.change) for each in self._impact.breaks}
        cut = {each.node for each in self._impact.cuts}
        nodes = (change.resource.node for change in writes if id(change) in breaking or change.resource.node in cut)
        return list(dict.fromkeys(nodes))

    def _drain(self, nodes: list[str]) -> None:
        context = self._context
        context.writer.hold_lease()
        context.reader.read_workloads(self._impact.search_on(nodes))  # earlier drains have moved them
        for node in filter(self._impact.riders, nodes):
            context.progress.say(f"Draining {node}")
            context.writer.changed |= self._drain_of(node).run()
        context.reader.refresh(Read(NODE_STATE, node) for node in nodes)

    def after(self, batch: Batch) -> None:
        self._uncordon(batch.nodes)

    def after_plan(self, plan: Plan) -> None:
        cluster = self._context.cluster
        self._uncordon(name for name, node in cluster.nodes.items() if node.ready and not cluster.is_left_out(name))

    def _uncordon(self, nodes: Iterable[str]) -> None:
        cluster = self._context.cluster
        for node in [name for name in nodes if name in cluster.nodes and cluster.nodes[name].drained_by == self._owner]:
            self._context.progress.say(f"Uncordoning {node}")
            self._context.writer.cordon(node, None, cluster)
