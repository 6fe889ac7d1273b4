"""What a node had before a policy first stated it, as a state document of just those settings.

A link's entry has a `state` if the link itself was there. What is not in the document was made by the policy, or is
not known.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import NamedTuple

from .._base.addresses import FAMILIES
from .._base.documents import Json, dicts_at, frozen, without_empty
from .link import Link
from .links.registry import type_named
from .restore import reported_ip, reported_sections
from .sections.base import Section, is_absent
from .sections.registry import LISTED_SECTIONS
from .settings import (
    LinkId,
    Path,
    claims,
    copy_settings,
    entries_by_link,
    link_id,
    link_settings,
    overlaps,
    plain_settings,
    put,
    reported_link,
)
from .state import NetState, read_desired, read_link

_WHOLE: Path = ()
UNDECIDED = (
    "unknown"  # the `state` of a link that was there when the record began, but that a lost policy may have made
)


class Predecessor(NamedTuple):
    """A policy of ours that has reached the node."""

    document: Json
    original: Json


def original_state(wanted: Json, node: NetState, predecessors: Sequence[Predecessor]) -> Json:
    """Return the node's original state for all that `wanted` states.

    The node's report is used only for what no predecessor has stated.
    """
    earlier = [
        ({**_going(predecessor.document), **claims(predecessor.document)}, entries_by_link(predecessor.original))
        for predecessor in predecessors
    ]
    links = (_original_link(entry, node, _earlier_link(key, earlier)) for key, entry in claims(wanted).items())
    state = without_empty({"interfaces": list(filter(None, links))})
    _add_plain_settings(wanted, node, predecessors, state)
    desired = read_desired(wanted)
    for section in LISTED_SECTIONS:
        inherited = [entry for entry in _inherited(section, predecessors) if section.reaches(desired, entry)]
        reported = [entry for entry in section.reported(node) if section.reaches(desired, entry)]
        if entries := inherited + _untouched(section, reported, predecessors):
            put(state, section.path, _unique(entries))
    return state


def undecided_state(declared: Json, node: NetState) -> Json:
    """Return the record for a node that already has `declared`, from a policy whose own record is lost."""
    state = original_state(declared, node, [])
    made = read_desired(declared).made()
    for entry in dicts_at(state, "interfaces"):
        if entry["name"] in made:
            entry["state"] = UNDECIDED
    return state


def _add_plain_settings(wanted: Json, node: NetState, predecessors: Sequence[Predecessor], state: Json) -> None:
    stated = plain_settings(wanted)
    for predecessor in predecessors:
        copy_settings(
            predecessor.original,
            [path for path in plain_settings(predecessor.original) if overlaps(path, stated)],
            state,
        )
    taken = [path for predecessor in predecessors for path in plain_settings(predecessor.document)]
    copy_settings(reported_sections(node), [path for path in stated if not overlaps(path, taken)], state)


def _inherited(section: Section, predecessors: Sequence[Predecessor]) -> list[Json]:
    return [entry for predecessor in predecessors for entry in dicts_at(predecessor.original, *section.path)]


def _untouched(section: Section, entries: list[Json], predecessors: Sequence[Predecessor]) -> list[Json]:
    """Return the entries that no predecessor has stated or affected."""
    for predecessor in predecessors:
        if not entries:
            break
        declared = read_desired(predecessor.document)
        entries = [entry for entry in entries if not section.reaches(declared, entry)]
    return entries


def joined(first: Json, second: Json) -> Json:
    """Two originals of one node as one."""
    state = copy.deepcopy(first)
    copy_settings(second, plain_settings(second), state)
    links = entries_by_link(state)
    for entry in dicts_at(second, "interfaces"):
        if own := links.get(link_id(entry)):
            copy_settings(entry, link_settings(entry), own)
        else:
            state.setdefault("interfaces", []).append(entry)
            links[link_id(entry)] = entry
    for section in LISTED_SECTIONS:
        if entries := dicts_at(second, *section.path):
            state[section.path[0]] = {section.path[1]: _unique(dicts_at(first, *section.path) + entries)}
    return state


def links_alone(original: Json) -> Json:
    """Which links were there, without their settings."""
    found = [entry for entry in dicts_at(original, "interfaces") if "state" in entry]
    return without_empty({"interfaces": [{key: entry[key] for key in ("name", "type", "state")} for entry in found]})


def _unique(entries: list[Json]) -> list[Json]:
    return list({frozen(entry): entry for entry in entries}.values())


class _EarlierLink(NamedTuple):
    is_claimed: bool
    stated: list[Path]
    originals: list[Json]


def _going(document: Json) -> dict[LinkId, Json]:
    """Return the interfaces under removal. One that a failed removal has left on the node is still ours."""
    return {link_id(entry): entry for entry in dicts_at(document, "interfaces") if is_absent(entry)}


def _earlier_link(key: LinkId, earlier: list[tuple[dict[LinkId, Json], dict[LinkId, Json]]]) -> _EarlierLink:
    claiming = [(claimed[key], original) for claimed, original in earlier if key in claimed]
    stated = [
        path for entry, _original in claiming for path in ([_WHOLE] if is_absent(entry) else link_settings(entry))
    ]
    originals = [original[key] for _entry, original in claiming if key in original]
    return _EarlierLink(bool(claiming), stated, originals)


def _original_link(entry: Json, node: NetState, earlier: _EarlierLink) -> Json:
    current = reported_link(entry, node)
    if current is None or current.state == "ignore":
        return earlier.originals[0] if earlier.originals else {}
    original: Json = {}
    for inherited in earlier.originals:
        copy_settings(inherited, [(key,) for key in inherited if key in entry or key == "state"], original)
    if not earlier.is_claimed:
        original["state"] = current.state
    _add_reported(entry, current, node, earlier.stated, original)
    return {"name": entry.get("name"), "type": current.type, **original} if original else {}


def _add_reported(entry: Json, current: Link, node: NetState, taken: list[Path], original: Json) -> None:
    link_type = type_named(current.type)
    # Keys that depend on each other are noted together, when the first of them is stated.
    wholes: Json = {family: reported_ip(current, family) for family in FAMILIES}
    wholes.update(mtu=current.mtu, controller=current.controller or "")
    wholes[link_type.section] = link_type.restore(current, read_link(entry), node)
    if "state" in original:
        copy_settings(wholes, [(key,) for key in entry if not overlaps((key,), taken)], original)
    settled = {*FAMILIES, "mtu", "controller", link_type.section if link_type.can_undo else ""}
    fresh = [path for path in link_settings(entry) if not overlaps(path, taken) and path[0] not in settled]
    copy_settings(current.entry, fresh, original)
