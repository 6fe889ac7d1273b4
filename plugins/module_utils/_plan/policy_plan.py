"""Decides what each policy needs: nothing, a write, a removal on its nodes, or a retry."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from .._base.findings import Finding
from .._layouts.uplink_labels import changed_label, selecting_label
from .._nmstate.compare import NO_LEASE
from .._objects.cluster import Cluster
from .._objects.compare import is_current
from .._objects.resources import POLICY
from .._objects.route_tables import is_tenant_policy, with_sweeps
from .._readiness.policies import needs_new_generation, policy_blockers, reach_blockers
from .changes import DELETE, KEEP, RETRY, UPDATE, Change, Plan
from .deleted_links import spare_deleted_links
from .dependents import note_dependents
from .node_labels import selected_nodes
from .originals import keep_records
from .remade_links import retry_over_remade_links
from .removals import OtherPolicies, plan_removal
from .static_routes import plan_static_routes, removal_of_copies


def plan_policies(plan: Plan, cluster: Cluster, forgotten: Collection[str]) -> Plan:
    plan = keep_records(plan, cluster)
    plan = _PolicyPlanner(plan, cluster, forgotten).completed()
    writes = [change for change in plan.of_kind(POLICY) if change.action != KEEP]
    plan = plan.with_changes(_with_stray_routes_removed(change, cluster) for change in writes)
    plan = spare_deleted_links(plan)
    plan = retry_over_remade_links(plan, cluster)
    plan = note_dependents(plan, cluster)
    return plan_static_routes(plan, cluster)


def _with_stray_routes_removed(change: Change, cluster: Cluster) -> Change:
    removal = None
    if is_tenant_policy(change.resource):
        removal = removal_of_copies(change, cluster)
    elif change.wanted:
        states = [state for name in change.nodes if (state := cluster.nodes[name].state)]
        removal = with_sweeps(change.removal or change.wanted, states)
    return replace(change, removal=removal) if removal else change


class _PolicyPlanner:
    def __init__(self, plan: Plan, cluster: Cluster, forgotten: Collection[str]) -> None:
        self._plan = plan
        self._cluster = cluster
        self._forgotten = forgotten
        self._findings: list[Finding] = []
        self._slices: list[Change] = []

    @cached_property
    def _others(self) -> OtherPolicies:
        return OtherPolicies(self._plan.of_kind(POLICY), self._cluster)

    def completed(self) -> Plan:
        completed = []
        left_alone = []
        for change in self._plan.of_kind(POLICY):
            if planned := self._complete(change):
                completed.append(planned)
            else:
                left_alone.append(change)
        # A slice takes the place of one that a killed run has left.
        plan = self._plan.with_changes(completed).without([*left_alone, *self._slices])
        return plan.with_changes(self._slices).with_findings(self._findings)

    def _complete(self, change: Change) -> Change | None:
        """Return the change with its nodes, its removal and its final action. None leaves the policy as it is."""
        cluster = self._cluster
        node = change.resource.node
        targets = _targets(change, cluster)
        if node and change.action == KEEP and cluster.is_skipped(node):
            return None
        if node and not targets:
            return self._for_deleted_node(change)

        unreachable = [name for name in targets if not cluster.nodes[name].is_reachable]
        for name in unreachable:
            self._findings += [blocker.finding for blocker in reach_blockers(name, cluster)]
        if unreachable and node in change.network.nodes:
            return None

        change = replace(change, nodes=_awaited(change, targets, cluster))
        if targets:
            change = self._with_removal(change, targets)
        if unreachable:
            change = _with_lasting_removal(change, cluster)
        return _by_status(change, cluster)

    def _with_removal(self, change: Change, targets: list[str]) -> Change:
        if change.stored is None or change.action == KEEP or change.cleaned_by_node:
            return change
        removal = plan_removal(change, change.stored, targets, self._cluster, self._others)
        self._findings += removal.findings
        for part in removal.slices:
            self._slices.append(part if part.nodes else _with_lasting_removal(part, self._cluster))
        return replace(change, removal=removal.policy)

    def _for_deleted_node(self, change: Change) -> Change | None:
        if change.resource.node in self._forgotten or change.network.absent:
            return change
        message = f"Network {change.network.name} keeps the policy and addresses of a deleted node"
        self._findings.append(Finding("node-departed", message, node=change.resource.node))
        return None


def _targets(change: Change, cluster: Cluster) -> list[str]:
    """Return the policy's nodes, less those that get or lose an uplink label. Each of those has its own change."""
    admitted = cluster.admitted(change.resource)
    if not selecting_label(change.wanted):
        return admitted
    selected = set(selected_nodes(change, cluster))
    return [node for node in admitted if node in selected]


def _awaited(change: Change, targets: list[str], cluster: Cluster) -> tuple[str, ...]:
    """Return the nodes to check and wait for. A write cannot spare any, so then skipped nodes count too."""
    reachable = [node for node in targets if cluster.nodes[node].is_reachable]
    if change.action != KEEP:
        return tuple(reachable)
    return tuple(node for node in reachable if not cluster.is_skipped(node))


def _with_lasting_removal(change: Change, cluster: Cluster) -> Change:
    """Keep the removal stored until the unreachable nodes have applied it. A later run deletes it."""
    if change.removal is None:
        return change
    is_stored = is_current(change.removal, cluster.stored(change.removal))
    return replace(change, action=KEEP if is_stored else UPDATE, wanted=change.removal, removal=None)


def _by_status(change: Change, cluster: Cluster) -> Change | None:
    """Note whether the stored policy is unfinished or needs another attempt. Return None if there is nothing to do."""
    stored = cluster.stored(change.resource)
    if stored is None:
        # A node slice of a shared policy is no object, so there is work only if there is something to undo.
        has_work = change.action != DELETE or change.removal or changed_label(change.resource)
        return change if has_work else None
    blockers = policy_blockers(stored, change.nodes, cluster)
    if change.action != KEEP:
        return replace(change, unfinished=any(blocker.finding.code != NO_LEASE for blocker in blockers))
    if needs_new_generation(stored, blockers, cluster):
        return replace(change, action=RETRY, unfinished=bool(blockers))
    return replace(change, unfinished=True) if blockers else change
