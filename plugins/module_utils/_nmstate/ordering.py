"""Dependency order among sets of interfaces."""

from __future__ import annotations

from collections.abc import Sequence

from .link import Link
from .state import NetState


def needs_of(state: NetState) -> set[str]:
    """Return the interfaces that must exist before this state can be applied."""
    links = state.links()
    needed = {name for link in links for name in _neighbors(link)}
    needed |= {link.name for link in links if not link.is_defined and link.state not in ("absent", "ignore")}
    needed |= {route.interface for route in state.routes if not route.absent}
    needed |= {name for name in state.bridge_mappings.values() if name}
    return needed - state.made()


def _neighbors(link: Link) -> list[str]:
    return [name for name in (link.parent, link.controller, *(link.ports or ())) if name]


def depths(provides: Sequence[set[str]], needs: Sequence[set[str]]) -> list[int]:
    """Return, for each item, the length of the longest chain of items under it. A cycle is cut where it closes."""
    known: dict[int, int] = {}

    def depth(item: int, above: frozenset[int]) -> int:
        if item not in known:
            below = [other for other, names in enumerate(provides) if other not in above and names & needs[item]]
            known[item] = max((depth(other, above | {other}) + 1 for other in below), default=0)
        return known[item]

    return [depth(item, frozenset({item})) for item in range(len(provides))]
