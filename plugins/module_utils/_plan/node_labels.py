"""The nodes that are to get a shared uplink's gate."""

from __future__ import annotations

from .._layouts.uplink_labels import (
    changed_label,
    labelling_policy,
    nodes_with,
    removing_label,
    selecting_label,
)
from .._objects.cluster import Cluster
from .._objects.resources import POLICY
from .changes import CREATE, Change, Plan


def plan_node_labels(plan: Plan, cluster: Cluster) -> None:
    changes = plan.of_kind(POLICY)
    removals = [change for change in changes if change.wanted is None and changed_label(change.resource)]
    for change in changes:
        if not (change.wanted and (gate := selecting_label(change.wanted))):
            continue
        selected, admitted = selected_nodes(change, cluster), set(nodes_with(gate, cluster))
        plan.changes += [
            Change(change.network, CREATE, labelling_policy(change.wanted, name, cluster.nodes[name].hostname), None)
            for name in selected
            if name not in admitted
        ]
        for removal in removals:
            if changed_label(removal.resource) == gate and removal.resource.node in selected:
                _spare_gate(removal)


def _spare_gate(removal: Change) -> None:
    """An earlier run began to take the node out, and it is selected again."""
    policy = removal.resource
    removal.stored = removing_label(policy, "")


def selected_nodes(change: Change, cluster: Cluster) -> list[str]:
    """Those that are to have a policy for many nodes."""
    if change.wanted is None:
        return []
    targets = cluster.targets(change.wanted)
    allowed = change.network.admitted.get(selecting_label(change.wanted))
    return targets if allowed is None else [name for name in targets if name in allowed]
