"""What shows that an object has taken effect, or has gone. A run waits for the same that its result reports."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.resources import ADDITIONAL_NETWORK, ADVERTISEMENT, CUDN, PEERING, VTEP, ApiKind, Resource
from .advertisements import advertisement_blockers
from .blockers import Blocker, Read, Subject
from .networks import definition_blockers, network_blockers, vtep_blockers
from .static_routes import dropped_route_blockers, route_blockers

# An object of any other kind is ready once it is written. Policies have policy_readiness, node by node.
READINESS: Mapping[ApiKind, Callable[[Subject, Cluster], list[Blocker]]] = {
    CUDN: network_blockers,
    VTEP: lambda subject, cluster: vtep_blockers(subject.resource.name, cluster),
    PEERING: route_blockers,
    ADVERTISEMENT: advertisement_blockers,
    ADDITIONAL_NETWORK: definition_blockers,
}


def object_blockers(subject: Subject, cluster: Cluster) -> list[Blocker]:
    blockers_of = READINESS.get(subject.resource.kind)
    return blockers_of(subject, cluster) if blockers_of else []


def deletion_blockers(deleted: Resource, cluster: Cluster) -> list[Blocker]:
    stored = cluster.stored(deleted)
    if stored is None:
        return dropped_route_blockers(deleted, cluster)
    reason = stored.condition("NetworkCreated").get("message") or "a finalizer holds it"
    finding = Finding("deletion-pending", f"{deleted.title} has not gone: {reason}")
    return [Blocker(f"{deleted.title} to go", finding, (Read(deleted.kind, deleted.key),))]
