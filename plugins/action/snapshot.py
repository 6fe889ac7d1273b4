from __future__ import annotations

from ..module_utils._base.documents import Json
from ..plugin_utils._cluster_action import ClusterAction
from ..plugin_utils._files import for_host


class ActionModule(ClusterAction):
    module = "snapshot"
    ignores_snapshot = True  # the variable may name the very folder that is being written

    def prepared(self, params: Json, task_vars: Json) -> Json:
        return {**params, "output_dir": str(for_host(params["output_dir"], task_vars, is_folder=True))}
