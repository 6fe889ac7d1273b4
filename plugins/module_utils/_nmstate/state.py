"""nmstate's state documents, read into one typed form: a node's report and a policy's wish alike."""

from __future__ import annotations

import ipaddress
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from .._base.addresses import FAMILIES, Address, canonical_ip, parsed_subnet
from .._base.documents import Json, dicts_at, dig, number, truth
from .._schema import bonds

MAIN_TABLE = 254
FIRST_OVN_TABLE = 1000
OVN_PORT_PREFIX = "ovn-k8s-mp"

_WITH_PORTS = ("link-aggregation", "bridge", "vrf")
_WITH_PARENT = ("vlan", "mac-vlan", "mac-vtap", "ipvlan", "vxlan")
_DEFINING_SECTIONS = frozenset((*_WITH_PORTS, *_WITH_PARENT, "veth"))
_SECTIONS = (*_WITH_PORTS, *_WITH_PARENT, "ethernet", "lldp")
_DYNAMIC_SWITCHES = ("dhcp", "autoconf", "auto-gateway", "auto-dns", "auto-routes")


class IpSettings(NamedTuple):
    enabled: bool
    dynamic: bool | None
    addresses: tuple[Address, ...] | None  # link-local ones left out
    switches: tuple[tuple[str, bool], ...] = ()  # how a dynamic address is asked for


class SwitchPort(NamedTuple):
    """What LLDP says of the other end of a cable."""

    switch: str
    port: str
    vlans: frozenset[int]
    frame: int | None


class Route(NamedTuple):
    """In an absent route, an empty field matches anything."""

    destination: str
    via: str
    interface: str
    table: int | None
    metric: int | None
    absent: bool = False
    vrf: str = ""  # stands for that VRF's table

    def covers(self, other: Route) -> bool:
        """Whether `other` agrees with every field that this route states, the table aside."""
        return (
            self.destination in ("", other.destination)
            and self.via in ("", other.via)
            and self.interface in ("", other.interface)
            and (self.metric is None or other.metric is None or self.metric == other.metric)
        )

    def __str__(self) -> str:
        via = f" via {self.via}" if self.via else ""
        return f"route {self.destination or 'to anywhere'}{via}" + (f" on {self.interface}" if self.interface else "")


@dataclass
class Link:
    """None means that the document does not say."""

    name: str
    type: str = ""
    state: str = "up"
    controller: str | None = None
    ports: tuple[str, ...] | None = None
    parent: str | None = None
    vlan_id: int | None = None
    table: int | None = None
    mtu: int | None = None
    min_mtu: int | None = None
    max_mtu: int | None = None
    mac: str | None = None
    mode: str | None = None
    options: Json = field(default_factory=dict)
    ip: dict[str, IpSettings] = field(default_factory=dict)
    is_defined: bool = False  # the entry makes a virtual interface, rather than setting up one that is there
    functions: int = 0  # SR-IOV
    switch_port: SwitchPort | None = None

    @property
    def absent(self) -> bool:
        return self.state == "absent"

    @property
    def addresses(self) -> list[Address]:
        return [address for settings in self.ip.values() for address in settings.addresses or ()]

    def reaches(self, peer: str) -> bool:
        """Whether the peer is on this link."""
        host = parsed_subnet(peer)
        return host is not None and any(host.network_address in address.network for address in self.addresses)


