"""Every type of link. A host network builds its links in this order."""

from __future__ import annotations

from ..._base.documents import Json
from . import bond, dummy, ethernet, linux_bridge, ovs, stacked, vlan, vrf
from .base import LinkType

LINK_TYPES: tuple[LinkType, ...] = (
    ethernet.ETHERNET,
    bond.BOND,
    vlan.VLAN,
    vrf.VRF,
    dummy.DUMMY,
    linux_bridge.LINUX_BRIDGE,
    ovs.OVS_BRIDGE,
    ovs.OVS_INTERFACE,
    *stacked.STACKED,
)

_UNTYPED = {"", "unknown", "other"}
_UNKNOWN = LinkType()
_BY_NAME = {link_type.name: link_type for link_type in LINK_TYPES}
_BY_SECTION = {link_type.section: link_type for link_type in reversed(LINK_TYPES) if link_type.section}
_DEFINING_SECTIONS = frozenset(section for section, link_type in _BY_SECTION.items() if not link_type.is_nic)


def type_named(name: str) -> LinkType:
    return _BY_NAME.get(name, _UNKNOWN)


def is_same_type(first: str, second: str) -> bool:
    if first == second or first in _UNTYPED or second in _UNTYPED:
        return True
    return first in type_named(second).aliases or second in type_named(first).aliases


def types_in(entry: Json) -> list[LinkType]:
    """Those whose section the entry has. An edit of a link that is there need not state its type."""
    own = type_named(str(entry.get("type")))
    return [own if key == own.section else _BY_SECTION[key] for key in entry if key in _BY_SECTION]


def defines(entry: Json) -> bool:
    """Whether the entry makes a virtual interface."""
    if entry.get("state") == "absent":
        return False
    return type_named(str(entry.get("type"))).is_made_by_type or not _DEFINING_SECTIONS.isdisjoint(entry)
