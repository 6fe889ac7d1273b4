"""nmstate's merge of a desired state into a node's saved configuration."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field

from .kube import Json
from .nmstate_bonds import check_bond
from .nmstate_bridges import merge_bridge, overlaid
from .nmstate_dns import Copies, copies_after, merge_dns
from .nmstate_ip import FAMILIES, merge_ip
from .nmstate_nics import identify, set_functions, use_kernel_names
from .nmstate_ovs import is_ovs_bridge, members, merge_ovs_bridge
from .nmstate_routes import merge_routes
from .nmstate_rules import merge_rules
from .nmstate_schema import NEWEST, SECTIONS, NmstateError, check_document, number
from .nmstate_types import check_infiniband_ports, check_type, is_hardware, name_features, parent_of

_DEFAULT_MTU = 1500
_VRF_MTU = 65575


@dataclass
class Config:
    """Links are in nmstate's form, except that membership is kept only as `controller` on the port."""

    links: dict[str, Json] = field(default_factory=dict)
    routes: list[Json] = field(default_factory=list)
    rules: list[Json] = field(default_factory=list)
    stated_mtus: dict[str, int] = field(default_factory=dict)  # in the profiles; a link's own is the kernel's
    dns: Json = field(default_factory=dict)
    dns_copies: Copies = field(default_factory=set)
    bridge_mappings: dict[str, str] = field(default_factory=dict)
    ovs_bridges: dict[str, Json] = field(default_factory=dict)

    def ports(self, controller: str) -> list[str]:
        return sorted(name for name, link in self.links.items() if link.get("controller") == controller != name)


def new_link(name: str, kind: str, **fields: object) -> Json:
    link: Json = {"name": name, "type": kind, "state": "up", "mtu": _DEFAULT_MTU}
    return {**link, "ipv4": {"enabled": False}, "ipv6": {"enabled": False}, **fields}


def merge(current: Config, desired: Json, version: str = NEWEST) -> Config:
    """The configuration after `desired`. `current` is left alone, so a failure is also the rollback."""
    check_document(desired, version)
    config, desired = copy.deepcopy(current), copy.deepcopy(desired)
    entries = [entry for entry in desired.get("interfaces") or [] if entry.get("state") != "ignore"]
    routes = (desired.get("routes") or {}).get("config") or []
    bridges = [entry for entry in entries if is_ovs_bridge(entry, config.ovs_bridges)]
    entries = [entry for entry in entries if entry not in bridges]
    identify(config.links, entries)
    set_functions(config.links, [entry for entry in entries if entry.get("state") != "absent"])
    use_kernel_names(config.links, entries + bridges, routes)
    wanted = [entry for entry in entries if entry.get("state") != "absent"]
    for entry in entries:
        if entry.get("state") == "absent":
            _remove(config, entry["name"])
    for entry in wanted:
        _merge_link(config, entry)
    for entry in bridges:
        _merge_ovs(config, entry, wanted, bridges)
    _attach_ports(config, wanted)
    check_infiniband_ports(config.links)
    _subdue_ports(config, wanted)
    _follow_parents(config, {entry["name"] for entry in wanted if "mtu" in entry})
    for entry in wanted:
        _check_link(config, entry)
    config.routes = merge_routes(current.routes, routes, current.links, config.links, version)
    config.rules = merge_rules(config.rules, (desired.get("route-rules") or {}).get("config") or [])
    dns = (desired.get("dns-resolver") or {}).get("config")
    config.dns = merge_dns(config.dns, dns)
    config.dns_copies = copies_after(config.dns_copies, config.links, wanted, config.dns, dns is not None)
    for mapping in (desired.get("ovn") or {}).get("bridge-mappings") or []:
        if mapping.get("state") == "absent":
            config.bridge_mappings.pop(mapping.get("localnet"), None)
        elif not mapping.get("localnet") or not mapping.get("bridge"):
            raise NmstateError("An OVN bridge mapping needs both `localnet` and `bridge`")
        else:
            config.bridge_mappings[mapping["localnet"]] = mapping["bridge"]
    return config


def _merge_ovs(config: Config, entry: Json, wanted: list[Json], bridges: list[Json]) -> None:
    name = entry["name"]
    before = members(config.ovs_bridges[name]) if name in config.ovs_bridges else []
    if entry.get("state") == "absent" or _listed_ports(entry) is not None:
        before += [port for port, link in config.links.items() if link.get("controller") == name]
    if entry.get("state") == "absent":
        config.ovs_bridges.pop(name, None)
    else:
        merge_ovs_bridge(config.ovs_bridges.setdefault(name, {}), entry.get("bridge", {}))
    after = members(config.ovs_bridges[name]) if name in config.ovs_bridges else []
    for port in config.links.keys() & set(before) - set(after):
        is_moved = any(port in (_listed_ports(other) or ()) for other in bridges)
        if config.links[port]["state"] != "ignore" and not is_moved:
            _detach_from_ovs(config, port, name, wanted)
    for port in after:
        # A name that nothing has becomes an internal port.
        link = config.links.setdefault(port, new_link(port, "ovs-interface"))
        link.update(controller=name, state="up")
        if link["type"] != "ovs-interface":
            _drop_addresses(link)


