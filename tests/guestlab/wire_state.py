"""What `ip -json` says of the guest's kernel, in the form of a NodeNetworkState. No I/O."""

from __future__ import annotations

import ipaddress
import json
from dataclasses import dataclass, field

from lab.kube import Json

from . import site

COMMAND = "ip -j -d address; ip -j -d -4 route show table all; ip -j -d -6 route show table all"
_TYPES = {"veth": "ethernet", "bridge": "linux-bridge", "openvswitch": "ovs-interface"}
_BOND_OPTIONS = {"ad_lacp_rate": "lacp_rate"} | {
    name: name for name in ("miimon", "updelay", "downdelay", "xmit_hash_policy", "min_links", "primary", "ad_select")
}
_HIDDEN = (site.MANAGEMENT, "ovs-system")
_STATIC = ("boot", "static")
_TABLES = {"main": 254, "default": 253, "local": 255}


@dataclass
class Kernel:
    links: dict[str, Json] = field(default_factory=dict)
    static_routes: list[Json] = field(default_factory=list)
    routes: list[Json] = field(default_factory=list)  # as in nmstate, never connected or BGP routes


def read(output: str) -> Kernel:
    links, *tables = map(json.loads, output.splitlines())
    kernel = Kernel({link["ifname"]: _link(link, links) for link in links if link["ifname"] not in _HIDDEN})
    for routes, anywhere in zip(tables, ("0.0.0.0", "::")):
        for route in routes:
            if route.get("dev") in kernel.links and route["type"] == "unicast":
                if route["protocol"] in (*_STATIC, "dhcp", "ra"):
                    kernel.routes.append(_route(route, anywhere))
                if route["protocol"] in _STATIC:
                    kernel.static_routes.append(_route(route, anywhere))
    return kernel


def _link(link: Json, everyone: list[Json]) -> Json:
    name, info = link["ifname"], link.get("linkinfo", {})
    kind, data = info.get("info_kind", "loopback" if name == "lo" else "ethernet"), info.get("info_data", {})
    report = {
        "name": name,
        "type": _TYPES.get(kind, kind),
        "state": "up" if "UP" in link["flags"] else "down",
        "mtu": link["mtu"],
        "mac-address": link["address"].upper(),
        "ipv4": _addresses(link, "inet"),
        "ipv6": _addresses(link, "inet6"),
    }
    if link.get("max_mtu"):
        report.update({"min-mtu": link["min_mtu"], "max-mtu": link["max_mtu"]})
    if master := link.get("master"):
        report["controller"] = "br-ex" if master == "ovs-system" else master
    if name.startswith(("ovn-k8s-", "ovl2-")):
        report.update(type="ovs-interface", state="ignore")
    ports = sorted(other["ifname"] for other in everyone if other.get("master") == name)
    if kind == "bond":
        options = {ours: data[theirs] for theirs, ours in _BOND_OPTIONS.items() if theirs in data}
        report["link-aggregation"] = {"mode": data["mode"], "options": options, "port": ports}
    elif kind == "vlan":
        report["vlan"] = {"base-iface": link["link"], "id": data["id"]}
    elif kind == "vrf":
        report["vrf"] = {"route-table-id": data["table"], "port": ports}
    elif kind == "bridge":
        report["bridge"] = {"port": [{"name": port} for port in ports]}
    return report


def _addresses(link: Json, family: str) -> Json:
    held = [entry for entry in link["addr_info"] if entry["family"] == family]
    if not held:
        return {"enabled": False}
    listed = [{"ip": entry["local"], "prefix-length": entry["prefixlen"]} for entry in held]
    return {"enabled": True, "dhcp": any(entry.get("dynamic") for entry in held), "address": listed}


def _route(route: Json, anywhere: str) -> Json:
    return {
        "destination": str(ipaddress.ip_network(f"{anywhere}/0" if route["dst"] == "default" else route["dst"])),
        "next-hop-address": route.get("gateway", anywhere),
        "next-hop-interface": route["dev"],
        "table-id": _TABLES.get(route["table"]) or int(route["table"]),
        **({"metric": route["metric"]} if "metric" in route else {}),
    }
