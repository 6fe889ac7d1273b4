"""One look at how far a cluster is from the plan: the state of each network and node, and the gaps."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from .._base.documents import Json
from .._base.findings import Finding
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import ADDITIONAL_NETWORK, ADVERTISEMENT, CUDN, NAMESPACE, PEERING, POLICY, VTEP, desired_of
from .blockers import Blocker, Persistence
from .changes import CREATE, DELETE, KEEP, RETRY, UPDATE, Change, Plan
from .other_readiness import definition_blockers, vtep_blockers
from .policy_readiness import policy_blockers, subject, vrf_blockers
from .tenant_readiness import advertisement_blockers, expected_sessions, network_blockers, session_blockers

_DIFFERENCE = {CREATE: "is missing", UPDATE: "differs from the variables", DELETE: "is yet to be removed"}


class Health(NamedTuple):
    networks: list[Json]
    findings: list[Finding]


def assess(plan: Plan, cluster: Cluster, accept: list[str]) -> Health:
    changes: dict[tuple[str, str, str], list[Change]] = defaultdict(list)
    for change in plan.changes:
        changes[change.network.identity].append(change)
    policies = cluster.by_network()
    health = Health([], [])
    for network in plan.networks:
        own = changes[network.identity]
        blockers = [blocker for change in own for blocker in _blockers(change, cluster)]
        peerings = [change.resource for change in own if change.resource.kind == PEERING and change.action == KEEP]
        sessions = [each for each in expected_sessions(peerings, cluster) if is_served(network, each.node, cluster)]
        blockers += session_blockers(sessions, cluster)
        departed = {each.node for each in policies.get(network.identity, []) if each.node} - cluster.nodes.keys()

        nodes = {name: _blank_node(_state_without_policy(network, own)) for name in network.nodes}
        nodes.update({name: _blank_node("departed") for name in sorted(departed)})
        _fill_nodes(nodes, own, blockers, accept)
        for session in sessions:
            state = cluster.sessions.get(session)
            nodes.setdefault(session.node, _blank_node("ready"))["sessions"][session.peer] = state and state.bgp
            if state and state.is_up and state.bfd not in ("", "N/A", "Up"):
                health.findings.append(
                    Finding("bfd-down", f"BFD is {state.bfd} on the {session.title}", node=session.node)
                )

        ready = not any(
            blocker.finding.blocks(accept) or blocker.finding.code == "policy-not-attempted" for blocker in blockers
        )
        state_name = "absent" if network.absent else "present"
        health.networks.append(
            {
                "name": network.name,
                "kind": network.kind,
                "state": state_name,
                "ready": ready,
                "nodes": nodes,
                **network.facts,
            }
        )
        health.findings.extend(blocker.finding for blocker in blockers)
    return health


def is_served(network: Network, name: str, cluster: Cluster) -> bool:
    """A node that was skipped has no uplink to peer over."""
    node = cluster.nodes.get(name)
    return node is not None and (node.is_reachable or name not in network.nodes)


def _blockers(change: Change, cluster: Cluster) -> list[Blocker]:
    resource = change.resource
    blockers = vrf_blockers(read_desired(desired_of(change.wanted)), change.nodes, cluster) if change.stored else []
    if change.action not in (KEEP, RETRY):
        title = subject(resource) if resource.kind == POLICY else resource.title
        finding = Finding(
            "object-differs", f"{title[0].upper()}{title[1:]} {_DIFFERENCE[change.action]}", node=resource.node
        )
        return [Blocker(title, finding)]
    if resource.kind == POLICY and change.stored:
        return blockers + policy_blockers(change.stored, change.nodes, cluster)
    if resource.kind == CUDN:
        return network_blockers(change, cluster)
    if resource.kind == VTEP:
        return vtep_blockers(resource.name, cluster)
    if resource.kind == ADDITIONAL_NETWORK:
        return definition_blockers(resource, cluster)
    if resource.kind == ADVERTISEMENT:
        return advertisement_blockers(resource, cluster)
    return []


def _state_without_policy(network: Network, changes: list[Change]) -> str:
    if network.of_kind(POLICY):
        return "skipped"
    return "ready" if all(change.action == KEEP for change in changes) else "pending"


def _blank_node(state: str) -> Json:
    return {"state": state, "policy": None, "addresses": {}, "sessions": {}}


def _fill_nodes(nodes: dict[str, Json], changes: list[Change], blockers: list[Blocker], accept: list[str]) -> None:
    for change in changes:
        if change.resource.kind != NAMESPACE and change.nodes:
            links = [link for link in read_desired(desired_of(change.wanted)).links() if not link.absent]
            addresses = {link.name: [str(address) for address in link.addresses] for link in links}
            for name in change.nodes:
                node = nodes.setdefault(name, _blank_node("ready"))
                node["state"] = "ready" if change.action in (KEEP, RETRY) and node["state"] != "pending" else "pending"
                if change.wanted or not node["policy"]:
                    node.update(policy=change.resource.name, addresses=addresses)
    for blocker in blockers:
        node = nodes.get(blocker.finding.node) or {}
        if blocker.finding.code == "policy-not-attempted":
            node["state"] = "not-attempted"
        elif blocker.persistence == Persistence.PERMANENT:
            node["state"] = "failed"
        elif node.get("state") == "ready" and blocker.finding.blocks(accept):
            node["state"] = "not-ready"
