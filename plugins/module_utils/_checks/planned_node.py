"""One node with its policies, as it will be once the plan has run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from .._base.addresses import Address
from .._base.documents import Json
from .._nmstate.internal_ports import orphaned_ports, with_absent
from .._nmstate.link import Link
from .._nmstate.naming import resolved_together
from .._nmstate.planned import PlannedState
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.nodes import Node
from .._objects.resources import POLICY, Resource, desired_of
from .._plan.changes import KEEP, Change, Plan


@dataclass
class NodePolicy:
    """A policy as it is first written, with the node's own names for its NICs."""

    resource: Resource
    change: Change | None  # None for one that this run leaves alone
    state: NetState
    final: NetState  # what it will say in the end, once its removals are forgotten
    orphaned_ports: tuple[Link, ...] = ()  # nmstate deletes these unasked, so `state` has them as absent

    @classmethod
    def read(cls, resource: Resource, change: Change | None) -> NodePolicy:
        state = read_desired(desired_of(resource))
        if change is None or change.wanted is resource:
            return cls(resource, change, state, state)
        return cls(resource, change, state, read_desired(desired_of(change.wanted)))

    @property
    def document(self) -> Json:
        return self.state.document

    @property
    def final_document(self) -> Json:
        return self.final.document

    @property
    def is_written(self) -> bool:
        return self.change is not None and self.change.action != KEEP

    @property
    def title(self) -> str:
        return self.change.network.name if self.change else f"policy {self.resource.name}"


@dataclass
class PlannedNode:
    node: Node
    current: NetState
    policies: list[NodePolicy] = field(default_factory=list)
    earlier: list[NetState] = field(default_factory=list)  # what this run's policies declared until now

    @cached_property
    def planned(self) -> PlannedState:
        declared = [policy.state for policy in self.policies]
        managed = [policy.state for policy in self.policies if policy.change]
        written = [policy.state for policy in self.policies if policy.is_written]
        return PlannedState(self.current, declared, managed, written, self.earlier)

    @cached_property
    def declared_controllers(self) -> dict[str, str]:
        """By port, the controller that the node's policies give it in the end."""
        controllers: dict[str, str] = {}
        for policy in self.policies:
            for link in policy.final.links():
                if link.absent:
                    continue
                controllers.update(dict.fromkeys(link.ports or (), link.name))
                if link.controller:
                    controllers[link.name] = link.controller
        return controllers

    @cached_property
    def primary_path(self) -> list[str]:
        return self.node.primary_path()

    @cached_property
    def has_customised_bridge(self) -> bool:
        return self.node.has_customised_bridge()

    @cached_property
    def machine_addresses(self) -> list[Address]:
        return self.node.machine_addresses()


def planned_nodes(plan: Plan, cluster: Cluster) -> Iterator[PlannedNode]:
    """Yield each node on which the plan changes a policy."""
    changes = plan.of_kind(POLICY)
    writes = [change for change in changes if change.action != KEEP]
    touched = {name for change in writes for name in change.nodes}
    if not touched:
        return
    others = _other_policies(changes, touched, cluster)
    ours, earlier = _planned_policies([change for change in changes if touched.intersection(change.nodes)])
    for name, node in cluster.nodes.items():
        if name in touched and node.state:
            policies = _on_node(ours[name] + others[name], node.state)
            yield PlannedNode(node, node.state, policies, resolved_together(earlier[name], node.state))


def _on_node(policies: list[NodePolicy], current: NetState) -> list[NodePolicy]:
    states = resolved_together([policy.state for policy in policies], current)
    finals = resolved_together([policy.final for policy in policies], current)
    on_node = []
    for policy, state, final in zip(policies, states, finals):
        orphaned = orphaned_ports(state, current) if policy.is_written else []
        on_node.append(NodePolicy(policy.resource, policy.change, with_absent(state, orphaned), final, tuple(orphaned)))
    return on_node


def _planned_policies(changes: list[Change]) -> tuple[dict[str, list[NodePolicy]], dict[str, list[NetState]]]:
    policies: dict[str, list[NodePolicy]] = defaultdict(list)
    earlier: dict[str, list[NetState]] = defaultdict(list)
    for change in changes:
        stored = read_desired(desired_of(change.stored))
        resource = change.first_write
        written = [NodePolicy.read(resource, change)] if resource else []
        for name in change.nodes:
            policies[name] += written
            earlier[name].append(stored)
    return policies, earlier


def _other_policies(changes: list[Change], touched: set[str], cluster: Cluster) -> dict[str, list[NodePolicy]]:
    planned = {change.resource.name for change in changes}
    others: dict[str, list[NodePolicy]] = defaultdict(list)
    for resource in cluster.all(POLICY):
        if resource.name not in planned and (nodes := touched.intersection(cluster.targets(resource))):
            policy = NodePolicy.read(resource, None)
            for name in nodes:
                others[name].append(policy)
    return others
