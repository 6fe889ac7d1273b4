"""How many policies are too many: every nmstate handler works through each, also one for another node."""

from __future__ import annotations

from .._objects.cluster import Cluster

# Policies times handlers.
_HEAVY = 50_000


def handler_count(cluster: Cluster) -> int:
    """Where no node reports its state, as in a render, each is taken to have a handler."""
    return sum(1 for node in cluster.nodes.values() if node.state) or len(cluster.nodes)


def is_heavy(policies: int, cluster: Cluster) -> bool:
    return policies * handler_count(cluster) >= _HEAVY
