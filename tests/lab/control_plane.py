"""The operators of OpenShift's static pods: guard pods, their budgets, and the Etcd object."""

from __future__ import annotations

from . import kube
from .installer import pod_spec
from .kube import Client, Json, is_deleting, labels_of, name_of, namespace_of
from .pods import BUDGET, is_healthy, node_of
from .world import is_ready

OPERANDS = {
    "openshift-etcd": "etcd",
    "openshift-kube-apiserver": "kube-apiserver",
    "openshift-kube-controller-manager": "kube-controller-manager",
    "openshift-kube-scheduler": "openshift-kube-scheduler",
}
GUARD = {"app": "guard"}
STARTUP_SECONDS = 90  # from a node's Ready to that of its static pods
ETCD_REFRESH_SECONDS = 60


def _hosts(namespace: str, nodes: list[Json]) -> list[Json]:
    """An arbiter runs etcd alone."""
    roles = ["control-plane", "arbiter"] if namespace == "openshift-etcd" else ["control-plane"]
    return [node for node in nodes if any(f"node-role.kubernetes.io/{role}" in labels_of(node) for role in roles)]


class ControlPlane:
    """Needs `Pods`, which counts the budgets and ends evicted pods."""

    def __init__(self, client: Client, topology: str) -> None:
        self._client = client
        self._started: dict[str, tuple[str, float]] = {}  # each Ready node's boot, and when its static pods are up
        self._budgets: dict[str, int] = {}
        self._is_new = True
        self._next_refresh = float("-inf")
        self.fewest_members = 99  # of etcd that were ever up at once
        client.apply(kube.INFRASTRUCTURE, kube.INFRASTRUCTURE.new("cluster", spec={}))
        client.set_status(kube.INFRASTRUCTURE, "cluster", {"controlPlaneTopology": topology})
        client.apply(kube.ETCD, kube.ETCD.new("cluster", spec={}))
        for namespace in OPERANDS:
            client.apply(kube.NAMESPACE, kube.NAMESPACE.new(namespace))
            client.apply(kube.SERVICE_ACCOUNT, kube.SERVICE_ACCOUNT.new("default", namespace))

    def reconcile(self, now: float, nodes: list[Json]) -> None:
        serving = self._serving(now, nodes)
        guards = self._client.request("GET", f"{kube.POD.path()}?labelSelector=app=guard")["items"]
        for namespace in OPERANDS:
            hosts = _hosts(namespace, nodes)
            if len(hosts) > 1:
                pods = {node_of(pod): pod for pod in guards if namespace_of(pod) == namespace}
                for node in hosts:
                    self._keep_guard(namespace, node, pods.get(name_of(node)), name_of(node) in serving)
                self._keep_budget(namespace, len(hosts) - 1)
        members = set(map(name_of, _hosts("openshift-etcd", nodes)))
        self.fewest_members = min(self.fewest_members, len(members & serving))
        if now >= self._next_refresh:
            self._next_refresh = now + ETCD_REFRESH_SECONDS
            self._report_members(members, members - serving)

    def _serving(self, now: float, nodes: list[Json]) -> set[str]:
        """The nodes whose static pods are up."""
        up_at = now if self._is_new else now + STARTUP_SECONDS
        boots = {name_of(node): node["status"]["nodeInfo"]["bootID"] for node in nodes if is_ready(node)}
        known = {name: start for name, start in self._started.items() if boots.get(name) == start[0]}
        self._started = {name: known.get(name, (boot, up_at)) for name, boot in boots.items()}
        self._is_new = False
        return {name for name, (_, time) in self._started.items() if now >= time}

    def _keep_guard(self, namespace: str, node: Json, pod: Json | None, is_up: bool) -> None:
        name = f"{OPERANDS[namespace]}-guard-{name_of(node)}"
        if pod is None and not node["spec"].get("unschedulable"):
            spec = pod_spec(nodeName=name_of(node))
            pod = self._client.apply(kube.POD, kube.POD.new(name, namespace, {"labels": GUARD}, spec=spec))
        if pod and not is_deleting(pod) and is_healthy(pod) != is_up:
            status = {"phase": "Running", "conditions": [{"type": "Ready", "status": str(is_up)}]}
            self._client.patch(kube.POD, name, {"status": status}, namespace, "status")

    def _keep_budget(self, namespace: str, needed: int) -> None:
        if self._budgets.get(namespace) != needed:
            self._budgets[namespace] = needed
            spec = {"minAvailable": needed, "selector": {"matchLabels": GUARD}}
            self._client.apply(BUDGET, BUDGET.new(f"{OPERANDS[namespace]}-guard-pdb", namespace, spec=spec))

    def _report_members(self, members: set[str], down: set[str]) -> None:
        message = f"{len(members) - len(down)} of {len(members)} members are available"
        states = {"Available": len(down) * 2 < len(members), "Degraded": bool(down), "Progressing": False}
        conditions = [
            {"type": f"EtcdMembers{name}", "status": str(state), "message": message} for name, state in states.items()
        ]
        self._client.set_status(kube.ETCD, "cluster", {"conditions": conditions})

    def remove(self) -> None:
        self._client.delete(kube.ETCD)
        self._client.delete(kube.INFRASTRUCTURE)
