"""Uplink edits that cannot wait for their own stage, because an earlier stage changes the interfaces under them."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from .._layouts.uplink_labels import is_labelling
from .._nmstate.graph import LinkGraph
from .._nmstate.ordering import needs_of
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.resources import CUDN, desired_of
from .._objects.status import Session
from .._plan.changes import CREATE, DELETE, KEEP, RETRY, UPDATE, Change, Plan
from .._plan.peering_plan import ending_sessions
from .footprints import Footprint, outdates_shared_policy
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
    uplinks = _of_existing_tenants(later, plan)
    edits = list(filter(_is_edit, uplinks))
    nodes = {node for _parent, node in _meetings(parents, edits, cluster)}
    networks = {edit.network.identity for edit in edits if not nodes.isdisjoint(edit.nodes)}
    of_those = [change for change in uplinks if change.network.identity in networks]
    along = [change for change in of_those if _must_share_batch(change, nodes)]
    return _without_labelling(along, changes) if along and outdates_shared_policy(changes) else along


def _without_labelling(uplinks: list[NodeChange], changes: list[NodeChange]) -> list[NodeChange]:
    """Drop the changes that label nodes.

    The labels wait for their own stage, and so does the rest of their tenants unless it loses its parent.
    """
    sent = Footprint.of(change.first_write for change in changes if change.action != KEEP)
    joining = {uplink.network.identity for uplink in uplinks if is_labelling(uplink.resource)}

    def can_wait(uplink: NodeChange) -> bool:
        return uplink.network.identity in joining and not sent.undermines(Footprint.of([uplink.stored]))

    return [uplink for uplink in uplinks if not can_wait(uplink)]


def _must_share_batch(change: NodeChange, nodes: set[str]) -> bool:
    """Return whether the change must share the batch.

    A new policy on one of the nodes may replace a removed one, as when the layout changes.
    """
    if not change.resource.node or change.resource.node in nodes:
        return True
    return change.stored is not None and not _is_edit(change)


def _of_busy_networks(changes: list[NodeChange]) -> list[NodeChange]:
    """Also a policy that is in place: an earlier run may have ended between it and the uplink."""
    busy = {change.network.identity for change in changes if change.action != KEEP}
    return [change for change in changes if change.network.identity in busy]


def _is_edit(change: Change) -> bool:
    """Return whether the change counts as an edit.

    A policy that is in place is retried because the run recreates its parent.
    """
    return change.action in (UPDATE, DELETE) or (change.action == RETRY and not change.unfinished)


def _of_existing_tenants(changes: list[NodeChange], plan: Plan) -> list[NodeChange]:
    """Leave out those whose VRF is yet to come."""
    new = {change.network.identity for change in plan.of_kind(CUDN) if change.action == CREATE}
    uplinks = [change for change in changes if change.network.has_uplinks]
    return [change for change in uplinks if change.network.identity not in new]


def leaving_sessions_to_uplinks(
    work: list[NodeChange], uplinks: list[NodeChange], plan: Plan, cluster: Cluster
) -> list[NodeChange]:
    """Return the ordered work, in which no parent waits for a session that ends or that a later batch restores."""
    uplinks = [uplink for uplink in uplinks if uplink.has_work]
    if not uplinks:
        return work
    hosts = [change for change in work if not change.network.has_uplinks]
    parents = {change.key for change, _node in _meetings(hosts, uplinks, cluster)}
    spared = ending_sessions(plan, cluster) | _sessions_of_deselected_nodes(uplinks, cluster)
    relieved: list[NodeChange] = []
    # A policy for many nodes is a batch of its own, and parts the others' batches.
    for _shared, group in itertools.groupby(
        reversed(work), lambda change: None if change.resource.node else change.key
    ):
        together = list(group)
        relieved += [_without_sessions(change, spared) if change.key in parents else change for change in together]
        spared.update(session for change in together if change.network.has_uplinks for session in change.sessions)
    return relieved[::-1]


def _without_sessions(change: NodeChange, spared: set[Session]) -> NodeChange:
    return replace(change, sessions=tuple(session for session in change.sessions if session not in spared))


def _sessions_of_deselected_nodes(uplinks: list[NodeChange], cluster: Cluster) -> set[Session]:
    """Return the sessions of nodes that a tenant no longer selects.

    Such a node still peers in its VRF, by the configuration for nodes with no uplink.
    """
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
