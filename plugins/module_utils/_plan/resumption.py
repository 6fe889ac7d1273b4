"""Where an earlier run left a stage, and what must be well before its change reaches another node."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

from .._objects.cluster import Cluster
from .._objects.compare import plain_spec, same_spec
from .._objects.resources import PEERING, Resource
from .._objects.status import Session
from .._readiness.sessions import expected_sessions
from .changes import KEEP, RETRY, Change, Plan
from .followers import ending_sessions


class Resumption(NamedTuple):
    leaders: set[str]  # nodes whose work carries nothing further, or may be what mends them
    sessions: list[Session]  # on nodes that have the change; they must be up before any other node gets it


def resumption(changes: list[Change], work: list[Change], plan: Plan, cluster: Cluster) -> Resumption:
    """`changes` are all the policies of a stage. The leaders' work is given those sessions to wait for."""
    fresh = [change for change in work if not _is_begun(change)]
    sessions = _watched_sessions(_nodes_ahead(changes, fresh, cluster), fresh, plan, cluster) if fresh else []
    hurt = {session.node for session in sessions if not _is_up(session, cluster)}
    leaders = _nodes_of(work) - (_nodes_of(fresh) - hurt)
    # A node may have several changes, and its batch waits only after the last.
    for node, change in {change.resource.node: change for change in work}.items():
        if node in leaders:
            change.sessions = list(dict.fromkeys([*change.sessions, *_on({node}, sessions)]))
    return Resumption(leaders, sessions)


def _nodes_of(changes: list[Change]) -> set[str]:
    return {node for change in changes for node in change.nodes}


def _is_up(session: Session, cluster: Cluster) -> bool:
    return session in cluster.sessions and cluster.sessions[session].is_up


def _up(sessions: list[Session], cluster: Cluster) -> list[Session]:
    return [session for session in sessions if _is_up(session, cluster)]


def _is_begun(change: Change) -> bool:
    """Its nodes have been sent what it would send them first."""
    first = change.removal or change.wanted
    return change.action in (KEEP, RETRY) or bool(first and change.stored and same_spec(first, change.stored))


def _nodes_ahead(changes: list[Change], fresh: list[Change], cluster: Cluster) -> set[str]:
    """Those that have the change, or an earlier try at it: a policy unlike any that the sound nodes have."""
    busy = {change.network.identity for change in fresh}
    sound = [change for change in fresh if _up(change.sessions, cluster)]
    shapes = defaultdict(set)
    for change in sound:
        shapes[change.network.identity].add(_shape(change.stored))
    # An earlier try may have gone by another name, and is then being removed.
    own = [change for change in changes if change.network.identity in busy or change.network.absent]

    def is_ahead(change: Change) -> bool:
        if _is_begun(change):
            return True
        return bool(sound and change.stored) and _shape(change.stored) not in shapes[change.network.identity]

    return _nodes_of(list(filter(is_ahead, own)))


def _shape(policy: Resource | None) -> str:
    """What one network's policies have in common from node to node."""
    return repr(_without_addresses(plain_spec(policy).get("desiredState"))) if policy else ""


def _without_addresses(value: Any) -> Any:
    if isinstance(value, dict):
        return [(key, _without_addresses(item)) for key, item in sorted(value.items()) if key != "ip"]
    return [_without_addresses(item) for item in value] if isinstance(value, list) else value


def _watched_sessions(ahead: set[str], fresh: list[Change], plan: Plan, cluster: Cluster) -> list[Session]:
    """On the nodes that are ahead, the like of the sessions that the fresh changes will wait for.

    The links of those nodes cannot tell: what a session ran over may be the very thing that is gone.
    """
    awaited = [session for change in fresh for session in change.sessions]
    if not (ahead and awaited):
        return []
    known = _lasting_sessions(plan, cluster)
    candidates = _on(ahead, known)
    at_stake = _peers(_up(awaited, cluster))
    if not at_stake:
        # Nothing can be cut off, so one node that reaches a peer shows that the change is sound.
        doubted = _peers(awaited) - _peers(_up(candidates, cluster))
        return _to(doubted, candidates)
    # Another rack has other peers, and the fresh nodes say nothing of those.
    nodes = _nodes_of(fresh) - ahead
    elsewhere = _peers(candidates) - _peers(_on(nodes, known))
    return _to(at_stake | elsewhere, candidates)


def _lasting_sessions(plan: Plan, cluster: Cluster) -> list[Session]:
    configured = expected_sessions([change.stored for change in plan.of_kind(PEERING) if change.stored], cluster)
    return sorted({*cluster.sessions, *configured} - ending_sessions(plan, cluster))


def _peers(sessions: list[Session]) -> set[tuple[str, str]]:
    return {(session.vrf, session.peer) for session in sessions}


def _on(nodes: set[str], sessions: list[Session]) -> list[Session]:
    return [session for session in sessions if session.node in nodes]


def _to(peers: set[tuple[str, str]], sessions: list[Session]) -> list[Session]:
    return [session for session in sessions if (session.vrf, session.peer) in peers]
