"""Objects that are written or deleted at once, and then awaited."""

from __future__ import annotations

from collections.abc import Callable

from .._base.names import join_names
from .._objects.cluster import Cluster
from .._objects.resources import ADDITIONAL_NETWORK, ADVERTISEMENT, PEERING
from .._plan.changes import KEEP, Change
from .._plan.namespace_swap import with_both_namespaces
from .._readiness.advertisements import withdrawal_blockers
from .._readiness.blockers import Blocker, Read
from .._readiness.networks import creation_blockers
from .._readiness.object_types import READINESS, deletion_blockers, object_blockers
from .context import Context


def announce(context: Context, title: str, changes: list[Change]) -> None:
    if changes:
        context.progress.say(f"{title}: {join_names(change.network.name for change in changes)}")


def write_objects(context: Context, title: str, changes: list[Change]) -> None:
    writes = [change for change in changes if change.wanted and (change.action != KEEP or change.recreate)]
    announce(context, title, writes)
    for change in {change.resource.path: change for change in writes}.values():
        _select_both_namespaces(context, change)
        context.writer.write(change.resource, context.cluster)


def _select_both_namespaces(context: Context, change: Change) -> None:
    if network := with_both_namespaces(change, context.cluster):
        context.writer.write(network, context.cluster)
        context.waiter.wait_for(lambda: creation_blockers(network.name, context.cluster))


def await_objects(context: Context, changes: list[Change]) -> None:
    _await(
        context,
        [change for change in changes if change.resource.kind in READINESS],
        lambda change, cluster: object_blockers(change.subject, cluster),
    )


def delete_objects(context: Context, title: str, changes: list[Change]) -> None:
    stored = [change for change in changes if change.stored]
    announce(context, title, stored)
    for change in stored:
        context.writer.delete(change.resource, context.cluster)
    # An entry is no object of its own: it has gone with the write.
    objects = [change for change in stored if change.resource.kind != ADDITIONAL_NETWORK]
    _await(context, objects, lambda change, cluster: deletion_blockers(change.resource, cluster))
    _await_withdrawal(context, [change.resource.name for change in changes if change.resource.kind == ADVERTISEMENT])


def _await_withdrawal(context: Context, advertisements: list[str]) -> None:
    """The routes outlive an advertisement for as long as the copies that OVN generated for it."""
    if not advertisements:
        return
    context.reader.refresh([Read(PEERING)])
    context.waiter.wait_for(
        lambda: [blocker for name in advertisements for blocker in withdrawal_blockers(name, context.cluster)]
    )


def _await(context: Context, changes: list[Change], blockers_of: Callable[[Change, Cluster], list[Blocker]]) -> None:
    if context.writer.changed:
        context.reader.refresh(Read(change.resource.kind, change.resource.key) for change in changes)
    context.waiter.wait_for(lambda: [blocker for change in changes for blocker in blockers_of(change, context.cluster)])
