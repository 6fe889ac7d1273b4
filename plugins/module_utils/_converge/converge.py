"""Carries a plan out: removals through the stages backwards, then the rest forwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .._objects.cluster import Cluster
from .._objects.resources import CUDN, GENERATED_BY_LABEL
from .._objects.stages import STATIC_ROUTES, Mode, Stage
from .._plan.changes import DELETE, KEEP, Change, Plan
from .._plan.followers import followers_of
from .context import Context
from .hooks import Batch, BatchHook
from .node_stage import arrange, change_nodes
from .object_stage import await_objects, delete_objects, write_objects
from .options import RolloutOptions
from .peering_stage import peer_and_advertise, retire_superseded


def converge(context: Context, plan: Plan, hooks: Sequence[BatchHook]) -> None:
    removals, steps = _split(plan)
    for stage, changes in reversed(removals.items()):
        if stage.mode == Mode.NODE_BATCHES:
            change_nodes(context, plan, stage.removal_title, changes, [], hooks)
        else:
            delete_objects(context, stage.removal_title, changes)

    after_advertising: list[Change] = []
    for title, mode in list(steps):
        changes = steps.pop((title, mode))
        if mode == Mode.NODE_BATCHES:
            followers = _take_followers(changes, list(steps.values()), plan, context.cluster)
            change_nodes(context, plan, title, changes, followers, hooks)
        elif mode == Mode.OBJECTS:
            write_objects(context, title, changes)
            after_advertising += _await_what_can_be_ready(context, changes)
        else:
            peer_and_advertise(context, plan, changes)
            await_objects(context, after_advertising)
            retire_superseded(context, plan)
    for hook in hooks:
        hook.after_plan(plan)


def foresee_batches(plan: Plan, cluster: Cluster, options: RolloutOptions) -> list[Batch]:
    """Those that `converge` makes if nothing else changes meanwhile."""
    plan = replace(plan, changes=list(map(replace, plan.changes)))  # arranging them edits their sessions
    removals, steps = _split(plan)
    batches: list[Batch] = []
    for stage, changes in reversed(removals.items()):
        if stage.mode == Mode.NODE_BATCHES:
            batches += arrange(plan, stage.removal_title, changes, [], cluster, options)[-1]
    for title, mode in list(steps):
        changes = steps.pop((title, mode))
        if mode == Mode.NODE_BATCHES:
            followers = _take_followers(changes, list(steps.values()), plan, cluster)
            batches += arrange(plan, title, changes, followers, cluster, options)[-1]
    return batches


def _take_followers(changes: list[Change], later: list[list[Change]], plan: Plan, cluster: Cluster) -> list[Change]:
    """Their writes leave the later steps."""
    followers = followers_of(changes, [change for step in later for change in step], plan, cluster)
    taken = {id(change) for change in followers if change.action != KEEP}
    for step in later:
        step[:] = [change for change in step if id(change) not in taken]
    return followers


def _split(plan: Plan) -> tuple[dict[Stage, list[Change]], dict[tuple[str, Mode], list[Change]]]:
    """The changes of the backward pass by stage, and those of the forward pass by step."""
    removals: dict[Stage, list[Change]] = {}
    steps: dict[tuple[str, Mode], list[Change]] = {}
    for stage, changes in plan.by_stage().items():
        step = steps.setdefault((stage.title, stage.mode), [])
        for change in changes:
            if _goes_first(change, stage):
                removals.setdefault(stage, []).append(change)
            else:
                step.append(change)
    return removals, steps


def _goes_first(change: Change, stage: Stage) -> bool:
    if not stage.removal_title:
        return False
    if GENERATED_BY_LABEL in change.resource.labels:
        return True  # a stuck copy keeps its node's sessions down, which the node stages wait for
    return change.network.absent or (stage.drops_first and change.action == DELETE)


def _await_what_can_be_ready(context: Context, changes: list[Change]) -> list[Change]:
    """Returns the rest. An EVPN network is accepted only with its advertisement, which needs the network."""
    now, later = [], []
    for change in changes:
        if change.resource.kind == CUDN and change.network.handling.awaits_transport:
            later.append(change)
        elif change.stage == STATIC_ROUTES:
            # New routes must run before the nodes change. FRR may be failing for a cause that the peering stage fixes.
            later.append(change)
            now += [change] if change.action != KEEP else []
        else:
            now.append(change)
    await_objects(context, now)
    return later
