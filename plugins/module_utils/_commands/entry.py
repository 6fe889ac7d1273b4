"""The boundary between Ansible and the engine: the only place that calls exit_json or fail_json."""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import os
import traceback
from collections.abc import Callable, Iterator
from functools import partial

from ansible.module_utils.basic import missing_required_lib

from .._base.documents import Json
from .._base.findings import Finding, RunError, merge, refusal
from .._base.masking import censored, censored_report, secrets_in
from .._base.progress import CONTROLLER_DIRECTORY, PLAYBOOK_PROCESS, PROGRESS_FILE, WATCHED_PROCESS, Progress
from .._converge.site_tasks import RunTasks
from .._kube.client import Transport
from .._kube.connection import connect, new_module
from .._kube.credentials import connection_spec
from .._networks.registry import SINGLE_OBJECTS
from .._schema.schema import argument_spec, read_options
from . import stepwise
from .identity import identify
from .late_imports import import_rest_of_run
from .options import MODULES
from .run import run
from .settings import as_list, hook_files, run_options
from .sources import Source, check_snapshot_use

LIBRARIES = ("kubernetes", "yaml", "netaddr", "jmespath")
_OBJECTS_A_COLLECTION = 200_000  # Python's own is 700

_HOOKS_NEED_A_ROLE = Finding(
    "invalid-value", "before_batch and after_batch are task files, which a module cannot run", "Use the role apply."
)


def run_module(
    name: str,
    given: Json,
    connection: Json,
    progress: Progress,
    check_mode: bool,
    diff: bool,
    run_tasks: RunTasks | None = None,
) -> Json:
    try:
        with _rare_garbage_collection():
            return execute(name, given, partial(connect, progress, **connection), progress, check_mode, diff, run_tasks)
    except Exception as error:  # noqa: BLE001 (Ansible would show it unmasked)
        message, trace = (censored(text, progress.secrets) for text in (repr(error), traceback.format_exc()))
        return {"failed": True, "msg": f"The module crashed: {message}", "exception": trace}


@contextlib.contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Make garbage collection rare.

    A run has millions of objects and hardly any cycles, so most collections are wasted.
    """
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def execute(
    name: str,
    given: Json,
    transport: Callable[[], Transport],
    progress: Progress,
    check_mode: bool = False,
    diff: bool = False,
    run_tasks: RunTasks | None = None,
) -> Json:
    try:
        params = read_options(given, MODULES[name])
        params = as_list(name, params) if f"{name}s" in SINGLE_OBJECTS else params
        options = run_options(params, check_mode, diff) if "approved" in params else None
        if options and options.controls.hooks and not (run_tasks or check_mode):
            raise RunError(_HOOKS_NEED_A_ROLE)
        check_snapshot_use(params, check_mode or options is None)
    except RunError as error:
        return refusal(error.findings)
    progress.secrets |= secrets_in(params)
    source = Source(transport, params.get("snapshot"))
    if options:
        report = run(options, source, progress, run_tasks or _no_tasks)
    else:
        report = _dispatch(name, params, source, progress, check_mode)
    report = censored_report(report, progress.secrets)
    if progress.warnings:
        report = {**report, "findings": [*report.get("findings", ()), *merge(progress.warnings)]}
    if params.get("query") and not report["failed"]:
        return _answer(params["query"], report)
    return report


def _no_tasks(hook: str, batch: Json) -> None:
    raise RunError(_HOOKS_NEED_A_ROLE)


def _dispatch(name: str, params: Json, source: Source, progress: Progress, check_mode: bool) -> Json:
    """Import each job only when it is asked for: see late_imports.py."""
    if name == "cluster_info":
        return identify(source, progress)
    if name == "network_info":
        from .inspection import inspect

        return inspect(params, source, progress)
    if name == "export":
        from .export import export

        return export(params, source, progress)
    if name == "fabric":
        from .fabric import survey

        return survey(params, source, progress)
    if name == "snapshot":
        from .snapshot import take_snapshot

        return take_snapshot(params, source.connect, progress, check_mode)
    if name == "manager_registration":
        from .registration import register

        return register(params["definition"], source.connect, progress, check_mode)
    if name == "watch":
        from .watch.service import watch

        import_rest_of_run()  # the collection may be upgraded before the first heal
        return watch(params, source, progress, check_mode)
    if name == "history_info":
        from .history import list_revisions

        return list_revisions(params, source.connect, progress)
    from .prepare import Preparation

    return Preparation(params, progress, check_mode).execute(source.connect)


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
    run_with = partial(run_module, name, given, connection, check_mode=module.check_mode, diff=module._diff)
    if name == "resume":
        report = stepwise.resume(given["run"], given["failed_task"], _progress().say)
    elif is_stepwise(given, module.check_mode):
        report = _start_stepwise(lambda progress, tasks: run_with(progress, run_tasks=tasks), given)
    else:
        report = run_with(_progress())
    (module.fail_json if report.pop("failed") else module.exit_json)(**report)


def is_stepwise(params: Json, check_mode: bool) -> bool:
    return bool(params.get("stepwise") and hook_files(params)) and not check_mode


def _start_stepwise(work: stepwise.Work, params: Json) -> Json:
    playbook = int(os.environ.get(PLAYBOOK_PROCESS, "0"))  # known only to a module that runs on the controller
    watch = cancellation(lambda: not playbook or _is_running(playbook))
    return stepwise.start(work, hook_files(params), watch, None if playbook else params["patience"], _progress().say)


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
    """Return a check that raises once the playbook has ended.

    A task outlives a killed playbook, and must not keep changing nodes.
    """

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
