"""The one wait loop. Tasks yield their blockers; the loop reads again, in bulk, what has changed of those."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Generator, Iterable

from .._base.findings import Finding, RunError
from .._base.names import join_names
from .._base.progress import Progress
from .._kube.reader import ClusterReader
from .._kube.watches import Watches
from .._objects.resources import ENACTMENT, NODE_STATE, POD
from .._readiness.blockers import Blocker, Persistence, Read
from .._readiness.startup_taint import follows_from_taint
from .news import News
from .reports import Reports

Task = Generator[list[Blocker], None, None]

# The run does not wait for a blocker that is accepted, or that is only a warning.
_TOLERABLE = (
    "node-not-ready",
    "no-dhcp-lease",
    "bgp-session-down",
    "advertisement-without-peer",
    "bgp-state-unavailable",
    "routes-not-advertised",
    "routes-not-verified",
    "definition-not-generated",
)
_SHORTEST_PAUSE = 0.2
_LONGEST_PAUSE = 5.0
_LONGEST_BULK_PAUSE = 20.0
_BLOCKERS_A_SECOND = 100
_NOTICEABLE_SECONDS = 2.0
_AWAITED_SHOWN = 3
_WATCHED_PATIENCE = 0.9


class Waiter:
    def __init__(
        self,
        reader: ClusterReader,
        watches: Watches,
        keep_alive: Callable[[], None],
        progress: Progress,
        patience: float,
        accept: Collection[str],
    ) -> None:
        self._reader = reader
        self._watches = watches
        self._keep_alive = keep_alive
        self._progress = progress
        self._patience = patience
        self._accept = accept
        self.grace = min(30.0, patience / 3)  # how long an operator gets to correct a bad report
        self.halted = False  # a task has failed: the others finish what they began, and begin nothing
        self.has_waited = False
        self.news = News()
        self.reports = Reports(reader, watches, progress.now, self.grace)

    def until(self, test: Callable[[], list[Blocker]]) -> Generator[list[Blocker], None, list[Blocker]]:
        """Wait until `test` finds no blocker. Return the blockers as soon as one is permanent, and else nothing."""
        suspect_since: dict[tuple[str, str], float] = {}
        while blockers := [blocker for blocker in test() if not self._tolerates(blocker.finding)]:
            now = self._progress.now()
            suspect_since = {token: suspect_since.get(token, now) for token in _suspects(blockers)}
            if any(blocker.persistence == Persistence.PERMANENT for blocker in blockers):
                return blockers
            if any(now - since >= self.grace for since in suspect_since.values()):
                return blockers
            yield blockers
        return []

    def require(self, test: Callable[[], list[Blocker]]) -> Task:
        blockers = yield from self.until(test)
        if blockers:
            raise RunError(*(blocker.finding for blocker in blockers if blocker.persistence != Persistence.TRANSIENT))

    def wait_for(self, test: Callable[[], list[Blocker]]) -> None:
        self.run([self.require(test)])

    def pause(self, seconds: float, blocker: Blocker) -> Task:
        deadline = self._progress.now() + seconds
        while self._progress.now() < deadline:
            yield [blocker]

    def _tolerates(self, finding: Finding) -> bool:
        if follows_from_taint(finding, self._reader.cluster):
            return True  # the schedule awaits it once the taint is off
        return finding.code in _TOLERABLE and not finding.blocks(self._accept)

    def together(self, tasks: Iterable[Task]) -> Task:
        running = list(tasks)
        errors: list[Finding] = []
        while True:
            running, blockers = self._advance(running, errors)
            if not running:
                break
            yield blockers
        if errors:
            raise RunError(*errors)

    def run(self, tasks: Iterable[Task]) -> None:
        """Run the tasks side by side, for as long as any of them makes progress."""
        running = list(tasks)
        errors: list[Finding] = []
        tracker = _ProgressTracker(self._progress.now)
        self.halted = False
        told = ""
        started = self._progress.now()
        self._watches.forget()
        self.reports.start_wait()
        while True:
            running, blockers = self._advance(running, errors)
            if not running:
                break
            blockers = _without_repeats(blockers)
            idle = tracker.idle_for(blockers)
            awaited = _awaited(blockers)
            if idle >= self._patience and (stalled := _stalled(blockers)):
                self._progress.say(f"No progress for {self._patience:g} s: {awaited}")
                raise RunError(*errors, *stalled)
            if idle >= _NOTICEABLE_SECONDS and awaited != told:
                self._progress.say(f"Waiting for {awaited}")
                told = awaited
            is_thorough = tracker.is_stalled()  # asked now, as a long pause is no stall
            reads = _reads(blockers, is_thorough)
            least = _least_pause(self._progress.now() - started, len(_stalled(blockers)))
            most = max(least, min(idle / 10, _LONGEST_PAUSE))
            is_giving_up = idle >= _WATCHED_PATIENCE * self._patience
            if (is_giving_up or tracker.has_just_been_idle_for(self.grace / 2)) and _await_a_handler(blockers):
                reads.add(Read(POD))
            self.reports.ask_for(blockers)
            with self._progress.awaiting([blocker.finding for blocker in blockers]):
                self._sleep(least, most, reads, awaited)
            self._read(reads, is_thorough, may_fail=is_giving_up or bool(_suspects(blockers)))
        if errors:
            raise RunError(*errors)

    def _read(self, reads: set[Read], is_thorough: bool, may_fail: bool) -> None:
        if may_fail:
            self._watches.forget()  # a watch can die silently, so read again before giving up
        due = self._watches.due(reads)
        self._reader.refresh(due)
        self.news.note(due, is_general=is_thorough or may_fail)

    def _sleep(self, least: float, most: float, reads: set[Read], awaited: str) -> None:
        """Sleep in slices, so that the Lease and the progress lines are kept up. After `least`, news ends it."""
        self.has_waited = True
        slices = math.ceil(most / _SHORTEST_PAUSE)
        for done in range(1, slices + 1):
            self._progress.sleep(most / slices)
            self._progress.remind(f"Waiting for {awaited}")
            self._keep_alive()
            if most * done / slices >= least and self._watches.have_news(reads):
                return

    def _advance(self, tasks: list[Task], errors: list[Finding]) -> tuple[list[Task], list[Blocker]]:
        running, blockers = [], []
        for task in tasks:
            try:
                blockers += next(task)
                running.append(task)
            except StopIteration:
                pass
            except RunError as error:
                errors += error.findings
                self.halted = True
        return running, blockers


def _without_repeats(blockers: list[Blocker]) -> list[Blocker]:
    """Thousands of queued policies yield the very same blocker, in every round."""
    return list({id(blocker): blocker for blocker in blockers}.values())


def _suspects(blockers: list[Blocker]) -> list[tuple[str, str]]:
    return [blocker.token for blocker in blockers if blocker.persistence == Persistence.SUSPECT]


def _await_a_handler(blockers: list[Blocker]) -> bool:
    return any(blocker.awaits(ENACTMENT) or blocker.awaits(NODE_STATE) for blocker in blockers)


def _stalled(blockers: list[Blocker]) -> list[Finding]:
    """Return the findings of a stall. The run's own pauses, which have nothing to read, are none."""
    return [blocker.finding for blocker in blockers if blocker.reads]


