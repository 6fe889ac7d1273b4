"""The watches that watch sleeps on. Their threads queue the changes, and the loop's thread takes them."""

from __future__ import annotations

import queue
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..._base.findings import RunError
from ..._kube.client import Client
from ..._kube.mirror import Mirror
from ..._objects.resources import ENACTMENT, NAMESPACE, NODE, NODE_STATE
from .events import (
    Event,
    Failure,
    NodeFacts,
    Vrfs,
    failure_event,
    failure_of,
    node_event,
    node_facts,
    state_event,
    vrfs_of,
)
from .namespaces import Labels, Relabelling, namespace_labels


class Update(NamedTuple):
    event: Event | None
    node: tuple[str, NodeFacts | None] | None = None  # for a change of a Node, its name and what it is now
    relabelling: Relabelling | None = None


class Feeds:
    def __init__(self, client: Client) -> None:
        self._updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
        self._nodes = Mirror(client, NODE, node_facts, self._node_changed)
        self._others: list[Mirror[Any]] = [
            Mirror(client, NODE_STATE, vrfs_of, self._state_changed),
            Mirror(client, ENACTMENT, failure_of, self._enactment_changed),
        ]
        self._namespaces = Mirror(client, NAMESPACE, namespace_labels, self._namespace_changed)
        self._mirrors = [self._nodes, *self._others]

    def start(self) -> dict[str, NodeFacts]:
        """Return the nodes as they are now."""
        for mirror in self._others:
            mirror.start()
        self._follow_namespaces()
        return self._nodes.start()

    def _follow_namespaces(self) -> None:
        """For a user who may not watch them, the check at each interval serves new namespaces."""
        try:
            self._namespaces.start()
        except RunError as error:
            if error.findings[0].code != "missing-permission":
                raise
        else:
            self._mirrors.append(self._namespaces)

    def close(self) -> None:
        for mirror in self._mirrors:
            mirror.close()

    @property
    def are_alive(self) -> bool:
        return all(mirror.is_alive for mirror in self._mirrors)

    @property
    def fault(self) -> str:
        return next((mirror.fault for mirror in self._mirrors if mirror.fault), "")

    def take(self, seconds: float) -> Iterator[Update]:
        """Yield what is queued, after waiting up to `seconds` for the first."""
        try:
            yield self._updates.get(timeout=seconds)
            while True:
                yield self._updates.get_nowait()
        except queue.Empty:
            return

    def _node_changed(self, name: str, before: NodeFacts | None, after: NodeFacts | None) -> None:
        self._updates.put(Update(node_event(name, before, after), (name, after)))

    def _namespace_changed(self, name: str, before: Labels | None, after: Labels | None) -> None:
        if after is not None:
            self._updates.put(Update(None, relabelling=Relabelling(name, before, after)))

    def _state_changed(self, name: str, before: Vrfs | None, after: Vrfs | None) -> None:
        self._updates.put(Update(state_event(name, before, after)))

    def _enactment_changed(self, _name: str, _before: Failure | None, after: Failure | None) -> None:
        self._updates.put(Update(failure_event(after)))
