"""Connections that are kept open, and what happens when the other side ends them."""

import contextlib
import socket
import threading
from urllib.parse import urlsplit

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._kube.http_pool import Pool, Request

GET = Request("GET", "/api", [], None)
OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"


class Server:
    """Each connection that is dialled finds the next of `answers` waiting."""

    def __init__(self, stack):
        self._stack = stack
        self.answers = []
        self.ends = []
        self.pool = Pool(urlsplit("https://api.test"), self._dial)

    def _dial(self):
        theirs, ours = map(self._stack.enter_context, socket.socketpair())
        theirs.settimeout(5)
        answer, hangs_up = self.answers.pop(0)
        ours.sendall(answer)
        if hangs_up:
            ours.close()
        self.ends.append(ours)
        return theirs


@pytest.fixture
def server():
    with contextlib.ExitStack() as stack:
        yield Server(stack)


def test_a_second_request_uses_the_same_connection(server):
    server.answers = [(OK, False)]
    server.pool.fetch(Request("GET", "/a b/ü?c=%2F", [], None))
    (end,) = server.ends
    assert end.recv(999).startswith(b"GET /a%20b/%C3%BC?c=%2F HTTP/1.1\r\nHost: api.test\r\n")
    threading.Thread(target=lambda: end.recv(999) and end.sendall(OK), daemon=True).start()
    assert server.pool.fetch(GET).body == b"{}"


@pytest.mark.parametrize("first", [OK, OK.replace(b"OK\r\n", b"OK\r\nConnection: close\r\n")])
def test_a_connection_that_the_server_closed_is_replaced(server, first):
    server.answers = [(first, False), (OK, False)]
    server.pool.fetch(GET)
    server.ends[0].close()
    assert server.pool.fetch(GET).body == b"{}"


@pytest.mark.parametrize("answer", [b"", OK[:-1], CHUNKED + b"2\r\n{}\r\n", b"SSH-2.0\r\n"])
def test_an_answer_that_is_cut_off_is_no_answer(server, answer):
    server.answers = [(answer, True), (OK, False)]
    with pytest.raises(ConnectionError, match=r"\w"):
        server.pool.fetch(GET)
    assert server.pool.fetch(GET).body == b"{}"


def test_a_refusal_before_the_body_is_read_is_an_answer(server):
    server.answers = [(b"HTTP/1.1 429 No\r\nRetry-After: 3\r\nContent-Length: 0\r\n\r\n", True)]
    assert server.pool.fetch(Request("PATCH", "/api", [], b"{}")) == (429, b"", "3")


def test_a_feed_yields_each_whole_line_at_once_and_ends_when_closed(server):
    server.answers = [(CHUNKED + b"3\r\na\nb\r\n2\r\nc\n\r\n", False)]
    feed = server.pool.follow(GET)
    lines = feed.lines()
    assert [next(lines), next(lines)] == [b"a\n", b"bc\n"]
    feed.close()
    assert list(lines) == []
