"""The API server, its webhooks or the credentials fail during a run. The seed picks the moment."""

import json
import random
import re
import threading
import time
from collections import Counter
from functools import partial

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Response
from faults import WORKERS, Line, assert_clear_error, assert_settled, at_write, routed, state_of, succeeds

from lab import kube

pytestmark = [pytest.mark.slow, pytest.mark.lab(workers=WORKERS)]
seeded = pytest.mark.parametrize("seed", range(2))


def refusal(status, message, retry_after=""):
    return Response(status, json.dumps({"message": message}).encode(), retry_after)


class BadLine(Line):
    """Lists come in pages of two, so that the server hands out page tokens. Some requests meet a fault."""

    FAULTS = ("throttled", "page token expired", "restarting", "answer lost")

    def __init__(self, lab, seed):
        super().__init__(lab)
        self.met, self._random, self._not_before, self._next = Counter(), random.Random(seed), 0, []
        self._skipped = 0
        self.driver.progress = partial(self.driver.progress, now=self._now, sleep=self._sleep)

    def _now(self):
        return time.monotonic() + self._skipped

    def _sleep(self, seconds):
        """After each outage, a run takes seconds to believe a 404."""
        time.sleep(min(seconds, 0.05))
        self._skipped += max(seconds - 0.05, 0)

    def send(self, method, url, headers, body):
        if threading.current_thread().name == "lease":  # it goes by the real clock, and so would upset the seed
            return self.forward(method, url, headers, body)
        assert self._now() >= self._not_before, "Retry-After was ignored"
        if self._next:
            return self._next.pop()
        url = re.sub(r"limit=\d+", "limit=2", url)
        fault = self._pick(method, url)
        self.met[fault] += 1
        if fault == "throttled":
            self._not_before = self._now() + 1
            return refusal(429, "Too many requests, please try again later.", "1")
        if fault == "page token expired":
            return refusal(410, "The provided continue parameter is too old to display a consistent list result.")
        if fault == "restarting":
            self._next = [refusal(403, 'forbidden: User "operator" cannot get resource')]
            raise ConnectionError("connection refused")
        response = self.forward(method, url, headers, body)
        if fault == "answer lost":
            raise ConnectionError("connection reset by peer")
        return response

    def _pick(self, method, url):
        chances = {
            "page token expired": 0.3 * ("continue=" in url and self.met["page token expired"] < 2),
            "answer lost": 0.4 * (method != "GET" and "dryRun" not in url),
            "throttled": 0.1 * (self.met["throttled"] < 3),
            "restarting": 0.1 * (self.met["restarting"] < 3),
        }
        return next((fault for fault, chance in chances.items() if self._random.random() < chance), "")


@seeded
def test_throttling_expired_page_tokens_and_lost_answers_change_nothing(lab, routed_state, seed):
    line = BadLine(lab, seed)
    result = line.run(routed(), patience=900)
    assert result["ready"], result["msg"]
    assert set(line.met) >= set(BadLine.FAULTS)
    assert state_of(lab) == routed_state

    result = BadLine(lab, seed).run(routed(), state="absent", patience=900)
    assert result["ready"], result["msg"]
    assert lab.client.items(kube.NNCP) + lab.client.items(kube.CUDN) == []
    assert [name for node in WORKERS for name in lab.interfaces(node) if name.startswith("bond")] == []


def test_the_server_restarts_while_a_user_who_is_not_admin_waits(lab, net, routed_state):
    def restart():
        lab.server.restart()
        lab.release_vrf("wk-2")

    lab.hold_vrf("wk-2")
    with net.meanwhile(lambda: "bond1.110" in lab.interfaces("wk-1"), restart):
        succeeds(lab, routed(), patience=120)
    assert state_of(lab) == routed_state


@seeded
def test_a_webhook_that_is_down_for_a_moment_is_waited_for(lab, routed_state, seed):
    class Watchful(Line):
        def send(self, method, url, headers, body):
            response = self.forward(method, url, headers, body)
            if b"failed calling webhook" in response.body:
                refused.append(url)
                threading.Timer(1, lab.webhooks.up.set).start()
            return response

    refused = []
    result = Watchful(lab, at_write(random.Random(seed).randint(1, 6), lab.webhooks.up.clear)).run(routed())
    assert result["ready"], result["msg"]
    assert refused
    assert state_of(lab) == routed_state


@pytest.mark.lab(handler="v0.84")
def test_a_webhook_that_stays_down_is_named_and_the_next_run_finishes(lab, routed_state):
    result = Line(lab, at_write(3, lab.webhooks.up.clear)).run(routed(), patience=5)
    assert_clear_error(result, "api-unreachable", "webhook", "nmstate.io")
    assert result["changed"]

    lab.webhooks.up.set()
    succeeds(lab, routed())
    assert state_of(lab) == routed_state


@seeded
def test_a_credential_that_expires_is_named_and_the_next_run_finishes(lab, routed_state, seed):
    class Expiring(Line):
        """The server rejects the credential once after the first write, and for good from a later one."""

        has_stumbled, skipped_seconds = False, 0

        def send(self, method, url, headers, body):
            is_stumble = self.writes and not self.has_stumbled and "/leases/" not in url
            self.has_stumbled = self.has_stumbled or is_stumble
            if self.writes >= moment:
                self.skipped_seconds += 5
            expired = {"authorization": "Bearer expired"} if is_stumble or self.writes >= moment else {}
            return self.forward(method, url, {**headers, **expired}, body)

    moment = random.Random(seed).randint(2, 8)
    line = Expiring(lab)
    line.driver.progress = lambda: Progress(print, now=lambda: time.monotonic() + line.skipped_seconds)
    result = line.run(routed(), patience=15)
    assert line.writes >= moment
    assert_clear_error(result, "credentials-rejected", "expired")
    assert result["changed"]

    succeeds(lab, routed())
    assert state_of(lab) == routed_state
    assert_settled(lab, routed())
