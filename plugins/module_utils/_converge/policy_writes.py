"""Sends one stored policy to the API server, at a moment at which nmstate's webhook and handlers can take it."""

from __future__ import annotations

from collections.abc import Sequence

from .._base.findings import Finding, RunError
from .._kube.client import ApiError
from .._kube.writer import is_busy
from .._objects.compare import same_spec, with_marker
from .._objects.omissions import as_sent
from .._objects.resources import ENACTMENT, POLICY, Resource
from .._objects.status import Phase
from .._plan.floating import protected
from .._readiness.blockers import Blocker, Persistence, Read
from .._readiness.policies import (
    SLOT_LEAKED,
    current_enactment,
    is_applying,
    is_between_nodes,
    leftover_blockers,
    subject,
)
from .context import Context
from .waiting import Task

# Heartbeats count whole seconds. Writing no sooner than this after the last one makes the next differ from it.
HEARTBEAT_SECONDS = 1.05


class PolicyWriter:
    def __init__(self, context: Context, last_read: float) -> None:
        self._context = context
        self._last_read = last_read
        self._conditions_before: dict[str, tuple[Phase, str, str]] = {}
        self._written_at = 0.0
        self._last_reset = ""
        self._reset_at = float("-inf")

    def note_reading(self) -> None:
        """Note that the policy's enactments have just been read."""
        self._last_read = self._context.progress.now()

    def write(self, policy: Resource, nodes: Sequence[str], again: bool = False) -> Task:
        """Write the policy once the webhook accepts it. With `again`, an unchanged spec still gets a new generation."""
        context = self._context
        if context.cluster.stored(policy) is None:
            yield from self._await_enactments_gone(policy, nodes)
        elif nodes:
            remaining = self._last_read + HEARTBEAT_SECONDS - context.progress.now()
            yield from context.waiter.pause(remaining, self._busy_blocker(policy)._replace(reads=()))
        stuck = yield from context.waiter.until(lambda: self._send_unless_busy(policy, nodes, again))
        if stuck:
            if not self.may_recreate(policy):
                raise failure_from(stuck)
            yield from self.delete_to_recreate(policy, nodes)
            self._send(policy, nodes, again=False)

    def delete(self, policy: Resource, nodes: Sequence[str]) -> Task:
        self._context.writer.delete(policy, self._context.cluster)
        yield from self._await_enactments_gone(policy, nodes)

    def delete_to_recreate(self, policy: Resource, nodes: Sequence[str]) -> Task:
        """Delete the policy so that it can be recreated.

        Only that frees a leaked slot, because nmstate refuses edits while a node waits for one.
        """
        try:
            yield from self.delete(policy, nodes)
        except ApiError as error:
            if not error.is_forbidden:
                raise
            message = (
                f"Nodes wait for a rollout slot of {subject(policy)} that no node is using, and the user may not "
                "recreate the policy"
            )
            fix = "Run apply, or bind this release's RBAC roles, which allow deleting a policy."
            raise RunError(Finding(SLOT_LEAKED, message, fix, node=policy.node, is_fatal=True)) from None

    def may_recreate(self, policy: Resource) -> bool:
        """Return whether the policy may be deleted and created again. All its nodes then apply it again."""
        return bool(policy.node) or SLOT_LEAKED in self._context.options.accept

    def stale_nodes(self, stored: Resource) -> tuple[str, ...]:
        """Return the nodes that still show the last generation's conditions. Handler v0.85 clears them late."""
        context = self._context
        if context.progress.now() - self._written_at > context.waiter.grace:
            return ()
        for node, conditions in list(self._conditions_before.items()):
            enactment = current_enactment(stored, node, context.cluster)
            if enactment and enactment.conditions != conditions:
                del self._conditions_before[node]
        return tuple(self._conditions_before)

    def _await_enactments_gone(self, policy: Resource, nodes: Sequence[str]) -> Task:
        context = self._context
        return context.waiter.require(lambda: leftover_blockers(policy, nodes, context.cluster))

    def _send_unless_busy(self, policy: Resource, nodes: Sequence[str], again: bool) -> list[Blocker]:
        try:
            self._send(policy, nodes, again)
        except ApiError as error:
            if not is_busy(error):
                raise
            return [self._busy_blocker(policy)] if nodes else []  # with no node to wait for, a later run will do
        return []

    def _send(self, policy: Resource, nodes: Sequence[str], again: bool) -> None:
        context = self._context
        cluster = context.cluster
        stored = cluster.stored(policy)
        enactments = cluster.enactments.get(policy.name, {})
        before = {node: enactment.conditions for node, enactment in enactments.items()}
        written = context.writer.write(self._as_sent(policy, stored, nodes, again), cluster)
        is_new_generation = stored is not None and written.generation != stored.generation
        self._conditions_before = before if is_new_generation else {}
        self._written_at = context.progress.now()

    def _as_sent(self, policy: Resource, stored: Resource | None, nodes: Sequence[str], again: bool) -> Resource:
        cluster = self._context.cluster
        if stored and same_spec(policy, stored):
            if not again:
                # Only labels or annotations differ. The spec goes as it is stored, so that no node applies it again.
                unchanged = Resource(POLICY, policy.name, stored.spec, "", policy.labels, policy.annotations)
                return as_sent(unchanged, stored.omitted)
            versions = [cluster.nodes[name].nmstate_version for name in nodes if name in cluster.nodes]
            policy = with_marker(policy, stored.generation, min(filter(None, versions), default=()))
        sent, risks = protected(policy, nodes, cluster)
        self._context.require(risk.finding for risk in risks)
        return sent

    def _busy_blocker(self, policy: Resource) -> Blocker:
        awaited = f"the earlier rollout of {subject(policy)} to end"
        reads = (Read(ENACTMENT, policy.name), Read(POLICY, policy.name, rarely=True))
        cluster = self._context.cluster
        if is_applying(policy, cluster) or is_between_nodes(cluster.stored(policy) or policy, cluster):
            finding = Finding("policy-not-applied", f"Nodes are still applying {subject(policy)}", node=policy.node)
            return Blocker(awaited, finding, reads)
        if self._is_status_being_reset(policy):
            message = f"The handlers of other nodes keep resetting the status of {subject(policy)}"
            finding = Finding("policy-not-applied", message, node=policy.node)
            return Blocker(awaited, finding, (*reads, Read(POLICY, policy.name)))
        message = f"Edits of {subject(policy)} are refused as in progress while no node is applying it"
        return Blocker(awaited, Finding(SLOT_LEAKED, message, node=policy.node), reads, Persistence.SUSPECT)

    def _is_status_being_reset(self, policy: Resource) -> bool:
        """Return whether a handler has lately blanked the status, as each does on reading a policy. Edits then fail."""
        stored = self._context.cluster.stored(policy)
        now = self._context.progress.now()
        if stored and stored.version != self._last_reset and stored.condition("Progressing").get("status") != "True":
            self._last_reset = stored.version
            self._reset_at = now
        return now - self._reset_at < self._context.waiter.grace


def failure_from(blockers: list[Blocker]) -> RunError:
    """Return the error for the blockers. policy-not-attempted is only a warning, so it cannot be the only cause."""
    findings = [blocker.finding for blocker in blockers]
    if all(finding.code == "policy-not-attempted" for finding in findings):
        findings = [Finding("policy-not-applied", finding.message, node=finding.node) for finding in findings]
    return RunError(*findings)
