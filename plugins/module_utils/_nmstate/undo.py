"""nmstate removes only what is marked absent, so what a policy drops must be stated once more."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence

from .._base.addresses import DEFAULT_MTU, FAMILIES
from .._base.documents import Json, dicts_at, dig
from .links.registry import LINK_TYPES, defines, type_named, types_in
from .sections.base import is_absent, uses_capture
from .sections.registry import SECTIONS
from .state import NetState, read_desired, read_link

_UNDONE_SECTIONS = {"interfaces", "description", *(section.path[0] for section in SECTIONS if section.can_undo)}
_UNDONE_KEYS = {
    *("name", "type", "state", "mtu", "controller", "description", *FAMILIES),
    *(link_type.section for link_type in LINK_TYPES if link_type.can_undo),
}


def removal_state(
    before: Json, after: Json, others: Sequence[Json], nodes: Sequence[NetState], as_given: bool = False
) -> Json | None:
    """`after`, and the removal of what `before` declared and neither it nor `others` does. None if there is nothing.

    Given its own output as `before` it returns the same again, which lets a killed run resume. With `as_given`,
    the entries of `after` are not added to.
    """
    undo = _Undo(after, others, nodes)
    # Parents first, so that a VLAN sees its parent's MTU after the reset.
    for entry in sorted(dicts_at(before, "interfaces"), key=lambda entry: read_link(entry).vlan_id is not None):
        if not uses_capture(entry) and not (as_given and find_entry(entry, undo.state)):
            undo.link(entry)
    for section in SECTIONS:
        for removal in section.removals(before, undo.state, [after, *others]):
            undo.state.setdefault(section.path[0], {}).setdefault(section.path[1], []).append(removal)
    return None if undo.state == after else undo.state


def without_removals(state: Json) -> Json:
    plain = copy.deepcopy(state)
    for path in (("interfaces",), *(section.path for section in SECTIONS)):
        if isinstance(listed := dig(plain, *path), list):
            listed[:] = [entry for entry in listed if not is_absent(entry)]
    return plain


def not_undone(before: Json, after: Json) -> Iterator[str]:
    """Dropped settings whose earlier value is not known."""
    yield from (section for section in before if section not in after and section not in _UNDONE_SECTIONS)
    for entry in dicts_at(before, "interfaces"):
        successor = find_entry(entry, after)
        if not is_absent(entry) and (successor or not defines(entry)):
            dropped = set(entry) - set(successor or ()) - _UNDONE_KEYS
            yield from (f"{key} of {entry.get('name')}" for key in sorted(dropped))


def find_entry(entry: Json, state: Json) -> Json | None:
    """The entry of `state` for the same link."""
    return next((other for other in dicts_at(state, "interfaces") if _identity(other) == _identity(entry)), None)


def _identity(entry: Json) -> tuple[object, bool]:
    return entry.get("name"), type_named(str(entry.get("type"))).is_kernel_device


class _Undo:
    """Adds to `state`, link by link, what takes a dropped entry or key off the nodes."""

    def __init__(self, after: Json, others: Sequence[Json], nodes: Sequence[NetState]) -> None:
        self.state = copy.deepcopy(after)
        self._after = after
        self._others = others
        self._nodes = nodes

    def link(self, entry: Json) -> None:
        successors = [found for kept in (self._after, *self._others) if (found := find_entry(entry, kept))]
        if any(map(is_absent, successors)):
            return
        if own := find_entry(entry, self.state):
            own.update(self._resets(entry, successors))
            for link_type in types_in(entry):
                link_type.reset(entry[link_type.section], own.get(link_type.section))
        else:
            self._drop(entry, successors)

    def _drop(self, entry: Json, successors: list[Json]) -> None:
        is_virtual = is_absent(entry) or defines(entry)
        if is_virtual and not any(map(defines, successors)):
            self._add(entry, {"state": "absent"})
        elif (is_virtual or self._can_release(str(entry.get("name")))) and (resets := self._resets(entry, successors)):
            self._add(entry, {"state": "up", **resets})

    def _add(self, entry: Json, settings: Json) -> None:
        identity: Json = {key: entry[key] for key in ("name", "type") if key in entry}
        self.state.setdefault("interfaces", []).append({**identity, **settings})

    def _can_release(self, name: str) -> bool:
        """Naming a NIC that is gone would fail the policy, and one that has joined a bond or bridge is not ours."""
        for node in self._nodes:
            link = node.interfaces.get(name)
            if link is None or (link.controller and not node.vrf_of(name)):
                return False
        return True

    def _resets(self, entry: Json, successors: list[Json]) -> Json:
        dropped = set(entry).difference(*successors)
        if dropped.isdisjoint((*FAMILIES, "controller", "mtu")):
            return {}
        declared = [read_desired(document) for document in (self.state, *self._others)]
        resets = {} if _is_port(entry.get("name"), declared) else _releases(dropped)
        if "mtu" in dropped and any(map(defines, successors)):
            resets["mtu"] = _natural_mtu(successors, [*declared, *self._nodes])
        return resets


def _is_port(name: object, states: list[NetState]) -> bool:
    return any(name in (link.ports or ()) for state in states for link in state.links())


def _releases(dropped: set[str]) -> Json:
    resets: Json = {family: {"enabled": False} for family in FAMILIES if family in dropped}
    if "controller" in dropped:
        resets["controller"] = ""
    return resets


def _natural_mtu(successors: list[Json], states: list[NetState]) -> int:
    """A VLAN that states no MTU has its parent's."""
    parent = next((link.parent for link in map(read_link, successors) if link.parent), "")
    found = (state.interfaces.get(parent) for state in states)
    return next((link.mtu for link in found if link and link.mtu), DEFAULT_MTU)
