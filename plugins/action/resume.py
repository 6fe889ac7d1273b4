from __future__ import annotations

from ..module_utils._base.documents import Json
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    module = "resume"

    def _needs_own_process(self, params: Json) -> bool:
        """Return True, because the task must run where the paused module ran."""
        return True
