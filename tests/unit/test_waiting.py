"""What the wait loop reads again, and how often, on a clock that only its pauses move."""

from collections import Counter

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import Finding
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._converge.news import News
from ansible_collections.day2net.cluster.plugins.module_utils._converge.waiting import Waiter
from ansible_collections.day2net.cluster.plugins.module_utils._kube.watches import Watches
from ansible_collections.day2net.cluster.plugins.module_utils._objects.cluster import Cluster
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import (
    ENACTMENT,
    NODE,
    NODE_STATE,
    SESSION,
)
from ansible_collections.day2net.cluster.plugins.module_utils._readiness.blockers import Blocker, Persistence, Read


def gap(awaited, node, read):
    return Blocker(awaited, Finding("policy-not-applied", awaited, node=node), (read, Read(NODE, node, rarely=True)))


class Wait:
    def __init__(self, gaps_at, watches=None):
        self.asked, self.cluster = [], Cluster(())
        self.last_read, watches = 0.0, watches or Watches(None, ())
        self.time, self.reads, self.renewals, self.lines = 0.0, Counter(), [0.0], [0.0]
        progress = Progress(lambda line: self.lines.append(self.time), now=lambda: self.time, sleep=self.sleep)
        waiter = Waiter(self, watches, lambda: self.renewals.append(self.time), progress, 900, [])
        waiter.wait_for(lambda: gaps_at(self.last_read))

    def sleep(self, seconds):
        self.time += seconds

    def ask_for_report(self, node, token):
        self.asked.append((self.time, node))

    def refresh(self, reads):
        self.last_read = self.time if reads else self.last_read
        self.reads.update({read.kind for read in reads})


class SilentWatches:
    """Their connections have died unnoticed."""

    def __init__(self):
        self._unchanged = set()
        self.forget = self._unchanged.clear

    def due(self, reads):
        due = reads - self._unchanged
        self._unchanged.update(due)
        return due

    def overlook(self, kind, key, label):
        pass

    def have_news(self, reads):
        return False


def longest_interval(times):
    return max(later - earlier for earlier, later in zip(times, times[1:]))


def test_a_large_rollout_that_moves_is_read_seldom_and_stays_audible():
    def gaps_at(time):
        """Each node has applied one policy of two. One finishes every second, and the rest after 1,000 s."""
        nodes = [f"wk-{number}" for number in range(1500) if time < min(number, 1000)]
        applied = [gap("state", node, Read(NODE_STATE, node)) for node in nodes]
        return applied + [gap("enactment", node, Read(ENACTMENT, node)) for node in nodes]

    wait = Wait(gaps_at)
    assert wait.time <= 1020
    assert wait.reads[ENACTMENT] < 100
    assert wait.reads[NODE_STATE] == wait.reads[NODE] == 0
    assert wait.asked == []
    assert longest_interval(wait.renewals) <= 1
    assert longest_interval(wait.lines) <= 30


def vrf(node):
    return gap("VRF", node, Read(NODE_STATE, node))._replace(needs_asking=True)


def test_a_report_that_no_handler_would_give_by_itself_is_asked_for_at_once_and_then_ever_more_seldom():
    times = [time for time, _ in Wait(lambda time: [vrf("wk-1")] * (time < 600)).asked]
    assert times[0] == 0
    assert longest_interval([time for time in times if time < 10]) < 2
    assert longest_interval(times) <= 35
    assert len(times) < 60


def test_a_handler_that_has_just_succeeded_gets_time_to_report_by_itself():
    def waiting_for(seconds):
        return Wait(lambda time: [gap("lease", "wk-1", Read(NODE_STATE, "wk-1"))] * (time < seconds))

    assert waiting_for(8).asked == []
    assert len(waiting_for(15).asked) == 1


def test_many_nodes_are_asked_in_turn():
    nodes = [f"wk-{number}" for number in range(500)]
    asked = Wait(lambda time: list(map(vrf, nodes)) if time < 30 else []).asked
    assert {node for _, node in asked[:500]} == set(nodes)
    assert len(asked) <= 100 + 30 * 20


def test_a_stall_has_the_background_read_too_and_loses_at_most_a_tenth():
    wait = Wait(lambda time: [gap("enactment", "wk-1", Read(ENACTMENT, "a"))] * (time < 30))
    assert wait.reads[NODE] > 0
    assert wait.time <= 33


@pytest.mark.parametrize(("persistence", "latest"), [(Persistence.TRANSIENT, 900), (Persistence.SUSPECT, 30)])
def test_no_wait_fails_on_the_word_of_a_watch(persistence, latest):
    late = gap("state", "wk-1", Read(NODE_STATE, "wk-1"))._replace(persistence=persistence)
    assert Wait(lambda time: [late] if time < 20 else [], SilentWatches()).time < latest


def judgements_after(reads, standing, verdict, is_general=False):
    news, judged = News(), []
    judge = standing(news, lambda: judged.append(None) or verdict)
    judge()
    news.note(reads, is_general)
    assert judge() == verdict
    return len(judged) - 1


def policy_a(news, test):
    return news.for_policy(test, "a", ["wk-1"])


@pytest.mark.parametrize(
    ("reads", "judgements"),
    [
        ([Read(ENACTMENT, "b"), Read(NODE_STATE, "wk-2")], 0),
        ([Read(ENACTMENT, "a")], 1),
        ([Read(NODE_STATE, "wk-1")], 1),
        ([Read(NODE, "wk-2")], 1),
    ],
)
def test_a_policy_is_judged_again_unless_the_news_is_of_others(reads, judgements):
    assert judgements_after(reads, policy_a, [vrf("wk-1")]) == judgements
    assert judgements_after(reads, policy_a, [vrf("wk-1")], is_general=True) == 1
    assert judgements_after(reads, policy_a, []) == 1


def test_what_is_awaited_beside_the_sessions_is_judged_again_unless_only_they_were_read():
    assert judgements_after([Read(SESSION)], News.beside_sessions, []) == 0
    assert judgements_after([Read(SESSION), Read(NODE)], News.beside_sessions, []) == 1


def test_a_verdict_that_only_time_changes_is_seen_with_no_news():
    clock = Wait(lambda time: [])
    waiter = Waiter(clock, SilentWatches(), list, Progress(now=lambda: clock.time, sleep=clock.sleep), 900, [])
    late = gap("enactment", "wk-1", Read(ENACTMENT, "a"))
    waiter.wait_for(policy_a(waiter.news, lambda: [late] * (clock.time < 30)))
    assert 30 <= clock.time < 42
