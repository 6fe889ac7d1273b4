"""The nodes whose pods depend on an advertisement. With no SNAT, they get replies only over the node's own routes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from .._base.findings import Finding
from .._objects.advertisements import DEFAULT_NETWORK, pod_networks, target_vrf
from .._objects.cluster import Cluster
from .._objects.cudns import subnets_of
from .._objects.network import Identity
from .._objects.nodes import Node
from .._objects.observed import ObservedNetwork
from .._objects.origin import is_compiled
from .._objects.resources import ADVERTISEMENT, CUDN, PEERING, POD, Resource
from .._objects.status import Session
from .._objects.workloads import Workload
from .._plan.advertising import starts_advertising
from .._plan.changes import Plan
from .._readiness.advertising import Route, routes_over, source_sessions
from .view import NetworkView


@dataclass(frozen=True)
class Advertised:
    """The pods that one advertisement serves once the plan is carried out."""

    advertisement: Resource
    view: NetworkView
    assumes_unseen_pods: bool = True  # before a write, pods that cannot be listed may be anywhere

    @cached_property
    def _cudns(self) -> list[Resource]:
        return self.view.plan.outcome(CUDN, self.view.cluster)

    @cached_property
    def names(self) -> list[str]:
        return pod_networks(self.advertisement, self._cudns)

    @cached_property
    def _forerunners(self) -> list[Resource]:
        """Return the stored advertisements in the same VRF that have one of its networks, as before an adoption."""
        stored = self.view.cluster.all(ADVERTISEMENT)
        alike = [other for other in stored if target_vrf(other) == target_vrf(self.advertisement)]
        return [other for other in alike if not set(self.names).isdisjoint(pod_networks(other, self._cudns))]

    @cached_property
    def new_names(self) -> set[str]:
        """Return the networks whose SNAT it ends."""
        return set(self.names).difference(*(pod_networks(other, self._cudns) for other in self._forerunners))

    def routes_before(self) -> set[Route]:
        peerings = self.view.cluster.all(PEERING)
        sessions = (Advertised(other, self.view).sessions(peerings) for other in self._forerunners)
        return routes_over(session for own in sessions for session in own)

    @property
    def has_default_network(self) -> bool:
        return DEFAULT_NETWORK in self.names

    @cached_property
    def versions(self) -> set[int]:
        """Return the IP versions of its CUDNs."""
        cudns = [cudn for cudn in self._cudns if cudn.name in self.names]
        return {subnet.version for cudn in cudns for subnet, _length in subnets_of(cudn)}

    @cached_property
    def stored_networks(self) -> list[ObservedNetwork]:
        stored = (network for network in self.view.stored if network.resource.kind == CUDN)
        return [network for network in stored if network.name in self.names]

    def sessions(self, peerings: Iterable[Resource]) -> list[Session]:
        return source_sessions(self.advertisement, peerings, self._cudns, self.view.cluster)

    @cached_property
    def planned_sessions(self) -> list[Session]:
        return self.sessions(self.view.plan.outcome(PEERING, self.view.cluster))

    @cached_property
    def sent_versions(self) -> set[int]:
        """Return the IP versions that some node has a peer for."""
        return {version for _node, version in routes_over(self.planned_sessions)}

    def runs_pods(self, node: str) -> bool:
        """Every node has pods of the default network."""
        cluster = self.view.cluster
        if self.has_default_network or (self.assumes_unseen_pods and POD in cluster.forbidden_kinds):
            return True
        return any(running_pods(network, cluster, node) for network in self.stored_networks)

    def needs_peer(self, node: Node) -> bool:
        """Only the control plane's taint keeps a tenant off for good. A worker's is there to be tolerated."""
        return not (node.is_control_plane and node.repels_pods) or self.runs_pods(node.name)

    def lacking(self) -> dict[str, str]:
        """Return the peer that each node lacks, whether or not the node needs one."""
        routes = routes_over(self.planned_sessions)
        peered = {node for node, _version in routes}
        # An advertisement that is given as it is may be meant for one IP version.
        versions = self.versions if is_compiled(self.advertisement) else set()
        if self.has_default_network:  # a version that no node sends has had its own consent
            versions = versions | (self.view.cluster.ip_versions & self.sent_versions)
        lacking = {}
        for name in self.view.cluster.nodes:
            missing = sorted(version for version in versions if (name, version) not in routes)
            if name not in peered:
                lacking[name] = "no BGP peer"
            elif missing:
                lacking[name] = f"no IPv{missing[0]} peer"
        return lacking

    def unpeered(self) -> dict[str, str]:
        nodes = self.view.cluster.nodes
        return {name: lack for name, lack in self.lacking().items() if self.needs_peer(nodes[name])}


def running_pods(network: ObservedNetwork, cluster: Cluster, node: str | None = None) -> set[Workload]:
    return {user for attachment in network.attachments for user in cluster.users(attachment, node) if user.pod}


def unpeered_faults(plan: Plan, cluster: Cluster) -> Iterator[tuple[Identity, Finding]]:
    """Yield the nodes that a stored advertisement leaves with neither SNAT nor routes, as when one joins."""
    if PEERING in cluster.unknown_kinds:
        return
    view = NetworkView(plan, cluster)
    for change in plan.of_kind(ADVERTISEMENT):
        network, stored = change.network, change.stored
        is_guarded = network.owner and network.handling.guards_advertising
        if not (is_guarded and stored and change.wanted) or starts_advertising(change) or target_vrf(stored):
            continue
        advertised = Advertised(stored, view, assumes_unseen_pods=False)
        for name, lack in advertised.unpeered().items() if advertised.names else ():
            message = f"{stored.title} has ended SNAT on a node that has {lack}, so its pods get no replies"
            yield network.identity, Finding("advertisement-without-peer", message, node=name)
