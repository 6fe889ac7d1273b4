"""Nodes that a policy for many nodes no longer selects."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .._base.documents import Json
from .._base.findings import Finding
from .._layouts.uplink_labels import nodes_with, removing_label, selecting_label
from .._objects.cluster import Cluster
from .._objects.network import node_policy, object_name, rank_of
from .._objects.records import original_on, originals_annotation, read_originals
from .._objects.resources import NODES_ANNOTATION, POLICY, Resource, desired_of
from .changes import DELETE, KEEP, UPDATE, Change, Plan
from .node_labels import selected_nodes


def plan_departures(plan: Plan, cluster: Cluster) -> Plan:
    changes = plan.of_kind(POLICY)
    by_name = {change.resource.name: change for change in changes}
    planned: list[Change] = []
    findings: list[Finding] = []
    for change in filter(_is_shared, changes):
        selected = selected_nodes(change, cluster)
        left = [name for name in reached_nodes(change.stored, cluster) if name not in selected]
        shared = change
        if not change.network.handling.is_given:
            shared = _with_departures(change, left)
            planned += _handed_over(_cleaning(change, left, cluster), by_name)
        elif change.wanted:
            findings += _warn_of_leaving(change, left)
        else:
            # The policy's own removal reaches the nodes that it still selects.
            unselected = [name for name in left if name not in cluster.targets(change.resource)]
            planned += _handed_over(_cleaning(change, unselected, cluster), by_name)
        planned.append(_with_nodes_recorded(shared, selected))
    return plan.with_changes(planned).with_findings(findings)


def _is_shared(change: Change) -> bool:
    """Return whether the policy is for many nodes, and is not one that an adoption replaces."""
    return not (change.resource.node or change.cleaned_by_node)


def _warn_of_leaving(change: Change, left: list[str]) -> list[Finding]:
    message = f"Policy {change.resource.name} no longer selects a node, which keeps its settings"
    return [Finding("node-left-selector", message, node=name) for name in left]


def _with_departures(change: Change, left: list[str]) -> Change:
    if change.wanted is None:
        return replace(change, cleaned_by_node=True)
    if left and change.action == KEEP and not selecting_label(change.stored):
        return replace(change, action=UPDATE)  # for its record of nodes
    return change


def _with_nodes_recorded(change: Change, selected: list[str]) -> Change:
    """Update the policy's record of nodes, but only along with another write: a node that joins is no change."""
    if change.wanted is None or change.action == KEEP or selecting_label(change.wanted):
        return change
    return replace(change, wanted=change.wanted.with_annotations({NODES_ANNOTATION: json.dumps(selected)}))


def _cleaning(change: Change, left: list[str], cluster: Cluster) -> Iterator[Change]:
    """Yield a removal for each node that has left."""
    stored = change.stored
    if stored is None or not left:
        return
    originals = read_originals(stored)
    for name in left:
        removal = node_slice(change, stored, name, original_on(name, originals), cluster)
        yield replace(removal, stored=removing_label(removal.resource, selecting_label(stored)))


def _handed_over(slices: Iterable[Change], planned: dict[str, Change]) -> Iterator[Change]:
    """Yield the removals. Where a node is getting a policy of a slice's name, that policy's change does the removal."""
    for removal in slices:
        own = planned.get(removal.resource.name)
        if own is None:
            yield removal
        elif own.stored is None:
            yield replace(own, stored=removal.stored)


def reached_nodes(stored: Resource | None, cluster: Cluster) -> list[str]:
    """Return the nodes that have the policy's settings, including those that it no longer selects.

    The handler deletes a node's enactment once the policy stops matching, so the policy keeps a record.
    """
    if stored is None:
        return []
    if stored.node:
        return cluster.targets(stored)
    if label := selecting_label(stored):
        return nodes_with(label, cluster)
    try:
        recorded = set(json.loads(stored.annotations.get(NODES_ANNOTATION, "[]")))
    except (TypeError, ValueError):
        recorded = set()
    reached = {*recorded, *cluster.targets(stored), *cluster.enactments.get(stored.name, {})}
    return [name for name in cluster.nodes if name in reached]


def node_slice(change: Change, stored: Resource, name: str, original: Json, cluster: Cluster) -> Change:
    """Return the deletion of one node's part of a shared policy, planned as if that were a policy of its own."""
    policy = node_policy(change.network, rank_of(stored), cluster.nodes[name], desired_of(stored))
    if change.network.has_uplinks:
        # The node may have a policy of its own for other uplinks, or leave several shared ones.
        words = ("day2net", str(rank_of(stored)), change.network.name, name)
        policy = replace(policy, name=object_name(*words, unique_to=(stored.name, name)))
    recorded = policy.with_annotations(originals_annotation({name: original}, policy))
    return Change(change.network, DELETE, None, recorded)
