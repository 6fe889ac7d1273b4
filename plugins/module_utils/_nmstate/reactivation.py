"""Which changes NetworkManager cannot reapply. For those, nmstate takes the link down and up without saying so."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._base.addresses import FAMILIES
from .._base.documents import dig
from .link import Link
from .planned import PlannedState
from .state import NetState

_NOT_REAPPLIED = (("ethtool",), ("802.1x",), *((family, "auto-route-table-id") for family in FAMILIES))
_REMOVES_ROUTES_IN_PLACE = (2, 2, 40)


def reactivated(planned: PlannedState) -> dict[str, str]:
    """Each link with the setting that causes it, less those of the link's own section."""
    causes = {name: "a route" for state in planned.written for name in _losing_routes(state, planned.current)}
    causes.update((name, "controller") for name in _changing_controller(planned))
    for state in planned.written:
        for link in state.links():
            causes.update((link.name, key) for key in _changed_keys(link, planned))
    return causes


def _changing_controller(planned: PlannedState) -> Iterator[str]:
    for name, current in planned.current.interfaces.items():
        after = planned.links.get(name)
        if after and (after.controller or "") != (current.controller or ""):
            yield name


def _losing_routes(desired: NetState, current: NetState) -> list[str]:
    if current.nmstate_version >= _REMOVES_ROUTES_IN_PLACE:
        return []
    removals = [route for route in desired.routes if route.absent]
    return [route.interface for route in current.static_routes if any(gone.covers(route) for gone in removals)]


def _changed_keys(desired: Link, planned: PlannedState) -> Iterator[str]:
    current = planned.current.counterpart(desired)
    if current is None:
        return
    if desired.mac and desired.mac != current.mac:
        yield "mac-address"
    # A node hides secrets and renames features, so what a policy said before counts as being there too.
    known = [current, *filter(None, (state.counterpart(desired) for state in planned.earlier))]
    for path in _NOT_REAPPLIED:
        asked = dig(desired.entry, *path)
        if asked and not any(_is_within(asked, dig(link.entry, *path)) for link in known):
            yield path[-1]


def _is_within(asked: Any, known: Any) -> bool:
    if isinstance(asked, dict):
        return all(_is_within(value, dig(known, key)) for key, value in asked.items())
    return str(asked).lower() == str(known).lower()
