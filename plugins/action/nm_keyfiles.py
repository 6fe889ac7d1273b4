from __future__ import annotations

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import RunError, refusal
from ..module_utils._commands.options import MODULES, VARIABLES
from ..plugin_utils._arguments import read_arguments
from ..plugin_utils._role_action import RoleAction


class ActionModule(RoleAction):
    def perform(self, task_vars: Json) -> Json:
        try:
            _connection, params = read_arguments(
                self, {**MODULES["nm_keyfiles"], "keyfiles": VARIABLES["keyfiles"]}, task_vars
            )
        except RunError as error:
            return refusal(error.findings)
        listed = params.pop("keyfiles")
        params["files"] = params["files"] or listed or []
        result = dict(self._execute_module("day2net.cluster.nm_keyfiles", params, task_vars=task_vars))
        self._remove_tmp_path(self._connection._shell.tmpdir)
        return result
