"""A name to remove that the cluster does not have, beside a like one that it has."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._plan.changes import Plan
from .._schema.spelling import nearest
from .inventory import owned_networks


def check_misspellings(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    """Warn about a network to remove whose name may be misspelt.

    The network may just as well have been removed already.
    """
    busy = {change.network.identity for change in plan.changes}
    for network in plan.networks:
        if network.absent and network.identity not in busy and (like := _most_like(network, plan, cluster)):
            message = f"There is no {network.kind} {network.name} to remove. Did you mean {like.kind} {like.name}?"
            yield Finding("nothing-to-remove", message)


def _most_like(network: Network, plan: Plan, cluster: Cluster) -> Network | None:
    """Among its owner's networks that the variables do not name."""
    named = {planned_network.identity for planned_network in plan.networks}
    unnamed = [stored for stored in owned_networks(cluster) if stored.identity not in named]
    others = {stored.name: stored for stored in unnamed if stored.owner == network.owner}
    return others.get(nearest(network.name, others))
