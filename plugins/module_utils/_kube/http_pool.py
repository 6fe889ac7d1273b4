"""HTTP over connections that are kept open between requests. Threads may share a pool."""

from __future__ import annotations

import contextlib
import os
import selectors
import socket
import weakref
from collections.abc import Callable, Iterator
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import Any, NamedTuple
from urllib.parse import SplitResult, quote

from .client import Feed, Response
from .proxies import DEFAULT_PORTS, port_of

_URL_PUNCTUATION = "%/?&=:@!$'()*+,;[]"


class Request(NamedTuple):
    method: str
    target: str
    headers: list[tuple[str, str]]  # a name may repeat
    body: bytes | None


class Pool:
    """A request raises ConnectionError if no answer comes, and whatever `dial` does. It is never sent twice."""

    def __init__(self, server: SplitResult, dial: Callable[[], Any]) -> None:
        self._server = server
        self._dial = dial
        self._idle: list[HTTPConnection] = []
        weakref.finalize(self, _close_all, self._idle)

    def fetch(self, request: Request) -> Response:
        connection = self._take()
        with _closed_on_failure(connection), _send(connection, request) as answer:
            body = answer.read()
        if not answer.will_close:
            self._idle.append(connection)
        return Response(answer.status, body, answer.headers.get("Retry-After", ""))

    def follow(self, request: Request) -> Feed:
        connection = self._take()
        with _closed_on_failure(connection):
            return _OpenAnswer(connection, _send(connection, request))

    def _take(self) -> HTTPConnection:
        with contextlib.suppress(IndexError):  # none is left
            while _is_dropped(idle := self._idle.pop()):
                idle.close()
            return idle
        connection = HTTPConnection(self._server.hostname or "", port_of(self._server))
        connection.default_port = DEFAULT_PORTS[self._server.scheme]  # which the Host header leaves out
        connection.auto_open = False  # it would dial by itself, with no TLS and no proxy
        connection.sock = self._dial()
        return connection


class _OpenAnswer:
    def __init__(self, connection: HTTPConnection, answer: HTTPResponse) -> None:
        self.status = answer.status
        self._answer = answer
        # Closing the answer would wait for its reader. Shutting its socket down wakes that.
        self._socket = socket.socket(fileno=os.dup(answer.fileno()))
        # The answer holds the socket open by itself.
        if connection.sock:
            connection.sock.close()

    def lines(self) -> Iterator[bytes]:
        with contextlib.suppress(HTTPException, OSError), self._answer:
            yield from self._answer

    def close(self) -> None:
        with contextlib.suppress(OSError), self._socket:
            self._socket.shutdown(socket.SHUT_RDWR)


def _send(connection: HTTPConnection, request: Request) -> HTTPResponse:
    connection.putrequest(request.method, quote(request.target, _URL_PUNCTUATION))
    for name, value in request.headers:
        connection.putheader(name, value.encode())
    if request.body is not None:
        connection.putheader("Content-Length", str(len(request.body)))
    # A server that refuses a request may answer and hang up before it has read the body.
    with contextlib.suppress(BrokenPipeError, ConnectionResetError):
        connection.endheaders(request.body)
    return connection.getresponse()


def _is_dropped(idle: HTTPConnection) -> bool:
    """An idle connection has nothing to read, unless the other side has closed it."""
    with selectors.DefaultSelector() as selector:
        selector.register(idle.sock, selectors.EVENT_READ)
        return bool(selector.select(0))


@contextlib.contextmanager
def _closed_on_failure(connection: HTTPConnection) -> Iterator[None]:
    try:
        yield
    except (HTTPException, OSError) as error:
        connection.close()
        raise ConnectionError(" ".join(str(error).split())[:300] or type(error).__name__) from error


def _close_all(connections: list[HTTPConnection]) -> None:
    for connection in connections:
        connection.close()
