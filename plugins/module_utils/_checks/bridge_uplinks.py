"""The links by which a network leaves one node, and what keeps it from leaving."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import NamedTuple

from .._base.documents import Json, dicts_at, dig, number
from .._base.names import join_names
from .._nmstate.graph import LinkGraph
from .._nmstate.link import Link, Problem
from .._nmstate.links.linux_bridge import vlans_passed
from .._nmstate.links.registry import type_named
from .._nmstate.links.trunks import DEFAULT_VLAN, ranges
from .._nmstate.state import NetState
from .._objects.anchors import Anchor, Hold
from .._objects.nodes import Node
from .alike import Alike
from .tenant_mtu import effective_mtu
from .workload_graph import WorkloadGraph

NO_UPLINK = "secondary-no-uplink"
NOT_CARRIED = "secondary-vlan-not-carried"


class WayOut(NamedTuple):
    """How a network's frames leave a node."""

    path: tuple[str, ...] = ()  # from the top down; empty if the node lacks the link
    narrowest: tuple[int, str] | None = None  # the MTU and name of the smallest link that limits the frames
    problem: Problem | None = None
    lost: frozenset[int] = frozenset()  # the VLANs that the problem is about
    taken_by: str = ""  # the bond or bridge that has a link which the network needs for itself


class BridgeUplinks:
    def __init__(self, node: Node, state: NetState, alike: Alike[WayOut]) -> None:
        self.state = state
        self._graph = WorkloadGraph(node, state)
        self._alike = alike

    @property
    def shape(self) -> Hashable:
        return self._graph.shape

    @cached_property
    def way_out(self) -> Callable[[Anchor], WayOut]:
        return self._alike.shared(self.shape, self._find_way_out)

    def has(self, anchor: Anchor) -> bool:
        """Return whether the node has the mapping, the bridge or the interface, whatever it leads to."""
        if anchor.hold == Hold.LOCALNET:
            return bool(self.state.bridge_mappings.get(anchor.name))
        link = self._graph.link_of(anchor)
        return link is not None and (anchor.hold != Hold.VETH or is_linux_bridge(link))

    def narrowest(self, anchor: Anchor) -> tuple[int, str] | None:
        return self.way_out(anchor).narrowest

    def _find_way_out(self, anchor: Anchor) -> WayOut:
        link = self._graph.link_of(anchor)
        if link is None and anchor.hold == Hold.LOCALNET:
            name = self.state.bridge_mappings.get(anchor.name)
            return WayOut(
                problem=Problem(NO_UPLINK, f"{anchor.name} maps to {name}, and the node has no such OVS bridge")
            )
        if link is None:
            return WayOut()
        way = WayOut(tuple(self._graph.path(anchor)), taken_by=self._graph.taken_by(anchor))
        if anchor.is_bridged:
            return self._through_bridge(way, link, anchor)
        if anchor.hold in (Hold.MASTER, Hold.PARENT):
            return self._on_parent(way, link, anchor)
        return way

    def _on_parent(self, way: WayOut, parent: Link, anchor: Anchor) -> WayOut:
        """A bridge that states no MTU follows its ports."""
        ports = self._uplinks(parent) if is_linux_bridge(parent) else []
        own = [parent] if parent.mtu or not ports else []
        way = way._replace(narrowest=self._smallest([*own, *ports]))
        if device := self._vlan_devices[parent.name].get(anchor.vlan or 0):
            text = f"{device} has VLAN {anchor.vlan} of {parent.name}, so no pod can get that VLAN"
            problem = Problem(NOT_CARRIED, text, f"Remove {device}, or use another VLAN.")
            return way._replace(problem=problem, lost=anchor.vlans)
        return way

    def _through_bridge(self, way: WayOut, bridge: Link, anchor: Anchor) -> WayOut:
        """A bridge's own MTU limits no forwarding."""
        vlans = anchor.vlans or frozenset([DEFAULT_VLAN])
        uplinks = self._uplinks(bridge)
        passed = {port.name: vlans_passed(bridge, port.name, vlans) for port in uplinks}
        ports = [port for port in uplinks if passed[port.name]]
        way = way._replace(narrowest=self._smallest(ports))
        if bridge.name not in self._working.interfaces and is_linux_bridge(bridge):
            return way._replace(problem=Problem(NO_UPLINK, f"{bridge.name} is down"), lost=vlans)
        if not uplinks:
            problem = Problem(NO_UPLINK, f"{bridge.name} is connected to no NIC that is up")
            return way._replace(problem=problem, lost=vlans)

        obstacles = {port.name: self._obstacles(bridge, port, passed[port.name], anchor) for port in ports}
        lost = vlans.difference(*(passed[name] - obstacles[name].keys() for name in obstacles))
        if filtered := vlans.difference(*passed.values()):
            what = f"VLAN {_listed(filtered)}" if anchor.vlans else "untagged frames"
            problem = Problem(NOT_CARRIED, f"{bridge.name} does not carry {what} on {' or '.join(passed)}")
            return way._replace(problem=problem, lost=lost)
        problems = (obstacle[min(lost)] for obstacle in obstacles.values() if lost and min(lost) in obstacle)
        return way._replace(problem=next(problems, None), lost=lost)

    def _obstacles(self, bridge: Link, port: Link, vlans: frozenset[int], anchor: Anchor) -> dict[int, Problem]:
        """Return why each VLAN that the bridge passes to the port is lost all the same, if it is."""
        stated = _port_vlans(bridge, port.name)
        tagged = vlans - {number(stated.get("tag")) or DEFAULT_VLAN}
        if anchor.vlan in tagged and is_linux_bridge(bridge) and not stated:
            # A trunk needs no filter, because its workloads tag their own frames.
            text = f"{bridge.name} does not filter VLANs on {port.name}, so VLAN {anchor.vlan} would have no effect"
            fix = (
                f"List {anchor.vlan} under the bridge's vlans, with vlan_filtering on, or remove vlan from the network."
            )
            return dict.fromkeys(tagged, Problem(NOT_CARRIED, text, fix))
        if port.vlan_id and tagged:
            frames = f"frames of VLAN {_listed(tagged)}"
            text = f"{port.name} under {bridge.name} is a VLAN itself, so {frames} would get two tags"
            fix = f"Remove {'trunk' if anchor.trunk else 'vlan'} from the network, or put the bridge on {port.parent}."
            return dict.fromkeys(tagged, Problem(NOT_CARRIED, text, fix))
        devices = self._vlan_devices[port.name]
        return {vlan: _taken_by_device(devices[vlan], vlan, port, bridge) for vlan in tagged.intersection(devices)}

    def _smallest(self, links: list[Link]) -> tuple[int, str] | None:
        return min(((effective_mtu(link, self.state), link.name) for link in links), default=None)

    def _uplinks(self, bridge: Link) -> list[Link]:
        links = LinkGraph(self._working)
        port_names = type_named(bridge.type).lower(bridge, self.state)
        ports = filter(None, map(self._working.interfaces.get, port_names))
        return [port for port in ports if links.nics_under(port.name)]

    @cached_property
    def _working(self) -> NetState:
        return NetState({name: link for name, link in self.state.interfaces.items() if not _is_down(link)})

    @cached_property
    def _vlan_devices(self) -> dict[str, dict[int, str]]:
        """By parent, then by VLAN."""
        devices: dict[str, dict[int, str]] = defaultdict(dict)
        for link in self.state.interfaces.values():
            if link.parent and link.vlan_id:
                devices[link.parent][link.vlan_id] = link.name
        return devices


