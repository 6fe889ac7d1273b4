"""A node's state from before a change, as a state that nmstate can apply."""

from __future__ import annotations

import marshal
from collections.abc import Sequence
from dataclasses import replace

from .._base.addresses import DEFAULT_MTU, FAMILIES, Address
from .._base.documents import Json, dicts_at
from .ip import DISABLED, ip_section, is_host_address, read_ip
from .link import Link
from .links.base import LinkType
from .links.registry import type_named
from .naming import resolved_together
from .sections.base import is_absent
from .sections.registry import LISTED_SECTIONS, SECTIONS
from .settings import Path, copy_settings, link_settings, plain_settings
from .state import NetState


def earlier_state(desired: list[NetState], before: NetState, declared: Sequence[Json] = ()) -> Json:
    """Return, for everything that `desired` names, what the node had, or `absent` if it had nothing.

    `declared` are the earlier policies, which tell what a node does not report.
    """
    desired = resolved_together(desired, before)
    before = with_unreported(before, declared)
    entries = (_restored(link, before) for link in _affected(desired, before))
    interfaces = [entry for entry in entries if entry]
    state: Json = {"interfaces": interfaces} if interfaces else {}
    for section in SECTIONS:
        if restored := section.restore(desired, before):
            state[section.path[0]] = {section.path[1]: restored}
    stated = [path for state in desired for path in plain_settings(state.document)]
    copy_settings(reported_sections(before), stated, state)
    return state


def reported_sections(node: NetState) -> Json:
    report = node.report
    for section in SECTIONS:
        section.complete(report)
    return report


def reported_ip(link: Link, family: str) -> Json:
    """Return the reported IP settings as nmstate can apply them.

    Neither a lease nor a floating address becomes a static address.
    """
    settings = link.ip.get(family, DISABLED)
    if not settings.enabled:
        return ip_section(family, settings)
    reported = link.entry[family]
    addresses = _static_addresses(reported, bool(settings.dynamic))
    static = ip_section(family, settings._replace(dynamic=False, addresses=addresses))
    if not settings.dynamic:
        return static
    keys = {key: value for key, value in reported.items() if key.startswith(("auto-", "dhcp-"))}
    return {**(static if addresses else {}), **ip_section(family, settings), **keys}


def _static_addresses(section: Json, is_dynamic: bool) -> tuple[Address, ...]:
    """Return the static addresses. A /32 or /128 counts as floating, unless the interface has no other kind."""
    lasting = [
        address for address in dicts_at(section, "address") if address.get("valid-life-time", "forever") == "forever"
    ]
    addresses = read_ip({"address": lasting}).addresses or ()
    on_subnets = tuple(address for address in addresses if not is_host_address(address))
    return on_subnets if on_subnets or is_dynamic else addresses


def with_unreported(node: NetState, declared: Sequence[Json]) -> NetState:
    report = node.report
    for section in LISTED_SECTIONS:
        if not section.is_reported:
            entries = [entry for document in declared for entry in section.known_entries(document)]
            report[section.path[0]] = {section.path[1]: [entry for entry in entries if not is_absent(entry)]}
    return replace(node, packed=marshal.dumps(report))


def _affected(desired: list[NetState], before: NetState) -> list[Link]:
    """Return the links that are named, and the ports that they have or had."""
    links = {link.name: link for state in desired for link in state.links()}
    for name, link in list(links.items()):
        for version in filter(None, (link, before.find(name))):
            for port in version.ports or ():
                links.setdefault(port, Link(port))
    return list(links.values())


def _restored(desired: Link, before: NetState) -> Json | None:
    current = before.counterpart(desired)
    if current and _has_no_profile(current):
        return {"name": current.name, "type": current.type, "state": "absent"}
    if current:
        return None if current.state == "ignore" else _entry(current, desired, before)
    if not desired.is_defined:
        return None
    link_type = {"type": desired.type} if desired.type else {}
    return {"name": desired.name, **link_type, "state": "absent"}


def _has_no_profile(link: Link) -> bool:
    """Return whether the NIC has no profile.

    Such a NIC is reported as down despite its carrier, and `state: down` would leave our profile behind.
    """
    is_idle = type_named(link.type).is_nic and link.state == "down" and "identifier" not in link.entry
    return is_idle and not (link.controller or link.parent) and link.mtu == DEFAULT_MTU


def _entry(current: Link, desired: Link, before: NetState) -> Json:
    link_type = type_named(current.type)
    entry: Json = {"name": current.name, "type": current.type, "state": current.state}
    if current.mtu:
        entry["mtu"] = current.mtu
    if desired.controller is not None or before.vrf_of(current.name):
        entry["controller"] = current.controller or ""
    if section := link_type.restore(current, desired, before):
        entry[link_type.section] = section
    if link_type.is_kernel_device:
        entry.update({family: reported_ip(current, family) for family in current.ip})
    copy_settings(current.entry, _other_settings(desired, link_type), entry)
    return entry


def _other_settings(desired: Link, link_type: LinkType) -> list[Path]:
    """Return the other settings, without those that depend on each other, as a bond's options do on its mode.

    Such settings are restored together.
    """
    settled = (*FAMILIES, link_type.section if link_type.can_undo else "")
    return [path for path in link_settings(desired.entry) if path[0] not in settled]
