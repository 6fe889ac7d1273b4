"""The layer 3 half of a switch's description: routed interfaces and peer groups."""

from __future__ import annotations

import ipaddress
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from .._base.findings import Finding
from .._base.names import natural, repeated
from .._schema.bgp_values import INTERNAL
from .cables import CabledTrunk
from .draft import Draft, place_of
from .hops import Hop
from .model import Peer, Use
from .ports import obstacle_to, vlan_of_untagged
from .switch import Bfd, PeerGroup, RoutedInterface
from .text import description, plain, word

_CONFLICT = "switch-routing-conflict"
_MANAGEMENT_VRFS = ("management", "mgmt")


def routed_trunk(hops: list[Hop], draft: Draft) -> CabledTrunk | None:
    """Return the trunk that ends on a routed port: it has the subnet to itself, untagged, and carries nothing else."""
    use = None if hops[0].lacks_uplink else hops[0].use
    if len(hops) > 1 or len(hops[0].trunks) != 1 or use is None or use.vlans or vlan_of_untagged(use, draft):
        return None
    cabled = hops[0].trunks[0]
    trunk = cabled.trunk
    is_one_port = cabled.switches == [draft.name] and (trunk.needs_channel or len(trunk.nics) == 1)
    is_free = len(trunk.uses) == 1 and not trunk.is_primary and not obstacle_to(cabled, draft.name)
    return cabled if is_one_port and is_free else None


class Routing:
    """Collects one switch's routed interfaces and peer groups."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._peers: list[tuple[Peer, RoutedInterface | None]] = []  # the interface is an unnumbered peer's
        self._gateways: list[list[Hop]] = []

    def add(self, hops: list[Hop]) -> None:
        target = hops[0].to
        if target.vrf.lower() in _MANAGEMENT_VRFS:
            what = f"the routing of {target.network}, whose VRF has the name of a management VRF"
            self._draft.withhold(what, "Configure it by hand, in a VRF of another name.")
            return
        if hops[0].peer is None:
            self._gateways.append(hops)
            return
        for hop in hops:
            interface = self._add_interface(hop, hops)
            if hop.peer and (interface or not hop.is_unnumbered):
                self._peers.append((hop.peer, interface if hop.is_unnumbered else None))

    def finish(self) -> None:
        draft = self._draft
        on_link = set(self._routed_subnets())
        for hops in self._gateways:
            gateway = hops[0].to
            if (vrf_on_switch(gateway.vrf), gateway.subnet) in on_link:
                draft.note(f"The gateway {gateway.address} of {gateway.network} is taken to be another device.")
                continue
            for hop in hops:
                self._add_interface(hop, hops)
        draft.asn = self._own_asn()
        draft.groups = _named(self._groups())
        self._check_unique()

    def _add_interface(self, hop: Hop, hops: list[Hop]) -> RoutedInterface | None:
        draft, target = self._draft, hop.to
        if hop.use is None:
            return None
        if hop.use.is_primary:
            draft.note(f"The switch must have {target.address} on the node network already.")
            return None
        if hop.lacks_uplink:
            draft.note(f"The switch must have {target.address} already, since {target.network} has no uplink to it.")
            return None
        if not (hop.address_on_link or hop.is_unnumbered):
            draft.note(f"{target.address} of {target.network} is on no subnet of an uplink. Give it to a loopback.")
            return None
        place = self._place(hop.use, hops)
        if place is None:
            what = f"the routed interface of {target.network}, whose untagged uplink needs a VLAN on the switch"
            draft.withhold(what, f"Give {target.network} a VLAN in untagged_vlans, in day2net_switches.")
            return None
        empty = replace(place, vrf=vrf_on_switch(target.vrf), description=description(target.network), mtu=0)
        interface = draft.routed.setdefault(place_of(place), empty)
        if interface.vrf != empty.vrf:
            vrfs = " and ".join(sorted(vrf or "default" for vrf in (interface.vrf, empty.vrf)))
            self._conflict(f"VLAN {place.vlan} would be in the VRFs {vrfs}", "Give each VRF its own VLAN.")
            return None
        if place.vlan:
            draft.vlans[place.vlan].add(target.network)
        draft.routed[place_of(place)] = _with_hop(interface, hop, hop.use)
        return place

    def _place(self, use: Use, hops: list[Hop]) -> RoutedInterface | None:
        draft = self._draft
        if vlan := use.vlans[0] if use.vlans else vlan_of_untagged(use, draft):
            return RoutedInterface(vlan=vlan)
        cabled = routed_trunk(hops, draft)
        if cabled is None:
            return None
        if cabled.trunk.needs_channel:
            return RoutedInterface(channel=cabled.channel)
        return RoutedInterface(port=cabled.cables[0].name)

    def _own_asn(self) -> int | None:
        """A switch has one BGP process. The default VRF's peers say its AS number, or else most peers do."""
        known = [(peer.vrf, asn) for peer, _interface in self._peers if (asn := _switch_asn(peer))]
        counts = Counter([asn for vrf, asn in set(known) if not vrf] or [asn for _vrf, asn in set(known)])
        return self._draft.declared.asn or min(counts, key=lambda asn: (-counts[asn], asn), default=None)

    def _groups(self) -> list[PeerGroup]:
        members: dict[PeerGroup, list[tuple[Peer, RoutedInterface | None]]] = defaultdict(list)
        # The EVPN underlay comes last, so that a session which it shares keeps its group.
        peers = sorted((peer for peer, _interface in self._peers), key=lambda peer: peer.evpn)
        by_session = {(peer.vrf, peer.address): peer for peer in peers}
        for peer, interface in self._peers:
            if group := self._group_of(_as_one_session(peer, by_session), interface is not None):
                members[group].append((peer, interface))
        return [self._with_members(group, own) for group, own in members.items()]

    def _group_of(self, peer: Peer, is_unnumbered: bool) -> PeerGroup | None:
        """Return the peer's group, with all that its members must agree on."""
        draft = self._draft
        local_asn = _switch_asn(peer) or draft.asn
        if not (local_asn and peer.own_asn):
            what = f"BGP for {peer.network}, since the AS number of the switch is not known"
            draft.withhold(what, "Give the switch an asn in day2net_switches.")
            return None
        if not (is_unnumbered or peer.subnet):
            draft.withhold(f"BGP for {peer.network}, whose subnet is not known", "Give the uplink its subnet.")
            return None
        families = (4, 6) if is_unnumbered else (ipaddress.ip_network(peer.subnet).version,)
        keepalive_time, hold_time = peer.timers or (None, None)
        return PeerGroup(
            name=f"{peer.network}-{'ll' if is_unnumbered else f'v{families[0]}'}",
            vrf=vrf_on_switch(peer.vrf),
            local_asn=local_asn,
            remote_asn=peer.own_asn,
            families=families,
            sends_default=bool(peer.vrf),
            evpn=peer.evpn,
            multihop=peer.multihop,
            bfd=_bfd(peer),
            hold_time=hold_time,
            keepalive_time=keepalive_time,
            graceful_restart=peer.graceful_restart,
            needs_password=peer.has_password,
        )

    def _with_members(self, group: PeerGroup, members: list[tuple[Peer, RoutedInterface | None]]) -> PeerGroup:
        draft = self._draft
        places = Counter(place_of(interface) for _peer, interface in members if interface)
        for (vlan, _port, _channel), count in places.items():
            if count > 1:
                draft.note(f"Several unnumbered peers share VLAN {vlan}. FRR takes only one on an interface.")
        prefixes = {prefix for peer, _interface in members for prefix in peer.prefixes}
        return replace(
            group,
            listen_ranges=_ordered(peer.subnet for peer, interface in members if interface is None),
            interfaces=tuple(draft.routed[place] for place in sorted(places, key=lambda place: natural(str(place)))),
            accepts=_ordered(prefix for prefix in prefixes if ipaddress.ip_network(prefix).version in group.families),
        )

    def _check_unique(self) -> None:
        draft = self._draft
        for subnet in repeated(f"{subnet} in VRF {vrf or 'default'}" for vrf, subnet in self._routed_subnets()):
            self._conflict(f"{subnet} would be on two interfaces", "Give each uplink's VLAN its own subnet.")
        ranges = (
            f"{prefix} in VRF {group.vrf or 'default'}" for group in draft.groups for prefix in group.listen_ranges
        )
        for prefix in repeated(ranges):
            fix = "Give the peers of one switch and subnet the same AS numbers and settings."
            self._conflict(f"{prefix} would be the listen range of two peer groups", fix)

    def _routed_subnets(self) -> list[tuple[str, str]]:
        """Return each routed interface's subnets, each with its VRF."""
        return [subnet for interface in self._draft.routed.values() for subnet in _subnets(interface)]

    def _conflict(self, problem: str, fix: str) -> None:
        self._draft.findings.append(Finding(_CONFLICT, f"{self._draft.name}: {plain(problem)}", fix))


