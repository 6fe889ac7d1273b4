"""Drains a node before a batch interrupts its workloads' links, and uncordons it once the batch is healthy."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from .._base.findings import Finding, RunError
from .._checks.impact import Impact
from .._kube.client import ApiError
from .._objects.resources import NODE, NODE_STATE
from .._readiness.blockers import Read
from .context import Context

if TYPE_CHECKING:
    from .._kube.drain import Drain


class Drains:
    def __init__(self, context: Context, impact: Impact, owner: str, drain_of: Callable[[str], Drain]) -> None:
        self._context = context
        # The checks' results for each node are large, and only a drain needs them later.
        self._impact = impact if impact.drains else Impact(impact.plan, impact.cluster)
        self._owner = owner
        self._drain_of = drain_of

    def check(self, nodes: Iterable[str]) -> list[Finding]:
        """Return what would stop a drain of these nodes as the workloads are placed now. It makes only dry runs."""
        occupied = list(filter(self._impact.affected_workloads, dict.fromkeys(nodes)))
        try:
            for node in occupied[:1]:
                self._context.writer.cordon(node, self._owner, self._context.cluster, dry_run=True)
            return [finding for node in occupied for finding in self._drain_of(node).check()]
        except ApiError as error:
            return [error.finding]

    def drain(self, names: Iterable[str]) -> None:
        context = self._context
        context.reader.refresh(Read(NODE, name) for name in names)
        nodes = [name for name in names if name in context.cluster.nodes]
        schedulable = [name for name in nodes if not context.cluster.nodes[name].is_cordoned]
        try:
            for name in schedulable:
                context.writer.cordon(name, self._owner, context.cluster)
            self._evict(nodes)
        except RunError:
            self.uncordon(schedulable)  # their links are as before
            raise

    def _evict(self, nodes: list[str]) -> None:
        context = self._context
        context.writer.hold_lease()
        context.reader.read_workloads(self._impact.search_on(nodes))  # earlier drains have moved them
        for node in filter(self._impact.affected_workloads, nodes):
            context.progress.say(f"Draining {node}")
            context.writer.changed |= self._drain_of(node).run()
        context.reader.refresh(Read(NODE_STATE, node) for node in nodes)

    def uncordon(self, names: Iterable[str]) -> None:
        """Uncordon the nodes that this owner has cordoned. A cordon that someone else has set stays."""
        cluster = self._context.cluster
        for name in names:
            if name in cluster.nodes and cluster.nodes[name].drained_by == self._owner:
                self._context.progress.say(f"Uncordoning {name}")
                self._context.writer.cordon(name, None, cluster)
