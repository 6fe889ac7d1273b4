"""Machine and node health checks. Neither spares a cordoned node. A remedy is recorded, and not carried out."""

from __future__ import annotations

from . import kube
from .kube import Client, Json, labels_of, name_of, selects
from .world import is_ready

NAMESPACE = "openshift-machine-api"
PAUSED = "cluster.x-k8s.io/paused"
MACHINE_ROLE = "machine.openshift.io/cluster-api-machine-role"


class HealthChecks:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._silent_since: dict[str, float] = {}
        self._machines: dict[str, dict[str, str]] = {}  # the labels of each node's
        self.remedied: set[tuple[str, str]] = set()  # check and node
        client.apply(kube.NAMESPACE, kube.NAMESPACE.new(NAMESPACE))
        terminating = {"type": "Terminating", "status": "True", "timeout": "0s"}
        self.add_machine_check("machine-api-termination-handler", {}, terminating)

    def add_machine(self, node: str, role: str) -> None:
        name, self._machines[node] = f"machine-{node}", {MACHINE_ROLE: role}
        self._client.apply(kube.MACHINE, kube.MACHINE.new(name, NAMESPACE, {"labels": self._machines[node]}))
        annotations = {"machine.openshift.io/machine": f"{NAMESPACE}/{name}"}
        self._client.patch(kube.NODE, node, {"metadata": {"annotations": annotations}})

    def add_machine_check(self, name: str, labels: dict[str, str], condition: Json | None = None) -> None:
        conditions = [condition or {"type": "Ready", "status": "Unknown", "timeout": "300s"}]
        spec = {"selector": {"matchLabels": labels}, "unhealthyConditions": conditions}
        self._client.apply(kube.MACHINE_HEALTH_CHECK, kube.MACHINE_HEALTH_CHECK.new(name, NAMESPACE, spec=spec))

    def add_node_check(self, name: str, labels: dict[str, str], **spec: object) -> None:
        body = kube.NODE_HEALTH_CHECK.new(name, spec={"selector": {"matchLabels": labels}, **spec})
        self._client.apply(kube.NODE_HEALTH_CHECK, body)

    def pauses(self) -> dict[str, list[str]]:
        """Each paused check, with what it is paused by."""
        return {name_of(check): requests for check in self._checks() if (requests := _pauses(check))}

    def reconcile(self, now: float, nodes: list[Json]) -> None:
        silent = [node for node in nodes if not is_ready(node)]
        self._silent_since = {name_of(node): self._silent_since.get(name_of(node), now) for node in silent}
        if not silent:
            return
        for check in self._checks():
            for node in silent:
                is_due = now - self._silent_since[name_of(node)] >= _allowed_silence(check)
                if is_due and self._selects(check, node) and not _pauses(check):
                    self.remedied.add((name_of(check), name_of(node)))

    def _checks(self) -> list[Json]:
        return [*self._client.items(kube.NODE_HEALTH_CHECK), *self._client.items(kube.MACHINE_HEALTH_CHECK)]

    def _selects(self, check: Json, node: Json) -> bool:
        labels = labels_of(node) if check["kind"] == kube.NODE_HEALTH_CHECK.kind else self._machines.get(name_of(node))
        return labels is not None and selects(check["spec"]["selector"], labels)

    def remove(self) -> None:
        self._client.delete(kube.NODE_HEALTH_CHECK)
        for kind in (kube.MACHINE_HEALTH_CHECK, kube.MACHINE):
            self._client.delete(kind, namespace=NAMESPACE)


def _pauses(check: Json) -> list[str]:
    annotations = check["metadata"].get("annotations", {})
    return [annotations[PAUSED]] if PAUSED in annotations else list(check["spec"].get("pauseRequests", []))


def _allowed_silence(check: Json) -> float:
    limits = [
        float((each.get("duration") or each["timeout"]).removesuffix("s"))
        for each in check["spec"]["unhealthyConditions"]
        if (each["type"], each["status"]) == ("Ready", "Unknown")
    ]
    return min(limits, default=float("inf"))
