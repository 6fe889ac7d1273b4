"""What one write changes, in the variables' words. Nodes that differ only in their address get the same text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .._base.addresses import FAMILIES
from .._base.documents import Json, dicts_at, dig, unknown_keys
from .._base.masking import MASK, SECRET_KEYS
from .._nmstate.link import Link
from .._nmstate.links.base import Surroundings
from .._nmstate.links.registry import LINK_TYPES
from .._nmstate.route import read_route
from .._nmstate.sections.registry import SECTIONS
from .._nmstate.state import read_desired
from .._objects import frr
from .._objects import resources as kinds
from .._objects.attachments import config_of
from .._objects.compare import plain_spec
from .._objects.connected_check import checked_peers, has_other_raw_config
from .._objects.resources import ApiKind, Resource
from .._objects.static_routes import VrfRoute, holds_routes, routes_in
from .._objects.supplements import communities_in, originates
from .._plan.changes import RETRY, Change, Plan
from .._readiness.object_types.registry import OBJECT_TYPES

Things = dict[str, dict[str, str]]  # each thing's settings, by its name

_HOST = " address"  # ends the key of a value that is a node's own
_PEER_WORDS = {"toReceive": "receive", "passwordSecret": "password_secret", "bfdProfile": "bfd"}


class Handover:
    """What one object of a plan gives up and another takes on, as in an adoption, neither goes nor comes."""

    def __init__(self, plan: Plan) -> None:
        self._going: dict[tuple[ApiKind, str], Things] = defaultdict(dict)  # by kind and node
        self._coming: dict[tuple[ApiKind, str], Things] = defaultdict(dict)
        changes = [change for change in plan.writes() if change.resource.kind in (kinds.POLICY, kinds.PEERING)]
        if all(change.wanted for change in changes) or not any(change.wanted for change in changes):
            return
        for change in changes:
            side, things = self._coming if change.wanted else self._going, _things(change.resource)
            for place in _places(change):
                side[place].update(things)

    def before_and_after(self, change: Change) -> tuple[Things, Things]:
        before, after = _things(change.stored), _things(change.wanted)
        if change.wanted is None:
            return before, _common(before, [self._coming.get(place, {}) for place in _places(change)], before)
        going = [self._going.get(place, {}) for place in _places(change)]
        return {**_common(after, going, going[0]), **before}, after


def _places(change: Change) -> list[tuple[ApiKind, str]]:
    """A peer is told by its address alone, so only its own network can take it on."""
    if change.resource.kind != kinds.POLICY:
        return [(change.resource.kind, change.network.name)]
    return [(kinds.POLICY, node) for node in change.nodes or [change.resource.node]]


def _common(names: Things, everywhere: list[Things], source: Things) -> Things:
    return {name: source[name] for name in names if all(name in things for things in everywhere)}


def describe(change: Change, handover: Handover) -> list[str]:
    if change.action == RETRY:
        return ["applies the same again"]
    before, after = handover.before_and_after(change)
    lines = [f"removes {name}" for name in before if name not in after]
    for name, settings in after.items():
        if name not in before:
            shown = ", ".join(f"{key} {_shown(key, text)}" for key, text in settings.items() if not key.endswith(_HOST))
            lines.append(f"adds {name}: {shown}" if shown else f"adds {name}")
        elif edits := list(_edits(before[name], settings)):
            lines.append(f"{name}: {', '.join(edits)}")
    if change.recreate:
        lines.append(f"deletes its {change.resource.kind.name} for a moment")
    return lines or [f"{change.action}s a {change.resource.kind.name}"]


def _edits(before: dict[str, str], after: dict[str, str]) -> Iterator[str]:
    for key in {**before, **after}:
        if before.get(key) == after.get(key):
            continue
        if not key.endswith(_HOST):
            yield f"{key} {_shown(key, before.get(key))} -> {_shown(key, after.get(key))}"
        elif before.get(family := key.removesuffix(_HOST)) == after.get(family):
            yield f"another {key}"


def _shown(key: str, text: str | None) -> str:
    if text is None:
        return "unset"
    return MASK if set(key.split(".")) & set(SECRET_KEYS) else text


def _things(resource: Resource | None) -> Things:
    if resource is None:
        return {}
    if resource.kind == kinds.POLICY:
        return _of_policy(plain_spec(resource).get("desiredState") or {})
    if resource.kind == kinds.PEERING:
        return _of_peering(resource)
    noun = OBJECT_TYPES[resource.kind].describe(resource)
    if resource.kind in (kinds.ATTACHMENT, kinds.ADDITIONAL_NETWORK):
        return {noun: _flat(unknown_keys(config_of(resource), ("cniVersion", "name")))}
    if resource.kind == kinds.CUDN:
        namespaces = {"namespaces": resource.spec.get("namespaceSelector")}
        return {noun: {**_flat(resource.spec.get("network")), **_flat(namespaces)}}
    settings = {} if resource.kind == kinds.ADVERTISEMENT else _flat(resource.spec.get("data") or resource.spec)
    return {noun: settings}


def _of_policy(state: Json) -> Things:
    links = list(read_desired(state).links())
    controllers = {port: link for link in links for port in link.ports or ()}
    things = dict(filter(None, (_of_link(link, controllers.get(link.name)) for link in links)))
    for route in map(read_route, dicts_at(state, "routes", "config")):
        via = f" via {route.via}" if route.via else ""
        settings = {"interface": route.interface, "metric": route.metric, "table": route.table}
        things[f"route to {route.destination}{via}"] = _flat(settings)
    rest = unknown_keys(state, ("interfaces", "routes"))
    for section in SECTIONS:
        if section.path[0] in rest:
            things[section.variable] = _flat(dig(rest, *section.path))
    other = unknown_keys(rest, [section.path[0] for section in SECTIONS])
    return {**things, "other settings": _flat(other)} if other else things


def _of_link(link: Link, controller: Link | None) -> tuple[str, dict[str, str]] | None:
    """None for a port that its bond's entry says all about."""
    if link.absent:
        return f"the absence of {link.name}", {}
    surroundings = Surroundings(Link(link.name), True, bool(controller and controller.mode), controller is not None)
    common = {"description": link.entry.get("description"), "controller": link.controller, **_addressing(link)}
    for link_type in LINK_TYPES:
        if (values := link_type.export(link, surroundings)) is None:
            continue
        expressed = ("name", "type", "state", "mtu", *FAMILIES, *common, *link_type.expressed_keys(values))
        state = {} if link.state == "up" else {"state": link.state}
        settings = _flat({**unknown_keys(values, ("name",)), **state, **common, **unknown_keys(link.entry, expressed)})
        return (f"{link_type.variable} {link.name}", settings) if values or settings else None
    return f"interface {link.name}", _flat({**unknown_keys(link.entry, ("name", *FAMILIES)), **common})


