"""A node's state from before a change, as a state that nmstate can apply."""

from __future__ import annotations

from .._base.documents import Json
from .ip import ip_section
from .link import Link
from .links.registry import type_named
from .sections.registry import SECTIONS
from .state import NetState


def earlier_state(desired: list[NetState], before: NetState) -> Json:
    """For everything that `desired` names: what the node had, or `absent` where it had nothing."""
    entries = (_restored(link, before) for link in _affected(desired, before))
    interfaces = [entry for entry in entries if entry]
    state: Json = {"interfaces": interfaces} if interfaces else {}
    for section in SECTIONS:
        if restored := section.restore(desired, before):
            state[section.path[0]] = {section.path[1]: restored}
    return state


def _affected(desired: list[NetState], before: NetState) -> list[Link]:
    """The links that are named, and the ports that they have or had."""
    links = {link.name: link for state in desired for link in state.links()}
    for name, link in list(links.items()):
        for version in filter(None, (link, before.find(name))):
            for port in version.ports or ():
                links.setdefault(port, Link(port))
    return list(links.values())


def _restored(desired: Link, before: NetState) -> Json | None:
    current = before.counterpart(desired)
    if current:
        return None if current.state == "ignore" else _entry(current, desired, before)
    if not desired.is_defined:
        return None
    link_type = {"type": desired.type} if desired.type else {}
    return {"name": desired.name, **link_type, "state": "absent"}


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
        entry.update({family: ip_section(family, settings) for family, settings in current.ip.items()})
    return entry