@dataclass
class NetState:
    # An OVS bridge shares its name with its internal port, so bridges are kept apart.
    interfaces: dict[str, Link] = field(default_factory=dict)
    ovs_bridges: dict[str, Link] = field(default_factory=dict)
    routes: list[Route] = field(default_factory=list)
    static_routes: list[Route] = field(default_factory=list)
    resolvers: tuple[str, ...] | None = None
    domains: tuple[str, ...] = ()
    bridge_mappings: dict[str, str | None] = field(default_factory=dict)  # None: absent
    nmstate_version: tuple[int, ...] = ()  # of the nmstate that gave a report

    def links(self) -> list[Link]:
        return [*self.interfaces.values(), *self.ovs_bridges.values()]

    def find(self, name: str) -> Link | None:
        return self.interfaces.get(name) or self.ovs_bridges.get(name)

    def counterpart(self, other: Link) -> Link | None:
        if other.type == "ovs-bridge":
            return self.ovs_bridges.get(other.name)
        return self.interfaces.get(other.name) if other.type else self.find(other.name)

    def vrf_of(self, name: str) -> str:
        controller = self.interfaces.get(getattr(self.interfaces.get(name), "controller", None) or "")
        return controller.name if controller and controller.type == "vrf" else ""

    def table_for(self, route: Route) -> int | None:
        """Where a wanted route belongs on this node. The number of a table of OVN's holds for one boot only."""
        vrf = self.interfaces.get(route.vrf or self.vrf_of(route.interface))
        if vrf is None:
            return route.table or MAIN_TABLE
        is_ovn_number = (route.table or 0) >= FIRST_OVN_TABLE and self.has_ovn_vrf(vrf.name)
        return vrf.table if is_ovn_number else route.table or vrf.table

    def stray_tables(self, route: Route) -> list[int]:
        """The other tables in which this node has a route that is wanted on a VRF's port."""
        table = self.table_for(route)
        if route.absent or not table or not self.vrf_of(route.interface):
            return []
        return sorted({each.table or MAIN_TABLE for each in self.routes if route.covers(each)} - {table})

    def has_ovn_vrf(self, name: str) -> bool:
        """NetworkManager attaches nothing to OVN's VRF until that has its management port."""
        vrf = self.interfaces.get(name)
        return bool(vrf and vrf.type == "vrf" and any(port.startswith(OVN_PORT_PREFIX) for port in vrf.ports or ()))


def defines(entry: Json) -> bool:
    is_virtual = entry.get("type") in ("dummy", "ovs-interface") or not _DEFINING_SECTIONS.isdisjoint(entry)
    return is_virtual and entry.get("state") != "absent"


def uses_capture(entry: Json) -> bool:
    """Such an entry is known only once a node has filled it in."""
    return "{{" in str(entry)


def read_desired(document: Any) -> NetState:
    return _read(document, lambda entry: not uses_capture(entry))


def _read(document: Any, is_known: Callable[[Json], bool]) -> NetState:
    state = NetState()
    for entry in filter(is_known, dicts_at(document, "interfaces")):
        interface = _read_interface(entry)
        (state.ovs_bridges if interface.type == "ovs-bridge" else state.interfaces)[interface.name] = interface
    state.routes = [read_route(entry) for entry in filter(is_known, dicts_at(document, "routes", "config"))]
    state.resolvers = _texts(dig(document, "dns-resolver", "config", "server"))
    state.bridge_mappings = {
        str(entry.get("localnet")): None if entry.get("state") == "absent" else str(entry.get("bridge"))
        for entry in dicts_at(document, "ovn", "bridge-mappings")
    }
    return state


def read_current(document: Any) -> NetState:
    state = _read(document, lambda entry: True)
    state.static_routes = state.routes
    state.domains = _texts(dig(document, "dns-resolver", "running", "search")) or ()
    running = [read_route(entry) for entry in dicts_at(document, "routes", "running")]
    state.routes = list(dict.fromkeys(running + state.routes))
    state.resolvers = _texts(dig(document, "dns-resolver", "running", "server")) or state.resolvers or ()
    _link_both_ways(state)
    return state


def _link_both_ways(state: NetState) -> None:
    """Membership is reported on the port, on the controller or on both."""
    for controller in state.links():
        for name in controller.ports or ():
            port = state.interfaces.get(name)
            if port and port is not controller and port.controller in (None, "", "ovs-system"):
                port.controller = controller.name
    for port in state.interfaces.values():
        holder = state.ovs_bridges.get(port.controller or "") or state.interfaces.get(port.controller or "")
        if holder is port:
            port.controller = None
        elif holder and port.name not in (holder.ports or ()):
            holder.ports = (*(holder.ports or ()), port.name)


def _read_interface(entry: Json) -> Link:
    interface = Link(
        name=str(entry.get("name", "")),
        type=str(entry.get("type") or ""),
        state=str(entry.get("state") or "up"),
        controller=_text(entry.get("controller")),
        mtu=number(entry.get("mtu")),
        min_mtu=number(entry.get("min-mtu")),
        max_mtu=number(entry.get("max-mtu")),
        mac=str(entry["mac-address"]).upper() if entry.get("mac-address") else None,
        ip={family: _read_ip(entry[family]) for family in FAMILIES if isinstance(entry.get(family), dict)},
        is_defined=defines(entry),
    )
    for name in _SECTIONS:
        if name in entry:
            _read_section(interface, name, entry[name])
    return interface


