"""Asks handlers for the reports that a wait needs.

A handler reports by itself only after a success of its own, and once a minute. It does not acknowledge a request, and
writes nothing if the node is as it last reported.
"""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .._kube.reader import ClusterReader
from .._kube.watches import Watches
from .._objects.resources import ENACTMENT, NODE_STATE, REFRESH_LABEL
from .._readiness.blockers import Blocker

# Each request writes a large object, and makes the handler read the whole node.
_REQUESTS_A_SECOND = 20
_MOST_AT_ONCE = 100


@dataclass
class _Awaited:
    since: float
    last_asked: float | None = None


class Reports:
    def __init__(self, reader: ClusterReader, watches: Watches, now: Callable[[], float], grace: float) -> None:
        self._reader = reader
        self._watches = watches
        self._now = now
        self._grace = grace
        self._awaited: dict[str, _Awaited] = {}
        self._ahead: list[str] = []
        self._last_request = float("-inf")

    def ask(self, node: str) -> None:
        token = uuid.uuid4().hex
        self._watches.overlook(NODE_STATE, node, (REFRESH_LABEL, token))
        self._reader.ask_for_report(node, token)
        self._last_request = self._now()

    def ask_ahead(self, nodes: Iterable[str]) -> None:
        """Ask these nodes for a report once, as soon as no wait needs one, to have it ready for their batch."""
        self._ahead = list(nodes)

    def start_wait(self) -> None:
        self._awaited = {}

    def ask_for(self, blockers: list[Blocker]) -> None:
        """Ask the nodes whose report is overdue, ever more seldom."""
        now = self._now()
        delays = self._first_delays(blockers)
        self._awaited = {node: self._awaited.get(node) or _Awaited(now) for node in delays}
        due_at = {node: self._due_at(self._awaited[node], delay) for node, delay in delays.items()}
        overdue = sorted((node for node in due_at if due_at[node] <= now), key=due_at.__getitem__)
        allowed = int(min(_MOST_AT_ONCE, (now - self._last_request) * _REQUESTS_A_SECOND))
        for node in overdue[:allowed]:
            self.ask(node)
            self._awaited[node].last_asked = now
        if not delays:
            for node in self._ahead[:allowed]:
                self.ask(node)
            del self._ahead[:allowed]

    def _first_delays(self, blockers: list[Blocker]) -> dict[str, float]:
        """Return how long each awaited node gets to report by itself."""
        at_work = {blocker.finding.node for blocker in blockers if blocker.awaits(ENACTMENT)}
        awaiting = [blocker for blocker in blockers if blocker.awaits(NODE_STATE)]
        delays = {blocker.reads[0].key: self._grace / 3 for blocker in awaiting if blocker.reads[0].key not in at_work}
        delays.update({blocker.reads[0].key: 0.0 for blocker in awaiting if blocker.needs_asking})
        return delays

    def _due_at(self, awaited: _Awaited, first_delay: float) -> float:
        if awaited.last_asked is None:
            return awaited.since + first_delay
        pause = max(self._grace / 30, (awaited.last_asked - awaited.since) / 10, first_delay)
        return awaited.last_asked + min(pause, self._grace)
