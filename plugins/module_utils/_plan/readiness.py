"""What shows that an object has taken effect, or has gone. A run waits for the same that its result reports."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.resources import ADDITIONAL_NETWORK, ADVERTISEMENT, CUDN, PEERING, VTEP, ApiKind, Resource
from .advertisement_readiness import advertisement_blockers
from .blockers import Blocker, Read
from .changes import Change
from .network_readiness import definition_blockers, network_blockers, vtep_blockers
from .route_readiness import dropped_route_blockers, route_blockers

# An object of any other kind is ready once it is written. Policies have policy_readiness, node by node.
READINESS: Mapping[ApiKind, Callable[[Change, Cluster], list[Blocker]]] = {
    CUDN: network_blockers,
    VTEP: lambda change, cluster: vtep_blockers(change.resource.name, cluster),
    PEERING: route_blockers,
    ADVERTISEMENT: advertisement_blockers,
    ADDITIONAL_NETWORK: definition_blockers,
}


def object_blockers(change: Change, cluster: Cluster) -> list[Blocker]:
    blockers_of = READINESS.get(change.resource.kind)
    return blockers_of(change, cluster) if blockers_of else []


def deletion_blockers(deleted: Resource, cluster: Cluster) -> list[Blocker]:
    stored = cluster.stored(deleted)
    if stored is None:
        return dropped_route_blockers(deleted, cluster)
    reason = stored.condition("NetworkCreated").get("message") or "a finalizer holds it"
    finding = Finding("deletion-pending", f"{deleted.title} has not gone: {reason}")
    return [Blocker(f"{deleted.title} to go", finding, (Read(deleted.kind, deleted.key),))]
