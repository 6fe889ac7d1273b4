"""A whole run: read, compile, plan, preflight, converge, report."""

from __future__ import annotations

from collections.abc import Callable

from .._base.deadline import Deadline
from .._base.documents import Json
from .._base.findings import Finding, RunError, refusal
from .._base.progress import Progress
from .._base.result import Outcome, Result
from .._converge.context import Context
from .._converge.converge import converge
from .._converge.failure_check import previous_states
from .._converge.hooks import BatchHook
from .._converge.node_stage import await_changed_nodes
from .._converge.peering_stage import refuses_bfd_switch
from .._converge.sessions import SessionHook
from .._converge.waiting import Waiter
from .._converge.window import DeadlineHook, PauseHook
from .._kube.client import Client, Transport
from .._kube.lease import Lease, StalePlanError
from .._kube.reader import ClusterReader
from .._kube.writer import Writer
from .._networks import preflight as checks
from .._networks.compiler import check_input, compile_networks
from .._networks.misspellings import check_misspellings
from .._objects.cluster import MANAGED_KINDS, Cluster
from .._objects.network import Network
from .._objects.resources import NODE, POLICY
from .._output.layouts import layouts
from .._output.plan import diffs, plan_entries, plan_lines
from .._plan.bgp_policy import kinds_with_passwords
from .._plan.blockers import Read
from .._plan.changes import Plan
from .._plan.checks.batching import check_batching
from .._plan.checks.secondary_links import secondary_faults
from .._plan.checks.sriov import needs_sriov
from .._plan.health import assess
from .._plan.impact import Impact
from .._plan.planner import make_plan
from .._plan.policy_readiness import reach_blockers
from .._probe.hook import ProbeHook
from .._probe.prober import Prober
from .settings import RunOptions

_ROUNDS = 3  # nodes that join during a run are served in another round


def _node_labels(cluster: Cluster) -> dict[str, dict[str, str]]:
    return {node.name: node.labels for node in cluster.nodes.values()}


def _is_fresh(context: Context) -> bool:
    """Nothing was written or awaited, so the first reading of the cluster still holds."""
    return not (context.writer.changed or context.waiter.has_waited)


