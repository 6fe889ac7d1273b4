"""One node as it is, and as it will be once the plan has run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..._base.addresses import Address
from ..._base.documents import Json
from ..._nmstate.state import Link, NetState, read_desired
from ..._objects.cluster import Cluster
from ..._objects.nodes import Node
from ..._objects.resources import POLICY, Resource, desired_of
from ..changes import KEEP, Change, Plan

Problems = Iterator[tuple[str, str, str]]  # code, problem, fix

_MERGED = ("controller", "ports", "parent", "vlan_id", "mtu", "mode")


@dataclass
class NodePolicy:
    """A policy's wishes. `change` is None for a policy that this run leaves alone."""

    policy: Resource
    change: Change | None

    @property
    def document(self) -> Json:
        return desired_of(self.policy)

    @cached_property
    def state(self) -> NetState:
        return read_desired(self.document)

    @property
    def lasting_document(self) -> Json:
        """What it will say in the end, once its removals are forgotten."""
        return desired_of(self.change.wanted) if self.change else self.document

    @cached_property
    def lasting(self) -> NetState:
        return self.state if self.lasting_document is self.document else read_desired(self.lasting_document)

    @property
    def is_new(self) -> bool:
        return self.change is not None and self.change.action != KEEP

    @property
    def title(self) -> str:
        return self.change.network.name if self.change else f"policy {self.policy.name}"


@dataclass
class PlannedNode:
    node: Node
    current: NetState
    policies: list[NodePolicy] = field(default_factory=list)
    ours_before: list[NetState] = field(default_factory=list)  # what this run's policies declared until now

    @cached_property
    def primary_path(self) -> list[str]:
        return self.node.primary_path()

    @cached_property
    def machine_addresses(self) -> list[Address]:
        return self.node.machine_addresses()

    @cached_property
    def _wishes(self) -> list[Link]:
        return [link for each in self.policies if each.change for link in each.state.links()]

    @cached_property
    def future(self) -> dict[str, Link]:
        """Others' policies count only as far as they have reached the node."""
        future = {link.name: link for link in reversed(self.current.links())}
        for wish in (each for each in self._wishes if each.absent):
            if getattr(future.get(wish.name), "type", "") != "ethernet":
                future.pop(wish.name, None)
        for wish in (each for each in self._wishes if not each.absent):
            base = future.get(wish.name) or Link(wish.name, is_defined=wish.is_defined)
            stated = {key: getattr(wish, key) for key in _MERGED if getattr(wish, key) is not None}
            future[wish.name] = replace(base, **stated, type=wish.type or base.type, ip={**base.ip, **wish.ip})
        self._settle_membership(future)
        return future

    def _settle_membership(self, future: dict[str, Link]) -> None:
        holders = {port: wish.name for wish in self._wishes for port in wish.ports or () if port != wish.name}
        holders.update({wish.name: wish.controller for wish in self._wishes if wish.controller is not None})
        # A port list replaces the one before, and a controller that goes lets its ports go.
        restated = {wish.name for wish in self._wishes if wish.ports is not None or wish.absent}
        for name, link in future.items():
            if name in holders or link.controller in restated:
                future[name] = replace(link, controller=holders.get(name) or None)

    def holder_of(self, name: str) -> Link | None:
        controller = getattr(self.future.get(name), "controller", None)
        return self.future.get(controller) if controller and controller != name else None

    def vrf_of(self, name: str) -> str:
        """A controller that the node does not have yet can only be a VRF that is awaited."""
        controller, holder = getattr(self.future.get(name), "controller", None), self.holder_of(name)
        is_vrf = holder.type == "vrf" if holder else controller not in (name, "ovs-system")
        return controller or "" if is_vrf else ""

    def is_declared(self, name: str) -> bool:
        """Whether a policy that this run writes names the interface."""
        return any(each.is_new and each.state.find(name) for each in self.policies)

    def declared_mtu(self, name: str) -> int | None:
        links = (each.state.interfaces.get(name) for each in self.policies)
        return next((link.mtu for link in links if link and link.mtu), None)

    def nics_under(self, name: str) -> list[Link]:
        names = [name]
        for each in names:
            link = self.future.get(each)
            names += (
                [lower for lower in (link.parent, *(link.ports or ())) if lower and lower not in names] if link else []
            )
        return [self.future[each] for each in names if each in self.future and self.future[each].type == "ethernet"]


def planned_nodes(plan: Plan, cluster: Cluster) -> Iterator[PlannedNode]:
    """For each node on which the plan changes a policy."""
    changes = plan.of_kind(POLICY)
    touched = {name for change in changes if change.action != KEEP for name in change.nodes}
    planned = {change.resource.name for change in changes}
    by_node: dict[str, list[NodePolicy]] = defaultdict(list)
    before: dict[str, list[NetState]] = defaultdict(list)
    for change in (each for each in changes if touched.intersection(each.nodes)):
        policy, earlier = change.removal or change.wanted, read_desired(desired_of(change.stored))
        declared = NodePolicy(policy, change) if policy else None
        for name in change.nodes:
            by_node[name] += [declared] if declared else []
            before[name].append(earlier)
    for policy in (each for each in cluster.all(POLICY) if touched and each.name not in planned):
        bystander = NodePolicy(policy, None)
        for name in cluster.targets(policy):
            by_node[name].append(bystander)
    for name, node in cluster.nodes.items():
        if name in touched and node.state:
            yield PlannedNode(node, node.state, by_node[name], before[name])
