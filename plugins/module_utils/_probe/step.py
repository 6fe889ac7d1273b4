"""Probes during a rollout: a change that fails them on one batch reaches no other."""

from __future__ import annotations

from .._base.names import join_names
from .._converge.context import Context
from .._plan.changes import Plan
from .._schedule.steps import Probe
from .prober import Prober


def require_probes(prober: Prober | None, context: Context, step: Probe, plan: Plan) -> None:
    if prober and (targets := prober.targets(plan, step.changes, step.sessions)):
        context.progress.say(f"Probing {join_names(targets)}")
        context.waiter.wait_for(prober.test(targets))
