"""The plan: how each object differs from what is wanted. The schedule says in which order that is put right."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from .._base.findings import Finding
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.network import Identity, Network
from .._objects.resources import ApiKind, Resource, desired_of
from .._objects.stages import ADVERTISEMENTS, STAGES, STATIC_ROUTES, Stage
from .._objects.static_routes import holds_routes
from .._objects.status import Session
from .._objects.supplements import originates
from .._readiness.blockers import Subject
from .._readiness.object_types.registry import OBJECT_TYPES, stage_of

CREATE = "create"
UPDATE = "update"
DELETE = "delete"
RETRY = "retry"  # the same spec under a new generation
KEEP = "keep"

_KIND_ORDER = {kind: place for place, kind in enumerate(OBJECT_TYPES)}

ChangeKey = tuple[Identity, ApiKind, str]


@dataclass(frozen=True)
class Change:
    network: Network
    action: str
    wanted: Resource | None
    stored: Resource | None
    recreate: bool = False  # deleted before it is written
    # These fields are only for policies.
    removal: Resource | None = None  # written first, to take off the nodes what is no longer declared
    nodes: tuple[str, ...] = ()  # where the result is awaited
    unfinished: bool = False  # an earlier run left these nodes unfinished, so they go first
    dependents: tuple[str, ...] = ()  # what depends on the interfaces that change
    cleaned_by_node: bool = False  # a shared policy whose nodes are cleaned one by one, by other changes

    @property
    def resource(self) -> Resource:
        resource = self.wanted or self.stored
        if resource is None:
            raise ValueError("a change needs a wanted or a stored object")
        return resource

    @property
    def key(self) -> ChangeKey:
        resource = self.resource
        return (self.network.identity, resource.kind, resource.key)

    @property
    def wanted_state(self) -> NetState:
        """Return a policy's desired state. The stored one, if it is the same, has been parsed already."""
        wanted, stored = desired_of(self.wanted), desired_of(self.stored)
        return read_desired(stored if stored == wanted else wanted)

    @property
    def first_write(self) -> Resource | None:
        return self.removal or self.wanted

    @property
    def has_work(self) -> bool:
        return self.action != KEEP or self.unfinished

    @property
    def subject(self) -> Subject:
        return Subject(self.resource, self.network, self.stored)

    @property
    def stage(self) -> Stage:
        if originates(self.resource):
            return ADVERTISEMENTS
        if self.wanted and holds_routes(self.wanted):
            return STATIC_ROUTES  # old ones go with the peering, once no node has their uplink
        return stage_of(self.resource.kind, self.network)


@dataclass(frozen=True)
class Plan:
    """The changes of a run.

    Each planning step returns a new Plan, which shares the changes that the step leaves alone.
    """

    networks: tuple[Network, ...]
    changes: tuple[Change, ...] = ()
    findings: tuple[Finding, ...] = ()
    superseded: tuple[Change, ...] = ()  # others' peering and advertisements, once ours are up
    deferred: tuple[Change, ...] = ()  # needed, but not for this run to write
    withdrawals: frozenset[Identity] = frozenset()  # networks whose peering edit needs their routes withdrawn
    reset_sessions: tuple[Session, ...] = ()  # the sessions that a peering edit restarts

    def with_changes(self, changes: Iterable[Change]) -> Plan:
        """Return the plan with these in the place of those with their keys. Others are added."""
        given = {change.key: change for change in changes}
        if not given:
            return self
        by_key = {change.key: change for change in self.changes}
        return replace(self, changes=tuple({**by_key, **given}.values()))

    def with_findings(self, findings: Iterable[Finding]) -> Plan:
        added = tuple(findings)
        return replace(self, findings=self.findings + added) if added else self

    def without(self, changes: Iterable[Change]) -> Plan:
        keys = {change.key for change in changes}
        if not keys:
            return self
        staying = tuple(change for change in self.changes if change.key not in keys)
        superseded = tuple(change for change in self.superseded if change.key not in keys)
        return replace(self, changes=staying, superseded=superseded)

    def deferring(self, changes: Iterable[Change]) -> Plan:
        deferred = tuple(changes)
        return replace(self.without(deferred), deferred=self.deferred + deferred) if deferred else self

    def of_kind(self, kind: ApiKind) -> list[Change]:
        return list(self._by_kind.get(kind, ()))

    @cached_property
    def _by_kind(self) -> dict[ApiKind, list[Change]]:
        grouped: dict[ApiKind, list[Change]] = {}
        for change in self.changes:
            grouped.setdefault(change.resource.kind, []).append(change)
        return grouped

    def outcome(self, kind: ApiKind, cluster: Cluster) -> list[Resource]:
        """Return every object of the kind that the cluster will have."""
        planned = {change.resource.key: change.wanted for change in self.of_kind(kind)}
        return list(filter(None, {**cluster.objects[kind], **planned}.values()))

    def by_stage(self) -> dict[Stage, list[Change]]:
        """Return every stage, in order."""
        grouped: dict[Stage, list[Change]] = {stage: [] for stage in STAGES}
        for change in sorted(self.changes, key=lambda change: _KIND_ORDER[change.resource.kind]):
            grouped[change.stage].append(change)
        return grouped

    def writes(self) -> list[Change]:
        """Return the changes that need a write, in no particular order."""
        return [change for change in (*self.changes, *self.superseded) if change.action != KEEP]
