"""Compares the cluster with the plan once. apply, verify and heal all decide by this comparison."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

from .._base.codes import CODES
from .._base.documents import Json
from .._base.findings import Finding
from .._nmstate.state import NetState
from .._objects.cluster import Cluster
from .._objects.network import Identity, Network, identity_of
from .._objects.origin import is_compiled
from .._objects.resources import CUDN, NAMESPACE, PEERING, POLICY, UDN, Resource
from .._objects.static_routes import holds_routes
from .._objects.status import Session
from .._plan.changes import CREATE, DELETE, KEEP, RETRY, UPDATE, Change, Plan
from .._plan.differences import differences
from .._plan.static_routes import moves_routes
from .._readiness.blockers import Blocker, Persistence
from .._readiness.object_types.registry import object_blockers
from .._readiness.policies import DRIFT, policy_status, subject, vrf_blockers
from .._readiness.sessions import served_sessions, session_blockers
from .scope import within_scope
from .tenants import check_immutable
from .unknowns import is_founded, is_of_concern, is_unknown

_DIFFERENCE = {
    CREATE: "is missing",
    UPDATE: "differs from the variables",
    DELETE: "is yet to be removed",
    RETRY: "is yet to be applied again",
}
_NOT_ATTEMPTED = "policy-not-attempted"
_READY = "ready"
_DEPARTED = "departed"


class Verdict(Enum):
    HEALTHY = "all of it was seen as it is described"
    DEGRADED = "some of it was seen otherwise"
    UNKNOWN = "nothing was seen wrong, but part of it was skipped or could not be read"


@dataclass
class NodeStatus:
    state: str
    policy: str | None = None
    addresses: dict[str, list[str]] = field(default_factory=dict)  # by interface
    sessions: dict[str, str | None] = field(default_factory=dict)  # BGP's state, by peer


@dataclass(frozen=True)
class NetworkStatus:
    network: Network
    verdict: Verdict
    nodes: Mapping[str, NodeStatus]
    faults: tuple[Finding, ...] = ()  # what keeps it from being ready, apart from skipped nodes

    @property
    def ready_nodes(self) -> frozenset[str]:
        return frozenset(name for name, node in self.nodes.items() if node.state == _READY)

    @property
    def present_nodes(self) -> frozenset[str]:
        return frozenset(name for name, node in self.nodes.items() if node.state != _DEPARTED)

    def entry(self) -> Json:
        """Return its form in the result."""
        return {
            "name": self.network.name,
            "kind": self.network.kind,
            "state": "absent" if self.network.absent else "present",
            "ready": self.verdict == Verdict.HEALTHY,
            "nodes": {name: dict(vars(node)) for name, node in self.nodes.items()},
            **self.network.facts,
        }


@dataclass(frozen=True)
class Status:
    verdict: Verdict
    networks: tuple[NetworkStatus, ...]
    findings: tuple[Finding, ...]

    @property
    def entries(self) -> list[Json]:
        return [network.entry() for network in self.networks]

    @property
    def excused(self) -> set[tuple[str, str]]:
        """Return the networks, by kind and name, that are not ready only because the run skipped part of them."""
        unknown = [shown.network for shown in self.networks if shown.verdict == Verdict.UNKNOWN]
        return {(network.kind, network.name) for network in unknown}


def status(
    plan: Plan,
    cluster: Cluster,
    accept: Collection[str],
    faults: Mapping[Identity, list[Finding]] | None = None,
    names_differences: bool = False,
) -> Status:
    """`faults` are what else is known against each network.

    Naming what differs is slow for a large plan, so ask for it only if the findings will be shown.
    """
    changes, deferred, stored = _by_network(plan.changes), _by_network(plan.deferred), cluster.by_network()
    networks, findings = [], within_scope(plan.findings, plan, cluster)
    for network in plan.networks:
        identity = network.identity
        look = _Look(network, changes[identity], cluster, accept, names_differences)
        look.note_faults((faults or {}).get(identity, ()))
        shown = look.status(stored.get(identity, []), deferred[identity])
        if not network.only_on:
            networks.append(shown)
        findings += look.findings()
    findings += _deferred_findings(plan, cluster)
    return Status(_verdict(networks, findings, accept), tuple(networks), tuple(findings))


def _verdict(networks: list[NetworkStatus], findings: list[Finding], accept: Collection[str]) -> Verdict:
    verdicts = {network.verdict for network in networks}
    if Verdict.DEGRADED in verdicts or any(finding.blocks(accept) for finding in findings):
        return Verdict.DEGRADED
    return Verdict.UNKNOWN if Verdict.UNKNOWN in verdicts else Verdict.HEALTHY


def _by_network(changes: Iterable[Change]) -> dict[Identity, list[Change]]:
    grouped = defaultdict(list)
    for change in changes:
        grouped[change.network.identity].append(change)
    return grouped


class _Look:
    """At one network."""

    def __init__(
        self,
        network: Network,
        changes: list[Change],
        cluster: Cluster,
        accept: Collection[str],
        names_differences: bool,
    ) -> None:
        self._network = network
        self._changes = changes
        self._cluster = cluster
        self._accept = accept
        peerings = [change.resource for change in changes if change.resource.kind == PEERING and change.action == KEEP]
        self._sessions = served_sessions(network, peerings, cluster)
        self._all_blockers = [
            blocker for change in changes for blocker in _blockers(change, cluster, names_differences)
        ]
        self._all_blockers += session_blockers(self._sessions, cluster)

    def note_faults(self, faults: Iterable[Finding]) -> None:
        self._all_blockers += [Blocker(fault.message, fault) for fault in faults]

    @cached_property
    def _blockers(self) -> list[Blocker]:
        return [blocker for blocker in self._all_blockers if is_of_concern(blocker.finding, self._cluster)]

    def findings(self) -> list[Finding]:
        return [*_bfd_findings(self._sessions, self._cluster), *(blocker.finding for blocker in self._blockers)]

    def status(self, stored: list[Resource], deferred: list[Change]) -> NetworkStatus:
        nodes = self._nodes(stored)
        for change in deferred:
            if change.resource.node:
                nodes.setdefault(change.resource.node, NodeStatus("")).state = "pending"
        skipped_nodes = [name for name in nodes if name in self._cluster.nodes and self._cluster.is_skipped(name)]
        for name in skipped_nodes:
            nodes[name].state = "skipped"
        verdict = self._verdict(is_whole=not (deferred or skipped_nodes))
        return NetworkStatus(self._network, verdict, nodes, self._faults(deferred))

    def _faults(self, deferred: list[Change]) -> tuple[Finding, ...]:
        """Include what a snapshot cannot confirm, and deferred writes: neither was seen to be ready."""
        findings = [blocker.finding for blocker in (*self._all_blockers, *map(_pending_write, deferred))]
        in_scope = [finding for finding in findings if not (finding.node and self._cluster.is_skipped(finding.node))]
        return tuple(filter(self._is_fault, in_scope))

    def _is_fault(self, finding: Finding) -> bool:
        return finding.blocks(self._accept) or finding.code == _NOT_ATTEMPTED

    def _verdict(self, is_whole: bool) -> Verdict:
        if any(self._is_fault(blocker.finding) for blocker in self._blockers):
            return Verdict.DEGRADED
        # A snapshot cannot always tell whether something blocks the network, as with BGP sessions.
        errors = [blocker.finding for blocker in self._all_blockers if blocker.finding.blocks(())]
        is_seen = all(is_founded(error, self._cluster) for error in errors)
        return Verdict.HEALTHY if is_whole and is_seen else Verdict.UNKNOWN

    def _nodes(self, stored: list[Resource]) -> dict[str, NodeStatus]:
        """Return the nodes that the network selects, and the deleted ones that still have a policy."""
        state = self._state_without_policy()
        nodes = {name: NodeStatus(state) for name in self._network.nodes}
        deleted = {resource.node for resource in stored if resource.node} - self._cluster.nodes.keys()
        nodes.update({name: NodeStatus(_DEPARTED) for name in sorted(deleted)})
        for change in self._changes:
            _note_change(nodes, change)
        for session in self._sessions:
            reported = self._cluster.sessions.get(session)
            node = nodes.setdefault(session.node, NodeStatus(_READY))
            node.sessions[session.peer] = reported.bgp if reported else None
        for blocker in self._blockers:
            if blocker.finding.node in nodes:
                _note_blocker(nodes[blocker.finding.node], blocker, self._accept)
        return nodes

    def _state_without_policy(self) -> str:
        if self._network.of_kind(POLICY):
            return "skipped"
        return _READY if all(change.action == KEEP for change in self._changes) else "pending"


def _note_change(nodes: dict[str, NodeStatus], change: Change) -> None:
    if change.resource.kind == NAMESPACE or not change.nodes:
        return
    addresses = _addresses(change.wanted_state)
    for name in change.nodes:
        node = nodes.setdefault(name, NodeStatus(_READY))
        is_written = change.action in (KEEP, RETRY) and node.state != "pending"
        node.state = _READY if is_written else "pending"
        if change.wanted or not node.policy:
            node.policy, node.addresses = change.resource.object_key, addresses


def _addresses(state: NetState) -> dict[str, list[str]]:
    return {link.name: [str(address) for address in link.addresses] for link in state.links() if not link.absent}


def _note_blocker(node: NodeStatus, blocker: Blocker, accept: Collection[str]) -> None:
    if blocker.finding.code == _NOT_ATTEMPTED:
        node.state = "not-attempted"
    elif blocker.persistence == Persistence.PERMANENT:
        node.state = "failed"
    elif node.state == _READY and blocker.finding.blocks(accept):
        node.state = "not-ready"


def _deferred_findings(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    """Yield the findings for deferred writes. A write for a skipped node is expected, and is not reported."""
    for change in plan.deferred:
        if not (change.resource.node and cluster.is_skipped(change.resource.node)):
            yield replace(_pending_write(change).finding, code="left-for-later")


def _blockers(change: Change, cluster: Cluster, names_differences: bool) -> list[Blocker]:
    if change.action == CREATE and is_unknown(change.resource, cluster):
        return [_unknown_object(change.resource)]
    if change.action not in (KEEP, RETRY):
        pending = _pending_edit(change) if names_differences else _pending_write(change)
        return [pending, *_misplaced_routes(change, cluster)]
    if change.resource.kind == POLICY and change.stored:
        missing_vrfs = vrf_blockers(change.wanted_state, change.nodes, cluster)
        return missing_vrfs + policy_status(change.stored, change.nodes, cluster)
    return object_blockers(change.subject, cluster)


def _misplaced_routes(change: Change, cluster: Cluster) -> list[Blocker]:
    """Why a policy is to be written although its variables are the same."""
    blockers = policy_status(change.stored, change.nodes, cluster) if change.stored and moves_routes(change) else []
    return [blocker for blocker in blockers if blocker.finding.code in DRIFT]


def _unknown_object(resource: Resource) -> Blocker:
    title = _title(resource)
    return Blocker(title, Finding("not-in-snapshot", f"The snapshot does not show {title}", node=resource.node))


def _pending_write(change: Change) -> Blocker:
    resource = change.resource
    title = _title(resource)
    message = f"{title[0].upper()}{title[1:]} {_DIFFERENCE[change.action]}"
    return Blocker(title, Finding("object-differs", message, node=resource.node))


def _pending_edit(change: Change) -> Blocker:
    """Return the blocker for a write, with what differs if the object exists."""
    blocker = _pending_write(change)
    stored, wanted, finding = change.stored, change.wanted, blocker.finding
    if stored is None or wanted is None:
        return blocker
    found = differences(stored, wanted)
    if not found and change.recreate:
        finding = replace(finding, message=f"{wanted.title} is yet to be recreated, for a change of its peering")
    elif wanted.node:
        finding = replace(finding, detail=found)
    elif found:
        finding = replace(finding, message=f"{finding.message}: {found}")
    if wanted.kind in (CUDN, UDN) and any(check_immutable(wanted, stored)):
        finding = replace(finding, fix=CODES["cudn-immutable"].fix)
    return blocker._replace(finding=finding)


def _title(resource: Resource) -> str:
    """Objects that a network has for each node or selector go by the network, so that one cause is one finding."""
    if resource.kind == POLICY:
        return subject(resource)
    if resource.kind == PEERING and is_compiled(resource):
        _owner, _kind, network = identity_of(resource)
        return f"the {'FRRConfiguration with the static routes' if holds_routes(resource) else 'peering'} of {network}"
    return resource.title


def _bfd_findings(sessions: list[Session], cluster: Cluster) -> Iterator[Finding]:
    for session in sessions:
        state = cluster.sessions.get(session)
        if state and state.is_up and state.bfd not in ("", "N/A", "Up"):
            yield Finding("bfd-down", f"BFD is {state.bfd} on the {session.title}", node=session.node)
