"""What makes the real API server's evictions behave: kubelets, the pods' controllers and the disruption controller."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from . import kube
from .installer import pod_spec
from .kube import ApiError, Client, Json, Kind, is_deleting, labels_of, name_of, namespace_of, selects
from .loop import Store

if TYPE_CHECKING:
    from .facade import Lab

BUDGET = Kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets")
ENDED = ("Succeeded", "Failed")


@dataclass
class Replica:
    """One pod that a controller keeps in being."""

    namespace: str
    app: str
    controller: str
    name: str
    node: str
    tolerates_cordon: bool = False
    networks: str = ""


def attached_to(networks: str) -> dict[str, str]:
    """Multus's annotation."""
    return {"k8s.v1.cni.cncf.io/networks": networks} if networks else {}


def node_of(pod: Json) -> str:
    return str(pod["spec"].get("nodeName", ""))


def owner(kind: str, name: str, api_version: str = "apps/v1") -> Json:
    reference = {"apiVersion": api_version, "kind": kind, "name": name, "uid": f"{kind}-{name}", "controller": True}
    return {"ownerReferences": [reference]}


def is_healthy(pod: Json) -> bool:
    conditions = pod["status"].get("conditions", [])
    return not is_deleting(pod) and any(c["type"] == "Ready" and c["status"] == "True" for c in conditions)


def budget_status(budget: Json, pods: list[Json], scale: int) -> Json:
    """A pod whose eviction was granted counts as lost already, before it is seen to end."""
    spec, granted = budget["spec"], budget["status"].get("disruptedPods", {})
    disrupted = {name_of(pod): granted[name_of(pod)] for pod in pods if name_of(pod) in granted and is_healthy(pod)}
    healthy = sum(is_healthy(pod) for pod in pods) - len(disrupted)
    expected = len(pods) if "minAvailable" in spec else scale
    desired = spec["minAvailable"] if "minAvailable" in spec else max(expected - spec["maxUnavailable"], 0)
    return {
        "observedGeneration": budget["metadata"]["generation"],
        "expectedPods": expected,
        "desiredHealthy": desired,
        "currentHealthy": healthy,
        "disruptionsAllowed": max(healthy - desired, 0),
        **({"disruptedPods": disrupted} if disrupted else {}),
    }


