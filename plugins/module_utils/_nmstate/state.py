"""nmstate's state documents, read into one typed form: a node's report and a policy's desired state alike."""

from __future__ import annotations

import marshal
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import filterfalse
from typing import Any

from .._base.addresses import FAMILIES, Address
from .._base.documents import Json, dicts_at, dig, number, truth
from .._base.memo import Memo, interned
from .ip import IpSettings, read_ip
from .link import Link, PackedEntry, Selector
from .links.registry import defines, type_named, types_in, with_usual_sections
from .lldp import read_switch_port
from .route import FIRST_OVN_TABLE, MAIN_TABLE, Route, RouteIndex
from .sections.base import is_absent, uses_capture
from .sections.registry import SECTIONS

OVN_PORT_PREFIX = "ovn-k8s-mp"
OVS_DATAPATH = "ovs-system"  # what the kernel names as the controller of any OVS bridge's port
_IDENTIFIERS = ("mac-address", "pci-address")


@dataclass
class NetState:
    # An OVS bridge shares its name with its internal port, so bridges are kept apart.
    interfaces: dict[str, Link] = field(default_factory=dict)
    ovs_bridges: dict[str, Link] = field(default_factory=dict)
    routes: list[Route] = field(default_factory=list)
    static_routes: list[Route] = field(default_factory=list)
    resolvers: tuple[str, ...] | None = None
    domains: tuple[str, ...] = ()
    resolver_settings: Json | None = None  # the static ones
    route_settings: dict[Route, Json] = field(default_factory=dict)  # for routes with more settings than a Route has
    bridge_mappings: dict[str, str | None] = field(default_factory=dict)  # None: absent
    nmstate_version: tuple[int, ...] = ()  # the version of nmstate that wrote a report
    manager_version: tuple[int, ...] = ()  # the version of that node's NetworkManager
    document: Json = field(default_factory=dict, repr=False, compare=False)  # set for a desired state
    packed: bytes = field(default=b"", repr=False, compare=False)
    # Each entry of a report, parsed on its own. A later report shares these objects, so none is ever edited.
    as_reported: tuple[Link, ...] = field(default=(), repr=False, compare=False)

    @property
    def report(self) -> Json:
        """Return a node's report, less its interfaces."""
        return marshal.loads(self.packed) if self.packed else {}

    @property
    def selecting(self) -> list[Link]:
        """Return the entries that pick their NIC by something else than its name."""
        return [link for link in self.interfaces.values() if link.selector]

    @property
    def mentioned(self) -> set[str]:
        names = {name for link in self.links() for name in (link.name, link.parent, *(link.ports or ())) if name}
        return names | {route.interface for route in self.routes}

    @cached_property
    def aliases(self) -> dict[str, str]:
        """From each other name in a report to the kernel's, which wins where they clash."""
        names: dict[str, str] = {}
        for link in self.interfaces.values():
            if link.aliases or link.function_names:
                names.update(link.function_names, **dict.fromkeys(link.aliases, link.name))
        return {alias: name for alias, name in names.items() if not self.find(alias)}

    @cached_property
    def ports(self) -> set[str]:
        return {port for link in self.links() for port in link.ports or ()}

    @cached_property
    def route_index(self) -> RouteIndex:
        return RouteIndex(self.routes)

    @cached_property
    def static_route_index(self) -> RouteIndex:
        return RouteIndex(self.static_routes)

    def add(self, link: Link) -> None:
        links = self.interfaces if type_named(link.type).is_kernel_device else self.ovs_bridges
        links[link.name] = link

    def links(self) -> list[Link]:
        return [*self.interfaces.values(), *self.ovs_bridges.values()]

    def made(self) -> set[str]:
        """Return the interfaces that a desired state makes."""
        return {name for link in self.links() if link.is_defined for name in (link.name, link.peer) if name}

    def find(self, name: str) -> Link | None:
        return self.interfaces.get(name) or self.ovs_bridges.get(name)

    def counterpart(self, other: Link) -> Link | None:
        if not type_named(other.type).is_kernel_device:
            return self.ovs_bridges.get(other.name)
        return self.interfaces.get(other.name) if other.type else self.find(other.name)

    def vrf_of(self, name: str) -> str:
        link = self.interfaces.get(name)
        controller = self.interfaces.get(link.controller) if link and link.controller else None
        return controller.name if controller and type_named(controller.type).routes_its_ports else ""

    def has_ovn_vrf(self, name: str) -> bool:
        """NetworkManager attaches nothing to OVN's VRF until that has its management port."""
        vrf = self.interfaces.get(name)
        if vrf is None or not type_named(vrf.type).routes_its_ports:
            return False
        return any(port.startswith(OVN_PORT_PREFIX) for port in vrf.ports or ())

    def table_for(self, route: Route) -> int | None:
        """Return the table of a desired route on this node. The number of an OVN table is valid for one boot only."""
        vrf = self.interfaces.get(route.vrf or self.vrf_of(route.interface))
        if vrf is None:
            return route.table or MAIN_TABLE
        is_ovn_number = (route.table or 0) >= FIRST_OVN_TABLE and self.has_ovn_vrf(vrf.name)
        return vrf.table if is_ovn_number else route.table or vrf.table

    def stray_tables(self, route: Route) -> list[int]:
        """Return the other tables in which this node has a route that is desired on a VRF's port."""
        table = self.table_for(route)
        if route.absent or not table or not self.vrf_of(route.interface):
            return []
        return sorted({current.table or MAIN_TABLE for current in self.route_index.covered_by(route)} - {table})

    def has_outdated_copy(self, route: Route) -> bool:
        """Return whether the node has an outdated form of the route.

        nmstate would keep it, because a metric is no part of a route's identity and a new weight adds a route.
        """
        if route.absent:
            return False
        same_hop = route._replace(metric=None, weight=None)
        copies = self.static_route_index.covered_by(same_hop)
        copies = [current for current in copies if (current.table or MAIN_TABLE) == self.table_for(route)]
        return bool(copies) and not any(map(route.covers, copies))


