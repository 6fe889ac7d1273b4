"""What depends on each policy change, and which BGP sessions must be up before the next batch."""

from __future__ import annotations

from collections import defaultdict

from .._base.documents import dicts_at
from .._base.findings import Finding
from .._nmstate.compare import NO_LEASE, link_differences
from .._nmstate.graph import LinkGraph
from .._nmstate.link import Link
from .._nmstate.naming import resolved
from .._nmstate.reactivation import effects_on
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.resources import PEERING, POLICY, desired_of
from .._objects.status import Session
from .._readiness.sessions import expected_sessions, session_blockers
from .changes import KEEP, UPDATE, Change, Plan

_SessionsByNode = dict[tuple[tuple[str, str, str], str], list[Session]]  # by network and node


def add_pacing(plan: Plan, cluster: Cluster) -> None:
    changes = plan.of_kind(POLICY)
    kept = _kept_sessions(plan, cluster)
    edited = {change.network.identity for change in changes if change.action == UPDATE}
    going = _tenants_going(plan)
    for change in changes:
        is_edited = change.network.identity in edited
        if change.network.has_uplinks:
            _pace_uplink(change, kept)
        elif change.action != KEEP:
            plan.findings += _pace_host_write(change, going, cluster)
        elif is_edited:
            _pace_host_in_place(change, going, cluster)
        # An edit that took one node's sessions down must not go on to the next node in the next run.
        if change.action == KEEP and is_edited and session_blockers(change.sessions, cluster):
            change.unfinished = True


def _tenants_going(plan: Plan) -> set[str]:
    return {network.name for network in plan.networks if network.absent and network.has_uplinks}


def _kept_sessions(plan: Plan, cluster: Cluster) -> _SessionsByNode:
    """Those that are configured now and stay so."""
    kept: _SessionsByNode = defaultdict(list)
    peerings, reset = plan.of_kind(PEERING), set(plan.reset_sessions)
    for network in plan.networks:
        own = [change for change in peerings if change.network is network]
        configured = set(expected_sessions([change.stored for change in own if change.stored], cluster)) - reset
        for session in expected_sessions([change.wanted for change in own if change.wanted], cluster):
            if session in configured:
                kept[network.identity, session.node].append(session)
    return kept


def _pace_uplink(change: Change, kept: _SessionsByNode) -> None:
    change.sessions = [session for node in change.nodes for session in kept[change.network.identity, node]]
    change.disruptive = change.action == UPDATE and _replaces_an_interface(change)


def _replaces_an_interface(change: Change) -> bool:
    before = dicts_at(desired_of(change.stored), "interfaces")
    after = dicts_at(desired_of(change.wanted), "interfaces")
    return any(entry not in after for entry in before) and any(entry not in before for entry in after)


def _pace_host_write(change: Change, going: set[str], cluster: Cluster) -> list[Finding]:
    """Notes the sessions that are up over the links that change, and warns of all that depends on those links."""
    desired = read_desired(desired_of(change.removal or change.wanted))
    findings = []
    for name in change.nodes:
        state = cluster.nodes[name].state or NetState()
        touched = touched_links(desired, state)
        carried, vrfs = _carried_by(touched, going, state)
        sessions = _sessions_over(name, carried, vrfs, cluster)
        change.sessions += [session for session in sessions if cluster.sessions[session].is_up]
        if dependents := _describe(carried, vrfs, desired, state):
            change.dependents = list(dict.fromkeys([*change.dependents, *dependents]))
            if _describe(*_carried_by(_felt_links(change, desired, state), going, state), desired, state):
                findings.append(Finding("change-has-riders", _message(change, touched, dependents), node=name))
    change.disruptive = True
    return findings


def _felt_links(change: Change, desired: NetState, state: NetState) -> list[str]:
    stored = resolved(read_desired(desired_of(change.stored)), state)
    (effects,) = effects_on(state, [resolved(desired, state)], [stored])
    return [effect.link for effect in effects if effect.is_felt]


def riders_message(change: Change, node: str, plan: Plan, cluster: Cluster) -> str:
    """For a change that workloads ride on, whether or not anything else does."""
    desired, state = read_desired(desired_of(change.removal or change.wanted)), cluster.nodes[node].state or NetState()
    touched = touched_links(desired, state)
    dependents = _describe(*_carried_by(touched, _tenants_going(plan), state), desired, state)
    return _message(change, touched or ["its links"], dependents or ["workloads"])


def _message(change: Change, touched: list[str], dependents: list[str]) -> str:
    return f"{change.network.name} changes {', '.join(touched)}, under {', '.join(dependents)}"


def _pace_host_in_place(change: Change, going: set[str], cluster: Cluster) -> None:
    """A node that has the edit already is judged by all that the policy declares."""
    desired = read_desired(desired_of(change.wanted))
    for name in change.nodes:
        state = cluster.nodes[name].state or NetState()
        declared = [link.name for link in resolved(desired, state).links()]
        carried, vrfs = _carried_by(declared, going, state)
        change.sessions += _sessions_over(name, carried, vrfs, cluster)


def touched_links(desired: NetState, state: NetState) -> list[str]:
    """The interfaces that are there now, and change."""
    touched: list[str] = []
    for link in resolved(desired, state).links():
        current = state.counterpart(link)
        if current and any(difference.code != NO_LEASE for difference in link_differences(link, current)):
            touched.append(link.name)
        touched += sorted(port for port in _moving_ports(link, current) if port in state.interfaces)
    return list(dict.fromkeys(touched))


def _moving_ports(desired: Link, current: Link | None) -> set[str]:
    if desired.ports is None:
        return set()
    before = current.ports if current else None
    return set(desired.ports) ^ set(before or ())


def _carried_by(names: list[str], going: set[str], state: NetState) -> tuple[list[str], set[str]]:
    """The links from these upward, and the VRFs that they are in and that stay."""
    carried = LinkGraph(state).upward(names)
    return carried, {state.vrf_of(name) for name in carried} - {"", *going}


def _sessions_over(node: str, carried: list[str], vrfs: set[str], cluster: Cluster) -> list[Session]:
    state = cluster.nodes[node].state or NetState()
    return [
        session for session in cluster.sessions if session.node == node and _runs_over(session, carried, vrfs, state)
    ]


def _runs_over(session: Session, carried: list[str], vrfs: set[str], state: NetState) -> bool:
    links = [state.interfaces[name] for name in carried if state.vrf_of(name) == session.vrf]
    return (not session.vrf or session.vrf in vrfs) and any(link.reaches(session.peer) for link in links)


def _describe(carried: list[str], vrfs: set[str], desired: NetState, state: NetState) -> list[str]:
    links = [state.interfaces[name] for name in carried]
    going = {link.name for link in desired.links() if link.absent}
    return [
        *(f"VLAN {link.name}" for link in links if link.parent in carried and link.name not in going),
        *(f"tenant {vrf}" for vrf in sorted(vrfs)),
        *(f"{link.functions} SR-IOV functions of {link.name}" for link in _with_ports(links, state) if link.functions),
    ]


def _with_ports(links: list[Link], state: NetState) -> list[Link]:
    ports = [state.interfaces[port] for link in links for port in link.ports or () if port in state.interfaces]
    return list({link.name: link for link in [*links, *ports]}.values())
