"""A stage that changes nodes, batch by batch."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from .._base.findings import RunError
from .._base.names import join_names
from .._objects.cluster import Cluster
from .._objects.resources import NODE, NODE_STATE
from .._objects.stages import STAGES
from .._plan.batches import in_order, node_batches
from .._plan.blockers import Read
from .._plan.changes import KEEP, UPDATE, Change, Plan
from .._plan.followers import with_followers
from .._plan.policy_readiness import reach_blockers
from .._plan.resumption import Resumption, resumption
from .context import Context
from .failure_check import examine, remember
from .hooks import Batch, BatchHook, EarlierWork
from .options import RolloutOptions
from .rollout import Rollout
from .waiting import Task
from .write_slots import WriteSlots


def arrange(
    plan: Plan, title: str, changes: list[Change], followers: list[Change], cluster: Cluster, options: RolloutOptions
) -> tuple[list[Change], Resumption, Iterator[Batch]]:
    """The stage's work in order, where an earlier run left it, and its batches."""
    work = with_followers(in_order(changes), in_order(followers), plan, cluster)
    active = [change for change in work if change.wanted or change.removal]
    resumed = resumption(changes + followers, active, plan, cluster)
    return work, resumed, _batches(plan, title, active, resumed.leaders, cluster, options)


def change_nodes(
    context: Context, plan: Plan, title: str, changes: list[Change], followers: list[Change], hooks: Sequence[BatchHook]
) -> None:
    """`followers` are policies of later stages that go with these, node by node."""
    work, (leaders, sessions), batches = arrange(plan, title, changes, followers, context.cluster, context.options)
    if not work:
        return
    slots = WriteSlots()
    rollouts = {id(change): Rollout(context, change, slots, context.progress.now()) for change in work}
    earlier: EarlierWork | None = EarlierWork(plan, _done_already(changes + followers, work), sessions)
    for batch in batches:
        if earlier and _goes_further(batch, leaders):
            for hook in hooks:
                hook.before_going_further(earlier)
            earlier = None
        _run_batch(context, batch, rollouts, hooks)
    # Only now is everything that a policy hands over declared by another.
    context.waiter.run(rollout.delete() for rollout in rollouts.values())


def _goes_further(batch: Batch, leaders: set[str]) -> bool:
    return any(node not in leaders for change in batch.changes for node in change.nodes)


def _done_already(changes: list[Change], work: list[Change]) -> list[Change]:
    """The policies that need no work, of networks that have one to create or update."""
    busy = {change.network.identity for change in work if change.action == UPDATE or change.stored is None}
    to_do = {id(change) for change in work}
    return [change for change in changes if change.network.identity in busy and id(change) not in to_do]


def _batches(
    plan: Plan, title: str, changes: list[Change], leaders: set[str], cluster: Cluster, options: RolloutOptions
) -> Iterator[Batch]:
    for is_per_node, group in itertools.groupby(changes, key=lambda change: bool(change.resource.node)):
        if is_per_node:
            batches = node_batches(list(group), options.batch, cluster, leaders, options.batch_by, options.order)
        else:
            # The handler paces a policy for many nodes by itself, so each such policy is one batch.
            batches = [{"": [change]} for change in group]
        for number, queues in enumerate(batches, start=1):
            yield Batch(plan, title, number, len(batches), list(queues.values()))


def await_changed_nodes(context: Context) -> None:
    """A node goes NotReady well after the change that cut it off, and that change must then reach no other."""
    context.waiter.wait_for(
        lambda: [blocker for name in context.earlier for blocker in reach_blockers(name, context.cluster)]
    )


def _run_batch(context: Context, batch: Batch, rollouts: dict[int, Rollout], hooks: Sequence[BatchHook]) -> None:
    context.reader.refresh(Read(NODE, name) for name in context.earlier)
    await_changed_nodes(context)
    context.progress.say(f"{batch.title}, batch {batch.number} of {batch.total}: {join_names(batch.nodes)}")
    # The first reading may be many minutes old, and a node may have rebooted since.
    context.reader.refresh(Read(NODE_STATE, node) for change in batch.changes for node in change.nodes)
    for hook in hooks:
        hook.before(batch)
    _apply_batch(context, batch, rollouts)
    for hook in hooks:
        hook.after(batch)


def _apply_batch(context: Context, batch: Batch, rollouts: dict[int, Rollout]) -> None:
    writes = [change for change in batch.changes if change.action != KEEP]
    before = remember(context, writes)
    try:
        context.waiter.run(_apply_queue(context, queue, rollouts) for queue in batch.queues)
    except RunError as error:
        raise RunError(*error.findings, *examine(context, writes, before, error.findings)) from None


def _apply_queue(context: Context, queue: list[Change], rollouts: dict[int, Rollout]) -> Task:
    """One node's changes, stage by stage. Uplinks do not depend on each other; host networks may."""
    for _, group in itertools.groupby(sorted(queue, key=_stage_order), key=_stage_order):
        changes = list(group)
        own = [rollouts[id(change)] for change in changes]
        if changes[0].network.has_uplinks:
            for step in (Rollout.undo, Rollout.settle):
                yield from context.waiter.together(map(step, own))
            continue
        for rollout in own:
            yield from rollout.undo()
            yield from rollout.settle()


def _stage_order(change: Change) -> int:
    return STAGES.index(change.stage)
