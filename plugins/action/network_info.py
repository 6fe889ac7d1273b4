from __future__ import annotations

from ..module_utils._base.documents import Json
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    module = "network_info"

    def finish(self, result: Json, params: Json, task_vars: Json) -> Json:
        # Only the role verify shows warnings. Elsewhere the module runs in loops, which would repeat them.
        self.shows_warnings = bool(params["from_variables"] and params["next_boot"])
        return result
