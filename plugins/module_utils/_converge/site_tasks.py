"""The site's own tasks before and after each batch. The caller runs them, while this run keeps the Lease."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Protocol

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._objects.resources import NODE, NODE_STATE, POLICY
from .._plan.changes import KEEP, Plan
from .._readiness.blockers import Read
from .context import Context
from .hooks import Batch, BatchHook

BEFORE = "before_batch"
AFTER = "after_batch"

# Given BEFORE or AFTER and the batch. Returns the name of the task that failed, or None.
RunTasks = Callable[[str, Json], "str | None"]


class Journal(Protocol):
    def open_batch(self) -> Json:
        """One that an earlier run began, and whose AFTER has not passed. Empty if there is none."""

    def note_batch(self, batch: Json) -> None: ...


class SiteTasks:
    def __init__(
        self, context: Context, run: RunTasks, given: Collection[str], journal: Journal, reverting: bool
    ) -> None:
        self._context = context
        self._run = run
        self._given = given
        self._journal = journal
        self._reverting = reverting

    def catch_up(self, plan: Plan) -> None:
        """A change goes no further until it has passed on the nodes that have it."""
        batch = self._journal.open_batch() if AFTER in self._given and not self._reverting else {}
        if not batch:
            return
        cluster, coming = self._context.cluster, _nodes_with_work(plan, batch["stage"])
        nodes = [node for node in batch["nodes"] if node in cluster.nodes and node not in coming]
        if nodes := [node for node in nodes if not cluster.is_left_out(node)]:
            self.close({**batch, "nodes": nodes})

    def open(self, batch: Json) -> None:
        self._call(BEFORE, batch)
        if AFTER in self._given:
            self._context.writer.hold_lease()
            self._journal.note_batch(batch)

    def close(self, batch: Json) -> None:
        self._call(AFTER, batch)
        if AFTER in self._given:
            self._journal.note_batch({})

    def _call(self, hook: str, batch: Json) -> None:
        if hook not in self._given:
            return
        context = self._context
        context.writer.hold_lease()
        failed = self._run(hook, {**batch, "reverting": self._reverting})
        context.waiter.has_waited = True
        context.reader.refresh(Read(kind, node) for node in batch["nodes"] for kind in (NODE, NODE_STATE))
        if failed is None:
            return
        message = f'{hook} failed for batch {batch["number"]} of "{batch["stage"]}", at the task: {failed}'
        if not self._reverting:
            raise RunError(*(Finding("hook-failed", message, node=node) for node in batch["nodes"]))
        # What fails on the change would otherwise keep it on the other nodes.
        context.findings += [Finding("hook-failed-in-revert", message, node=node) for node in batch["nodes"]]


def _nodes_with_work(plan: Plan, title: str) -> set[str]:
    changes = [change for change in plan.of_kind(POLICY) if title in (change.stage.title, change.stage.removal_title)]
    return {node for change in changes if change.action != KEEP or change.unfinished for node in change.nodes}


def _described(batch: Batch) -> Json:
    """Empty for a batch of nodes that are away."""
    nodes = list(dict.fromkeys(node for change in batch.changes for node in change.nodes))
    return {"stage": batch.title, "number": batch.number, "total": batch.total, "nodes": nodes} if nodes else {}


class BeforeBatchHook(BatchHook):
    def __init__(self, tasks: SiteTasks) -> None:
        self._tasks = tasks

    def before(self, batch: Batch) -> None:
        if described := _described(batch):
            self._tasks.open(described)


class AfterBatchHook(BatchHook):
    def __init__(self, tasks: SiteTasks) -> None:
        self._tasks = tasks

    def after(self, batch: Batch) -> None:
        if described := _described(batch):
            self._tasks.close(described)
