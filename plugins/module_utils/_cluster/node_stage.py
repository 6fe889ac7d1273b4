"""A stage that changes nodes, batch by batch."""

from __future__ import annotations

from .._model.resources import NODE_STATE, SESSION
from .._plan.batches import node_batches
from .._plan.changes import Change
from .._plan.gaps import Read
from .._report.findings import some
from .context import Context
from .rollout import Rollout
from .sessions import SessionWatch
from .waiting import Task


def change_nodes(context: Context, title: str, changes: list[Change]) -> None:
    batches = node_batches(changes, context.params["batch"], context.cluster)
    started = context.progress.now()
    for number, lanes in enumerate(batches, start=1):
        context.progress.say(f"{title}, batch {number} of {len(batches)}: {some(lanes)}")
        in_batch = [change for lane in lanes.values() for change in lane]
        # The first reading may be many minutes old, and a node may have rebooted since.
        reads = [Read(NODE_STATE, node) for change in in_batch for node in change.nodes]
        context.reader.refresh(reads + [Read(SESSION) for change in in_batch if change.sessions])
        watch = SessionWatch(context, [each for change in in_batch if change.disruptive for each in change.sessions])
        context.waiter.run(_lane(context, lane, started) for lane in lanes.values())
        sessions = [session for change in in_batch for session in change.sessions]
        if sessions:
            context.reader.refresh([Read(SESSION)])
            watch.wait(sessions)


def _lane(context: Context, changes: list[Change], started: float) -> Task:
    """One node's changes. Removals come first and free what others take; policies go last, once nothing needs them."""
    rollouts = [Rollout(context, change, started) for change in changes]
    for step in (Rollout.undo, Rollout.settle, Rollout.delete):
        yield from context.waiter.together(map(step, rollouts))
