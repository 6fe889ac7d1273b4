"""Uplink edits that cannot wait for their own stage, because an earlier stage changes the interfaces under them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from .._nmstate.graph import LinkGraph
from .._nmstate.ordering import needs_of
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.resources import CUDN, desired_of
from .._objects.status import Session
from .._plan.changes import CREATE, DELETE, KEEP, UPDATE, Change, Plan
from .._plan.peering_plan import ending_sessions
from .session_waits import NodeChange


def dependent_uplinks(
    changes: list[NodeChange], later: list[NodeChange], plan: Plan, cluster: Cluster
) -> list[NodeChange]:
    """Return the uplink changes that must share a batch with changes to their parent interfaces.

    The other policies of their networks come along, so that a rerun sees how far an earlier run has come.
    """
    parents = _of_busy_networks(changes)
    if not parents:
        return []
    uplinks = _stored_uplinks(later, plan)
    edits = list(filter(_is_edit, uplinks))
    nodes = {node for _parent, node in _meetings(parents, edits, cluster)}
    networks = {edit.network.identity for edit in edits if edit.resource.node in nodes}
    of_those = [change for change in uplinks if change.network.identity in networks]
    return [change for change in of_those if change.resource.node in nodes or not _is_edit(change)]


def _of_busy_networks(changes: list[NodeChange]) -> list[NodeChange]:
    """Also a policy that is in place: an earlier run may have ended between it and the uplink."""
    busy = {change.network.identity for change in changes if change.action != KEEP}
    return [change for change in changes if change.network.identity in busy]


def _is_edit(change: Change) -> bool:
    return change.action in (UPDATE, DELETE)


def _stored_uplinks(changes: list[NodeChange], plan: Plan) -> list[NodeChange]:
    """Leave out those whose VRF is yet to come."""
    new = {change.network.identity for change in plan.of_kind(CUDN) if change.action == CREATE}
    uplinks = [change for change in changes if change.network.has_uplinks and change.stored]
    return [change for change in uplinks if change.network.identity not in new]


def with_dependent_uplinks(
    work: list[NodeChange], uplinks: list[NodeChange], plan: Plan, cluster: Cluster
) -> list[NodeChange]:
    """Put the uplinks right after the last change of their parents, which leaves the uplinks' sessions to them."""
    if not uplinks:
        return work
    parents = {change.key for change, _node in _meetings(work, uplinks, cluster)}
    ending = ending_sessions(plan, cluster) | _sessions_of_leavers(uplinks, cluster)
    awaited_later = {session for uplink in uplinks for session in uplink.sessions}
    ordered, end = [], 0
    for change in work:
        if change.key not in parents:
            ordered.append(change)
            continue
        # A policy for many nodes is a batch of its own, so the uplinks come only after its wait.
        ordered.append(_without_sessions(change, ending if change.resource.node else ending | awaited_later))
        end = len(ordered)
    return [*ordered[:end], *uplinks, *ordered[end:]]


def _without_sessions(change: NodeChange, spared: set[Session]) -> NodeChange:
    return replace(change, sessions=tuple(session for session in change.sessions if session not in spared))


def _sessions_of_leavers(uplinks: list[NodeChange], cluster: Cluster) -> set[Session]:
    """A node that a tenant no longer selects still peers in its VRF, by the configuration for nodes with no uplink."""
    leaving = {(change.resource.node, change.network.name) for change in uplinks if change.wanted is None}
    return {session for session in cluster.sessions if (session.node, session.vrf) in leaving}


def _meetings(changes: list[NodeChange], uplinks: list[NodeChange], cluster: Cluster) -> Iterator[tuple[Change, str]]:
    """Yield each change with each node on which it names an interface under an uplink, now or afterwards."""
    under: dict[str, set[str]] = defaultdict(set)
    for uplink in uplinks:
        for node in uplink.nodes:
            graph = LinkGraph(cluster.nodes[node].state or NetState())
            under[node].update(graph.downward(_named_by(uplink)))
    for change in changes:
        for node in change.nodes:
            if node in under and under[node] & _named_by(change):
                yield change, node


def _named_by(change: Change) -> set[str]:
    names: set[str] = set()
    for policy in (change.stored, change.wanted):
        state = read_desired(desired_of(policy))
        names.update(needs_of(state))
        names.update(link.name for link in state.links())
    return names
