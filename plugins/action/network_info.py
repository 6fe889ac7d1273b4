from __future__ import annotations

from ..module_utils._base.documents import Json
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    module = "network_info"

    def shows_warnings(self, params: Json) -> bool:
        """For the role verify. Elsewhere it runs in loops."""
        return bool(params["from_variables"] and params["next_boot"])
