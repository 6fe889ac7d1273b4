"""What a write does to each link that a node has.

nmstate asks NetworkManager to reapply a profile. If that is refused, it takes the link down and up without saying so.
A link is said to stay up only where every setting that changes is known to be reapplied.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from .._base.addresses import FAMILIES
from .._base.documents import Json, dig
from .comparable import comparable
from .compare import would_change
from .ip import DISABLED
from .link import Link
from .links.base import ALWAYS, NEVER, Version
from .links.registry import type_named
from .settings import Path, paths
from .state import OVS_DATAPATH, NetState
from .stated import NOT_VERIFIED, stated_differences

STAYS_UP = "stays-up"
INTERRUPTED = "interrupted"  # the interface stays up, but its parent does not
MAY_BE_REACTIVATED = "may-be-reactivated"
REACTIVATED = "reactivated"
GOES_DOWN = "goes-down"
_MILDEST_FIRST = (STAYS_UP, INTERRUPTED, MAY_BE_REACTIVATED, REACTIVATED, GOES_DOWN)

_REAPPLIED_FROM = {
    **dict.fromkeys((*FAMILIES, "lldp"), ALWAYS),
    **dict.fromkeys(("ethtool", "802.1x", *(f"{family}.auto-route-table-id" for family in FAMILIES)), NEVER),
}
# A report has the card's own values of these, so the profile may change although the report does not.
_FROM_HARDWARE = ("ethtool", "ethernet")
_NO_TABLE = ("auto-route-table-id", "0")
# Removing a route in place takes both.
_NMSTATE_FOR_ROUTES, _MANAGER_FOR_ROUTES = (2, 2, 40), (1, 52)


class Effect(NamedTuple):
    link: str
    kind: str
    cause: str = ""  # the setting; if the interface stays up, one that may still affect its dependents

    @property
    def is_felt(self) -> bool:
        return self.kind != STAYS_UP or bool(self.cause)


def effects_on(node: NetState, written: Sequence[NetState], earlier: Sequence[NetState] = ()) -> list[list[Effect]]:
    """Return, for each written state, the worst effect on each link. `earlier` is what policies declared until now."""
    found = [_worst([*_on_links(state, node, earlier), *_on_routes(state, node, earlier)]) for state in written]
    broken = {effect.link for effects in found for effect in effects if effect.kind != STAYS_UP}
    return [[_with_carriers(effect, node, broken) for effect in effects] for effects in found]


def _worst(effects: list[Effect]) -> list[Effect]:
    worst: dict[str, Effect] = {}
    for effect in effects:
        worst[effect.link] = max(worst.get(effect.link, effect), effect, key=_weight)
    return list(worst.values())


def _weight(effect: Effect) -> tuple[int, bool]:
    return _MILDEST_FIRST.index(effect.kind), effect.is_felt


def _on_links(state: NetState, node: NetState, earlier: Sequence[NetState]) -> Iterator[Effect]:
    for link in state.links():
        if link.state == "ignore":
            continue
        current = node.counterpart(link)
        yield from (Effect(port, REACTIVATED, "controller") for port in _moving_ports(link, current, node))
        if current and _is_in_service(current):
            before = list(filter(None, (earlier_state.counterpart(link) for earlier_state in earlier)))
            yield from _on_link(link, current, node, before)


def _is_in_service(link: Link | None) -> bool:
    """Less an idle NIC, and the veths and patch ports that nmstate leaves alone."""
    if link is None or link.state == "ignore":
        return False
    link_type = type_named(link.type)
    if link_type.is_internal_port:
        return "patch" not in link.entry
    return not (link_type.is_nic and link.state == "down")


def _moving_ports(desired: Link, current: Link | None, node: NetState) -> list[str]:
    if desired.ports is None and not desired.absent:
        return []
    moving = set(desired.ports or ()) ^ set((current.ports if current else None) or ())
    return [port for port in sorted(moving) if _is_in_service(node.interfaces.get(port))]


def _on_link(desired: Link, current: Link, node: NetState, before: list[Link]) -> Iterator[Effect]:
    if desired.state != "up":
        if desired.absent or current.state != "down":
            yield Effect(desired.name, GOES_DOWN)
        return
    differs, is_restated = (
        would_change(desired, current),
        any(desired.entry == earlier_link.entry for earlier_link in before),
    )
    if is_restated and not differs:
        return
    if differs or before:
        yield Effect(desired.name, STAYS_UP, _felt_change(desired, current, node))
    yield from _on_settings(desired, current, node, before)


def _felt_change(desired: Link, current: Link, node: NetState) -> str:
    if desired.mtu not in (None, current.mtu):
        return "mtu"
    if _moving_ports(desired, current, node):
        return "ports"
    # Bridged traffic does not use the bridge's own addresses.
    return "address" if _loses_address(desired, current) and not type_named(current.type).is_bridge else ""


def _loses_address(desired: Link, current: Link) -> bool:
    for family, asked in desired.ip.items():
        has = current.ip.get(family, DISABLED)
        is_kept = bool(has.dynamic) if asked.dynamic else asked.addresses is None and asked.enabled is not False
        if not is_kept and set(has.addresses or ()) - set(asked.addresses or ()):
            return True
    return False


def _on_settings(desired: Link, current: Link, node: NetState, before: list[Link]) -> Iterator[Effect]:
    if desired.mac and desired.mac != current.mac:
        yield Effect(desired.name, REACTIVATED, "mac-address")
    if desired.controller not in (None, OVS_DATAPATH, current.controller or ""):
        yield Effect(desired.name, REACTIVATED, "controller")
    link_type = type_named(current.type)
    for name, key in link_type.changed_keys(desired, current):
        if name == desired.name or _is_in_service(node.interfaces.get(name)):
            yield _by_rule(name, tuple(key.split(".")), link_type.reapplied_from, node)
    yield from _on_compared_settings(desired, current, node, before)


def _on_compared_settings(desired: Link, current: Link, node: NetState, before: list[Link]) -> Iterator[Effect]:
    """Yield the effects of the settings that differ.

    A node hides some settings, such as secrets; for those, an earlier policy's value counts as the node's.
    """
    link_type = type_named(current.type)
    asked, reported, *said = (comparable(link.entry, link_type) for link in (desired, current, *before))
    for path in paths(asked):
        codes = _difference_codes(path, asked, reported)
        is_own = path[0] == link_type.section and len(path) > 1
        rule = (path[1:], link_type.reapplied_from) if is_own else (path, _REAPPLIED_FROM)
        if codes - {NOT_VERIFIED} or (codes and _is_new(path, asked, said)):
            yield _by_rule(desired.name, *rule, node)
        elif said and path[0] in _FROM_HARDWARE and _is_new(path, asked, said):
            effect = _by_rule(desired.name, *rule, node)
            yield effect._replace(kind=MAY_BE_REACTIVATED) if effect.is_felt else effect


def _difference_codes(path: Path, asked: Json, reported: Json) -> set[str]:
    found = stated_differences("", {path[-1]: dig(asked, *path)}, dig(reported, *path[:-1]))
    return {difference.code for difference in found}


def _is_new(path: Path, asked: Json, said: list[Json]) -> bool:
    value = str(dig(asked, *path)).lower()
    return (path[-1], value) != _NO_TABLE and all(
        str(dig(earlier_entry, *path)).lower() != value for earlier_entry in said
    )


def _by_rule(link: str, path: Path, rules: Mapping[str, Version], node: NetState) -> Effect:
    """Return the effect given by the rule that matches the longest prefix of the path."""
    for length in range(len(path), 0, -1):
        if since := rules.get(".".join(map(str, path[:length]))):
            return _by_version(link, path[length - 1], since, node)
    return Effect(link, MAY_BE_REACTIVATED, str(path[-1]))


def _by_version(link: str, cause: str, since: Version, node: NetState) -> Effect:
    if since == ALWAYS or node.manager_version >= since:
        return Effect(link, STAYS_UP)
    return Effect(link, REACTIVATED if since == NEVER or node.manager_version else MAY_BE_REACTIVATED, cause)


def _on_routes(state: NetState, node: NetState, earlier: Sequence[NetState]) -> Iterator[Effect]:
    known = {route for source in (*earlier, node) for route in source.routes}
    for route in state.routes:
        if not route.absent and route not in known and _is_in_service(node.interfaces.get(route.interface)):
            yield Effect(route.interface, STAYS_UP)
    removals = [route for route in state.routes if route.absent]
    since = _MANAGER_FOR_ROUTES if node.nmstate_version >= _NMSTATE_FOR_ROUTES else NEVER
    for route in node.static_routes:
        if route.interface and any(gone.covers(route) for gone in removals):
            yield _by_version(route.interface, "a route", since, node)


def _with_carriers(effect: Effect, node: NetState, broken: Collection[str]) -> Effect:
    link = node.ovs_bridges.get(effect.link) or node.interfaces.get(effect.link)
    if link is None or effect.kind != STAYS_UP:
        return effect
    carrier = _broken_carrier(link, node, broken, frozenset())
    return Effect(effect.link, INTERRUPTED, carrier) if carrier else effect


def _broken_carrier(link: Link, node: NetState, broken: Collection[str], above: frozenset[str]) -> str:
    """Return one of the parent interfaces that break, unless another path out of the node remains."""
    above |= {link.name}
    names = [name for name in type_named(link.type).lower(link, node) if name not in above]
    lower = [candidate for candidate in map(node.find, names) if candidate and _is_in_service(candidate)]
    found = [
        lower_link.name if lower_link.name in broken else _broken_carrier(lower_link, node, broken, above)
        for lower_link in lower
    ]
    return found[0] if found and all(found) else ""
