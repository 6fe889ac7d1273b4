"""A state document as the single settings that it states, each under its path of keys."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from .._base.addresses import FAMILIES
from .._base.documents import Json, dicts_at, dig, unknown_keys
from .._base.masking import masked
from .link import Link
from .links.registry import type_named, types_in
from .naming import kernel_name
from .sections.base import is_absent, uses_capture
from .sections.registry import LISTED_SECTIONS
from .state import NetState, read_link

Path = tuple[str, ...]
LinkId = tuple[str, bool]

# These keys identify the interface of an entry, and are not settings of it.
_NAMING_KEYS = ("name", "type", "state", "identifier", "profile-name")
_NO_PLAIN_SECTIONS = ("interfaces", "description", *(section.path[0] for section in LISTED_SECTIONS))


def link_id(entry: Json) -> LinkId:
    return str(entry.get("name")), type_named(str(entry.get("type"))).is_kernel_device


def find_entry(entry: Json, state: Json) -> Json | None:
    """Return the entry of `state` for the same link."""
    return next((other for other in dicts_at(state, "interfaces") if link_id(other) == link_id(entry)), None)


def entries_by_link(state: Json) -> dict[LinkId, Json]:
    """Index the entries for many look-ups, each of which gives the same as `find_entry`."""
    return {link_id(entry): entry for entry in reversed(dicts_at(state, "interfaces"))}


def naming_keys(entry: Json) -> Json:
    """Return the keys that identify the entry's interface."""
    picking = ("identifier", str(entry.get("identifier"))) if read_link(entry).selector else ()
    return {key: entry[key] for key in ("name", "type", *picking) if key in entry}


def reported_link(entry: Json, node: NetState) -> Link | None:
    link = read_link(entry)
    return node.counterpart(replace(link, name=kernel_name(link, node) or ""))


def claims(document: Json) -> dict[LinkId, Json]:
    """Return the entries of the interfaces that a document sets up.

    The settings that a port loses to its controller count as stated too.
    """
    entries = [entry for entry in dicts_at(document, "interfaces") if not (is_absent(entry) or uses_capture(entry))]
    found = {link_id(entry): entry for entry in entries}
    for entry in entries:
        for port in _implied_ports(entry):
            found[link_id(port)] = {**port, **found.get(link_id(port), {})}
    return found


def _implied_ports(entry: Json) -> Iterator[Json]:
    for link_type in types_in(entry):
        if link_type.routes_its_ports:
            continue
        taken = (*FAMILIES, "mtu") if link_type.aggregates_ports else FAMILIES
        for port in read_link(entry).ports or ():
            yield {"name": port, **dict.fromkeys(taken)}


def link_settings(entry: Json) -> list[Path]:
    return paths(unknown_keys(entry, (*_NAMING_KEYS, str(entry.get("identifier")))))


def plain_settings(document: Json) -> list[Path]:
    """Return the settings outside the lists of interfaces, routes, rules and mappings, such as DNS."""
    return paths(unknown_keys(document, _NO_PLAIN_SECTIONS))


def paths(document: Json) -> list[Path]:
    """Return the path of each setting. A list is one setting, and so is an empty mapping."""
    found: list[Path] = []
    for key, value in document.items():
        inner = paths(value) if isinstance(value, dict) else []
        found += [(key, *path) for path in inner] or [(key,)]
    return found


def overlaps(path: Path, others: Iterable[Path]) -> bool:
    return any(path[: len(other)] == other[: len(path)] for other in others)


def put(document: Json, path: Path, value: Any) -> None:
    """Sets a value that the document does not have yet."""
    for key in path[:-1]:
        document = document.setdefault(key, {})
        if not isinstance(document, dict):
            return
    document.setdefault(path[-1], copy.deepcopy(value))


def copy_settings(source: Json, wanted: Iterable[Path], target: Json) -> None:
    """Copy the settings that `source` has and `target` lacks.

    A secret is never copied, because a node reports a mask instead.
    """
    for path in wanted:
        value = dig(source, *path)
        if value not in (None, {}) and masked({path[-1]: value}) == {path[-1]: value}:
            put(target, path, value)
