"""One handler's work queue, as client-go's: first in, first out, each policy once, and pauses that double."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable

from .loop import Task
from .world import World

_LONGEST_PAUSE = 30  # times the first


class WorkQueue:
    """Lives as long as the handler's process."""

    def __init__(self, world: World, reconcile: Callable[[str], Task]) -> None:
        self._world, self._reconcile = world, reconcile
        self._waiting: dict[str, None] = {}
        self._due: dict[str, float] = {}
        self._failures: Counter[str] = Counter()
        self._is_working = False
        self.is_stopped = False

    def add(self, policy: str) -> None:
        self._waiting[policy] = None
        if not self._is_working:
            self._is_working = True
            self._world.loop.spawn(self._work())

    def next_pause(self, policy: str) -> float:
        self._failures[policy] += 1
        return self._world.timing.retry_pause * min(1 << self._failures[policy] - 1, _LONGEST_PAUSE)

    def forget(self, policy: str) -> None:
        del self._failures[policy]

    def add_after(self, policy: str, pause: float, *, background: bool = False) -> None:
        """Nothing ends the pause early. In the `background`, it does not keep the lab from settling."""

        def add() -> None:
            del self._due[policy]
            self.add(policy)

        if policy not in self._due:
            self._due[policy] = time.monotonic() + pause
            self._world.loop.later(pause, add, background=background)

    def await_next_look(self, policy: str) -> None:
        """Keep the lab from settling until this handler has come back to the policy."""
        if policy in self._due:
            self._world.loop.stay_busy(self._due[policy] - time.monotonic())

    def _work(self) -> Task:
        while self._waiting and not self.is_stopped:
            yield self._world.timing.react
            policy = next(iter(self._waiting))
            del self._waiting[policy]
            steps = self._reconcile(policy)
            # A handler that dies in mid-apply leaves its slot taken.
            while not self.is_stopped and (delay := next(steps, None)) is not None:
                yield delay
        self._is_working = False