def _read_section(interface: Link, name: str, section: Any) -> None:
    if name in _WITH_PORTS:
        interface.ports = _read_ports(section)
    elif name in _WITH_PARENT:
        interface.parent = _text(dig(section, "base-iface")) or None
    if name == "vlan":
        interface.vlan_id = number(dig(section, "id"))
    elif name == "vrf":
        interface.table = number(dig(section, "route-table-id"))
    elif name == "link-aggregation":
        mode, options = dig(section, "mode"), dig(section, "options")
        interface.mode = bonds.mode_name(mode) or _text(mode)
        interface.options = bonds.canonical_options(options) if isinstance(options, dict) else {}
    elif name == "ethernet":
        interface.functions = number(dig(section, "sr-iov", "total-vfs")) or 0
    elif name == "lldp":
        interface.switch_port = _read_switch_port(dig(section, "neighbors"))


def _read_switch_port(neighbors: Any) -> SwitchPort | None:
    """Each neighbor is a list of TLVs, and one neighbor may be listed twice."""
    tlvs = [
        tlv for neighbor in neighbors or () if isinstance(neighbor, list) for tlv in neighbor if isinstance(tlv, dict)
    ]
    if not tlvs:
        return None

    def first(key: str) -> Any:
        return next((tlv[key] for tlv in tlvs if key in tlv), None)

    vlans = (number(vlan.get("vid")) for tlv in tlvs for vlan in dicts_at(tlv, "ieee-802-1-vlans"))
    return SwitchPort(
        switch=str(first("system-name") or ""),
        port=str(first("port-id") or ""),
        vlans=frozenset(vid for vid in vlans if vid),
        frame=number(first("ieee-802-3-max-frame-size")),
    )


def _read_ports(section: Any) -> tuple[str, ...] | None:
    for key in ("port", "ports", "slaves", "ports-config"):
        listed = dig(section, key)
        if isinstance(listed, list):
            return tuple(name for port in listed for name in _port_names(port))
    return None


def _port_names(port: Any) -> tuple[str, ...]:
    if not isinstance(port, dict):
        return (str(port),)
    # An OVS bond is a port of ports.
    return _read_ports(port.get("link-aggregation")) or (str(port.get("name")),)


def _read_ip(section: Json) -> IpSettings:
    if not truth(section.get("enabled", True)):
        return IpSettings(enabled=False, dynamic=False, addresses=())
    switches = [truth(section[key]) for key in ("dhcp", "autoconf") if key in section]
    parsed = (_read_address(f"{item.get('ip')}/{item.get('prefix-length')}") for item in dicts_at(section, "address"))
    addresses = tuple(address for address in parsed if address and not _is_automatic(address))
    return IpSettings(
        enabled=True,
        dynamic=any(switches) if switches else None,
        addresses=addresses if "address" in section else None,
        switches=tuple((key, truth(section[key])) for key in _DYNAMIC_SWITCHES if key in section),
    )


def _is_automatic(address: Address) -> bool:
    return address.version == 6 and address.ip.is_link_local


@lru_cache(maxsize=65536)
def _read_address(text: str) -> Address | None:
    try:
        return ipaddress.ip_interface(text)
    except ValueError:
        return None


def read_route(entry: Json) -> Route:
    via = canonical_ip(str(entry.get("next-hop-address") or ""))
    metric = number(entry.get("metric"))
    return Route(
        destination=_canonical_subnet(str(entry.get("destination") or "")),
        via="" if via in ("0.0.0.0", "::") else via,
        interface=str(entry.get("next-hop-interface") or ""),
        table=number(entry.get("table-id")) or None,
        metric=metric if metric is not None and metric > 0 else None,
        absent=entry.get("state") == "absent",
        vrf=str(entry.get("vrf-name") or ""),
    )


@lru_cache(maxsize=4096)
def _canonical_subnet(text: str) -> str:
    return str(parsed_subnet(text) or text)


def _text(value: Any) -> str | None:
    return None if value is None else str(value)


def _texts(value: Any) -> tuple[str, ...] | None:
    return tuple(canonical_ip(str(item)) for item in value) if isinstance(value, list) else None
