"""The loop of watch: sleep until something is due, run it, and say what came of it."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from ..._base.documents import Json
from ..._base.findings import Finding, describe
from ..._base.names import join_names
from ..._base.progress import Progress
from ..._kube.lease import OtherRuns
from ..._output.metrics import Metrics
from .agenda import Agenda, Job, Work
from .feeds import Feeds
from .heals import Heals, faults_of, is_common_failure, unserved
from .namespaces import AwaitedLabels
from .turn import Turn, left_behind, with_all_written

_TICK = 0.5  # seconds between looks at the request to stop, and during a heal at the Lease
_COURTESY = 3.0  # seconds in which a run that has asked for the Lease takes it; it looks every second
_FAULTS_SHOWN = 5
_NO_RECORD = "revision-missing"


class _CutShortError(Exception):
    """Ends a heal as a kill would, but with the Lease released. It is no RunError, which a run would try to outlive."""

    def __init__(self, reason: str = "", awaited: Sequence[Finding] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.awaited = awaited


class Loop:
    """`progress.watch` ends the loop by raising, and is called at least at every tick."""

    def __init__(
        self, agenda: Agenda, feeds: Feeds, heals: Heals, others: OtherRuns, metrics: Metrics, progress: Progress
    ) -> None:
        self.has_changed = False
        self._agenda = agenda
        self._feeds = feeds
        self._heals = heals
        self._others = others
        self._metrics = metrics
        self._progress = progress
        self._now = progress.now
        self._last_lease_look = float("-inf")
        self._is_disconnected = False
        self._has_record = True
        self._awaited_labels = AwaitedLabels()

    def run(self) -> None:
        while True:
            self._listen(min(_TICK, self._agenda.seconds_idle(self._now())))
            if self._agenda.next_job(self._now()):
                self._give_way()
                self._listen(0)
                if job := self._agenda.next_job(self._now()):
                    self._do(job)

    def _listen(self, seconds: float) -> None:
        self._progress.watch()
        self._progress.lines.clear()  # they were shown, and would only pile up
        for event, node, relabelling in self._feeds.take(seconds):
            if relabelling and self._awaited_labels.may_select(relabelling):
                self._progress.say(f"Namespace {relabelling.namespace} has new labels")
                self._agenda.check_soon(self._now())
            if node:
                self._agenda.note_node(*node, self._now())
            if event and self._agenda.wake(event, self._now()):
                self._progress.say(f"{event.node} {event.text}")
        fault = self._feeds.fault
        if bool(fault) != self._is_disconnected:
            self._is_disconnected = bool(fault)
            self._progress.say(f"Waiting for the API server: {fault}" if fault else "The API server is back")

    def _rest(self, seconds: float) -> None:
        until = self._now() + seconds
        while (left := until - self._now()) > 0:
            self._listen(min(_TICK, left))

    def _give_way(self) -> None:
        if not self._others.is_at_work():
            return
        self._progress.say("Another run is changing the cluster; waiting until it ends")
        while self._others.is_at_work():
            self._rest(1)
        self._progress.say("The other run has ended")
        self._agenda.check_soon(self._now())

    def _do(self, job: Job) -> None:
        self._agenda.begin(job, self._now())
        if job.work == Work.CHECK:
            self._check(job)
            return
        if self._has_record:
            self._progress.say(f"Healing {_subject(job)}")
        try:
            result = self._heals.run(job, self._progress_of(job))
        except _CutShortError as cut:
            self._put_back(job, cut)
            return
        self.has_changed |= result["changed"]
        self._metrics.record(result, time.time(), is_whole=False, excluded=self._agenda.excluded())
        self._listen(0)
        failed = unserved(result, job.nodes)
        self._agenda.end_heal(job, self._now(), failed)
        if len(failed) > 1 and is_common_failure(result, job.nodes):
            self._agenda.split(failed)
        if self._found_record(result):
            self._report_heal(job, result, failed)

    def _check(self, job: Job) -> None:
        def watch() -> None:
            self._listen(0)
            if self._agenda.postpone_check(self._now()):
                raise _CutShortError

        try:
            result = self._heals.run(job, self._child(lambda _line: None, watch))
        except _CutShortError:
            return
        self._metrics.record(result, time.time(), is_whole=True, excluded=self._agenda.excluded())
        self._awaited_labels.learn(result)
        has_read = bool(result.get("cluster_id"))
        # A refusal that concerns some nodes hides the plan, whereas a real heal would serve the other nodes.
        self._agenda.end_check(self._now(), has_read, found_work=has_read and (result["changed"] or result["failed"]))
        if self._found_record(result):
            ready = sum(network["ready"] for network in result["networks"])
            seen = f"{ready} of {len(result['networks'])} networks are ready"
            self._progress.say(f"Checked the cluster: {seen}" if has_read else "The cluster could not be checked")
            self._say_faults(result)

    def _child(self, show: Callable[[str], None], watch: Callable[[], None]) -> Progress:
        """Return the progress of one heal, whose lines end with it."""
        progress = Progress(show, watch, self._now)
        progress.secrets = self._progress.secrets
        return progress

    def _progress_of(self, job: Job) -> Progress:
        turn = Turn(job)

        def watch() -> None:
            self._listen(0)
            if lost := self._agenda.lost_nodes():
                raise _CutShortError(f"{join_names(lost)} was deleted, or is in the hands of another run")
            if self._is_lease_wanted():
                raise _CutShortError("another run needs the Lease")
            if turn.is_over(progress.awaited, self._agenda.backlog(self._now()), self._now()):
                raise _CutShortError(awaited=progress.awaited)

        progress = self._child(self._progress.say, watch)
        return progress

    def _is_lease_wanted(self) -> bool:
        if self._now() - self._last_lease_look < _TICK:
            return False
        self._last_lease_look = self._now()
        return self._others.is_at_work() or self._others.is_waiting

    def _put_back(self, job: Job, cut: _CutShortError) -> None:
        if cut.reason:
            self._agenda.end_heal(job, self._now(), failed=(), unfinished=job.nodes)
            self._progress.say(f"The heal will go on later, because {cut.reason}")
            self._rest(_COURTESY if self._others.is_waiting else 0)
            return
        slow = left_behind(job, cut.awaited, self._agenda.backlog(self._now()))
        settling = with_all_written(slow, cut.awaited)
        # The heal may have just missed the report that it awaited, which must not queue behind the retries.
        failed = slow - self._agenda.having_reported(slow - settling)
        self._agenda.end_heal(job, self._now(), failed, unfinished=job.nodes - failed)
        self._agenda.let_settle(settling, self._now())
        cause = next((finding for finding in cut.awaited if finding.node in slow), cut.awaited[0])
        self._progress.say(f"Not done yet: {join_names(slow)}. {cause.message}. {self._next_try(slow)}")

    def _report_heal(self, job: Job, result: Json, failed: set[str]) -> None:
        if served := job.nodes - failed:
            outcome = "Healed" if result["changed"] else "Nothing to heal on"
            self._progress.say(f"{outcome} {_subject(job._replace(nodes=served))}")
        if failed:
            self._say_faults(result)
            self._progress.say(f"Not healed: {join_names(failed)}. {self._next_try(failed)}")

    def _say_faults(self, result: Json) -> None:
        for fault in faults_of(result)[:_FAULTS_SHOWN]:
            self._progress.say(describe(fault))

    def _next_try(self, names: frozenset[str] | set[str]) -> str:
        return f"The next try is in {self._agenda.seconds_to_retry(names, self._now()):.0f} s."

    def _found_record(self, result: Json) -> bool:
        """Return whether the heal had a record. Its absence is said only once."""
        has_record = all(finding["code"] != _NO_RECORD for finding in result["findings"])
        if self._has_record and not has_record:
            self._progress.say("No network is recorded yet; waiting for the first run of apply")
        self._has_record = has_record
        return has_record


def _subject(job: Job) -> str:
    return join_names(job.nodes) if job.work == Work.NODES else "the cluster"