def _detach_from_ovs(config: Config, port: str, bridge: str, wanted: list[Json]) -> None:
    """An internal port cannot live without a bridge: it is deleted, with what is stacked on it."""
    config.links[port].pop("controller", None)
    stated = next((entry for entry in wanted if entry["name"] == port), None)
    if config.links[port]["type"] != "ovs-interface" or (stated and stated.get("controller")):
        return
    if stated and stated.get("state", "up") == "up":
        message = f"Interface {port} cannot live without controller, but it is detached from original controller"
        raise NmstateError(f"{message} {bridge}, cannot apply desired `state:up`")
    _remove(config, port)


def _drop_addresses(link: Json) -> None:
    link.update(ipv4={"enabled": False}, ipv6={"enabled": False})


def _deactivate(link: Json) -> None:
    """A NIC outlives its profile."""
    link.update(state="down", mtu=_DEFAULT_MTU)
    for key in ("controller", "description", "lldp"):
        link.pop(key, None)
    _drop_addresses(link)


def _release(config: Config, port: str) -> None:
    """A port that leaves stays up. It has its own MTU again, and not the addresses that it lost on joining."""
    link = config.links[port]
    if config.links.get(link.pop("controller", ""), {}).get("type") == "bond":
        link["mtu"] = config.stated_mtus.get(port, _DEFAULT_MTU)


def _remove(config: Config, name: str) -> None:
    link = config.links.get(name)
    if link is None:
        return
    config.stated_mtus.pop(name, None)
    config.dns_copies -= {(name, family) for family in FAMILIES}
    if is_hardware(link):
        _deactivate(link)
        return
    if link["type"] == "loopback":
        link.update(ipv4={"enabled": True, "address": [{"ip": "127.0.0.1", "prefix-length": 8}]}, mtu=65536)
        return
    config.links.pop(link.get("veth", {}).get("peer"), None)
    if link["type"] == "ovs-interface":  # the ports under its name are those of a bridge of that name
        for bridge in config.ovs_bridges.values():
            bridge["port"] = [port for port in bridge["port"] if port["name"] != name]
    else:
        for port in config.ports(name):
            if config.links[port]["state"] != "ignore":
                _release(config, port)
    del config.links[name]
    for child in [other for other in config.links.values() if parent_of(other) == name]:
        _remove(config, child["name"])


def _create(config: Config, entry: Json) -> Json:
    name, kind = entry["name"], entry.get("type")
    if kind is None:
        raise NmstateError(f"Failed to find unknown type interface {name} in current state")
    if is_hardware(entry):
        raise NmstateError(f"{kind.capitalize()} interface {name} does not exists")
    if peer := entry.get("veth", {}).get("peer"):
        config.links[peer] = new_link(peer, kind, veth={"peer": name})
    if len(name) > 15 and kind != "ipsec":
        raise NmstateError(f"connection.interface-name: '{name}': interface name is longer than 15 characters")
    link = config.links[name] = new_link(name, kind, **({SECTIONS[kind]: {}} if SECTIONS[kind] else {}))
    if kind == "vrf":
        link["mtu"] = _VRF_MTU
    return link


def _merge_link(config: Config, entry: Json) -> None:
    link = config.links.get(entry["name"]) or _create(config, entry)
    if entry.get("type", link["type"]) != link["type"]:
        raise NmstateError(f"Interface {entry['name']} is of type {link['type']}, not {entry['type']}")
    link["state"] = entry.get("state", "up")
    name_features(entry)
    for key, value in entry.items():
        if key in FAMILIES:
            link[key] = merge_ip(link.get(key, {}), value)
        elif key == "mtu":
            link[key] = config.stated_mtus[link["name"]] = number(value, "mtu")
        elif key == "bridge":
            merge_bridge(link.setdefault(key, {}), value)
        elif key in SECTIONS.values():
            _merge_section(link.setdefault(key, {}), value, key == "link-aggregation")
        elif key != "controller":
            link[key] = overlaid(link.get(key), value)


def _is_port_list(key: str, value: object) -> bool:
    return key in ("port", "ports") and isinstance(value, list)


def _merge_section(section: Json, change: Json, is_bond: bool) -> None:
    kept = section.get("options", {}) if change.get("mode", section.get("mode")) == section.get("mode") else {}
    if change.get("route-table-id") == 0:
        change = {key: value for key, value in change.items() if key != "route-table-id"}
    section.update({key: value for key, value in change.items() if not _is_port_list(key, value)})
    if is_bond and "mode" in section:
        section["options"] = {**kept, **change.get("options", {})}