class Run:
    def __init__(self, options: RunOptions, progress: Progress) -> None:
        self._options = options
        self._progress = progress
        self._deadline = Deadline(options.rollout.deadline, progress.now)
        self._findings: list[Finding] = []
        self._networks: list[Network] = []
        self._shown: Json = {"plan": []}
        self._writes_planned = False
        self._last_plan: Plan | None = None
        self._prober: Prober | None = None

    def execute(self, connect: Callable[[], Transport]) -> Json:
        options = self._options
        input_findings = list(check_input(options.request))
        if not options.request.definitions:
            input_findings.append(Finding("nothing-given", "No network was given, so there is nothing to do"))
        try:
            self._stop_if_blocked(input_findings)
            client = Client(connect(), self._progress, options.rollout.patience)
            lease = Lease(client, self._progress, options.namespace, options.rollout.patience)
        except RunError as error:
            return refusal([*input_findings, *error.findings])
        context = self._context(client, lease)
        context.findings += input_findings
        if options.probe:
            self._prober = Prober(options.probe, client, self._progress, lambda: context.cluster)
        try:
            self._converge_in_rounds(context)
        except RunError as error:
            return self._report(context, error)
        finally:
            lease.release()
            if self._prober:
                self._prober.close()
        return self._report(context, None)

    def _context(self, client: Client, lease: Lease) -> Context:
        request, rollout = self._options.request, self._options.rollout
        reader = ClusterReader(client, request.apis_to_read(), request.match_expressions())
        waiter = Waiter(reader, lease.renew, self._progress, rollout.patience, request.accept)
        return Context(rollout, reader, Writer(client, lease, self._progress), waiter, self._progress)

    def _blocks(self, finding: Finding) -> bool:
        return finding.blocks(self._options.accept)

    def _stop_if_blocked(self, findings: list[Finding]) -> None:
        if any(map(self._blocks, findings)):
            raise RunError

    def _hooks(self, context: Context) -> list[BatchHook]:
        probes = [ProbeHook(context, self._prober)] if self._prober else []
        return [DeadlineHook(self._deadline), SessionHook(context), *probes, PauseHook(context, probes)]

    def _converge_in_rounds(self, context: Context) -> None:
        for _ in range(_ROUNDS):
            plan = self._plan(context)
            if self._options.check_mode:
                return
            labels = _node_labels(context.cluster)
            try:
                converge(context, plan, self._hooks(context))
            except StalePlanError:
                self._progress.say("Another run was at work; reading the cluster again")
                self._shown = {"plan": []}
                continue
            if not _is_fresh(context):
                # What an early stage left may have been changed by someone else since.
                context.reader.refresh(map(Read, [NODE, *filter(plan.of_kind, MANAGED_KINDS)]))
                await_changed_nodes(context)
            if labels == _node_labels(context.cluster):
                return
            self._progress.say("The nodes changed during the run; reading the cluster again")

    def _plan(self, context: Context) -> Plan:
        request = self._options.request
        self._last_plan = None
        cluster = context.reader.read(self._options.frr_namespace)
        self._findings = list(checks.platform(request, cluster))
        self._stop_if_blocked(self._findings)

        self._networks, findings = compile_networks(request, cluster)
        if not self._options.check_mode and self._await_new_handlers(context):
            self._networks, findings = compile_networks(request, cluster)
        context.reader.read_passwords(kinds_with_passwords(self._networks, cluster))
        plan = self._make_plan(cluster)
        if refuses_bfd_switch(context, plan):
            cluster.merges_unset_bfd = False
            plan = self._make_plan(cluster)
        impact = Impact(plan, cluster)
        impact.note_effects()
        if needs_sriov(impact):
            context.reader.read_sriov()
        context.reader.read_workloads(impact.search())
        if checks.needs_ranges(plan):
            context.reader.read_ranges()
        context.reader.read_secrets(checks.secrets_to_find(plan))
        self._findings += [*findings, *plan.findings, *checks.preflight(impact)]
        self._findings += check_batching(plan, cluster, self._options.rollout.batch_by)
        if plan.writes():
            self._findings += self._deadline.check("the plan's first write")
        self._stop_if_blocked(self._findings)
        if not context.writer.changed:  # or what this run has removed would look misspelt
            context.findings += check_misspellings(plan, cluster)
        self._dry_run(context, plan)

        self._last_plan, self._writes_planned = plan, bool(plan.writes())
        self._show(plan)
        return plan

    def _make_plan(self, cluster: Cluster) -> Plan:
        return make_plan(self._networks, cluster, self._options.adopt, self._options.request.prune)

    def _dry_run(self, context: Context, plan: Plan) -> None:
        refusals = context.writer.dry_run(plan)
        if refusals and not self._options.check_mode:
            # The real write would be refused too, and perhaps only after others had gone through.
            raise RunError(*refusals)
        self._findings += refusals
        self._stop_if_blocked(self._findings)

    def _show(self, plan: Plan) -> None:
        self._shown["plan"] += plan_entries(plan)
        if self._options.diff:
            self._shown.setdefault("diff", []).extend(diffs(plan))
        for line in plan_lines(plan):
            self._progress.say(line)

    def _await_new_handlers(self, context: Context) -> bool:
        """A node that has just joined is Ready a little before its handler first reports."""
        silent = self._silent_nodes(context.cluster)
        if not silent or "no-handler-on-node" in self._options.accept:
            return False
        try:
            context.waiter.wait_for(
                lambda: [blocker for name in silent for blocker in reach_blockers(name, context.cluster)]
            )
        except RunError:
            self._progress.say("A node still has no NodeNetworkState")  # the plan reports it with all else
        return True

    def _silent_nodes(self, cluster: Cluster) -> list[str]:
        selected = {name for network in self._networks if network.of_kind(POLICY) for name in network.nodes}
        return [name for name in sorted(selected) if cluster.nodes[name].ready and cluster.nodes[name].state is None]

    def _report(self, context: Context, error: RunError | None) -> Json:
        plan = self._remaining_plan(context)
        report = self._result(context, plan, error).as_dict()
        if self._options.layouts:
            report["layouts"] = layouts(plan, context.cluster)
        if report["failed"] and context.earlier:
            report["previous_state"] = previous_states(context)
        return {**report, **self._shown, "fresh": _is_fresh(context), "progress": self._progress.lines}

    def _remaining_plan(self, context: Context) -> Plan:
        """A run that had nothing to do need not plan twice."""
        if self._last_plan and _is_fresh(context) and not self._writes_planned:
            return self._last_plan
        return self._make_plan(context.cluster)

    def _result(self, context: Context, plan: Plan, error: RunError | None) -> Result:
        accept = self._options.accept
        is_only_planned = self._options.check_mode and self._writes_planned
        faults = {} if is_only_planned else secondary_faults(plan, context.cluster)
        health = assess(plan, context.cluster, list(accept), faults)
        findings = [*self._findings, *context.findings]
        if self._prober:
            findings += self._prober.accepted
        if error is not None:
            changed = context.writer.changed and not self._options.check_mode
            return Result(Outcome.ABORTED, findings, accept, changed, health.networks, causes=error.findings)

        seen = plan.findings + health.findings
        has_work_left = any(map(self._blocks, seen))
        if not self._options.check_mode:
            changed = context.writer.changed
            return Result(Outcome.CONVERGED, findings + seen, accept, changed, health.networks, has_work_left)
        if self._writes_planned:
            # What the plan would mend is no finding.
            seen = [finding for finding in seen if not self._blocks(finding)]
        return Result(Outcome.PLANNED, findings + seen, accept, self._writes_planned, health.networks, has_work_left)
