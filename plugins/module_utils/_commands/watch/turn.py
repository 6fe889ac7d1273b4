"""Decides when a heal that waits must make room. Any run can be ended and started again, so watch does just that."""

from __future__ import annotations

from collections.abc import Sequence

from ..._base.findings import Finding
from ..._readiness.policies import NO_REPORT, VRF_MISSING
from .agenda import Backlog, Job

BEFORE_NEWS = 1.0  # seconds that a heal may wait in all, once another node has an event
BEFORE_OTHERS = 3.0  # seconds that it may wait for the same nodes, while there is other work
FOR_A_BATCH = 60.0  # the same for nodes in service that are at work, whose success the next batch should await
LONGEST = 180.0  # more than frr-k8s takes to report. The heal may hold the Lease, which another owner's watch needs.

_NOT_AT_WORK = (VRF_MISSING, "no-handler-on-node")


def left_behind(job: Job, awaited: Sequence[Finding], backlog: Backlog) -> frozenset[str]:
    """Return the nodes of an ended heal that wait for a retry. Its other nodes go on at once.

    Nodes that are done but for their taint must not join the next arrivals, whose heal may be ended just the same.
    """
    has_planned = all(finding.message != NO_REPORT for finding in awaited)
    if backlog == Backlog.NEWS and job.is_at_once and has_planned:
        return job.nodes
    # A wait for none of the job's nodes, such as for a shared object, holds all of them.
    return job.nodes.intersection(finding.node for finding in awaited) or job.nodes


def with_all_written(nodes: frozenset[str], awaited: Sequence[Finding]) -> frozenset[str]:
    """Return the nodes that have no policy held back for a VRF, and so only need time."""
    held_back = {finding.node for finding in awaited if finding.code == VRF_MISSING or finding.message == NO_REPORT}
    return nodes - held_back


class Turn:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._awaited: frozenset[str] = frozenset()
        self._first_wait: float | None = None
        self._since = 0.0

    def is_over(self, awaited: Sequence[Finding], backlog: Backlog, now: float) -> bool:
        """`awaited` says what the heal is sleeping on. A heal that is at work goes on."""
        if not awaited:
            return False
        nodes = frozenset(finding.node for finding in awaited if finding.node)
        if self._first_wait is None or nodes != self._awaited:
            self._awaited, self._since = nodes, now
        if self._first_wait is None:
            self._first_wait = now
        if backlog == Backlog.NEWS and now - self._first_wait >= BEFORE_NEWS:
            return True
        holds_up_its_own = bool(nodes & self._job.nodes) and not self._job.nodes <= nodes
        has_other_work = holds_up_its_own or backlog != Backlog.NOTHING
        return now - self._since >= (self._allowance(awaited) if has_other_work else LONGEST)

    def _allowance(self, awaited: Sequence[Finding]) -> float:
        is_at_work = any(finding.node and finding.code not in _NOT_AT_WORK for finding in awaited)
        return FOR_A_BATCH if is_at_work and not self._job.is_at_once else BEFORE_OTHERS
