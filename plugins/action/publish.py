from __future__ import annotations

import json
from datetime import datetime, timezone
from pathlib import Path

from ansible import constants
from ansible.plugins.action import ActionBase

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import RunError, merge, summarise_errors
from ..plugin_utils._conclusions import JOBS, Run
from ..plugin_utils._files import for_host, write
from ..plugin_utils._health_files import HealthFiles
from ..plugin_utils._outcome import combine, job_stats, last_health, registered_results
from ..plugin_utils._variables import read_variables
from ..plugin_utils._verdict import preamble, verdict

_OPTIONS = {
    "registered": {"type": "list", "elements": "str", "required": True},
    "job": {"type": "str", "default": "apply", "choices": list(JOBS)},
    "set_stats": {"type": "bool", "default": False},
}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        task_vars = task_vars or {}
        super().run(tmp, task_vars)
        _validation, arguments = self.validate_argument_spec(_OPTIONS)
        runs = registered_results(task_vars, arguments["registered"])
        outcome, host = combine(runs), task_vars["inventory_hostname"]
        run = Run(arguments["job"], outcome, self._task.check_mode)
        try:
            paths = read_variables(task_vars, self._templar.template, ["result_file", "report_file"])
            if "result_file" in paths:
                write(
                    for_host(str(paths["result_file"]), task_vars), json.dumps(outcome, indent=2, sort_keys=True) + "\n"
                )
            HealthFiles(self, task_vars).write(outcome, last_health(runs))
            if "report_file" in paths:
                _write_report(for_host(str(paths["report_file"]), task_vars), run, runs, host)
        except RunError as error:
            self._show_verdict(run, host)
            self._display.display(f"[{host}] {summarise_errors(merge(error.findings))}", color=constants.COLOR_ERROR)
            return self._failure("An output file was not written. The cause is above.")
        self._show_verdict(run, host)
        if outcome["failed"]:
            return self._failure("See the verdict above, or day2net_result.msg.")
        result: Json = {"changed": False}
        if arguments["set_stats"]:
            result["ansible_stats"] = job_stats(outcome, task_vars)
        if self._task.register:  # or Ansible would copy all of it for nobody
            result["outcome"] = outcome
        return result

    def _show_verdict(self, run: Run, host: str) -> None:
        """Display it as lines, because a task's own message is printed inside JSON."""
        if text := preamble(run):
            self._display.display(f"[{host}]\n{text}\n\n")
        color = constants.COLOR_ERROR if run.outcome["failed"] else None
        self._display.display(verdict(run, host, self._display.verbosity > 0), color=color)

    def _failure(self, message: str) -> Json:
        # From 2.19, ansible-core quotes the source of a task that fails. This task's source explains nothing.
        self._task._ds = None
        return {"failed": True, "msg": message}


def _write_report(path: Path, run: Run, runs: list[Json], host: str) -> None:
    # Imported here because Ansible compiles each file anew in every run, and few runs ask for a report.
    from ..module_utils._topology.documents import read_layouts
    from ..plugin_utils._csv_report import csv_report
    from ..plugin_utils._html_report import html_report

    topology = read_layouts(next((result["layouts"] for result in reversed(runs) if "layouts" in result), {}))
    write(path, html_report(run, topology, host, datetime.now(timezone.utc)))
    write(_csv_beside(path), csv_report(topology))


def _csv_beside(report: Path) -> Path:
    return report.with_name(f"{report.name}.csv") if report.suffix == ".csv" else report.with_suffix(".csv")
