"""The metrics file and the JUnit file: which of them a role writes, and with what."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import Finding, RunError
from ..module_utils._commands.options import VARIABLES
from ..module_utils._schema.schema import read_options
from ._files import for_host, is_fleet, require_writable, write
from ._variables import read_variables

# A role sets this to the files that it writes. One that sees only a few objects must not replace the whole picture.
_ROLES_FILES = "__day2net_files"
_ROLES_JOB = "__day2net_job"
_METRICS, _JUNIT = "metrics_file", "junit_file"


class HealthFiles:
    def __init__(self, action: Any, task_vars: Json) -> None:
        is_plan = action._task.check_mode and task_vars.get(_ROLES_JOB) != "verify"
        names = () if is_plan else task_vars.get(_ROLES_FILES, ())  # networks that are only planned must not alert
        given = read_variables(task_vars, action._templar.template, names)
        paths = read_options(given, {name: VARIABLES[name] for name in names}, is_typed=True)
        self._paths: dict[str, Path] = {name: for_host(path, task_vars) for name, path in paths.items() if path}
        self._task_vars = task_vars

    def __bool__(self) -> bool:
        return bool(self._paths)

    def problems(self) -> list[Finding]:
        """Return what would stop the files at the end of the run, so that it is refused before it writes."""
        return self._try_each(self._require)

    def write(self, outcome: Json, health: Json | None) -> None:
        """Write each file that can be. A problem that the outcome reports already is not raised again."""
        problems = self._try_each(lambda name, path: write(path, self._text(name, outcome, health)))
        reported = {finding["code"] for finding in outcome["findings"]}
        if new := [problem for problem in problems if problem.code not in reported]:
            raise RunError(*new)

    def _try_each(self, attempt: Callable[[str, Path], None]) -> list[Finding]:
        problems: list[Finding] = []
        for name, path in self._paths.items():
            try:
                attempt(name, path)
            except RunError as error:
                problems += error.findings
        return problems

    @staticmethod
    def _require(name: str, path: Path) -> None:
        from ..module_utils._output.metrics import require_library

        require_writable(path)
        if name == _METRICS:
            require_library()

    def _text(self, name: str, outcome: Json, health: Json | None) -> str:
        # Imported here because Ansible compiles each file anew in every run, and few runs ask for these.
        from ..module_utils._output.metrics import Metrics
        from ._junit import junit_report

        host = self._task_vars["inventory_hostname"]
        if name == _JUNIT:
            return junit_report(outcome, health, host)
        # A fleet's files are read from one folder, where the same series twice is an error.
        metrics = Metrics(labels={"cluster": host} if is_fleet(self._task_vars) else {})
        metrics.record({**outcome, "health": health}, time.time())
        return metrics.text()
