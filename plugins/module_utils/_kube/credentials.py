"""Which cluster is meant, and which credential may go to it.

The options are kubernetes.core's, but not its choices:
it prefers a pod's own cluster to a kubeconfig, and lays a host over any credential it finds.
"""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible_collections.kubernetes.core.plugins.module_utils.args_common import AUTH_ARG_SPEC

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._base.masking import shown_url
from .._schema.schema import is_blank, unknown_option
from .kubeconfig import load_context, with_kubeconfig

CONNECTION_OPTIONS = [name for option, spec in AUTH_ARG_SPEC.items() for name in (option, *spec.get("aliases", ()))]

_CREDENTIALS = ("api_key", "password", "client_cert", "client_key")
# With a host and one of these options, nothing else is loaded.
_COMPLETE = ({"api_key"}, {"username", "password"}, {"client_cert", "client_key"})
_NAMES_INSIDE_A_POD = ("https://kubernetes.default.svc", "https://kubernetes.default.svc.cluster.local")
_SECRET_KEYS = (
    *("api_key", "password", "basic_auth", "proxy_basic_auth"),
    *("token", "client-key-data", "id-token", "access-token", "refresh-token", "client-secret"),
)


def connection_spec() -> Json:
    """Without no_log, for which Ansible would mask each word of a kubeconfig all over the result, verdict included."""
    spec = copy.deepcopy(AUTH_ARG_SPEC)
    for option in (*spec.values(), *spec["proxy_headers"]["options"].values()):
        option["no_log"] = False
    return dict(spec)


def read_connection(given: Any) -> Json:
    """Return the options that are set, by their main names, converted and trimmed."""
    if not isinstance(given, dict):
        raise RunError(Finding("invalid-value", "day2net_connection is not a mapping of options"))
    validator = ArgumentSpecValidator(connection_spec())
    options: Json = {}
    problems = []
    for name, value in _trimmed(given).items():
        if name not in CONNECTION_OPTIONS:
            problems.append(unknown_option(f"day2net_connection.{name}", str(name), CONNECTION_OPTIONS))
        elif not is_blank(value):
            checked = validator.validate({name: value})
            options.update(_set_options(checked.validated_parameters))
            if checked.error_messages:  # which can quote the value
                fix = "Give it as kubernetes.core documents it."
                problems.append(Finding("invalid-value", f"The connection option {name} has the wrong type", fix))
    if problems:
        raise RunError(*problems)
    return options


def _set_options(validated: Json) -> Json:
    return {name: validated[name] for name in AUTH_ARG_SPEC if validated.get(name) is not None}


def _trimmed(value: Any) -> Any:
    """Strip white space, because a token from a file, a vault or a YAML block ends in a line break."""
    if isinstance(value, dict):
        return {key: _trimmed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_trimmed(item) for item in value]
    return value.strip() if isinstance(value, str) else value


def secrets_of(given: Json, environment: Mapping[str, str]) -> set[str]:
    return _secrets_in([_trimmed(given), _injected(environment)])


def _secrets_in(value: Any) -> set[str]:
    if isinstance(value, dict):
        own = {str(item) for key, item in value.items() if key in _SECRET_KEYS and item}
        return own | _secrets_in(list(value.values()))
    if isinstance(value, list):
        return {secret for item in value for secret in _secrets_in(item)}
    return set()


def _injected(environment: Mapping[str, str]) -> Json:
    found = _variables(AUTH_ARG_SPEC, "K8S_AUTH_", environment)
    if headers := _variables(AUTH_ARG_SPEC["proxy_headers"]["options"], "K8S_AUTH_PROXY_HEADERS_", environment):
        found["proxy_headers"] = headers
    return found


def _variables(spec: Json, prefix: str, environment: Mapping[str, str]) -> Json:
    """Return the options that the environment sets, converted as kubernetes.core does it."""
    found: Json = {}
    for option, traits in spec.items():
        for name in (*traits.get("aliases", ()), option):
            text = environment.get(prefix + name.upper(), "").strip()
            if text and traits.get("type") != "dict":
                found[option] = _converted(text, traits.get("type"))
    return found


def _converted(text: str, kind: str | None) -> Any:
    if kind == "bool":
        return text.lower() not in ("0", "false", "no")
    return [item for item in text.split(",") if item] if kind == "list" else text


def settle(given: Any, environment: Mapping[str, str]) -> Json:
    """Options that leave no choice of cluster or credential."""
    stated, injected = read_connection(given), _injected(environment)
    options = with_kubeconfig({**injected, **stated}, environment)
    if "host" not in options:
        return options
    if "host" in injected:
        _refuse_two_clusters(stated, injected, options, environment)
    if _may_go_to_host(options, stated if "host" in stated else injected, environment):
        return options
    # A host may need no credential, as behind `kubectl proxy`.
    bare = {
        "clusters": [{"name": "host", "cluster": {"server": options["host"]}}],
        "contexts": [{"name": "host", "context": {"cluster": "host"}}],
    }
    return {**options, "kubeconfig": bare, "context": "host"}


def is_complete(options: Json) -> bool:
    return "host" in options and any(names <= options.keys() for names in _COMPLETE)


def _may_go_to_host(options: Json, beside_host: Json, environment: Mapping[str, str]) -> bool:
    """Return whether the loaded credential may be sent to the host.

    A credential goes only to the host that it was given with, or to its own server.
    """
    if is_complete(options) or _names_kubeconfig(beside_host):
        return True
    return normal_address(options["host"]) in _own_servers(options, environment)


def _refuse_two_clusters(stated: Json, injected: Json, options: Json, environment: Mapping[str, str]) -> None:
    """Refuse options and environment variables that name different clusters, because they would be mixed option by
    option.
    """
    theirs = normal_address(injected["host"])
    if "host" in stated:
        borrows = any(name in injected and name not in stated for name in _CREDENTIALS)
        differs = borrows and normal_address(stated["host"]) != theirs
    else:
        differs = _names_kubeconfig(stated) and theirs not in _own_servers(options, environment)
    if differs:
        message = f"K8S_AUTH_HOST is {shown_url(injected['host'])}, and the connection options name another cluster"
        raise RunError(
            Finding(
                "invalid-value",
                message,
                "Unset the K8S_AUTH_* variables, or remove the options from day2net_connection.",
            )
        )


def _names_kubeconfig(options: Json) -> bool:
    return "kubeconfig" in options or "context" in options


def normal_address(url: str) -> str:
    return url.lower().rstrip("/").removesuffix(":443")


def _own_servers(options: Json, environment: Mapping[str, str]) -> list[str]:
    """Return the addresses of the cluster whose credential would be loaded."""
    try:
        own = normal_address(load_context(options, environment).server)
    except ValueError:  # whatever is wrong with it, it has no credential to give
        return []
    return [own] if _names_kubeconfig(options) else [own, *_NAMES_INSIDE_A_POD]
