from __future__ import annotations

import json
from datetime import datetime, timezone
from pathlib import Path

from ansible.plugins.action import ActionBase

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import RunError
from ..module_utils._schema.approved_plan import with_approval_text
from ..plugin_utils._csv_report import csv_report
from ..plugin_utils._files import for_host, write
from ..plugin_utils._html_report import html_report
from ..plugin_utils._outcome import combine
from ..plugin_utils._variables import plain, read_variables

_OPTIONS = {
    "registered": {"type": "list", "elements": "str", "required": True},
    "set_stats": {"type": "bool", "default": False},
}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        task_vars = task_vars or {}
        super().run(tmp, task_vars)
        _validation, arguments = self.validate_argument_spec(_OPTIONS)
        runs = plain([task_vars.get(name, {}) for name in arguments["registered"]])
        outcome, host = combine(runs), task_vars["inventory_hostname"]
        try:
            paths = read_variables(task_vars, self._templar.template, ["result_file", "report_file"])
            if "result_file" in paths:
                write(
                    for_host(str(paths["result_file"]), task_vars), json.dumps(outcome, indent=2, sort_keys=True) + "\n"
                )
            if "report_file" in paths:
                layouts: Json = next((run["layouts"] for run in reversed(runs) if "layouts" in run), {})
                report = for_host(str(paths["report_file"]), task_vars)
                write(report, html_report(outcome, layouts, host, datetime.now(timezone.utc)))
                write(_csv_beside(report), csv_report(layouts))
        except RunError as error:
            return {"failed": True, "msg": f"{outcome['msg']}\n{error}"}
        if text := _for_the_reader(outcome, self._task.check_mode):
            self._display.display(f"[{host}]\n{text}")
        is_fleet = len(task_vars.get("ansible_play_hosts_all", [])) > 1
        result = {"changed": False, "outcome": outcome, "is_fleet": is_fleet}
        if arguments["set_stats"]:
            return {**result, "ansible_stats": _stats(outcome, host, is_fleet)}
        return result


def _stats(outcome: Json, host: str, is_fleet: bool) -> Json:
    """Not named day2net_result: later jobs of a workflow get these as extra variables, which would hide that fact."""
    data = {"day2net_results": {host: with_approval_text(outcome)}}
    return {"data": data, "per_host": False, "aggregate": is_fleet}


def _for_the_reader(outcome: Json, check_mode: bool) -> str:
    """As lines, which a task's own output would put in quotes."""
    if "revisions" in outcome:
        return str(outcome["msg"])
    return str(outcome.get("summary", "")) if check_mode else ""


def _csv_beside(report: Path) -> Path:
    return report.with_name(f"{report.name}.csv") if report.suffix == ".csv" else report.with_suffix(".csv")
