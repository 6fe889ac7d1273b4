"""Connection options for a module of kubernetes.core that runs on the controller."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator

from ..module_utils._base.documents import Json
from ..module_utils._kube.credentials import settle

_FILES = ("kubeconfig", "ca_cert", "client_cert", "client_key")


@contextlib.contextmanager
def settled_options(connection: Json) -> Iterator[Json]:
    """They lead to the cluster that this process reaches, from whichever directory Ansible runs the module in."""
    options = settle(connection, os.environ)
    for name in _FILES:
        if isinstance(options.get(name), str):
            options[name] = _absolute(options[name])
    if not isinstance(options.get("kubeconfig"), dict):
        yield options
        return
    # Given inline, each of its words would be masked: in the module's result, and from ansible-core 2.22 everywhere.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="day2net-kubeconfig-") as file:
        json.dump(options["kubeconfig"], file, default=str)
        file.flush()
        yield {**options, "kubeconfig": file.name}


def _absolute(paths: str) -> str:
    return os.pathsep.join(os.path.abspath(os.path.expanduser(path)) for path in paths.split(os.pathsep) if path)
