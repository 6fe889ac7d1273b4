"""Nodes that a policy for many nodes no longer selects."""

from __future__ import annotations

import json

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.network import node_policy, rank_of
from .._objects.resources import NODES_ANNOTATION, POLICY, Resource, desired_of
from .changes import DELETE, KEEP, UPDATE, Change, Plan


def plan_departures(plan: Plan, cluster: Cluster) -> None:
    names = {change.resource.name for change in plan.of_kind(POLICY)}
    for change in plan.of_kind(POLICY):
        if change.resource.node or change.cleaned_by_node:
            continue
        selected = cluster.targets(change.wanted) if change.wanted else []
        left = [name for name in _reached(change.stored, cluster) if name not in selected] if change.stored else []
        if change.network.handling.is_given or change.network.has_uplinks:
            message = f"Policy {change.resource.name} no longer selects a node, which keeps its settings"
            plan.findings += [Finding("node-left-selector", message, node=name) for name in left if change.wanted]
        elif change.stored:
            change.cleaned_by_node = change.wanted is None
            shares = (_share(change, change.stored, name, cluster) for name in left)
            plan.changes += [share for share in shares if share.resource.name not in names]
            if left and change.action == KEEP:
                change.action = UPDATE
        # The record is brought up to date only along with another write: a node that joins is no change.
        if change.wanted and change.action != KEEP:
            change.wanted.annotations = {**change.wanted.annotations, NODES_ANNOTATION: json.dumps(selected)}


def _reached(stored: Resource, cluster: Cluster) -> list[str]:
    """The handler deletes a node's enactment once the policy stops matching, so the policy keeps a record."""
    try:
        recorded = set(json.loads(stored.annotations.get(NODES_ANNOTATION, "[]")))
    except (TypeError, ValueError):
        recorded = set()
    reached = {*recorded, *cluster.targets(stored), *cluster.enactments.get(stored.name, {})}
    return [name for name in cluster.nodes if name in reached]


def _share(change: Change, stored: Resource, name: str, cluster: Cluster) -> Change:
    """One node's part of the policy, planned as if it were a stored policy of its own that is being dropped."""
    share = node_policy(change.network, rank_of(stored), cluster.nodes[name], desired_of(stored))
    return Change(change.network, DELETE, None, share)
