"""Follows the frames of a node's interfaces and workloads down to its cables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from .._base.addresses import DEFAULT_MTU, DEFAULT_ROUTES
from .._base.documents import dicts_at, dig, number
from .._base.names import natural
from .._base.selectors import LabelSelector
from .._nmstate.link import Link
from .._nmstate.links.base import read_ports
from .._nmstate.links.linux_bridge import PortVlans, vlans_by_port
from .._nmstate.links.registry import type_named
from .._nmstate.links.trunks import LAST_VLAN
from .._nmstate.naming import kernel_name
from .._nmstate.route import MAIN_TABLE
from .._nmstate.state import NetState
from .._objects.anchors import Anchor, Hold
from .._objects.nodes import Node
from .._objects.observed import ObservedNetwork
from .model import Nic, Trunk, Use

_UNTAGGED = 0
_NO_TAG = frozenset([_UNTAGGED])
_NO_FILTER = PortVlans(frozenset(), None)
_ALMOST_EVERY_VLAN = LAST_VLAN - 2  # a bridge's default trunk, less a native VLAN
_LACP_MODES = ("802.3ad", "lacp", "balance-tcp")  # the last two are Open vSwitch's
_STATIC_MODES = ("balance-rr", "balance-xor", "broadcast")
_OWN_FRAMING = ("vxlan", "infiniband")  # what these carry is on no VLAN of a switch


class _Frames(NamedTuple):
    tags: frozenset[int]
    native_vlan: int | None = None

    def through(self, port: PortVlans) -> _Frames:
        """Return what leaves a bridge by the port."""
        if not any(port):
            return self
        passed = self.tags & port.tagged | self.tags & _NO_TAG
        return _Frames(passed | _NO_TAG, port.untagged) if port.untagged in self.tags else _Frames(passed)


def trunks_of(
    node: Node, state: NetState, networks: Iterable[ObservedNetwork], owners: Mapping[str, str] | None = None
) -> tuple[Trunk, ...]:
    """Return the node's bonds, and its other NICs that are in use or see a switch.

    `owners` has the network that declares each interface.
    """
    wiring = _Wiring(node, state, owners or {})
    for link in state.links():
        wiring.add_interface(link)
    for network in networks:
        selector = network.placement.node_selector
        if not selector or LabelSelector.read(selector).matches(node.labels):
            wiring.add_network(network)
    return wiring.trunks()


class _Wiring:
    def __init__(self, node: Node, state: NetState, owners: Mapping[str, str]) -> None:
        self._node, self._state, self._owners = node, state, owners
        self._primary_path = set(node.primary_path())
        self._uses: dict[str, set[Use]] = defaultdict(set)  # by NIC or bond
        self._filters: dict[str, dict[str, PortVlans]] = {}  # by bridge, then port

    def add_interface(self, link: Link) -> None:
        is_primary = link.name in self._primary_path
        use = Use(self._owners.get(link.name, ""), link.name, mtu=link.mtu or 0, is_primary=is_primary)
        if link.vlan_id or self._has_own_traffic(link):
            self._note(use, self._down(link, _Frames(_NO_TAG)))
        if type_named(link.type).is_bridge:
            self._note(replace(use, is_primary=False), self._down(link, _Frames(self._listed_vlans(link))))
        elif link.functions:
            functions = dicts_at(link.entry, "ethernet", "sr-iov", "vfs")
            tags = frozenset(filter(None, (number(function.get("vlan-id")) for function in functions)))
            self._note(replace(use, is_primary=False), self._down(link, _Frames(tags)))

    def add_network(self, network: ObservedNetwork) -> None:
        for anchor in network.anchors:
            if link := self._link_of(anchor):
                use = Use(network.title, link.name, mtu=network.mtu or 0, is_workload=True)
                self._note(use, self._down(link, _Frames(anchor.vlans or _NO_TAG)))

    def trunks(self) -> tuple[Trunk, ...]:
        links = [link for link in self._state.interfaces.values() if self._is_worth_listing(link)]
        names = {*self._uses, *self._ovs_bonds, *(self._top_of(link.name) for link in links)}
        return tuple(self._trunk(name) for name in sorted(names, key=natural))

    def _has_own_traffic(self, link: Link) -> bool:
        """An idle NIC may have IP enabled too, and a NIC that is to become a port still shows its old address."""
        controller = self._controller_of(link)
        if controller and not (type_named(controller.type).routes_its_ports or type_named(link.type).is_internal_port):
            return False
        return bool(link.addresses) or (link.has_ip and link.name in self._owners)

    def _controller_of(self, link: Link) -> Link | None:
        name = link.controller or ""
        return self._state.ovs_bridges.get(name) or self._state.interfaces.get(name)

    def _listed_vlans(self, bridge: Link) -> frozenset[int]:
        """Return the VLANs that the bridge's uplinks list. One that passes every VLAN says nothing about their use."""
        listed: set[int] = set()
        for name in type_named(bridge.type).lower(bridge, self._state):
            port = self._filter(bridge, name)
            if len(port.tagged) < _ALMOST_EVERY_VLAN:
                listed |= port.tagged
            if port.untagged:
                listed.add(port.untagged)
        return frozenset(listed)

    def _link_of(self, anchor: Anchor) -> Link | None:
        state = self._state
        if anchor.is_routed:
            return None  # its uplinks are interfaces of the node
        if anchor.hold == Hold.LOCALNET:
            return state.ovs_bridges.get(state.bridge_mappings.get(anchor.name) or "")
        if anchor.hold == Hold.OVS_PORT:
            return state.ovs_bridges.get(anchor.name)
        if anchor.selector:
            return state.find(kernel_name(Link("", selector=anchor.selector), self._node.state or state) or "")
        return state.find(anchor.name or self._default_link)

    @cached_property
    def _default_link(self) -> str:
        main = (route for route in self._state.routes if (route.table or MAIN_TABLE) == MAIN_TABLE)
        return next((route.interface for route in main if route.destination in DEFAULT_ROUTES), "")

    def _note(self, use: Use, arrivals: Iterable[tuple[str, _Frames]]) -> None:
        for name, frames in arrivals:
            any_vlan = len(frames.tags) >= _ALMOST_EVERY_VLAN
            vlans = () if any_vlan else tuple(sorted(frames.tags - _NO_TAG))
            untagged = _UNTAGGED in frames.tags
            sent = replace(use, vlans=vlans, any_vlan=any_vlan, untagged=untagged, native_vlan=frames.native_vlan)
            self._uses[name].add(sent)

    def _down(self, link: Link, frames: _Frames, path: tuple[Link, ...] = ()) -> Iterator[tuple[str, _Frames]]:
        """Yield each NIC or bond that the frames reach, with their outer tags there."""
        link_type = type_named(link.type)
        # A user's own manifest can describe a loop.
        if not frames.tags or link.type in _OWN_FRAMING or any(link is upper for upper in path):
            return
        if link_type.is_nic or link_type.aggregates_ports or not (link.type or link.parent):
            yield self._top_of(link.name), frames
            return
        for lower, passed in self._step(link, frames):
            yield from self._down(lower, passed, (*path, link))

    def _step(self, link: Link, frames: _Frames) -> Iterator[tuple[Link, _Frames]]:
        link_type = type_named(link.type)
        if link_type.is_bridge:
            for name in link_type.lower(link, self._state):
                if port := self._state.interfaces.get(name):
                    yield port, frames.through(self._filter(link, name))
        elif link_type.is_internal_port and (bridge := self._state.ovs_bridges.get(link.controller or "")):
            access_vlan = self._filter(bridge, link.name).untagged
            yield bridge, _Frames(frozenset([access_vlan])) if access_vlan else frames
        elif link.parent:
            # A node that does not report has only the interfaces that policies declare.
            parent = self._state.interfaces.get(link.parent) or Link(link.parent)
            yield parent, _Frames(frozenset([link.vlan_id])) if link.vlan_id else frames

    def _filter(self, bridge: Link, port: str) -> PortVlans:
        if bridge.name not in self._filters:
            self._filters[bridge.name] = vlans_by_port(bridge)
        return self._filters[bridge.name].get(self._ovs_bond_of.get(port, port), _NO_FILTER)

    def _top_of(self, name: str) -> str:
        """Return the NIC's bond, or else the name itself."""
        link = self._state.interfaces.get(name)
        controller = self._controller_of(link) if link else None
        if controller and type_named(controller.type).aggregates_ports:
            return controller.name
        return self._ovs_bond_of.get(name, name)

    @cached_property
    def _ovs_bonds(self) -> dict[str, Link]:
        """Return the bonds that are only a setting of an OVS bridge's port, as if they were interfaces."""
        bonds = {}
        for bridge in self._state.ovs_bridges.values():
            for port in dicts_at(bridge.entry, "bridge", "port"):
                if section := port.get("link-aggregation"):
                    name = str(port.get("name"))
                    bonds[name] = Link(name, ports=read_ports(section), mode=dig(section, "mode") or "active-backup")
        return bonds

    @cached_property
    def _ovs_bond_of(self) -> dict[str, str]:
        return {port: bond.name for bond in self._ovs_bonds.values() for port in bond.ports or ()}

    def _is_worth_listing(self, link: Link) -> bool:
        link_type = type_named(link.type)
        if link_type.is_nic and link.type not in _OWN_FRAMING:
            return bool(link.switch_port) or link.name in self._owners
        return link_type.aggregates_ports and bool(link.ports)

    def _trunk(self, name: str) -> Trunk:
        top = self._ovs_bonds.get(name) or self._state.interfaces.get(name) or Link(name)
        names = sorted(top.ports or [name], key=natural)
        nics = [self._state.interfaces.get(nic) or Link(nic) for nic in names]
        mtu = top.mtu or nics[0].mtu or max([DEFAULT_MTU, *(use.mtu for use in self._uses[name])])
        uses = {use if 0 < use.mtu <= mtu else replace(use, mtu=mtu) for use in self._uses[name]}
        is_lacp = top.mode in _LACP_MODES
        return Trunk(
            name=name,
            nics=tuple(map(_nic, nics)),
            mode=top.mode or "",
            lacp=is_lacp,
            lacp_fast=is_lacp and top.options.get("lacp_rate") == "fast",
            needs_channel=is_lacp or _is_static_channel(top),
            mtu=mtu,
            is_primary=self._may_be_primary(top, names),
            uses=tuple(sorted(uses, key=_order)),
        )

    def _may_be_primary(self, top: Link, nics: list[str]) -> bool:
        """A node that runs but does not report may have br-ex on anything but a bond that a policy makes."""
        if self._node.state is None:
            return bool(self._node.addresses) and not top.is_defined
        return not self._primary_path.isdisjoint(nics)


def _is_static_channel(bond: Link) -> bool:
    """With balance-slb, each MAC stays on one port, and the switch must not bundle them."""
    return bond.mode in _STATIC_MODES and not bond.options.get("balance-slb")


def _nic(link: Link) -> Nic:
    end = link.switch_port
    return Nic(link.name, end.switch, end.port) if end else Nic(link.name)


def _order(use: Use) -> tuple[object, ...]:
    return (
        use.vlans,
        use.network,
        use.interface,
        use.is_workload,
        use.untagged,
        use.any_vlan,
        use.mtu,
        use.native_vlan or 0,
    )
