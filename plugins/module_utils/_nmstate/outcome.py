"""The report that a node will give once a plan has run, as far as it shows what is joined to what."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from .._base.documents import Json, dicts_at
from .link import Link
from .links.linux_bridge import ports_given_a_trunk
from .planned import PlannedState
from .state import NetState

_DEFAULT_TRUNK = {"mode": "trunk", "trunk-tags": [{"id-range": {"min": 2, "max": 4094}}]}


def outcome_of(planned: PlannedState) -> NetState:
    """Return the node's state after the plan.

    An interface that the plan takes down is omitted, like one that it deletes.
    """
    current, links = planned.current, _working_links(planned)
    ports: dict[str, list[str]] = defaultdict(list)
    for link in links.values():
        ports[link.controller or ""].append(link.name)
    state = NetState(routes=current.routes, bridge_mappings=_mappings(planned))
    # The planned links have one entry for an OVS bridge and the internal port of its name.
    for link in (*current.ovs_bridges.values(), *links.values()):
        if link.name in links:
            state.add(_with_ports(link, tuple(ports[link.name])))
    for desired in _written(planned):
        if desired.ports is not None and (link_after := state.counterpart(desired)):
            state.add(replace(link_after, source=_with_default_trunks(desired.entry)))  # for the VLANs of its ports
    return state


def _with_ports(link: Link, ports: tuple[str, ...]) -> Link:
    """Most links stay as they are, and need no copy."""
    return link if ports == (link.ports or ()) else replace(link, ports=ports)


def _with_default_trunks(entry: Json) -> Json:
    """Return the entry with the default trunks that the handler adds."""
    trunked = ports_given_a_trunk(entry)
    if not trunked:
        return entry
    ports = [
        {**port, "vlan": _DEFAULT_TRUNK} if port.get("name") in trunked else port
        for port in dicts_at(entry, "bridge", "port")
    ]
    return {**entry, "bridge": {**entry["bridge"], "port": ports}}


def _written(planned: PlannedState) -> list[Link]:
    return [link for state in planned.written for link in state.links()]


def _working_links(planned: PlannedState) -> dict[str, Link]:
    links = dict(planned.links)
    for desired in _written(planned):
        current = planned.current.counterpart(desired)
        if desired.state == "down" and current and current.state != "down":
            links.pop(desired.name, None)
        elif desired.absent and current and links.get(desired.name) == current:
            links[desired.name] = replace(current, controller=None)  # a NIC stays, without its profile
    raised = {name for link in _written(planned) if link.state == "up" for name in (link.name, *(link.ports or ()))}
    return {name: replace(link, state="up") if name in raised else link for name, link in links.items()}


def _mappings(planned: PlannedState) -> dict[str, str | None]:
    mappings = dict(planned.current.bridge_mappings)
    for state in planned.written:
        mappings.update(state.bridge_mappings)
    return {name: bridge for name, bridge in mappings.items() if bridge}