_NOTHING = NetState()


def read_desired(document: Any) -> NetState:
    """Parse a desired state. The result is shared with other callers, so it is never edited."""
    return _read_desired(document) if document else _NOTHING


@Memo
def _read_desired(document: Any) -> NetState:
    state = NetState(document=document if isinstance(document, dict) else {})
    for entry in dicts_at(document, "interfaces"):
        if not uses_capture(entry):
            state.add(read_link(entry))
    for section in SECTIONS:
        section.read_desired(document, state)
    return state


def stated_addresses(document: Any) -> dict[str, list[Address]]:
    """Return the addresses of each interface that a desired state gives any, without parsing the rest of it."""
    last: dict[tuple[str, bool], Json] = {}  # as in NetState.add, an entry replaces an earlier one for its interface
    for entry in filterfalse(uses_capture, dicts_at(document, "interfaces")):
        last[str(entry.get("name", "")), type_named(str(entry.get("type"))).is_kernel_device] = entry
    stated = {}
    for (name, _is_kernel_device), entry in last.items():
        addresses = [address for settings in _read_families(entry).values() for address in settings.addresses or ()]
        if addresses and not is_absent(entry):
            stated[name] = addresses
    return stated


def read_current(document: Any, earlier: NetState | None = None) -> NetState:
    """Parse a node's report.

    Entries that have not changed since its `earlier` report are neither parsed nor stored twice.
    """
    state = NetState(packed=marshal.dumps({**document, "interfaces": None} if isinstance(document, dict) else {}))
    state.as_reported = tuple(_reported_links(document, earlier.as_reported if earlier else ()))
    for link in state.as_reported:
        state.add(link)
    for section in SECTIONS:
        section.read_current(document, state)
    _name_controllers(state)
    _list_ports(state)
    return state


def read_link(entry: Json) -> Link:
    """Parse an entry of a desired state. From an absent entry, nmstate reads only which interface it is."""
    if is_absent(entry):
        link = Link(str(entry.get("name", "")), str(entry.get("type") or ""), "absent", source=entry)
    else:
        link = _read_settings(with_usual_sections(entry))
    if (key := entry.get("identifier")) in _IDENTIFIERS and entry.get(key) and not link.is_defined:
        link.selector, link.mac = Selector(key, str(entry[key])), None
    return link


def _reported_links(document: Any, earlier: Iterable[Link]) -> Iterator[Link]:
    known = {link.source: link for link in earlier}
    for entry in dicts_at(document, "interfaces"):
        packed = PackedEntry.of(entry)
        yield known.get(packed) or _read_reported(entry, packed)


def _read_reported(entry: Json, packed: PackedEntry) -> Link:
    link = _read_settings(entry)
    link.aliases = _read_aliases(entry)
    link.source = packed
    return link


def _read_aliases(entry: Json) -> tuple[str, ...]:
    if "profile-name" not in entry and "alt-names" not in entry:
        return ()
    names = [entry.get("profile-name"), *(other.get("name") for other in dicts_at(entry, "alt-names"))]
    return tuple(str(name) for name in names if name)


def _read_settings(entry: Json) -> Link:
    controller, mac = entry.get("controller"), entry.get("mac-address")
    link = Link(
        name=interned(str(entry.get("name", ""))),
        type=interned(str(entry.get("type") or "")),
        state=interned(str(entry.get("state") or "up")),
        controller=None if controller is None else str(controller),
        mtu=number(entry.get("mtu")),
        min_mtu=number(entry.get("min-mtu")),
        max_mtu=number(entry.get("max-mtu")),
        mac=str(mac).upper() if mac else None,
        ip=_read_families(entry),
        is_defined=defines(entry),
        source=entry,
    )
    for link_type in types_in(entry):
        link_type.read(link, entry[link_type.section])
    if "lldp" in entry:
        link.listens_to_lldp = bool(truth(dig(entry, "lldp", "enabled")))
        link.switch_port = read_switch_port(entry["lldp"])
    return link


def _read_families(entry: Json) -> dict[str, IpSettings]:
    return {family: read_ip(entry[family]) for family in FAMILIES if isinstance(entry.get(family), dict)}


def _name_controllers(state: NetState) -> None:
    """Membership is reported on the port, on the controller or on both."""
    for controller in state.links():
        for name in controller.ports or ():
            port = state.interfaces.get(name)
            is_itself = name == controller.name and type_named(controller.type).is_kernel_device
            if port and not is_itself and port.controller in (None, "", OVS_DATAPATH):
                state.add(replace(port, controller=controller.name))


def _list_ports(state: NetState) -> None:
    for port in state.interfaces.values():
        if not port.controller:
            continue
        controller = state.ovs_bridges.get(port.controller) or state.interfaces.get(port.controller)
        if controller is port:
            state.add(replace(port, controller=None))
        elif controller and port.name not in (controller.ports or ()):
            state.add(replace(controller, ports=(*(controller.ports or ()), port.name)))


def vrf_tables(links: Iterable[Link]) -> dict[str, int]:
    """Return the table of each VRF among these links, and of its ports."""
    return {name: link.table for link in links if link.table for name in (link.name, *(link.ports or ()))}
