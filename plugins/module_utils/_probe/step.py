"""Probes during a rollout: a change that fails them on one batch reaches no other."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._base.names import join_names
from .._converge.context import Context
from .._plan.changes import Plan
from .._schedule.steps import CheckAccess, Probe

if TYPE_CHECKING:
    from .prober import Prober


def require_probes(prober: Prober | None, context: Context, step: Probe | CheckAccess, plan: Plan) -> None:
    if prober is None:
        return
    if isinstance(step, CheckAccess):
        _require_access(prober, context, step)
    elif targets := prober.targets(plan, step.changes, step.sessions):
        context.progress.say(f"Probing {join_names(targets)}")
        context.waiter.wait_for(prober.test(targets))


def _require_access(prober: Prober, context: Context, step: CheckAccess) -> None:
    # An earlier round has tried the nodes that it changed. If one is cut off now, the probes must blame the change.
    if nodes := [node for node in step.nodes if node not in context.earlier]:
        context.progress.say(f"Checking access to {join_names(nodes)}")
        context.waiter.wait_for(prober.access_test(nodes))
