"""Keeps a run's revision: begun at its first write, and closed with its outcome."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timezone

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._converge.context import Context
from .._kube.client import ApiError
from .._kube.history import HistoryStore
from .._kube.lease import StalePlanError
from .._networks.history import latest_standing, outcome_of, outdated, wants_the_same
from .._networks.way_back import note_way_back
from .._objects.revisions import DAMAGED, FAILED, GREEN, PARTIAL, REVERTED, RUNNING, Revision
from .._plan.changes import Plan
from .goals import Goal
from .lost_policies import LostPolicies


class Recorder:
    """heal and rollback go by the history, so a run that cannot be recorded writes nothing."""

    def __init__(self, store: HistoryStore, context: Context, goal: Goal, keeps_way_back: bool) -> None:
        self._store = store
        self._context = context
        self._goal = goal
        self._keeps_way_back = keeps_way_back
        self._history: list[Revision] | None = None
        self._problem = ""
        self._plan: Plan | None = None
        self._summary = ""
        self._batch: Json | None = None  # once this run knows better than the history
        self._revision: Revision | None = None
        self._is_noted = False
        self.way_back: list[Json] = []
        self.lost_policies = LostPolicies(goal.request, context, self.history)

    @property
    def number(self) -> int | None:
        return self._revision.number if self._revision and not self._problem else None

    def history(self) -> list[Revision]:
        if self._history is None:
            self._history = []
            self._attempt(self._read)
        return self._history

    def _read(self) -> None:
        self._history = self._store.read()

    def check(self) -> list[Finding]:
        """Proves by a dry run that a revision can be stored."""
        number = self._next_number()
        self._attempt(lambda: self._try_saving(Revision(number)))
        return self._problems()

    def _try_saving(self, revision: Revision) -> None:
        try:
            self._store.save(revision, dry_run=True)
        except ApiError as error:
            if error.status != 404:  # the Lease makes the namespace
                raise

    def _next_number(self) -> int:
        history = self.history()
        return history[-1].number + 1 if history else 1

    def _problems(self) -> list[Finding]:
        return [Finding("history-not-kept", f"The run cannot be recorded: {self._problem}")] if self._problem else []

    def expect(self, plan: Plan, summary: str) -> None:
        """Before a plan is carried out. If it is the first to write, it is the one that is recorded."""
        self._plan, self._is_noted = plan, False
        if self._revision is None:
            self._summary = summary

    def forget(self) -> None:
        """Another run was at work."""
        self._history, self._batch = None, None

    def before_write(self) -> None:
        if self._is_noted or self._plan is None or not self._plan.writes():
            return
        self._is_noted = True
        if self._revision is None:
            self._revision = self._begin(self._plan)
        if self._keeps_way_back:
            self.way_back = note_way_back(self.way_back, self._plan, self._context.cluster)
        policies = self.lost_policies.copies_before(self._plan)
        self._save(replace(self._revision, way_back=self.way_back, policies=policies))
        if self._problem:
            raise RunError(*self._problems())

    def _begin(self, plan: Plan) -> Revision:
        wanted = self._outcome(plan)
        killed = self._unfinished(wanted)
        if killed and killed.outcome == RUNNING:
            self.way_back = killed.way_back
            return killed
        return replace(
            wanted,
            number=self._next_number(),
            time=datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
            user="" if self._problem else self._store.user(),
            summary=self._summary,
            restores=self._goal.restores,
        )

    def _outcome(self, plan: Plan) -> Revision:
        return outcome_of(self._goal.request, list(plan.networks), self._context.cluster, self.history())

    def _unfinished(self, wanted: Revision) -> Revision | None:
        """The last revision, if it set out for the same and has not been green."""
        last = next(reversed(self.history()), None)
        return last if last and last.outcome not in (GREEN, DAMAGED) and last.describes_the_same(wanted) else None

    def take_over(self) -> None:
        """For a run that fails before it has written: what a killed run changed is its to put back."""
        killed = self._unfinished(self._outcome(self._plan)) if self._plan and not self._revision else None
        if killed and killed.outcome == RUNNING:
            self._revision, self.way_back = killed, killed.way_back

    def begin_revert(self) -> None:
        """Its writes are no part of the way back."""
        self._is_noted = True

    def open_batch(self) -> Json:
        if self._batch is not None:
            return self._batch
        last = next(reversed(self.history()), None)
        return last.open_batch if last and last.outcome in (RUNNING, FAILED) else {}

    def note_batch(self, batch: Json) -> None:
        was_open, self._batch = self.open_batch(), batch
        if self._revision:
            self._save(self._revision)
        elif was_open and not batch and self.history():
            self._attempt(lambda: self._store.save(replace(self.history()[-1], open_batch={})))

    def close(self, outcome: str) -> None:
        try:
            self._close(outcome)
        except StalePlanError:
            self._context.progress.say("Another run was at work, and its revision stands")
        except RunError as error:
            self._problem = str(error)
        if self._revision:
            self._context.findings += self._problems()

    def _close(self, outcome: str) -> None:
        self._revision = self._revision or self._seen_through(outcome) or self._edit_without_writes(outcome)
        if self._revision is None:
            return
        if outcome in (GREEN, REVERTED):
            self._batch = {}
        policies = self.lost_policies.copies_after(self._plan if outcome in (GREEN, PARTIAL) else None)
        self._save(replace(self._revision, outcome=outcome, way_back=[], policies=policies))
        if self._problem:
            return
        self._context.progress.say(f"Revision {self._revision.number} is {outcome}")
        earlier = [each for each in self.history() if each.number != self._revision.number]
        for revision in outdated([*earlier, self._revision]):
            self._store.delete(revision)

    def _seen_through(self, outcome: str) -> Revision | None:
        """The revision of a run that was killed after its last write, or that failed for an outside cause."""
        if outcome not in (GREEN, PARTIAL) or self._plan is None or not self.history():
            return None
        last = self._unfinished(self._outcome(self._plan))
        return last if last and (outcome == GREEN or last.outcome == RUNNING) else None

    def _edit_without_writes(self, outcome: str) -> Revision | None:
        """An edit that changes no object, such as a wider pool, still changes what heal gives a new node."""
        if outcome not in (GREEN, PARTIAL) or self._plan is None:
            return None
        latest = latest_standing(self.history())
        if latest is None or latest.outcome == DAMAGED or wants_the_same(latest, self._outcome(self._plan)):
            return None
        self._context.writer.hold_lease()
        return self._begin(self._plan)

    def _save(self, revision: Revision) -> None:
        self._revision = saved = replace(revision, open_batch=self.open_batch())
        self._attempt(lambda: self._store.save(saved))

    def _attempt(self, request: Callable[[], None]) -> None:
        if self._problem:
            return
        try:
            request()
        except ApiError as error:
            if error.finding.code not in ("missing-permission", "write-rejected"):
                raise
            # The server's refusal of a write can quote the Secret.
            self._problem = error.finding.message if error.is_forbidden else f"the server answers {error.status}"
