"""Decides what watch does next, and when. It does no I/O, and is told the time."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from ..._objects.scope import Scope
from .events import Cause, Event, NodeFacts

DEBOUNCE = 0.3  # seconds in which the events of one arrival, or of several, gather
FIRST_RETRY = 2.0
_SETTLING = 10.0  # seconds in which a node applies what it was given, and reports it
_MOST_SPLITS = 5  # or a fault of the whole cluster would cost one heal for each node
_MOST_IN_A_RETRY = 10  # nodes. A heal cannot make room while it reads and plans, and news may have to wait for it.
_LONGEST_CHECK_RETRY = 60.0
_HEAD_START = 60.0  # work on the whole cluster can take long, so it lets single nodes go first for this long


class Work(Enum):
    NODES = "heal these nodes"
    CHECK = "compare the whole cluster with the record, and write nothing"
    CLUSTER = "heal the whole cluster, apart from the nodes that have a heal of their own to come"


class Job(NamedTuple):
    work: Work
    nodes: frozenset[str] = frozenset()  # those that it may change
    skipped: frozenset[str] = frozenset()  # for the whole cluster
    is_at_once: bool = False  # in one batch


class Backlog(Enum):
    """What waits for the running job to end."""

    NOTHING = 0
    ROUTINE = 1  # a retry, or the timer
    NEWS = 2


@dataclass(frozen=True)
class _Need:
    """A node's need of a heal."""

    due_at: float
    causes: frozenset[Cause] = frozenset()
    failures: int = 0  # heals since the last news that have not served it
    half: tuple[int, ...] = ()  # its side in each split of a heal that failed as a whole


