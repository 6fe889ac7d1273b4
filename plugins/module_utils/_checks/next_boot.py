"""Predicts what the next reboot or upgrade would change. A starting handler reapplies every policy of its node."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from .._base.findings import Finding
from .._nmstate.link import Link, Problem
from .._nmstate.links.registry import type_named
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.origin import is_compiled
from .._objects.resources import CUDN, POLICY, Resource, desired_of
from .._objects.route_tables import numbered_routes
from .._objects.status import Phase
from .._plan.changes import RETRY, Change, Plan
from .._readiness.policies import DRIFT, current_enactment, handler_error, policy_blockers, subject, vrf_blockers
from .link_settings import check_mtu
from .link_use import check_presence
from .planned_node import NodePolicy, PlannedNode, planned_nodes

_AT_BOOT = "At the next reboot or upgrade"


def check_next_boot(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    """Check every policy, whoever made it. A fault that the plan's own health shows already is not repeated."""
    judged = {change.resource.name for change in plan.of_kind(POLICY)}
    drift: dict[tuple[str, str], list[str]] = defaultdict(list)  # by policy and node
    for policy in cluster.all(POLICY):
        if policy.is_inactive:
            continue
        nodes = [name for name in cluster.admitted(policy) if cluster.nodes[name].is_reachable]
        working = [name for name in nodes if not _error_on(policy, name, cluster)]
        yield from _check_race(policy, working, cluster)
        if policy.name not in judged:
            yield from _check_failed(policy, nodes, cluster)
        for blocker in policy_blockers(policy, working, cluster):
            if blocker.finding.code in DRIFT:
                drift[policy.name, blocker.finding.node].append(blocker.finding.detail)
    yield from _check_drift(drift, cluster)


def _error_on(policy: Resource, node: str, cluster: Cluster) -> str:
    enactment = current_enactment(policy, node, cluster)
    if enactment is None or enactment.phase != Phase.FAILED:
        return ""
    return handler_error(policy, enactment.message, cluster) or "no reason is given"


def _check_failed(policy: Resource, nodes: list[str], cluster: Cluster) -> Iterator[Finding]:
    for node in nodes:
        if error := _error_on(policy, node, cluster):
            yield Finding("fails-at-boot", f"{_AT_BOOT}, {subject(policy)} is likely to fail again: {error}", node=node)


def _check_race(policy: Resource, nodes: list[str], cluster: Cluster) -> Iterator[Finding]:
    if problem := _race_of(policy, cluster):
        yield from (
            Finding("vrf-race-at-boot", f"{_AT_BOOT}, {subject(policy)} {problem}", node=node) for node in nodes
        )


def _race_of(policy: Resource, cluster: Cluster) -> str:
    """Any uplink can lose the race. For one of ours that is harmless, and the next apply or heal tries it again."""
    state, cudns = read_desired(desired_of(policy)), cluster.objects[CUDN]
    present = [link for link in state.links() if not link.absent]
    controllers = {link.controller or "" for link in present}
    vrfs = sorted(cudns.keys() & controllers)
    if own := sorted(cudns.keys() & {link.name for link in state.links() if _makes_a_vrf(link)}):
        return f"will create VRF {own[0]} before OVN-Kubernetes does, which then deletes or refuses it"
    if on_demand := [vrf for vrf in vrfs if cudns[vrf].condition("NodesSelected")]:
        return (
            f"will be applied before VRF {on_demand[0]} exists, because a node gets that VRF only when it runs a pod "
            "of the network"
        )
    if vrfs and numbered_routes(policy):
        return "will put static routes into a table whose number OVN-Kubernetes may have changed"
    if vrfs and not is_compiled(policy):
        return f"may be applied before VRF {vrfs[0]} exists again, and then stays failed"
    return ""


def _makes_a_vrf(link: Link) -> bool:
    return link.state == "up" and type_named(link.type).routes_its_ports


def _check_drift(drift: dict[tuple[str, str], list[str]], cluster: Cluster) -> Iterator[Finding]:
    """Warn about a node that differs from a policy. At boot the policy either undoes the difference or fails."""
    policies = cluster.objects[POLICY]
    changes = [
        Change(Network("", "", ""), RETRY, policies[name], policies[name], nodes=(node,)) for name, node in drift
    ]
    for node in planned_nodes(Plan((), tuple(changes)), cluster):
        name = node.node.name
        for policy in (policy for policy in node.policies if policy.is_written):
            title = f"{_AT_BOOT}, {subject(policy.resource)}"
            if problems := [problem.text for problem in _problems(node, policy)]:
                yield Finding("fails-at-boot", f"{title} will fail", node=name, detail=problems[0])
            elif not vrf_blockers(policy.state, [name], cluster):
                detail = ", ".join(drift[policy.resource.name, name])
                yield Finding(
                    "undone-at-boot", f"{title} will undo what has changed on the node", node=name, detail=detail
                )


def _problems(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    yield from check_presence(node, policy)
    for link in policy.state.links():
        if not link.absent:
            yield from type_named(node.planned.links[link.name].type).check(link, node.planned)
            yield from check_mtu(link, node.planned)
