"""Brings one stored policy to its nodes: wait for the VRF, write, see it applied, and try again where that can help."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import replace
from functools import partial

from .._base.findings import Finding
from .._layouts.registry import layout_of
from .._layouts.requests import PolicyEdit
from .._objects.compare import is_current, same_spec
from .._objects.resources import NODE_STATE, Resource
from .._objects.status import Phase
from .._plan.changes import DELETE
from .._readiness import failures
from .._readiness.blockers import Blocker, Persistence
from .._readiness.leases import BAD_LEASE
from .._readiness.policies import SLOT_LEAKED, needs_new_generation, policy_blockers, subject
from .._schedule.steps import ApplyPolicy, DropPolicy
from .context import Context
from .policy_writes import PolicyWriter, failure_from
from .vrf_wait import await_first_vrf, lacks_vrf
from .waiting import Task
from .write_slots import WriteSlots

_TAMPERED = "object-differs"
_QUEUED = Blocker(
    "other policies to be applied", Finding("policy-not-attempted", "The run ended before it reached this node")
)


class Rollouts:
    """Keeps one Rollout for each stage and stored policy, so that attempts are counted across its steps."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._slots = WriteSlots()
        self._stage = ""
        self._stage_began = 0.0
        self._by_object: dict[tuple[str, str], Rollout] = {}

    def enter_stage(self, stage: str) -> None:
        if stage != self._stage:
            self._stage = stage
            self._stage_began = self._context.progress.now()

    def of(self, edit: PolicyEdit) -> Rollout:
        key = (self._stage, edit.model.object_key)
        if key not in self._by_object:
            self._by_object[key] = Rollout(self._context, self._slots, self._stage_began)
        return self._by_object[key]

    def new(self) -> Rollout:
        return Rollout(self._context, self._slots, self._context.progress.now())


