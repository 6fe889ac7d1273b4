"""The Machine Config Operator's pools, as far as their status goes."""

from __future__ import annotations

from . import kube
from .kube import Client, Json, labels_of, name_of, selects
from .world import is_ready

LAG_SECONDS = 5  # a pool stays Updating for so long after its last node is back
_ROLES = {"master": "control-plane", "worker": "worker"}


class Pools:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._last_busy = dict.fromkeys(_ROLES, float("-inf"))
        self._reported: dict[str, Json] = {}
        self.outdated: set[str] = set()  # the nodes that a rollout has yet to reach
        for name in _ROLES:
            client.apply(kube.POOL, kube.POOL.new(name, spec={"nodeSelector": _selector(name)}))

    def reconcile(self, now: float, nodes: list[Json]) -> None:
        for name in _ROLES:
            status = self._status(name, now, [node for node in nodes if selects(_selector(name), labels_of(node))])
            if self._reported.get(name) != status:
                self._reported[name] = status
                self._client.set_status(kube.POOL, name, status)

    def _status(self, name: str, now: float, nodes: list[Json]) -> Json:
        unavailable = [node for node in nodes if node["spec"].get("unschedulable") or not is_ready(node)]
        outdated = self.outdated.intersection(map(name_of, nodes))
        if unavailable or outdated:
            self._last_busy[name] = now
        return {
            "machineCount": len(nodes),
            "updatedMachineCount": len(nodes) - len(outdated),
            "unavailableMachineCount": len(unavailable),
            "conditions": [{"type": "Updating", "status": str(now - self._last_busy[name] <= LAG_SECONDS)}],
        }

    def remove(self) -> None:
        self._client.delete(kube.POOL)


def _selector(pool: str) -> Json:
    return {"matchLabels": {f"node-role.kubernetes.io/{_ROLES[pool]}": ""}}
