"""Whether a node has come back as it should."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._schema.bonds import LACP
from .host_facts import BRIDGE, HostFacts


def problems_with(expected: dict[str, Any], facts: HostFacts) -> Iterator[str]:
    bridge = facts.links.get(BRIDGE)
    if bridge is None:
        yield "br-ex does not exist"
        return
    if facts.uplink != expected["uplink"]:
        yield f"br-ex is on {facts.uplink or 'nothing'}, not on {expected['uplink']}"
    for label, want, have in (("MAC", expected["mac"], bridge.mac), ("MTU", expected["mtu"], bridge.mtu)):
        if want != have:
            yield f"br-ex has {label} {have}, not {want}"
    held = {*bridge.addresses, *(address.split("/")[0] for address in bridge.addresses)}
    yield from (f"br-ex lacks {address}" for address in expected["addresses"] if address not in held)
    for family in sorted(set(expected["default_routes"]) - set(facts.default_routes)):
        yield f"br-ex has no {family} default route"
    if expected["bond"]:
        yield from _bond_problems(expected["bond"], facts)


def _bond_problems(expected: dict[str, Any], facts: HostFacts) -> Iterator[str]:
    name = expected["name"]
    bond = facts.links.get(name)
    if bond is None or bond.mode != expected["mode"]:
        yield f"{name} is not a bond in mode {expected['mode']}"
        return
    ports = {link.name: link for link in facts.ports_of(name)}
    yield from (f"{port} is still in {name}" for port in ports if port not in expected["ports"])
    for port in expected["ports"]:
        if port not in ports:
            yield f"{port} is not in {name}"
        elif not ports[port].carrier:
            yield f"{port} has no carrier"
        elif bond.mode == LACP and not (bond.has_partner and ports[port].aggregator == bond.aggregator):
            yield f"{port} has no LACP partner in the bond's aggregator"
