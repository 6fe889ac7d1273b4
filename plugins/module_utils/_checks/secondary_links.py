"""Checks secondary networks from the attachment down to the NIC. No status shows that a network has no uplink."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from .._base.findings import Finding, unchecked
from .._objects.cluster import Cluster
from .._objects.network import Identity, identity_of
from .._objects.nodes import Node
from .._objects.resources import ATTACHMENT, CUDN, Resource
from .._objects.secondary import Secondary, is_placed, read_secondary
from .._plan.changes import KEEP, Change, Plan
from .._schema.spelling import nearest
from .bridge_uplinks import NOT_CARRIED, BridgeUplinks, in_service, is_linux_bridge
from .impact import Impact
from .localnets import check_mapping

_MISSING = "secondary-bridge-missing"
_TOO_LARGE = "secondary-mtu-too-large"
_KUBEVIRT_LABEL = "kubevirt.io/schedulable"


def check_secondary_links(impact: Impact) -> Iterator[Finding]:
    """Check the interfaces under secondary networks.

    An existing fault in a network that the run does not write blocks no write.
    """
    plan, cluster = impact.plan, impact.cluster
    after, before = _Nodes(impact), _as_they_are(cluster)
    named = _networks([change.wanted for change in plan.changes if change.wanted], cluster)
    written = _newly_offered(plan, cluster)
    for identity, network in named.items():
        faults = [fault.guarding(written.get(identity, ())) for fault in after.faults(network)]
        old = before.known(network) if faults and identity not in written else set()
        yield from (replace(fault, predates_run=(fault.code, fault.node) in old) for fault in faults)
    if impact.changes_nodes:
        definitions = plan.outcome(CUDN, cluster) + plan.outcome(ATTACHMENT, cluster)
        for identity, network in _networks(definitions, cluster).items():
            if identity not in named:
                yield from _harm_to_another(network, impact, before, after)


def secondary_faults(plan: Plan, cluster: Cluster) -> dict[Identity, list[Finding]]:
    """Return each network's faults on the nodes as they are, for the verdict."""
    nodes = _as_they_are(cluster)
    networks = _networks([change.wanted for change in plan.changes if change.wanted], cluster)
    return {identity: list(nodes.faults(network)) for identity, network in networks.items()}


def _networks(resources: list[Resource], cluster: Cluster) -> dict[Identity, Secondary]:
    """Return one definition for each network. It stands for those in the network's other namespaces."""
    read = ((identity_of(resource), read_secondary(resource, cluster)) for resource in filter(is_placed, resources))
    return {identity: network for identity, network in read if network}


def _newly_offered(plan: Plan, cluster: Cluster) -> dict[Identity, list[str]]:
    """Return, by network, the paths of the objects that newly offer the network to workloads."""
    paths: dict[Identity, list[str]] = {}
    for change in plan.changes:
        if _newly_offers_network(change, cluster):
            paths.setdefault(change.network.identity, []).append(change.resource.path)
    return paths


def _newly_offers_network(change: Change, cluster: Cluster) -> bool:
    """Return whether the change newly offers the network. An adoption that changes no setting does not."""
    if change.action == KEEP or change.wanted is None or not is_placed(change.wanted):
        return False
    old, new = read_secondary(change.stored, cluster), read_secondary(change.wanted, cluster)
    is_adoption = change.stored is not None and not is_placed(change.stored)
    if not (is_adoption and old and new):
        return True
    return (old.anchor, old.mtu) != (new.anchor, new.mtu)


def _as_they_are(cluster: Cluster) -> _Nodes:
    return _Nodes(Impact(Plan(()), cluster))


def _harm_to_another(network: Secondary, impact: Impact, before: _Nodes, after: _Nodes) -> Iterator[Finding]:
    """Check a network that the variables do not name. The loss of its link is judged by the workloads on it."""
    cut_off = {cut.node for cut in impact.cuts if cut.attachment.name == network.name}
    on_linked_nodes = [fault for fault in after.faults(network) if fault.node not in cut_off]
    faults = [fault for fault in on_linked_nodes if fault.code in (_TOO_LARGE, NOT_CARRIED)]
    old = before.known(network) if faults else set()
    yield from (fault for fault in faults if (fault.code, fault.node) not in old)


