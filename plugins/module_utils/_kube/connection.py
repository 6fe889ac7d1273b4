"""Requests, watches and exec, over the sockets of one dialer and with one login."""

from __future__ import annotations

import contextlib
import os
import socket
import threading
from collections.abc import Collection, Iterator
from http import HTTPStatus
from typing import Any

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._base.masking import censored, shown_url
from .._base.progress import Progress
from .._base.unlogged import UnloggedModule
from .client import Feed, Response, Stream, Transport, UnauthorizedError
from .credentials import connection_spec, secrets_of, settle
from .dialer import DialError
from .login import Login
from .proxies import DEFAULT_PORTS, authority, port_of

_READ_SECONDS = 90
_CREDENTIALS_SECONDS = 1  # a token is renewed well before it expires
_CLOSE_OPCODE = 8
_IDLE_CONNECTIONS = 16
_USER_AGENT = "day2net.cluster"


def new_module(argument_spec: Json) -> Any:
    spec = {**connection_spec(), **argument_spec}
    return UnloggedModule(argument_spec=spec, supports_check_mode=True)


def connect(progress: Progress | None = None, **options: Any) -> Transport:
    """Nothing is sent yet.

    `progress` learns the credentials, to mask them, and the warnings. It is told the server before the first write.
    """
    progress = progress or Progress()
    progress.secrets |= secrets_of(options, os.environ)
    settled = settle(options, os.environ)
    with _as_run_error(progress):
        login = Login(settled, os.environ)
    progress.secrets |= login.dialer.proxy.secrets if login.dialer.proxy else set()
    progress.warnings += login.warnings()
    return _Connection(login, progress)


class _Connection:
    def __init__(self, login: Login, progress: Progress) -> None:
        self._login = login
        self._dialer = login.dialer
        server = login.dialer.server
        self._origin = f"{server.scheme}://{authority(server.hostname or '', port_of(server))}"
        self._progress = progress
        self._has_answered = False
        self._is_announced = False
        self._is_rejected = False
        self._lock = threading.Lock()  # the Lease is renewed by a thread
        self._pool = self._new_pool()
        self._headers: dict[str, str] = {}
        self._ask_again_at = float("-inf")
        self._credentials()

    def _new_pool(self) -> Any:
        import urllib3

        server, dial = self._dialer.server, self._dial

        class Dialed(urllib3.connection.HTTPConnection):
            default_port = DEFAULT_PORTS[server.scheme]  # type: ignore[misc]

            def connect(self) -> None:
                self.sock = dial()

        pool: Any = urllib3.HTTPConnectionPool(server.hostname or "", port_of(server), maxsize=_IDLE_CONNECTIONS)
        pool.ConnectionCls = Dialed
        return pool

    def _dial(self, needs_tunnel: bool = False) -> Any:
        stream = self._dialer.open(self._login.tls, needs_tunnel)
        stream.settimeout(_READ_SECONDS)
        return stream

    def _credentials(self) -> dict[str, str]:
        """Asked for again and again, because an exec plugin's token is renewed here. Asking is costly."""
        with self._lock:
            if self._is_rejected:
                self._renew_login()
            if self._progress.now() >= self._ask_again_at:
                with _as_run_error(self._progress):
                    self._headers = self._login.headers()
                self._progress.secrets |= {value.split()[-1] for value in self._headers.values()}
                self._ask_again_at = self._progress.now() + _CREDENTIALS_SECONDS
            return self._headers

    def _renew_login(self) -> None:
        self._login = self._login.renewed()
        self._is_rejected, self._ask_again_at = False, float("-inf")
        if self._login.has_certificate:  # an open connection keeps the certificate that it began with
            self._pool = self._new_pool()

    def _announce(self) -> None:
        if not self._is_announced:
            self._is_announced = True
            self._progress.say(f"The cluster is {shown_url(self._login.url)}")

    def __call__(self, method: str, url: str, headers: dict[str, str], body: bytes | None) -> Response:
        if method != "GET":
            self._announce()
        response = self._request(method, url, headers, body=body)
        return Response(response.status, response.data, response.headers.get("Retry-After", ""))

    def follow(self, url: str, headers: dict[str, str]) -> Feed:
        return _OpenResponse(self._request("GET", url, headers, preload_content=False))

    def _request(self, method: str, url: str, headers: dict[str, str], **options: Any) -> Any:
        from urllib3.exceptions import HTTPError
        from urllib3.response import HTTPHeaderDict  # type: ignore[attr-defined]  # urllib3 1 has it only here

        target, proxy = self._dialer.server.path + url, self._dialer.forwarding_proxy
        if proxy:
            target, headers = self._origin + target, {**proxy.headers, **headers}
        sent = HTTPHeaderDict({"User-Agent": _USER_AGENT})
        sent.update({**self._credentials(), **headers})
        sent.extend([(name, value.encode().decode("latin-1")) for name, value in self._login.impersonation])
        try:
            # Unlike `request`, this hands the headers on as they are, for every method.
            response = self._pool.request_encode_url(
                method,
                target,
                headers=sent,
                retries=False,
                redirect=False,
                assert_same_host=False,
                timeout=_READ_SECONDS,
                **options,
            )
        except DialError as error:
            raise self._unreachable(error) from None
        except HTTPError as error:
            raise ConnectionError(_reason(error)) from error
        self._has_answered = True
        self._is_rejected |= response.status == HTTPStatus.UNAUTHORIZED
        return response

    def _unreachable(self, error: DialError) -> Exception:
        """Settings that have worked are not at fault, so their errors are waited out like any outage."""
        return RunError(error.finding) if error.finding and not self._has_answered else ConnectionError(str(error))

    def stream(self, url: str, seconds: float) -> Stream:
        from websocket import WebSocket

        self._announce()
        headers = [*self._credentials().items(), *self._login.impersonation, ("User-Agent", _USER_AGENT)]
        headers.append(("Sec-WebSocket-Protocol", "v4.channel.k8s.io"))
        address = "ws" + self._origin.removeprefix("http") + self._dialer.server.path + url
        websocket: Any = WebSocket()
        try:
            with _as_connection_error():
                lines = [f"{name}: {value}" for name, value in headers]
                websocket.connect(address, header=lines, socket=self._dial(needs_tunnel=True), redirect_limit=0)
                websocket.settimeout(seconds)
        except DialError as error:
            raise self._unreachable(error) from None
        except UnauthorizedError:
            self._is_rejected = True
            raise
        return _Websocket(websocket)


