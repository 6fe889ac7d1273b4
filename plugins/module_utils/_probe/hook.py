"""Probes during a rollout: a change that fails them on one batch reaches no other."""

from __future__ import annotations

from .._base.names import join_names
from .._converge.context import Context
from .._converge.hooks import Batch, BatchHook
from .._plan.changes import Change, Plan
from .prober import Prober


class ProbeHook(BatchHook):
    def __init__(self, context: Context, prober: Prober) -> None:
        self._context = context
        self._prober = prober

    def before_stage(self, plan: Plan, done: list[Change]) -> None:
        """What failed its probes on one node must not go on to the next node in the next run."""
        self._require(plan, done)

    def after(self, batch: Batch) -> None:
        self._require(batch.plan, batch.changes)

    def after_plan(self, plan: Plan) -> None:
        self._require(plan, None)

    def _require(self, plan: Plan, changes: list[Change] | None) -> None:
        if targets := self._prober.targets(plan, changes):
            self._context.progress.say(f"Probing {join_names(targets)}")
            self._context.waiter.wait_for(self._prober.test(targets))
