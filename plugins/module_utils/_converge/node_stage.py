"""A stage that changes nodes, batch by batch."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from .._base.findings import RunError
from .._base.names import join_names
from .._layouts.bundles import bundle_of
from .._layouts.uplink_labels import changed_label, is_labelling, selecting_label
from .._objects.cluster import Cluster
from .._objects.resources import NODE, NODE_STATE
from .._plan.batches import in_order, node_batches
from .._plan.changes import KEEP, UPDATE, Change, Plan
from .._plan.followers import with_followers
from .._plan.resumption import Resumption, resumption
from .._readiness.blockers import Read
from .._readiness.policies import reach_blockers
from .context import Context
from .failure_check import examine, remember
from .hooks import Batch, BatchHook, EarlierWork
from .options import RolloutOptions
from .queues import Rollouts


def arrange(
    plan: Plan, title: str, changes: list[Change], followers: list[Change], cluster: Cluster, options: RolloutOptions
) -> tuple[list[Change], Resumption, Iterator[Batch]]:
    """The stage's work in order, where an earlier run left it, and its batches."""
    work = with_followers(in_order(changes), in_order(followers), plan, cluster)
    joining = {(change.network.identity, change.resource.node) for change in work if is_labelling(change.resource)}
    active = [each for each in work if _takes_a_turn(each) or (each.network.identity, each.resource.node) in joining]
    resumed = resumption(changes + followers, active, plan, cluster)
    return work, resumed, _batches(plan, title, active, resumed.leaders, cluster, options)


def _takes_a_turn(change: Change) -> bool:
    """Deleting a policy changes no node, but a member leaves its bundle by a write, and a node its gate."""
    return bool(change.wanted or change.removal or bundle_of(change.resource) or changed_label(change.resource))


def change_nodes(
    context: Context, plan: Plan, title: str, changes: list[Change], followers: list[Change], hooks: Sequence[BatchHook]
) -> None:
    """`followers` are policies of later stages that go with these, node by node."""
    work, (leaders, sessions), batches = arrange(plan, title, changes, followers, context.cluster, context.options)
    if not work:
        return
    rollouts = Rollouts(context, work)
    earlier: EarlierWork | None = EarlierWork(plan, _done_already(changes + followers, work), sessions)
    if context.options.order:
        earlier = None  # a revert carries nothing further, and may be what mends the nodes that it comes to last
    for batch in batches:
        if earlier and _goes_further(batch, leaders):
            for hook in hooks:
                hook.before_going_further(earlier)
            earlier = None
        _run_batch(context, batch, rollouts, hooks)
    # Only now is everything that a policy hands over declared by another.
    context.waiter.run(rollout.delete() for rollout in rollouts.all())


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
            batches = _shared_batches(list(group))
        for number, queues in enumerate(batches, start=1):
            yield Batch(plan, title, number, len(batches), list(queues.values()))


def _shared_batches(changes: list[Change]) -> list[dict[str, list[Change]]]:
    """The handler paces a policy for many nodes by itself, so each is one batch. Those that reach none share one."""
    idle = {change.resource.name: [change] for change in changes if selecting_label(change.wanted) and not change.nodes}
    paced = [{"": [change]} for change in changes if change.resource.name not in idle]
    return [idle, *paced] if idle else paced


def await_changed_nodes(context: Context) -> None:
    """A node goes NotReady well after the change that cut it off, and that change must then reach no other."""
    context.waiter.wait_for(
        lambda: [blocker for name in context.earlier for blocker in reach_blockers(name, context.cluster)]
    )


def _run_batch(context: Context, batch: Batch, rollouts: Rollouts, hooks: Sequence[BatchHook]) -> None:
    context.reader.refresh(Read(NODE, name) for name in context.earlier)
    await_changed_nodes(context)
    context.progress.say(
        f"{batch.title}, batch {batch.number} of {batch.total}: {join_names(batch.nodes) or 'no node'}"
    )
    # The first reading may be many minutes old, and a node may have rebooted since.
    context.reader.refresh(Read(NODE_STATE, node) for change in batch.changes for node in change.nodes)
    for hook in hooks:
        hook.before(batch)
    _apply_batch(context, batch, rollouts)
    for hook in hooks:
        hook.after(batch)


def _apply_batch(context: Context, batch: Batch, rollouts: Rollouts) -> None:
    writes = [change for change in batch.changes if change.action != KEEP]
    before = remember(context, writes)
    try:
        context.waiter.run(map(rollouts.apply, batch.queues))
    except RunError as error:
        raise RunError(*error.findings, *examine(context, writes, before, error.findings)) from None
