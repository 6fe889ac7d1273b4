"""Brings one policy to its nodes: wait for the VRF, write, see it applied, try again where that can help."""

from __future__ import annotations

from collections.abc import Collection, Generator
from functools import partial

from .._base.findings import Finding, RunError
from .._kube.client import ApiError
from .._kube.writer import is_busy
from .._nmstate.state import read_desired
from .._objects.compare import is_current, same_spec, with_marker
from .._objects.omissions import as_sent
from .._objects.resources import ENACTMENT, NODE_STATE, POLICY, Resource, desired_of
from .._objects.status import Phase
from .._plan.changes import Change
from .._plan.floating import protected
from .._readiness import failures
from .._readiness.blockers import Blocker, Persistence, Read
from .._readiness.policies import (
    SLOT_LEAKED,
    current_enactment,
    is_applying,
    leftover_blockers,
    needs_new_generation,
    policy_blockers,
    subject,
    vrf_blockers,
)
from .context import Context
from .waiting import Task
from .write_slots import WriteSlots

_TAMPERED = "object-differs"
# Heartbeats count whole seconds. Writing no sooner than this after the last one makes the next differ from it.
_HEARTBEAT_SECONDS = 1.05


class Rollout:
    def __init__(self, context: Context, change: Change, slots: WriteSlots, last_read: float) -> None:
        self._context = context
        self._slots = slots
        self._change = change
        self._nodes = change.nodes
        self._last_read = last_read
        self._attempts = 0
        self._conditions_before: dict[str, tuple[Phase, str, str]] = {}
        self._written_at = 0.0
        self._proved = True
        self._last_reset = ""
        self._reset_at = float("-inf")

    def undo(self) -> Task:
        if self._change.removal:
            yield from self._apply(self._change.removal)

    def settle(self) -> Task:
        """Removals are forgotten only once every node has been seen without them."""
        if self._change.wanted and self._proved:
            yield from self._apply(self._change.wanted)

    def apply_again(self) -> Task:
        """Writes the stored policy under a new generation, which leaves out what a floating address is on."""
        yield from self._write(self._change.resource, again=True)
        yield from self.settle()

    def delete(self) -> Task:
        if self._change.wanted is None and self._proved and self._context.cluster.stored(self._change.resource):
            yield from self._delete(self._change.resource)

    def _apply(self, policy: Resource) -> Task:
        waiter = self._context.waiter
        yield from self._await_vrfs(policy)
        queued = [Blocker("other policies to be applied", Finding("policy-not-attempted", "It had no turn"))]
        while not waiter.halted:
            if self._slots.take(policy.node):
                return (yield from self._in_slot(self._apply_now(policy), policy.node))
            yield queued

    def _in_slot(self, task: Task, node: str) -> Task:
        """Gives the slot back once the handlers are done, so that one report of a node can show many policies."""
        try:
            while (blockers := next(task, None)) and not all(map(_awaits_report, blockers)):
                yield blockers
        finally:
            self._slots.release(node)
        if blockers:
            yield blockers
            yield from task

    def _apply_now(self, policy: Resource) -> Task:
        context, waiter = self._context, self._context.waiter
        policy = self._as_of_now(policy)
        stored = context.cluster.stored(policy)
        if not (stored and is_current(policy, stored)):
            yield from self._write(policy)
        elif needs_new_generation(stored, blockers := self._status(stored), context.cluster):
            if any(blocker.persistence != Persistence.TRANSIENT for blocker in blockers):
                self._spend_attempt(blockers)
            yield from self._write(policy, again=True)
        while blockers := (yield from waiter.until(partial(self._blockers, policy))):
            self._last_read = context.progress.now()
            yield from self._prepare_retry(policy, blockers)
            policy = self._as_of_now(policy)
            yield from self._write(policy, again=True)
        self._last_read = context.progress.now()
        nodes = context.cluster.nodes
        self._proved = all(nodes[name].is_reachable for name in self._nodes if name in nodes)

    def _await_vrfs(self, policy: Resource) -> Task:
        desired, context = read_desired(desired_of(policy)), self._context
        yield from context.waiter.require(
            lambda: [] if context.waiter.halted else vrf_blockers(desired, self._nodes, context.cluster)
        )

    def _blockers(self, policy: Resource) -> list[Blocker]:
        if not self._nodes:
            return []
        stored = self._context.cluster.stored(policy)
        if stored is None or not same_spec(policy, stored):
            message = f"Someone else {'edited' if stored else 'deleted'} {subject(policy)} during the run"
            return [
                Blocker(
                    subject(policy), Finding(_TAMPERED, message, node=policy.node), persistence=Persistence.PERMANENT
                )
            ]
        return self._status(stored, self._stale_nodes(stored))

    def _as_of_now(self, policy: Resource) -> Resource:
        return policy

    def _status(self, stored: Resource, stale: Collection[str] = ()) -> list[Blocker]:
        return policy_blockers(stored, self._nodes, self._context.cluster, stale)

    def _stale_nodes(self, stored: Resource) -> list[str]:
        """Handler v0.85 takes up a new generation a moment before it clears the old conditions."""
        if self._context.progress.now() - self._written_at > self._context.waiter.grace:
            return []
        for node, conditions in list(self._conditions_before.items()):
            enactment = current_enactment(stored, node, self._context.cluster)
            if enactment and enactment.conditions != conditions:
                del self._conditions_before[node]
        return list(self._conditions_before)

    def _prepare_retry(self, policy: Resource, blockers: list[Blocker]) -> Task:
        context = self._context
        ended = [blocker for blocker in blockers if blocker.persistence != Persistence.TRANSIENT]
        codes = {blocker.finding.code for blocker in ended}
        if context.waiter.halted or not self._may_try_again(policy, codes):
            raise _failure(ended)
        self._spend_attempt(ended)
        if codes == {SLOT_LEAKED}:
            yield from self._delete(policy)
        backoff = min(10.0 * self._attempts, context.options.patience / 30)
        yield from context.waiter.pause(backoff, Blocker(f"another attempt at {subject(policy)}", ended[0].finding))
        yield from self._await_vrfs(policy)

    def _may_try_again(self, policy: Resource, codes: set[str]) -> bool:
        if "no-handler-on-node" in codes:
            return False
        if codes == {SLOT_LEAKED} and not self._may_recreate(policy):
            return False
        if _TAMPERED in codes:
            return True  # whatever failed was someone else's spec
        enactments = self._context.cluster.enactments.get(policy.name, {}).values()
        return all(failures.may_pass(enactment.message) for enactment in enactments if enactment.phase == Phase.FAILED)

    def _may_recreate(self, policy: Resource) -> bool:
        """Recreating applies the policy again on all its nodes, which for one node is no more than a retry."""
        options = self._context.options
        return options.may_delete and (bool(policy.node) or SLOT_LEAKED in options.accept)

    def _spend_attempt(self, blockers: list[Blocker]) -> None:
        ended = [blocker for blocker in blockers if blocker.persistence != Persistence.TRANSIENT]
        if self._attempts >= self._context.options.retries:
            raise _failure(ended)
        self._attempts += 1
        for finding in (blocker.finding for blocker in ended):
            retried = Finding("policy-retried", finding.message, node=finding.node)
            self._context.findings.append(finding if finding.code == "policy-not-attempted" else retried)
        first = ended[0].finding
        self._context.progress.say(f"{first.node or self._change.network.name}: {first.message}. Trying again.")

    def _write(self, policy: Resource, again: bool = False) -> Task:
        context = self._context
        if context.cluster.stored(policy) is None:
            yield from context.waiter.require(lambda: leftover_blockers(policy, self._nodes, context.cluster))
        elif self._nodes:
            remaining = self._last_read + _HEARTBEAT_SECONDS - context.progress.now()
            yield from context.waiter.pause(remaining, self._busy_blocker(policy)._replace(reads=()))
        stuck = yield from self._send_when_idle(policy, again)
        if stuck:
            if not self._may_recreate(policy):
                raise _failure(stuck)
            yield from self._delete(policy)
            self._send(policy, again=False)

    def _send_when_idle(self, policy: Resource, again: bool) -> Generator[list[Blocker], None, list[Blocker]]:
        def attempt() -> list[Blocker]:
            try:
                self._send(policy, again)
            except ApiError as error:
                if not is_busy(error):
                    raise
                # With no node to wait for, a later run will do.
                return [self._busy_blocker(policy)] if self._nodes else []
            return []

        return (yield from self._context.waiter.until(attempt))

    def _busy_blocker(self, policy: Resource) -> Blocker:
        awaited = f"the earlier rollout of {subject(policy)} to end"
        reads = (Read(ENACTMENT, policy.name), Read(POLICY, policy.name, rarely=True))
        if is_applying(policy, self._context.cluster):
            finding = Finding("policy-not-applied", f"Nodes are still applying {subject(policy)}", node=policy.node)
            return Blocker(awaited, finding, reads)
        if self._is_being_passed_over(policy):
            message = f"The handlers of other nodes keep resetting the status of {subject(policy)}"
            finding = Finding("policy-not-applied", message, node=policy.node)
            return Blocker(awaited, finding, (*reads, Read(POLICY, policy.name)))
        message = f"Edits of {subject(policy)} are refused as in progress while no node is applying it"
        return Blocker(awaited, Finding(SLOT_LEAKED, message, node=policy.node), reads, Persistence.SUSPECT)

    def _is_being_passed_over(self, policy: Resource) -> bool:
        """Each handler blanks the status while it looks at a policy, and edits are refused meanwhile."""
        stored, now = self._context.cluster.stored(policy), self._context.progress.now()
        if stored and stored.version != self._last_reset and stored.condition("Progressing").get("status") != "True":
            self._last_reset, self._reset_at = stored.version, now
        return now - self._reset_at < self._context.waiter.grace

    def _send(self, policy: Resource, again: bool) -> None:
        cluster = self._context.cluster
        stored = cluster.stored(policy)
        is_same = stored is not None and same_spec(policy, stored)
        if stored and is_same and not again:
            # Where only labels differ, the spec is sent as it is stored, so that no node applies it again.
            policy = as_sent(
                Resource(POLICY, policy.name, stored.spec, "", policy.labels, policy.annotations), stored.omitted
            )
        else:
            if stored and is_same:
                versions = [cluster.nodes[name].nmstate_version for name in self._nodes if name in cluster.nodes]
                policy = with_marker(policy, stored.generation, min(filter(None, versions), default=()))
            policy, risks = protected(policy, self._nodes, cluster)
            self._context.require(risk.finding for risk in risks)
        before = {node: enactment.conditions for node, enactment in cluster.enactments.get(policy.name, {}).items()}
        written = self._context.writer.write(policy, cluster)
        self._conditions_before = before if stored and written.generation != stored.generation else {}
        self._written_at = self._context.progress.now()

    def _delete(self, policy: Resource) -> Task:
        context = self._context
        context.writer.delete(policy, context.cluster)
        yield from context.waiter.require(lambda: leftover_blockers(policy, self._nodes, context.cluster))


def _awaits_report(blocker: Blocker) -> bool:
    return bool(blocker.reads) and blocker.reads[0].kind == NODE_STATE


def _failure(blockers: list[Blocker]) -> RunError:
    findings = [blocker.finding for blocker in blockers]
    if all(finding.code == "policy-not-attempted" for finding in findings):
        findings = [Finding("policy-not-applied", finding.message, node=finding.node) for finding in findings]
    return RunError(*findings)