def vrf_on_switch(vrf: str) -> str:
    """Return the VRF's name on a switch, which is empty for the default VRF."""
    return vrf and word(vrf)


def _as_one_session(peer: Peer, by_session: dict[tuple[str, str], Peer]) -> Peer:
    """frr-k8s merges the networks that name one peer into one session, which needs one group."""
    named = by_session[peer.vrf, peer.address]
    return replace(peer, network=named.network, evpn=named.evpn)


def _switch_asn(peer: Peer) -> int | None:
    if peer.asn == INTERNAL:
        return peer.own_asn
    return peer.asn if isinstance(peer.asn, int) else None


def _bfd(peer: Peer) -> Bfd | None:
    """The switch sends as often as the node wants to receive."""
    return Bfd(*peer.bfd) if peer.bfd else None


def _with_hop(interface: RoutedInterface, hop: Hop, use: Use) -> RoutedInterface:
    addresses = {*interface.ipv4, *interface.ipv6, hop.address_on_link} - {""}
    return replace(
        interface,
        ipv4=_ordered(address for address in addresses if ":" not in address),
        ipv6=_ordered(address for address in addresses if ":" in address),
        link_local=interface.link_local or hop.is_unnumbered,
        mtu=max(interface.mtu, use.mtu),
        bfd=interface.bfd or (_bfd(hop.peer) if hop.peer else None),
    )


def _subnets(interface: RoutedInterface) -> set[tuple[str, str]]:
    addresses = (*interface.ipv4, *interface.ipv6)
    return {(interface.vrf, str(ipaddress.ip_interface(address).network)) for address in addresses}


def _ordered(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts), key=natural))


def _named(groups: list[PeerGroup]) -> list[PeerGroup]:
    """Number the groups that would have one name, as for racks with different AS numbers."""
    seen: Counter[str] = Counter()
    named = []
    for group in sorted(groups, key=lambda group: (group.vrf, natural(group.name), group.listen_ranges, repr(group))):
        seen[group.name] += 1
        suffix = f"-{seen[group.name]}" if seen[group.name] > 1 else ""
        named.append(replace(group, name=word(group.name + suffix)))
    return named
