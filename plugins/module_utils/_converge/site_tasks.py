"""The site's own tasks before and after each batch. The caller runs them, while this run keeps the Lease."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._objects.resources import NODE, NODE_STATE
from .._readiness.blockers import Read
from .._schedule.controls import AFTER
from .context import Context

# Given a hook's name and the batch. Returns the name of the task that failed, or None.
RunTasks = Callable[[str, Json], "str | None"]


class Journal(Protocol):
    def note_batch(self, batch: Json) -> None:
        """Store the batch whose after_batch is due, or with {} that none is."""


class SiteTasks:
    def __init__(self, context: Context, run: RunTasks, journal: Journal, reverting: bool) -> None:
        self._context = context
        self._run = run
        self._journal = journal
        self._reverting = reverting

    def note_due(self, batch: Json) -> None:
        self._context.writer.hold_lease()
        self._journal.note_batch(batch)

    def run(self, hook: str, batch: Json) -> None:
        context = self._context
        context.writer.hold_lease()
        failed_task = self._run(hook, {**batch, "reverting": self._reverting})
        context.waiter.has_waited = True
        context.reader.refresh(Read(kind, node) for node in batch["nodes"] for kind in (NODE, NODE_STATE))
        if failed_task is not None:
            self._fail(hook, batch, failed_task)
        if hook == AFTER:
            self._journal.note_batch({})

    def _fail(self, hook: str, batch: Json, task: str) -> None:
        message = f'{hook} failed for batch {batch["number"]} of "{batch["stage"]}", at the task: {task}'
        if not self._reverting:
            raise RunError(*(Finding("hook-failed", message, node=node) for node in batch["nodes"]))
        # A hook that fails because of the change must not stop its revert on the other nodes.
        self._context.findings += [Finding("hook-failed-in-revert", message, node=node) for node in batch["nodes"]]
