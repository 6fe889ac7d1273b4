"""The nodes that are to get a shared uplink's gate."""

from __future__ import annotations

from dataclasses import replace

from .._base.documents import unknown_keys
from .._objects.cluster import Cluster
from .._objects.gates import admission, gate_of
from .._objects.resources import GATE_ANNOTATION, POLICY
from .changes import CREATE, Change, Plan


def plan_admissions(plan: Plan, cluster: Cluster) -> None:
    changes = plan.of_kind(POLICY)
    removals = [change for change in changes if change.wanted is None and change.resource.gate]
    for change in changes:
        if not (change.wanted and (gate := gate_of(change.wanted))):
            continue
        selected, admitted = selected_nodes(change, cluster), set(cluster.bearing(gate))
        plan.changes += [
            Change(change.network, CREATE, admission(change.wanted, name, cluster.nodes[name].hostname), None)
            for name in selected
            if name not in admitted
        ]
        for removal in removals:
            if removal.resource.gate == gate and removal.resource.node in selected:
                _spare_gate(removal)


def _spare_gate(removal: Change) -> None:
    """An earlier run began to take the node out, and it is selected again."""
    policy = removal.resource
    removal.stored = replace(policy, annotations=unknown_keys(policy.annotations, (GATE_ANNOTATION,)))


def selected_nodes(change: Change, cluster: Cluster) -> list[str]:
    """Those that are to have a policy for many nodes."""
    if change.wanted is None:
        return []
    targets = cluster.targets(change.wanted)
    allowed = change.network.admitted.get(gate_of(change.wanted))
    return targets if allowed is None else [name for name in targets if name in allowed]
