"""What keeps a network from working on a node, although each of its objects is as planned."""

from __future__ import annotations

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.network import Identity
from .._plan.changes import Plan
from .advertised_nodes import unpeered_faults
from .secondary_links import secondary_faults


def network_faults(plan: Plan, cluster: Cluster, is_verifying: bool = False) -> dict[Identity, list[Finding]]:
    """A run's verdict, its metrics, verify and the startup taint all count these, and so agree."""
    faults = secondary_faults(plan, cluster, is_verifying)
    for identity, finding in unpeered_faults(plan, cluster):
        faults.setdefault(identity, []).append(finding)
    return faults
