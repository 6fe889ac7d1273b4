"""Builds the entries that restore a dropped interface, or a dropped key of one, to the node's original state."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from .._base.addresses import DEFAULT_MTU, FAMILIES
from .._base.documents import Json, dicts_at, dig, without_empty
from .defaults import link_defaults
from .ip import read_ip
from .link import Link
from .links.registry import defines, type_named, types_in
from .restore import reported_ip
from .sections.base import is_absent, uses_capture
from .settings import (
    LinkId,
    Path,
    claims,
    copy_settings,
    entries_by_link,
    link_id,
    link_settings,
    naming_keys,
    overlaps,
    reported_link,
)
from .state import NetState, read_desired, read_link

# These keys do not matter once the interface is up, or are not settings of the node at all.
_HARMLESS = ("description", "wait-ip", "copy-mac-from", "allow-extra-address", "allow-extra-patch-ports")


class Edit(NamedTuple):
    """One policy's change, on nodes that all had `original`."""

    before: Json
    after: Json
    others: Sequence[Json]  # what else will be declared there
    nodes: Sequence[NetState]
    original: Json
    as_given: bool = False  # the entries of `after` are not added to

    @property
    def kept(self) -> list[Json]:
        return [self.after, *self.others]


class LinkUndo:
    """Adds to `state`, link by link."""

    def __init__(self, edit: Edit, state: Json) -> None:
        self._edit = edit
        self._state = state
        self._staying: list[str] = []
        self._own = entries_by_link(state)
        self._kept = [entries_by_link(document) for document in edit.kept]
        self._original = entries_by_link(edit.original)

    def run(self) -> list[str]:
        """Returns the dropped settings that stay."""
        stated = {link_id(entry): entry for entry in dicts_at(self._edit.before, "interfaces")}
        # A port that was only listed is touched only if it is known what it had.
        ports = {key: entry for key, entry in claims(self._edit.before).items() if self._was_there(entry)}
        # Parents first, so that a VLAN sees its parent's MTU after the reset.
        for entry in sorted({**stated, **ports}.values(), key=lambda entry: read_link(entry).vlan_id is not None):
            if not uses_capture(entry):
                self._link(entry)
        return self._staying

    def _link(self, entry: Json) -> None:
        key = link_id(entry)
        successors = [kept[key] for kept in self._kept if key in kept]
        if any(map(is_absent, successors)):
            return
        if own := self._own.get(key):
            self._reset(entry, successors, own)
        else:
            self._drop(entry, successors)

    def _drop(self, entry: Json, successors: list[Json]) -> None:
        is_made = is_absent(entry) or (defines(entry) and not self._was_there(entry))
        if is_made and not any(map(defines, successors)):
            self._add(entry, {"state": "absent"})
        elif is_made or self._can_release(entry):
            self._release(entry, successors)

    def _reset(self, entry: Json, successors: list[Json], own: Json) -> None:
        if not self._edit.as_given:
            self._add_resets(entry, successors, own)
        self._note_staying(entry, successors, own)

    def _release(self, entry: Json, successors: list[Json]) -> None:
        resets = _handed_over(entry, successors)
        self._add_resets(entry, successors, resets)
        self._note_staying(entry, successors, resets)
        if resets and not (self._was_there(entry) and self._is_so_already(entry, resets)):
            self._add({**self._had(entry), **entry}, {"state": "up", **resets})

    def _add(self, entry: Json, settings: Json) -> None:
        self._state.setdefault("interfaces", []).append({**naming_keys(entry), **settings})

    def _had(self, entry: Json) -> Json:
        return self._original.get(link_id(entry), {})

    def _was_there(self, entry: Json) -> bool:
        return "state" in self._had(entry)

    def _is_so_already(self, entry: Json, resets: Json) -> bool:
        """Then the link is left alone, and is not activated again."""
        for node in self._edit.nodes:
            link = reported_link(entry, node)
            if link is None:
                return False
            reported = {**link.entry, **{family: reported_ip(link, family) for family in FAMILIES}}
            link_type = type_named(link.type)
            if link_type.section in resets:
                section = reported.get(link_type.section) or {}
                reported[link_type.section] = _overlaid(section, link_type.restore(link, read_link(resets), node))
            reported["controller"] = link.controller or ""
            if any(dig(reported, *path) != dig(resets, *path) for path in link_settings(resets)):
                return False
        return True

    def _can_release(self, entry: Json) -> bool:
        """Naming a link that is gone would fail the policy, and one that has joined others' bond is not ours."""
        free = {None, "", self._had(entry).get("controller")}
        if self._was_there(entry):
            free.update(str(other.get("name")) for other in dicts_at(self._edit.before, "interfaces"))
        for node in self._edit.nodes:
            link = reported_link(entry, node)
            if link is None or not (link.controller in free or node.vrf_of(link.name) or defines(entry)):
                return False
        return True

    @cached_property
    def _kept_claims(self) -> list[dict[LinkId, Json]]:
        return [claims(document) for document in self._edit.kept]

    def _dropped(self, entry: Json) -> list[Path]:
        """Return the settings that nothing states any more. A key that goes whole is one."""
        key = link_id(entry)
        kept = [path for claimed in self._kept_claims for path in link_settings(claimed.get(key, {}))]
        dropped = [path for path in link_settings(entry) if not overlaps(path, kept)]
        return list(dict.fromkeys(path if overlaps(path[:1], kept) else path[:1] for path in dropped))

    def _dropped_but_active(self, entry: Json, successors: list[Json]) -> list[Path]:
        """Return the dropped settings that would go on acting on the node."""
        replaced = [("controller",)] if "controller" in entry and self._is_port(entry) else []
        return [path for path in self._dropped(entry) if path not in replaced and _has_effect(path, entry, successors)]

    def _add_resets(self, entry: Json, successors: list[Json], resets: Json) -> None:
        had, dropped = self._had(entry), self._dropped_but_active(entry, successors)
        if ("mtu",) in dropped:
            dropped.remove(("mtu",))
            resets.update(without_empty({"mtu": self._mtu(entry, successors)}))
        copy_settings(had, dropped, resets)
        copy_settings(_released(entry, self._edit.nodes), [path for path in dropped if len(path) == 1], resets)
        defaults = link_defaults(str(had.get("type") or entry.get("type")))
        copy_settings(defaults, [path for path in link_settings(entry) if _is_open(path, dropped, resets)], resets)
        self._reset_sections(entry, resets)

    def _reset_sections(self, entry: Json, resets: Json) -> None:
        for link_type in types_in(entry):
            section = resets.get(link_type.section)
            link_type.reset(entry[link_type.section], section)
            for node in self._edit.nodes:
                link = reported_link(entry, node)
                # A change of mode that failed has not discarded the options of the mode before.
                if link and link.mode != read_link(entry).mode and read_link(entry).mode:
                    left = link_type.restore(link, Link(link.name), node)
                    own = dig(self._had(entry), link_type.section, "options") or {}
                    ours = {key: value for key, value in left.get("options", {}).items() if own.get(key) != value}
                    link_type.reset({**left, "options": ours}, section)

    def _note_staying(self, entry: Json, successors: list[Json], resets: Json) -> None:
        settled = [
            *link_settings(resets),
            *((link_type.section,) for link_type in types_in(entry) if link_type.can_undo),
        ]
        for path in self._dropped_but_active(entry, successors):
            if dig(entry, *path) is not None and not overlaps(path, settled):
                self._staying.append(f"{'.'.join(path)} of {entry.get('name')}")

    def _is_port(self, entry: Json) -> bool:
        return any(entry.get("name") in (link.ports or ()) for state in self._declared() for link in state.links())

    def _declared(self) -> list[NetState]:
        return [read_desired(document) for document in (self._state, *self._edit.others)]

    def _mtu(self, entry: Json, successors: list[Json]) -> int | None:
        if mtu := self._had(entry).get("mtu"):
            return None if self._cuts_a_vlan(str(entry.get("name")), mtu) else int(mtu)
        if any(map(defines, successors)):
            return _natural_mtu(successors, [*self._declared(), *self._edit.nodes])
        return None

    def _cuts_a_vlan(self, parent: str, mtu: int) -> bool:
        """Return whether the MTU would make the kernel silently lower a VLAN that stays: one that states more, or is
        not ours.
        """
        declared = [link for state in self._declared() for link in state.links()]
        named = {link.name for link in [*declared, *read_desired(self._edit.before).links()]}
        others = [link for node in self._edit.nodes for link in node.links() if link.name not in named]
        return any(link.parent == parent and (link.mtu or 0) > mtu for link in declared + others)


