"""How many policies are too many: every nmstate handler works through each, also one for another node."""

from __future__ import annotations

from .._objects.cluster import Cluster

# Policies times handlers.
_HEAVY = 50_000


def handler_count(cluster: Cluster) -> int:
    """Return how many nodes have a handler. Where none reports its state, as in a render, all are taken to."""
    reporting = [node for node in cluster.nodes.values() if node.state]
    return len(reporting or cluster.nodes)


def is_heavy(policies: int, cluster: Cluster) -> bool:
    return policies * handler_count(cluster) >= _HEAVY
