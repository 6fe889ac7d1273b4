"""The one file that knows kubernetes.core: its options, its credentials, and its connection pool."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Iterator
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible_collections.kubernetes.core.plugins.module_utils.args_common import AUTH_ARG_SPEC
from ansible_collections.kubernetes.core.plugins.module_utils.k8s.core import AnsibleK8SModule

from .._model.resources import Json
from .._report.findings import Finding, RunError
from .._unlogged import UnloggedModule
from .client import Response, Stream, Transport, failure_of

_CONNECT_SECONDS = 10
_READ_SECONDS = 90
_CLOSE_OPCODE = 8

CONNECTION_OPTIONS = [name for option, spec in AUTH_ARG_SPEC.items() for name in (option, *spec.get("aliases", ()))]


def new_module(argument_spec: Json) -> Any:
    spec = {**copy.deepcopy(AUTH_ARG_SPEC), **argument_spec}
    return AnsibleK8SModule(module_class=UnloggedModule, argument_spec=spec, supports_check_mode=True)


def validate_options(options: Json) -> Any:
    """As a module would: aliases resolved, values converted, and the secrets among them noted."""
    return ArgumentSpecValidator(copy.deepcopy(AUTH_ARG_SPEC)).validate(options)


def connect(module: Any = None, **options: Any) -> Transport:
    """Requests bypass the generated client, whose models cost several times the JSON's own parsing."""
    # Imported late: it takes most of a second, and the action plugins need this file for its options alone.
    from ansible_collections.kubernetes.core.plugins.module_utils.k8s.client import get_api_client

    try:
        api = get_api_client(module, **options).client.client
    except Exception as error:
        raise RunError(_diagnose(error)) from error

    return _Connection(api)


class _Connection:
    def __init__(self, api: Any) -> None:
        self._api = api
        self._has_answered = False

    def _credentials(self) -> dict[str, str]:
        """Asked for each time, because an exec plugin's token is renewed here."""
        return {
            each["key"]: each["value"] for each in self._api.configuration.auth_settings().values() if each["value"]
        }

    def __call__(self, method: str, url: str, headers: dict[str, str], body: bytes | None) -> Response:
        import urllib3

        try:
            response = self._api.rest_client.pool_manager.request(
                method,
                self._api.configuration.host + url,
                headers={**self._api.default_headers, **self._credentials(), **headers},
                body=body,
                retries=False,
                timeout=urllib3.Timeout(connect=_CONNECT_SECONDS, read=_READ_SECONDS),
            )
        except urllib3.exceptions.HTTPError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error) and not self._has_answered:
                fix = "Give the cluster's certificate authority, in the kubeconfig or as ca_cert."
                raise RunError(
                    Finding("api-unreachable", f"The server is not trusted: {_reason(error)}", fix)
                ) from None
            raise ConnectionError(_reason(error)) from error
        self._has_answered = True
        return Response(response.status, response.data, response.headers.get("Retry-After", ""))

    def stream(self, url: str, seconds: float) -> Stream:
        from kubernetes.stream.ws_client import create_websocket
        from websocket import setdefaulttimeout

        if any(name.lower().startswith("impersonate-") for name in self._api.default_headers):
            raise ConnectionError("the client library cannot impersonate a user over a websocket")
        headers = {**self._credentials(), "sec-websocket-protocol": "v4.channel.k8s.io"}
        setdefaulttimeout(_READ_SECONDS)  # the only way to limit the handshake
        with _as_connection_error():
            socket = create_websocket(self._api.configuration, "ws" + self._api.configuration.host[4:] + url, headers)
            socket.settimeout(seconds)
        return _Websocket(socket)


class _Websocket:
    def __init__(self, socket: Any) -> None:
        self._socket = socket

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


def _diagnose(error: Exception) -> Finding:
    status = getattr(error, "status", None)
    if status in (401, 403):
        return failure_of(401, "the API server refused discovery", "connect")
    # A kubeconfig's parser quotes the line that it stumbles on, which may hold a secret.
    is_parse_error = type(error).__module__.startswith("yaml")
    reason = "the kubeconfig is not valid YAML" if is_parse_error else _reason(error)
    return Finding(
        "api-unreachable",
        f"Cannot connect to the cluster: {reason}",
        "Set KUBECONFIG, the K8S_AUTH_* variables or day2net_connection, and check that the API server is up.",
    )


def _reason(error: Exception) -> str:
    text = str(getattr(error, "reason", None) or error)
    return text.rsplit(">: ", maxsplit=1)[-1].splitlines()[0][:300] if text else type(error).__name__
