"""Plans a goal and carries the plan out, again if the cluster has moved meanwhile."""

from __future__ import annotations

from .._base.deadline import Deadline
from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._checks.impact import Impact
from .._converge.context import Context
from .._converge.converge import converge, foresee_batches
from .._converge.draining import DrainHook
from .._converge.hooks import BatchHook
from .._converge.node_stage import await_changed_nodes
from .._converge.resolvers import ResolverHook
from .._converge.sessions import SessionHook
from .._converge.site_tasks import AfterBatchHook, BeforeBatchHook, RunTasks, SiteTasks
from .._converge.window import DeadlineHook, PauseHook
from .._kube.client import Client
from .._kube.drain import Drain
from .._kube.lease import StalePlanError
from .._networks.misspellings import check_misspellings
from .._networks.removal import check_unknown_names
from .._networks.way_back import irreversible
from .._objects.cluster import MANAGED_KINDS, Cluster
from .._objects.resources import NODE, POLICY, without_uplink_labels
from .._objects.revisions import GREEN
from .._output.plan import diffs, plan_entries, plan_lines
from .._output.summary import NOTHING, summarise
from .._plan.approval import check_approved
from .._plan.changes import Plan
from .._plan.handler_load import handler_load
from .._probe.hook import ProbeHook
from .._probe.prober import Prober
from .._readiness.blockers import Read
from .goals import Goal
from .planning import Planning
from .recording import Recorder
from .settings import RunOptions

_ROUNDS = 3  # nodes that join during a run are served in another round


def _node_labels(cluster: Cluster) -> dict[str, dict[str, str]]:
    return {node.name: without_uplink_labels(node.labels) for node in cluster.nodes.values()}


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
        self.planning = Planning(goal, options, context, recorder.lost_policies)
        self.shown: Json = {"plan": []}
        self.writes_planned = False
        self.last_plan: Plan | None = None
        self._goal = goal
        self._options = options
        self._context = context
        self._client = client
        self._recorder = recorder
        self._prober = prober
        self._tasks = SiteTasks(context, run_tasks, options.hooks, recorder, goal.is_revert)
        self._deadline = Deadline(options.rollout.deadline, context.progress.now)

    def run(self) -> None:
        while True:
            try:
                return self._converge_in_rounds()
            except RunError as error:
                findings = error.findings or self.planning.findings
                errors = [finding for finding in findings if finding.blocks(self._options.accept)]
                if not self._goal.goes_on_after(errors, self._context.earlier):
                    raise

    def _converge_in_rounds(self) -> None:
        context = self._context
        for _round in range(_ROUNDS):
            plan, hooks = self._plan()
            if self._options.check_mode:
                return
            labels = _node_labels(context.cluster)
            try:
                self._tasks.catch_up(plan)
                converge(context, plan, hooks)
            except StalePlanError:
                context.progress.say("Another run was at work; reading the cluster again")
                self.shown = {"plan": []}
                self._recorder.forget()
                continue
            if not context.is_fresh:
                # What an early stage left may have been changed by someone else since.
                context.reader.refresh(map(Read, [NODE, *filter(plan.of_kind, MANAGED_KINDS)]))
                await_changed_nodes(context)
            if labels == _node_labels(context.cluster):
                return
            context.progress.say("The nodes changed during the run; reading the cluster again")

    def _plan(self) -> tuple[Plan, list[BatchHook]]:
        planning, options, context = self.planning, self._options, self._context
        self.last_plan = None
        impact = planning.plan()
        plan, cluster = impact.plan, impact.cluster
        drains = DrainHook(context, impact, self._goal.request.owner, self._drain_of)
        planning.require(self._deadline.check("the plan's first write") if plan.writes() else [])
        if not context.writer.changed:  # or what this run has removed would look misspelt
            context.findings += check_misspellings(plan, cluster)
            context.findings += check_unknown_names(self._goal.request, plan.networks, cluster)
        if cluster.is_snapshot:
            planning.require([])  # there is no server to try the writes on
        else:
            planning.dry_run(plan)
            planning.require(self._check_history() if plan.writes() else [])
            planning.require(drains.check())
            planning.require(self._prober.missing_rights() if self._prober and plan.writes() else [])
        if options.approved:  # only now, for a dry run can show that an edit is none
            planning.require(check_approved(plan, options.approved, cluster.uid))
        if options.reverts:
            planning.findings += irreversible(plan, cluster)

        self.last_plan, self.writes_planned = plan, bool(plan.writes())
        self._show(impact)
        return plan, self._hooks(drains)

    def _check_history(self) -> list[Finding]:
        options = self._options
        only_plans = options.check_mode and "missing-permission" in options.accept
        if only_plans or self._goal.is_healing or self._goal.is_revert:
            return []
        return self._recorder.check()

    def _drain_of(self, node: str) -> Drain:
        accept = self._options.accept
        force, stop_vms = "pod-would-be-lost" in accept, "vm-would-shut-down" in accept
        return Drain(self._client, self._context.progress, node, self._options.rollout.patience, force, stop_vms)

    def _hooks(self, drains: DrainHook) -> list[BatchHook]:
        context = self._context
        probes = [ProbeHook(context, self._prober)] if self._prober else []
        is_restoring = self._goal.is_healing or self._goal.is_revert
        return [
            DeadlineHook(self._deadline),
            BeforeBatchHook(self._tasks),
            *([] if is_restoring else [ResolverHook(context, self._options.accept)]),
            SessionHook(context),
            *probes,
            *([] if self._goal.is_healing else [drains]),
            PauseHook(context, probes),
            AfterBatchHook(self._tasks),
        ]

    def _show(self, impact: Impact) -> None:
        plan, progress = impact.plan, self._context.progress
        self.shown["plan"] += plan_entries(plan, impact.cluster.uid)
        if self._options.diff:
            self.shown.setdefault("diff", []).extend(diffs(plan))
        lasting = [finding.message for finding in self.planning.findings if finding.code == "not-put-back"]
        for line in dict.fromkeys([*plan_lines(plan), *lasting]):
            progress.say(line)
        if self._goal.is_revert:
            return
        if any(change.resource.kind == POLICY for change in plan.writes()):
            self.shown.setdefault("handler_load", handler_load(plan, impact.cluster)._asdict())
        if self.shown.get("summary", NOTHING) == NOTHING:
            self.shown["summary"] = self._summary(impact, lasting) if plan.writes() else NOTHING
        if not self._goal.is_healing:
            self._recorder.expect(plan, self.shown["summary"])

    def _summary(self, impact: Impact, lasting: list[str]) -> str:
        batches = foresee_batches(impact.plan, impact.cluster, self._context.options)
        if self._goal.is_healing:
            return summarise(impact, batches, [])
        lasting = [*lasting, *(finding.message for finding in irreversible(impact.plan, impact.cluster))]
        on_failure = "A failure puts back every changed node." if self._options.reverts else "A failure stops the run."
        return summarise(impact, batches, [f"{on_failure} {self._afterwards()}", *dict.fromkeys(lasting)])

    def _afterwards(self) -> str:
        green = [each.number for each in self._recorder.history() if each.outcome == GREEN]
        if green:
            return f"rollback with day2net_revision={green[-1]} returns to the last green run."
        return "No green revision is known, so going back takes the earlier variables, or remove."
