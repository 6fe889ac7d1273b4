"""The plan: what check mode shows, and what a real run does."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from .._base.findings import Finding
from .._layouts.uplink_labels import is_labelling
from .._nmstate.reactivation import Effect
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import NODE, ApiKind, Resource
from .._objects.stages import ADVERTISEMENTS, STAGES, STATIC_ROUTES, USUAL_STAGES, Stage
from .._objects.static_routes import holds_routes
from .._objects.status import Session
from .._objects.supplements import originates
from .._readiness.blockers import Subject

CREATE = "create"
UPDATE = "update"
DELETE = "delete"
RETRY = "retry"  # the same spec under a new generation
KEEP = "keep"

_KIND_ORDER = {kind: place for place, kind in enumerate(USUAL_STAGES)}


class Request(NamedTuple):
    action: str
    kind: str
    name: str


@dataclass
class Change:
    network: Network
    action: str
    wanted: Resource | None
    stored: Resource | None
    recreate: bool = False  # deleted before it is written
    # For policies alone.
    removal: Resource | None = None  # written first, to take off the nodes what is no longer declared
    nodes: list[str] = field(default_factory=list)  # where the result is awaited
    unfinished: bool = False  # an earlier run left these nodes unfinished, so they go first
    sessions: list[Session] = field(default_factory=list)  # must be up before the next batch
    disruptive: bool = False  # those sessions may drop
    dependents: list[str] = field(default_factory=list)  # what depends on the interfaces that change
    effects: dict[Effect, list[str]] = field(default_factory=dict)  # on links that are there, with the nodes
    cleaned_by_node: bool = False  # a shared policy whose nodes are cleaned one by one, by other changes

    @property
    def resource(self) -> Resource:
        resource = self.wanted or self.stored
        if resource is None:
            raise ValueError("a change needs a wanted or a stored object")
        return resource

    @property
    def request(self) -> Request:
        """As the API server sees it."""
        resource = self.resource
        if is_labelling(resource):
            return Request(UPDATE, NODE.name, resource.node)
        return Request(self.action, resource.kind.name, resource.object_key)

    @property
    def subject(self) -> Subject:
        return Subject(self.resource, self.network, self.stored)

    @property
    def stage(self) -> Stage:
        if originates(self.resource):
            return ADVERTISEMENTS
        if self.wanted and holds_routes(self.wanted):
            return STATIC_ROUTES  # old ones go with the peering, once no node has their uplink
        return self.network.stage_of(self.resource.kind)


@dataclass
class Plan:
    networks: list[Network]
    changes: list[Change] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    superseded: list[Change] = field(default_factory=list)  # others' peering and advertisements, once ours are up
    held: list[Change] = field(default_factory=list)  # needed, but not for this run to write
    withdrawals: set[tuple[str, str, str]] = field(default_factory=set)  # networks whose peering edit needs one
    reset_sessions: list[Session] = field(default_factory=list)  # those that a peering edit restarts

    def of_kind(self, kind: ApiKind) -> list[Change]:
        return [change for change in self.changes if change.resource.kind == kind]

    def hold(self, changes: list[Change]) -> None:
        taken = set(map(id, changes))
        self.held += changes
        self.changes = [change for change in self.changes if id(change) not in taken]
        self.superseded = [change for change in self.superseded if id(change) not in taken]

    def outcome(self, kind: ApiKind, cluster: Cluster) -> list[Resource]:
        """Every object of the kind that the cluster will have."""
        planned = {change.resource.key: change.wanted for change in self.of_kind(kind)}
        return list(filter(None, {**cluster.objects[kind], **planned}.values()))

    def by_stage(self) -> dict[Stage, list[Change]]:
        """Every stage, in order."""
        grouped: dict[Stage, list[Change]] = {stage: [] for stage in STAGES}
        for change in sorted(self.changes, key=_kind_order):
            grouped[change.stage].append(change)
        return grouped

    def writes(self) -> list[Change]:
        """In the order of the stages: removals backwards, then the rest."""
        writes = [change for change in self.changes if change.action != KEEP]
        return sorted(writes, key=_listed_order) + self.superseded


def _kind_order(change: Change) -> int:
    return _KIND_ORDER[change.resource.kind]


def _listed_order(change: Change) -> tuple[int, int]:
    """Stages of one wave are listed together. The first wave is the turning point, for removals too."""
    wave = change.stage.sync_wave - STAGES[0].sync_wave
    direction = -1 if change.network.absent else 1
    return (direction * wave, direction * _kind_order(change))
