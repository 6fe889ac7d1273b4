"""Gives a policy's NICs the names that one node's kernel has for them.

An entry can pick its NIC by MAC or PCI address, and a NIC also goes by its profile's name, by an alternative name or as
`sriov:NIC:NUMBER`. Checks and comparisons take resolved states, so they know kernel names alone.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._base.documents import Json, unknown_keys
from .link import Link, Selector
from .links.registry import is_same_type, type_named
from .state import NetState, read_desired, read_link

_REFERENCES = {
    *("base-iface", "controller", "copy-mac-from", "primary", "port1", "port2", "interlink"),
    *("next-hop-interface", "iif", "port", "ports", "slaves", "ports-config"),
}


def resolved(desired: NetState, current: NetState) -> NetState:
    """Return the state with kernel names, or `desired` itself if it has no others.

    An entry whose NIC the node lacks keeps its `selector`.
    """
    if not (current.aliases or desired.selecting):
        return desired
    return resolved_together([desired], current)[0]


def resolved_together(states: Sequence[NetState], current: NetState) -> list[NetState]:
    """Resolve several states together, because one policy may use the name that another gives to a NIC."""
    picked = {link.name: kernel_name(link, current) for state in states for link in state.selecting}
    aliases = {**current.aliases, **{name: nic for name, nic in picked.items() if nic and not current.find(name)}}
    return [_resolved(state, current, aliases) for state in states]


def kernel_name(link: Link, current: NetState) -> str | None:
    """Return the interface that an entry means, if the node has it."""
    if link.selector and (nic := _selected(link, link.selector, current)):
        return nic
    if link.selector and not link.absent:
        return None
    return link.name if current.find(link.name) else current.aliases.get(link.name)


def _selected(link: Link, selector: Selector, current: NetState) -> str | None:
    nics = [nic for nic in current.interfaces.values() if type_named(nic.type).is_nic]
    entries = [nic.entry for nic in nics if is_same_type(link.type, nic.type)]
    # The ports of a bond all have the bond's MAC, so the permanent one comes first.
    for key in (f"permanent-{selector.key}", selector.key):
        for entry in entries:
            if str(entry.get(key)).upper() == selector.value.upper():
                return str(entry["name"])
    return None


def _resolved(state: NetState, current: NetState, aliases: Mapping[str, str]) -> NetState:
    if not state.selecting and (not aliases or state.mentioned.isdisjoint(aliases)):
        return state
    made = {link.name for link in state.links() if link.is_defined}
    names = {alias: name for alias, name in aliases.items() if alias not in made}
    document = _renamed(state.document, names)
    if isinstance(document.get("interfaces"), list):
        document["interfaces"] = [_named_entry(entry, current, names) for entry in document["interfaces"]]
    return read_desired(document)


def _named_entry(entry: Any, current: NetState, names: Mapping[str, str]) -> Any:
    if not isinstance(entry, dict):
        return entry
    link = read_link(entry)
    if link.selector is None:
        return {**entry, "name": names.get(link.name, link.name)}
    nic = kernel_name(link, current)
    # The keys that selected the NIC are not settings of it.
    return {**unknown_keys(entry, ("identifier", link.selector.key)), "name": nic} if nic else entry


def _renamed(document: Json, names: Mapping[str, str]) -> Json:
    return {key: _renamed_value(value, names, key in _REFERENCES) for key, value in document.items()}


def _renamed_value(value: Any, names: Mapping[str, str], is_reference: bool) -> Any:
    if isinstance(value, list):
        return [_renamed_value(item, names, is_reference) for item in value]
    if isinstance(value, dict):
        renamed = _renamed(value, names)
        if is_reference and "name" in value:
            renamed["name"] = _renamed_value(value["name"], names, is_reference)
        return renamed
    return names.get(value, value) if is_reference and isinstance(value, str) else value
