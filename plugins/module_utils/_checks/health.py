"""One look at how far a cluster is from the plan: the state of each network and node, and what blocks them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from .._base.documents import Json
from .._base.findings import Finding
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.network import Identity, Network
from .._objects.resources import NAMESPACE, PEERING, POLICY, Resource, desired_of
from .._objects.status import Session
from .._plan.changes import CREATE, DELETE, KEEP, RETRY, UPDATE, Change, Plan
from .._plan.static_routes import moves_routes
from .._readiness.blockers import Blocker, Persistence
from .._readiness.object_types.registry import object_blockers
from .._readiness.policies import DRIFT, policy_status, subject, vrf_blockers
from .._readiness.sessions import served_sessions, session_blockers
from .unknowns import is_founded, is_of_concern, is_unknown

_DIFFERENCE = {CREATE: "is missing", UPDATE: "differs from the variables", DELETE: "is yet to be removed"}
_NOT_ATTEMPTED = "policy-not-attempted"


class Health(NamedTuple):
    networks: list[Json]
    findings: list[Finding]
    excused: set[tuple[str, str]]  # by kind and name: not ready only for what the run leaves out


def assess(
    plan: Plan, cluster: Cluster, accept: list[str], faults: Mapping[Identity, list[Finding]] | None = None
) -> Health:
    """`faults` are what else is known against each network."""
    changes: dict[Identity, list[Change]] = defaultdict(list)
    for change in plan.changes:
        changes[change.network.identity].append(change)
    stored = cluster.by_network()
    held = _held_by_network(plan)
    health = Health([], [], set())
    for network in plan.networks:
        own = changes[network.identity]
        sessions = _sessions_in_place(network, own, cluster)
        blockers = [blocker for change in own for blocker in _blockers(change, cluster)]
        blockers += session_blockers(sessions, cluster)
        blockers += [Blocker(fault.message, fault) for fault in (faults or {}).get(network.identity, ())]
        is_seen = _is_seen(blockers, cluster)
        blockers = _in_scope(blockers, cluster)

        nodes = _blank_nodes(network, own, stored.get(network.identity, []), cluster)
        _note_states(nodes, own, blockers, accept)
        for session in sessions:
            _note_session(nodes, session, cluster)

        is_whole = _note_left_out(nodes, held[network.identity], cluster) and is_seen
        is_well = _is_ready(blockers, accept)
        if is_well and not is_whole:
            health.excused.add((network.kind, network.name))

        if not network.only_on:
            health.networks.append(_network_entry(network, nodes, is_well and is_whole))
        health.findings.extend(_bfd_findings(sessions, cluster))
        health.findings.extend(blocker.finding for blocker in blockers)
    health.findings.extend(_held_findings(plan, cluster))
    return health


def _held_by_network(plan: Plan) -> dict[Identity, list[Change]]:
    held = defaultdict(list)
    for change in plan.deferred:
        held[change.network.identity].append(change)
    return held


def _is_seen(blockers: list[Blocker], cluster: Cluster) -> bool:
    """False where a snapshot cannot tell whether something blocks the network, as with BGP sessions."""
    return all(is_founded(blocker.finding, cluster) for blocker in blockers if blocker.finding.blocks(()))


def _in_scope(blockers: list[Blocker], cluster: Cluster) -> list[Blocker]:
    return [blocker for blocker in blockers if is_of_concern(blocker.finding, cluster)]


def _note_left_out(nodes: dict[str, Json], held: list[Change], cluster: Cluster) -> bool:
    """Returns whether the run answers for the whole network."""
    for change in held:
        if name := change.resource.node:
            nodes.setdefault(name, _blank_node(""))["state"] = "pending"
    left_out = [name for name in nodes if name in cluster.nodes and cluster.is_left_out(name)]
    for name in left_out:
        nodes[name]["state"] = "skipped"
    return not (held or left_out)


def _held_findings(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    """A node that is left out is no news."""
    for change in plan.deferred:
        if not (change.resource.node and cluster.is_left_out(change.resource.node)):
            yield replace(_pending_write(change).finding, code="left-for-later")


def _sessions_in_place(network: Network, changes: list[Change], cluster: Cluster) -> list[Session]:
    peerings = [change.resource for change in changes if change.resource.kind == PEERING and change.action == KEEP]
    return served_sessions(network, peerings, cluster)


def _blockers(change: Change, cluster: Cluster) -> list[Blocker]:
    if change.action == CREATE and is_unknown(change.resource, cluster):
        return [_unknown_object(change.resource)]
    if change.action not in (KEEP, RETRY):
        return [_pending_write(change), *_misplaced_routes(change, cluster)]
    if change.resource.kind == POLICY and change.stored:
        missing_vrfs = vrf_blockers(read_desired(desired_of(change.wanted)), change.nodes, cluster)
        return missing_vrfs + policy_status(change.stored, change.nodes, cluster)
    return object_blockers(change.subject, cluster)


def _misplaced_routes(change: Change, cluster: Cluster) -> list[Blocker]:
    """Why a policy is to be written although its variables are the same."""
    blockers = policy_status(change.stored, change.nodes, cluster) if change.stored and moves_routes(change) else []
    return [blocker for blocker in blockers if blocker.finding.code in DRIFT]


def _unknown_object(resource: Resource) -> Blocker:
    title = subject(resource) if resource.kind == POLICY else resource.title
    return Blocker(title, Finding("not-in-snapshot", f"The snapshot does not show {title}", node=resource.node))


def _pending_write(change: Change) -> Blocker:
    resource = change.resource
    title = subject(resource) if resource.kind == POLICY else resource.title
    message = f"{title[0].upper()}{title[1:]} {_DIFFERENCE[change.action]}"
    return Blocker(title, Finding("object-differs", message, node=resource.node))


def _is_ready(blockers: list[Blocker], accept: list[str]) -> bool:
    return not any(blocker.finding.blocks(accept) or blocker.finding.code == _NOT_ATTEMPTED for blocker in blockers)


def _bfd_findings(sessions: list[Session], cluster: Cluster) -> Iterator[Finding]:
    for session in sessions:
        state = cluster.sessions.get(session)
        if state and state.is_up and state.bfd not in ("", "N/A", "Up"):
            yield Finding("bfd-down", f"BFD is {state.bfd} on the {session.title}", node=session.node)


def _network_entry(network: Network, nodes: dict[str, Json], ready: bool) -> Json:
    state = "absent" if network.absent else "present"
    return {"name": network.name, "kind": network.kind, "state": state, "ready": ready, "nodes": nodes, **network.facts}


def _blank_nodes(network: Network, changes: list[Change], stored: list[Resource], cluster: Cluster) -> dict[str, Json]:
    """The nodes that the network selects, and those that have left the cluster and still have a policy."""
    state = _state_without_policy(network, changes)
    nodes = {name: _blank_node(state) for name in network.nodes}
    departed = {resource.node for resource in stored if resource.node} - cluster.nodes.keys()
    nodes.update({name: _blank_node("departed") for name in sorted(departed)})
    return nodes


def _state_without_policy(network: Network, changes: list[Change]) -> str:
    if network.of_kind(POLICY):
        return "skipped"
    return "ready" if all(change.action == KEEP for change in changes) else "pending"


def _blank_node(state: str) -> Json:
    return {"state": state, "policy": None, "addresses": {}, "sessions": {}}


def _note_states(nodes: dict[str, Json], changes: list[Change], blockers: list[Blocker], accept: list[str]) -> None:
    for change in changes:
        _note_change(nodes, change)
    for blocker in blockers:
        _note_blocker(nodes, blocker, accept)


def _note_change(nodes: dict[str, Json], change: Change) -> None:
    if change.resource.kind == NAMESPACE or not change.nodes:
        return
    addresses = _addresses(change.wanted)
    for name in change.nodes:
        node = nodes.setdefault(name, _blank_node("ready"))
        is_written = change.action in (KEEP, RETRY) and node["state"] != "pending"
        node["state"] = "ready" if is_written else "pending"
        if change.wanted or not node["policy"]:
            node.update(policy=change.resource.object_key, addresses=addresses)


def _addresses(policy: Resource | None) -> dict[str, list[str]]:
    links = read_desired(desired_of(policy)).links()
    return {link.name: [str(address) for address in link.addresses] for link in links if not link.absent}


def _note_blocker(nodes: dict[str, Json], blocker: Blocker, accept: list[str]) -> None:
    node = nodes.get(blocker.finding.node)
    if node is None:
        return
    if blocker.finding.code == _NOT_ATTEMPTED:
        node["state"] = "not-attempted"
    elif blocker.persistence == Persistence.PERMANENT:
        node["state"] = "failed"
    elif node["state"] == "ready" and blocker.finding.blocks(accept):
        node["state"] = "not-ready"


def _note_session(nodes: dict[str, Json], session: Session, cluster: Cluster) -> None:
    state = cluster.sessions.get(session)
    node = nodes.setdefault(session.node, _blank_node("ready"))
    node["sessions"][session.peer] = state.bgp if state else None
