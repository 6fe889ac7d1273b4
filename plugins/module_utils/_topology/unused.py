"""What a change leaves unused on each switch.

A line that the new description only withholds is not unused, so the new topology decides, and not that description.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._base.addresses import parsed_subnet
from .._base.findings import Finding
from .cables import CabledTrunk
from .describe import Fabric
from .draft import WITHHELD, place_of
from .model import Gateway, Peer
from .routing import vrf_on_switch
from .switch import Channel, PeerGroup, Port, RoutedInterface, Switch, Switching, Unused


def unused_on(name: str, before: Fabric, after: Fabric) -> Unused | None:
    old, new = before.switches[name], after.switches[name]
    nothing = Unused(name, old.platform)
    unused = _Layer2(name, after).add_to(nothing, old)
    unused = _Layer3(after, new).add_to(unused, old)
    return None if unused == nothing else replace(unused, asn=old.asn, notes=tuple(_notes(old, new)))


def check_undescribed(before: Fabric, after: Fabric) -> Iterator[Finding]:
    """Report each peer that goes, and whose address no description has: nothing says which switch to take it off."""
    # A peer that had no uplink was there before, and may be the nodes' gateway.
    peers = [peer for node in before.topology.values() for peer in node.peers]
    staying = _addresses(after) | {(peer.vrf, peer.address) for peer in peers if peer.lacks_uplink}
    for vrf, address in sorted(_unwritten(before) - staying if before.switches else ()):
        if parsed_subnet(address):
            message = f"Not written for any switch: the removal of {address} from the VRF {vrf or 'default'}"
            yield Finding(WITHHELD, message, "After the change, remove it by hand from the switch that has it.")


def _addresses(fabric: Fabric) -> set[tuple[str, str]]:
    """Return every peer and gateway, with its VRF."""
    return {(vrf_on_switch(target.vrf), target.address) for target in _targets(fabric)}


def _targets(fabric: Fabric) -> list[Peer | Gateway]:
    return [target for node in fabric.topology.values() for target in node.next_hops]


def _unwritten(fabric: Fabric) -> set[tuple[str, str]]:
    routed = [interface for switch in fabric.switches.values() for interface in switch.routed]
    return _addresses(fabric) - {(own.vrf, _ip(address)) for own in routed for address in (*own.ipv4, *own.ipv6)}


def _notes(old: Switch, new: Switch) -> Iterator[str]:
    vlans = sorted({vlan.id for vlan in old.vlans} - {vlan.id for vlan in new.vlans})
    if vlans:
        yield f"These VLANs stay on the switch, since other ports may use them: {Switching(tuple(vlans)).vlan_list}"
    if vrfs := [vrf for vrf in old.vrfs if vrf not in new.vrfs]:
        yield f"These VRFs stay on the switch, since other interfaces may use them: {', '.join(vrfs)}"


class _Layer2:
    def __init__(self, switch: str, after: Fabric) -> None:
        self._new = after.switches[switch]
        self._trunks = _by_port(switch, after)

    def add_to(self, unused: Unused, old: Switch) -> Unused:
        kept = [channel for channel in old.channels if not self._dissolves(channel)]
        return replace(
            unused,
            ports=tuple(self._trimmed_ports(old)),
            channels=tuple(self._trimmed_channels(kept)),
            released=tuple(filter(self._releases, old.ports)),
            dissolved=tuple(filter(self._dissolves, old.channels)),
        )

    def _releases(self, port: Port) -> bool:
        cabled = self._trunks.get(port.name)
        return port.channel is not None and not (cabled and cabled.trunk.needs_channel)

    def _dissolves(self, channel: Channel) -> bool:
        new = self._new
        if channel.is_primary or any(other.number == channel.number for other in new.channels):
            return False
        written = {port.name for port in new.ports}
        bundled = (port for port in channel.members if port in self._trunks and self._trunks[port].trunk.needs_channel)
        return written.issuperset(bundled)

    def _trimmed_ports(self, old: Switch) -> Iterator[Port]:
        in_channels = {port.name for port in self._new.ports if port.channel is not None}
        for port in old.ports:
            if port.name not in in_channels and (switching := self._surplus(port.switching, (port.name,))):
                yield replace(port, switching=switching)

    def _trimmed_channels(self, channels: list[Channel]) -> Iterator[Channel]:
        for channel in channels:
            if switching := self._surplus(channel.switching, channel.members):
                yield replace(channel, switching=switching)

    def _surplus(self, old: Switching | None, ports: tuple[str, ...]) -> Switching | None:
        trunks = [self._trunks[port].trunk for port in ports if port in self._trunks]
        if old is None or any(use.any_vlan for trunk in trunks for use in trunk.uses):
            return None
        needed = {vlan for trunk in trunks for vlan in trunk.vlans}
        if old.untagged_vlan and any(trunk.has_untagged for trunk in trunks):
            needed.add(old.untagged_vlan)
        needed.update(filter(None, self._untagged_vlans(ports)))
        surplus = tuple(vlan for vlan in old.vlans if vlan not in needed)
        return Switching(surplus) if surplus else None

    def _untagged_vlans(self, ports: tuple[str, ...]) -> Iterator[int | None]:
        """A VLAN that was tagged may now be the native one."""
        new = self._new
        switchings = [port.switching for port in new.ports if port.name in ports]
        switchings += [channel.switching for channel in new.channels if not set(ports).isdisjoint(channel.members)]
        return (switching.untagged_vlan for switching in switchings if switching)


def _by_port(switch: str, fabric: Fabric) -> dict[str, CabledTrunk]:
    ends = ((port, trunk) for trunk in fabric.trunks for port in trunk.ports_on(switch))
    # Where NICs share a port, the one that is in use counts.
    return dict(sorted(ends, key=lambda end: end[1].needs_lines))


class _Layer3:
    def __init__(self, after: Fabric, new: Switch) -> None:
        self._routed = {place_of(interface): interface for interface in new.routed}
        self._groups = {(group.vrf, group.name): group for group in new.groups}
        targets = _targets(after)
        self._withheld = _unwritten(after)  # nodes still need these
        grouped = {group.vrf for switch in after.switches.values() for group in switch.groups}
        self._unsettled_vrfs = {vrf_on_switch(target.vrf) for target in targets} - grouped
        self._withheld_subnets = {
            (vrf_on_switch(target.vrf), target.subnet)
            for target in targets
            if (vrf_on_switch(target.vrf), target.address) in self._withheld
        }

    def add_to(self, unused: Unused, old: Switch) -> Unused:
        kept = [interface for interface in old.routed if not self._drops(interface)]
        return replace(
            unused,
            routed=tuple(filter(self._drops, old.routed)),
            addresses=tuple(self._trimmed_interfaces(kept)),
            groups=tuple(map(self._without_kept, filter(self._drops_group, old.groups))),
            ranges=tuple(self._trimmed_groups(old.groups)),
        )

    def _drops(self, interface: RoutedInterface) -> bool:
        if place_of(interface) in self._routed:
            return False
        if interface.link_local and interface.vrf in self._unsettled_vrfs:
            return False
        return all(self._is_free(interface, address) for address in (*interface.ipv4, *interface.ipv6))

    def _trimmed_interfaces(self, interfaces: list[RoutedInterface]) -> Iterator[RoutedInterface]:
        for old in interfaces:
            new = self._routed.get(place_of(old), RoutedInterface())
            ipv4 = tuple(address for address in old.ipv4 if address not in new.ipv4 and self._is_free(old, address))
            ipv6 = tuple(address for address in old.ipv6 if address not in new.ipv6 and self._is_free(old, address))
            if ipv4 or ipv6:
                yield replace(old, ipv4=ipv4, ipv6=ipv6)

    def _is_free(self, interface: RoutedInterface, address: str) -> bool:
        return (interface.vrf, _ip(address)) not in self._withheld

    def _drops_group(self, group: PeerGroup) -> bool:
        if (group.vrf, group.name) in self._groups or group.vrf in self._unsettled_vrfs:
            return False
        return not any((group.vrf, subnet) in self._withheld_subnets for subnet in group.listen_ranges)

    def _without_kept(self, group: PeerGroup) -> PeerGroup:
        """Return the group without the listen ranges and interfaces that any group of its VRF has now."""
        others = [other for other in self._groups.values() if other.vrf == group.vrf]
        kept_ranges = {subnet for other in others for subnet in other.listen_ranges}
        kept_ranges |= {subnet for vrf, subnet in self._withheld_subnets if vrf == group.vrf}
        kept_places = {place_of(interface) for other in others for interface in other.interfaces}
        return replace(
            group,
            listen_ranges=tuple(subnet for subnet in group.listen_ranges if subnet not in kept_ranges),
            interfaces=tuple(interface for interface in group.interfaces if place_of(interface) not in kept_places),
        )

    def _trimmed_groups(self, groups: tuple[PeerGroup, ...]) -> Iterator[PeerGroup]:
        for old in groups:
            new = self._groups.get((old.vrf, old.name))
            if new is None:
                continue
            lost = self._without_kept(old)
            # The filter stays on the group, and would refuse every route if it were left empty.
            accepts = tuple(prefix for prefix in old.accepts if new.accepts and prefix not in new.accepts)
            if lost.listen_ranges or lost.interfaces or accepts:
                yield replace(lost, accepts=accepts)


def _ip(address: str) -> str:
    return address.partition("/")[0]
