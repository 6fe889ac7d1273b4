"""A whole run: connect, work toward the goal, go back after a failure, record, report."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from .._base.documents import Json
from .._base.findings import Finding, RunError, refusal
from .._base.progress import Progress
from .._base.result import Outcome, Result
from .._checks.network_faults import network_faults
from .._checks.status import Status, Verdict, status
from .._converge.context import Context
from .._converge.failure_check import previous_states
from .._converge.site_tasks import RunTasks
from .._converge.waiting import Waiter
from .._kube.client import Client
from .._kube.history import HistoryStore
from .._kube.lease import Lease, StalePlanError
from .._kube.reader import ClusterReader
from .._kube.watches import Watches
from .._kube.writer import Writer
from .._networks.compiler import check_input
from .._objects import revisions
from .._output.health import health
from .._plan.changes import Plan
from .._probe.options import ProbeOptions
from .goals import Goal, Revert
from .recorded_goals import goal_of
from .recording import Recorder
from .rounds import Rounds
from .settings import RunOptions
from .sources import Source, reader_of
from .startup_taints import shown_taints

if TYPE_CHECKING:
    from .._kube.memory import Memory
    from .._probe.prober import Prober

# The run can no longer write, so it is left as a killed one is.
_CUT_SHORT = {"api-unreachable", "credentials-rejected", "run-in-progress", "run-cancelled"}
# Nothing speaks against the change.
_NO_FAULT = {"deadline-reached", "node-access-unavailable", "plan-not-approved"}
_SUPERSEDED_BY_REVERT = ("node-left-changed", "node-left-as-before", "policy-not-attempted")


def run(options: RunOptions, source: Source, progress: Progress, run_tasks: RunTasks) -> Json:
    findings = list(check_input(options.request))
    if options.mode == "apply" and options.request.is_empty:
        findings.append(Finding("nothing-given", "The variables describe no network, so there is nothing to do"))
    if any(finding.blocks(options.accept) for finding in findings):
        return refusal(findings)
    patience = options.rollout.patience
    try:
        client = source.open(progress, patience)
        lease = Lease(client, progress, options.namespace, patience, options.lease_holder)
    except RunError as error:
        return refusal([*findings, *error.findings])
    try:
        try:
            return _attempt(options, source.memory, client, lease, progress, run_tasks, findings)
        except StalePlanError:
            # The Lease is ours now, so the record and the cluster stay as the second attempt reads them.
            progress.say("Another run was changing the cluster; reading the cluster again")
            return _attempt(options, source.memory, client, lease, progress, run_tasks, findings)
    finally:
        lease.release()


def _attempt(
    options: RunOptions,
    memory: Memory | None,
    client: Client,
    lease: Lease,
    progress: Progress,
    run_tasks: RunTasks,
    findings: list[Finding],
) -> Json:
    patience = options.rollout.patience
    store = HistoryStore(client.with_patience(patience), options.namespace, options.request.owner)
    try:
        record = store.read()
        goal = goal_of(options, record, progress)
    except RunError as error:
        return refusal([*findings, *error.findings])
    required, expressions = goal.request.apis_to_read(), goal.match_expressions()
    if memory:
        from .._kube.focused_reader import FocusedReader
        from .focusing import focus_of

        reader: ClusterReader = FocusedReader(client, required, expressions, memory, focus_of(options, record))
    else:
        reader = reader_of(client, required, expressions)
    watches = Watches(client)
    waiter = Waiter(reader, watches, lease.renew, progress, patience, options.accept)
    context = Context(options.rollout, reader, Writer(client, lease, progress), waiter, progress, list(findings))
    prober = _prober(options.probe, client, context) if options.probe else None
    recorder = Recorder(store, record, context, goal, options.reason)
    context.writer.before_write = recorder.before_write

    def rounds_of(goal: Goal, options: RunOptions) -> Rounds:
        return Rounds(goal, options, replace(context, options=options.rollout), client, recorder, prober, run_tasks)

    try:
        return _Run(goal, options, context, recorder, prober, rounds_of).execute()
    finally:
        watches.close()
        if prober:
            prober.close()


def _prober(options: ProbeOptions, client: Client, context: Context) -> Prober:
    from .._probe.prober import Prober

    return Prober(options, client, context.progress, lambda: context.cluster)


class _Judgement(NamedTuple):
    remaining: Plan
    status: Status
    result: Result


class _Run:
    def __init__(
        self,
        goal: Goal,
        options: RunOptions,
        context: Context,
        recorder: Recorder,
        prober: Prober | None,
        rounds_of: Callable[[Goal, RunOptions], Rounds],
    ) -> None:
        self._goal = goal
        self._options = options
        self._context = context
        self._recorder = recorder
        self._prober = prober
        self._rounds_of = rounds_of
        self._rounds = rounds_of(goal, options)
        self._is_reverted = False

    def execute(self) -> Json:
        causes = None
        try:
            self._rounds.run()
        except RunError as error:
            causes = error.findings
        judged = self._judge(causes)
        if self._options.check_mode:
            return self._report(judged, judged.result)
        if self._calls_for_revert(judged.result):
            judged = self._judge(self._revert(judged.result))
        result = judged.result
        later = [*self._record(judged), *self._cordons_left()]
        return self._report(judged, replace(result, findings=[*result.findings, *later]))

    def _record(self, judged: _Judgement) -> Sequence[Finding]:
        """Return why the outcome could not be stored."""
        if _CUT_SHORT.intersection(cause.code for cause in judged.result.causes):
            return ()
        try:
            self._recorder.close(self._outcome(judged.result), judged.remaining, judged.status)
        except RunError as error:
            return error.findings
        return ()

    def _outcome(self, result: Result) -> str:
        if result.failed:
            return revisions.REVERTED if self._is_reverted else revisions.FAILED
        return revisions.GREEN if result.ready else revisions.PARTIAL

    def _errors(self, result: Result) -> list[Finding]:
        return [*result.causes, *(finding for finding in result.findings if finding.blocks(self._options.accept))]

    def _calls_for_revert(self, result: Result) -> bool:
        codes = {finding.code for finding in self._errors(result)}
        if not (self._options.controls.reverts and result.failed) or codes & (_CUT_SHORT | _NO_FAULT):
            return False
        self._recorder.take_over()
        return bool(self._recorder.way_back) or not self._recorder.is_revert_data_complete

    def _revert(self, failure: Result) -> tuple[Finding, ...]:
        """Returns the causes of the run's failure, with those of the revert's own if it fails too."""
        context, errors = self._context, self._errors(failure)
        context.progress.say("The run has failed; reverting its changes")
        self._recorder.begin_revert()
        goal = Revert(self._goal.request, context.cluster.skipped_nodes(), self._recorder.way_back)
        order = list(reversed(context.earlier))
        controls = replace(
            self._options.controls, revert_order=order, pause=0, deadline=None, reverts=False, checks_access=False
        )
        rollout = replace(self._options.rollout, proves_resolvers=False)
        rounds = self._rounds_of(
            goal, replace(self._options, controls=controls, rollout=rollout, approved=None, untaints=False)
        )
        try:
            rounds.run()
        except RunError as error:
            own = error.findings or [
                finding for finding in rounds.planning.findings if finding.blocks(self._options.accept)
            ]
            return (*errors, *(replace(finding, message=f"In the revert: {finding.message}") for finding in own))
        finally:
            context.cluster.scope = self._goal.scope
        staying = [finding for finding in rounds.planning.findings if finding.code == "not-put-back"]
        if not self._recorder.is_revert_data_complete:
            message = (
                "An earlier run of this change did not record what it replaced, so the nodes that it changed are not "
                "reverted"
            )
            staying.append(Finding("not-put-back", message, "Run the playbook rollback."))
        self._is_reverted = not staying
        context.findings += staying
        context.findings.append(
            Finding("run-reverted", f"The run's changes{' on the other nodes' if staying else ''} were reverted")
        )
        return tuple(error for error in errors if error.code not in _SUPERSEDED_BY_REVERT)

    def _cordons_left(self) -> list[Finding]:
        nodes = [node for node in self._context.cluster.nodes.values() if node.drained_by == self._goal.request.owner]
        return [
            Finding("node-left-cordoned", "A run drained the node, and it is still cordoned", node=node.name)
            for node in nodes
        ]

    def _report(self, judged: _Judgement, result: Result) -> Json:
        context, report = self._context, result.as_dict()
        if self._options.layouts:
            from .._output.topology import layouts

            report["layouts"] = layouts(judged.remaining, context.cluster)
        if self._options.health and self._has_seen_networks(result):
            report["health"] = self._health(judged.status)
        if report["failed"] and context.earlier and not self._is_reverted:
            report["previous_state"] = previous_states(context)
        if self._options.reason:
            report["reason"] = self._options.reason
        if self._recorder.number:
            report["revision"] = self._recorder.number
        facts = {"cluster_id": context.cluster.uid, "fresh": context.is_fresh, "progress": context.progress.lines}
        return {**report, **self._rounds.shown.result, **facts, **shown_taints(context.cluster)}

    def _has_seen_networks(self, result: Result) -> bool:
        """A run that stopped before it compiled them knows of none, and what one that was cut short knows is old."""
        if _CUT_SHORT.intersection(cause.code for cause in result.causes):
            return False
        return result.outcome != Outcome.ABORTED or bool(self._rounds.planning.networks)

    def _health(self, seen: Status) -> Json:
        """heal skips the nodes that it cannot fix. Their faults matter most here, so look at them after all."""
        cluster = self._context.cluster
        if cluster.scope != self._options.scope:
            cluster = replace(cluster, scope=self._options.scope)
            plan = self._goal.plan(self._rounds.planning.networks, cluster)
            seen = status(plan, cluster, self._options.accept, network_faults(plan, cluster))
        return health(seen, cluster)

    def _remaining_plan(self) -> Plan:
        """Return the plan of what is left to do. A run that had nothing to do need not plan twice."""
        rounds = self._rounds
        if rounds.last_plan and self._context.is_fresh and not rounds.writes_planned:
            return rounds.last_plan
        return self._goal.plan(rounds.planning.networks, self._context.cluster)

    def _judge(self, causes: tuple[Finding, ...] | None) -> _Judgement:
        """Decide the run's outcome. `causes` is None unless the run stopped early."""
        context, accept, check_mode = self._context, self._options.accept, self._options.check_mode
        plan, writes_planned = self._remaining_plan(), self._rounds.writes_planned
        faults = {} if check_mode and writes_planned else network_faults(plan, context.cluster)
        final = status(plan, context.cluster, accept, faults, names_differences=causes is None and not check_mode)
        findings = [*self._goal.findings, *self._rounds.planning.findings, *context.findings, *context.reader.caveats()]
        findings += self._rounds.taints.findings()
        findings += self._prober.accepted if self._prober else []
        result = Result(
            Outcome.CONVERGED, findings, accept, context.writer.changed, final.entries, excused=final.excused
        )
        if causes is not None:
            return _Judgement(plan, final, replace(result, outcome=Outcome.ABORTED, causes=causes))

        findings += self._goal.check_result(plan, context.cluster)
        seen = list(final.findings)
        if check_mode and writes_planned:
            seen = [finding for finding in seen if not finding.blocks(accept)]  # what the plan would fix is no finding
        result = replace(result, findings=findings + seen, has_work_left=final.verdict == Verdict.DEGRADED)
        if check_mode:
            result = replace(result, outcome=Outcome.PLANNED, changed=self._rounds.would_change)
        return _Judgement(plan, final, result)
