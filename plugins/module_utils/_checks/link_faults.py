"""What keeps a network from working on the nodes, from its attachment down to the NIC. No status shows any of it."""

from __future__ import annotations

import difflib
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from .._base.documents import frozen
from .._base.findings import Finding, unchecked
from .._nmstate.state import NetState
from .._objects.anchors import Anchor, Hold
from .._objects.cluster import Cluster
from .._objects.nodes import Node
from .._objects.observed import ObservedNetwork
from .._objects.secondary import is_placed
from .._schema.spelling import nearest
from .alike import Alike, goes_by_address
from .bridge_uplinks import NO_UPLINK, BridgeUplinks, WayOut, in_service, is_linux_bridge

TAKEN = "attachment-master-taken"
_TOO_LARGE = "secondary-mtu-too-large"
_KUBEVIRT_LABEL = "kubevirt.io/schedulable"
_GATEWAY_KEYS = ("isGateway", "isDefaultGateway", "ipMasq")


class _Absence(NamedTuple):
    """How to report that nodes lack a link."""

    code: str  # on every node, or on one that must have it
    code_on_some: str
    nowhere: str
    on_some: str


_BRIDGE_CODES = ("secondary-bridge-missing", "secondary-bridge-missing-on-nodes")
_NO_INTERFACE = _Absence("interface-missing", "master-missing-on-some-nodes", "no node has", "lack")
_ABSENCES = {
    Hold.LOCALNET: _Absence("localnet-not-mapped", "localnet-missing-on-nodes", "no node maps", "do not map"),
    # The plugin would create a bridge with no uplink, and let the pod start.
    Hold.VETH: _Absence(*_BRIDGE_CODES, "no node has the Linux bridge", "lack the Linux bridge"),
    Hold.OVS_PORT: _Absence(*_BRIDGE_CODES, "no node has the OVS bridge", "lack the OVS bridge"),
}


class Fault(NamedTuple):
    finding: Finding
    lost: frozenset[int] = frozenset()  # VLANs
    mtu: int = 0  # the most that fits

    @property
    def place(self) -> tuple[str, str]:
        return self.finding.code, self.finding.node

    def is_among(self, earlier: Mapping[tuple[str, str], Fault]) -> bool:
        """Return whether the fault was there already, and is no worse now."""
        old = earlier.get(self.place)
        return old is not None and self.lost <= old.lost and self.mtu >= old.mtu


class _Reach(NamedTuple):
    """The nodes of one selector, as to one link. Each list is a part of the one before."""

    selected: list[Node]
    seen: list[Node]  # with a usable report
    having: list[Node]
    serving: list[Node]
    samples: list[Node]  # one for all those whose links are alike


