"""What there is to probe on each node, from the plan and the node's state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from .._base.documents import dig
from .._nmstate.state import NetState, read_desired
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.cudns import subnets_of
from .._objects.network import EVPN, VRF_LITE, Network
from .._objects.resources import ADVERTISEMENT, CUDN, PEERING, POLICY, desired_of
from .._plan.changes import Change, Plan
from .._plan.tenant_readiness import expected_sessions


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
    """For policies that have reached their nodes: bonds, paths, and the routing that is in place already."""
    targets: dict[str, Targets] = defaultdict(Targets)
    wanted = [each.wanted for each in plan.of_kind(PEERING) if each.wanted]
    peers: dict[str, list[str]] = defaultdict(list)
    for session in [*expected_sessions(wanted, cluster), *cluster.sessions]:
        peers[session.node].append(f"{session.vrf}/{session.peer}")
    for change in (each for each in changes if each.wanted and each.resource.kind == POLICY):
        desired = read_desired(desired_of(change.wanted))
        for name in change.nodes:
            if state := getattr(cluster.nodes.get(name), "state", None):
                _add_links(targets[name], desired, state, peers[name])
    return targets


def _add_links(targets: Targets, desired: NetState, state: NetState, peers: list[str]) -> None:
    declared = [link.name for link in desired.links() if not link.absent and link.name in state.interfaces]
    # What rides on a bond that changed is as much at stake as the bond.
    for name in declared:
        declared += [
            each.name for each in state.interfaces.values() if each.parent == name and each.name not in declared
        ]
    for name in declared:
        link, vrf = state.interfaces[name], state.vrf_of(name)
        lower = state.interfaces.get(link.parent or "")
        targets.bonds |= {each.name for each in (link, lower) if each and each.type == "bond"}
        neighbors = {route.via for route in state.routes if route.interface == name and route.via}
        neighbors |= {each.partition("/")[2] for each in peers if each.partition("/")[0] == vrf}
        targets.paths |= {Path(name, each, link.mtu) for each in neighbors if link.mtu and link.reaches(each)}


def add_routing(
    targets: dict[str, Targets], plan: Plan, cluster: Cluster, nodes: Collection[str] | None = None
) -> None:
    """BGP and EVPN, for networks that are advertised. Before that, a node sends nothing and has no VNI."""
    advertised = {
        each.network.identity for each in plan.of_kind(ADVERTISEMENT) if each.wanted and cluster.stored(each.wanted)
    }
    for change in plan.changes:
        stored = cluster.stored(change.resource) if change.wanted and change.network.identity in advertised else None
        reached = [name for name in change.network.nodes if nodes is None or name in nodes] if stored else []
        reached = [name for name in reached if name in cluster.nodes and cluster.nodes[name].is_reachable]
        if stored and stored.kind == PEERING and change.network.kind == VRF_LITE:
            receives = {frr.peer_of(neighbor): "toReceive" in neighbor for _, neighbor in frr.neighbors(stored.spec)}
            for session in (each for each in expected_sessions([stored], cluster) if each.node in reached):
                peer = Peer(session.vrf, session.peer, receives[session.peer], _subnets(change.network))
                targets[session.node].peers.add(peer)
        elif stored and stored.kind == CUDN and change.network.kind == EVPN:
            for layer, key in (("L2", "macVRF"), ("L3", "ipVRF")):
                vrf = dig(stored.spec, "network", "evpn", key)
                for name in reached if vrf else ():
                    targets[name].segments.add(Segment(stored.name, layer, vrf["vni"], vrf.get("routeTarget", "")))


def _subnets(network: Network) -> tuple[str, ...]:
    cudns = (each for each in network.resources if each.kind == CUDN)
    return tuple(str(subnet) for cudn in cudns for subnet, _ in subnets_of(cudn))
