"""A name to remove that the cluster does not have, beside a like one that it has."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._plan.changes import Plan
from .._schema.schema import nearest
from .inventory import owned_networks


def check_misspellings(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    """Only a warning: the network may just as well be gone already."""
    absent = [network for network in plan.networks if network.absent]
    if not absent:
        return
    stored = owned_networks(cluster)
    found = {network.identity for network in stored} | {change.network.identity for change in plan.changes}
    named = {network.identity for network in plan.networks}
    others = {network.name: network for network in stored if network.identity not in named}
    for network in absent:
        close = nearest(network.name, [name for name, other in others.items() if other.owner == network.owner])
        if close and network.identity not in found:
            message = f"There is no {network.kind} {network.name} to remove. Did you mean {others[close].kind} {close}?"
            yield Finding("nothing-to-remove", message)
