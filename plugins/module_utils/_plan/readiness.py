"""What shows that an object has taken effect, or has gone. A run waits for the same that its result reports."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.resources import ADDITIONAL_NETWORK, ADVERTISEMENT, CUDN, PEERING, VTEP, ApiKind, Resource
from .advertisement_readiness import advertisement_blockers
from .blockers import Blocker, Read
from .changes import Change
from .network_readiness import definition_blockers, network_blockers, vtep_blockers
from .route_readiness import dropped_route_blockers, route_blockers


class Readiness(NamedTuple):
    blockers: Callable[[Change, Cluster], list[Blocker]]
    may_be_late: bool = False  # awaited only after a write, and a run goes on without it


# An object of any other kind is ready once it is written. Policies have policy_readiness, node by node.
READINESS: Mapping[ApiKind, Readiness] = {
    CUDN: Readiness(network_blockers),
    VTEP: Readiness(lambda change, cluster: vtep_blockers(change.resource.name, cluster)),
    PEERING: Readiness(route_blockers),
    ADVERTISEMENT: Readiness(advertisement_blockers),
    ADDITIONAL_NETWORK: Readiness(definition_blockers, may_be_late=True),  # the operator resyncs every three minutes
}


def object_blockers(change: Change, cluster: Cluster) -> list[Blocker]:
    readiness = READINESS.get(change.resource.kind)
    return readiness.blockers(change, cluster) if readiness else []


def deletion_blockers(deleted: Resource, cluster: Cluster) -> list[Blocker]:
    stored = cluster.stored(deleted)
    if stored is None:
        return dropped_route_blockers(deleted, cluster)
    reason = stored.condition("NetworkCreated").get("message") or "a finalizer holds it"
    finding = Finding("deletion-pending", f"{deleted.title} has not gone: {reason}")
    return [Blocker(f"{deleted.title} to go", finding, (Read(deleted.kind, deleted.key),))]