def _least_pause(waited: float, blockers: int) -> float:
    """Return the shortest pause before reading again. It grows with the number of blockers to read."""
    affordable = max(waited / 10, 1.0)  # a read adds at most a tenth to the wait
    by_volume = blockers / _BLOCKERS_A_SECOND
    return max(_SHORTEST_PAUSE, min(affordable, by_volume, _LONGEST_BULK_PAUSE))


def _reads(blockers: list[Blocker], thorough: bool) -> set[Read]:
    reads = {read for blocker in blockers for read in blocker.reads}
    if thorough:
        return reads
    frequent = {read for read in reads if not read.rarely}
    for blocker in blockers:
        # A node's state is large, and changes again with each policy that its handler has yet to apply.
        if blocker.awaits(ENACTMENT):
            frequent.discard(Read(NODE_STATE, blocker.finding.node))
    return frequent


class _ProgressTracker:
    """Progress is a blocker that comes or goes for the first time, so one that flaps cannot hold a run for ever."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._opened: set[tuple[str, str]] = set()
        self._closed: set[tuple[str, str]] = set()
        self._last_progress = self._last_thorough = now()
        self._noted_stall: float | None = None  # by its start

    def idle_for(self, blockers: list[Blocker]) -> float:
        tokens = {blocker.token for blocker in blockers}
        known = len(self._opened) + len(self._closed)
        self._closed |= self._opened - tokens
        self._opened |= tokens
        if len(self._opened) + len(self._closed) > known:
            self._last_progress = self._now()
        return self._now() - self._last_progress

    def has_just_been_idle_for(self, seconds: float) -> bool:
        """True once in each stall."""
        if self._noted_stall == self._last_progress or self._now() - self._last_progress < seconds:
            return False
        self._noted_stall = self._last_progress
        return True

    def is_stalled(self) -> bool:
        """Return whether it is time for a thorough read. That is so now and then during a stall, ever more seldom."""
        idle = self._now() - self._last_progress
        if min(idle, self._now() - self._last_thorough) < min(max(1.0, idle / 4), 15.0):
            return False
        self._last_thorough = self._now()
        return True


def _awaited(blockers: list[Blocker]) -> str:
    nodes: dict[str, list[str]] = {}
    for blocker in blockers:
        nodes.setdefault(blocker.awaited, []).extend(filter(None, [blocker.finding.node]))
    shown = list(nodes.items())[:_AWAITED_SHOWN]
    parts = [f"{awaited} on {join_names(names, 4)}" if names else awaited for awaited, names in shown]
    more = f"; and {len(nodes) - len(shown)} more" if len(nodes) > len(shown) else ""
    return "; ".join(parts) + more
