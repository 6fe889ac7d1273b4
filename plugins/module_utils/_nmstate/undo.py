"""nmstate removes only what is marked absent, so what a policy drops must be stated once more."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence

from .._base.addresses import DEFAULT_MTU, FAMILIES
from .._base.documents import Json, dicts_at, dig
from .._schema import bonds
from .state import NetState, defines, read_desired, read_route, uses_capture

_ROUTE_KEYS = ("destination", "next-hop-address", "next-hop-interface", "metric", "table-id")
_RULES = ("route-rules", "config")
_MAPPINGS = ("ovn", "bridge-mappings")
# What interim_state can undo; the rest of what is dropped stays on the node.
_UNDONE_SECTIONS = {"interfaces", "routes", "route-rules", "ovn", "description"}
_UNDONE_KEYS = {"name", "type", "state", "mtu", "controller", "ipv4", "ipv6", "vlan", "link-aggregation", "description"}


def removal_state(
    before: Json, after: Json, others: Sequence[Json], nodes: Sequence[NetState], as_given: bool = False
) -> Json | None:
    """`after`, and the removal of what `before` declared and neither it nor `others` does. None if there is nothing.

    Given its own output as `before` it returns the same again, which lets a killed run resume. With `as_given`,
    the entries of `after` are not added to.
    """
    state = copy.deepcopy(after)
    # Parents first, so that a VLAN sees its parent's MTU after the reset.
    for entry in sorted(dicts_at(before, "interfaces"), key=lambda each: "vlan" in each):
        if not uses_capture(entry) and not (as_given and _find(entry, state)):
            _undo_interface(entry, state, [after, *others], nodes)
    _undo_routes(before, state, [after, *others])
    _undo_entries(before, state, [after, *others], _RULES)
    _undo_entries(before, state, [after, *others], _MAPPINGS, "localnet")
    return None if state == after else state


def without_removals(state: Json) -> Json:
    plain = copy.deepcopy(state)
    for path in (("interfaces",), ("routes", "config"), _RULES, _MAPPINGS):
        if isinstance(listed := dig(plain, *path), list):
            listed[:] = [entry for entry in listed if dig(entry, "state") != "absent"]
    return plain


def not_undone(before: Json, after: Json) -> Iterator[str]:
    """Dropped settings whose earlier value is not known, so that they cannot be undone."""
    yield from (section for section in before if section not in after and section not in _UNDONE_SECTIONS)
    for entry in dicts_at(before, "interfaces"):
        successor = _find(entry, after)
        if entry.get("state") != "absent" and (successor or not defines(entry)):
            dropped = set(entry) - set(successor or ()) - _UNDONE_KEYS
            yield from (f"{key} of {entry.get('name')}" for key in sorted(dropped))


def _find(entry: Json, state: Json) -> Json | None:
    def identity(each: Json) -> tuple[object, bool]:
        return each.get("name"), each.get("type") == "ovs-bridge"

    return next((other for other in dicts_at(state, "interfaces") if identity(other) == identity(entry)), None)


def _undo_interface(entry: Json, state: Json, kept: list[Json], nodes: Sequence[NetState]) -> None:
    successors = [found for each in kept if (found := _find(entry, each))]
    own = _find(entry, state)
    identity: Json = {key: entry[key] for key in ("name", "type") if key in entry}
    if any(other.get("state") == "absent" for other in successors):
        return
    if entry.get("state") == "absent" or defines(entry):
        if own is None and not any(map(defines, successors)):
            state.setdefault("interfaces", []).append({**identity, "state": "absent"})
            return
    elif own is None and not all(_can_release(str(entry.get("name")), node) for node in nodes):
        return
    resets = _resets(entry, successors, [state, *kept[1:]], nodes)
    if own is not None:
        own.update(resets)
        _reset_bond_options(entry, own)
    elif resets:
        state.setdefault("interfaces", []).append({**identity, "state": "up", **resets})


def _can_release(name: str, node: NetState) -> bool:
    """Naming a NIC that is gone would fail the policy, and one that has joined a bond or bridge is no longer ours."""
    interface = node.interfaces.get(name)
    return interface is not None and (not interface.controller or bool(node.vrf_of(name)))


def _resets(entry: Json, successors: list[Json], kept: list[Json], nodes: Sequence[NetState]) -> Json:
    dropped = {key for key in entry if not any(key in other for other in successors)}
    states = [read_desired(each) for each in kept]
    resets: Json = {}
    if not any(entry.get("name") in (link.ports or ()) for each in states for link in each.links()):
        resets.update({family: {"enabled": False} for family in FAMILIES if family in dropped})
        if "controller" in dropped:
            resets["controller"] = ""
    if "mtu" in dropped and any(map(defines, successors)):
        resets["mtu"] = _natural_mtu(read_desired({"interfaces": successors}), [*states, *nodes])
    return resets


def _natural_mtu(successors: NetState, states: list[NetState]) -> int:
    """A VLAN that states no MTU has its parent's."""
    parent = next((link.parent for link in successors.links() if link.parent), "")
    found = (state.interfaces.get(parent) for state in states)
    return next((link.mtu for link in found if link and link.mtu), DEFAULT_MTU)


def _reset_bond_options(entry: Json, own: Json) -> None:
    """A change of mode discards the options by itself. Otherwise nmstate keeps those that are not restated."""
    before, after = entry.get("link-aggregation"), own.get("link-aggregation")
    if isinstance(before, dict) and isinstance(after, dict) and before.get("mode") == after.get("mode"):
        for name in before.get("options") or {}:
            if name in bonds.OPTIONS and name not in bonds.KEYFILE_ONLY:
                reset = bonds.for_nmstate({name: bonds.OPTIONS[name].default})
                after.setdefault("options", {}).setdefault(name, reset[name])


def _undo_routes(before: Json, state: Json, kept: list[Json]) -> None:
    still_wanted = {route._replace(absent=False) for each in kept for route in read_desired(each).routes}
    going = {entry.get("name") for entry in dicts_at(state, "interfaces") if entry.get("state") == "absent"}
    for entry in dicts_at(before, "routes", "config"):
        route = read_route(entry)._replace(absent=False)
        if route not in still_wanted and route.interface not in going and not uses_capture(entry):
            absent = {**{key: entry[key] for key in _ROUTE_KEYS if key in entry}, "state": "absent"}
            state.setdefault("routes", {}).setdefault("config", []).append(absent)


def _undo_entries(before: Json, state: Json, kept: list[Json], path: tuple[str, str], key: str = "") -> None:
    def identity(entry: Json) -> Json:
        return {name: value for name, value in entry.items() if (name == key if key else name != "state")}

    still_wanted = [identity(entry) for each in kept for entry in dicts_at(each, *path)]
    for entry in dicts_at(before, *path):
        if identity(entry) not in still_wanted and not uses_capture(entry):
            state.setdefault(path[0], {}).setdefault(path[1], []).append({**identity(entry), "state": "absent"})
