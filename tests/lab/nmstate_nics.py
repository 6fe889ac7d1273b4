"""How nmstate finds a NIC that an entry does not call by its kernel name, and the SR-IOV functions that it makes."""

from __future__ import annotations

from .kube import Json
from .nmstate_schema import NmstateError

Links = dict[str, Json]


def set_functions(links: Links, entries: list[Json]) -> None:
    """A count is applied before all else, so that the same state can use the functions."""
    for entry in entries:
        count = entry.get("ethernet", {}).get("sr-iov", {}).get("total-vfs")
        if count is None or entry["name"] not in links:
            continue
        nic, wanted = entry["name"], [f"{entry['name']}v{index}" for index in range(int(count))]
        for name in [name for name in links if name.startswith(f"{nic}v") and name not in wanted]:
            del links[name]
        for name in wanted:
            blank = {"ipv4": {"enabled": False}, "ipv6": {"enabled": False}}
            links.setdefault(name, {"name": name, "type": "ethernet", "state": "down", "mtu": 1500, **blank})


def report_functions(nic: str, sriov: Json) -> list[Json]:
    """Every function is listed, whichever were stated."""
    stated = {int(function["id"]): function for function in sriov.get("vfs", [])}
    return [
        {"spoof-check": True, "trust": False, **stated.get(index, {}), "id": index, "iface-name": f"{nic}v{index}"}
        for index in range(int(sriov.get("total-vfs", 0)))
    ]


def identify(links: Links, entries: list[Json]) -> None:
    """The entry's name becomes that of its profile."""
    for entry in entries:
        key = entry.get("identifier", "name")
        if key != "name" and entry.get("state") != "absent":
            entry.update({"name": _holder(links, entry, key), "profile-name": entry["name"]})
            del entry[key]


def _holder(links: Links, entry: Json, key: str) -> str:
    for held in (f"permanent-{key}", key):
        for name, link in links.items():
            if entry.get("type", link["type"]) == link["type"] and link.get(held, "").upper() == entry[key].upper():
                return name
    raise NmstateError(f"Desired interface {entry['name']} has `identifier: {key}`, but no interface is holding it")


def use_kernel_names(links: Links, entries: list[Json], routes: list[Json]) -> None:
    profiles = {link["profile-name"]: link["name"] for link in (*links.values(), *entries) if "profile-name" in link}

    def kernel(name: str) -> str:
        if name.startswith("sriov:"):
            return "{1}v{2}".format(*name.split(":"))
        return name if name in links else profiles.get(name, name)

    for entry in entries:
        entry["name"] = kernel(entry["name"])
        for section in (value for value in entry.values() if isinstance(value, dict)):
            if section.get("base-iface"):
                section["base-iface"] = kernel(section["base-iface"])
            if isinstance(ports := section.get("port"), list):
                ports[:] = [
                    kernel(port) if isinstance(port, str) else {**port, "name": kernel(port["name"])} for port in ports
                ]
    for route in routes:
        if "next-hop-interface" in route:
            route["next-hop-interface"] = kernel(route["next-hop-interface"])
