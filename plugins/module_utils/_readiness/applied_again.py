"""Whether a node is through with the policies that its handler applies again, as it does when a label changes."""

from __future__ import annotations

from collections.abc import Iterable

from .._objects.cluster import Cluster
from .._objects.status import Enactment, Phase
from .blockers import Blocker
from .policies import enactment_blocker, reach_blockers


def enactments_on(node: str, cluster: Cluster) -> list[Enactment]:
    return [by_node[node] for by_node in cluster.enactments.values() if node in by_node]


def applied_again_blockers(before: Enactment, cluster: Cluster) -> list[Blocker]:
    """Return the blockers until the policy is reapplied.

    `before` is the earlier successful enactment, which only its heartbeat tells from the next.
    """
    now = cluster.enactments.get(before.policy, {}).get(before.node)
    parts = cluster.parts(before.policy)
    if now is None or not parts or parts[0].generation != before.generation:
        return []  # the policy has left the node, or whoever has edited it awaits it
    if unreachable := reach_blockers(before.node, cluster):
        return unreachable
    if now.conditions == before.conditions:
        return [enactment_blocker(parts[0], before.node, None, cluster)]
    if now.phase in (Phase.AVAILABLE, Phase.ABORTED):
        return []  # an aborted one has not touched the node
    return [enactment_blocker(parts[0], before.node, now, cluster)]


def successful(enactments: Iterable[Enactment]) -> list[Enactment]:
    return [enactment for enactment in enactments if enactment.phase == Phase.AVAILABLE]
