"""Compares what a policy asks with what a node reports."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .state import MAIN_TABLE, IpSettings, Link, NetState, Route

NO_LEASE = "no-dhcp-lease"


class Difference(NamedTuple):
    text: str
    code: str = "node-state-differs"


def differences(desired: NetState, current: NetState) -> list[Difference]:
    found = [each for wanted in desired.links() for each in link_differences(wanted, current.counterpart(wanted))]
    found += [each for route in desired.routes for each in _route_differences(route, desired, current)]
    if desired.resolvers and not set(desired.resolvers) <= set(current.resolvers or ()):
        found.append(Difference(f"the resolvers are {', '.join(current.resolvers or ['none'])}"))
    for name, bridge in desired.bridge_mappings.items():
        if current.bridge_mappings.get(name) != bridge:
            found.append(Difference(f"localnet {name} maps to {current.bridge_mappings.get(name) or 'nothing'}"))
    return found


def link_differences(wanted: Link, actual: Link | None) -> Iterator[Difference]:
    name = wanted.name
    if wanted.absent:
        # A NIC outlives its profile.
        if actual and actual.type != "ethernet":
            yield Difference(f"{name} is still there")
        return
    if wanted.state != "up":
        return
    if actual is None:
        yield Difference(f"{name} is missing")
        return
    if actual.state == "down":
        yield Difference(f"{name} is down")
    if wanted.controller is not None and wanted.controller != (actual.controller or ""):
        where = f"in {actual.controller}" if actual.controller else "not attached"
        yield Difference(f"{name} is {where}" + (f", but belongs in {wanted.controller}" if wanted.controller else ""))
    for label, field in (
        ("MTU", "mtu"),
        ("parent", "parent"),
        ("VLAN id", "vlan_id"),
        ("mode", "mode"),
        ("MAC", "mac"),
    ):
        want, have = getattr(wanted, field), getattr(actual, field)
        if None not in (want, have) and want != have:
            yield Difference(f"{name} has {label} {have}, not {want}")
    yield from _port_differences(wanted, actual)
    for option, value in wanted.options.items():
        if option in actual.options and actual.options[option] != value:
            yield Difference(f"{name} has {option} {actual.options[option]}, not {value}")
    for family, settings in wanted.ip.items():
        yield from _ip_differences(name, family, settings, actual.ip.get(family, IpSettings(False, False, ())))


def _port_differences(wanted: Link, actual: Link) -> Iterator[Difference]:
    if wanted.ports is None:
        return
    # OVN adds ports of its own to bridges and VRFs.
    surplus = set(actual.ports or ()) - set(wanted.ports) if actual.type == "bond" else set()
    if surplus or set(wanted.ports) - set(actual.ports or ()):
        yield Difference(f"{wanted.name} has the ports {', '.join(sorted(actual.ports or ['none']))}")


def _ip_differences(name: str, family: str, wanted: IpSettings, actual: IpSettings) -> Iterator[Difference]:
    held = set(actual.addresses or ())
    if wanted.dynamic:
        if actual.dynamic is False:
            yield Difference(f"{name} does not ask for a dynamic {family} address")
        elif not held:
            yield Difference(f"{name} has got no {family} address", NO_LEASE)
    elif wanted.dynamic is False and actual.dynamic:
        yield Difference(f"{name} asks for a dynamic {family} address")
    elif wanted.addresses is not None:
        for address in sorted(set(wanted.addresses) - held):
            yield Difference(f"{name} lacks {address}")
        for address in sorted(held - set(wanted.addresses)) if not actual.dynamic else ():
            yield Difference(f"{name} still has {address}")


def _route_differences(route: Route, desired: NetState, current: NetState) -> Iterator[Difference]:
    if route.absent:
        yield from _leftover_routes(route, desired, current)
        return
    table = current.table_for(route)
    tables = {each.table or MAIN_TABLE for each in current.routes if route.covers(each)}
    if not tables:
        yield Difference(f"{route} is missing")
    elif strays := ", ".join(map(str, current.stray_tables(route))):
        vrf = route.vrf or current.vrf_of(route.interface)
        yield Difference(f"{route} is in table {strays}, but VRF {vrf} has table {table}", "route-not-in-vrf-table")
    elif table and table not in tables:
        yield Difference(f"{route} is not in table {table}")


def _leftover_routes(absent: Route, desired: NetState, current: NetState) -> Iterator[Difference]:
    restated = [each for each in desired.routes if not each.absent]
    table = current.table_for(absent) if absent.vrf else absent.table
    for each in filter(absent.covers, current.routes):
        if table in (None, each.table) and not any(other.covers(each) for other in restated):
            yield Difference(f"{each} is still there")
