"""The waits of a peering: for its nodes' subnets, and until a password is no longer used."""

from __future__ import annotations

from collections.abc import Iterable

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.passwords import secret_names
from .._objects.resources import NODE, PEERING
from .._objects.supplements import lacks_prefixes
from .blockers import Blocker, Read, Subject


def subnet_blockers(subjects: list[Subject], cluster: Cluster) -> list[Blocker]:
    """Return a blocker for each node whose subnet a peering needs, and OVN-Kubernetes has not allocated yet."""
    blockers = []
    for subject in subjects:
        if not lacks_prefixes(subject.resource):
            continue
        network = subject.network.name
        targets = cluster.targets(subject.resource)
        without_subnet = [node for node in targets if network not in cluster.nodes[node].tenant_subnets]
        blockers += [_no_subnet(network, node) for node in without_subnet]
    return blockers


def _no_subnet(network: str, node: str) -> Blocker:
    finding = Finding("node-subnet-missing", f"OVN-Kubernetes has given the node no subnet of {network}", node=node)
    return Blocker(f"the nodes' subnets of {network}", finding, (Read(NODE, node),))


def release_blockers(names: Iterable[str], cluster: Cluster) -> list[Blocker]:
    """Return a blocker for each Secret in use. Generated FRRConfigurations name one longer than their sources do."""
    in_use = set(names) & secret_names(cluster.all(PEERING))
    blockers = []
    for name in sorted(in_use):
        finding = Finding("deletion-pending", f"An FRRConfiguration still names Secret {name}")
        blockers.append(Blocker("the generated FRRConfigurations to drop a password", finding, (Read(PEERING),)))
    return blockers
