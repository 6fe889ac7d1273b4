"""What each policy needs: nothing, a write, a removal on its nodes, or another attempt."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from .._model.cluster import Cluster
from .._model.resources import PEERING, POLICY, Json, Resource, entries
from .._model.status import Phase, Session
from .._report.findings import Finding
from . import failures
from .changes import DELETE, KEEP, RETRY, UPDATE, Change, Plan
from .compare import is_current, without_marker
from .gaps import Gap, Outlook
from .node_state import NO_LEASE
from .policy_readiness import current_enactment, policy_gaps, reach_gaps
from .teardown import interim_state
from .tenant_readiness import expected_sessions, session_gaps

_DRIFT = ("node-state-differs", "route-not-in-vrf-table")


def desired_of(policy: Resource | None) -> Json:
    return (policy.spec.get("desiredState") or {}) if policy else {}


def plan_policies(plan: Plan, cluster: Cluster, prune: bool) -> None:
    changes = plan.of_kind(POLICY)
    neighbours = _Neighbours(changes, cluster)
    left_alone = {id(change) for change in changes if not _plan_policy(change, plan, cluster, neighbours, prune)}
    plan.changes = [change for change in plan.changes if id(change) not in left_alone]
    _add_sessions(plan, cluster)


class _Neighbours:
    """What else will be declared on each node. What moves from one policy to another is not removed."""

    def __init__(self, changes: list[Change], cluster: Cluster) -> None:
        planned = {change.resource.name for change in changes}
        self._on_node: dict[str, list[tuple[Resource, bool]]] = defaultdict(list)
        staying = [(change.wanted, change.action == KEEP) for change in changes if change.wanted]
        for policy, in_place in staying + [(each, True) for each in cluster.all(POLICY) if each.name not in planned]:
            for node in cluster.targets(policy):
                self._on_node[node].append((policy, in_place))

    def of(self, change: Change, nodes: list[str]) -> list[Json]:
        """The policies that share every one of `nodes`. A tenant goes before anything new is written."""
        goes_first = change.network.absent and change.network.is_tenant
        shared = [{policy.name for policy, _ in self._on_node[node]} for node in nodes]
        return [
            desired_of(policy)
            for policy, in_place in (self._on_node[nodes[0]] if nodes else [])
            if policy.name != change.resource.name
            and (in_place or not goes_first)
            and all(policy.name in names for names in shared)
        ]


def _plan_policy(change: Change, plan: Plan, cluster: Cluster, neighbours: _Neighbours, prune: bool) -> bool:
    """Completes the change. False if the policy is to be left as it is."""
    policy, network = change.resource, change.network
    targets = cluster.targets(policy)
    if policy.node and not targets:
        if not (prune or network.absent):
            message = f"Network {network.name} keeps the policy and addresses of a node that is gone"
            plan.findings.append(Finding("node-departed", message, node=policy.node))
        return prune or network.absent

    change.nodes = [node for node in targets if cluster.nodes[node].is_reachable]
    unreachable = [gap.finding for node in targets for gap in reach_gaps(node, cluster)]
    plan.findings += unreachable
    if policy.node and unreachable and policy.node in network.nodes:
        return False

    if change.stored and change.action != KEEP:
        change.interim = _interim(change, change.stored, targets, cluster, neighbours)
    if change.action == DELETE and change.interim and unreachable:
        # The removal stays on the cluster for the nodes that are away, and a later run forgets it.
        change.wanted, change.interim = change.interim, None
        change.action = KEEP if is_current(change.wanted, change.stored) else UPDATE
    if change.stored:
        gaps = policy_gaps(change.stored, change.nodes, cluster)
        change.troubled = any(gap.finding.code != NO_LEASE or change.action == KEEP for gap in gaps)
        if change.action == KEEP and needs_new_generation(change.stored, gaps, cluster):
            change.action = RETRY
    return True


def _interim(
    change: Change, stored: Resource, targets: list[str], cluster: Cluster, neighbours: _Neighbours
) -> Resource | None:
    before = without_marker(stored.spec)
    states = [reported for node in targets if (reported := cluster.nodes[node].state)]
    others = neighbours.of(change, targets)
    state = interim_state(before.get("desiredState") or {}, desired_of(change.wanted), others, states)
    if state is None or not targets:
        return None
    base = change.wanted or replace(stored, spec=before, labels=change.network.labels, annotations=_ours(stored))
    return replace(base, spec={**base.spec, "desiredState": state})


def _ours(stored: Resource) -> dict[str, str]:
    return {key: value for key, value in stored.annotations.items() if key.startswith("day2net.cluster/")}


def needs_new_generation(stored: Resource, gaps: list[Gap], cluster: Cluster) -> bool:
    """For a policy as a run finds it. What failed earlier gets another chance, for its cause may be mended."""
    if any(gap.finding.code in _DRIFT for gap in gaps):
        return True
    ended = [current_enactment(stored, gap.finding.node, cluster) for gap in gaps if gap.outlook != Outlook.OPEN]
    return any(each.phase in (Phase.FAILED, Phase.ABORTED) for each in ended if each) and not any(
        failures.is_malformed(each.message) for each in ended if each
    )


def _add_sessions(plan: Plan, cluster: Cluster) -> None:
    """Sessions that are configured now and stay so pace the batches."""
    lasting: dict[tuple[tuple[str, str, str], str], list[Session]] = defaultdict(list)
    peerings = plan.of_kind(PEERING)
    reset = set(plan.reset_sessions)
    for network in plan.networks:
        own = [change for change in peerings if change.network is network]
        configured = set(expected_sessions([change.stored for change in own if change.stored], cluster)) - reset
        for session in expected_sessions([change.wanted for change in own if change.wanted], cluster):
            if session in configured:
                lasting[network.identity, session.node].append(session)

    changes = plan.of_kind(POLICY)
    edited = {change.network.identity for change in changes if change.action == UPDATE}
    for change in changes:
        change.sessions = [session for node in change.nodes for session in lasting[change.network.identity, node]]
        before, after = (entries(desired_of(each), "interfaces") for each in (change.stored, change.wanted))
        change.disruptive = change.action == UPDATE and all(
            any(entry not in second for entry in first) for first, second in ((before, after), (after, before))
        )
        # An edit that took one node's sessions down must not go on to the next node in the next run.
        if change.action == KEEP and change.network.identity in edited and session_gaps(change.sessions, cluster):
            change.troubled = True
