"""Whether a node has come back as it should."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._schema.bonds import LACP
from .host_facts import BRIDGE, HostFacts
from .links import Link


def problems_with(expected: dict[str, Any], facts: HostFacts) -> Iterator[str]:
    bridge = facts.links.get(BRIDGE)
    if bridge is None:
        yield "br-ex does not exist"
        return
    if facts.uplink != expected["uplink"]:
        yield f"br-ex is on {facts.uplink or 'nothing'}, not on {expected['uplink']}"
    yield from _bridge_problems(expected, bridge, facts)
    if expected["bond"]:
        yield from _bond_problems(expected["bond"], facts)
        yield from _vlan_problems(expected["uplink"], expected["bond"]["name"], facts)


def _vlan_problems(name: str, bond: str, facts: HostFacts) -> Iterator[str]:
    """Yield the VLAN's problems. A VLAN that keeps its name could also have come up on the old NIC."""
    uplink = facts.links.get(name)
    if uplink and uplink.kind == "vlan" and uplink.parent != bond:
        yield f"{name} is on {uplink.parent}, not on {bond}"


def _bridge_problems(expected: dict[str, Any], bridge: Link, facts: HostFacts) -> Iterator[str]:
    for label, desired, current in (("MAC", expected["mac"], bridge.mac), ("MTU", expected["mtu"], bridge.mtu)):
        if desired != current:
            yield f"br-ex has {label} {current}, not {desired}"
    usable = set(bridge.addresses) - set(bridge.tentative)
    addresses = {*usable, *(address.split("/")[0] for address in usable)}
    yield from (f"br-ex lacks {address}" for address in expected["addresses"] if address not in addresses)
    for family in sorted(set(expected["default_routes"]) - set(facts.default_routes)):
        yield f"br-ex has no {family} default route"


def _bond_problems(expected: dict[str, Any], facts: HostFacts) -> Iterator[str]:
    name = expected["name"]
    bond = facts.links.get(name)
    if bond is None or bond.mode != expected["mode"]:
        yield f"{name} is not a bond in mode {expected['mode']}"
        return
    ports = {link.name: link for link in facts.ports_of(name)}
    yield from (f"{port} is still in {name}" for port in ports if port not in expected["ports"])
    for port in expected["ports"]:
        if port in ports:
            yield from _port_problems(ports[port], bond)
        else:
            yield f"{port} is not in {name}"


def _port_problems(port: Link, bond: Link) -> Iterator[str]:
    if not port.carrier:
        yield f"{port.name} has no carrier"
    elif bond.mode == LACP and not (bond.has_partner and port.aggregator == bond.aggregator):
        yield f"{port.name} has no LACP partner in the bond's aggregator"
