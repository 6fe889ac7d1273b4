"""Plans a goal and carries the schedule out, again if the cluster has moved meanwhile."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from .._base.deadline import Deadline
from .._base.findings import RunError
from .._converge.context import Context
from .._converge.draining import Drains
from .._converge.executor import Executor, await_changed_nodes
from .._converge.site_tasks import RunTasks, SiteTasks
from .._kube.client import Client
from .._networks.misspellings import check_misspellings
from .._networks.removal import check_unknown_names
from .._networks.way_back import irreversible
from .._objects.cluster import Cluster
from .._objects.elsewhere import NeedsEveryNodeError
from .._objects.resources import NODE, without_uplink_labels
from .._plan.changes import Plan
from .._probe.step import require_probes
from .._readiness.blockers import Read
from .._readiness.object_types.registry import CUSTOM_RESOURCES
from .._schedule.approval import exceeds
from .._schedule.controls import AFTER, Controls
from .._schedule.steps import Schedule
from .goals import Goal
from .late_imports import import_rest_of_run
from .planning import Planning
from .recording import Recorder
from .settings import RunOptions
from .shown_plan import ShownPlan
from .startup_taints import StartupTaints

if TYPE_CHECKING:
    from .._kube.drain import Drain
    from .._probe.prober import Prober

_ROUNDS = 3  # nodes that join during a run are served in another round


class Rounds:
    def __init__(
        self,
        goal: Goal,
        options: RunOptions,
        context: Context,
        client: Client,
        recorder: Recorder,
        prober: Prober | None,
        run_tasks: RunTasks,
    ) -> None:
        self.taints = StartupTaints(goal, options, context, client)
        self.planning = Planning(goal, options, context, recorder.lost_policies, self.taints)
        self.shown = ShownPlan(goal, options, context.progress, recorder.record)
        self.writes_planned = False
        self.would_change = False  # also by steps that belong to no network
        self.last_plan: Plan | None = None
        self._goal = goal
        self._options = options
        self._context = context
        self._client = client
        self._recorder = recorder
        self._prober = prober
        self._tasks = SiteTasks(context, run_tasks, recorder, goal.is_revert)
        self._deadline = Deadline(options.controls.deadline, context.progress.now)

    def run(self) -> None:
        while True:
            try:
                return self._converge_in_rounds()
            except NeedsEveryNodeError:
                self._context.progress.say("Reading every node, because the nodes to heal do not show enough")
                self._context.reader.widen()
            except RunError as error:
                findings = error.findings or self.planning.findings
                errors = [finding for finding in findings if finding.blocks(self._options.accept)]
                if not self._goal.goes_on_after(errors, self._context.earlier):
                    raise

    def _converge_in_rounds(self) -> None:
        context = self._context
        for _round in range(_ROUNDS):
            schedule, drains = self._plan()
            if self._options.check_mode:
                return
            if schedule.has_work:
                import_rest_of_run()
            planned_for = _nodes_to_serve(context.cluster)
            probe = partial(require_probes, self._prober, context)
            Executor(schedule, context, self._deadline, drains, self._tasks, probe, self.taints.judge).run()
            if not context.is_fresh:
                # Someone else may have changed an object since an early stage wrote it.
                context.reader.refresh(map(Read, [NODE, *filter(schedule.plan.of_kind, CUSTOM_RESOURCES)]))
                await_changed_nodes(context)
            if planned_for == _nodes_to_serve(context.cluster):
                return
            context.progress.say("The nodes changed during the run; reading the cluster again")

    def _plan(self) -> tuple[Schedule, Drains]:
        planning, context = self.planning, self._context
        self.last_plan = None
        planned = planning.plan(self._controls())
        cluster = context.cluster
        planning.require(self._deadline.check("the plan's first write") if planned.schedule.writes else [])
        if not context.writer.changed:  # or what this run has removed would look misspelt
            context.findings += check_misspellings(planned.schedule.plan, cluster)
            context.findings += check_unknown_names(self._goal.request, planning.networks, cluster)
        if not cluster.is_snapshot:  # which has no server to try the writes on
            planned = planning.tried(planned)
        schedule, impact = planned
        drains = Drains(context, impact, self._goal.request.owner, self._drain_of)
        if schedule.writes and not cluster.is_snapshot:
            self._require_permissions(schedule, drains)
        if self._options.approved:
            planning.require(exceeds(schedule, self._options.approved, cluster.uid))
        if schedule.controls.reverts:
            planning.findings += irreversible(schedule.plan, cluster)

        self.last_plan, self.writes_planned = schedule.plan, bool(schedule.plan.writes())
        self.would_change = self.writes_planned or schedule.changes_cluster
        self.shown.add(schedule, impact, planning.findings)
        if not (self._goal.is_healing or self._goal.is_revert):
            self._recorder.expect(schedule.plan, self.shown.summary)
        return schedule, drains

    def _controls(self) -> Controls:
        controls = self._options.controls
        if AFTER not in controls.hooks or self._goal.is_revert:
            return controls
        return replace(controls, open_batch=self._recorder.open_batch())

    def _require_permissions(self, schedule: Schedule, drains: Drains) -> None:
        options, planning = self._options, self.planning
        only_plans = options.check_mode and "missing-permission" in options.accept
        if not (only_plans or self._goal.is_healing or self._goal.is_revert):
            planning.require(self._recorder.check())
        planning.require(drains.check(schedule.drained))
        if self._prober:
            lacking = self._prober.missing_permissions()
            planning.require(lacking)
            if schedule.accessed and not lacking:
                planning.require(self._prober.dry_run(schedule.accessed[0]))

    def _drain_of(self, node: str) -> Drain:
        from .._kube.drain import Drain

        accept = self._options.accept
        force, stop_vms = "pod-would-be-lost" in accept, "vm-would-shut-down" in accept
        return Drain(self._client, self._context.progress, node, self._options.rollout.patience, force, stop_vms)


def _nodes_to_serve(cluster: Cluster) -> dict[str, dict[str, str]]:
    """Return their labels, by name."""
    nodes = [node for node in cluster.nodes.values() if not cluster.is_out_of_reach(node.name)]
    return {node.name: without_uplink_labels(node.labels) for node in nodes}