def _released(entry: Json, nodes: Sequence[NetState]) -> Json:
    reported = reported_link(entry, nodes[0]) if nodes else None
    link_type = type_named(reported.type if reported else str(entry.get("type")))
    return {**{family: link_type.without_addresses(family) for family in FAMILIES}, "controller": ""}


def _handed_over(entry: Json, successors: list[Json]) -> Json:
    """Return the entry for a bond or bridge that another policy takes over.

    Its ports and options are released before they are reset.
    """
    if read_link(entry).ports is None:
        return {}
    stated = {link_type.section: other[link_type.section] for other in successors for link_type in types_in(other)}
    return copy.deepcopy({key: section for key, section in stated.items() if section != entry.get(key)})


def _has_effect(path: Path, entry: Json, successors: list[Json]) -> bool:
    if path[-1] in _HARMLESS:
        return False
    if len(path) == 1:
        return True
    if path[0] in FAMILIES:
        return any(
            _uses(successor[path[0]], path[1]) for successor in successors if isinstance(successor.get(path[0]), dict)
        )
    # Such a type resets its own options, of which some depend on others.
    return not any(path[0] == link_type.section and link_type.can_undo for link_type in types_in(entry))


def _uses(section: Json, key: str) -> bool:
    """Return whether the section still uses the key.

    The keys of a dynamic address go with it, and static addresses go when one is asked for.
    """
    settings = read_ip(section)
    if key == "enabled" or not settings.enabled:
        return False
    if key.startswith(("auto-", "dhcp-")):
        return bool(settings.dynamic)
    return not (key == "address" and settings.dynamic)


def _is_open(path: Path, dropped: list[Path], resets: Json) -> bool:
    """Return whether a dropped setting is yet to get a value. A family that goes whole has its own already."""
    is_settled = path[0] in FAMILIES and path[:1] in dropped
    return overlaps(path, dropped) and not is_settled and dig(resets, *path) is None


def _overlaid(base: Json, top: Json) -> Json:
    merged = copy.deepcopy(top)
    copy_settings(base, link_settings(base), merged)
    return merged


def _natural_mtu(successors: list[Json], states: list[NetState]) -> int:
    """Return the MTU that the interface gets by itself. A VLAN that states no MTU has its parent's."""
    parent = next((link.parent for link in map(read_link, successors) if link.parent), "")
    found = (state.interfaces.get(parent) for state in states)
    return next((link.mtu for link in found if link and link.mtu), DEFAULT_MTU)
