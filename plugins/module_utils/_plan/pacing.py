"""What rides on each policy change, and which BGP sessions must be up before the next batch."""

from __future__ import annotations

from collections import defaultdict

from .._base.documents import dicts_at
from .._base.findings import Finding
from .._nmstate.compare import NO_LEASE, link_differences
from .._nmstate.graph import LinkGraph
from .._nmstate.link import Link
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.resources import PEERING, POLICY, desired_of
from .._objects.status import Session
from .changes import KEEP, UPDATE, Change, Plan
from .sessions import expected_sessions, session_blockers


def add_pacing(plan: Plan, cluster: Cluster) -> None:
    changes = plan.of_kind(POLICY)
    lasting = _lasting_sessions(plan, cluster)
    edited = {change.network.identity for change in changes if change.action == UPDATE}
    going = {network.name for network in plan.networks if network.absent and network.has_uplinks}
    for change in changes:
        if change.network.has_uplinks:
            change.sessions = [session for node in change.nodes for session in lasting[change.network.identity, node]]
            change.disruptive = change.action == UPDATE and _replaces_an_interface(change)
        elif change.action != KEEP or change.network.identity in edited:
            _add_riders(change, going, plan, cluster)
        # An edit that took one node's sessions down must not go on to the next node in the next run.
        if change.action == KEEP and change.network.identity in edited and session_blockers(change.sessions, cluster):
            change.unfinished = True


def _lasting_sessions(plan: Plan, cluster: Cluster) -> dict[tuple[tuple[str, str, str], str], list[Session]]:
    """Those that are configured now and stay so, by network and node."""
    lasting: dict[tuple[tuple[str, str, str], str], list[Session]] = defaultdict(list)
    peerings, reset = plan.of_kind(PEERING), set(plan.reset_sessions)
    for network in plan.networks:
        own = [change for change in peerings if change.network is network]
        configured = set(expected_sessions([change.stored for change in own if change.stored], cluster)) - reset
        for session in expected_sessions([change.wanted for change in own if change.wanted], cluster):
            if session in configured:
                lasting[network.identity, session.node].append(session)
    return lasting


def _replaces_an_interface(change: Change) -> bool:
    before, after = (dicts_at(desired_of(each), "interfaces") for each in (change.stored, change.wanted))
    return any(entry not in after for entry in before) and any(entry not in before for entry in after)


def _add_riders(change: Change, going: set[str], plan: Plan, cluster: Cluster) -> None:
    desired = read_desired(desired_of(change.removal or change.wanted))
    for name in change.nodes:
        state = cluster.nodes[name].state or NetState()
        # A node that has the change already is judged by all that the policy declares.
        touched = [link.name for link in desired.links()] if change.action == KEEP else _touched(desired, state)
        carried = LinkGraph(state).upward(touched)
        vrfs = {state.vrf_of(each) for each in carried} - {"", *going}
        change.sessions += [
            session
            for session, seen in cluster.sessions.items()
            if session.node == name
            and (seen.is_up or change.action == KEEP)
            and _runs_over(session, carried, vrfs, state)
        ]
        riders = [] if change.action == KEEP else _describe(carried, vrfs, desired, state)
        if riders:
            change.dependents = list(dict.fromkeys([*change.dependents, *riders]))
            message = f"{change.network.name} changes {', '.join(touched)}, under {', '.join(riders)}"
            plan.findings.append(Finding("change-has-riders", message, node=name))
    change.disruptive = change.action != KEEP


def _touched(desired: NetState, state: NetState) -> list[str]:
    """The interfaces that are there now, and change."""
    touched: list[str] = []
    for wish in desired.links():
        present = state.counterpart(wish)
        if present and any(each.code != NO_LEASE for each in link_differences(wish, present)):
            touched.append(wish.name)
        moving = set(wish.ports or ()) ^ set(present.ports or () if present else ()) if wish.ports is not None else ()
        touched += sorted(port for port in moving if port in state.interfaces)
    return list(dict.fromkeys(touched))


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
