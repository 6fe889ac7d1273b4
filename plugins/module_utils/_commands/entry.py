"""The boundary between Ansible and the engine: the only place that calls exit_json or fail_json."""

from __future__ import annotations

import importlib.util
import os
import traceback
from collections.abc import Callable
from functools import partial

from ansible.module_utils.basic import missing_required_lib

from .._base.documents import Json
from .._base.findings import Finding, RunError, refusal
from .._base.masking import censored, censored_report, secrets_in
from .._base.progress import CONTROLLER_DIRECTORY, PROGRESS_FILE, WATCHED_PROCESS, Progress
from .._kube.client import Transport
from .._kube.connection import connect, new_module
from .._kube.credentials import connection_spec
from .._networks.registry import SINGLE_OBJECTS
from .._schema.schema import argument_spec, read_options
from .inspection import export, identify, inspect
from .options import MODULES
from .prepare import Preparation
from .registration import register
from .run import Run
from .settings import as_list, run_options

LIBRARIES = ("netaddr", "jmespath")


def run_module(name: str, given: Json, connection: Json, progress: Progress, check_mode: bool, diff: bool) -> Json:
    try:
        return execute(name, given, partial(connect, progress, **connection), progress, check_mode, diff)
    except Exception as error:  # noqa: BLE001 (Ansible would show it unmasked)
        message, trace = (censored(text, progress.secrets) for text in (repr(error), traceback.format_exc()))
        return {"failed": True, "msg": f"The module crashed: {message}", "exception": trace}


def execute(
    name: str,
    given: Json,
    transport: Callable[[], Transport],
    progress: Progress,
    check_mode: bool = False,
    diff: bool = False,
) -> Json:
    try:
        params = read_options(given, MODULES[name])
        params = as_list(name, params) if f"{name}s" in SINGLE_OBJECTS else params
    except RunError as error:
        return refusal(error.findings)
    progress.secrets |= secrets_in(params)
    report = censored_report(_dispatch(name, params, transport, progress, check_mode, diff), progress.secrets)
    if params.get("query") and not report["failed"]:
        return _answer(params["query"], report)
    return report


def _dispatch(
    name: str, params: Json, transport: Callable[[], Transport], progress: Progress, check_mode: bool, diff: bool
) -> Json:
    if name == "cluster_info":
        return identify(transport, progress)
    if name == "network_info":
        return inspect(params, transport, progress)
    if name == "export":
        return export(params, transport, progress)
    if name == "manager_registration":
        return register(params["definition"], transport, progress, check_mode)
    if name == "prepare":
        return Preparation(params, progress, check_mode).execute(transport)
    return Run(run_options(params, check_mode, diff), progress).execute(transport)


def _answer(query: str, report: Json) -> Json:
    import jmespath

    try:
        return {**report, "answer": jmespath.search(query, report)}
    except jmespath.exceptions.JMESPathError as error:
        return refusal([Finding("invalid-value", f"query: {str(error)[:200]}")])


def main(name: str) -> None:
    if CONTROLLER_DIRECTORY in os.environ:
        os.chdir(os.environ[CONTROLLER_DIRECTORY])
    module = new_module(argument_spec(MODULES[name]))
    for library in LIBRARIES:
        if importlib.util.find_spec(library) is None:
            module.fail_json(msg=missing_required_lib(library))
    given = {key: module.params[key] for key in MODULES[name]}
    connection = {key: module.params[key] for key in connection_spec()}
    report = run_module(name, given, connection, _progress(), module.check_mode, module._diff)
    (module.fail_json if report.pop("failed") else module.exit_json)(**report)


def _progress() -> Progress:
    if PROGRESS_FILE not in os.environ:
        return Progress()
    path, process = os.environ[PROGRESS_FILE], int(os.environ[WATCHED_PROCESS])

    def show(line: str) -> None:
        if os.path.exists(path):
            with open(path, "a", encoding="utf-8") as channel:
                channel.write(line + "\n")

    return Progress(show, cancellation(lambda: os.path.exists(path) and _is_running(process)))


def cancellation(playbook_runs: Callable[[], bool]) -> Callable[[], None]:
    """A task outlives a playbook that is killed, and must not go on changing nodes unseen."""

    def watch() -> None:
        if not playbook_runs():
            raise RunError(Finding("run-cancelled", "The playbook has ended"))

    return watch


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True
