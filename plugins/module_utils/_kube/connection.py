"""Requests over the connection pool that kubernetes.core sets up."""

from __future__ import annotations

import contextlib
import os
import socket
from collections.abc import Collection, Iterator
from typing import Any

from ansible_collections.kubernetes.core.plugins.module_utils.k8s.core import AnsibleK8SModule

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._base.masking import censored, shown_url
from .._base.progress import Progress
from .._base.unlogged import UnloggedModule
from .client import Feed, Response, Stream, Transport, failure_of
from .credentials import connection_spec, secrets_of, settle

_CONNECT_SECONDS = 10
_READ_SECONDS = 90
_CREDENTIALS_SECONDS = 1  # the client library renews a token minutes before it expires
_CLOSE_OPCODE = 8


def new_module(argument_spec: Json) -> Any:
    spec = {**connection_spec(), **argument_spec}
    return AnsibleK8SModule(module_class=UnloggedModule, argument_spec=spec, supports_check_mode=True)


def connect(progress: Progress | None = None, **options: Any) -> Transport:
    """Requests bypass the generated client, whose models cost several times the JSON's own parsing.

    `progress` learns the credentials, to mask them, and is told the server before the first write.
    """
    # Imported late: they take most of a second, and an action that ships its module has no use for them.
    from ansible_collections.kubernetes.core.plugins.module_utils.k8s.client import get_api_client
    from kubernetes.client import Configuration

    progress = progress or Progress()
    progress.secrets |= secrets_of(options, os.environ)
    settled = settle(options, os.environ)
    Configuration.set_default(None)  # or this connection would start from the last one's server and credential
    try:
        api = get_api_client(**settled).client.client
    except Exception as error:  # noqa: BLE001 (the libraries raise every kind, and their text can hold a credential)
        raise RunError(_diagnose(error, progress.secrets)) from None
    # Whenever it hands out a kubeconfig's token, the client puts that kubeconfig's server back in the place of `host`.
    return _Connection(api, settled.get("host", api.configuration.host).rstrip("/"), progress)


class _Connection:
    def __init__(self, api: Any, server: str, progress: Progress) -> None:
        self._api = api
        self._server = server
        self._progress = progress
        self._has_answered = False
        self._is_announced = False
        self._headers: dict[str, str] = {}
        self._ask_again_at = float("-inf")

    def _credentials(self) -> dict[str, str]:
        """Asked for again and again, because an exec plugin's token is renewed here. Asking is costly."""
        if self._progress.now() >= self._ask_again_at:
            self._headers = self._current_credentials()
            self._ask_again_at = self._progress.now() + _CREDENTIALS_SECONDS
        return self._headers

    def _current_credentials(self) -> dict[str, str]:
        settings = self._api.configuration.auth_settings().values()
        headers = {setting["key"]: setting["value"].strip() for setting in settings if setting["value"]}
        self._progress.secrets |= {value.split()[-1] for value in headers.values()}
        return headers

    def _announce(self) -> None:
        if not self._is_announced:
            self._is_announced = True
            self._progress.say(f"The cluster is {shown_url(self._server)}")

    def __call__(self, method: str, url: str, headers: dict[str, str], body: bytes | None) -> Response:
        if method != "GET":
            self._announce()
        response = self._request(method, url, headers, body=body)
        return Response(response.status, response.data, response.headers.get("Retry-After", ""))

    def follow(self, url: str, headers: dict[str, str]) -> Feed:
        return _OpenResponse(self._request("GET", url, headers, preload_content=False))

    def _request(self, method: str, url: str, headers: dict[str, str], **options: Any) -> Any:
        import urllib3

        try:
            response = self._api.rest_client.pool_manager.request(
                method,
                self._server + url,
                headers={**self._api.default_headers, **self._credentials(), **headers},
                retries=False,
                timeout=urllib3.Timeout(connect=_CONNECT_SECONDS, read=_READ_SECONDS),
                **options,
            )
        except urllib3.exceptions.HTTPError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error) and not self._has_answered:
                fix = "Give the cluster's certificate authority, in the kubeconfig or as ca_cert."
                raise RunError(
                    Finding("api-unreachable", f"The server is not trusted: {_reason(error)}", fix)
                ) from None
            raise ConnectionError(_reason(error)) from error
        self._has_answered = True
        return response

    def stream(self, url: str, seconds: float) -> Stream:
        from kubernetes.stream.ws_client import create_websocket
        from websocket import setdefaulttimeout

        if any(name.lower().startswith("impersonate-") for name in self._api.default_headers):
            raise ConnectionError("the client library cannot impersonate a user over a websocket")
        self._announce()
        headers = {**self._credentials(), "sec-websocket-protocol": "v4.channel.k8s.io"}
        setdefaulttimeout(_READ_SECONDS)  # the only way to limit the handshake
        with _as_connection_error():
            websocket = create_websocket(self._api.configuration, "ws" + self._server[4:] + url, headers)
            websocket.settimeout(seconds)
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
        # A refused handshake's text goes on with the response's headers, and then its body.
        first, *rest = str(error).split(" -+-+- ")
        raise ConnectionError(f"{first} {rest[-1] if rest else ''}".strip()[:300]) from error


def _diagnose(error: Exception, secrets: set[str]) -> Finding:
    if getattr(error, "status", None) in (401, 403):
        return failure_of(401, "the API server refused discovery", "connect")
    return Finding(
        "api-unreachable",
        f"Cannot connect to the cluster: {_unquoted_reason(error) or _reason(error, secrets)}",
        "Set KUBECONFIG, the K8S_AUTH_* variables or day2net_connection, and check that the API server is up. "
        "A host needs its own api_key and ca_cert.",
    )


def _unquoted_reason(error: Exception) -> str:
    """For the errors that quote what they stumble on, in pieces or with escapes that no mask would match."""
    from urllib3.exceptions import LocationValueError

    if type(error).__module__.startswith("yaml"):
        return "the kubeconfig is not valid YAML"
    if isinstance(error, LocationValueError):
        return "the address of the server or the proxy is not a valid URL"
    if isinstance(error, UnicodeEncodeError) or "Invalid header" in str(error):
        return "a credential holds a line break, or another character that HTTP does not allow"
    return ""


def _reason(error: Exception, secrets: Collection[str] = ()) -> str:
    text = str(getattr(error, "reason", None) or error)
    # The client names a kubeconfig's entry by printing all of it.
    text = censored(text.partition("/{")[0], secrets)
    return text.rsplit(">: ", maxsplit=1)[-1].splitlines()[0][:300] if text else type(error).__name__
