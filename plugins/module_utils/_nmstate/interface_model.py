"""Which interfaces a node has, and which of them carry traffic, as one document after another is applied."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from .link import Link
from .links.registry import outlives_profile, type_named
from .naming import resolved
from .state import NetState


class InterfaceModel:
    def __init__(self, node: NetState) -> None:
        self._node = node
        self._links = {link.name: link for link in node.links()}
        self._controllers = {link.name: link.controller for link in node.links() if link.controller}
        self.made_or_deleted: set[str] = set()

    def has(self, name: str) -> bool:
        return self._node.aliases.get(name, name) in self._links

    def apply(self, states: Iterable[NetState]) -> None:
        """Apply the states as one document, so all its deletions come first."""
        links = [link for state in states for link in resolved(state, self._node).links()]
        for link in links:
            if link.absent:
                self._delete(link.name)
        for link in links:
            if not link.absent:
                self._declare(link)

    def _delete(self, name: str) -> None:
        """Delete the interface and, as the kernel does, the VLANs on it."""
        link = self._links.get(name)
        self._controllers.pop(name, None)
        if link is None or outlives_profile(link):
            return
        del self._links[name]
        self.made_or_deleted.add(name)
        self._release_ports(name)
        for child in [other.name for other in self._links.values() if other.parent == name]:
            self._delete(child)

    def _declare(self, link: Link) -> None:
        known = self._links.get(link.name)
        if known is None and not link.is_defined:
            return
        if known is None:
            self._links[link.name] = link
            self.made_or_deleted.add(link.name)
        elif link.parent and link.parent != known.parent:
            self._links[link.name] = replace(known, parent=link.parent)
        if link.ports is not None:
            self._release_ports(link.name)
            self._controllers.update(dict.fromkeys(link.ports, link.name))
        if link.controller is not None:
            self._controllers[link.name] = link.controller

    def _release_ports(self, controller: str) -> None:
        self._controllers = {port: name for port, name in self._controllers.items() if name != controller}

    def carries(self, states: Iterable[NetState]) -> bool:
        """Return whether every interface that the states declare is there as they say, with a way out of the node."""
        links = [link for state in states for link in resolved(state, self._node).links()]
        return all(self._carries(link) for link in links if link.state == "up")

    def _carries(self, declared: Link) -> bool:
        link = self._links.get(declared.name)
        if link is None or declared.parent not in (None, link.parent):
            return False
        if declared.has_ip and self._is_bonded(link.name):
            return False
        if declared.ports and link.name not in self._controllers.values():
            return False
        return self._has_way_out(link)

    def _has_way_out(self, link: Link) -> bool:
        if type_named(link.type).aggregates_ports:
            return link.name in self._controllers.values()
        if not link.parent:
            return True
        parent = self._links.get(link.parent)
        return parent is not None and not self._is_bonded(parent.name) and self._has_way_out(parent)

    def _is_bonded(self, name: str) -> bool:
        """Return whether the interface is a bond's port.

        A bond takes all the frames of its ports, including those of the VLANs on them.
        """
        controller = self._links.get(self._controllers.get(name, ""))
        return controller is not None and type_named(controller.type).aggregates_ports
