"""What `heal` keeps out of a plan: all but missing objects, new attempts, and the move of misplaced static routes."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from .._base.findings import Finding
from .._layouts.uplink_labels import is_labelling
from .._objects.cluster import Cluster
from .._objects.network import Identity
from .._objects.resources import ADVERTISEMENT, POLICY
from .._objects.supplements import is_supplement, originates
from .changes import CREATE, DELETE, KEEP, RETRY, UPDATE, Change, Plan
from .static_routes import moves_routes


def defer_for_healing(plan: Plan, cluster: Cluster, settled: Collection[Identity]) -> Plan:
    """A `settled` network has once been whole as it is described, so whatever it lacks was deleted."""
    stored = cluster.by_network()
    edited = {change.network.identity for change in (*plan.changes, *plan.deferred) if _edits_shared_object(change)}

    def heals(change: Change) -> bool:
        if change.action != CREATE:
            return change.action in (KEEP, RETRY) or moves_routes(change)
        if change.stored:
            return False
        identity = change.network.identity
        if identity in settled and identity not in edited:
            return True
        own = stored.get(identity)
        if not own:
            return False
        if is_labelling(change.resource):
            return change.resource.object_key in cluster.objects[POLICY]
        if originates(change.resource):
            return any(resource.kind == ADVERTISEMENT for resource in own)
        return bool(change.resource.node) or is_supplement(change.resource)

    return plan.deferring(change for change in plan.changes if not heals(change))


def _edits_shared_object(change: Change) -> bool:
    return change.action in (UPDATE, DELETE) and not change.resource.node


def check_record_is_current(plan: Plan) -> Iterator[Finding]:
    """Refuses a node the policy of a network that every other node runs differently."""
    differing = {
        change.network.identity for change in plan.deferred if change.resource.kind == POLICY and change.stored
    }
    policies = plan.of_kind(POLICY)
    agreeing = {change.network.identity for change in policies if change.stored}
    for change in policies:
        if change.action == CREATE and change.network.identity in differing - agreeing:
            message = f"No node runs {change.network.name} as the last green revision describes it"
            yield Finding("record-outdated", message, node=change.resource.node)
