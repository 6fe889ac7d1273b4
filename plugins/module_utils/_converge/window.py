"""The operator's hold on a rollout's time: a pause after each batch, and a deadline."""

from __future__ import annotations

from collections.abc import Sequence

from .._base.deadline import Deadline
from .._base.findings import Finding, RunError
from .._layouts.uplink_labels import is_labelling
from .._objects.resources import ENACTMENT, NODE, NODE_STATE, POLICY, SESSION
from .._plan.changes import Change
from .._readiness.blockers import Blocker, Read
from .._readiness.policies import policy_blockers
from .._readiness.sessions import session_blockers
from .context import Context
from .hooks import Batch, BatchHook


class DeadlineHook(BatchHook):
    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline

    def before(self, batch: Batch) -> None:
        if too_late := self._deadline.check(f'batch {batch.number} of {batch.total} of "{batch.title}"'):
            raise RunError(*too_late)


class PauseHook(BatchHook):
    """It goes last, so that the pause begins when the batch is well. `probes` are asked again after it."""

    def __init__(self, context: Context, probes: Sequence[BatchHook]) -> None:
        self._context = context
        self._probes = probes

    def after(self, batch: Batch) -> None:
        context, seconds = self._context, self._context.options.pause
        changes = [change for change in batch.changes if change.nodes]
        if not (seconds and changes):
            return
        context.progress.say(f"Pausing for {seconds} s after batch {batch.number} of {batch.total}")
        unfinished = Finding("run-not-finished", "The run ended during a pause")
        context.waiter.run([context.waiter.pause(seconds, Blocker("the pause to end", unfinished))])

        context.reader.refresh(_reads(changes) + ([Read(SESSION)] if batch.sessions else []))
        context.waiter.wait_for(lambda: self._blockers(changes) + session_blockers(batch.sessions, context.cluster))
        for hook in self._probes:
            hook.after(batch)

    def _blockers(self, changes: list[Change]) -> list[Blocker]:
        cluster = self._context.cluster
        blockers = []
        for change in changes:
            name = change.resource.object_key if is_labelling(change.resource) else change.resource.name
            stored = cluster.objects[POLICY].get(name)
            if stored and not (stored.is_inactive and change.wanted is None):
                blockers += policy_blockers(stored, change.nodes, cluster)
        return blockers


def _reads(changes: list[Change]) -> list[Read]:
    nodes = sorted({node for change in changes for node in change.nodes})
    enactments = [Read(ENACTMENT, change.resource.object_key) for change in changes]
    return enactments + [Read(kind, node) for node in nodes for kind in (NODE, NODE_STATE)]
