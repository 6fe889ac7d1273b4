"""Finds the targets to probe on each node, from the plan and the node's state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .._base.documents import dig
from .._nmstate.graph import LinkGraph
from .._nmstate.link import Link
from .._nmstate.links.registry import type_named
from .._nmstate.naming import resolved
from .._nmstate.route import Route
from .._nmstate.state import NetState, read_desired
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.cudns import subnets_of
from .._objects.network import Network
from .._objects.resources import ADVERTISEMENT, CUDN, PEERING, POLICY, Resource, desired_of
from .._objects.stages import UPLINKS
from .._objects.static_routes import routes_by_node
from .._objects.status import Session
from .._plan.changes import Change, Plan
from .._readiness.object_types.registry import stage_of
from .._readiness.sessions import expected_sessions


class Path(NamedTuple):
    """A link, and a neighbor on it that should take frames of full size."""

    interface: str
    neighbor: str
    mtu: int


class Peer(NamedTuple):
    vrf: str
    address: str
    receives: bool  # whether its filter lets anything in
    subnets: tuple[str, ...] = ()  # the tenant's own


class Segment(NamedTuple):
    network: str
    layer: str  # L2 or L3
    vni: int
    route_target: str


@dataclass
class Targets:
    bonds: set[str] = field(default_factory=set)
    paths: set[Path] = field(default_factory=set)
    peers: set[Peer] = field(default_factory=set)
    segments: set[Segment] = field(default_factory=set)


def link_targets(plan: Plan, changes: Iterable[Change], cluster: Cluster) -> dict[str, Targets]:
    """Return the targets for policies that have reached their nodes: bonds, paths, and the routing that is already in
    place.
    """
    targets: dict[str, Targets] = defaultdict(Targets)
    sessions = _sessions_by_node(plan, cluster)
    routes = routes_by_node(plan.outcome(PEERING, cluster), cluster)
    for change in changes:
        if not change.wanted or change.resource.kind != POLICY:
            continue
        desired = read_desired(desired_of(change.wanted))
        for name in change.nodes:
            node = cluster.nodes.get(name)
            if node and node.state:
                known = [*node.state.routes, *(route.hop for route in routes.get(name, ()))]
                _add_links(targets[name], resolved(desired, node.state), node.state, sessions[name], known)
    return targets


def _sessions_by_node(plan: Plan, cluster: Cluster) -> dict[str, list[Session]]:
    peerings = [change.wanted for change in plan.of_kind(PEERING) if change.wanted]
    sessions: dict[str, list[Session]] = defaultdict(list)
    for session in [*expected_sessions(peerings, cluster), *cluster.sessions]:
        sessions[session.node].append(session)
    return sessions


def _add_links(
    targets: Targets, desired: NetState, current: NetState, sessions: list[Session], routes: list[Route]
) -> None:
    declared = [link.name for link in desired.links() if not link.absent]
    # The dependents of a changed bond are as much affected as the bond.
    for name in LinkGraph(current).stacked_on(declared):
        link = current.interfaces[name]
        targets.bonds.update(_bonds(link, current))
        targets.paths.update(_paths(link, current, sessions, routes))


def _bonds(link: Link, current: NetState) -> list[str]:
    """Return the bonds among the interface and its parent."""
    parent = current.interfaces.get(link.parent or "")
    return [bond.name for bond in (link, parent) if bond and type_named(bond.type).aggregates_ports]


def _paths(link: Link, current: NetState, sessions: list[Session], routes: list[Route]) -> list[Path]:
    """To the gateways and BGP peers that are on the link."""
    if not link.mtu:
        return []
    vrf = current.vrf_of(link.name)
    gateways = {route.via for route in routes if route.interface == link.name and route.via}
    peers = {session.peer for session in sessions if session.vrf == vrf}
    return [Path(link.name, neighbor, link.mtu) for neighbor in gateways | peers if link.reaches(neighbor)]


def add_routing(
    targets: dict[str, Targets], plan: Plan, cluster: Cluster, nodes: Collection[str] | None = None
) -> None:
    """Add the BGP and EVPN targets of advertised networks.

    Before the advertisement, a node sends nothing and has no VNI.
    """
    for network, stored in _advertised_objects(plan, cluster):
        if stored.kind == PEERING and stage_of(POLICY, network) == UPLINKS:
            _add_peers(targets, network, stored, cluster, _reachable(network, cluster, nodes))
        elif stored.kind == CUDN and network.handling.awaits_transport:
            _add_segments(targets, stored, _reachable(network, cluster, nodes))


def _advertised_objects(plan: Plan, cluster: Cluster) -> Iterator[tuple[Network, Resource]]:
    """Return the stored objects that stay, of each network whose advertisement is on the cluster."""
    advertisements = plan.of_kind(ADVERTISEMENT)
    advertised = {change.network.identity for change in advertisements if _staying(change, cluster)}
    for change in plan.changes:
        if change.network.identity in advertised and (stored := _staying(change, cluster)):
            yield change.network, stored


def _staying(change: Change, cluster: Cluster) -> Resource | None:
    return cluster.stored(change.wanted) if change.wanted else None


def _reachable(network: Network, cluster: Cluster, among: Collection[str] | None) -> list[str]:
    names = [name for name in network.nodes if (among is None or name in among) and not cluster.is_skipped(name)]
    return [name for name in names if name in cluster.nodes and cluster.nodes[name].is_reachable]


def _add_peers(
    targets: dict[str, Targets], network: Network, peering: Resource, cluster: Cluster, nodes: list[str]
) -> None:
    receives = {frr.peer_of(neighbor): "toReceive" in neighbor for _router, neighbor in frr.neighbors(peering.spec)}
    subnets = tuple(str(subnet) for cudn in network.of_kind(CUDN) for subnet, _length in subnets_of(cudn))
    for session in expected_sessions([peering], cluster):
        if session.node in nodes:
            targets[session.node].peers.add(Peer(session.vrf, session.peer, receives[session.peer], subnets))


def _add_segments(targets: dict[str, Targets], cudn: Resource, nodes: list[str]) -> None:
    for layer, key in (("L2", "macVRF"), ("L3", "ipVRF")):
        vrf = dig(cudn.spec, "network", "evpn", key)
        if not vrf:
            continue
        for name in nodes:
            targets[name].segments.add(Segment(cudn.name, layer, vrf["vni"], vrf.get("routeTarget", "")))
