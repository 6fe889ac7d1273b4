"""The nodes that are to get the label of a shared uplink."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._layouts.uplink_labels import changed_label, labelling_policy, nodes_with, removing_label, selecting_label
from .._objects.cluster import Cluster
from .._objects.resources import POLICY
from .changes import CREATE, Change, Plan


def plan_node_labels(plan: Plan, cluster: Cluster) -> Plan:
    changes = plan.of_kind(POLICY)
    removals = [change for change in changes if change.wanted is None]
    planned: list[Change] = []
    for change in changes:
        if label := selecting_label(change.wanted):
            selected = selected_nodes(change, cluster)
            planned += _labellings(change, selected, set(nodes_with(label, cluster)), cluster)
            planned += _keeping_label(removals, label, selected)
    return plan.with_changes(planned)


def _labellings(shared: Change, selected: list[str], labelled: set[str], cluster: Cluster) -> Iterator[Change]:
    for name in selected:
        if name not in labelled:
            policy = labelling_policy(shared.resource, name, cluster.nodes[name].hostname)
            yield Change(shared.network, CREATE, policy, None)


def _keeping_label(removals: list[Change], label: str, selected: list[str]) -> Iterator[Change]:
    """Let the nodes that are selected again keep the label, although an earlier run began to remove them."""
    for removal in removals:
        policy = removal.resource
        if changed_label(policy) == label and policy.node in selected:
            yield replace(removal, stored=removing_label(policy, ""))


def selected_nodes(change: Change, cluster: Cluster) -> list[str]:
    """Return the nodes that are to have a policy for many nodes."""
    if change.wanted is None:
        return []
    targets = cluster.targets(change.wanted)
    allowed = change.network.admitted.get(selecting_label(change.wanted))
    if allowed is None:
        return targets
    return [name for name in targets if name in allowed]