class _OpenResponse:
    def __init__(self, response: Any) -> None:
        self.status: int = response.status
        self._response = response
        # Closing the response would wait for its reader. Shutting its socket down wakes that.
        self._socket = socket.socket(fileno=os.dup(response.fileno()))

    def lines(self) -> Iterator[bytes]:
        from urllib3.exceptions import HTTPError

        with contextlib.suppress(HTTPError, OSError), contextlib.closing(self._response):
            yield from self._response

    def close(self) -> None:
        with contextlib.suppress(OSError), self._socket:
            self._socket.shutdown(socket.SHUT_RDWR)


class _Websocket:
    def __init__(self, websocket: Any) -> None:
        self._socket = websocket

    def send(self, frame: bytes) -> None:
        with _as_connection_error():
            self._socket.send_binary(frame)

    def receive(self) -> bytes:
        with _as_connection_error():
            opcode, frame = self._socket.recv_data()
        return b"" if opcode == _CLOSE_OPCODE else bytes(frame)

    def close(self) -> None:
        self._socket.shutdown()


@contextlib.contextmanager
def _as_connection_error() -> Iterator[None]:
    from websocket import WebSocketException

    try:
        yield
    except (OSError, WebSocketException) as error:
        if getattr(error, "status_code", None) == HTTPStatus.UNAUTHORIZED:
            raise UnauthorizedError("Unauthorized") from None
        # A refused handshake's text goes on with the response's headers, and then its body.
        first, *rest = str(error).split(" -+-+- ")
        raise ConnectionError(f"{first} {rest[-1] if rest else ''}".strip()[:300]) from error


@contextlib.contextmanager
def _as_run_error(progress: Progress) -> Iterator[None]:
    try:
        yield
    except RunError:
        raise
    except Exception as error:  # noqa: BLE001 (the libraries raise every kind, and their text can hold a credential)
        reason = _reason(error, progress.secrets)
        fix = (
            "Set KUBECONFIG, the K8S_AUTH_* variables or day2net_connection. A host needs its own api_key and ca_cert."
        )
        raise RunError(Finding("api-unreachable", f"Cannot connect to the cluster: {reason}", fix)) from None


def _reason(error: Exception, secrets: Collection[str] = ()) -> str:
    text = str(getattr(error, "reason", None) or error)
    text = censored(text, secrets)
    return text.rsplit(">: ", maxsplit=1)[-1].splitlines()[0][:300] if text else type(error).__name__
