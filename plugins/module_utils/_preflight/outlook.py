"""One node as it is, and as it will be once the plan has run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from .._model.cluster import Cluster
from .._model.netstate import Interface, NetState, read_desired
from .._model.nodes import Node
from .._model.resources import POLICY, Json, Resource
from .._plan.changes import KEEP, Change, Plan
from .._plan.policy_plan import desired_of

_MERGED = ("type", "controller", "ports", "parent", "vlan_id", "mtu", "mode")


@dataclass
class Declaration:
    """A policy's wishes. `change` is None for a policy that this run leaves alone."""

    policy: Resource
    change: Change | None

    @property
    def document(self) -> Json:
        return desired_of(self.policy)

    @cached_property
    def state(self) -> NetState:
        return read_desired(self.document)

    @cached_property
    def before(self) -> NetState:
        return read_desired(desired_of(self.change.stored if self.change else self.policy))

    @property
    def is_new(self) -> bool:
        return self.change is not None and self.change.action != KEEP

    @property
    def title(self) -> str:
        return self.change.network.name if self.change else f"policy {self.policy.name}"


@dataclass
class NodeOutlook:
    node: Node
    current: NetState
    declarations: list[Declaration] = field(default_factory=list)

    @cached_property
    def primary_path(self) -> list[str]:
        return self.node.primary_path()

    @cached_property
    def future(self) -> dict[str, Interface]:
        """Others' policies count only as far as they have reached the node."""
        future = {link.name: link for link in reversed(self.current.links())}
        wishes = [link for each in self.declarations if each.change for link in each.state.links()]
        for wish in wishes:
            if wish.absent and getattr(future.get(wish.name), "type", "") != "ethernet":
                future.pop(wish.name, None)
        for wish in wishes:
            if not wish.absent:
                base = future.get(wish.name) or Interface(wish.name)
                stated = {key: getattr(wish, key) for key in _MERGED if getattr(wish, key) is not None}
                future[wish.name] = replace(
                    base, **{**stated, "type": wish.type or base.type}, ip={**base.ip, **wish.ip}
                )
        for name, link in future.items():
            holder = future.get(link.controller or "")
            left = holder is not None and holder.type != "vrf" and name not in (holder.ports or (name,))
            restated = any(wish.name == name and wish.controller for wish in wishes)
            gone = holder is None and self.current.find(link.controller or "") is not None
            if (left or gone) and not restated:
                future[name] = replace(link, controller=None)
        return future


def outlooks(plan: Plan, cluster: Cluster) -> Iterator[NodeOutlook]:
    """For each node on which the plan changes a policy."""
    changes = plan.of_kind(POLICY)
    planned = {change.resource.name for change in changes}
    declared: dict[str, list[Declaration]] = defaultdict(list)
    for change in changes:
        if policy := change.interim or change.wanted:
            declaration = Declaration(policy, change)
            for name in change.nodes:
                declared[name].append(declaration)
    touched = {name for name, declarations in declared.items() if any(each.is_new for each in declarations)}
    for policy in cluster.all(POLICY) if touched else ():
        if policy.name not in planned:
            declaration = Declaration(policy, None)
            for name in cluster.targets(policy):
                declared[name].append(declaration)
    for name, node in cluster.nodes.items():
        if name in touched and node.state:
            yield NodeOutlook(node, node.state, declared[name])
