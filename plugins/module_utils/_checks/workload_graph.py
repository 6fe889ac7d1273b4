"""One node's graph, from its NICs up through bonds, VLANs, bridges, mappings and VRFs to attachments.

graph = WorkloadGraph(node, node.state)
graph.path(network.anchor)                                  # the links whose break interrupts it
graph.loss(anchor, WorkloadGraph(node, state_after), [])    # why it is cut off for good, if it is
cluster.users(attachment, node.name)                        # its pods and VMs, once they are read
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable
from functools import cached_property

from .._base.addresses import DEFAULT_ROUTES
from .._base.documents import dicts_at, frozen
from .._nmstate.graph import LinkGraph
from .._nmstate.link import Link
from .._nmstate.links.linux_bridge import filters_own_vlans, vlans_passed
from .._nmstate.links.registry import type_named
from .._nmstate.naming import kernel_name
from .._nmstate.reactivation import MAY_BE_REACTIVATED, REACTIVATED, Effect
from .._nmstate.route import MAIN_TABLE
from .._nmstate.state import NetState
from .._objects.anchors import Anchor, Hold
from .._objects.nodes import Node
from .._schema.bonds import UNFIT_FOR_BRIDGES

_PORT_SETTINGS = "port"  # stated under the bridge, but kept in the profiles of its ports


class WorkloadGraph:
    def __init__(self, node: Node, state: NetState, peers: Collection[str] = ()) -> None:
        """`peers` are the node's BGP peers in the EVPN fabric."""
        self._node = node
        self._state = state
        self._peers = peers
        self._links = LinkGraph(state)

    @cached_property
    def shape(self) -> Hashable:
        """Return all that the paths of anchors depend on, apart from addresses. Nodes that are alike share it."""
        links = [link for link in self._state.links() if not _is_named_by_ovn(link)]
        names = {link.name for link in links}
        mappings = frozenset(self._state.bridge_mappings.items())
        return frozenset(_outline(link, names) for link in links), mappings, self._default_link

    def link_of(self, anchor: Anchor) -> Link | None:
        """Return the interface that the attachment uses on this node."""
        if anchor.hold == Hold.LOCALNET:
            return self._state.ovs_bridges.get(self._state.bridge_mappings.get(anchor.name) or "")
        if anchor.hold == Hold.VTEP:
            return self._state.find(self._vtep_link(anchor.name))
        if anchor.hold == Hold.OVS_PORT:
            return self._state.ovs_bridges.get(anchor.name)
        if anchor.selector:  # by the report, since a bond gives its ports another MAC
            nic = kernel_name(Link("", selector=anchor.selector), self._node.state or self._state)
            return self._state.find(nic or "")
        return self._state.find(anchor.name or self._default_link)

    def path(self, anchor: Anchor) -> list[str]:
        """Return the links that the attachment's traffic crosses, from the top down."""
        link = self.link_of(anchor)
        if link is None:
            return []
        return list(dict.fromkeys([link.name, *self._links.downward(self._ways_out(anchor, link))]))

    def serves(self, anchor: Anchor) -> bool:
        """Return whether a workload that starts here gets a link that leaves the node."""
        return _has_nic(self._links_on_path(anchor)) and not self.taken_by(anchor)

    def taken_by(self, anchor: Anchor) -> str:
        """Return the bond or bridge that has the link as a port, where the attachment needs the link for itself."""
        link = self.link_of(anchor)
        if link is None or not anchor.is_exclusive or type_named(link.type).is_internal_port:
            return ""
        return "" if self._state.vrf_of(link.name) else link.controller or ""

    def loss(self, anchor: Anchor, after: WorkloadGraph, effects: Iterable[Effect]) -> str:
        """Return why the attached workloads have no link in `after`. Empty if they keep it, or get it back unaided."""
        link, successor = self.link_of(anchor), after.link_of(anchor)
        if link is None:
            return ""
        if anchor.hold == Hold.LOCALNET and (remapping := self._remapping(anchor.name, after)):
            return remapping
        if successor is None:
            return f"{link.name} is removed or taken down"
        if anchor.hold == Hold.VETH and (reactivation := _reactivation_of(link.name, effects)):
            return f"{reactivation}, which drops its pods' ports"
        return (
            self._harm_to_link(anchor, link, successor, after)
            or self._harm_below(anchor, link.name, after)
            or self._new_obstacle(anchor, after)
        )

    def _remapping(self, localnet: str, after: WorkloadGraph) -> str:
        old, new = (graph._state.bridge_mappings.get(localnet) for graph in (self, after))
        if new is None:
            return f"the mapping of {localnet} is removed"
        return "" if new == old else f"the mapping of {localnet} moves from {old} to {new}"

    def _harm_to_link(self, anchor: Anchor, link: Link, successor: Link, after: WorkloadGraph) -> str:
        if (link.parent, link.vlan_id) != (successor.parent, successor.vlan_id):
            return f"{link.name} is recreated"
        if after.taken_by(anchor) and not self.taken_by(anchor):
            return f"{link.name} becomes a port of {after.taken_by(anchor)}"
        return ""

    def _harm_below(self, anchor: Anchor, name: str, after: WorkloadGraph) -> str:
        old, new = self._links_on_path(anchor), after._links_on_path(anchor)
        if _has_nic(old) and not _has_nic(new):
            tag = f" for VLAN {anchor.vlan}" if anchor.vlan else ""
            return f"{name} is left with no uplink{tag}"
        if not anchor.is_routed and _tags(old) and _tags(old).isdisjoint(_tags(new)):
            return f"{name} leaves VLAN {min(_tags(old))}"
        return ""

    def _new_obstacle(self, anchor: Anchor, after: WorkloadGraph) -> str:
        """Return why a link that stays on the path stops carrying the traffic. An existing fault is no loss."""
        known = self._obstacles(anchor)
        new = [cause for name, cause in after._obstacles(anchor).items() if name not in known]
        return new[0] if new else ""

    def _obstacles(self, anchor: Anchor) -> dict[str, str]:
        """Return the links on the path that are up and lose the attachment's frames, each with the cause."""
        obstacles = {}
        for link in self._links_on_path(anchor):
            if anchor.is_bridged and link.mode in UNFIT_FOR_BRIDGES:
                obstacles[link.name] = f"{link.name} gets the mode {link.mode}, which loses bridged traffic"
            parent = self._state.find(link.parent) if link.vlan_id and link.parent else None
            if parent and filters_own_vlans(parent.entry):
                obstacles[link.name] = f"{parent.name} starts to filter out the frames of {link.name}"
        return obstacles

    def _links_on_path(self, anchor: Anchor) -> list[Link]:
        return list(filter(None, map(self._state.find, self.path(anchor))))

    def _ways_out(self, anchor: Anchor, link: Link) -> list[str]:
        if anchor.hold == Hold.VTEP:
            return [link.name, *self._fabric_links()]
        lower = type_named(link.type).lower(link, self._state)
        vlans = anchor.vlans
        return [name for name in lower if not vlans or vlans_passed(link, name, vlans)]

    def _fabric_links(self) -> list[str]:
        links = [link for link in self._state.interfaces.values() if not self._state.vrf_of(link.name)]
        return [link.name for link in links if any(map(link.reaches, self._peers))]

    def _vtep_link(self, vtep: str) -> str:
        """Return the VTEP's interface by the node's report, since OVN follows an address that a plan changes."""
        ip = self._node.vteps.get(vtep)
        reported = self._node.state or self._state
        for link in reported.interfaces.values():
            if any(str(address.ip) == ip for address in link.addresses):
                return link.name
        return ""

    @cached_property
    def _default_link(self) -> str:
        for route in self._state.routes:
            table = route.table or MAIN_TABLE
            if route.destination in DEFAULT_ROUTES and table == MAIN_TABLE:
                return route.interface
        return ""