class NodeLinks:
    """The links of every node: as they are, or with the `outcomes` of a plan."""

    def __init__(self, cluster: Cluster, outcomes: Mapping[str, NetState]) -> None:
        self._cluster = cluster
        self._outcomes = outcomes
        self._reaches: dict[Hashable, _Reach] = {}

    @cached_property
    def uplinks(self) -> dict[str, BridgeUplinks]:
        """By node, for those that report."""
        alike: Alike[WayOut] = Alike()
        uplinks = {}
        for name, node in self._cluster.nodes.items():
            if node.state:
                uplinks[name] = BridgeUplinks(node, self._outcomes.get(name, node.state), alike)
        return uplinks

    def selected(self, network: ObservedNetwork) -> list[Node]:
        return [self._cluster.nodes[name] for name in self._cluster.matching(network.placement.node_selector)]

    def faults(self, network: ObservedNetwork, is_new: bool = False) -> Iterator[Fault]:
        """`is_new` says that the network is yet to be offered to workloads."""
        for anchor in network.anchors:
            if not anchor.is_routed:
                yield from self._faults_at(anchor, network, is_new)

    def faults_on(self, node: str, network: ObservedNetwork, anchor: Anchor) -> Iterator[Fault]:
        """Yield the faults of VLAN and MTU on a node that has the link."""
        way = self.uplinks[node].way_out(anchor)
        if way.problem:
            message = f"Network {network.title}: {way.problem.text}"
            yield Fault(Finding(way.problem.code, message, way.problem.fix, node), way.lost)
        if network.mtu and way.narrowest and way.narrowest[0] < network.mtu:
            mtu, port = way.narrowest
            which = "a new network" if network.is_udn else "the network"
            fix = f"Raise the MTU of {port} to {network.mtu}, or give {which} mtu: {mtu}."
            message = f"Network {network.title} has MTU {network.mtu}, above the {mtu} of {port}"
            yield Fault(Finding(_TOO_LARGE, message, fix, node), mtu=mtu)

    def _faults_at(self, anchor: Anchor, network: ObservedNetwork, is_new: bool) -> Iterator[Fault]:
        selected, seen, having, serving, samples = self._reach(network, anchor)
        if not seen or len(seen) < len(selected):
            yield from map(Fault, _check_reports(network, anchor, selected, is_new))
        is_local = self._is_local(network, anchor, having, is_new)
        if anchor.name and not is_local and len(having) < len(seen):
            yield from map(Fault, self._check_presence(network, anchor, seen, is_new))
        yield from map(Fault, _check_marker(network, anchor, having))
        yield from map(Fault, self._check_free(network, anchor, serving))
        if not any(fault for node in samples for fault in self.faults_on(node.name, network, anchor)):
            return
        for node in serving:
            faults = self.faults_on(node.name, network, anchor)
            yield from (fault for fault in faults if not (is_local and fault.finding.code == NO_UPLINK))

    def _reach(self, network: ObservedNetwork, anchor: Anchor) -> _Reach:
        """Networks that differ only in their VLANs share this, so the nodes are gone through once for them all."""
        selector = network.placement.node_selector
        key = (frozen(selector), anchor.hold, anchor.name, anchor.selector)
        if key not in self._reaches:
            selected = self.selected(network)
            seen = [node for node in selected if _has_usable_report(node, anchor)]
            having = [node for node in seen if self.uplinks[node.name].has(anchor)]
            serving = in_service(having, selector)
            by_shape = {self.uplinks[node.name].shape: node for node in reversed(serving)}
            samples = serving if goes_by_address(anchor) else list(by_shape.values())
            self._reaches[key] = _Reach(selected, seen, having, serving, samples)
        return self._reaches[key]

    def _is_local(self, network: ObservedNetwork, anchor: Anchor, having: list[Node], is_new: bool) -> bool:
        """Return whether the network's bridge is meant to have no uplink.

        A definition does not say so. It shows if the node is the pods' gateway, by the plugin or by an address of the
        bridge, and is taken to be so for a stored one that is untagged and has an uplink nowhere.
        """
        if anchor.hold != Hold.VETH or is_placed(network.resource):
            return network.placement.node_local
        if any(network.config.get(key) for key in _GATEWAY_KEYS):
            return True
        nodes = [self.uplinks[node.name] for node in having]
        problems = (node.way_out(anchor).problem for node in nodes)
        if anchor.vlans or not all(problem and problem.code == NO_UPLINK for problem in problems):
            return False
        return not is_new or any(node.state.interfaces[anchor.name].addresses for node in nodes)

    def _check_presence(
        self, network: ObservedNetwork, anchor: Anchor, seen: list[Node], is_new: bool
    ) -> Iterator[Finding]:
        """Each node of a selector must have the link. With no selector, some node must."""
        lacking = [node for node in seen if not self.uplinks[node.name].has(anchor)]
        absence, selector = _ABSENCES.get(anchor.hold, _NO_INTERFACE), network.placement.node_selector
        # A running pod has its host device out of the node's sight, and not every node reports a NIC's addresses.
        may_be_unseen = anchor.hold == Hold.DEVICE and (anchor.selector is not None or not is_new)
        code = absence.code_on_some if may_be_unseen else absence.code
        if len(lacking) == len(seen):
            problem = f"{absence.nowhere} {anchor.name}{self._hint(anchor, seen)}"
            lacking = in_service(lacking, selector)
        elif selector:
            problem = f"some nodes of its node_selector {absence.on_some} {anchor.name}"
        else:
            code, problem = absence.code_on_some, f"some schedulable nodes {absence.on_some} {anchor.name}"
            lacking = [node for node in lacking if not node.repels_pods]
        yield from (Finding(code, f"Network {network.title}: {problem}", node=node.name) for node in lacking)

    def _hint(self, anchor: Anchor, nodes: list[Node]) -> str:
        states = [self.uplinks[node.name].state for node in nodes]
        if anchor.hold == Hold.LOCALNET:
            mapped = sorted({name for state in states for name in state.bridge_mappings})
            close = "".join(difflib.get_close_matches(anchor.name, mapped, n=1, cutoff=0))
        elif anchor.hold != Hold.VETH:
            return ""
        elif any(anchor.name in state.ovs_bridges for state in states):
            return "; that is an OVS bridge, which needs a localnet network"
        else:
            links = [link for state in states for link in state.links()]
            close = nearest(anchor.name, {link.name for link in links if is_linux_bridge(link)}) or ""
        return f"; the nearest name is {close}" if close else ""

    def _check_free(self, network: ObservedNetwork, anchor: Anchor, serving: list[Node]) -> Iterator[Finding]:
        """With no selector, the network is taken to be meant for the nodes on which its link is free."""
        if not anchor.is_exclusive:
            return
        ways = {node.name: self.uplinks[node.name].way_out(anchor) for node in serving}
        taken = {name: way for name, way in ways.items() if way.taken_by}
        if network.placement.node_selector or len(taken) == len(ways):
            yield from (master_taken(network.title, way.path[0], way.taken_by, name) for name, way in taken.items())


