"""The rules for draining each pod, and the meaning of the answer to an eviction. No I/O."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from .._base.documents import Json, dicts_at, dig
from .._base.findings import Finding
from .._base.names import join_names
from .._objects.workloads import belongs_to_node

LAUNCHER_SELECTOR = "kubevirt.io=virt-launcher"
# KubeVirt starts a failed migration again for ever, so only a VM's first ones are progress.
MIGRATION_ATTEMPTS = 3
_LONGEST_HOSTNAME = 63
# The namespaces in which OpenShift's control plane has guard pods and their budgets.
GUARDED_NAMESPACES = (
    "openshift-etcd",
    "openshift-kube-apiserver",
    "openshift-kube-controller-manager",
    "openshift-kube-scheduler",
)


@dataclass(frozen=True)
class Pod:
    namespace: str
    name: str
    uid: str
    node: str
    phase: str
    is_terminating: bool
    belongs_to_node: bool
    comes_back: bool
    vm: str  # namespace/name of the VM that it runs, if any
    hostname: str

    @classmethod
    def read(cls, raw: Json) -> Pod:
        metadata = raw["metadata"]
        owners = {owner["kind"]: owner["name"] for owner in dicts_at(metadata, "ownerReferences")}
        return cls(
            namespace=metadata["namespace"],
            name=metadata["name"],
            uid=metadata["uid"],
            node=dig(raw, "spec", "nodeName") or "",
            phase=dig(raw, "status", "phase") or "",
            is_terminating="deletionTimestamp" in metadata,
            belongs_to_node=belongs_to_node(metadata),
            comes_back=bool(owners) or _is_guard(metadata),
            vm="" if _has_vm_ended(raw) else _vm_of(metadata, owners),
            hostname=_hostname_of(raw),
        )

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}"

    @property
    def title(self) -> str:
        return f"VM {self.vm}" if self.vm else f"pod {self.key}"

    @property
    def has_ended(self) -> bool:
        return self.phase in ("Succeeded", "Failed")

    @property
    def must_leave(self) -> bool:
        return not (self.belongs_to_node or self.has_ended)

    def eviction(self) -> Json:
        """Return the Eviction for the pod.

        The uid protects a StatefulSet's new pod, which has the same name on another node.
        """
        return {
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": self.name, "namespace": self.namespace},
            "deleteOptions": {"preconditions": {"uid": self.uid}},
        }


def _hostname_of(raw: Json) -> str:
    """Return the host name that the kubelet gives the pod's containers, or empty text if that is the node's."""
    if dig(raw, "spec", "hostNetwork"):
        return ""
    name = str(dig(raw, "spec", "hostname") or raw["metadata"]["name"])
    return name[:_LONGEST_HOSTNAME].rstrip("-.")


def _is_guard(metadata: Json) -> bool:
    """Return whether this is a guard pod. Such a pod has no owner, but its operator recreates it after the uncordon."""
    return metadata["namespace"] in GUARDED_NAMESPACES and dig(metadata, "labels", "app") == "guard"


def _vm_of(metadata: Json, owners: Mapping[str, str]) -> str:
    if dig(metadata, "labels", "kubevirt.io") != "virt-launcher":
        return ""
    return f"{metadata['namespace']}/{owners.get('VirtualMachineInstance', metadata['name'])}"


def _has_vm_ended(raw: Json) -> bool:
    """Return whether the pod's VM has ended. A sidecar can keep a pod Running after its VM has left."""
    containers = dicts_at(raw, "status", "containerStatuses")
    return any(entry["name"] == "compute" and dig(entry, "state", "terminated") for entry in containers)


class Verdict(Enum):
    EVICTED = auto()
    GONE = auto()
    MIGRATES = auto()
    NOT_MIGRATABLE = auto()
    NEVER = auto()
    NOT_NOW = auto()


class Answer(NamedTuple):
    verdict: Verdict
    reason: str = ""


def read_refusal(status: int, message: str) -> Answer:
    if status == 404:
        return Answer(Verdict.GONE)
    if "Eviction triggered evacuation of VMI" in message:
        return Answer(Verdict.MIGRATES, "it was asked to migrate, and no migration runs")
    if "is not live-migratable" in message:
        return Answer(Verdict.NOT_MIGRATABLE, "it cannot migrate")
    if "more than one PodDisruptionBudget" in message:
        return Answer(Verdict.NEVER, "more than one PodDisruptionBudget selects it")
    return Answer(Verdict.NOT_NOW, message.rstrip("."))


def foresee(pod: Pod, dry_run: Answer, is_migrating: bool) -> Iterator[Finding]:
    """Yield the reasons not to evict this pod."""
    if dry_run.verdict is Verdict.GONE or is_migrating:
        return
    if not pod.comes_back:
        yield Finding("pod-would-be-lost", f"No controller would recreate pod {pod.key}")
    if dry_run.verdict is Verdict.NEVER:
        yield Finding("pod-cannot-be-evicted", f"The API server will not evict {pod.title}: {dry_run.reason}")
    elif dry_run.verdict is Verdict.NOT_MIGRATABLE:
        yield Finding("vm-cannot-migrate", f"{pod.title} must migrate to leave {pod.node}, and cannot")
    elif dry_run.verdict is Verdict.EVICTED and pod.vm:
        yield Finding("vm-would-shut-down", f"{pod.title} would shut down to leave {pod.node}")


def migrations(pods: Iterable[Pod], launchers: Iterable[Pod]) -> dict[str, str]:
    """Return each migrating VM, with the uid of its pod on the other node.

    Only a migration gives a VM two running pods.
    """
    nodes = {pod.vm: pod.node for pod in pods if pod.vm}
    return {
        other.vm: other.uid
        for other in launchers
        if other.phase == "Running" and not other.is_terminating and nodes.get(other.vm, other.node) != other.node
    }


def failure(node: str, obstacles: Mapping[Pod, str]) -> list[Finding]:
    """Return the findings of a failed drain, one for each reason."""
    titles: dict[str, list[str]] = {}
    for pod, reason in obstacles.items():
        titles.setdefault(reason, []).append(pod.title)
    return [
        Finding("drain-failed", f"{node} still has {join_names(names, 5)}: {reason}")
        for reason, names in titles.items()
    ]
