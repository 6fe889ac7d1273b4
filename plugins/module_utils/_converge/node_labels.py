"""Sets the uplink labels of a node's shared uplinks, and removes the labels of the uplinks that it leaves."""

from __future__ import annotations

from collections.abc import Generator, Mapping, Sequence

from .._base.findings import Finding, RunError
from .._layouts.requests import PolicyEdit
from .._layouts.uplink_labels import SET, changed_label
from .._objects.compare import as_wanted
from .._objects.resources import ENACTMENT, POLICY
from .._objects.status import Enactment
from .._plan.changes import Change
from .._plan.floating import labelling
from .._readiness.applied_again import applied_again_blockers, enactments_on, successful
from .._readiness.blockers import Blocker, Persistence, Read
from .._schedule.steps import ApplyPolicy, LabelNode
from .context import Context
from .policy_writes import HEARTBEAT_SECONDS
from .rollout import Rollouts
from .vrf_wait import await_first_vrf, lacks_vrf
from .waiting import Task


class NodeLabels:
    """A change of a node's labels makes its handler apply every policy again. So labels are set together, and a node
    is done only when it is through with them all.
    """

    def __init__(self, context: Context, rollouts: Rollouts) -> None:
        self._context = context
        self._rollouts = rollouts
        self._joining = 0  # nodes that have started, and are not yet done
        self._newest = ""  # the last of them, until it has one of its uplinks

    def change(self, step: LabelNode) -> Task:
        return self._join(step) if step.joins else self._leave(step)

    def _leave(self, step: LabelNode) -> Task:
        node = self._context.cluster.nodes.get(step.node)
        if node and (present := step.write.request.body.labels.keys() & node.labels.keys()):
            yield from self._protect_floating_addresses(step, step.write.changes)
            before = yield from self._relabel(step.node, dict.fromkeys(present, ""))
            yield from self._context.waiter.together(map(self._await_applied_again, before))

    def _join(self, step: LabelNode) -> Task:
        """Label the node as its VRFs appear. The label of an uplink whose VRF is late follows in a write of its own."""
        context = self._context
        waiting = list(step.write.changes)
        while waiting and not context.waiter.halted:
            yield from await_first_vrf(context, [change.resource for change in waiting], waiting[0].nodes)
            yield from self._await_turn(len(waiting))
            late = [change for change in waiting if lacks_vrf(change.resource, change.nodes, context.cluster)]
            ready = [change for change in waiting if change not in late]
            if ready and not context.waiter.halted:
                yield from self._join_now(step, ready)
            waiting = late

    def _await_turn(self, policies: int) -> Task:
        """Wait until fewer nodes are joining than there are policies, and each is past its first.

        Each policy is applied by one node at a time. Handlers that meet at one load the API server, and then idle.
        """
        queued = [
            Blocker(
                "other nodes to get their uplinks",
                Finding("policy-not-attempted", "The run ended before it reached this node"),
            )
        ]
        while (self._newest or self._joining >= policies) and not self._context.waiter.halted:
            yield queued

    def _join_now(self, step: LabelNode, changes: list[Change]) -> Task:
        context = self._context
        if step.node not in context.cluster.nodes:
            return
        uplinks = [self._await_uplink(step.node, self._awaiting(change)) for change in changes]
        self._joining += 1
        self._newest = step.node
        try:
            yield from self._protect_floating_addresses(step, changes)
            before = yield from self._relabel(step.node, {changed_label(change.resource): SET for change in changes})
            yield from context.waiter.together([*uplinks, *map(self._await_applied_again, before)])
        finally:
            self._joining -= 1
            self._make_way(step.node)

    def _await_uplink(self, node: str, step: ApplyPolicy) -> Task:
        yield from self._rollouts.new().apply(step)
        self._make_way(node)

    def _make_way(self, node: str) -> None:
        if self._newest == node:
            self._newest = ""

    def _relabel(self, node: str, labels: Mapping[str, str]) -> Generator[list[Blocker], None, list[Enactment]]:
        """Write the labels, and return the node's successful enactments from just before."""
        context = self._context
        context.reader.refresh(Read(ENACTMENT, enactment.policy) for enactment in enactments_on(node, context.cluster))
        before = successful(enactments_on(node, context.cluster))
        if before:
            unlabelled = Finding("policy-not-attempted", "The run ended before it reached this node", node=node)
            yield from context.waiter.pause(HEARTBEAT_SECONDS, Blocker("the node's labels", unlabelled))
        if node in context.cluster.nodes:
            context.writer.label(node, labels, context.cluster)
        return before

    def _await_applied_again(self, before: Enactment) -> Task:
        """Wait until the node has reapplied its policies.

        A policy that gets no slot because of another node leaves this node unchanged.
        """
        context = self._context
        blockers = yield from context.waiter.until(lambda: applied_again_blockers(before, context.cluster))
        if failures := [blocker.finding for blocker in blockers if blocker.persistence == Persistence.PERMANENT]:
            raise RunError(*failures)

    def _awaiting(self, change: Change) -> ApplyPolicy:
        """Return the step that awaits the shared policy on the change's node, and tries it again if it fails there."""
        name = change.resource.object_key
        stored = self._context.cluster.objects[POLICY].get(name)
        if stored is None:
            raise RunError(Finding("object-differs", f"Policy {name} is missing", node=change.resource.node))
        policy = as_wanted(stored)
        return ApplyPolicy(PolicyEdit(policy, (policy,)), change.nodes, write=None)

    def _protect_floating_addresses(self, step: LabelNode, changes: Sequence[Change]) -> Task:
        """Rewrite the policies that would drop a floating address when the node's labels change.

        An address that has moved here since the plan has no rewrite in the schedule, and stops the run.
        """
        context = self._context
        exposed, risks = labelling(step.node, changes, context.cluster)
        scheduled = {write.request.name for write in step.rewrites}
        for policy, own_risks in exposed:
            if policy.name not in scheduled:
                risks += own_risks
        context.require(risk.finding for risk in risks)
        for stored, _risks in exposed:
            if stored.name in scheduled:
                yield from self._rollouts.new().apply_again(as_wanted(stored), (step.node,))
