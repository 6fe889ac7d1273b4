"""The objects that have been read from a cluster. Pure code is given these, never the client."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from .._base.documents import Json
from .._base.selectors import LabelSelector
from .elsewhere import Elsewhere
from .network import Identity, identity_of
from .nodes import Node
from .origin import intended_selector
from .policy_copies import PolicyCopy
from .resources import (
    ATTACHMENT,
    CUDN,
    NAMESPACE,
    NODE_STATE,
    POLICY,
    ApiKind,
    Resource,
)
from .scope import Scope
from .services import Service
from .status import Enactment, Session, SessionState
from .taints import Need, repel
from .workloads import Workload

if TYPE_CHECKING:
    from .anchors import Attachment

# OVN-Kubernetes sets this label on the definitions that it generates, in addition to their network's labels.
_OVN_GENERATED = "k8s.ovn.org/user-defined-network"
_MANAGEMENT_PORT = "ovn-k8s-mp0"
POD_RANGE = "the cluster network"  # the purpose of the range that the nodes' pod subnets come from


class Range(NamedTuple):
    purpose: str
    cidr: str


@dataclass
class Cluster:
    network_kinds: tuple[ApiKind, ...]  # the API kinds whose objects show that a network is stored
    nodes: dict[str, Node] = field(default_factory=dict)
    objects: dict[ApiKind, dict[str, Resource]] = field(default_factory=lambda: defaultdict(dict))
    holders: dict[str, Resource] = field(default_factory=dict)  # objects with several policies; `objects` has those
    _part_names: dict[str, list[str]] = field(default_factory=dict)  # by holder
    lost: list[PolicyCopy] = field(default_factory=list)  # the run's owner's policies that were deleted by hand
    missing_kinds: set[ApiKind] = field(default_factory=set)
    enactments: dict[str, dict[str, Enactment]] = field(default_factory=dict)  # by policy, then node
    sessions: dict[Session, SessionState] = field(default_factory=dict)
    operator: Json | None = None  # the spec of OpenShift's Network operator
    is_openshift: bool = False  # known once the ranges are
    ranges: list[Range] = field(default_factory=list)
    ip_versions: set[int] = field(default_factory=set)  # the cluster network's; empty if unknown
    configured_mtu: int | None = None  # the cluster network's MTU
    has_localnet_cudns: bool | None = None  # asked only before the first such CUDN is created
    frr_namespace: str = ""
    speaker_namespaces: set[str] = field(default_factory=set)  # MetalLB's; read only where a tenant has a pool
    merges_unset_bfd: bool = True  # until frr-k8s' webhook has refused a BFD profile against none
    forbidden_kinds: set[ApiKind] = field(default_factory=set)  # the kinds that the user may not read
    workloads: dict[str, list[Workload]] = field(default_factory=dict)  # by node, as far as they were looked for
    services: list[Service] = field(default_factory=list)  # read only if a check of a pool needs them
    secrets: dict[str, str | None] = field(default_factory=dict)  # what is wrong with each; None if unreadable
    scope: Scope = field(default_factory=Scope)
    elsewhere: Elsewhere | None = None  # set if `nodes` and their objects are only some of the cluster's
    tolerations: dict[Need, list[Json]] = field(default_factory=dict)  # read only if a node has the startup taint
    is_snapshot: bool = False
    unknown_kinds: set[ApiKind] = field(default_factory=set)  # a snapshot may lack objects of these

    @property
    def pod_mtu(self) -> int | None:
        """Return the pods' MTU. If the setting was not read, OVN's management port shows it."""
        ports = (node.state.interfaces.get(_MANAGEMENT_PORT) for node in self.nodes.values() if node.state)
        return self.configured_mtu or next((port.mtu for port in ports if port), None)

    @property
    def uid(self) -> str:
        """Return the uid of kube-system, which lives as long as the cluster.

        It is empty for a user who may not list namespaces.
        """
        namespace = self.objects[NAMESPACE].get("kube-system")
        return namespace.uid if namespace else ""

    def is_skipped(self, name: str) -> bool:
        """Return whether the run skips the node. A deleted node has no labels."""
        node = self.nodes.get(name)
        return self.scope.skips(name, node.labels if node else {}) or self.is_out_of_reach(name)

    def is_out_of_reach(self, name: str) -> bool:
        """Return whether the node's state cannot be known, for a reason that is no fault of the node."""
        return self.is_unseen(name) or self.taint_keeps_off(Need.HANDLER, name)

    def taint_keeps_off(self, need: Need, name: str) -> bool:
        """Return whether the node cannot have this until its startup taint is removed."""
        node = self.nodes.get(name)
        if node is None or not node.startup_taints:
            return False
        if need == Need.VRF:  # with dynamic allocation, it comes with a tenant's first pod
            is_dynamic = any(cudn.condition("NodesSelected") for cudn in self.all(CUDN))
            return is_dynamic and repel(node.startup_taints, [])
        if need == Need.HANDLER and node.state and not node.is_handler_down:
            return False  # it started before someone set the taint
        return need in self.tolerations and repel(node.startup_taints, self.tolerations[need])

    def is_unseen(self, name: str) -> bool:
        """Return whether a snapshot lacks the node's state."""
        return NODE_STATE in self.unknown_kinds and name in self.nodes and self.nodes[name].state is None

    def skipped_nodes(self) -> list[str]:
        return list(filter(self.is_skipped, self.nodes))

    def all(self, kind: ApiKind) -> list[Resource]:
        return list(self.objects[kind].values())

    def stored(self, resource: Resource) -> Resource | None:
        if resource.kind == POLICY and resource.key in self.holders:
            return self.holders[resource.key]
        return self.objects[resource.kind].get(resource.key)

    def stored_object(self, policy: Resource) -> Resource | None:
        """Return the object that the API server has for the policy."""
        return self.holders.get(policy.object_key) or self.objects[POLICY].get(policy.object_key)

    def parts(self, key: str) -> list[Resource]:
        """Return the policies that a stored object stands for."""
        policies = self.objects[POLICY]
        return [policies[name] for name in self._part_names.get(key, (key,)) if name in policies]

    def clear(self, kind: ApiKind) -> None:
        self.objects[kind] = {}
        if kind == POLICY:
            self.holders, self._part_names = {}, {}

    def take(self, resource: Resource) -> None:
        """Notes an object as it is now stored."""
        self.objects[resource.kind][resource.key] = resource

    def take_holder(self, holder: Resource, parts: Sequence[Resource]) -> None:
        self.forget(POLICY, holder.name)
        self.holders[holder.name] = holder
        self._part_names[holder.name] = list(dict.fromkeys(part.name for part in parts))
        for part in parts:
            self.take(part)

    def forget(self, kind: ApiKind, key: str) -> None:
        self.objects[kind].pop(key, None)
        if kind == POLICY and key in self.holders:
            del self.holders[key]
            for name in self._part_names.pop(key):
                del self.objects[POLICY][name]

    def by_network(self) -> dict[Identity, list[Resource]]:
        grouped: dict[Identity, list[Resource]] = defaultdict(list)
        for kind in self.network_kinds:
            for resource in self.all(kind):
                if kind != ATTACHMENT or not (resource.has_owner or _OVN_GENERATED in resource.labels):
                    grouped[identity_of(resource)].append(resource)
        return grouped

    def users(self, attachment: Attachment, node: str | None = None) -> list[Workload]:
        """Return the attachment's workloads on every node, or on one.

        Workloads on no node are listed under the empty name.
        """
        groups = self.workloads.values() if node is None else [self.workloads.get(node, [])]
        return [workload for group in groups for workload in group if attachment.serves(workload)]

    def matching(self, selector: LabelSelector | Json | None) -> list[str]:
        required = LabelSelector.read(selector)
        if not required:
            return list(self.nodes)
        return [node.name for node in self.nodes.values() if required.matches(node.labels)]

    def admitted(self, policy: Resource) -> list[str]:
        """Return the nodes whose handlers take the policy up now."""
        return self.targets(policy) if policy.node else self.matching(policy.spec.get("nodeSelector"))

    def targets(self, resource: Resource) -> list[str]:
        """Return the nodes that a policy or an FRRConfiguration is for, also those that a run has yet to label."""
        if resource.node:
            return [resource.node] if resource.node in self.nodes else []
        if resource.kind == POLICY:
            return self.matching(intended_selector(resource))
        return self.matching(resource.spec.get("nodeSelector"))