def master_taken(network: str, link: str, taker: str, node: str = "") -> Finding:
    return Finding(TAKEN, f"No pod can start on {network} where {link} is a port of {taker}", node=node)


def _has_usable_report(node: Node, anchor: Anchor) -> bool:
    """Return whether the node's report is complete enough to check.

    Every node has OVN's own mapping, so a node that reports none has an old handler.
    """
    if not node.ready or node.state is None:
        return False
    return bool(node.state.bridge_mappings) or anchor.hold != Hold.LOCALNET


def _check_reports(network: ObservedNetwork, anchor: Anchor, selected: list[Node], is_new: bool) -> Iterator[Finding]:
    """A secondary network answers for each of its nodes. Any other needs only some node to show its link."""
    subject = f"Network {network.title}"
    if is_placed(network.resource):
        link = "the bridge" if anchor.is_bridged else "the interface"
        for node in in_service(selected, network.placement.node_selector):
            if not _has_usable_report(node, anchor):
                cause = "does not report its interfaces and bridge mappings" if node.ready else "is not Ready"
                message = f"{subject}: {link} cannot be checked on a node that {cause}"
                yield unchecked("secondary-not-checked", message, node=node.name)
    elif not (network.is_ours and anchor.name) or any(_has_usable_report(node, anchor) for node in selected):
        return
    elif not is_new and any(node.state and not node.ready for node in selected):
        return  # nothing is written, and a node that is down is a finding of its own
    elif anchor.hold == Hold.LOCALNET:
        problem = f"no node reports its bridge mappings, so the mapping of {anchor.name} could not be checked"
        yield unchecked("localnet-not-checked", f"{subject}: {problem}")
    else:
        problem = f"no node reports its state, so {anchor.name} could not be checked"
        yield unchecked("master-not-checked", f"{subject}: {problem}")


def _check_marker(network: ObservedNetwork, anchor: Anchor, nodes: list[Node]) -> Iterator[Finding]:
    """Check that bridge-marker offers the bridge. A bridge that the run has yet to create cannot have been marked."""
    if not network.needs_bridge_marker:
        return
    bridge = anchor.name
    hosts = [node for node in nodes if _KUBEVIRT_LABEL in node.labels and node.state and node.state.find(bridge)]
    if hosts and not any(bridge in node.marked_bridges for node in hosts):
        yield Finding("bridge-not-marked", f"Network {network.title}: no node offers {bridge} as a resource")
