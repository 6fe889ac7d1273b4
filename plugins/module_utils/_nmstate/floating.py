"""Keeps the /32 and /128 addresses that another tool has put on a node, such as a VIP or an egress IP.

When nmstate reapplies an interface, NetworkManager drops every address that is not in the profile. Where the document
gives no addresses, nmstate may instead copy the kernel's into the profile, which makes a floating one permanent.
No key of a document prevents either. So the one way to keep such an address is not to reapply its interface: what the
node already has there is left out of the document.
"""

from __future__ import annotations

import copy
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from .._base.addresses import Address
from .._base.documents import Json, dicts_at, dig
from .._base.masking import secrets_in
from .compare import comparison
from .ip import DISABLED, IpSettings, is_host_address
from .naming import resolved
from .reapplication import may_store_resolvers_anywhere, reapplied_interfaces
from .route import Route, read_route
from .settings import link_settings, reported_link
from .state import NetState, read_desired

_INTERFACES = ("interfaces",)
_ROUTES = ("routes", "config")
_RESOLVERS = ("dns-resolver",)

Floating = dict[str, list[Address]]  # by interface


class Part(NamedTuple):
    """A piece of a document: the entry at `position` of the list under `path`, or with None the whole value."""

    path: tuple[str, ...]
    position: int | None
    value: Any


class Protection(NamedTuple):
    omitted: tuple[Part, ...]  # to be omitted from the document
    at_risk: Floating  # what the node would lose, or keep for ever, even so


def floating_addresses(node: NetState, declared: Collection[Address]) -> Floating:
    """Return the node's host addresses that are neither `declared` by a policy nor a DHCP lease."""
    floating = {}
    for link in node.interfaces.values():
        found = [address for settings in link.ip.values() for address in _host_addresses(settings)]
        undeclared = [address for address in found if address not in declared]
        if undeclared and link.state != "ignore":
            floating[link.name] = undeclared
    return floating


def _host_addresses(settings: IpSettings) -> list[Address]:
    """Return the /32 and /128 addresses.

    A report has no lifetimes, so a lease is recognised only if just one address can be it.
    """
    addresses = settings.addresses or ()
    hosts = [address for address in addresses if is_host_address(address)]
    if len(hosts) == 1 and dict(settings.switches).get("dhcp"):
        is_lease = hosts[0].version == 6 or len(addresses) == 1  # DHCPv6 always gives a /128
        return [] if is_lease else hosts
    return hosts


def at_risk(document: Json, node: NetState, floating: Floating, earlier: Sequence[NetState]) -> Floating:
    """Return the floating addresses that applying the document as it is would drop or make permanent."""
    reapplied = reapplied_interfaces(resolved(read_desired(document), node), node, earlier)
    return {name: addresses for name, addresses in floating.items() if name in reapplied}


def protect(document: Json, node: NetState, floating: Floating, earlier: Sequence[NetState]) -> Protection:
    """Return what to leave out of the document so that the node keeps as many floating addresses as it can."""
    exposed = at_risk(document, node, floating, earlier)
    if not exposed:
        return Protection((), {})
    resolvers = _settled_resolvers(document, node, earlier)
    parts = {name: _settled_parts(name, document, node, floating[name], earlier) for name in exposed}
    while True:
        omitted = [part for own in parts.values() for part in own] + resolvers
        remaining = at_risk(without_parts(document, omitted), node, floating, earlier)
        if remaining.keys().isdisjoint(parts):
            return Protection(tuple(omitted), remaining)
        # An interface that is reapplied anyway keeps its entry, or nmstate would copy the address into the profile.
        parts = {name: own for name, own in parts.items() if name not in remaining}