def _taken_by_device(device: str, vlan: int, port: Link, bridge: Link) -> Problem:
    """The kernel hands a tagged frame to a VLAN device before a bridge sees it."""
    text = f"{device} takes the frames of VLAN {vlan} from {port.name} before {bridge.name} gets them"
    return Problem(NOT_CARRIED, text, f"Remove {device}, or use another VLAN.")


def _listed(vlans: frozenset[int]) -> str:
    return join_names(list(map(str, ranges(vlans))))


def in_service(nodes: list[Node], selector: object) -> list[Node]:
    """Return the nodes that take workloads. If all are tainted, they are taken to be reserved for the VMs."""
    if selector:
        return nodes
    untainted = [node for node in nodes if not node.repels_pods]
    return untainted or nodes


def is_linux_bridge(link: Link) -> bool:
    link_type = type_named(link.type)
    return link_type.is_bridge and link_type.is_kernel_device


def _is_down(link: Link) -> bool:
    """Return whether a port or controller is down.

    A VLAN's parent needs no profile, and is reported down without one.
    """
    return link.state == "down" and bool(link.controller or link.ports)


def _port_vlans(bridge: Link, name: str) -> Json:
    ports = dicts_at(bridge.entry, "bridge", "port") or dicts_at(bridge.entry, "bridge", "ports")
    stated = next((dig(port, "vlan") for port in ports if port.get("name") == name), None)
    return stated if isinstance(stated, dict) else {}
