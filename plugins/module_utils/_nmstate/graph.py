"""The dependencies between the interfaces of one node."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from functools import cached_property

from .link import Link
from .links.registry import type_named
from .state import NetState


class LinkGraph:
    """One node's interfaces as a graph. Each walk starts with the given names, and continues level by level."""

    def __init__(self, state: NetState) -> None:
        self._state = state

    def downward(self, names: Iterable[str]) -> list[str]:
        return _walk(names, self._lower)

    def upward(self, names: Iterable[str]) -> list[str]:
        """Through VLANs, bonds and bridges. A VRF only routes for its ports, so it ends the walk."""
        return _walk(self._known(names), lambda name: [*self._children[name], *self._controller(name)])

    def stacked_on(self, names: Iterable[str]) -> list[str]:
        """Upward through parents alone."""
        return _walk(self._known(names), self._children.__getitem__)

    def nics_under(self, name: str) -> list[Link]:
        links = filter(None, map(self._state.interfaces.get, self.downward([name])))
        return [link for link in links if type_named(link.type).is_nic]

    def _known(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name in self._state.interfaces]

    def _lower(self, name: str) -> list[str]:
        links = filter(None, (self._state.interfaces.get(name), self._state.ovs_bridges.get(name)))
        return [lower for link in links for lower in type_named(link.type).lower(link, self._state)]

    def _controller(self, name: str) -> list[str]:
        controller = self._state.interfaces.get(self._state.interfaces[name].controller or "")
        return [controller.name] if controller and not type_named(controller.type).routes_its_ports else []

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = defaultdict(list)
        for link in self._state.interfaces.values():
            if link.parent:
                children[link.parent].append(link.name)
        return children


def _walk(start: Iterable[str], neighbors: Callable[[str], list[str]]) -> list[str]:
    found = dict.fromkeys(start)
    pending = deque(found)
    while pending:
        for neighbor in neighbors(pending.popleft()):
            if neighbor not in found:
                found[neighbor] = None
                pending.append(neighbor)
    return list(found)
