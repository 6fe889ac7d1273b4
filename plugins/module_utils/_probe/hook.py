"""Probes during a rollout: a change that fails them on one batch reaches no other."""

from __future__ import annotations

from collections.abc import Sequence

from .._base.names import join_names
from .._converge.context import Context
from .._converge.hooks import Batch, BatchHook, EarlierWork
from .._objects.status import Session
from .._plan.changes import Change, Plan
from .prober import Prober


class ProbeHook(BatchHook):
    def __init__(self, context: Context, prober: Prober) -> None:
        self._context = context
        self._prober = prober

    def before_going_further(self, earlier: EarlierWork) -> None:
        """What failed its probes on one node must not go on to the next node in the next run."""
        self._require(earlier.plan, earlier.done, earlier.sessions)

    def after(self, batch: Batch) -> None:
        self._require(batch.plan, batch.changes)

    def after_plan(self, plan: Plan) -> None:
        self._require(plan, None)

    def _require(self, plan: Plan, changes: list[Change] | None, sessions: Sequence[Session] = ()) -> None:
        if targets := self._prober.targets(plan, changes, sessions):
            self._context.progress.say(f"Probing {join_names(targets)}")
            self._context.waiter.wait_for(self._prober.test(targets))
