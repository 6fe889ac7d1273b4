"""The module manager_registration: one ConfigMap, by server-side apply."""

from __future__ import annotations

from collections.abc import Callable

from .._base.documents import Json, dig
from .._base.findings import Finding, RunError, refusal
from .._base.progress import Progress
from .._kube.client import BRIEF_PATIENCE, Client, Transport
from .._objects.resources import CONFIG_MAP


def register(definition: Json, connect: Callable[[], Transport], progress: Progress, check_mode: bool) -> Json:
    name, namespace = dig(definition, "metadata", "name"), dig(definition, "metadata", "namespace")
    if not (name and namespace):
        return refusal([Finding("invalid-value", "definition.metadata needs a name and a namespace")])
    try:
        client = Client(connect(), progress, BRIEF_PATIENCE)
        before = _content(client.get(CONFIG_MAP, name, namespace) or {})
        after = _content(client.apply(CONFIG_MAP, CONFIG_MAP.path(name, namespace), definition, check_mode))
    except RunError as error:
        return refusal(error.findings)
    shown = {"diff": [{"before": before, "after": after}]} if before != after else {}
    return {"changed": before != after, "failed": False, "progress": progress.lines, **shown}


def _content(config_map: Json) -> Json:
    return {
        "labels": dig(config_map, "metadata", "labels"),
        "data": config_map.get("data"),
        "immutable": config_map.get("immutable"),
    }
