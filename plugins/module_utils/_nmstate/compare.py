"""Compares what a policy asks with what a node reports."""

from __future__ import annotations

from collections.abc import Iterator

from .ip import DISABLED, IpSettings, is_host_address
from .link import Difference, Link
from .links.registry import type_named
from .naming import resolved
from .sections.registry import SECTIONS
from .state import NetState

NO_LEASE = "no-dhcp-lease"

_FIELDS = {"mtu": "MTU", "parent": "parent", "vlan_id": "VLAN id", "mode": "mode", "mac": "MAC"}


def differences(desired: NetState, current: NetState) -> list[Difference]:
    desired = resolved(desired, current)
    found: list[Difference] = []
    for link in desired.links():
        found += link_differences(link, current.counterpart(link))
    for section in SECTIONS:
        found += section.differences(desired, current)
    return found


def would_change(desired: Link, current: Link | None) -> bool:
    """A lease that has yet to come is nothing that applying would change."""
    return any(difference.code != NO_LEASE for difference in link_differences(desired, current))


def link_differences(desired: Link, current: Link | None) -> Iterator[Difference]:
    if desired.absent:
        # A NIC outlives its profile.
        if current and not type_named(current.type).is_nic:
            yield Difference(f"{desired.name} is still there")
    elif desired.state != "up":
        return
    elif desired.selector:
        yield Difference(f"no NIC has {desired.selector}")
    elif current is None:
        yield Difference(f"{desired.name} is missing")
    else:
        yield from _setting_differences(desired, current)


def _setting_differences(desired: Link, current: Link) -> Iterator[Difference]:
    name = desired.name
    if current.state == "down":
        yield Difference(f"{name} is down")
    yield from _controller_differences(desired, current)
    for field, label in _FIELDS.items():
        asked, reported = getattr(desired, field), getattr(current, field)
        if None not in (asked, reported) and asked != reported:
            yield Difference(f"{name} has {label} {reported}, not {asked}")
    yield from _port_differences(desired, current)
    yield from type_named(current.type).differences(desired, current)
    for family, settings in desired.ip.items():
        yield from _ip_differences(name, family, settings, current.ip.get(family, DISABLED))


def _controller_differences(desired: Link, current: Link) -> Iterator[Difference]:
    if desired.controller is None or desired.controller == (current.controller or ""):
        return
    where = f"in {current.controller}" if current.controller else "not attached"
    right = f", but belongs in {desired.controller}" if desired.controller else ""
    yield Difference(f"{desired.name} is {where}{right}")


def _port_differences(desired: Link, current: Link) -> Iterator[Difference]:
    if desired.ports is None:
        return
    asked, reported = set(desired.ports), set(current.ports or ())
    # OVN adds ports of its own to bridges and VRFs.
    has_surplus = type_named(current.type).aggregates_ports and not reported <= asked
    if has_surplus or not asked <= reported:
        yield Difference(f"{desired.name} has the ports {', '.join(sorted(reported or ['none']))}")


def _ip_differences(name: str, family: str, desired: IpSettings, current: IpSettings) -> Iterator[Difference]:
    if desired.dynamic and current.dynamic is False:
        yield Difference(f"{name} does not ask for a dynamic {family} address")
    elif desired.dynamic and not current.addresses:
        yield Difference(f"{name} has got no {family} address", NO_LEASE)
    elif desired.dynamic is False and current.dynamic:
        yield Difference(f"{name} asks for a dynamic {family} address")
    elif not desired.dynamic:
        yield from _address_differences(name, desired, current)


def _address_differences(name: str, desired: IpSettings, current: IpSettings) -> Iterator[Difference]:
    if desired.addresses is None:
        return
    asked, reported = set(desired.addresses), set(current.addresses or ())
    for address in sorted(asked - reported):
        yield Difference(f"{name} lacks {address}")
    if not current.dynamic:
        # One that floats is another tool's. The policy's record tells those that were once its own.
        for address in sorted(each for each in reported - asked if not is_host_address(each)):
            yield Difference(f"{name} still has {address}")
