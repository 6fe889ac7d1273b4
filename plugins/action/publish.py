from __future__ import annotations

from pathlib import Path

from ansible.plugins.action import ActionBase

from ..module_utils._model.resources import Json
from ..module_utils._report.findings import RunError
from ..plugin_utils._outcome import combine, for_host, write_json
from ..plugin_utils._variables import plain, read_variables


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        task_vars = task_vars or {}
        super().run(tmp, task_vars)
        _, arguments = self.validate_argument_spec({"runs": {"type": "list", "elements": "dict", "required": True}})
        outcome = combine(plain(arguments["runs"]))
        host = task_vars["inventory_hostname"]
        is_fleet = len(task_vars.get("ansible_play_hosts_all", [])) > 1
        try:
            path = read_variables(task_vars, self._templar.template, ["result_file"]).get("result_file")
            if path:
                write_json(for_host(Path(str(path)), host if is_fleet else ""), outcome)
        except (OSError, RunError) as error:
            return {"failed": True, "msg": f"{outcome['msg']}\nday2net_result_file cannot be written: {error}"}
        stats = {"day2net_results": {host: outcome}} if is_fleet else {"day2net_result": outcome}
        return {"changed": False, "outcome": outcome, "stats": stats, "is_fleet": is_fleet}
