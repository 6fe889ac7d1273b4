"""The plan: what check mode shows, and what a real run does."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import (
    ADDITIONAL_NETWORK,
    ADVERTISEMENT,
    ATTACHMENT,
    CUDN,
    NAMESPACE,
    PEERING,
    POLICY,
    VTEP,
    ApiKind,
    Resource,
)
from .._objects.stages import UPLINKS
from .._objects.status import Session

CREATE = "create"
UPDATE = "update"
DELETE = "delete"
RETRY = "retry"  # the same spec under a new generation
KEEP = "keep"

_STAGES = (VTEP, NAMESPACE, CUDN, POLICY, PEERING, ADVERTISEMENT, ATTACHMENT, ADDITIONAL_NETWORK)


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
    dependents: list[str] = field(default_factory=list)  # what rides on the interfaces that change
    cleaned_by_node: bool = False  # a shared policy whose nodes are cleaned one by one, by other changes

    @property
    def resource(self) -> Resource:
        resource = self.wanted or self.stored
        if resource is None:
            raise ValueError("a change needs a wanted or a stored object")
        return resource


@dataclass
class Plan:
    networks: list[Network]
    changes: list[Change] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    superseded: list[Change] = field(default_factory=list)  # others' peering and advertisements, once ours are up
    withdrawals: set[tuple[str, str, str]] = field(default_factory=set)  # networks whose peering edit needs one
    reset_sessions: list[Session] = field(default_factory=list)  # those that a peering edit restarts

    def of_kind(self, kind: ApiKind) -> list[Change]:
        return [change for change in self.changes if change.resource.kind == kind]

    def outcome(self, kind: ApiKind, cluster: Cluster) -> list[Resource]:
        """Every object of the kind that the cluster will have."""
        planned = {change.resource.key: change.wanted for change in self.of_kind(kind)}
        return list(filter(None, {**cluster.objects[kind], **planned}.values()))

    def writes(self) -> list[Change]:
        """In the order of the stages: removals backwards, then the rest."""

        def stage(change: Change) -> int:
            number = _STAGES.index(change.resource.kind) + 1
            if change.resource.kind == POLICY and change.network.stage_of(POLICY) != UPLINKS:
                number = 0  # host networks and the underlay come before all else
            return -number if change.network.absent else number

        return sorted((change for change in self.changes if change.action != KEEP), key=stage) + self.superseded
