"""The one file that knows kubernetes.core: its options, its credentials, and its connection pool."""

from __future__ import annotations

import copy
from typing import Any

from ansible_collections.kubernetes.core.plugins.module_utils.args_common import AUTH_ARG_SPEC
from ansible_collections.kubernetes.core.plugins.module_utils.k8s.core import AnsibleK8SModule

from .._model.resources import Json
from .._report.findings import Finding, RunError
from .._unlogged import UnloggedModule
from .client import Response, Transport, failure_of

_CONNECT_SECONDS = 10
_READ_SECONDS = 90

CONNECTION_OPTIONS = [name for option, spec in AUTH_ARG_SPEC.items() for name in (option, *spec.get("aliases", ()))]


def new_module(argument_spec: Json) -> Any:
    spec = {**copy.deepcopy(AUTH_ARG_SPEC), **argument_spec}
    return AnsibleK8SModule(module_class=UnloggedModule, argument_spec=spec, supports_check_mode=True)


def connect(module: Any = None, **options: Any) -> Transport:
    """Requests bypass the generated client, whose models cost several times the JSON's own parsing."""
    # Imported late: it takes most of a second, and the action plugins need this file for its options alone.
    from ansible_collections.kubernetes.core.plugins.module_utils.k8s.client import get_api_client

    try:
        api = get_api_client(module, **options).client.client
    except Exception as error:
        raise RunError(_diagnose(error)) from error

    import urllib3

    def send(method: str, url: str, headers: dict[str, str], body: bytes | None) -> Response:
        # Asked for each time, because an exec plugin's token is renewed here.
        credentials = {each["key"]: each["value"] for each in api.configuration.auth_settings().values()}
        try:
            response = api.rest_client.pool_manager.request(
                method,
                api.configuration.host + url,
                headers={**api.default_headers, **{k: v for k, v in credentials.items() if v}, **headers},
                body=body,
                retries=False,
                timeout=urllib3.Timeout(connect=_CONNECT_SECONDS, read=_READ_SECONDS),
            )
        except urllib3.exceptions.HTTPError as error:
            raise ConnectionError(_reason(error)) from error
        return Response(response.status, response.data, response.headers.get("Retry-After", ""))

    return send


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
