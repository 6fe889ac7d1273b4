"""A whole run: read, compile, plan, preflight, converge, report."""

from __future__ import annotations

from collections.abc import Callable

from .._base.documents import Json
from .._base.findings import Finding, RunError, refusal
from .._base.progress import Progress
from .._base.result import Outcome, Result
from .._converge.context import Context
from .._converge.converge import converge
from .._converge.failure_check import previous_states
from .._converge.hooks import BatchHook
from .._converge.node_stage import await_changed_nodes
from .._converge.sessions import SessionHook
from .._converge.waiting import Waiter
from .._kube.client import Client, Transport
from .._kube.lease import Lease, StalePlanError
from .._kube.reader import ClusterReader
from .._kube.writer import Writer
from .._networks import preflight as checks
from .._networks.compiler import check_input, compile_networks
from .._objects.cluster import MANAGED_KINDS
from .._objects.network import Network
from .._objects.resources import NODE, POLICY
from .._output.layouts import layouts
from .._output.plan import diffs, plan_entries, plan_lines
from .._plan.blockers import Read
from .._plan.changes import Plan
from .._plan.health import assess
from .._plan.planner import make_plan
from .._plan.policy_readiness import reach_blockers
from .._probe.hook import ProbeHook
from .._probe.prober import Prober
from .settings import probe_options, request_of, rollout_options

_ROUNDS = 3  # nodes that join during a run are served in another round


def _stop_if_blocked(findings: list[Finding], params: Json) -> None:
    if any(finding.blocks(params["accept"]) for finding in findings):
        raise RunError


class Run:
    def __init__(self, params: Json, progress: Progress, check_mode: bool, diff: bool) -> None:
        self._params = params
        self._request = request_of(params)
        self._progress = progress
        self._check_mode = check_mode
        self._diff = diff
        self._findings: list[Finding] = []
        self._networks: list[Network] = []
        self._shown: Json = {"plan": []}
        self._writes_planned = False
        self._last_plan: Plan | None = None
        self._prober: Prober | None = None

    def execute(self, connect: Callable[[], Transport]) -> Json:
        params = self._params
        input_findings = list(check_input(self._request))
        if not self._request.definitions:
            input_findings.append(Finding("nothing-given", "No network was given, so there is nothing to do"))
        try:
            _stop_if_blocked(input_findings, params)
            client = Client(connect(), self._progress, params["patience"])
            lease = Lease(client, self._progress, params["namespace"], params["patience"])
        except RunError as error:
            return refusal([*input_findings, *error.findings])
        reader = ClusterReader(client, self._request.apis_to_read(), self._request.match_expressions())
        waiter = Waiter(reader, lease.renew, self._progress, params["patience"], params["accept"])
        context = Context(
            rollout_options(params), reader, Writer(client, lease, self._progress), waiter, self._progress
        )
        context.findings += input_findings
        if params.get("probe"):
            self._prober = Prober(probe_options(params), client, self._progress, lambda: reader.cluster)
        try:
            self._converge_in_rounds(context)
        except RunError as error:
            return self._report(context, list(error.findings), failed=True)
        finally:
            lease.release()
            if self._prober:
                self._prober.close()
        return self._report(context, [], failed=False)

    def _hooks(self, context: Context) -> list[BatchHook]:
        hooks: list[BatchHook] = [SessionHook(context)]
        if self._prober:
            hooks.append(ProbeHook(context, self._prober))
        return hooks

    def _converge_in_rounds(self, context: Context) -> None:
        for _ in range(_ROUNDS):
            plan = self._plan(context)
            if self._check_mode:
                return
            labels = {node.name: node.labels for node in context.cluster.nodes.values()}
            try:
                converge(context, plan, self._hooks(context))
            except StalePlanError:
                self._progress.say("Another run was at work; reading the cluster again")
                self._shown = {"plan": []}
                continue
            if context.writer.changed or context.waiter.has_waited:
                # What an early stage left may have been changed by someone else since.
                context.reader.refresh(
                    Read(kind) for kind in (NODE, *MANAGED_KINDS) if kind == NODE or plan.of_kind(kind)
                )
                await_changed_nodes(context)
            if labels == {node.name: node.labels for node in context.cluster.nodes.values()}:
                return
            self._progress.say("The nodes changed during the run; reading the cluster again")

    def _plan(self, context: Context) -> Plan:
        params = self._params
        self._last_plan = None
        cluster = context.reader.read(params["frr_namespace"])
        self._findings = list(checks.platform(self._request, cluster))
        _stop_if_blocked(self._findings, params)
        self._networks, findings = compile_networks(self._request, cluster)
        if not self._check_mode and self._await_new_handlers(context):
            self._networks, findings = compile_networks(self._request, cluster)
        plan = make_plan(self._networks, cluster, params["adopt"], params["prune"])
        context.reader.read_pods(checks.namespaces_to_leave(plan, cluster))
        context.reader.read_secrets(checks.secrets_to_find(plan))
        self._findings += [*findings, *plan.findings, *checks.preflight(plan, cluster)]
        _stop_if_blocked(self._findings, params)
        refusals = context.writer.dry_run(plan)
        if refusals and not self._check_mode:
            # The real write would be refused too, and perhaps only after others had gone through.
            raise RunError(*refusals)
        self._findings += refusals
        _stop_if_blocked(self._findings, params)

        self._last_plan, self._writes_planned = plan, bool(plan.writes())
        self._shown["plan"] += plan_entries(plan)
        if self._diff:
            self._shown.setdefault("diff", []).extend(diffs(plan))
        for line in plan_lines(plan):
            self._progress.say(line)
        return plan

    def _await_new_handlers(self, context: Context) -> bool:
        """A node that has just joined is Ready a little before its handler first reports."""
        selected = {name for network in self._networks if network.of_kind(POLICY) for name in network.nodes}
        nodes = context.cluster.nodes
        silent = [name for name in sorted(selected) if nodes[name].ready and nodes[name].state is None]
        if not silent or "no-handler-on-node" in self._params["accept"]:
            return False
        try:
            context.waiter.wait_for(
                lambda: [blocker for name in silent for blocker in reach_blockers(name, context.cluster)]
            )
        except RunError:
            self._progress.say("A node still has no NodeNetworkState")  # the plan reports it with all else
        return True

    def _report(self, context: Context, errors: list[Finding], failed: bool) -> Json:
        params, cluster = self._params, context.cluster
        fresh = not (context.writer.changed or context.waiter.has_waited)
        plan = self._last_plan if fresh and not self._writes_planned else None
        plan = plan or make_plan(self._networks, cluster, adopt=params["adopt"], prune=params["prune"])
        health = assess(plan, cluster, params["accept"])
        findings = [*self._findings, *context.findings, *(self._prober.accepted if self._prober else [])]
        seen = [] if failed else plan.findings + health.findings
        blocked = any(each.blocks(params["accept"]) for each in seen)
        # What a check-mode run has planned to mend is no finding.
        is_mending = self._check_mode and self._writes_planned
        findings += [each for each in seen if not (is_mending and each.blocks(params["accept"]))]
        changed = self._writes_planned and not failed if self._check_mode else context.writer.changed
        outcome = Outcome.ABORTED if failed else Outcome.PLANNED if self._check_mode else Outcome.CONVERGED
        report = Result(outcome, findings, params["accept"], changed, health.networks, blocked, errors).as_dict()
        if params.get("layouts"):
            report["layouts"] = layouts(plan, cluster)
        if report["failed"] and context.earlier:
            report["previous_state"] = previous_states(context)
        return {**report, **self._shown, "fresh": fresh, "progress": self._progress.lines}
