"""nmstate removes only what is marked absent, so what a policy drops must be stated once more."""

from __future__ import annotations

import copy
from typing import NamedTuple

from .._base.documents import Json, dicts_at, dig
from .original import joined
from .resolver_copies import delete_profiles_with_copies
from .sections.base import Section, is_absent
from .sections.registry import LISTED_SECTIONS
from .settings import copy_settings, overlaps, paths, plain_settings
from .state import read_desired
from .undo_links import Edit, LinkUndo


class Undone(NamedTuple):
    state: Json  # `after`, and what undoes the rest
    original: Json  # with what `state` restates of others', so that it is never taken for ours
    staying: list[str]  # dropped settings whose earlier value is not known


def undo(edit: Edit) -> Undone:
    """Takes back what `before` declared and neither `after` nor `others` does.

    Given its own output as `before` it does the same again, which lets a killed run resume.
    """
    state = copy.deepcopy(edit.after)
    staying = LinkUndo(edit, state).run() + _undo_plain_settings(edit, state)
    delete_profiles_with_copies(edit, state)
    original = edit.original
    for section in LISTED_SECTIONS:
        original = joined(original, _undo_entries(section, edit, state))
    return Undone(state, original, staying)


def without_removals(state: Json) -> Json:
    plain = copy.deepcopy(state)
    for path in (("interfaces",), *(section.path for section in LISTED_SECTIONS)):
        if isinstance(listed := dig(plain, *path), list):
            listed[:] = [entry for entry in listed if not is_absent(entry)]
    return plain


def _undo_plain_settings(edit: Edit, state: Json) -> list[str]:
    kept = [path for document in edit.kept for path in plain_settings(document)]
    dropped = [path for path in plain_settings(edit.before) if not overlaps(path, kept)]
    copy_settings(edit.original, dropped, state)
    restored = paths(state)
    return [".".join(path) for path in dropped if not overlaps(path, restored)]


def _undo_entries(section: Section, edit: Edit, state: Json) -> Json:
    """Returns the entries of others that had to be restated, as a document."""
    had = dicts_at(edit.original, *section.path)
    given = [
        entry for entry in section.known_entries(edit.before) if is_absent(entry) or not section.is_among(entry, had)
    ]
    removals = section.removals({section.path[0]: {section.path[1]: given}}, state, edit.kept)
    returning = _returning(section, edit, had, removals, state)
    spared = [
        entry for entry in _entries_also_removed(section, edit, removals) if not section.is_among(entry, returning)
    ]
    spared = [entry for entry in spared if section.can_hold(entry, state, [])]
    if entries := section.merged(removals, returning + spared):
        state.setdefault(section.path[0], {}).setdefault(section.path[1], []).extend(entries)
    return {section.path[0]: {section.path[1]: spared}}


def _returning(section: Section, edit: Edit, had: list[Json], removals: list[Json], state: Json) -> list[Json]:
    """Return the original entries that the node lacks or is about to lose, and that no remaining entry displaces."""
    if not had:
        return []
    kept = [read_desired(document) for document in edit.kept]
    reported = [section.reported(node) for node in edit.nodes]
    returning = []
    for entry in had:
        is_there = all(section.is_among(entry, entries) for entries in reported)
        is_safe = is_there and not section.is_removed(entry, removals)
        is_displaced = any(section.displaces(document, entry) for document in kept)
        if not (is_safe or is_displaced) and section.can_hold(entry, state, edit.nodes):
            returning.append(entry)
    return returning


def _entries_also_removed(section: Section, edit: Edit, removals: list[Json]) -> list[Json]:
    """Return the entries that a removal would also delete, because each omitted key is a wildcard.

    Restating them keeps them.
    """
    if not removals:
        return []
    ours = [*section.known_entries(edit.before), *section.known_entries(edit.after)]
    found = [entry for node in edit.nodes[:1] for entry in section.reported(node)]
    reached = [entry for entry in found if section.is_removed(entry, removals)]
    had = dicts_at(edit.original, *section.path)
    return [entry for entry in reached if entry in had or not section.is_among(entry, ours)]