class Rollout:
    def __init__(self, context: Context, slots: WriteSlots, last_read: float) -> None:
        self._context = context
        self._slots = slots
        self._writer = PolicyWriter(context, last_read)
        self._nodes: tuple[str, ...] = ()
        self._attempts = 0
        self._was_seen_everywhere = True
        self._parts: dict[str, Resource] = {}  # as last stored; a bundle that is made again gets them back
        self._sent: set[str] = set()  # the edit's policies that the last write has

    def apply(self, step: ApplyPolicy) -> Task:
        """Write the edit and wait for its nodes. A removal stays in the policy until every node has applied it."""
        if not (step.is_removal or self._was_seen_everywhere):
            return
        self._nodes = step.nodes
        edit = step.edit
        while True:
            yield from self._apply_in_turn(edit)
            unsent = tuple(part for part in edit.written if part.name not in self._sent)
            edit = replace(edit, written=unsent)
            if not edit.written or self._context.waiter.halted:
                return

    def apply_again(self, policy: Resource, nodes: tuple[str, ...]) -> Task:
        yield from self._writer.write(policy, nodes, again=True)
        yield from self.apply(ApplyPolicy(PolicyEdit(policy, (policy,)), nodes, write=None))

    def drop(self, step: DropPolicy) -> Task:
        model = step.edit.model
        stored = self._context.cluster.stored_object(model)
        if stored is None or not self._was_seen_everywhere:
            return
        staying = step.edit.applied_to(self._stored_parts(model))
        if step.write.request.verb == DELETE:
            yield from self._writer.delete(stored, step.nodes)
            self._parts = {}
        else:
            yield from self._writer.write(layout_of(model).stored_form(list(staying.values()), model), step.nodes)

    def _apply_in_turn(self, edit: PolicyEdit) -> Task:
        waiter = self._context.waiter
        node = edit.model.node
        yield from await_first_vrf(self._context, edit.written, self._nodes)
        while not waiter.halted:
            if self._slots.take(node):
                return (yield from self._in_slot(self._apply_now(edit), node))
            yield [_QUEUED]

    def _in_slot(self, task: Task, node: str) -> Task:
        """Run the task, and release its slot once the handlers are done. One report can then show many policies."""
        try:
            while (blockers := next(task, None)) and not all(map(_awaits_report, blockers)):
                yield blockers
        finally:
            self._slots.release(node)
        if blockers:
            yield blockers
            yield from task

    def _apply_now(self, edit: PolicyEdit) -> Task:
        context = self._context
        policy = self._body(edit)
        stored = context.cluster.stored(policy)
        if not (stored and same_spec(policy, stored)):
            yield from self._writer.write(policy, self._nodes)
        elif needs_new_generation(stored, blockers := self._status(edit, stored), context.cluster):
            if _ended(blockers):
                self._spend_attempt(policy, _ended(blockers))
            yield from self._writer.write(policy, self._nodes, again=True)
        elif not is_current(policy, stored):
            yield from self._writer.write(policy, self._nodes)  # only labels or annotations, which no node applies
        while blockers := (yield from self._await_outcome(edit, policy)):
            self._writer.note_reading()
            yield from self._prepare_retry(edit, policy, _ended(blockers))
            policy = self._body(edit)
            yield from self._writer.write(policy, self._nodes, again=True)
        self._writer.note_reading()
        nodes = context.cluster.nodes
        self._was_seen_everywhere = all(nodes[name].is_reachable for name in self._nodes if name in nodes)

    def _await_outcome(self, edit: PolicyEdit, policy: Resource) -> Generator[list[Blocker], None, list[Blocker]]:
        waiter = self._context.waiter
        blockers = partial(self._blockers, edit, policy)
        return waiter.until(waiter.news.for_policy(blockers, policy.object_key, self._nodes))

    def _stored_parts(self, model: Resource) -> dict[str, Resource]:
        if parts := self._context.cluster.parts(model.object_key):
            self._parts = {part.name: part for part in parts}
        return self._parts

    def _body(self, edit: PolicyEdit) -> Resource:
        """Return the object to write now. In a bundle, one policy whose VRF the node lacks would fail them all."""
        layout = layout_of(edit.model)
        if not layout.holds_several:
            self._sent = {part.name for part in edit.written}
            return layout.stored_form(edit.written, edit.model)
        stored = self._stored_parts(edit.model)
        ready = tuple(part for part in edit.written if not self._lacks_vrf(part))
        waiting = {name for name, part in stored.items() if self._lacks_vrf(part)}
        parts = replace(edit, written=ready, inactive=edit.inactive | waiting).applied_to(stored)
        self._sent = {part.name for part in ready}
        return layout.stored_form(list(parts.values()), edit.model)

    def _lacks_vrf(self, policy: Resource) -> bool:
        return lacks_vrf(policy, self._nodes, self._context.cluster)

    def _blockers(self, edit: PolicyEdit, policy: Resource) -> list[Blocker]:
        if not self._nodes:
            return []
        stored = self._context.cluster.stored(policy)
        if stored and same_spec(policy, stored):
            return self._status(edit, stored, self._writer.stale_nodes(stored))
        message = f"Someone else {'edited' if stored else 'deleted'} {subject(policy)} during the run"
        finding = Finding(_TAMPERED, message, node=policy.node)
        return [Blocker(subject(policy), finding, persistence=Persistence.PERMANENT)]

    def _status(self, edit: PolicyEdit, stored: Resource, stale: tuple[str, ...] = ()) -> list[Blocker]:
        """Return the blockers. A bundle is judged by the written members, so that findings name their networks."""
        judged = [stored]
        if layout_of(edit.model).holds_several:
            active = [part for part in self._stored_parts(edit.model).values() if not part.is_inactive]
            sent = [part for part in active if part.name in self._sent]
            judged = sent or active
        cluster = self._context.cluster
        return [blocker for part in judged for blocker in policy_blockers(part, self._nodes, cluster, stale)]

    def _prepare_retry(self, edit: PolicyEdit, policy: Resource, ended: list[Blocker]) -> Task:
        context = self._context
        codes = {blocker.finding.code for blocker in ended}
        if context.waiter.halted or not self._may_try_again(policy, codes):
            raise failure_from(ended)
        self._spend_attempt(policy, ended)
        if codes == {SLOT_LEAKED}:
            yield from self._writer.delete_to_recreate(policy, self._nodes)
        backoff = min(10.0 * self._attempts, context.options.patience / 30)
        yield from context.waiter.pause(backoff, Blocker(f"another attempt at {subject(policy)}", ended[0].finding))
        yield from await_first_vrf(context, edit.written, self._nodes)

    def _may_try_again(self, policy: Resource, codes: set[str]) -> bool:
        if "no-handler-on-node" in codes or BAD_LEASE in codes:
            return False
        if codes == {SLOT_LEAKED} and not self._writer.may_recreate(policy):
            return False
        if _TAMPERED in codes:
            return True  # whatever failed was someone else's spec
        enactments = self._context.cluster.enactments.get(policy.name, {}).values()
        errors = [enactment.message for enactment in enactments if enactment.phase == Phase.FAILED]
        return all(map(failures.is_transient, errors))

    def _spend_attempt(self, policy: Resource, ended: list[Blocker]) -> None:
        context = self._context
        if self._attempts >= context.options.retries:
            raise failure_from(ended)
        self._attempts += 1
        for finding in (blocker.finding for blocker in ended):
            retried = Finding("policy-retried", finding.message, node=finding.node)
            context.findings.append(finding if finding.code == "policy-not-attempted" else retried)
        first = ended[0].finding
        context.progress.say(f"{first.node or policy.name}: {first.message}. Trying again.")


def _ended(blockers: list[Blocker]) -> list[Blocker]:
    return [blocker for blocker in blockers if blocker.persistence != Persistence.TRANSIENT]


def _awaits_report(blocker: Blocker) -> bool:
    return blocker.awaits(NODE_STATE)
