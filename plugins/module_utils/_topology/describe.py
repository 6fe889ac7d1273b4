"""From the topology to a description of each switch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .._base.findings import Finding
from .._base.names import natural
from .._nmstate.lldp import same_port
from .cables import PORTS, CabledTrunk, cabled_trunks
from .declared import Switches
from .draft import Draft
from .hops import check_named_switches, hops_by_address, switch_for
from .model import Topology
from .ports import add_trunk
from .routing import Routing, routed_trunk
from .switch import Switch, Vlan, Vni
from .text import plain, word


@dataclass(frozen=True)
class Fabric:
    topology: Topology
    trunks: tuple[CabledTrunk, ...]
    switches: Mapping[str, Switch]  # those that have a platform
    findings: tuple[Finding, ...]


def describe(topology: Topology, switches: Switches) -> Fabric:
    cabled = cabled_trunks(topology, switches)
    findings = list(_check_cables(cabled, switches))
    drafts = {switch.name: Draft(switch, findings) for switch in switches if switch.platform}
    if drafts:
        findings += check_named_switches(topology, cabled, switches)
    routed = _add_routing(topology, cabled, drafts, switches)
    for trunk in cabled:
        add_trunk(trunk, drafts, switches, (trunk.node, trunk.trunk.name) in routed)
    described = {name: _finished(draft, switches) for name, draft in drafts.items()}
    return Fabric(topology, tuple(cabled), described, tuple(dict.fromkeys(findings)))


def _add_routing(
    topology: Topology, cabled: Sequence[CabledTrunk], drafts: Mapping[str, Draft], switches: Switches
) -> set[tuple[str, str]]:
    """Return the trunks that end on routed ports, each by its node and name."""
    routing = {name: Routing(draft) for name, draft in drafts.items()}
    routed = set()
    for hops in hops_by_address(topology, cabled):
        draft = switch_for(hops, drafts, switches)
        if draft is None:
            continue
        routing[draft.name].add(hops)
        if trunk := routed_trunk(hops, draft):
            routed.add((trunk.node, trunk.trunk.name))
        for hop in hops:
            if hop.peer and hop.peer.evpn:
                draft.vnis.update(_vnis(topology, hop.node))
    for own in routing.values():
        own.finish()
    return routed


def _vnis(topology: Topology, node: str) -> Iterator[Vni]:
    for network in topology[node].networks:
        for segment in network.segments:
            yield Vni(plain(network.name), segment.layer, segment.vni, plain(segment.route_target), segment.subnets)


def _finished(draft: Draft, switches: Switches) -> Switch:
    for group in draft.groups:
        if group.needs_password:
            draft.note(f"The peer group {group.name} needs the password of its peers in the variables.")
    routed = sorted(draft.routed.values(), key=lambda own: (own.vlan or 0, own.channel or 0, natural(own.port)))
    vrfs = {own.vrf for own in routed} | {group.vrf for group in draft.groups}
    return Switch(
        name=draft.name,
        platform=draft.declared.platform,
        pair=switches.pair_of(draft.name),
        asn=draft.asn if draft.groups else None,
        ports=tuple(draft.ports[name] for name in sorted(draft.ports, key=natural)),
        channels=tuple(draft.channels[number] for number in sorted(draft.channels)),
        vlans=tuple(_vlan(vlan, draft.vlans[vlan]) for vlan in sorted(draft.vlans)),
        vrfs=tuple(sorted(vrfs - {""})),
        routed=tuple(routed),
        groups=tuple(draft.groups),
        vnis=tuple(sorted(draft.vnis, key=lambda vni: (vni.vni, vni.network))),
        notes=draft.notes,
    )


def _vlan(vlan: int, networks: set[str]) -> Vlan:
    """The id in the name keeps it unique, since a network can have several VLANs."""
    network = min(networks - {""}, key=natural, default="vlan")
    return Vlan(vlan, word(network if network.endswith(f"-{vlan}") else f"{network}-{vlan}"))


def _check_cables(cabled: Sequence[CabledTrunk], switches: Switches) -> Iterator[Finding]:
    reached = {switch for trunk in cabled for switch in trunk.switches}
    for switch in switches:
        if switch.name not in reached:
            yield Finding("switch-not-cabled", f"No node is known to be cabled to {switch.name}")
    bonds = {(trunk.node, trunk.trunk.name) for trunk in cabled if trunk.trunk.needs_channel}
    for switch in switches:
        for node, bond in sorted(switch.port_channels.keys() - bonds):
            message = f"port_channels of {switch.name} names {node}/{bond}, which is no bond that needs a port channel"
            yield Finding("switch-not-cabled", message, "Correct the name, or remove the entry.")
    for trunk in cabled:
        yield from _check_trunk(trunk, switches)


def _check_trunk(cabled: CabledTrunk, switches: Switches) -> Iterator[Finding]:
    # The node network was there before, and needs no ticket.
    is_wanted = any(not use.is_primary for use in cabled.trunk.uses) or not cabled.trunk.is_primary
    for nic, cable in zip(cabled.trunk.nics, cabled.cables):
        if cabled.needs_lines and is_wanted and not (cable.switch and cable.port):
            yield Finding("switch-port-unknown", f"The switch port of {plain(nic.name)} is not known", node=cabled.node)
        is_elsewhere = switches.spelt(nic.switch) != cable.switch or not same_port(nic.port, cable.port)
        if cable.source == PORTS and nic.switch and nic.port and is_elsewhere:
            # The cable may be about to move, so this only warns.
            message = f"{plain(nic.name)} is written for the port in day2net_switches, but LLDP shows another"
            seen = plain(f"{nic.switch} {nic.port}")
            yield Finding("cable-differs", message, node=cabled.node, detail=seen, predates_run=True)
