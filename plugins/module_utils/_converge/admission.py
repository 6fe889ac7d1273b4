"""Gives one node the gates of shared uplinks, and takes away those of uplinks that it leaves."""

from __future__ import annotations

from .._base.findings import Finding, RunError
from .._layouts.uplink_labels import SET, changed_label
from .._objects.compare import plain_spec, without_marker
from .._objects.resources import POLICY, Resource, our_keys
from .._plan.changes import KEEP, RETRY, Change
from .._plan.floating import labelling
from .._readiness.blockers import Blocker
from .context import Context
from .rollout import Rollout
from .vrf_wait import await_first_vrf, lacks_vrf
from .waiting import Task
from .write_slots import WriteSlots


class Admissions:
    """A change of a node's labels makes its handler work through every policy, so gates are set together."""

    def __init__(self, context: Context, slots: WriteSlots) -> None:
        self._context = context
        self._slots = slots
        self._joining = 0  # nodes that have been labelled and not yet seen with their uplinks

    def dismiss(self, changes: list[Change]) -> Task:
        """`changes` are one node's."""
        cluster = self._context.cluster
        node = cluster.nodes.get(changes[0].resource.node) if changes else None
        if node and (gates := {changed_label(change.resource) for change in changes} & node.labels.keys()):
            yield from self._protect_floating_addresses(node.name, changes)
            self._context.writer.label(node.name, dict.fromkeys(gates), cluster)

    def admit(self, changes: list[Change]) -> Task:
        context = self._context
        while changes and not context.waiter.halted:
            yield from await_first_vrf(context, [change.resource for change in changes], changes[0].nodes)
            yield from self._await_turn(len(changes))
            late = [change for change in changes if lacks_vrf(change.resource, change.nodes, context.cluster)]
            if len(late) < len(changes) and not context.waiter.halted:
                yield from self._admit_now([change for change in changes if change not in late])
            changes = late

    def _await_turn(self, policies: int) -> Task:
        """Each policy lets one node in at a time, and a handler that waits for that asks again every few seconds."""
        queued = [Blocker("other nodes to get their uplinks", Finding("policy-not-attempted", "It had no turn"))]
        while self._joining >= policies and not self._context.waiter.halted:
            yield queued

    def _admit_now(self, changes: list[Change]) -> Task:
        context, node = self._context, changes[0].resource.node
        if node not in context.cluster.nodes:
            return
        rollouts = [
            Rollout(context, self._on_its_node(change), self._slots, context.progress.now()) for change in changes
        ]
        yield from self._protect_floating_addresses(node, changes)
        context.writer.label(node, {changed_label(change.resource): SET for change in changes}, context.cluster)
        self._joining += 1
        try:
            yield from context.waiter.together(rollout.settle() for rollout in rollouts)
        finally:
            self._joining -= 1

    def _protect_floating_addresses(self, node: str, changes: list[Change]) -> Task:
        context = self._context
        to_rewrite, risks = labelling(node, changes, context.cluster)
        context.require(risk.finding for risk in risks)
        for stored in to_rewrite:
            spec, labels, annotations = (
                without_marker(stored.spec),
                our_keys(stored.labels),
                our_keys(stored.annotations),
            )
            wanted = Resource(POLICY, stored.name, spec, labels=labels, annotations=annotations)
            change = Change(changes[0].network, RETRY, wanted, stored, nodes=[node])
            yield from Rollout(context, change, self._slots, context.progress.now()).apply_again()

    def _on_its_node(self, change: Change) -> Change:
        """The shared policy as it is stored, to be awaited there and tried again if it fails."""
        name = change.resource.object_key
        stored = self._context.cluster.objects[POLICY].get(name)
        if stored is None:
            raise RunError(Finding("object-differs", f"Policy {name} is missing", node=change.resource.node))
        spec = plain_spec(stored)
        wanted = Resource(POLICY, name, spec, labels=our_keys(stored.labels), annotations=our_keys(stored.annotations))
        return Change(change.network, KEEP, wanted, stored, nodes=change.nodes)
