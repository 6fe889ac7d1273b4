"""The one wait loop. Tasks yield their gaps; the loop reads again, in bulk, what those gaps name."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Generator, Iterable

from .._base.findings import Finding, RunError
from .._base.names import some
from .._base.progress import Progress
from .._kube.reader import ClusterReader
from .._objects.resources import ENACTMENT, NODE_STATE
from .._plan.blockers import Gap, Outlook, Read

Task = Generator[list[Gap], None, None]

# Accepting one of these means not waiting for it.
_TOLERABLE = ("node-not-ready", "no-dhcp-lease", "bgp-session-down", "bgp-state-unavailable")
_SHORTEST_PAUSE = 0.2
_LONGEST_PAUSE = 5.0
_LONGEST_BULK_PAUSE = 20.0
_GAPS_A_SECOND = 100
_NOTICEABLE_SECONDS = 2.0
_AWAITED_SHOWN = 3


class Waiter:
    def __init__(
        self,
        reader: ClusterReader,
        keep_alive: Callable[[], None],
        progress: Progress,
        patience: float,
        accept: Collection[str],
    ) -> None:
        self._reader = reader
        self._keep_alive = keep_alive
        self._progress = progress
        self._patience = patience
        self._accept = accept
        self.grace = min(30.0, patience / 3)  # how long an operator gets to correct a bad report
        self.halted = False  # a task has failed: the others finish what they began, and begin nothing
        self.has_waited = False

    def until(self, test: Callable[[], list[Gap]]) -> Generator[list[Gap], None, list[Gap]]:
        """Ends with nothing when every gap has closed, or with the open gaps as soon as one is final."""
        suspect_since: dict[tuple[str, str], float] = {}
        while gaps := [gap for gap in test() if not self._tolerates(gap.finding)]:
            now = self._progress.now()
            suspect_since = {g.token: suspect_since.get(g.token, now) for g in gaps if g.outlook == Outlook.SUSPECT}
            if any(gap.outlook == Outlook.FINAL for gap in gaps):
                return gaps
            if any(now - since >= self.grace for since in suspect_since.values()):
                return gaps
            yield gaps
        return []

    def require(self, test: Callable[[], list[Gap]]) -> Task:
        gaps = yield from self.until(test)
        if gaps:
            raise RunError(*(gap.finding for gap in gaps if gap.outlook != Outlook.OPEN))

    def wait_for(self, test: Callable[[], list[Gap]]) -> None:
        self.run([self.require(test)])

    def pause(self, seconds: float, gap: Gap) -> Task:
        deadline = self._progress.now() + seconds
        while self._progress.now() < deadline:
            yield [gap]

    def _tolerates(self, finding: Finding) -> bool:
        return finding.code in _TOLERABLE and finding.is_accepted(self._accept)

    def together(self, tasks: Iterable[Task]) -> Task:
        running, errors = list(tasks), list[Finding]()
        while True:
            running, gaps = self._advance(running, errors)
            if not running:
                break
            yield gaps
        if errors:
            raise RunError(*errors)

    def run(self, tasks: Iterable[Task]) -> None:
        """Runs the tasks side by side, for as long as any of them makes progress."""
        running, errors = list(tasks), list[Finding]()
        tracker = _ProgressTracker(self._progress.now)
        self.halted, told, started = False, "", self._progress.now()
        while True:
            running, gaps = self._advance(running, errors)
            if not running:
                break
            idle, awaited = tracker.idle_for(gaps), _awaited(gaps)
            # A pause of ours is no stall.
            if idle >= self._patience and any(gap.reads for gap in gaps):
                self._progress.say(f"No progress for {self._patience:g} s: {awaited}")
                raise RunError(*errors, *(gap.finding for gap in gaps if gap.reads))
            if idle >= _NOTICEABLE_SECONDS and awaited != told:
                self._progress.say(f"Waiting for {awaited}")
                told = awaited
            reads = _reads(gaps, thorough=tracker.is_stalled())  # asked now, as a long pause is no stall
            self._sleep(_pause(idle, self._progress.now() - started, len(gaps)), awaited)
            self._reader.refresh(reads)
        if errors:
            raise RunError(*errors)

    def _sleep(self, seconds: float, awaited: str) -> None:
        """In slices, so that neither the Lease nor the progress lines lapse."""
        self.has_waited = True
        slices = math.ceil(seconds)
        for _ in range(slices):
            self._progress.sleep(seconds / slices)
            self._progress.remind(f"Waiting for {awaited}")
            self._keep_alive()

    def _advance(self, tasks: list[Task], errors: list[Finding]) -> tuple[list[Task], list[Gap]]:
        running, gaps = [], []
        for task in tasks:
            try:
                gaps += next(task)
                running.append(task)
            except StopIteration:
                pass
            except RunError as error:
                errors += error.findings
                self.halted = True
        return running, gaps


def _pause(idle: float, waited: float, gaps: int) -> float:
    """Pausing a tenth of the time waited so far loses at most a tenth. The more there is to read, the more seldom."""
    in_bulk = min(max(waited / 10, 1.0), gaps / _GAPS_A_SECOND, _LONGEST_BULK_PAUSE)
    return max(_SHORTEST_PAUSE, min(idle / 10, _LONGEST_PAUSE), in_bulk)


def _reads(gaps: list[Gap], thorough: bool) -> set[Read]:
    reads = {read for gap in gaps for read in gap.reads if thorough or not read.rarely}
    # A node's state is large, and changes again with each policy that its handler has yet to apply.
    busy = {gap.finding.node for gap in gaps if gap.reads and gap.reads[0].kind == ENACTMENT}
    return reads if thorough else reads - {Read(NODE_STATE, node) for node in busy}


class _ProgressTracker:
    """Progress is a gap that opens or closes for the first time, so something that flaps cannot hold a run for ever."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._opened: set[tuple[str, str]] = set()
        self._closed: set[tuple[str, str]] = set()
        self._last_progress = self._last_thorough = now()

    def idle_for(self, gaps: list[Gap]) -> float:
        tokens = {gap.token for gap in gaps}
        known = len(self._opened) + len(self._closed)
        self._closed |= self._opened - tokens
        self._opened |= tokens
        if len(self._opened) + len(self._closed) > known:
            self._last_progress = self._now()
        return self._now() - self._last_progress

    def is_stalled(self) -> bool:
        """True now and then during a stall, ever more seldom."""
        idle = self._now() - self._last_progress
        if min(idle, self._now() - self._last_thorough) < min(max(1.0, idle / 4), 15.0):
            return False
        self._last_thorough = self._now()
        return True


def _awaited(gaps: list[Gap]) -> str:
    nodes: dict[str, list[str]] = {}
    for gap in gaps:
        nodes.setdefault(gap.awaited, []).extend(filter(None, [gap.finding.node]))
    parts = [f"{awaited} on {some(names, 4)}" if names else awaited for awaited, names in nodes.items()]
    more = f"; and {len(parts) - _AWAITED_SHOWN} more" if len(parts) > _AWAITED_SHOWN else ""
    return "; ".join(parts[:_AWAITED_SHOWN]) + more
