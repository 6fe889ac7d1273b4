from __future__ import annotations

from pathlib import Path

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import RunError, refusal
from ..plugin_utils._cluster_action import ClusterAction
from ..plugin_utils._fabric_files import fabric_files, fabric_result, is_fabric_file
from ..plugin_utils._files import first_lines, for_host, update_folder
from ..plugin_utils._switch_files import has_own_name


class ActionModule(ClusterAction):
    module = "fabric"

    def finish(self, result: Json, params: Json, task_vars: Json) -> Json:
        if "layouts" not in result:
            return result
        files, findings = fabric_files(result, params["accept"])
        if not files:
            return refusal(findings)
        folder = for_host(params["output_dir"], task_vars, is_folder=True)
        try:
            diff = self._write(folder, files)
        except RunError as error:
            return refusal(error.findings)
        written = fabric_result(result, files, findings, str(folder), params["accept"])
        return {**written, "changed": bool(diff), "diff": diff if self._task.diff else []}

    def _write(self, folder: Path, files: dict[str, str]) -> list[Json]:
        earlier = [name for name, line in first_lines(folder).items() if has_own_name(name, line)]
        stale: dict[str, str | None] = dict.fromkeys(earlier)
        return update_folder(folder, {**stale, **files}, is_fabric_file, self._task.check_mode)
