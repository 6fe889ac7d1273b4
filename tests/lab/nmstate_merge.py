"""nmstate's merge of a desired state into a node's saved configuration."""

from __future__ import annotations

import copy
import ipaddress
from dataclasses import dataclass, field

from .kube import Json
from .nmstate_routes import merge_routes, route_family  # noqa: F401
from .nmstate_schema import NEWEST, SECTIONS, NmstateError, check_bond, check_document, number

FAMILIES = ("ipv4", "ipv6")


@dataclass
class Config:
    """Links are in nmstate's form, except that membership is kept only as `controller` on the port."""

    links: dict[str, Json] = field(default_factory=dict)
    routes: list[Json] = field(default_factory=list)
    dns: Json = field(default_factory=dict)
    bridge_mappings: dict[str, str] = field(default_factory=dict)

    def ports(self, controller: str) -> list[str]:
        return sorted(name for name, link in self.links.items() if link.get("controller") == controller != name)


def new_link(name: str, kind: str, **fields: object) -> Json:
    link: Json = {"name": name, "type": kind, "state": "up", "mtu": 1500}
    return {**link, "ipv4": {"enabled": False}, "ipv6": {"enabled": False}, **fields}


def merge(current: Config, desired: Json, version: str = NEWEST) -> Config:
    """The configuration after `desired`. `current` is left alone, so a failure is also the rollback."""
    check_document(desired, version)
    config, desired = copy.deepcopy(current), copy.deepcopy(desired)
    entries = [entry for entry in desired.get("interfaces") or [] if entry.get("state") != "ignore"]
    wanted = [entry for entry in entries if entry.get("state") != "absent"]
    for entry in entries:
        if entry.get("state") == "absent":
            _remove(config, entry["name"])
    # VLANs go last, since a new one takes the MTU that its parent ends up with.
    for entry in sorted(wanted, key=lambda entry: "vlan" in entry):
        _merge_link(config, entry)
    _attach_ports(config, wanted)
    for entry in wanted:
        _check_link(config, entry)
    for link in config.links.values():
        if link["type"] == "vlan" and link["vlan"]["base-iface"] in config.links:
            link["mtu"] = min(link["mtu"], config.links[link["vlan"]["base-iface"]]["mtu"])
    routes = (desired.get("routes") or {}).get("config") or []
    config.routes = merge_routes(current.routes, routes, current.links, config.links, version)
    if (dns := (desired.get("dns-resolver") or {}).get("config")) is not None:
        config.dns = {**config.dns, **dns} if dns else {}
    for mapping in (desired.get("ovn") or {}).get("bridge-mappings") or []:
        if mapping.get("state") == "absent":
            config.bridge_mappings.pop(mapping.get("localnet"), None)
        elif not mapping.get("localnet") or not mapping.get("bridge"):
            raise NmstateError("An OVN bridge mapping needs both `localnet` and `bridge`")
        else:
            config.bridge_mappings[mapping["localnet"]] = mapping["bridge"]
    return config


def _drop_addresses(link: Json) -> None:
    link.update(ipv4={"enabled": False}, ipv6={"enabled": False})


def _deactivate(link: Json) -> None:
    link["state"] = "down"
    link.pop("controller", None)
    link.pop("description", None)
    _drop_addresses(link)


def _remove(config: Config, name: str) -> None:
    link = config.links.get(name)
    if link is None:
        return
    if link["type"] == "ethernet":
        _deactivate(link)
        return
    for port in config.ports(name):
        if config.links[port]["state"] != "ignore":
            _deactivate(config.links[port])
    del config.links[name]
    for child in [other for other in config.links.values() if other.get("vlan", {}).get("base-iface") == name]:
        _remove(config, child["name"])


def _create(config: Config, entry: Json) -> Json:
    name, kind = entry["name"], entry.get("type")
    if kind is None:
        raise NmstateError(f"Failed to find unknown type interface {name} in current state")
    if kind == "ethernet":
        raise NmstateError(f"Ethernet interface {name} does not exists")
    if len(name) > 15:
        raise NmstateError(f"connection.interface-name: '{name}': interface name is longer than 15 characters")
    link = config.links[name] = new_link(name, kind, **({SECTIONS[kind]: {}} if SECTIONS[kind] else {}))
    if parent := config.links.get(entry.get("vlan", {}).get("base-iface")):
        link["mtu"] = parent["mtu"]
    return link


def _merge_link(config: Config, entry: Json) -> None:
    link = config.links.get(entry["name"]) or _create(config, entry)
    if entry.get("type", link["type"]) != link["type"]:
        raise NmstateError(f"Interface {entry['name']} is of type {link['type']}, not {entry['type']}")
    link["state"] = entry.get("state", "up")
    for key, value in entry.items():
        if key in FAMILIES:
            link[key] = _merge_ip(link.get(key, {}), value)
        elif key == "mtu":
            link[key] = number(value, "mtu")
        elif key in SECTIONS.values():
            _merge_section(link.setdefault(key, {}), value)
        elif key != "controller":
            link[key] = value


def _merge_section(section: Json, change: Json) -> None:
    kept = section.get("options", {}) if change.get("mode", section.get("mode")) == section.get("mode") else {}
    if change.get("route-table-id") == 0:
        change = {key: value for key, value in change.items() if key != "route-table-id"}
    section.update({key: value for key, value in change.items() if key not in ("port", "ports")})
    if "mode" in section:
        section["options"] = {**kept, **change.get("options", {})}


def _merge_ip(old: Json, change: Json) -> Json:
    merged = {**old, **change}
    if not merged.get("enabled"):
        return {"enabled": False}
    if (change.get("dhcp") or change.get("autoconf")) and "address" not in change:
        merged.pop("address", None)
    merged["address"] = [
        {"ip": str(ipaddress.ip_address(address["ip"])), "prefix-length": int(address["prefix-length"])}
        for address in merged.get("address") or []
    ]
    return merged


def _attach_ports(config: Config, wanted: list[Json]) -> None:
    listed: dict[str, str] = {}
    with_list = set()
    for entry in wanted:
        name, section = entry["name"], entry.get("link-aggregation") or entry.get("vrf") or {}
        if (ports := section.get("port", section.get("ports"))) is None:
            continue
        with_list.add(name)
        for port in config.ports(name):
            if port not in ports and config.links[port]["state"] != "ignore":
                del config.links[port]["controller"]
        for port in ports:
            if port not in config.links:
                raise NmstateError(f"Interface {name} has port {port}, which is not found")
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
        if controller and controller not in config.links:
            raise NmstateError(f"Interface {name} desired controller {controller} not found")
        config.links[name].pop("controller", None)
        if controller:
            config.links[name]["controller"] = controller
    stated = {entry["name"]: entry for entry in wanted}
    for name, link in config.links.items():
        if config.links.get(link.get("controller", ""), {}).get("type") == "bond":
            if any(stated.get(name, {}).get(family, {}).get("enabled") for family in FAMILIES):
                raise NmstateError(f"Interface {name} cannot have IP enabled as it is attached to a controller")
            _drop_addresses(link)
            link["mtu"] = config.links[link["controller"]]["mtu"]


def _check_link(config: Config, entry: Json) -> None:
    name, link = entry["name"], config.links[entry["name"]]
    low, high = link.get("min-mtu", 68), link.get("max-mtu", 65535)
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