def _settled_parts(
    name: str, document: Json, node: NetState, floating: list[Address], earlier: Sequence[NetState]
) -> list[Part]:
    """Return the interface's entry and routes, if a policy has stated them and the node shows all of them."""
    entries = [part for part in _listed(document, _INTERFACES) if _kernel_name(part.value, node) == name]
    routes = [part for part in _listed(document, _ROUTES) if _next_hop(part.value, node) == name]
    if not all(_was_stated(part.value, node, earlier) for part in entries):
        return []
    if not _were_routes_stated([read_route(part.value) for part in routes], earlier):
        return []
    excerpt = {"interfaces": [part.value for part in entries], "routes": {"config": [part.value for part in routes]}}
    desired = read_desired(excerpt)
    if secrets_in(excerpt) or comparison(desired, node) or _drops_own_address(desired, name, node, floating):
        return []
    return entries + routes


def _listed(document: Json, path: tuple[str, ...]) -> list[Part]:
    entries = dig(document, *path)
    if not isinstance(entries, list):
        return []
    return [Part(path, position, entry) for position, entry in enumerate(entries) if isinstance(entry, dict)]


def _kernel_name(entry: Json, node: NetState) -> str:
    link = reported_link(entry, node)
    return link.name if link and node.interfaces.get(link.name) is link else ""


def _next_hop(route: Json, node: NetState) -> str:
    name = read_route(route).interface
    return node.aliases.get(name, name)


def _were_routes_stated(routes: list[Route], earlier: Sequence[NetState]) -> bool:
    stated = {_without_table(route) for state in earlier for route in state.routes}
    return all(route.absent or _without_table(route) in stated for route in routes)


def _without_table(route: Route) -> Route:
    """How a VRF's table is named is settled at each write. The node's report tells whether the table is right."""
    return route._replace(table=None, vrf="")


def _was_stated(entry: Json, node: NetState, earlier: Sequence[NetState]) -> bool:
    """Return whether an earlier policy stated the entry.

    A report shows only the kernel, not what the profile has for the next boot.
    """
    name = _kernel_name(entry, node)
    stated = [other for state in earlier for other in dicts_at(state.document, "interfaces")]
    stated = [other for other in stated if _kernel_name(other, node) == name]
    if not stated or entry.get("state", "up") != "up":
        return False
    return all(any(dig(other, *path) == dig(entry, *path) for other in stated) for path in link_settings(entry))


def _drops_own_address(desired: NetState, name: str, node: NetState, floating: list[Address]) -> bool:
    """Return whether the write drops a host address that an earlier policy gave.

    A comparison ignores every surplus host address.
    """
    stated = [(family, settings) for link in desired.links() for family, settings in link.ip.items()]
    for family, settings in stated:
        if settings.addresses is None or settings.dynamic:
            continue
        current = node.interfaces[name].ip.get(family, DISABLED)
        if set(current.addresses or ()) - {*settings.addresses, *floating}:
            return True
    return False


def _settled_resolvers(document: Json, node: NetState, earlier: Sequence[NetState]) -> list[Part]:
    if not may_store_resolvers_anywhere(read_desired(document), node):
        return []
    resolvers = dig(document, *_RESOLVERS)
    was_stated = any(dig(state.document, *_RESOLVERS) == resolvers for state in earlier)
    if not was_stated or comparison(read_desired({_RESOLVERS[0]: resolvers}), node):
        return []
    return [Part(_RESOLVERS, None, resolvers)]


def without_parts(document: Json, parts: Sequence[Part]) -> Json:
    if not parts:
        return document
    reduced = copy.deepcopy(document)
    for part in sorted(parts, key=_position, reverse=True):
        if part.position is None:
            dig(reduced, *part.path[:-1]).pop(part.path[-1])
        else:
            dig(reduced, *part.path).pop(part.position)
    return reduced


def with_parts(document: Json, parts: Sequence[Part]) -> Json:
    """Restore the omitted parts of a document. This is the reverse of `without_parts`."""
    whole = copy.deepcopy(document)
    for part in sorted(parts, key=_position):
        holder = whole
        for key in part.path[:-1]:
            holder = holder.setdefault(key, {})
        if part.position is None:
            holder.setdefault(part.path[-1], part.value)
        else:
            holder.setdefault(part.path[-1], []).insert(part.position, part.value)
    return whole


def _position(part: Part) -> int:
    return part.position or 0