class _Nodes:
    """The nodes as a plan leaves them."""

    def __init__(self, impact: Impact) -> None:
        self._impact = impact
        self._cluster = impact.cluster

    def known(self, network: Secondary) -> set[tuple[str, str]]:
        return {(fault.code, fault.node) for fault in self.faults(network)}

    def faults(self, network: Secondary) -> Iterator[Finding]:
        selector = network.placement.node_selector
        selected = [self._cluster.nodes[name] for name in self._cluster.matching(selector)]
        seen = [node for node in selected if _has_usable_report(node, network)]
        yield from _check_reports(network, selected)
        if not seen:
            return
        having = [node for node in seen if self._uplinks[node.name].has(network.anchor)]
        if network.is_localnet:
            required = [node.name for node in seen] if selector else None
            yield from check_mapping(network.name, network.anchor.name, self._impact, required=required)
        else:
            yield from self._check_bridge(network, seen, {node.name for node in having})
            yield from _check_marker(network, having)
        for node in in_service(having, selector):
            yield from self._check_way_out(network, node.name)

    def _check_bridge(self, network: Secondary, seen: list[Node], having: set[str]) -> Iterator[Finding]:
        """Check that the nodes have the bridge.

        Otherwise the CNI plugin would create one with no uplink, and let the pod start.
        """
        subject, bridge = f"Network {network.name}", network.anchor.name
        lacking = [node for node in seen if node.name not in having]
        if not having:
            message = f"{subject}: no node has the Linux bridge {bridge}{self._hint(bridge, seen)}"
            for node in in_service(lacking, network.placement.node_selector):
                yield Finding(_MISSING, message, node=node.name)
        elif network.placement.node_selector:
            message = f"{subject}: some nodes of its node_selector lack the Linux bridge {bridge}"
            yield from (Finding(_MISSING, message, node=node.name) for node in lacking)
        else:
            message = f"{subject}: some schedulable nodes lack the Linux bridge {bridge}"
            takers = (node for node in lacking if not node.repels_pods)
            yield from (Finding("secondary-bridge-missing-on-nodes", message, node=node.name) for node in takers)

    def _hint(self, name: str, nodes: list[Node]) -> str:
        states = [self._uplinks[node.name].state for node in nodes]
        if any(name in state.ovs_bridges for state in states):
            return "; that is an OVS bridge, which needs a localnet network"
        links = [link for state in states for link in state.links()]
        bridges = {link.name for link in links if is_linux_bridge(link)}
        close = nearest(name, bridges)
        return f"; the nearest name is {close}" if close else ""

    def _check_way_out(self, network: Secondary, node: str) -> Iterator[Finding]:
        uplinks = self._uplinks[node]
        if problem := uplinks.problem(network.anchor):
            yield Finding(problem.code, f"Network {network.name}: {problem.text}", problem.fix, node)
        mtu, port = uplinks.narrowest(network.anchor) or (network.mtu, "")
        if mtu < network.mtu:
            which = "a new network" if network.is_localnet else "the network"
            fix = f"Raise the MTU of {port} to {network.mtu}, or give {which} mtu: {mtu}."
            message = f"Network {network.name} has MTU {network.mtu}, above the {mtu} of {port}"
            yield Finding(_TOO_LARGE, message, fix, node)

    @cached_property
    def _uplinks(self) -> dict[str, BridgeUplinks]:
        outcomes, nodes = self._impact.outcomes, self._cluster.nodes.values()
        return {node.name: BridgeUplinks(node, outcomes.get(node.name, node.state)) for node in nodes if node.state}


def _has_usable_report(node: Node, network: Secondary) -> bool:
    """Return whether the node's report is complete enough to check.

    Every node has OVN's own mapping, so a node that reports none has an old handler.
    """
    if not node.ready or node.state is None:
        return False
    return bool(node.state.bridge_mappings) or not network.is_localnet


def _check_reports(network: Secondary, selected: list[Node]) -> Iterator[Finding]:
    for node in in_service(selected, network.placement.node_selector):
        if not _has_usable_report(node, network):
            cause = "does not report its interfaces and bridge mappings" if node.ready else "is not Ready"
            message = f"Network {network.name}: the bridge cannot be checked on a node that {cause}"
            yield unchecked("secondary-not-checked", message, node=node.name)


def _check_marker(network: Secondary, nodes: list[Node]) -> Iterator[Finding]:
    """Check that bridge-marker offers the bridge. A bridge that the run has yet to create cannot have been marked."""
    bridge = network.anchor.name
    hosts = []
    for node in nodes:
        has_bridge = node.state and node.state.find(bridge)
        if has_bridge and _KUBEVIRT_LABEL in node.labels:
            hosts.append(node)
    if network.placement.bridge_marker and hosts and not any(bridge in node.marked_bridges for node in hosts):
        yield Finding("bridge-not-marked", f"Network {network.name}: no node offers {bridge} as a resource")
