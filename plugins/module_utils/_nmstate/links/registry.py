"""Every type of link. A host network builds its links in this order."""

from __future__ import annotations

from ..._base.documents import Json
from ..link import Link
from . import bond, dummy, ethernet, hsr, infiniband, ipsec, linux_bridge, loopback, ovs, stacked, veth, vlan, vrf
from .base import LinkType

LINK_TYPES: tuple[LinkType, ...] = (
    ethernet.ETHERNET,
    infiniband.INFINIBAND,
    bond.BOND,
    vlan.VLAN,
    vrf.VRF,
    dummy.DUMMY,
    linux_bridge.LINUX_BRIDGE,
    ovs.OVS_BRIDGE,
    ovs.OVS_INTERFACE,
    ipsec.IPSEC,
    loopback.LOOPBACK,
    hsr.HSR,
    veth.VETH,
    *stacked.STACKED,
)

_UNTYPED = {"", "unknown", "other"}
_UNKNOWN = LinkType()
_BY_NAME = {link_type.name: link_type for link_type in LINK_TYPES}
_BY_SECTION = {link_type.section: link_type for link_type in reversed(LINK_TYPES) if link_type.section}
_SECTION_ALIASES = {alias: link_type.section for link_type in LINK_TYPES for alias in link_type.section_aliases}
_DEFINING_SECTIONS = {
    *_SECTION_ALIASES,
    *(section for section, link_type in _BY_SECTION.items() if not link_type.is_nic),
}
# Besides these, a type that has no file is taken for a virtual one of a newer nmstate.
_KNOWN = {*_BY_NAME, *_UNTYPED, "tun", "xfrm"}


def type_named(name: str) -> LinkType:
    return _BY_NAME.get(name, _UNKNOWN)


def is_same_type(first: str, second: str) -> bool:
    if first == second or first in _UNTYPED or second in _UNTYPED:
        return True
    return first in type_named(second).aliases or second in type_named(first).aliases


def types_in(entry: Json) -> list[LinkType]:
    """Return the types whose section the entry has. An edit of an existing interface need not state its type."""
    own = type_named(str(entry.get("type")))
    return [own if key == own.section else _BY_SECTION[key] for key in entry if key in _BY_SECTION]


def defines(entry: Json) -> bool:
    """Return whether the entry makes a virtual interface."""
    if entry.get("state") in ("absent", "ignore"):
        return False
    name = str(entry.get("type") or "")
    if name not in _KNOWN or type_named(name).is_made_by_type or not _DEFINING_SECTIONS.isdisjoint(entry):
        return True
    own = type_named(name)
    return own.section in entry and own.makes(entry[own.section])


def with_usual_sections(entry: Json) -> Json:
    if _SECTION_ALIASES.keys().isdisjoint(entry):
        return entry
    return {_SECTION_ALIASES.get(key, key): value for key, value in entry.items()}


def outlives_profile(link: Link) -> bool:
    return type_named(link.type).outlives_profile(link)
