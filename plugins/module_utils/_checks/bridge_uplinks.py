"""The ports by which a secondary network leaves one node, and what keeps it from leaving."""

from __future__ import annotations

from functools import cached_property

from .._base.documents import Json, dicts_at, dig, number
from .._nmstate.graph import LinkGraph
from .._nmstate.link import Link, Problem
from .._nmstate.links.linux_bridge import passes_vlan
from .._nmstate.links.registry import type_named
from .._nmstate.state import NetState
from .._objects.anchors import Anchor, Hold
from .._objects.nodes import Node
from .tenant_mtu import effective_mtu
from .workload_graph import WorkloadGraph

NO_UPLINK = "secondary-no-uplink"
NOT_CARRIED = "secondary-vlan-not-carried"
_UNTAGGED = 1  # the VLAN that a bridge puts untagged frames in


class BridgeUplinks:
    def __init__(self, node: Node, state: NetState) -> None:
        self.state = state
        self._graph = WorkloadGraph(node, state)

    def has(self, anchor: Anchor) -> bool:
        """Return whether the node has the mapping, or the Linux bridge, whatever it leads to."""
        if anchor.hold == Hold.LOCALNET:
            return bool(self.state.bridge_mappings.get(anchor.name))
        link = self._graph.link_of(anchor)
        return link is not None and is_linux_bridge(link)

    def narrowest(self, anchor: Anchor) -> tuple[int, str] | None:
        """Return the MTU and name of the smallest port that carries it. A bridge's own MTU limits no forwarding."""
        bridge = self._graph.link_of(anchor)
        ports = self._carrying(bridge, anchor) if bridge else []
        return min(((effective_mtu(port, self.state), port.name) for port in ports), default=None)

    def problem(self, anchor: Anchor) -> Problem | None:
        bridge = self._graph.link_of(anchor)
        if bridge is None:
            name = self.state.bridge_mappings.get(anchor.name)
            return Problem(NO_UPLINK, f"{anchor.name} maps to {name}, and the node has no such OVS bridge")
        if bridge.name not in self._working.interfaces and is_linux_bridge(bridge):
            return Problem(NO_UPLINK, f"{bridge.name} is down")
        uplinks = self._uplinks(bridge)
        if not uplinks:
            return Problem(NO_UPLINK, f"{bridge.name} is connected to no NIC that is up")
        ports = self._carrying(bridge, anchor)
        if not ports:
            what = f"VLAN {anchor.vlan}" if anchor.vlan else "untagged frames"
            names = " or ".join(port.name for port in uplinks)
            return Problem(NOT_CARRIED, f"{bridge.name} does not carry {what} on {names}")
        problems = [self._tag_problem(bridge, port, anchor.vlan) for port in ports]
        return problems[0] if all(problems) else None

    def _tag_problem(self, bridge: Link, port: Link, vlan: int | None) -> Problem | None:
        stated = _port_vlans(bridge, port.name)
        if not vlan or vlan == (number(stated.get("tag")) or _UNTAGGED):
            return None  # the frame leaves the port with no tag
        if is_linux_bridge(bridge) and not stated:
            problem = f"{bridge.name} does not filter VLANs on {port.name}, so VLAN {vlan} would have no effect"
            fix = f"List {vlan} under the bridge's vlans, with vlan_filtering on, or remove vlan from the network."
            return Problem(NOT_CARRIED, problem, fix)
        if port.vlan_id:
            problem = f"{port.name} under {bridge.name} is a VLAN itself, so frames of VLAN {vlan} would get two tags"
            return Problem(NOT_CARRIED, problem, f"Remove vlan from the network, or put the bridge on {port.parent}.")
        if device := self._vlan_devices.get((port.name, vlan)):
            # The kernel hands a tagged frame to a VLAN device before a bridge sees it.
            problem = f"{device} takes the frames of VLAN {vlan} from {port.name} before {bridge.name} gets them"
            return Problem(NOT_CARRIED, problem, f"Remove {device}, or use another VLAN.")
        return None

    def _carrying(self, bridge: Link, anchor: Anchor) -> list[Link]:
        vlan = anchor.vlan or _UNTAGGED
        return [port for port in self._uplinks(bridge) if passes_vlan(bridge, port.name, vlan)]

    def _uplinks(self, bridge: Link) -> list[Link]:
        links = LinkGraph(self._working)
        port_names = type_named(bridge.type).lower(bridge, self.state)
        ports = filter(None, map(self._working.interfaces.get, port_names))
        return [port for port in ports if links.nics_under(port.name)]

    @cached_property
    def _working(self) -> NetState:
        return NetState({name: link for name, link in self.state.interfaces.items() if not _is_down(link)})

    @cached_property
    def _vlan_devices(self) -> dict[tuple[str | None, int | None], str]:
        return {(link.parent, link.vlan_id): link.name for link in self.state.interfaces.values() if link.vlan_id}


def in_service(nodes: list[Node], selector: dict[str, str]) -> list[Node]:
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
