"""KubeVirt as a drain meets it: the eviction webhook, VirtualMachineInstances and their migrations."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from functools import partial

from . import kube
from .admission import VALIDATING
from .crds.schema import ANY_OBJECT, crd, record
from .kube import ApiError, Json, Kind, is_deleting, labels_of, name_of, namespace_of, until
from .pods import ENDED, Pods, attached_to, node_of, owner

VMI = Kind("kubevirt.io/v1", "VirtualMachineInstance", "virtualmachineinstances")
MIGRATION = Kind("kubevirt.io/v1", "VirtualMachineInstanceMigration", "virtualmachineinstancemigrations")
DOMAIN = "kubevirt.io/domain"
PER_NODE, PER_CLUSTER = 2, 5
_WEBHOOK = "virt-launcher-eviction-interceptor.kubevirt.io"
_CLUSTER_STRATEGY = "LiveMigrate"


@dataclass
class Vm:
    namespace: str
    name: str
    strategy: str
    migratable: bool
    seconds: float  # of one migration
    failures: int  # how many of its next migrations fail
    node: str
    networks: str = ""
    pod: str = ""
    is_marked: bool = False  # for evacuation
    is_running: bool = True
    target: Json | None = None  # its pod on the other node, while it migrates

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}"


class KubeVirt:
    """Runs inside `with KubeVirt(pods) as virt:`. With `before_1_5`, a repeated eviction meets a budget instead."""

    def __init__(self, pods: Pods, before_1_5: bool = False) -> None:
        self._pods, self._client, self._lock = pods, pods.lab.client, pods.world.loop.lock
        self._before_1_5 = before_1_5
        self.vms: dict[str, Vm] = {}  # by namespace/name
        self.shut_down: list[str] = []
        self.most_at_once = 0
        self.held = False  # while true, no migration ends
        self._serial = itertools.count(1)
        self._was_asked = False

    def __enter__(self) -> KubeVirt:
        for kind in (VMI, MIGRATION):
            schema = record(spec=ANY_OBJECT, status=ANY_OBJECT)
            self._client.apply(kube.CRD, crd(kind.kind, kind.crd, schema, namespaced=True))
        webhooks = self._pods.lab.webhooks
        webhooks.others["/kubevirt"] = self._review
        rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"], "resources": ["pods/eviction"]}
        hook = {**webhooks.hook(_WEBHOOK, "kubevirt", kube.POD), "rules": [rule], "sideEffects": "NoneOnDryRun"}
        self._client.apply(VALIDATING, VALIDATING.new("lab-kubevirt", webhooks=[hook]))
        until(self._is_installed, "KubeVirt's webhook and kinds")
        self._pods.controllers.append(self._reconcile)
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._pods.controllers.remove(self._reconcile)
            self.vms = {}
        self._client.delete(VALIDATING, "lab-kubevirt")
        for kind in (VMI, MIGRATION):
            self._client.delete(kube.CRD, kind.crd)
        until(lambda: not any(self._client.get(kube.CRD, kind.crd) for kind in (VMI, MIGRATION)), "the kinds to go")

    def _is_installed(self) -> bool:
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "probe"}}
        try:
            for kind in (VMI, MIGRATION):
                self._client.request("GET", kind.path())
            self._client.request("POST", kube.POD.path("probe", "default") + "/eviction?dryRun=All", eviction)
        except ApiError as error:
            if error.status != 404:
                raise
        return self._was_asked

    def add_vm(
        self,
        namespace: str,
        name: str,
        node: str,
        *,
        strategy: str = "",
        migratable: bool = True,
        seconds: float = 0.2,
        failures: int = 0,
        hotplug: bool = False,
        networks: str = "",
    ) -> Vm:
        """A running VM. Without `strategy` it has the cluster's."""
        with self._lock:
            self._pods.furnish(namespace)
            vm = Vm(namespace, name, strategy or _CLUSTER_STRATEGY, migratable, seconds, failures, node, networks)
            spec = {"evictionStrategy": strategy} if strategy else {}
            self._client.apply(VMI, VMI.new(name, namespace, spec=spec))
            vm.pod = name_of(self._launch(vm, node))
            self.vms[vm.key] = vm
            self._report(vm)
            if hotplug:
                metadata = {"labels": {"kubevirt.io": "hotplug-disk"}, **owner("Pod", vm.pod, "v1")}
                self._pods.set_phase(self._pods.create(namespace, f"hp-volume-{name}", node, metadata), "Running")
            if self._before_1_5 and self._is_evacuated(vm):
                # Upstream raises it from 1 to 2 for the time of a migration, so neither pod may ever go.
                self._pods.add_budget(namespace, f"kubevirt-disruption-budget-{name}", {DOMAIN: name}, minAvailable=2)
        return vm

    def _launch(self, vm: Vm, node: str) -> Json:
        metadata = {
            "labels": {"kubevirt.io": "virt-launcher", DOMAIN: vm.name},
            "annotations": {DOMAIN: vm.name, **attached_to(vm.networks)},
            **owner(VMI.kind, vm.name, VMI.api_version),
        }
        pod = self._pods.create(vm.namespace, f"virt-launcher-{vm.name}-{next(self._serial)}", node, metadata)
        self._pods.set_phase(pod, "Running")
        return pod

    def _report(self, vm: Vm) -> None:
        status = {
            "phase": "Running" if vm.is_running else "Succeeded",
            "nodeName": vm.node,
            "conditions": [{"type": "LiveMigratable", "status": str(vm.migratable)}],
            **({"evacuationNodeName": vm.node} if vm.is_marked else {}),
        }
        self._client.set_status(VMI, vm.name, status, vm.namespace)

    # The webhook

    def _review(self, request: Json) -> Json:
        self._was_asked = True
        pod = self._client.get(kube.POD, request["name"], request["namespace"])
        with self._lock:
            refusal = self._refusal(pod, request["dryRun"]) if pod and pod["status"]["phase"] not in ENDED else ""
        return {"allowed": not refusal, **({"status": {"code": 429, "message": refusal}} if refusal else {})}

    def _refusal(self, pod: Json, dry_run: bool) -> str:
        if labels_of(pod).get("kubevirt.io") == "hotplug-disk":
            return "cannot evict hotplug pod while its VM's pod runs" if self._launcher_runs(pod) else ""
        vm = self.vms.get(f"{namespace_of(pod)}/{labels_of(pod).get(DOMAIN)}")
        if vm and vm.strategy == "LiveMigrate" and not vm.migratable:
            return f"VMI {vm.name} is configured with an eviction strategy but is not live-migratable"
        return self._evacuate(vm, pod, dry_run) if vm and self._is_evacuated(vm) else ""

    def _evacuate(self, vm: Vm, pod: Json, dry_run: bool) -> str:
        triggered = f'Eviction triggered evacuation of VMI "{vm.key}"'
        if vm.is_marked or node_of(pod) != vm.node:
            repeated = f"Evacuation in progress: {triggered}" if vm.is_marked else "Eviction request for target Pod"
            return "" if self._before_1_5 else repeated
        if not dry_run:
            vm.is_marked = True
            self._report(vm)
            self._pods.resync()
        return triggered

    @staticmethod
    def _is_evacuated(vm: Vm) -> bool:
        return vm.strategy in ("LiveMigrate", "External") or (vm.strategy == "LiveMigrateIfPossible" and vm.migratable)

    def _launcher_runs(self, hotplug_pod: Json) -> bool:
        launcher = self._pods.store.get(
            hotplug_pod["metadata"]["ownerReferences"][0]["name"], namespace_of(hotplug_pod)
        )
        return launcher is not None and launcher["status"]["phase"] not in ENDED

    # The controllers

    def _reconcile(self) -> None:
        for vm in self.vms.values():
            pod = self._pods.store.get(vm.pod, vm.namespace)
            if vm.is_running and (pod is None or is_deleting(pod)):
                vm.is_running = vm.is_marked = False
                self.shut_down.append(vm.key)
                self._report(vm)
            if vm.is_marked and vm.strategy != "External" and not vm.target:
                self._start_migration(vm)

    def _start_migration(self, vm: Vm) -> None:
        sources = [other.node for other in self.vms.values() if other.target]
        node = self._pods.schedule(avoiding=vm.node)
        if not node or sources.count(vm.node) >= PER_NODE or len(sources) >= PER_CLUSTER:
            return
        vm.target = self._launch(vm, node)
        self.most_at_once = max(self.most_at_once, len(sources) + 1)
        name = f"kubevirt-evacuation-{next(self._serial)}"
        self._client.apply(MIGRATION, MIGRATION.new(name, vm.namespace, spec={"vmiName": vm.name}))
        self._client.set_status(MIGRATION, name, {"phase": "Running"}, vm.namespace)
        self._pods.later(name, vm.seconds, partial(self._end_migration, vm, vm.target, name))

    def _end_migration(self, vm: Vm, target: Json, name: str) -> None:
        if vm.key not in self.vms:
            return
        if self.held:
            self._pods.later(name, 1, partial(self._end_migration, vm, target, name))
            return
        source, vm.target = self._pods.store.get(vm.pod, vm.namespace), None
        if vm.failures or source is None:
            vm.failures = max(vm.failures - 1, 0)
            loser, phase = target, "Failed"
        else:
            vm.node, vm.pod, vm.is_marked = node_of(target), name_of(target), False
            loser, phase = source, "Succeeded"
        self._report(vm)
        self._client.set_status(MIGRATION, name, {"phase": phase}, vm.namespace)
        self._pods.set_phase(loser, phase)  # the pod stays behind, finished