def _listed_ports(entry: Json) -> list[str] | None:
    if hsr := entry.get("hsr"):
        return [hsr["port1"], hsr["port2"]]
    section = entry.get("link-aggregation") or entry.get("vrf") or entry.get("bridge") or {}
    ports = section.get("port", section.get("ports"))
    return [port["name"] for port in ports] if ports and "bridge" in entry else ports


def _attach_ports(config: Config, wanted: list[Json]) -> None:
    listed: dict[str, str] = {}
    with_list = set()
    for entry in wanted:
        name = entry["name"]
        if (ports := _listed_ports(entry)) is None:
            continue
        with_list.add(name)
        for port in config.ports(name):
            if port not in ports and config.links[port]["state"] != "ignore":
                _release(config, port)
        for port in ports:
            if port not in config.links:
                raise NmstateError(f"Controller interface {name} is holding unknown port {port}")
            if listed.setdefault(port, name) != name:
                raise NmstateError(f"Port {port} is overbooked by two controller: {listed[port]}, {name}")
    for port, controller in listed.items():
        if config.links[port]["state"] != "ignore":
            config.links[port].update(controller=controller, state="up")
    for entry in wanted:
        if entry.get("controller") is None:
            continue
        name, controller = entry["name"], entry["controller"]
        if listed.get(name, controller) != controller or (controller in with_list and name not in listed):
            raise NmstateError(f"Interface {name} has controller '{controller}', which conflicts with a port list")
        if controller and controller not in {*config.links, *config.ovs_bridges}:
            raise NmstateError(f"Interface {name} desired controller {controller} not found")
        _release(config, name)
        if controller:
            config.links[name]["controller"] = controller


def _subdue_ports(config: Config, wanted: list[Json]) -> None:
    """A port of a bond or a bridge holds no address, and a bond's has the bond's MTU."""
    stated = {entry["name"]: entry for entry in wanted}
    for name, link in config.links.items():
        controller = config.links.get(link.get("controller", ""), {})
        if controller.get("type") in ("bond", "linux-bridge", "hsr"):
            if any(stated.get(name, {}).get(family, {}).get("enabled") for family in FAMILIES):
                raise NmstateError(f"Interface {name} cannot have IP enabled as it is attached to a controller")
            _drop_addresses(link)
        if controller.get("type") == "bond":
            link["mtu"] = controller["mtu"]


def _follow_parents(config: Config, to_verify: set[str]) -> None:
    """A VLAN has its parent's MTU, unless its profile states a lower one."""
    for name, link in config.links.items():
        parent = config.links.get(link.get("vlan", {}).get("base-iface"))
        if parent and name not in to_verify:
            link["mtu"] = min(config.stated_mtus.get(name, parent["mtu"]), parent["mtu"])


def _check_link(config: Config, entry: Json) -> None:
    name, link = entry["name"], config.links[entry["name"]]
    low, high = link.get("min-mtu", 68), link.get("max-mtu", 65536 if name == "lo" else 65535)
    if "mtu" in entry and not low <= link["mtu"] <= high:
        raise NmstateError(f"Desired MTU {link['mtu']} for interface {name} is outside the allowed {low} to {high}")
    if link["ipv6"]["enabled"] and link["mtu"] < 1280:
        raise NmstateError(f"MTU should be >= 1280 when IPv6 is enabled on interface {name}")
    if link["type"] == "bond":
        check_bond(name, link["link-aggregation"], "mac-address" in entry)
    if link["type"] == "vrf" and not link["vrf"].get("route-table-id"):
        raise NmstateError(f"Route table ID undefined or 0 is not allowed for new VRF interface {name}")
    if link["type"] == "vlan":
        _check_vlan(config, link)
    check_type(config.links, link)


def _check_vlan(config: Config, link: Json) -> None:
    name, vlan = link["name"], link["vlan"]
    vlan["id"] = number(vlan.get("id"), "vlan.id")
    parent = config.links.get(vlan.get("base-iface"))
    if vlan["id"] > 4094:
        raise NmstateError(f"VLAN id {vlan['id']} of interface {name} is out of range")
    if parent is None:
        raise NmstateError(f"Failed to find parent {vlan.get('base-iface')} of VLAN interface {name}")
    if link["mtu"] > parent["mtu"]:
        message = f"Verification failure: {name}.interface.mtu desire '{link['mtu']}', current '{parent['mtu']}'"
        raise NmstateError(message, "VerificationError")
    for other in config.links.values():
        tag = other.get("vlan", {})
        if other is not link and (tag.get("base-iface"), tag.get("id")) == (parent["name"], vlan["id"]):
            raise NmstateError(f"Failed to create VLAN {name}: File exists ({other['name']})", "Bug")
