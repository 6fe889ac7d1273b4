"""nmstate copies a policy's resolvers into the profile of an addressed link, and no report shows it.

While the node has static resolvers, that copy stays, and NetworkManager refuses to switch IP off beside it.
Deleting the profile is the one way that keeps the resolvers.
"""

from __future__ import annotations

from collections.abc import Sequence

from .._base.addresses import DEFAULT_MTU
from .._base.documents import Json, dicts_at, dig
from .links.registry import type_named
from .sections.base import is_absent
from .settings import find_entry, link_settings, naming_keys, reported_link
from .state import NetState, read_desired, read_link
from .undo_links import Edit

_SERVERS = ("dns-resolver", "config", "server")
_WITHOUT_PROFILE: Json = {"mtu": DEFAULT_MTU, "controller": "", "ipv4": {"enabled": False}, "ipv6": {"enabled": False}}


def delete_profiles_with_copies(edit: Edit, state: Json) -> None:
    """Mark absent each released NIC whose profile may contain the DNS servers, and that would lose nothing else with
    its profile.
    """
    if not _keeps_static_resolvers(state, edit.nodes):
        return
    for entry in dicts_at(state, "interfaces"):
        if _is_released(entry, edit) and _may_hold_copy(entry, edit) and _needs_no_profile(entry, edit, state):
            naming = naming_keys(entry)
            entry.clear()
            entry.update(naming, state="absent")


def _keeps_static_resolvers(state: Json, nodes: Sequence[NetState]) -> bool:
    stated = dig(state, *_SERVERS)
    if stated is not None:
        return bool(stated)
    return any(dig(node.resolver_settings, "server") for node in nodes)


def _is_released(entry: Json, edit: Edit) -> bool:
    is_nic = type_named(str(entry.get("type"))).is_nic
    return is_nic and not any(find_entry(entry, kept) for kept in edit.kept)


def _may_hold_copy(entry: Json, edit: Edit) -> bool:
    """Resolvers that an earlier edit dropped leave no trace, so a NIC that had no active profile always counts."""
    earlier = read_link(find_entry(entry, edit.before) or {})
    if not any(settings.enabled for settings in earlier.ip.values()):
        return False
    was_down = dig(find_entry(entry, edit.original), "state") == "down"
    return was_down or dig(edit.before, "dns-resolver") is not None


def _needs_no_profile(entry: Json, edit: Edit, state: Json) -> bool:
    if any(dig(entry, *path) != dig(_WITHOUT_PROFILE, *path) for path in link_settings(entry)):
        return False
    return all(_is_bare(entry, node, [state, *edit.others]) for node in edit.nodes)


def _is_bare(entry: Json, node: NetState, documents: list[Json]) -> bool:
    """Return whether, after `entry`, the NIC has no address, no MTU of its own, and no dependent interface."""
    link = reported_link(entry, node)
    if link is None or link.parent or entry.get("mtu", link.mtu) != DEFAULT_MTU:
        return False
    if any(link.ip[family].enabled for family in link.ip if family not in entry):
        return False
    return not _has_dependent(link.name, node, documents)


def _has_dependent(parent: str, node: NetState, documents: list[Json]) -> bool:
    going = {entry.get("name") for entry in dicts_at(documents[0], "interfaces") if is_absent(entry)}
    states = [node, *map(read_desired, documents)]
    return any(link.parent == parent and link.name not in going for state in states for link in state.links())