class Agenda:
    def __init__(self, interval: float, scope: Scope, nodes: dict[str, NodeFacts], now: float) -> None:
        self._interval = interval
        self._scope = scope
        self._nodes = nodes
        self._needs: dict[str, _Need] = {}
        self._running: dict[str, _Need] = {}
        self._whole_due_at = {Work.CLUSTER: math.inf, Work.CHECK: now}
        self._was_due_at = now  # of the running work on the whole cluster
        self._failed_checks = 0
        self._has_just_retried = False

    def note_node(self, name: str, facts: NodeFacts | None, now: float) -> None:
        before = self._nodes.get(name)
        if before and (facts is None or facts.uid != before.uid):
            # heal defers the uplinks of a deleted node, and must do so before the handler of its successor starts.
            self._call_for(Work.CLUSTER, now - _HEAD_START)
        if facts:
            self._nodes[name] = facts
        else:
            self._nodes.pop(name, None)
            self._needs.pop(name, None)

    def wake(self, event: Event, now: float) -> bool:
        """Make the node due. Return False if the event changes nothing."""
        name, earlier = event.node, self._needs.get(event.node)
        if name not in self._nodes or self._is_out_of_scope(name):
            return False
        if earlier and event.cause == Cause.FAILURE:
            return False  # a failure may be that of our own last attempt, so it never shortens a back-off
        earlier = earlier or _Need(now + DEBOUNCE)
        self._needs[name] = _Need(min(earlier.due_at, now + DEBOUNCE), earlier.causes | {event.cause})
        return True

    def check_soon(self, now: float) -> None:
        self._call_for(Work.CHECK, now)

    def next_job(self, now: float) -> Job | None:
        """Return what has been due for longest.

        A node with news shares no heal with a retry, and waits for one retry at most.
        """
        due = self._due(now)
        work, whole_at = min(self._whole_due_at.items(), key=lambda entry: entry[1])
        with_news = [name for name, need in due.items() if not need.failures]
        candidates = with_news if with_news and self._has_just_retried else list(due)
        first = min(candidates, key=lambda name: (due[name].due_at, name), default=None)
        if whole_at <= now and (first is None or whole_at + _HEAD_START < due[first].due_at):
            return self._whole_job(work)
        if first is None:
            return None
        lane = self._lane(first)
        names = [name for name in self._due(now + DEBOUNCE) if self._lane(name) == lane]
        if due[first].failures:
            names = sorted(names, key=lambda name: (self._needs[name].due_at, name))[:_MOST_IN_A_RETRY]
        return Job(Work.NODES, frozenset(names), is_at_once=Cause.ARRIVAL in due[first].causes)

    def seconds_idle(self, now: float) -> float:
        """Return how long nothing will be due, if no event comes."""
        moments = [need.due_at for name, need in self._needs.items() if self._may_heal(name)]
        return max(0.0, min([*self._whole_due_at.values(), *moments]) - now)

    def begin(self, job: Job, now: float) -> None:
        self._running = {name: self._needs.pop(name, _Need(now)) for name in job.nodes}
        self._has_just_retried = any(need.failures for need in self._running.values())
        if job.work != Work.NODES:
            self._was_due_at, self._whole_due_at[job.work] = self._whole_due_at[job.work], math.inf

    def backlog(self, now: float) -> Backlog:
        due = self._due(now)
        # A heal sees the reports and failures of its own nodes by itself.
        waiting = [need for name, need in due.items() if name not in self._running or _is_changed(need)]
        whole_at = min(self._whole_due_at.values())
        if whole_at + _HEAD_START <= now or any(not need.failures for need in waiting):
            return Backlog.NEWS
        return Backlog.ROUTINE if waiting or whole_at <= now else Backlog.NOTHING

    def excluded(self) -> set[str]:
        """Return the nodes that the user's limit or skip keeps out of every job."""
        return set(filter(self._is_out_of_scope, self._nodes))

    def lost_nodes(self) -> list[str]:
        """Return the running job's nodes that were deleted, or that a person's run has taken."""
        return [name for name in self._running if name not in self._nodes or self._nodes[name].is_in_use]

    def having_reported(self, names: Collection[str]) -> set[str]:
        """Return those of the running job's nodes that have shown a first report or a VRF since it began."""
        return {name for name in names if name in self._needs and Cause.REPORT in self._needs[name].causes}

    def end_heal(self, job: Job, now: float, failed: Collection[str], unfinished: Collection[str] = ()) -> None:
        """`failed` nodes back off, `unfinished` ones stay due, and the job's other nodes are served."""
        running, self._running = self._running, {}
        if job.work == Work.CLUSTER and unfinished:
            self._call_for(Work.CLUSTER, now)
            unfinished = ()
        for name in running.keys() & self._nodes.keys():
            meanwhile = self._needs.pop(name, None)
            if name in failed:
                self._needs[name] = self._after_failure(running[name], meanwhile, now)
            elif name in unfinished:
                self._needs[name] = _with_news(running[name], meanwhile)
            elif meanwhile and meanwhile.causes != {Cause.REPORT}:
                self._needs[name] = meanwhile

    def let_settle(self, names: Collection[str], now: float) -> None:
        """Put off the retry of these nodes, which would take a report that is not yet renewed for drift."""
        for name in self._needs.keys() & set(names):
            need = self._needs[name]
            if need.failures:
                self._needs[name] = replace(need, due_at=max(need.due_at, now + _SETTLING))

    def split(self, names: Collection[str]) -> None:
        """Retry these nodes in two halves. One of them may cause an error that names no node, and fails them all."""
        for index, name in enumerate(sorted(self._needs.keys() & set(names))):
            need = self._needs[name]
            if need.failures and len(need.half) < _MOST_SPLITS:
                self._needs[name] = replace(need, half=(*need.half, index % 2))

    def postpone_check(self, now: float) -> bool:
        """Put the running check back if a node has news, unless the check has let nodes go first for long enough."""
        if self.backlog(now) != Backlog.NEWS or self._was_due_at + _HEAD_START <= now:
            return False
        self._call_for(Work.CHECK, self._was_due_at)
        return True

    def end_check(self, now: float, has_read: bool, found_work: bool) -> None:
        self._failed_checks = 0 if has_read else self._failed_checks + 1
        retry = min(self._back_off(self._failed_checks), _LONGEST_CHECK_RETRY)
        self._call_for(Work.CHECK, now + (self._interval if has_read else retry))
        if found_work:
            self._call_for(Work.CLUSTER, now)

    def seconds_to_retry(self, names: Collection[str], now: float) -> float:
        return min((max(0.0, self._needs[name].due_at - now) for name in names if name in self._needs), default=0.0)

    def _call_for(self, work: Work, moment: float) -> None:
        self._whole_due_at[work] = min(self._whole_due_at[work], moment)

    def _after_failure(self, need: _Need, meanwhile: _Need | None, now: float) -> _Need:
        if meanwhile and _is_changed(meanwhile):
            return _with_news(need, meanwhile)
        failures = need.failures + 1
        # The heal may have just missed a report. It may as well have seen it, so the failure counts.
        has_reported = meanwhile is not None and Cause.REPORT in meanwhile.causes
        return replace(need, due_at=now if has_reported else now + self._back_off(failures), failures=failures)

    def _back_off(self, failures: int) -> float:
        return float(min(FIRST_RETRY * 2 ** min(failures - 1, 20), self._interval))

    def _whole_job(self, work: Work) -> Job:
        skipped = self.excluded()
        if work == Work.CHECK:
            return Job(work, skipped=frozenset(skipped))
        skipped |= {name for name in self._nodes if name in self._needs or not self._may_heal(name)}
        return Job(work, frozenset(self._nodes.keys() - skipped), frozenset(skipped))

    def _due(self, now: float) -> dict[str, _Need]:
        return {name: need for name, need in self._needs.items() if need.due_at <= now and self._may_heal(name)}

    def _lane(self, name: str) -> tuple[bool, int, tuple[int, ...]]:
        """Nodes share a heal if this is equal. So one that keeps failing parts from those that it has delayed."""
        need = self._needs[name]
        return Cause.ARRIVAL in need.causes, need.failures, need.half

    def _may_heal(self, name: str) -> bool:
        node = self._nodes[name]
        return node.is_ready and not node.is_in_use and not self._is_out_of_scope(name)

    def _is_out_of_scope(self, name: str) -> bool:
        return self._scope.skips(name, self._nodes[name].labels)


def _is_changed(need: _Need) -> bool:
    return not need.causes.isdisjoint((Cause.ARRIVAL, Cause.CHANGE))


def _with_news(need: _Need, meanwhile: _Need | None) -> _Need:
    """Return the need as renewed by what happened during its heal. A failure is no news."""
    if meanwhile is None or meanwhile.causes == {Cause.FAILURE}:
        return need
    return _Need(min(need.due_at, meanwhile.due_at), need.causes | meanwhile.causes)
