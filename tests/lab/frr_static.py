"""The static routes of FRR's staticd, from the raw configuration of FRRConfigurations."""

from __future__ import annotations

import ipaddress
import re
from typing import NamedTuple

from .kube import Json, name_of

_ROUTE = re.compile(r"(ip|ipv6) route (\S+)(?: ([0-9.]+\.\d+|\S*:\S*))? (\S+)(?: (\d+))?(?: onlink)?")


class StaticRoute(NamedTuple):
    vrf: str
    destination: str
    via: str
    interface: str
    distance: int


def raw_text(configs: list[Json]) -> str:
    """frr-k8s appends the snippets by priority, and then by name."""
    raw = {name_of(config): config["spec"]["raw"] for config in configs if "raw" in config.get("spec", {})}
    names = sorted(raw, key=lambda name: (raw[name].get("priority", 0), name))
    return "".join(raw[name].get("rawConfig", "") + "\n" for name in names)


def static_routes(configs: list[Json]) -> list[StaticRoute]:
    """Those in VRFs that can be installed. A next hop that is given twice keeps its last distance."""
    routes, vrf = {}, ""
    for line in map(str.strip, raw_text(configs).splitlines()):
        if line.startswith("vrf ") or line == "exit-vrf":
            vrf = line.partition(" ")[2]
        elif vrf and not line.endswith(" 255") and (found := _ROUTE.fullmatch(line)):
            _command, destination, via, interface, distance = found.groups("")
            route = StaticRoute(vrf, str(ipaddress.ip_network(destination)), via, interface, int(distance or 1))
            routes[route._replace(distance=0)] = route
    return sorted(routes.values())


def vrf_blocks(routes: list[StaticRoute]) -> list[str]:
    """As `show running-config` prints them."""
    lines = []
    for vrf in sorted({route.vrf for route in routes}):
        lines.append(f"vrf {vrf}")
        for route in (route for route in routes if route.vrf == vrf):
            command = "ipv6 route" if ":" in route.destination else "ip route"
            distance = str(route.distance) if route.distance != 1 else ""
            words = (command, route.destination, route.via, route.interface, distance, route.via and "onlink")
            lines.append(" " + " ".join(filter(None, words)))
        lines += ["exit-vrf", "!"]
    return lines
