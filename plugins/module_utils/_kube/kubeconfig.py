"""The kubeconfig and the context that kubectl would use, where the Python library would use others."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from .._base.documents import Json, dicts_at, dig

_HOME_FILE = "~/.kube/config"


def with_kubeconfig(options: Json, environment: Mapping[str, str]) -> Json:
    """Add the kubeconfig that client-go would choose. With none, a pod's mounted token is used."""
    kubeconfig = options.get("kubeconfig") or environment.get("KUBECONFIG", "").strip()
    if not kubeconfig:
        home_file = os.path.expanduser(_HOME_FILE)
        if "context" not in options and _selects_no_server(home_file):
            return options
        kubeconfig = home_file
    return {**options, "kubeconfig": kubeconfig}


def selected_context(options: Json) -> str | None:
    """Return the context that kubectl would use.

    In a list of files, client-go takes the first current-context, and the Python library the last.
    """
    stated = [document.get("current-context") for document in _documents(options.get("kubeconfig"))]
    return options.get("context") or next(filter(None, stated), None)


def selected_cluster(options: Json) -> Json:
    """Return the context's cluster, with the keys that older client libraries drop.

    In a list of files, the first counts.
    """
    documents = _documents(options.get("kubeconfig"))

    def first(section: str, name: Any) -> Json | None:
        return next(filter(None, (_named(document, section, name) for document in documents)), None)

    context = first("contexts", selected_context(options))
    return dig(first("clusters", dig(context, "context", "cluster")), "cluster") or {}


def _documents(kubeconfig: Any) -> list[Json]:
    if not isinstance(kubeconfig, str):
        return [kubeconfig] if isinstance(kubeconfig, dict) else []
    return [_read(os.path.expanduser(path)) or {} for path in kubeconfig.split(os.pathsep) if path]


def _selects_no_server(path: str) -> bool:
    """Return whether client-go takes the file for empty. A broken file is not empty: loading it fails the run."""
    document = _read(path)
    if document is None:
        return False
    if not document.get("current-context"):
        return True
    context = _named(document, "contexts", document["current-context"])
    if context is None:
        return False
    return not dig(context, "context", "cluster")


def _named(document: Json, section: str, name: Any) -> Json | None:
    return next((entry for entry in dicts_at(document, section) if entry.get("name") == name), None)


def _read(path: str) -> Json | None:
    """Return the file's mapping: empty if the file is missing, and None if it is broken."""
    import yaml

    try:
        with open(path, "rb") as file:
            document = yaml.safe_load(file) or {}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, yaml.YAMLError):
        return None
    return document if isinstance(document, dict) else None