class Pods:
    """Runs inside `with Pods(lab) as pods:`. Enter it once the cluster has its nodes."""

    def __init__(self, lab: Lab, grace: float = 0.05, start: float = 0.1) -> None:
        self.lab, self.world, self.store = lab, lab.world, lab.world.stores[kube.POD]
        self.grace, self.start = grace, start  # seconds for a pod to end, and for a replacement to get Ready
        self.ended: list[str] = []  # namespace/name of each pod that a kubelet ended, in order
        self.controllers: list[Callable[[], None]] = [self._end_pods, self._replace_pods, self._count_budgets]
        self._replicas: list[Replica] = []
        self._serial = itertools.count(1)
        self._is_running = False

    def __enter__(self) -> Pods:
        self._watcher = Client(self.lab.admin_kubeconfig)  # closing it ends the watch
        self._budgets = Store(self._watcher, self.world.loop, BUDGET)
        with self.world.loop.lock:
            self._is_running = True
            for store in (self.store, self._budgets, self.world.stores[kube.NODE]):
                store.listeners.append(lambda old, new: self.resync())
            for pod in self.store.all():
                if labels_of(pod).get("component") == "kubernetes-nmstate-handler":
                    self.store.patch(pod, {"metadata": owner("DaemonSet", "nmstate-handler")})
        return self

    def __exit__(self, *exception: object) -> None:
        with self.world.loop.lock:
            self._is_running = False
        self._watcher.close()
        for budget in self.lab.client.items(BUDGET):
            self.lab.client.delete(BUDGET, name_of(budget), namespace_of(budget))

    # For tests

    def add(
        self,
        namespace: str,
        app: str,
        nodes: list[str],
        controller: str = "ReplicaSet",
        tolerates_cordon: bool = False,
        networks: str = "",
    ) -> None:
        """A Ready pod with the label app on each of `nodes`, kept by a ReplicaSet, a StatefulSet or a DaemonSet."""
        with self.world.loop.lock:
            self.furnish(namespace)
            for index, node in enumerate(nodes):
                replica = Replica(namespace, app, controller, f"{app}-{index}", node, tolerates_cordon, networks)
                self._replicas.append(replica)
                self.set_phase(self._create(replica), "Running")

    def add_budget(self, namespace: str, name: str, labels: dict[str, str], **limit: int) -> None:
        """`limit` is minAvailable or maxUnavailable, as a number. It returns with the budget counted."""
        with self.world.loop.lock:
            budget = BUDGET.new(name, namespace, spec={"selector": {"matchLabels": labels}, **limit})
            self._budgets.note(self.lab.client.apply(BUDGET, budget))
            self._count_budgets()

    def on(self, node: str) -> list[str]:
        """The namespace/name of each pod on a node that has not ended."""
        live = [pod for pod in self.lab.client.items(kube.POD) if pod["status"]["phase"] not in ENDED]
        return [f"{namespace_of(pod)}/{name_of(pod)}" for pod in live if node_of(pod) == node]

    # For other stand-ins

    def furnish(self, namespace: str) -> None:
        if not self.lab.client.get(kube.NAMESPACE, namespace):
            self.lab.add_namespace(namespace, primary=False)
        self.lab.client.apply(kube.SERVICE_ACCOUNT, kube.SERVICE_ACCOUNT.new("default", namespace))

    def create(self, namespace: str, name: str, node: str, metadata: Json) -> Json:
        spec = pod_spec(nodeName=node, volumes=[{"name": "scratch", "emptyDir": {}}])
        pod = self.lab.client.apply(kube.POD, kube.POD.new(name, namespace, metadata, spec=spec))
        self.store.note(pod)
        return pod

    def set_phase(self, pod: Json, phase: str) -> None:
        status = {"phase": phase, "conditions": [{"type": "Ready", "status": str(phase == "Running")}]}
        self.store.note(self.lab.client.patch(kube.POD, name_of(pod), {"status": status}, namespace_of(pod), "status"))

    def schedule(self, avoiding: str = "") -> str:
        """The Ready node with the fewest pods, of those with no cordon and no taint. Empty if there is none."""
        load = Counter(node_of(pod) for pod in self.store.all() if pod["status"]["phase"] not in ENDED)
        specs = {name_of(node): node["spec"] for node in self.world.nodes() if self.world.running(name_of(node))}
        free = [name for name, spec in specs.items() if not spec.get("unschedulable") and not spec.get("taints")]
        return min((name for name in free if name != avoiding), key=load.__getitem__, default="")

    def later(self, key: object, delay: float, work: Callable[[], None]) -> None:
        self.world.loop.once((self, key), delay, lambda: work() if self._is_running else None)

    def resync(self) -> None:
        self.later("resync", self.world.timing.react, self._reconcile)

    # The controllers

    def _reconcile(self) -> None:
        for controller in self.controllers:
            controller()

    def _end_pods(self) -> None:
        for pod in self.store.all():
            key = f"{namespace_of(pod)}/{name_of(pod)}"
            if is_deleting(pod) and self.world.running(node_of(pod)):
                self.later(pod["metadata"]["uid"], self.grace, partial(self._end, pod, key))

    def _end(self, pod: Json, key: str) -> None:
        if self._still_exists(pod):
            self.store.delete(pod)
            self.ended.append(key)

    def _still_exists(self, pod: Json) -> bool:
        current = self.store.get(name_of(pod), namespace_of(pod))
        return current is not None and current["metadata"]["uid"] == pod["metadata"]["uid"]

    def _replace_pods(self) -> None:
        for replica in self._replicas:
            pod = self.store.get(replica.name, replica.namespace)
            # Only a ReplicaSet does not wait for the old pod to go.
            if pod is None or (is_deleting(pod) and replica.controller == "ReplicaSet"):
                self._replace(replica)

    def _replace(self, replica: Replica) -> None:
        node = replica.node if replica.controller == "DaemonSet" or replica.tolerates_cordon else self.schedule()
        if not self.world.node(node):
            return
        replica.node = node
        if replica.controller != "StatefulSet":
            replica.name = f"{replica.app}-new{next(self._serial)}"
        pod = self._create(replica)
        self.later(("start", pod["metadata"]["uid"]), self.start, lambda: self._start(pod))

    def _start(self, pod: Json) -> None:
        if self._still_exists(pod):
            self.set_phase(pod, "Running")

    def _create(self, replica: Replica) -> Json:
        metadata = {"labels": {"app": replica.app}, "annotations": attached_to(replica.networks)}
        metadata |= owner(replica.controller, replica.app)
        return self.create(replica.namespace, replica.name, replica.node, metadata)

    def _count_budgets(self) -> None:
        for budget in self._budgets.all():
            namespace, selector = namespace_of(budget), budget["spec"]["selector"]
            pods = [p for p in self.store.all() if namespace_of(p) == namespace and selects(selector, labels_of(p))]
            scale = sum(r.namespace == namespace and selects(selector, {"app": r.app}) for r in self._replicas)
            status = budget_status(budget, pods, scale)
            if status != {key: value for key, value in budget["status"].items() if key != "conditions"}:
                self._write_status(budget, status)

    def _write_status(self, budget: Json, status: Json) -> None:
        path = BUDGET.path(name_of(budget), namespace_of(budget)) + "/status"
        try:
            self._budgets.note(self.lab.client.request("PUT", path, {**budget, "status": status}))
        except ApiError as error:
            if error.status not in (404, 409):  # an eviction came first, and its event brings us back
                raise
