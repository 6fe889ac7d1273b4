"""A document as single statements, so that two documents can be compared however each is spelt."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._base.addresses import FAMILIES, canonical_ip, parsed_subnet
from .._base.documents import Json, dicts_at, dig, truth, unknown_keys, without_empty
from .ip import without_idle_keys
from .link import Link
from .links.base import PORT_LISTS
from .links.registry import type_named
from .route import MAIN_TABLE, read_route
from .sections.base import is_absent
from .sections.registry import LISTED_SECTIONS
from .state import read_link

Path = tuple[str, ...]
Statements = dict[Path, object]

_ITEM_KEYS = ("name", "id", "localnet")
_HOP_KEYS = ("destination", "next-hop-address", "next-hop-interface", "table-id", "vrf-name", "state")


def unkept(old: Statements, new: Sequence[Statements]) -> list[Path]:
    """Return the statements of `old` that none of `new` makes."""
    return [path for path, value in old.items() if not any(path in other and other[path] == value for other in new)]


def under(prefix: str, statements: Mapping[Path, object]) -> Statements:
    return {(prefix, *path): value for path, value in statements.items()}


def statements_of(value: Any) -> Statements:
    """Return the statements in a value. A list of mappings is a set of things, and any other list is one value."""
    found: Statements = {}
    if isinstance(value, dict) and value:
        for key, item in value.items():
            found.update(under(str(key), statements_of(item)))
    elif items := dicts_at(value):
        for item in items:
            if not is_absent(item):
                found.update(_item_statements(item))
    elif value is not None:
        found[()] = _canonical(value)
    return found


def _item_statements(item: Json) -> Statements:
    key = next((key for key in _ITEM_KEYS if key in item), None)
    if key is None:
        return {(_in_words(item),): True}
    rest = unknown_keys(item, (key,))
    return under(str(item[key]), {(): True, **(statements_of(rest) if rest else {})})


def _in_words(item: Json) -> str:
    words = (f"{key} {_canonical(item[key])}" for key in sorted(item, key=str))
    return f"({', '.join(words)})"


def _canonical(value: Any) -> object:
    """Return the value in one spelling. nmstate reads "9000" as 9000 and "false" as false."""
    if isinstance(value, list):
        return tuple(map(_canonical, value))
    if isinstance(value, dict):
        return _in_words(value)
    text = str(value)
    if text.lower() in ("true", "false"):
        return text.lower()
    if "/" in text:
        return str(parsed_subnet(text) or text)
    return canonical_ip(text).lower() if ":" in text else text


def state_statements(document: Json) -> Statements:
    """Return what a desired state gives a node. Its removals and descriptions give nothing."""
    rest = unknown_keys(respelt(document), ("interfaces", "routes", "description"))
    found = statements_of(rest) if rest else {}
    entries = [entry for entry in dicts_at(document, "interfaces") if not is_absent(entry)]
    ports = _bond_ports(entries)
    for entry in entries:
        # A bond's port has no addresses, whether its entry says so or not.
        settings = unknown_keys(entry, FAMILIES) if entry.get("name") in ports else entry
        found.update(under(str(entry.get("name")), link_statements(settings)))
    for entry in dicts_at(document, "routes", "config"):
        found.update(_route_statements(entry))
    return found


def respelt(document: Json) -> Json:
    """Return the document with each entry spelt as the variables would spell it, and with no empty list."""
    found = dict(document)
    for section in LISTED_SECTIONS:
        outer, inner = section.path
        if document.get(outer) in ({}, {inner: []}, {inner: None}):
            del found[outer]
        elif entries := dicts_at(document, outer, inner):
            exported = [(section.export(entry, {}), entry) for entry in entries]
            spelt = [section.build(values, {}) if values else entry for values, entry in exported]
            found[outer] = {**document[outer], inner: spelt}
    return found


def _bond_ports(entries: list[Json]) -> set[str]:
    return {port for link in map(read_link, entries) if link.mode for port in link.ports or ()}


def link_statements(entry: Json) -> Statements:
    link = read_link(entry)
    settings = {"state": "up", **unknown_keys(entry, ("name", "description"))}
    link_type = type_named(link.type)
    if not link_type.is_kernel_device:
        settings = unknown_keys(settings, ("mtu", *FAMILIES))  # nmstate ignores them
    if isinstance(settings.get(link_type.section), dict):
        settings[link_type.section] = link_type.canonical(settings[link_type.section])
    found = dict(_without_port_lists(_in_one_spelling(settings, link)))
    if link.ports is not None:
        found["ports",] = frozenset(link.ports)
    return found


def _in_one_spelling(given: Json, link: Link) -> Json:
    settings = dict(given)
    for key, section in given.items():
        if key in FAMILIES and isinstance(section, dict):
            settings[key] = _ip_settings(section)
        elif link.mode and dig(section, "mode") is not None:
            settings[key] = without_empty({**section, "mode": link.mode, "options": link.options})
    return settings


def _without_port_lists(settings: Json) -> Iterator[tuple[Path, object]]:
    """Yield the settings without the port lists, which have several names in nmstate and no meaningful order.

    Each port's own settings stay.
    """
    for path, value in statements_of(settings).items():
        if len(path) < 2 or path[1] not in PORT_LISTS:
            yield path, value
        elif len(path) > 3:
            yield (path[0], PORT_LISTS[0], *path[2:]), value


def _ip_settings(section: Json) -> Json:
    if not truth(section.get("enabled", True)):
        return {"enabled": False}
    addresses = sorted(_in_words(address) for address in dicts_at(section, "address"))
    return without_empty({**without_idle_keys(section), "address": addresses})


def _route_statements(entry: Json) -> Statements:
    route = read_route(entry)
    if route.absent:
        return {}
    table = route.vrf or (None if route.table == MAIN_TABLE else route.table)
    settings = without_empty({**unknown_keys(entry, _HOP_KEYS), "metric": route.metric})
    name = f"{route} in table {table}" if table else str(route)
    return under(name, {(): True, **(statements_of(settings) if settings else {})})
