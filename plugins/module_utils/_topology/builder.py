"""Builds the topology that a plan leaves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .._base.documents import dig, number
from .._nmstate.naming import resolved_together
from .._nmstate.outcome import outcome_of
from .._nmstate.planned import PlannedState
from .._nmstate.state import NetState, read_desired
from .._objects.anchors import Anchor
from .._objects.cluster import Cluster
from .._objects.cudns import network_spec_of, subnets_of
from .._objects.network import Identity, Network
from .._objects.nodes import Node
from .._objects.observed import NETWORK_KINDS, ObservedNetwork, observe
from .._objects.resources import POLICY, Resource, desired_of
from .._plan.changes import Change, Plan
from .default_vrf import routed_networks
from .interfaces import NodeInterfaces
from .model import NodeTopology, Peer, Segment, Topology
from .peers import Reach, UplinkRoute, peers_by_node, routes_by_node
from .trunks import trunks_of

_ROLE_LABEL = "node-role.kubernetes.io/"
_SEGMENTS = {2: "macVRF", 3: "ipVRF"}


class _Attachment(NamedTuple):
    network: Network
    anchor: Anchor
    mtu: int | None
    segments: tuple[Segment, ...]


@dataclass
class _OnNode:
    """What the plan has for one node."""

    policies: list[Change] = field(default_factory=list)
    attachments: list[_Attachment] = field(default_factory=list)
    peers: list[tuple[Network, Peer]] = field(default_factory=list)
    routes: list[UplinkRoute] = field(default_factory=list)


def build_topology(plan: Plan, cluster: Cluster, observed: Sequence[ObservedNetwork]) -> Topology:
    """Return every node's topology. `observed` is every network of workloads that the cluster will have."""
    on_node: dict[str, _OnNode] = defaultdict(_OnNode)
    for change in plan.of_kind(POLICY):
        for name in cluster.targets(change.resource):
            on_node[name].policies.append(change)
    for attachment in _attachments(plan, cluster):
        for name in attachment.network.nodes:
            on_node[name].attachments.append(attachment)
    for name, peers in peers_by_node(plan, cluster).items():
        on_node[name].peers = peers
    for name, routes in routes_by_node(plan, cluster).items():
        on_node[name].routes = routes
    on_cables = [network for network in observed if any(not anchor.is_routed for anchor in network.anchors)]
    routed = routed_networks(plan)
    return {name: _node(node, on_node[name], on_cables, routed) for name, node in cluster.nodes.items()}


def _attachments(plan: Plan, cluster: Cluster) -> Iterator[_Attachment]:
    for network in plan.networks:
        resource = next((resource for resource in network.resources if resource.kind in NETWORK_KINDS), None)
        observed = observe(resource, cluster) if resource and not network.absent else None
        if observed and observed.anchor:
            yield _Attachment(network, observed.anchor, observed.mtu, tuple(_segments(observed.resource)))


def _segments(resource: Resource) -> Iterator[Segment]:
    for layer, key in _SEGMENTS.items():
        section = dig(network_spec_of(resource), "evpn", key)
        if vni := number(dig(section, "vni")):
            subnets = tuple(str(subnet) for subnet, _length in subnets_of(resource))
            yield Segment(layer, vni, str(section.get("routeTarget") or ""), subnets)


def _node(
    node: Node, own: _OnNode, observed: Sequence[ObservedNetwork], routed: dict[Identity, list[Network]]
) -> NodeTopology:
    current = node.state or NetState()
    interfaces = _interfaces(own, current)
    state = _state_after(own.policies, current)
    owners = {link.name: link.network for link in interfaces.links.values() if link.network}
    reach = Reach(node.name, state, own.routes)
    peers = []
    for network, peer in own.peers:
        placed = _with_uplink_noted(reach.placed(peer, network), network, own.policies)
        peers.append(placed)
        if placed.lacks_uplink:
            interfaces.add_to_interface(network, placed.interface)
        for carried in routed.get(network.identity, ()):
            interfaces.add_to_interface(carried, placed.interface)
    return NodeTopology(
        roles=tuple(label.removeprefix(_ROLE_LABEL) for label in sorted(node.labels) if label.startswith(_ROLE_LABEL)),
        links=tuple(interfaces.links.values()),
        networks=tuple(interfaces.networks.values()),
        peers=tuple(peers),
        trunks=trunks_of(node, state, observed, owners),
        gateways=tuple(dict.fromkeys(reach.gateways())),
    )


def _with_uplink_noted(peer: Peer, network: Network, policies: list[Change]) -> Peer:
    if peer.vrf:
        return peer
    wanted = [change.wanted for change in policies if change.wanted and change.network.identity == network.identity]
    has_uplink = any(read_desired(desired_of(policy)).find(peer.interface) for policy in wanted)
    return replace(peer, lacks_uplink=not has_uplink)


def _interfaces(own: _OnNode, current: NetState) -> NodeInterfaces:
    interfaces = NodeInterfaces(current)
    wanted = [change for change in own.policies if change.wanted]
    states = resolved_together([read_desired(desired_of(change.wanted)) for change in wanted], current)
    for change, declared in zip(wanted, states):
        interfaces.add_policy(change.network, declared)
    interfaces.finish_policies()
    for network, _peer in own.peers:
        interfaces.add_network(network)
    for attachment in own.attachments:
        interfaces.add_attachment(*attachment)
    return interfaces


def _state_after(policies: list[Change], current: NetState) -> NetState:
    """Return the state once the node has every policy. One that is stored may not have reached the node yet."""
    states = resolved_together([read_desired(desired_of(change.first_write)) for change in policies], current)
    return outcome_of(PlannedState(current, states, states, states, [])) if states else current
