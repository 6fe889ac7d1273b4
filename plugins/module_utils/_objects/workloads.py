"""Pods and VMs, reduced to where they run and which attachments they use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._base.documents import Json, dicts_at, dig
from .._base.names import join_names
from .attachments import attachments_of, qualified
from .resources import ACCESS_LABEL, ApiKind

VIRTUAL_MACHINE = ApiKind("VirtualMachine", "kubevirt.io/v1", "virtualmachines")

DOMAIN_ANNOTATION = "kubevirt.io/domain"
MIRROR_ANNOTATION = "kubernetes.io/config.mirror"
_MOST_NAMED = 100


class Workload(NamedTuple):
    namespace: str
    pod: str  # empty for a VM's template
    vm: str
    node: str  # empty for a VM's template, and for a pod that is not scheduled yet
    attachments: frozenset[str]  # the attachments that the workload names
    has_primary_network: bool = True
    stays_in_drain: bool = False
    is_next_start: bool = False  # the template of a VM that runs

    @property
    def title(self) -> str:
        if self.is_next_start:
            return f"VM {self.namespace}/{self.vm} (at its next start)"
        if not self.pod:
            return f"stopped VM {self.namespace}/{self.vm}"
        what = f"VM {self.namespace}/{self.vm} (pod {self.pod})" if self.vm else f"pod {self.namespace}/{self.pod}"
        return f"{what} on {self.node}" if self.node else what


class Search(NamedTuple):
    """The scope of a search for workloads. An empty name means all."""

    places: frozenset[tuple[str, str]] = frozenset()  # a namespace and a node each
    vm_namespaces: frozenset[str] = frozenset()
    is_required: bool = False  # the run cannot go on without the right to list pods


def belongs_to_node(metadata: Json) -> bool:
    """Return whether this is a DaemonSet's pod, a static pod, or our node access pod. No drain moves such a pod."""
    is_daemon = any(owner.get("kind") == "DaemonSet" for owner in dicts_at(metadata, "ownerReferences"))
    is_static = dig(metadata, "annotations", MIRROR_ANNOTATION) is not None
    is_ours = dig(metadata, "labels", ACCESS_LABEL) is not None
    return is_daemon or is_static or is_ours


def read_pod(raw: Json) -> Workload | None:
    """Parse a pod, or return None if it has no interface of its own."""
    if dig(raw, "status", "phase") in ("Succeeded", "Failed") or dig(raw, "spec", "hostNetwork"):
        return None
    metadata = raw["metadata"]
    vm = dig(metadata, "annotations", DOMAIN_ANNOTATION) or ""
    node = dig(raw, "spec", "nodeName") or ""
    stays = belongs_to_node(metadata)
    attachments = frozenset(attachments_of(raw))
    return Workload(metadata["namespace"], metadata["name"], vm, node, attachments, stays_in_drain=stays)


def read_vm(raw: Json) -> Workload:
    """By its template, which each start copies."""
    namespace, template = raw["metadata"]["namespace"], dig(raw, "spec", "template", "spec")
    networks = dicts_at(template, "networks")
    names = filter(None, (dig(network, "multus", "networkName") for network in networks))
    gets_default = not networks and dig(template, "domain", "devices", "autoattachPodInterface") is not False
    has_primary = gets_default or any("pod" in network for network in networks)
    attachments = frozenset(qualified(name, namespace) for name in names)
    return Workload(namespace, "", raw["metadata"]["name"], "", attachments, has_primary)


def not_shown_by_pods(templates: Iterable[Workload], pods: Iterable[Workload]) -> Iterator[Workload]:
    """Yield each stopped VM, and for a running VM the attachments that only its template names so far."""
    attached: dict[tuple[str, str], set[str]] = defaultdict(set)
    for pod in pods:
        attached[pod.namespace, pod.vm].update(pod.attachments)
    for template in templates:
        running = attached.get((template.namespace, template.vm))
        if running is None:
            yield template
        elif pending := template.attachments - running:
            yield template._replace(attachments=pending, has_primary_network=False, is_next_start=True)


def titles(workloads: Iterable[Workload]) -> str:
    return join_names((workload.title for workload in workloads), _MOST_NAMED)