def _is_named_by_ovn(link: Link) -> bool:
    """Return whether it is a patch port, which has its node's name in its own and leads to no NIC."""
    return link.name.startswith("patch-") and type_named(link.type).is_internal_port


def _outline(link: Link, names: Collection[str]) -> Hashable:
    """Leave out the ports that are not among `names`, such as the veths of pods."""
    ports = tuple(port for port in link.ports or () if port in names)
    settings = (link.name, link.type, link.state, link.controller, link.parent, link.vlan_id, link.mtu, link.mode)
    if not type_named(link.type).is_bridge:
        return settings, ports, bool(link.ports)
    entry = link.entry
    listed = dicts_at(entry, "bridge", "port") or dicts_at(entry, "bridge", "ports")
    vlans = [(port["name"], port.get("vlan")) for port in listed if port.get("name") in names]
    return settings, ports, bool(link.ports), frozen(vlans), filters_own_vlans(entry)


def _reactivation_of(bridge: str, effects: Iterable[Effect]) -> str:
    """Return why the bridge is, or may be, reactivated. Its pods' ports would not come back."""
    for effect in effects:
        if effect.link != bridge or effect.cause == _PORT_SETTINGS:
            continue
        if effect.kind == REACTIVATED:
            return f"a change of {effect.cause} reactivates {bridge}"
        if effect.kind == MAY_BE_REACTIVATED:
            return f"a change of {effect.cause} may reactivate {bridge}"
    return ""


def _has_nic(links: list[Link]) -> bool:
    return any(type_named(link.type).is_nic for link in links)


def _tags(links: list[Link]) -> set[int]:
    return {link.vlan_id for link in links if link.vlan_id}
