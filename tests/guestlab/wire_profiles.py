"""nmstate's model of a node, as NetworkManager keyfiles. The translation is the lab's own, not nmstate's. No I/O."""

from __future__ import annotations

import uuid

from lab.kube import Json
from lab.nmstate_merge import FAMILIES, Config, route_family
from lab.nmstate_schema import NmstateError

# In the order in which they can come up.
TYPES = ("vrf", "bond", "ethernet", "dummy", "vlan")


def keyfiles(config: Config, names: set[str]) -> dict[str, str]:
    """The profile of each of `names` that exists and is up, controllers and parents first."""
    links = [link for name, link in sorted(config.links.items()) if name in names and link["state"] == "up"]
    for link in links:
        if link["type"] not in TYPES:
            raise NmstateError(f"The guest lab cannot make {link['name']}, of type {link['type']}", "NotImplemented")
    links.sort(key=lambda link: TYPES.index(link["type"]))
    return {link["name"]: _text(_sections(config, link)) for link in links}


def _sections(config: Config, link: Json) -> dict[str, Json]:
    name, kind = link["name"], link["type"]
    connection = {"id": name, "uuid": uuid.uuid5(uuid.NAMESPACE_URL, name), "type": kind, "interface-name": name}
    sections: dict[str, Json] = {"connection": connection, "ethernet": {"mtu": link["mtu"]}}
    if kind == "bond":
        bond = link["link-aggregation"]
        connection["autoconnect-ports"] = 1
        sections["bond"] = {"mode": bond["mode"], **bond.get("options", {})}
    elif kind == "vlan":
        sections["vlan"] = {"parent": link["vlan"]["base-iface"], "id": link["vlan"]["id"]}
    elif kind == "vrf":
        sections["vrf"] = {"table": link["vrf"]["route-table-id"]}
    if controller := link.get("controller"):
        # A controller that is missing from the model is a VRF that OVN has yet to bring back.
        connection.update({"controller": controller, "port-type": config.links.get(controller, {}).get("type", "vrf")})
    if connection.get("port-type") != "bond":
        sections.update({family: _addressing(config, link, family) for family in FAMILIES})
    return sections


def _addressing(config: Config, link: Json, family: str) -> Json:
    settings = link[family]
    if not settings["enabled"]:
        return {"method": "disabled"}
    addresses = [each for each in settings.get("address", []) if not each["ip"].startswith("fe80")]
    without_addresses = "link-local" if family == "ipv6" else "disabled"
    dynamic = settings.get("dhcp") or settings.get("autoconf")
    keys: Json = {"method": "auto" if dynamic else "manual" if addresses else without_addresses}
    for number, address in enumerate(addresses, 1):
        keys[f"address{number}"] = f"{address['ip']}/{address['prefix-length']}"
    routes = [
        each for each in config.routes if (each["next-hop-interface"], route_family(each)) == (link["name"], family)
    ]
    for number, route in enumerate(routes, 1):
        via = route.get("next-hop-address") or ("::" if family == "ipv6" else "0.0.0.0")
        keys[f"route{number}"] = f"{route['destination']},{via}" + (f",{route['metric']}" if "metric" in route else "")
        if "table-id" in route:
            keys[f"route{number}_options"] = f"table={route['table-id']}"
    return keys


def _text(sections: dict[str, Json]) -> str:
    return "".join(
        f"[{name}]\n"
        + "".join(f"{key}={int(value) if isinstance(value, bool) else value}\n" for key, value in keys.items())
        for name, keys in sections.items()
    )
