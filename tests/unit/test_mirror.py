"""A mirror misses no change, whatever happens to its watch."""

import contextlib
import json
import queue
from urllib.parse import parse_qs, urlsplit

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._commands.watch.feeds import Feeds
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Client, Response
from ansible_collections.day2net.cluster.plugins.module_utils._kube.mirror import Mirror
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import NODE


def node(name, colour, version="1"):
    return {"metadata": {"name": name, "resourceVersion": version}, "colour": colour}


class Feed:
    def __init__(self, status):
        self.status, self.queued = status, queue.SimpleQueue()

    def send(self, event_type, body):
        self.queued.put(json.dumps({"type": event_type, "object": body}).encode())

    def lines(self):
        return iter(self.queued.get, None)

    def close(self):
        self.queued.put(None)


class Server:
    def __init__(self):
        self.items, self.lists, self.statuses = [node("a", "red"), node("b", "red")], 0, []
        self.opened, self.told = queue.SimpleQueue(), queue.SimpleQueue()
        self.mirror = Mirror(Client(self, Progress(), 0), NODE, lambda raw: raw["colour"], self.tell)

    def tell(self, *change):
        self.told.put(change)

    def __call__(self, method, url, headers, body):
        self.lists += 1
        return Response(200, json.dumps({"metadata": {"resourceVersion": "10"}, "items": self.items}).encode())

    def follow(self, url, headers):
        feed = Feed(self.statuses.pop(0) if self.statuses else 200)
        if not feed.status:
            raise ConnectionError("refused")
        if feed.status == 200:
            self.opened.put((feed, parse_qs(urlsplit(url).query)["resourceVersion"][0]))
        return feed


@pytest.fixture
def server():
    made = Server()
    yield made
    made.mirror.close()


def test_it_tells_only_what_matters_and_resumes_after_an_outage_with_no_list(server):
    assert server.mirror.start() == {"a": "red", "b": "red"}
    feed, _version = server.opened.get(timeout=30)
    feed.send("MODIFIED", node("a", "red", "11"))
    feed.send("MODIFIED", node("b", "blue", "12"))
    feed.send("BOOKMARK", {"metadata": {"resourceVersion": "13"}})
    server.statuses = [0, 401]
    feed.close()
    assert server.told.get(timeout=30) == ("b", "red", "blue")
    assert (server.opened.get(timeout=30)[1], server.lists) == ("13", 1)


@pytest.mark.parametrize("as_event", [True, False])
def test_after_a_410_it_tells_what_it_missed(server, as_event):
    server.mirror.start()
    feed, _version = server.opened.get(timeout=30)
    server.items = [node("a", "red"), node("c", "green")]
    if as_event:
        feed.send("ERROR", {"code": 410})
    else:
        server.statuses = [410]
        feed.close()
    assert [server.told.get(timeout=30) for _change in range(2)] == [("b", "red", None), ("c", None, "green")]


def test_it_does_not_start_without_the_permission_to_watch(server):
    server.statuses = [403]
    with pytest.raises(RunError, match="cannot watch nodes"):
        server.mirror.start()


class ServerThatRefusesNamespaces(Server):
    def __init__(self, status, message):
        super().__init__()
        self.items, self.refusal = [], Response(status, json.dumps({"message": message}).encode())

    def __call__(self, method, url, headers, body):
        if urlsplit(url).path.endswith("/namespaces"):
            return self.refusal
        return super().__call__(method, url, headers, body)


def test_watch_does_without_namespaces_that_it_may_not_read():
    message = 'namespaces is forbidden: User "ops" cannot list resource "namespaces" in API group ""'
    feeds = Feeds(Client(ServerThatRefusesNamespaces(403, message), Progress(), 0))
    with contextlib.closing(feeds):
        assert feeds.start() == {}
        assert feeds.are_alive


def test_an_outage_at_the_start_does_not_leave_namespaces_unwatched_for_good():
    feeds = Feeds(Client(ServerThatRefusesNamespaces(503, "shutting down"), Progress(), 0))
    with contextlib.closing(feeds), pytest.raises(RunError):
        feeds.start()
