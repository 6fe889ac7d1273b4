"""Reads the output of the kernel and of FRR."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from .._base.addresses import canonical_ip, parsed_subnet
from .._base.documents import Json, dicts_at, dig, number


class Port(NamedTuple):
    name: str
    carrier: bool
    aggregator: str
    partner: str  # empty where none has answered


class Bond(NamedTuple):
    is_lacp: bool
    aggregator: str
    ports: list[Port]


class Prefixes(NamedTuple):
    state: str
    sent: int


class Offer(NamedTuple):
    """An EVPN route, by what decides whether it is imported."""

    vni: int | None
    route_targets: frozenset[str]


def _field(label: str, text: str) -> str:
    found = re.search(rf"^\s*{label}: (.*)$", text, re.MULTILINE)
    return found[1].strip() if found else ""


def bond(text: str) -> Bond:
    """/proc/net/bonding/<name>, as root sees it."""
    head, *sections = re.split(r"^Slave Interface: ", text, flags=re.MULTILINE)
    ports = []
    for section in sections:
        partner = _field("system mac address", section.partition("details partner lacp pdu")[2])
        if not partner.strip("0:"):
            partner = ""
        is_up = _field("MII Status", section) == "up"
        ports.append(Port(section.split()[0], is_up, _field("Aggregator ID", section), partner))
    return Bond("802.3ad" in _field("Bonding Mode", head), _field("Aggregator ID", head), ports)


def loaded(text: str) -> Any:
    """Parse vtysh's JSON. vtysh may print a warning before it, and prints nothing if it has no data."""
    start = re.search(r"^\s*[\[{]", text, re.MULTILINE)
    return json.JSONDecoder().raw_decode(text[start.start() :].lstrip())[0] if start else {}


def prefixes(text: str) -> dict[str, Prefixes]:
    """Parse `show bgp vrf <name> summary json` into prefix counts by peer. A peer counts in its own IP family."""
    summary = loaded(text)
    return {
        canonical_ip(address): Prefixes(peer.get("state", ""), peer.get("pfxSnt", 0))
        for family, is_ipv6 in (("ipv4Unicast", False), ("ipv6Unicast", True))
        for address, peer in (dig(summary, family, "peers") or {}).items()
        if (":" in address) == is_ipv6
    }


def has_prefix_outside(text: str, own: Collection[str]) -> bool:
    """Return whether `show bgp ...

    neighbors <peer> routes json` has a prefix outside `own`. A peer with nothing to offer still echoes the tenant's own
    prefixes.
    """
    return any(not _is_inside(prefix, own) for prefix in loaded(text).get("routes", {}))


def has_route_out(text: str, own: Collection[str]) -> bool:
    """Return whether `ip -json route show vrf <name>` has a route that leaves `own`, by a next hop on a device that is
    not OVN's.
    """
    listed = dicts_at({"routes": loaded(text)}, "routes")
    routes = [route for route in listed if not _is_inside(route.get("dst", ""), own)]
    hops = (hop for route in routes for hop in dicts_at(route, "nexthops") or [route])
    return any(
        ("gateway" in hop or "via" in hop) and not str(hop.get("dev")).startswith(("ovn-k8s-", "br-ex")) for hop in hops
    )


def _is_inside(destination: str, subnets: Collection[str]) -> bool:
    inner = parsed_subnet(destination)
    return inner is not None and any(
        outer and inner[0] in outer and inner[-1] in outer for outer in map(parsed_subnet, subnets)
    )


def remote_vteps(text: str) -> dict[int, int]:
    """Parse `show evpn vni json` into the number of remote VTEPs for each VNI. An L3 VNI reports none."""
    listed = loaded(text).items()
    return {int(vni): number(entry.get("numRemoteVteps")) or 0 for vni, entry in listed if str(vni).isdecimal()}


def offers(text: str) -> set[Offer]:
    """Parse `show bgp l2vpn evpn route detail type <type> json`, whose nesting differs between FRR versions."""
    return set(map(_offer, _paths(loaded(text))))


def _offer(path: Json) -> Offer:
    vni, _slash, _second = str(path.get("vni") or dig(path, "pmsi", "label") or "").partition("/")
    route_targets = re.findall(r"RT:(\S+)", dig(path, "extendedCommunity", "string") or "")
    return Offer(number(vni), frozenset(route_targets))


def _paths(value: Any) -> Iterator[Json]:
    if isinstance(value, dict) and "extendedCommunity" in value:
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item)
