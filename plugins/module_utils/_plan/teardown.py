"""nmstate removes only what is marked absent, so what a policy drops must be stated once more."""

from __future__ import annotations

import copy
from collections.abc import Sequence

from .._model.netstate import FAMILIES, NetState, read_desired, read_route
from .._model.resources import Json, entries

_DEFINING_SECTIONS = ("vlan", "link-aggregation", "bridge", "vrf", "vxlan", "mac-vlan", "mac-vtap", "ipvlan", "veth")
_DEFAULT_MTU = 1500
_ROUTE_KEYS = ("destination", "next-hop-address", "next-hop-interface", "metric", "table-id")


def defines(entry: Json) -> bool:
    """Whether the entry makes a virtual interface, rather than setting up one that is there."""
    return entry.get("type") in ("dummy", "ovs-interface") or any(key in entry for key in _DEFINING_SECTIONS)


def interim_state(before: Json, after: Json, others: Sequence[Json], nodes: Sequence[NetState]) -> Json | None:
    """`after`, and the removal of what `before` declared and neither it nor `others` does. None if there is nothing.

    Given its own output as `before` it returns the same again, which lets a killed run resume.
    """
    kept = [after, *others]
    state = copy.deepcopy(after)
    for entry in entries(before, "interfaces"):
        _undo_interface(entry, state, kept, nodes)
    _undo_routes(before, state, kept)
    return None if state == after else state


def _same_interface(entry: Json, other: Json) -> bool:
    is_bridge = [each.get("type") == "ovs-bridge" for each in (entry, other)]
    return entry.get("name") == other.get("name") and is_bridge[0] == is_bridge[1]


def _undo_interface(entry: Json, state: Json, kept: list[Json], nodes: Sequence[NetState]) -> None:
    successors = [other for each in kept for other in entries(each, "interfaces") if _same_interface(entry, other)]
    own = next((other for other in entries(state, "interfaces") if _same_interface(entry, other)), None)
    identity: Json = {key: entry[key] for key in ("name", "type") if key in entry}
    if any(other.get("state") == "absent" for other in successors):
        return
    if entry.get("state") == "absent" or defines(entry):
        if own is None and not any(map(defines, successors)):
            state.setdefault("interfaces", []).append({**identity, "state": "absent"})
            return
    elif own is None and not all(_can_release(str(entry.get("name")), node) for node in nodes):
        return
    resets = _resets(entry, successors, kept, nodes)
    if own is not None:
        own.update(resets)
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
    return next((link.mtu for link in found if link and link.mtu), _DEFAULT_MTU)


def _undo_routes(before: Json, state: Json, kept: list[Json]) -> None:
    still_wanted = {route._replace(absent=False) for each in kept for route in read_desired(each).routes}
    going = {entry.get("name") for entry in entries(state, "interfaces") if entry.get("state") == "absent"}
    for entry in entries(before, "routes", "config"):
        route = read_route(entry)._replace(absent=False)
        if route not in still_wanted and route.interface not in going:
            absent = {**{key: entry[key] for key in _ROUTE_KEYS if key in entry}, "state": "absent"}
            state.setdefault("routes", {}).setdefault("config", []).append(absent)
