"""A whole cluster as networks, whoever made them, for a look with no variables."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.findings import Finding
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.network import FRR_CONFIGURATION, NNCP, SINGLE_CUDN, Network, identity_of
from .._objects.resources import ADVERTISEMENT, CUDN, GENERATED_BY_LABEL, PEERING, POLICY, VTEP
from .._objects.status import Session
from .._plan.sessions import session_blockers

_KINDS = {
    POLICY: NNCP,
    CUDN: SINGLE_CUDN,
    PEERING: FRR_CONFIGURATION,
    ADVERTISEMENT: "route-advertisements",
    VTEP: "vtep",
}


def every_network(cluster: Cluster) -> list[Network]:
    owned = [
        Network(kind, name, owner, resources=each)
        for (owner, kind, name), each in cluster.by_network().items()
        if owner
    ]
    return sorted(owned, key=lambda network: network.identity) + [
        Network(network_kind, resource.name, "", resources=[resource])
        for kind, network_kind in _KINDS.items()
        for resource in cluster.all(kind)
        if not identity_of(resource)[0] and GENERATED_BY_LABEL not in resource.labels
    ]


def unexplained_sessions(cluster: Cluster) -> Iterator[Finding]:
    """Sessions that are down and that no FRRConfiguration's neighbors account for, as from raw configuration."""
    configured = {
        Session(node, frr.vrf_of(router), frr.peer_of(neighbor))
        for peering in cluster.all(PEERING)
        if GENERATED_BY_LABEL not in peering.labels
        for node in cluster.targets(peering)
        for router, neighbor in frr.neighbors(peering.spec)
    }
    yield from (blocker.finding for blocker in session_blockers(set(cluster.sessions) - configured, cluster))
