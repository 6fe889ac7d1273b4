"""What `heal` keeps out of a plan: all but a node's own missing objects, and new attempts at what is stored."""

from __future__ import annotations

from .._objects.cluster import Cluster
from .._objects.resources import ADVERTISEMENT, POLICY
from .._objects.supplements import is_supplement, originates
from .changes import CREATE, KEEP, RETRY, Change, Plan


def hold_for_healing(plan: Plan, cluster: Cluster) -> None:
    stored = cluster.by_network()

    def heals(change: Change) -> bool:
        if change.action != CREATE:
            return change.action in (KEEP, RETRY)
        own = stored.get(change.network.identity)
        if not own or change.stored:
            return False
        if change.resource.is_admission:
            return change.resource.object_key in cluster.objects[POLICY]
        if originates(change.resource):
            return any(resource.kind == ADVERTISEMENT for resource in own)
        return bool(change.resource.node) or is_supplement(change.resource)

    plan.hold([change for change in plan.changes if not heals(change)])
