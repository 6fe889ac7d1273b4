"""What an edit of FRRConfigurations means for the routes and sessions that are up."""

from __future__ import annotations

from collections import defaultdict

from .._base.findings import Finding
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.resources import ADVERTISEMENT, PEERING, Resource, selects
from .._objects.status import Session
from .advertisement_readiness import generated_copies
from .changes import KEEP, UPDATE, Change, Plan
from .sessions import expected_sessions


def plan_peering(plan: Plan, cluster: Cluster) -> None:
    by_network: dict[tuple[str, str, str], list[Change]] = defaultdict(list)
    for change in plan.of_kind(PEERING):
        by_network[change.network.identity].append(change)
    for changes in by_network.values():
        if not changes[0].network.absent and any(change.action != KEEP for change in changes):
            _plan_edit(plan, changes, cluster)


def clashes(wanted: Resource, other: Resource, cluster: Cluster) -> tuple[list[frr.Setting], list[str]]:
    """The settings on which two configurations disagree, and the nodes that get both."""
    settings = frr.conflicts(frr.settings(wanted.spec), frr.settings(other.spec))
    nodes = sorted(set(cluster.targets(wanted)) & set(cluster.targets(other))) if settings else []
    return (settings, nodes) if nodes else ([], [])


def _plan_edit(plan: Plan, changes: list[Change], cluster: Cluster) -> None:
    network = changes[0].network
    wanted = [change.wanted for change in changes if change.wanted]
    stored = [change.stored for change in changes if change.stored]
    advertisements = [
        each
        for each in plan.of_kind(ADVERTISEMENT)
        if each.wanted and any(selects(each.wanted.spec["frrConfigurationSelector"], new.labels) for new in wanted)
    ]
    copies = [copy for each in advertisements for copy in generated_copies(each.resource.name, cluster)]

    # OVN's copies repeat the stored neighbors, so the stored sources stand in for copies that are not there yet.
    contradicted: dict[frr.Setting, set[str]] = defaultdict(set)
    for new in wanted:
        for old in stored + copies:
            settings, nodes = clashes(new, old, cluster)
            for setting in settings:
                contradicted[setting].update(nodes)
            if settings and old.path != new.path:
                for change in changes:
                    change.recreate |= change.stored is old

    plan.reset_sessions += [
        session
        for session in expected_sessions(wanted, cluster)
        if any(_resets(setting, session) and session.node in nodes for setting, nodes in contradicted.items())
    ]
    reached = [node for change in changes if change.action != KEEP for node in cluster.targets(change.resource)]
    if stored:
        message = f"The peering of {network.name} changes on all its nodes at once"
        plan.findings += [Finding("peering-changes-at-once", message, node=node) for node in reached]
    # The webhook does not look at secrets.
    refused = [setting for setting in contradicted if setting.field != frr.SECRET_FIELD]
    if refused:
        plan.withdrawals.add(network.identity)
        for change in advertisements:
            plan.withdrawals.add(change.network.identity)
            if change.stored:
                change.action, change.recreate = UPDATE, True
                message = f"Changing {refused[0]} withdraws the routes of {change.network.name} for a moment"
                plan.findings += [Finding("routes-withdrawn", message, node=node) for node in reached]
    else:
        for change in changes:
            change.recreate = False


def _resets(setting: frr.Setting, session: Session) -> bool:
    return setting.vrf == session.vrf and setting.subject in ("", session.peer)
