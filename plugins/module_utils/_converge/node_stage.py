"""A stage that changes nodes, batch by batch."""

from __future__ import annotations

import itertools

from .._base.findings import RunError
from .._base.names import join_names
from .._objects.resources import NODE, NODE_STATE, SESSION
from .._plan.batches import in_order, node_batches
from .._plan.blockers import Read
from .._plan.changes import KEEP, UPDATE, Change, Plan
from .._plan.policy_readiness import reach_blockers
from .context import Context
from .failure_check import examine, remember
from .rollout import Rollout
from .sessions import SessionWatch
from .waiting import Task


def change_nodes(context: Context, plan: Plan, title: str, changes: list[Change]) -> None:
    work = in_order(changes)
    rollouts = {id(change): Rollout(context, change, context.progress.now()) for change in work}
    active = [change for change in work if change.wanted or change.removal]
    if not all(change.network.absent for change in active):
        # What failed its probes on one node must not go on to the next node in the next run.
        busy = {change.network.identity for change in active if change.action == UPDATE or change.stored is None}
        context.pass_probes(
            plan, [each for each in changes if each.network.identity in busy and id(each) not in rollouts]
        )
    for is_per_node, group in itertools.groupby(active, key=lambda change: bool(change.resource.node)):
        # The handler paces a policy for many nodes by itself, so each such policy is one batch.
        run = list(group)
        batches = node_batches(run, context.options.batch, context.cluster) if is_per_node else [{"": [c]} for c in run]
        for number, lanes in enumerate(batches, start=1):
            nodes = [node for name, lane in lanes.items() for node in ([name] if name else lane[0].nodes)]
            context.reader.refresh(Read(NODE, name) for name in context.earlier)
            await_changed_nodes(context)
            context.progress.say(f"{title}, batch {number} of {len(batches)}: {join_names(nodes)}")
            _change_batch(context, list(lanes.values()), rollouts)
            context.pass_probes(plan, [change for lane in lanes.values() for change in lane])
    # Only now is everything that a policy hands over declared by another.
    context.waiter.run(rollout.delete() for rollout in rollouts.values())


def await_changed_nodes(context: Context) -> None:
    """A node goes NotReady well after the change that cut it off, and that change must then reach no other."""
    context.waiter.wait_for(
        lambda: [blocker for name in context.earlier for blocker in reach_blockers(name, context.cluster)]
    )


def _change_batch(context: Context, lanes: list[list[Change]], rollouts: dict[int, Rollout]) -> None:
    changes = [change for lane in lanes for change in lane]
    sessions = [session for change in changes for session in change.sessions]
    # The first reading may be many minutes old, and a node may have rebooted since.
    reads = [Read(NODE_STATE, node) for change in changes for node in change.nodes]
    context.reader.refresh(reads + [Read(SESSION)] * bool(sessions))
    writes = [change for change in changes if change.action != KEEP]
    before = remember(context, writes)
    watch = SessionWatch(context, [each for change in changes if change.disruptive for each in change.sessions])
    try:
        context.waiter.run(_lane(context, [rollouts[id(change)] for change in lane], lane) for lane in lanes)
    except RunError as error:
        raise RunError(*error.findings, *examine(context, writes, before, error.findings)) from None
    if sessions:
        context.reader.refresh([Read(SESSION)])
        watch.wait(sessions)


def _lane(context: Context, rollouts: list[Rollout], changes: list[Change]) -> Task:
    """One node's changes. Uplinks do not depend on each other; host networks may."""
    if changes[0].network.has_uplinks:
        for step in (Rollout.undo, Rollout.settle):
            yield from context.waiter.together(map(step, rollouts))
        return
    for rollout in rollouts:
        yield from rollout.undo()
        yield from rollout.settle()
