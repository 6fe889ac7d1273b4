"""The base of the actions that do a role's work."""

from __future__ import annotations

from functools import partial

from ansible.plugins.action import ActionBase

from ..module_utils._base.catalogue.code import WARNING
from ..module_utils._base.documents import Json
from ..module_utils._base.findings import describe
from ._bulk import packed
from ._confirmation import confirm
from ._outcome import combine, has_failed, job_stats, registered_results

# Variables that a role sets on its own tasks.
_EARLIER_RESULTS = "__day2net_earlier"  # the names under which the role's earlier tasks are registered
_RETRIES = "__day2net_retries"  # set on a task that confirms a change


class RoleAction(ActionBase):
    shows_warnings = True

    def perform(self, task_vars: Json) -> Json:
        raise NotImplementedError

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        task_vars = task_vars or {}
        super().run(tmp, task_vars)
        result = self._result(task_vars)
        return packed(result) if _EARLIER_RESULTS in task_vars else result

    def _result(self, task_vars: Json) -> Json:
        if _RETRIES in task_vars:
            result = confirm(partial(self.perform, task_vars), task_vars[_RETRIES], partial(self.show, task_vars))
        else:
            result = self.perform(task_vars)
        may_end_role = _EARLIER_RESULTS in task_vars and "paused" not in result
        if may_end_role and has_failed(result):
            # The role's last task shows the findings and fails, and Ansible takes no stats from a task that fails.
            outcome = combine([*registered_results(task_vars, task_vars[_EARLIER_RESULTS]), result])
            return {**result, "ends_role": True, "ansible_stats": job_stats(outcome, task_vars)}
        if self.shows_warnings:
            self._warn(result.get("findings", []))
        if may_end_role and result.get("fresh"):  # nothing was written or awaited, so there is nothing to confirm
            return {**result, "ends_role": True}
        return result

    def show(self, task_vars: Json, line: str) -> None:
        self._display.display(f"[{task_vars.get('inventory_hostname')}] {line}")

    def _warn(self, findings: list[Json]) -> None:
        for finding in findings:
            if finding["severity"] == WARNING:
                self._display.warning(describe(finding))
