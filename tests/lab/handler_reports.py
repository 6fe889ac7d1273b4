"""Each handler's NodeNetworkState. It looks at its node at a start, after a success, on request, and at a poll."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from .kube import NNS, NODE, Json, labels_of, name_of, now, owned_by
from .node import SimNode
from .world import World

FORCE_REFRESH = "nmstate.io/force-nns-refresh"


class Reports:
    def __init__(self, world: World, is_alive: Callable[[str], bool]) -> None:
        self._world, self._is_alive = world, is_alive
        self.on_trial: dict[str, SimNode] = {}  # nodes as they are during an attempt that will be rolled back
        self._looks: Counter[str] = Counter()
        self._published: dict[str, Json] = {}
        world.stores[NNS].listeners.append(self._node_state_event)

    def ask(self, name: str) -> None:
        self._world.loop.once(("node-state", name), self._world.timing.node_state, lambda: self._look(name))

    def collect(self, name: str) -> None:
        if self._published.pop(name, None):
            self._world.client.delete(NNS, name)

    def _node_state_event(self, old: Json | None, new: Json | None) -> None:
        if new and labels_of(new).get(FORCE_REFRESH) != (labels_of(old).get(FORCE_REFRESH) if old else None):
            self.ask(name_of(new))

    def _look(self, name: str) -> None:
        if not self._is_alive(name):
            return
        self._looks[name] += 1
        number = self._looks[name]

        def poll() -> None:
            if self._looks[name] == number:
                self._look(name)

        self._world.loop.later(self._world.timing.node_state_poll, poll, background=True)
        self._publish(name)

    def _publish(self, name: str) -> None:
        """A look that finds nothing new leaves no trace."""
        client, sim = self._world.client, self.on_trial.get(name) or self._world.sims[name]
        status = {"currentState": sim.state(), "handlerNmstateVersion": sim.nmstate}
        if status == self._published.get(name):
            return
        if name not in self._published:
            client.apply(NNS, NNS.new(name, metadata=owned_by(self._world.node(name) or {}, NODE)))
        stamp = {"lastSuccessfulUpdateTime": now(), "hostNetworkManagerVersion": "1.52.0"}
        client.set_status(NNS, name, {**status, **stamp})
        self._published[name] = status
