"""Nodes that a policy for many nodes no longer selects."""

from __future__ import annotations

import json

from .._base.documents import Json
from .._base.findings import Finding
from .._layouts.uplink_labels import nodes_with, selecting_label
from .._objects.cluster import Cluster
from .._objects.network import node_policy, object_name, rank_of
from .._objects.records import original_on, originals_annotation, read_originals
from .._objects.resources import NODES_ANNOTATION, POLICY, UPLINK_LABEL_ANNOTATION, Resource, desired_of
from .changes import DELETE, KEEP, UPDATE, Change, Plan
from .node_labels import selected_nodes


def plan_departures(plan: Plan, cluster: Cluster) -> None:
    changes = plan.of_kind(POLICY)
    by_name = {change.resource.name: change for change in changes}
    for change in filter(_is_shared, changes):
        selected = selected_nodes(change, cluster)
        left = [name for name in reached_nodes(change.stored, cluster) if name not in selected]
        if change.network.handling.is_given and change.wanted:
            plan.findings += _warn_of_leaving(change, left)
        elif change.network.handling.is_given:
            plan.changes += _hand_over(_clean_departed(change, left, cluster), by_name)
        else:
            plan.changes += _clean_by_node(change, left, by_name, cluster)
        # The record is brought up to date only along with another write: a node that joins is no change.
        if change.wanted and change.action != KEEP and not selecting_label(change.wanted):
            change.wanted.annotations = {**change.wanted.annotations, NODES_ANNOTATION: json.dumps(selected)}


def _is_shared(change: Change) -> bool:
    """Less the policies that an adoption replaces."""
    return not (change.resource.node or change.cleaned_by_node)


def _warn_of_leaving(change: Change, left: list[str]) -> list[Finding]:
    message = f"Policy {change.resource.name} no longer selects a node, which keeps its settings"
    return [Finding("node-left-selector", message, node=name) for name in left]


def _clean_departed(change: Change, left: list[str], cluster: Cluster) -> list[Change]:
    """A removal for each node that the policy's own removal no longer reaches."""
    stored = change.stored
    if stored is None:
        return []
    originals = read_originals(stored)
    departed = [name for name in left if name not in cluster.targets(stored)]
    return [node_slice(change, stored, name, original_on(name, originals), cluster) for name in departed]


def _clean_by_node(change: Change, left: list[str], planned: dict[str, Change], cluster: Cluster) -> list[Change]:
    """A removal for each node that has left, unless that node is getting a policy of its own."""
    if change.stored is None:
        return []
    change.cleaned_by_node = change.wanted is None
    gate = selecting_label(change.stored)
    if left and change.action == KEEP and not gate:
        change.action = UPDATE
    originals = read_originals(change.stored) if left else {}
    slices = [node_slice(change, change.stored, name, original_on(name, originals), cluster) for name in left]
    if gate:
        for each in slices:
            each.resource.annotations[UPLINK_LABEL_ANNOTATION] = gate
    return _hand_over(slices, planned)


def _hand_over(slices: list[Change], planned: dict[str, Change]) -> list[Change]:
    """Returns those whose node is getting no policy of that name."""
    for each in slices:
        own = planned.get(each.resource.name)
        if own and own.stored is None:
            own.stored = each.stored  # so that it takes off what it does not take over
    return [each for each in slices if each.resource.name not in planned]


def reached_nodes(stored: Resource | None, cluster: Cluster) -> list[str]:
    """The handler deletes a node's enactment once the policy stops matching, so the policy keeps a record."""
    if stored is None:
        return []
    if stored.node:
        return cluster.targets(stored)
    if gate := selecting_label(stored):
        return nodes_with(gate, cluster)
    try:
        recorded = set(json.loads(stored.annotations.get(NODES_ANNOTATION, "[]")))
    except (TypeError, ValueError):
        recorded = set()
    reached = {*recorded, *cluster.targets(stored), *cluster.enactments.get(stored.name, {})}
    return [name for name in cluster.nodes if name in reached]


def node_slice(change: Change, stored: Resource, name: str, original: Json, cluster: Cluster) -> Change:
    """One node's part of the policy, planned as if it were a stored policy of its own that is being dropped."""
    policy = node_policy(change.network, rank_of(stored), cluster.nodes[name], desired_of(stored))
    if change.network.has_uplinks:
        # The node may have a policy of its own for other uplinks, or leave several shared ones.
        policy.name = object_name(
            "day2net", str(rank_of(stored)), change.network.name, name, unique_to=(stored.name, name)
        )
    policy.annotations.update(originals_annotation({name: original}, policy))
    return Change(change.network, DELETE, None, policy)
