"""What a peering waits for: its nodes' subnets, and the end of a password's use."""

from __future__ import annotations

from collections.abc import Iterable

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.passwords import secret_names
from .._objects.resources import NODE, PEERING
from .._objects.supplements import lacks_prefixes
from .blockers import Blocker, Read, Subject


def subnet_blockers(subjects: list[Subject], cluster: Cluster) -> list[Blocker]:
    return [
        _no_subnet(subject.network.name, node)
        for subject in subjects
        if lacks_prefixes(subject.resource)
        for node in cluster.targets(subject.resource)
        if subject.network.name not in cluster.nodes[node].tenant_subnets
    ]


def _no_subnet(network: str, node: str) -> Blocker:
    finding = Finding("node-subnet-missing", f"OVN-Kubernetes has given the node no subnet of {network}", node=node)
    return Blocker(f"the nodes' subnets of {network}", finding, (Read(NODE, node),))


def release_blockers(names: Iterable[str], cluster: Cluster) -> list[Blocker]:
    """OVN's copies name a Secret a little longer than their sources do."""
    held = set(names) & secret_names(cluster.all(PEERING))
    findings = (Finding("deletion-pending", f"An FRRConfiguration still names Secret {name}") for name in sorted(held))
    return [Blocker("OVN's copies to drop a password", finding, (Read(PEERING),)) for finding in findings]
