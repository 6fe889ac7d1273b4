"""Compares what a policy asks with what a node reports."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.documents import unknown_keys
from .comparable import comparable
from .ip import DISABLED, IpSettings, is_host_address
from .link import Difference, Link
from .links.registry import outlives_profile, type_named
from .naming import resolved
from .sections.registry import KNOWN_PARTS, SECTIONS
from .state import OVS_DATAPATH, NetState
from .stated import NOT_VERIFIED, not_verified, says_something, stated_differences

NO_LEASE = "no-dhcp-lease"

_FIELDS = {"mtu": "MTU", "parent": "parent", "vlan_id": "VLAN id", "mode": "mode", "mac": "MAC"}


def differences(desired: NetState, current: NetState) -> list[Difference]:
    return [difference for difference in comparison(desired, current) if difference.code != NOT_VERIFIED]


def comparison(desired: NetState, current: NetState) -> list[Difference]:
    """Return the differences, and what the report cannot show."""
    desired = resolved(desired, current)
    found: list[Difference] = []
    for link in desired.links():
        reported = current.counterpart(link)
        found += _link_comparison(link, reported)
        if link.ports is not None:
            found += _surplus_ports(link.name, link.ports, reported, current)
    for section in SECTIONS:
        found += section.differences(desired, current)
    return found + [not_verified(str(part)) for part in desired.document if part not in KNOWN_PARTS]


def would_change(desired: Link, current: Link | None) -> bool:
    """Return whether applying the state would change the node. A lease that has yet to come does not count."""
    return any(difference.code != NO_LEASE for difference in link_differences(desired, current))


def link_differences(desired: Link, current: Link | None) -> Iterator[Difference]:
    return (difference for difference in _link_comparison(desired, current) if difference.code != NOT_VERIFIED)


def _link_comparison(desired: Link, current: Link | None) -> Iterator[Difference]:
    if desired.absent:
        if current and not outlives_profile(current):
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
    yield from _field_differences(desired, current)
    yield from _port_differences(desired, current)
    link_type = type_named(current.type)
    yield from link_type.differences(desired, current)
    if link_type.reports_addresses:
        for family, settings in desired.ip.items():
            yield from _ip_differences(name, family, settings, current.ip.get(family, DISABLED))
    # A report is unpacked only for an entry that states more than the rules above know.
    asked = comparable(desired.entry, link_type)
    if asked and says_something(asked):
        asked = unknown_keys(asked, _families_without_dhcp(desired, current))
        yield from stated_differences(name, asked, comparable(current.entry, link_type))


def _field_differences(desired: Link, current: Link) -> Iterator[Difference]:
    for field, label in _FIELDS.items():
        asked, reported = getattr(desired, field), getattr(current, field)
        if None not in (asked, reported) and asked != reported:
            yield Difference(f"{desired.name} has {label} {reported}, not {asked}")


def _families_without_dhcp(desired: Link, current: Link) -> list[str]:
    """Return the families in which DHCP is asked for and is off. That is then the only difference reported."""
    asking = [family for family, settings in desired.ip.items() if settings.dynamic]
    return [family for family in asking if not current.ip.get(family, DISABLED).dynamic]


def _surplus_ports(
    owner: str, ports: tuple[str, ...], reported: Link | None, current: NetState
) -> Iterator[Difference]:
    """Cables that a bridge or VRF was not given. A workload's veth, tap or patch port is none."""
    if reported is None or type_named(reported.type).aggregates_ports:
        return
    for name in reported.ports or ():
        if name not in ports and _is_cable(current.interfaces.get(name)):
            yield Difference(f"{owner} has the port {name}, which the policy does not list", surplus_port=name)


def _is_cable(link: Link | None) -> bool:
    if link is None or link.state == "ignore" or link.peer:
        return False
    link_type = type_named(link.type)
    return link_type.is_nic or link_type.aggregates_ports or link.parent is not None


def _controller_differences(desired: Link, current: Link) -> Iterator[Difference]:
    if desired.controller in (None, OVS_DATAPATH, current.controller or ""):
        return
    where = f"in {current.controller}" if current.controller else "not attached"
    right = f", but belongs in {desired.controller}" if desired.controller else ""
    yield Difference(f"{desired.name} is {where}{right}")


def _port_differences(desired: Link, current: Link) -> Iterator[Difference]:
    if desired.ports is None:
        return
    asked, reported = set(desired.ports), set(current.ports or ())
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
        # A floating address is another tool's. The policy's record tells which addresses were once its own.
        for address in sorted(candidate for candidate in reported - asked if not is_host_address(candidate)):
            yield Difference(f"{name} still has {address}")
