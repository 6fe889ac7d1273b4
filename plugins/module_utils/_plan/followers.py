"""Uplink edits that cannot wait for their own stage, because an earlier one changes the links under them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from .._base.documents import dicts_at
from .._nmstate.graph import LinkGraph
from .._nmstate.ordering import needs_of
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.resources import CUDN, PEERING, POLICY, desired_of
from .._objects.stages import HOST_NETWORKS
from .._objects.status import Session
from .._readiness.sessions import expected_sessions
from .changes import CREATE, DELETE, KEEP, UPDATE, Change, Plan


def followers_of(changes: list[Change], later: list[Change], plan: Plan, cluster: Cluster) -> list[Change]:
    """Of `later`, those that go node by node with `changes`: a node's edits, and their networks' other policies."""
    leading = _of_busy_networks(changes)
    if not leading:
        return []
    uplinks = _stored_uplinks(later, plan)
    nodes = {node for _leader, node in _meetings(leading, list(filter(_is_edit, uplinks)), cluster)}
    networks = {edit.network.identity for edit in filter(_is_edit, uplinks) if edit.resource.node in nodes}
    own = [change for change in uplinks if change.network.identity in networks]
    return [change for change in own if change.resource.node in nodes or not _is_edit(change)]


def _of_busy_networks(changes: list[Change]) -> list[Change]:
    """Also a policy that is in place: an earlier run may have ended between it and the uplink."""
    busy = {change.network.identity for change in changes if change.action != KEEP}
    return [change for change in changes if change.network.identity in busy]


def _is_edit(change: Change) -> bool:
    return change.action in (UPDATE, DELETE)


def _stored_uplinks(changes: list[Change], plan: Plan) -> list[Change]:
    """Less those whose VRF is yet to come."""
    new = {change.network.identity for change in plan.of_kind(CUDN) if change.action == CREATE}
    uplinks = [change for change in changes if change.network.has_uplinks and change.stored]
    return [change for change in uplinks if change.network.identity not in new]


def with_followers(work: list[Change], followers: list[Change], plan: Plan, cluster: Cluster) -> list[Change]:
    """The followers go right after the last change that they meet, which then leaves their sessions to them."""
    if not followers:
        return work
    met = {id(change) for change, _node in _meetings(work, followers, cluster)}
    ending = ending_sessions(plan, cluster) | _sessions_of_leavers(followers, cluster)
    _spare_sessions([change for change in work if id(change) in met], followers, ending)
    end = max((place + 1 for place, change in enumerate(work) if id(change) in met), default=0)
    return [*work[:end], *followers, *work[end:]]


def _sessions_of_leavers(followers: list[Change], cluster: Cluster) -> set[Session]:
    """A node that a tenant no longer selects still peers in its VRF, by the configuration for nodes with no uplink."""
    leaving = {(change.resource.node, change.network.name) for change in followers if change.wanted is None}
    return {session for session in cluster.sessions if (session.node, session.vrf) in leaving}


def _spare_sessions(changes: list[Change], followers: list[Change], ending: set[Session]) -> None:
    theirs = {session for follower in followers for session in follower.sessions}
    for change in changes:
        # A policy for many nodes is a batch of its own, so its followers come only after its wait.
        spared = ending if change.resource.node else ending | theirs
        change.sessions = [session for session in change.sessions if session not in spared]


def spare_deleted_links(plan: Plan) -> None:
    """An uplink does not release a link that a host network deletes before it: naming it would make it again."""
    removals = [change for change in plan.of_kind(POLICY) if change.removal]
    deleted: dict[str, set[str]] = defaultdict(set)
    for change in removals:
        if change.stage == HOST_NETWORKS:
            for node in change.nodes:
                deleted[node].update(_deleted_by(change))
    for change in removals:
        # A network that is removed goes before any host network.
        if change.network.has_uplinks and not change.network.absent:
            _leave_out(change, {name for node in change.nodes for name in deleted[node]})


def _deleted_by(change: Change) -> list[str]:
    return [link.name for link in read_desired(desired_of(change.removal)).links() if link.absent]


def _leave_out(change: Change, names: set[str]) -> None:
    state = desired_of(change.removal)
    staying = read_desired(desired_of(change.wanted)).interfaces
    entries = [
        entry for entry in dicts_at(state, "interfaces") if entry["name"] in staying or entry["name"] not in names
    ]
    if change.removal and entries != dicts_at(state, "interfaces"):
        spec = {**change.removal.spec, "desiredState": {**state, "interfaces": entries}}
        change.removal = replace(change.removal, spec=spec)


def ending_sessions(plan: Plan, cluster: Cluster) -> set[Session]:
    """Those that the plan's peering drops or restarts, which no change of a node can be asked to bring back."""
    peerings = plan.of_kind(PEERING)
    before = expected_sessions([change.stored for change in peerings if change.stored], cluster)
    after = expected_sessions([change.wanted for change in peerings if change.wanted], cluster)
    return set(before).difference(after).union(plan.reset_sessions)


def _meetings(changes: list[Change], uplinks: list[Change], cluster: Cluster) -> Iterator[tuple[Change, str]]:
    """Each change, with a node on which it names a link that an uplink stands on, now or afterwards."""
    footing: dict[str, set[str]] = defaultdict(set)
    for uplink in uplinks:
        for node in uplink.nodes:
            footing[node].update(LinkGraph(cluster.nodes[node].state or NetState()).downward(_named(uplink)))
    for change in changes:
        for node in change.nodes:
            if node in footing and footing[node] & _named(change):
                yield change, node


def _named(change: Change) -> set[str]:
    names: set[str] = set()
    for policy in (change.stored, change.wanted):
        state = read_desired(desired_of(policy))
        names.update(needs_of(state), (link.name for link in state.links()))
    return names
