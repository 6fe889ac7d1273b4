"""Runs a cluster module in its task's own process, which saves packing it and starting Python: half of a small run."""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from ..module_utils._base.documents import Json
from ..module_utils._base.progress import Progress
from ..module_utils._commands import entry


def is_possible(action: Any, task_vars: Json) -> bool:
    """Return whether the module can run in this process: with the same interpreter, environment and credentials."""
    task, environment = action._task, dict[str, str]()
    host_vars = task_vars["ansible_delegated_vars"][task.delegate_to] if task.delegate_to else task_vars
    action._compute_environment_string(environment)
    return (
        action._templar.template(host_vars.get("ansible_python_interpreter", "")) == sys.executable
        and not environment
        # The module reports any problem with these options.
        and all(map(importlib.util.find_spec, entry.LIBRARIES))
    )


def run(action: Any, connection: Json, params: Json, show: Callable[[str], None]) -> Json:
    task, playbook = action._task, os.getppid()
    progress = Progress(show, entry.cancellation(lambda: os.getppid() == playbook))
    # Ansible runs a local module from the playbook's directory.
    with _directory(os.getcwd() if params["from_variables"] else action._loader.get_basedir()):
        gc.freeze()  # or each collection would walk, and so copy, all that the worker shares with its parent
        result = entry.run_module(
            action.module, _as_sent(params), _as_sent(connection), progress, task.check_mode, task.diff
        )
    return _as_sent(result)


def _as_sent(value: Json) -> Json:
    """Built-in types alone, as between an action and its module."""
    return dict(json.loads(json.dumps(value, default=str)))


@contextlib.contextmanager
def _directory(path: str) -> Iterator[None]:
    before = os.getcwd()
    os.chdir(path)
    try:
        yield
    finally:
        os.chdir(before)
