"""Finds the switch that is to have each peer's and gateway's address."""

from __future__ import annotations

import ipaddress
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .._base.addresses import parsed_subnet
from .._base.findings import Finding
from .._base.names import join_names
from .._nmstate.lldp import switch_named
from .cables import CabledTrunk
from .declared import Switches
from .draft import WITHHELD, Draft
from .model import Gateway, NodeTopology, Peer, Topology, Use

_UNKNOWN = "peer-switch-unknown"


@dataclass(frozen=True)
class Hop:
    """One node's way to a peer or a gateway."""

    node: str
    to: Peer | Gateway
    trunks: tuple[CabledTrunk, ...]
    use: Use | None  # None if no cable is known to lead there

    @property
    def peer(self) -> Peer | None:
        return self.to if isinstance(self.to, Peer) else None

    @property
    def lacks_uplink(self) -> bool:
        return isinstance(self.to, Peer) and self.to.lacks_uplink

    @property
    def is_unnumbered(self) -> bool:
        return parsed_subnet(self.to.address) is None

    @property
    def address_on_link(self) -> str:
        """Return the address with the length of the interface's subnet, or nothing if it is not in that subnet."""
        subnet = parsed_subnet(self.to.subnet)
        if subnet is None or self.is_unnumbered or ipaddress.ip_address(self.to.address) not in subnet:
            return ""
        return f"{self.to.address}/{subnet.prefixlen}"


def hops_by_address(topology: Topology, cabled: Sequence[CabledTrunk]) -> list[list[Hop]]:
    """Return the hops, grouped by the address that one switch has for them. Each unnumbered peer is on its own."""
    by_name = {(trunk.node, trunk.trunk.name): trunk for trunk in cabled}
    groups: dict[tuple[str, ...], list[Hop]] = defaultdict(list)
    for name, node in sorted(topology.items()):
        for hop in _hops(name, node, by_name):
            switch = hop.peer.switch if hop.peer else ""
            groups[hop.to.vrf, hop.to.network, hop.to.address, switch, name if hop.is_unnumbered else ""].append(hop)
    return [groups[key] for key in sorted(groups)]


def _hops(name: str, node: NodeTopology, cabled: Mapping[tuple[str, str], CabledTrunk]) -> Iterator[Hop]:
    peers = {(peer.vrf, peer.address) for peer in node.peers}
    gateways = [gateway for gateway in node.gateways if (gateway.vrf, gateway.address) not in peers]
    targets: list[Peer | Gateway] = [*node.peers, *gateways]
    for target in targets:
        ways = node.uses_of(target.interface)
        # A bridge also has a use for the VLANs that it only passes on.
        use = min((use for _trunk, use in ways), key=lambda use: len(use.vlans), default=None)
        trunks = {trunk.name: cabled[name, trunk.name] for trunk, _use in ways}
        yield Hop(name, target, tuple(trunks.values()), use)


def switch_for(hops: list[Hop], drafts: Mapping[str, Draft], switches: Switches) -> Draft | None:
    """Return the switch that gets the hops' address. None if it gets no file, or is not known."""
    first = hops[0]
    if first.peer and first.peer.switch:
        return drafts.get(switches.spelt(first.peer.switch))
    ends = sorted({switch for hop in hops for trunk in hop.trunks for switch in trunk.switches})
    reached = [drafts[name] for name in ends if name in drafts]
    if not reached:
        return None
    if len(ends) == 1 and any(map(_ends_at_its_switch, hops)):
        return reached[0]
    _report_unplaced(first, ends, reached)
    return None


def _ends_at_its_switch(hop: Hop) -> bool:
    """Return whether the address is at the other end of the hop's cables, and each of those ends is known."""
    cables = [cable for trunk in hop.trunks for cable in trunk.cables]
    is_known = bool(cables) and all(cable.switch for cable in cables)
    return is_known and bool(hop.is_unnumbered or hop.address_on_link)


def _report_unplaced(hop: Hop, ends: list[str], reached: list[Draft]) -> None:
    network, address = hop.to.network, hop.to.address
    is_on_uplink = (hop.address_on_link or hop.is_unnumbered) and not hop.lacks_uplink
    if hop.peer and len(ends) > 1 and is_on_uplink:
        message = (
            f"{network}: the uplink to the peer {address} reaches {join_names(ends)}, and only one can be that peer"
        )
        reached[0].findings.append(Finding(_UNKNOWN, message))
        return
    for draft in reached:
        if hop.peer:
            what = f"the peer {address} of {network}, which may be another device"
            draft.withhold(what, "If it is this switch, set switch on that peer.", code=WITHHELD)
        else:
            what = f"the gateway {address} of {network}, which may be a virtual address or another device"
            draft.withhold(what, "Configure it by hand.", code=WITHHELD)


def check_named_switches(topology: Topology, cabled: Sequence[CabledTrunk], switches: Switches) -> Iterator[Finding]:
    """A misspelt name would leave the peer out of every file."""
    seen = {switch for trunk in cabled for switch in trunk.switches}
    named = {(peer.network, peer.switch) for node in topology.values() for peer in node.peers if peer.switch}
    for network, name in sorted(named):
        if not (switches.named(name) or switch_named(name, seen)):
            message = f"{network}: a peer names the switch {name}, which is neither listed nor seen by LLDP"
            yield Finding(_UNKNOWN, message, "Correct the peer's switch, or add that switch to day2net_switches.")
