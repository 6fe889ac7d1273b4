"""What an edit of FRRConfigurations means for the routes and sessions that are up."""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import replace

from .._base.findings import Finding
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.copies import generated_copies
from .._objects.network import Identity
from .._objects.resources import ADVERTISEMENT, PEERING, Resource, selects
from .._objects.static_routes import holds_routes
from .._objects.status import Session
from .._readiness.sessions import expected_sessions
from .changes import KEEP, UPDATE, Change, Plan


def plan_peering(plan: Plan, cluster: Cluster) -> Plan:
    by_network: dict[Identity, list[Change]] = defaultdict(list)
    for change in bgp_changes(plan):
        by_network[change.network.identity].append(change)
    for changes in by_network.values():
        if not changes[0].network.absent and any(change.action != KEEP for change in changes):
            plan = _plan_edit(plan, changes, cluster)
    return plan


def bgp_changes(plan: Plan) -> list[Change]:
    """Returns the changes of FRRConfigurations, less those for static routes, which conflict with nothing."""
    return [change for change in plan.of_kind(PEERING) if not holds_routes(change.resource)]


def clashes(wanted: Resource, other: Resource, cluster: Cluster) -> tuple[list[frr.Setting], list[str]]:
    """The settings on which two configurations disagree, and the nodes that get both."""
    ours, theirs = frr.settings(wanted.spec), frr.settings(other.spec)
    settings = frr.conflicts(ours, theirs)
    if cluster.merges_unset_bfd:
        settings = [setting for setting in settings if not frr.is_bfd_switch(setting, ours, theirs)]
    nodes = sorted(set(cluster.targets(wanted)) & set(cluster.targets(other))) if settings else []
    return (settings, nodes) if nodes else ([], [])


def bfd_switch(plan: Plan, cluster: Cluster) -> Resource | None:
    """A write that sets a BFD profile against none. Only the webhook can tell whether this frr-k8s merges those."""
    written = [change.wanted for change in bgp_changes(plan) if change.wanted and change.action != KEEP]
    if not written:
        return None
    stored = [(peering, _bfd_profiles(peering)) for peering in cluster.all(PEERING)]
    return next((wanted for wanted in written if _meets_other_bfd(wanted, stored, cluster)), None)


def _meets_other_bfd(wanted: Resource, stored: list[tuple[Resource, dict[frr.Setting, str]]], cluster: Cluster) -> bool:
    ours, nodes = _bfd_profiles(wanted), set(cluster.targets(wanted))
    others = (other for other, theirs in stored if other.path != wanted.path and _switches_bfd(ours, theirs))
    return any(nodes.intersection(cluster.targets(other)) for other in others)


def _bfd_profiles(peering: Resource) -> dict[frr.Setting, str]:
    return {setting: value for setting, value in frr.settings(peering.spec).items() if setting.field == "bfdProfile"}


def _switches_bfd(ours: dict[frr.Setting, str], theirs: dict[frr.Setting, str]) -> bool:
    return any(frr.is_bfd_switch(setting, ours, theirs) for setting in frr.conflicts(ours, theirs))


def _plan_edit(plan: Plan, changes: list[Change], cluster: Cluster) -> Plan:
    """`changes` are all the configurations of one network."""
    network = changes[0].network
    wanted = [change.wanted for change in changes if change.wanted]
    advertisements = _advertisements_of(wanted, plan)
    contradicted = _contradictions(wanted, _in_force(changes, advertisements, cluster), cluster)
    plan = replace(plan, reset_sessions=(*plan.reset_sessions, *_reset_sessions(wanted, contradicted, cluster)))

    reached = _reached_nodes(changes, cluster)
    if any(change.stored for change in changes):
        message = f"The peering of {network.name} changes on all its nodes at once"
        plan = plan.with_findings(Finding("peering-changes-at-once", message, node=node) for node in reached)
    # The webhook does not look at secrets.
    refused = [setting for setting in contradicted if setting.field != frr.SECRET_FIELD]
    if not refused:
        return plan
    in_the_way = [change for change in changes if _is_in_the_way(change.stored, wanted, cluster)]
    plan = plan.with_changes(replace(change, recreate=True) for change in in_the_way)
    plan = replace(plan, withdrawals=plan.withdrawals | {network.identity})
    return _plan_withdrawal(plan, advertisements, refused[0], reached)


def _advertisements_of(peerings: list[Resource], plan: Plan) -> list[Change]:
    return [
        change
        for change in plan.of_kind(ADVERTISEMENT)
        if change.wanted
        and any(selects(change.wanted.spec["frrConfigurationSelector"], peering.labels) for peering in peerings)
    ]


def _in_force(peerings: list[Change], advertisements: list[Change], cluster: Cluster) -> list[Resource]:
    """OVN's copies repeat the stored neighbors, so the stored sources stand in for copies that are not there yet."""
    sources = [change.stored for change in peerings if change.stored]
    return sources + [copy for change in advertisements for copy in generated_copies(change.resource.name, cluster)]


def _contradictions(wanted: list[Resource], in_force: list[Resource], cluster: Cluster) -> dict[frr.Setting, set[str]]:
    """Each setting that the edit changes, with the nodes on which it does."""
    contradicted: dict[frr.Setting, set[str]] = defaultdict(set)
    for new, old in itertools.product(wanted, in_force):
        settings, nodes = clashes(new, old, cluster)
        for setting in settings:
            contradicted[setting].update(nodes)
    return contradicted


def _reached_nodes(changes: list[Change], cluster: Cluster) -> list[str]:
    return [node for change in changes if change.action != KEEP for node in cluster.targets(change.resource)]


def _plan_withdrawal(plan: Plan, advertisements: list[Change], refused: frr.Setting, nodes: list[str]) -> Plan:
    """The webhook refuses what contradicts OVN's copies, and they go only with their advertisement."""
    withdrawals = plan.withdrawals | {change.network.identity for change in advertisements}
    recreated = [replace(change, action=UPDATE, recreate=True) for change in advertisements if change.stored]
    findings = []
    for change in recreated:
        message = f"Changing {refused} withdraws the routes of {change.network.name} for a moment"
        findings += [Finding("routes-withdrawn", message, node=node) for node in nodes]
    return replace(plan, withdrawals=withdrawals).with_changes(recreated).with_findings(findings)


def _is_in_the_way(stored: Resource | None, wanted: list[Resource], cluster: Cluster) -> bool:
    """Whether it contradicts another configuration than its own next version, so that it must go first."""
    if stored is None:
        return False
    return any(clashes(new, stored, cluster)[0] for new in wanted if new.path != stored.path)


def _reset_sessions(
    wanted: list[Resource], contradicted: dict[frr.Setting, set[str]], cluster: Cluster
) -> list[Session]:
    return [
        session
        for session in expected_sessions(wanted, cluster)
        if any(_resets(setting, session) and session.node in nodes for setting, nodes in contradicted.items())
    ]


def _resets(setting: frr.Setting, session: Session) -> bool:
    return setting.vrf == session.vrf and setting.subject in ("", session.peer)


def ending_sessions(plan: Plan, cluster: Cluster) -> set[Session]:
    """Return those that the plan's peering drops or restarts, which no change of a node can be asked to bring back."""
    peerings = plan.of_kind(PEERING)
    before = expected_sessions([change.stored for change in peerings if change.stored], cluster)
    after = expected_sessions([change.wanted for change in peerings if change.wanted], cluster)
    return set(before).difference(after).union(plan.reset_sessions)
