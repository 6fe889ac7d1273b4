"""Checks that the interfaces under and on top of a bond or bridge can work there."""

from __future__ import annotations

from collections.abc import Iterator

from .._nmstate.link import Link, Problem
from .._nmstate.links.linux_bridge import filters_own_vlans, ports_given_a_trunk
from .._nmstate.links.ovs import PATCH_PORTS, rejects_patch_ports
from .._nmstate.links.registry import type_named
from .._nmstate.planned import PlannedState
from .._schema.bonds import UNFIT_FOR_BRIDGES
from .planned_node import NodePolicy, PlannedNode


def check_bridging(link: Link, planned: PlannedState) -> Iterator[Problem]:
    """Check the interface as a controller and as a port, because either end may be the one that is written."""
    own = planned.links[link.name]
    for port in filter(None, map(planned.links.get, own.ports or ())):
        yield from _check_port(port, own, planned)
    if controller := planned.controller_of(link.name):
        yield from _check_port(own, controller, planned)
    yield from _check_filtering(link, planned)


def _check_port(port: Link, controller: Link, planned: PlannedState) -> Iterator[Problem]:
    modes = type_named(port.type).bond_modes
    if modes and controller.mode and controller.mode not in modes:
        problem = f"{port.name} is {port.type}, and cannot join {controller.name} in mode {controller.mode}"
        yield Problem(
            "bond-option-invalid", f"{problem}, only in {' or '.join(modes)}", f"Set the bond's mode to {modes[0]}."
        )
    if type_named(controller.type).is_bridge and port.name != controller.name:
        yield from _check_bridged(port, controller, planned)


def _check_bridged(port: Link, bridge: Link, planned: PlannedState) -> Iterator[Problem]:
    for lower in filter(None, map(planned.links.get, planned.graph.downward([port.name]))):
        if not type_named(lower.type).can_be_bridged:
            yield Problem("port-cannot-be-bridged", f"{lower.name} is {lower.type}, and cannot be under {bridge.name}")
        if lower.mode in UNFIT_FOR_BRIDGES:
            problem = f"{lower.name} is in mode {lower.mode}, which is not supported for VMs behind {bridge.name}"
            yield Problem("bond-mode-under-bridge", problem)


def _check_filtering(link: Link, planned: PlannedState) -> Iterator[Problem]:
    if link.vlan_id and link.parent:
        vlans = [link]
        bridges = [state.interfaces.get(link.parent) for state in planned.declared]
    elif link.ports and type_named(link.type).is_bridge:
        children = [child for child in planned.links.values() if child.parent == link.name]
        vlans = [child for child in children if child.vlan_id]
        bridges = [link]
    else:
        return
    for bridge in filter(None, bridges):
        yield from _filtered(vlans, bridge)


def _filtered(vlans: list[Link], bridge: Link) -> Iterator[Problem]:
    if ports := ", ".join(ports_given_a_trunk(bridge.entry)):
        for vlan in vlans:
            cause = f"{ports} has no vlan key, so the handler makes {bridge.name} filter VLANs"
            yield Problem("vlan-on-filtering-bridge", f"{vlan.name} will get no traffic: {cause}")
    elif filters_own_vlans(bridge.entry):
        for vlan in vlans:
            fix = "Put the VLAN on the bridge's port, or give the bridge vlan_filtering: false."
            problem = f"{vlan.name} will get no traffic: {bridge.name} filters VLANs"
            yield Problem("vlan-on-filtering-bridge", problem, fix)


def check_mappings(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    for localnet, name in policy.state.bridge_mappings.items():
        link = node.planned.links.get(name or "")
        if link and not _takes_mappings(link.name, node):
            yield Problem("mapping-needs-ovs-bridge", f"localnet {localnet} maps to {name}, which is a {link.type}")
    yield from _check_patch_ports(node, policy)


def _takes_mappings(name: str, node: PlannedNode) -> bool:
    """Return whether anything of that name takes mappings. An OVS bridge may share its name with an interface."""
    links = [link for state in (node.current, *node.planned.declared) for link in state.links()]
    return any(type_named(link.type).takes_mappings for link in links if link.name == name)


def _check_patch_ports(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    for other in node.policies:
        for bridge in filter(rejects_patch_ports, other.state.ovs_bridges.values()):
            # The write brings either the bridge or the mapping.
            mappers = [node.current, *node.planned.declared] if other is policy else [policy.state]
            if any(bridge.name in state.bridge_mappings.values() for state in mappers):
                yield Problem("mapped-bridge-needs-patch-ports", f"{bridge.name} is mapped, and lacks {PATCH_PORTS}")
