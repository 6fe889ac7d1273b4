"""Which reads a watch spares, and how it comes back."""

import json
import queue
from urllib.parse import parse_qs, urlsplit

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Client, Response
from ansible_collections.day2net.cluster.plugins.module_utils._kube.watches import Watches
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import ENACTMENT, NODE, PEERING, POLICY
from ansible_collections.day2net.cluster.plugins.module_utils._readiness.blockers import Read

from lab.kube import until

ONE, TWO, ALL = Read(NODE, "wk-1"), Read(NODE, "wk-2"), Read(NODE)


class Feed:
    def __init__(self, status):
        self.status, self.queue = status, queue.Queue()

    def lines(self):
        while line := self.queue.get():
            yield line
            self.queue.task_done()

    def close(self):
        self.queue.put(None)


class Server:
    def __init__(self, kind=NODE):
        self.version, self.status, self.feeds, self.watched_from = "10", 200, [], []
        client = Client(self, Progress(), 0)
        client.list(kind, dict)
        self.watches, self._kind = Watches(client), kind

    def __call__(self, method, url, headers, body):
        return Response(200, json.dumps({"metadata": {"resourceVersion": self.version}}).encode())

    def follow(self, url, headers):
        self.watched_from += parse_qs(urlsplit(url).query)["resourceVersion"]
        if not self.status:
            raise ConnectionError("connection refused")
        self.feeds.append(Feed(self.status))
        return self.feeds[-1]

    def tell(self, event="MODIFIED", **metadata):
        line = {"type": event, "object": {"metadata": {"resourceVersion": "11", **metadata}}}
        self.feeds[-1].queue.put(json.dumps(line).encode())
        self.feeds[-1].queue.join()

    def end(self, line=None):
        self.feeds[-1].queue.put(line)
        until(lambda: not self.watches._watches[self._kind].is_live, "the watch to end")


@pytest.fixture
def server():
    server = Server()
    assert server.watches.due([ONE, TWO, ALL]) == [ONE, TWO, ALL]
    yield server
    server.watches.close()


def test_the_runs_own_write_of_a_label_is_no_news_but_what_comes_before_or_after_is(server):
    server.watches.overlook(NODE, "wk-1", ("ask", "2"))
    server.watches.overlook(NODE, "wk-1", ("ask", "3"))
    news = []
    for value in ("1", "2", "3", "3"):
        server.tell(name="wk-1", labels={"ask": value})
        news.append(server.watches.due([ONE]))
    assert news == [[ONE], [], [], [ONE]]


def test_a_report_is_news_if_the_event_of_the_request_for_it_was_lost(server):
    server.watches.overlook(NODE, "wk-1", ("ask", "2"))
    server.end(json.dumps({"type": "ERROR", "object": {"code": 410}}).encode())
    server.watches.due([ONE])
    server.tell(name="wk-1", labels={"ask": "2"})
    assert server.watches.due([ONE]) == [ONE]


def test_only_what_has_changed_is_read_again(server):
    server.tell("BOOKMARK")
    assert (server.watches.have_news([ONE, TWO, ALL]), server.watches.due([ONE, TWO, ALL])) == (False, [])
    server.tell(name="wk-2")
    assert (server.watches.have_news([ONE]), server.watches.have_news([TWO])) == (False, True)
    assert server.watches.due([ONE, TWO, ALL]) == [TWO, ALL]
    server.watches.forget()
    assert server.watches.due([ONE]) == [ONE]


@pytest.mark.parametrize(
    ("read", "metadata"),
    [
        (Read(ENACTMENT, "storage"), {"name": "wk-1.storage", "labels": {"nmstate.io/policy": "storage"}}),
        (Read(PEERING, "frr/amber"), {"name": "amber", "namespace": "frr"}),
    ],
)
def test_an_event_is_matched_to_its_read(read, metadata):
    server = Server(read.kind)
    assert [server.watches.due([read]) for _ in range(2)] == [[read], []]
    server.tell("DELETED", **metadata)
    assert server.watches.due([read]) == [read]
    server.watches.close()


def test_policies_are_never_watched():
    server, read = Server(POLICY), Read(POLICY, "storage")
    assert ([server.watches.due([read]) for _ in range(2)], server.feeds) == ([[read], [read]], [])


def test_a_watch_that_ends_is_resumed_with_no_read(server):
    server.tell("BOOKMARK", resourceVersion="15")
    server.end()
    assert (server.watches.due([ONE]), server.watched_from) == ([], ["10", "15"])


@pytest.mark.parametrize(
    ("line", "version"),
    [
        (b'{"type": "ERROR", "object": {"code": 410}}', "99"),
        (b'{"type": "ERROR", "object": {"code": 500}}', "10"),
        (b'{"type": "MODIF', "10"),
    ],
)
def test_after_an_error_all_is_read_and_after_410_listed_anew(server, line, version):
    server.version = "99"
    server.end(line)
    assert (server.watches.due([ONE, TWO]), server.watched_from) == ([ONE, TWO], ["10", version])
    assert server.watches.due([ONE, TWO]) == []


@pytest.mark.parametrize(("status", "attempts"), [(0, 3), (401, 3), (410, 3), (429, 3), (403, 1)])
def test_without_a_watch_every_read_is_made(server, status, attempts):
    server.status = status
    server.end()
    assert [server.watches.due([ONE]) for _ in range(3)] == [[ONE]] * 3
    assert (server.watches.have_news([ONE]), len(server.watched_from) - 1) == (False, attempts)
