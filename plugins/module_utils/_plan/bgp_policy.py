"""What passwords, communities and graceful restart add to a plan."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.findings import Finding
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.network import Network, identity_of
from .._objects.passwords import own_secrets, secret_names
from .._objects.resources import ADVERTISEMENT, GENERATED_BY_LABEL, PEERING, SECRET
from .._objects.status import Session
from .._objects.supplements import communities_in, lacks_prefixes, originates, tagging
from .._readiness.sessions import expected_sessions
from .changes import DELETE, KEEP, UPDATE, Change, Plan

_GRACEFUL = "enableGracefulRestart"


def kinds_with_passwords(networks: list[Network], cluster: Cluster) -> set[str]:
    """The kinds of network whose Secrets are worth a request. A removal also looks for what a killed run left."""
    named = secret_names(cluster.all(PEERING))
    return {
        network.kind
        for network in networks
        if network.of_kind(SECRET) or (network.has_uplinks and (network.absent or own_secrets(network, named)))
    }


def plan_bgp_policy(plan: Plan, cluster: Cluster) -> None:
    if cluster.objects[SECRET] or SECRET in cluster.forbidden_kinds:
        _drop_secrets(plan, cluster)
    for change in plan.of_kind(SECRET):
        if change.wanted and change.stored and change.wanted.spec != change.stored.spec:
            _plan_rotation(plan, change, cluster)
    for change in plan.of_kind(PEERING):
        if change.network.identity in plan.withdrawals:
            _withdraw_originator(change)
        else:
            plan.findings += _check_graceful_restart(change)


def _drop_secrets(plan: Plan, cluster: Cluster) -> None:
    """One that any configuration still names stays: without it, frr-k8s would take no change on those nodes."""
    sources = [peering for peering in plan.outcome(PEERING, cluster) if GENERATED_BY_LABEL not in peering.labels]
    needed = secret_names(sources)
    for network in plan.networks:
        for secret in cluster.all(SECRET):
            if identity_of(secret) == network.identity and secret.name not in needed:
                plan.changes.append(Change(network, DELETE, None, secret))
        if SECRET in cluster.forbidden_kinds:
            named = own_secrets(network, secret_names(cluster.all(PEERING)))
            plan.findings += map(_left_behind, sorted(named - needed))


def _left_behind(name: str) -> Finding:
    return Finding("password-not-checked", f"Secret {name} is no longer needed, and stays")


def _plan_rotation(plan: Plan, secret: Change, cluster: Cluster) -> None:
    """FRR restarts a session whose password changes."""
    for peering in secret.network.of_kind(PEERING):
        users = {
            frr.peer_of(neighbor)
            for _router, neighbor in frr.neighbors(peering.spec)
            if neighbor.get(frr.SECRET_FIELD) == {"name": secret.resource.name}
        }
        sessions = [session for session in expected_sessions([peering], cluster) if session.peer in users]
        plan.reset_sessions += sessions
        plan.findings += map(_restarted, sessions)


def _restarted(session: Session) -> Finding:
    message = f"A new password restarts the {session.title} on all its nodes at once"
    return Finding("peering-changes-at-once", message, node=session.node)


def _withdraw_originator(change: Change) -> None:
    if change.stored and originates(change.stored):
        change.recreate = True
        if change.action == KEEP:
            change.action = UPDATE


def _check_graceful_restart(change: Change) -> Iterator[Finding]:
    if change.action != UPDATE or not change.stored:
        return
    before = {
        frr.peer_of(neighbor): bool(neighbor.get(_GRACEFUL)) for _router, neighbor in frr.neighbors(change.stored.spec)
    }
    for _router, neighbor in frr.neighbors(change.resource.spec):
        peer, wanted = frr.peer_of(neighbor), bool(neighbor.get(_GRACEFUL))
        if before.get(peer, wanted) != wanted:
            message = f"Graceful restart changes for peer {peer} of {change.network.name} when its session next starts"
            yield Finding("graceful-restart-pending", message)


def going_with_advertisements(changes: list[Change], plan: Plan) -> list[Change]:
    """What a withdrawal deletes, in order. The routes would outlive an advertisement that went alone."""
    withdrawn = [change for change in changes if change.network.identity in plan.withdrawals]
    originators = [change for change in withdrawn if originates(change.resource)]
    return originators + [change for change in withdrawn if change.resource.kind == ADVERTISEMENT]


def fill_prefixes(changes: list[Change], cluster: Cluster) -> None:
    """Completes the configurations that were planned before their nodes had subnets."""
    for change in changes:
        wanted = change.wanted
        if not wanted or not lacks_prefixes(wanted):
            continue
        for node in cluster.targets(wanted):
            share = cluster.nodes[node].tenant_subnets[change.network.name]
            wanted.spec = tagging(wanted.spec, communities_in(wanted.spec), share)