def _addressing(link: Link) -> Json:
    values: Json = {}
    for family, settings in link.ip.items():
        if settings.dynamic:
            values[family] = unknown_keys(link.entry[family], ("enabled",))
        elif settings.addresses:
            values[family] = [str(address.network) for address in settings.addresses]
            values[family + _HOST] = [str(address.ip) for address in settings.addresses]
    return values


def _of_static_route(route: VrfRoute) -> tuple[str, dict[str, str]]:
    via = f" via {route.via}" if route.via else ""
    return f"static route to {route.destination}{via}", _flat({"interface": route.interface, "metric": route.metric})


def _of_peering(peering: Resource) -> Things:
    if holds_routes(peering):
        return dict(map(_of_static_route, routes_in(peering)))
    if originates(peering):
        return {"communities": _flat({"as": communities_in(peering.spec)})}
    spec = frr.without_defaults(peering.spec)
    unchecked = []
    if "raw" in spec and not has_other_raw_config(spec):
        unchecked = checked_peers(spec)
        spec = unknown_keys(spec, ("raw",))
    things: Things = {}
    for router, neighbor in frr.neighbors(spec):
        own = unknown_keys(neighbor, ("address", "interface", "disableMP"))
        settings = {_PEER_WORDS.get(key, key): value for key, value in own.items()}
        settings |= {"local asn": router.get("asn"), "router_id" + _HOST: router.get("id")}
        if neighbor.get("address") in unchecked:
            settings["connected_check"] = False
        things[f"peer {frr.peer_of(neighbor)}"] = _flat(settings)
    other = _flat({"bfd": dig(spec, "bgp", "bfdProfiles"), **unknown_keys(spec, ("bgp", "nodeSelector"))})
    return {**things, "peering": other} if other else things


def _flat(value: Any, path: str = "") -> dict[str, str]:
    if isinstance(value, list) and any(isinstance(item, (dict, list)) for item in value):
        value = value[0] if len(value) == 1 else dict(enumerate(value))
    if isinstance(value, dict):
        parts = (_flat(item, f"{path}.{key}" if path else str(key)) for key, item in value.items())
        return {key: text for part in parts for key, text in part.items()}
    if value is None or value == []:
        return {}
    return {path or "to": _text(value)}


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
