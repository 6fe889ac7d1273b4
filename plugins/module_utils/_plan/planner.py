"""Wanted networks against the stored objects: the plan."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from .._base.findings import Finding
from .._layouts.bundles import namesakes
from .._objects.cluster import Cluster
from .._objects.compare import in_stored_spelling, is_current
from .._objects.network import Network, identity_of
from .._objects.resources import NAMESPACE, POLICY, Resource
from .._objects.supplements import with_prefixes
from .._readiness.object_types.registry import OBJECT_TYPES
from .bgp_policy import plan_bgp_policy, trust_secrets_in_use
from .changes import CREATE, DELETE, KEEP, UPDATE, Change, Plan
from .healing import HealingRules, defer_for_healing
from .lost_policies import check_undecided_links, is_done_already, removals_of_lost
from .node_labels import plan_node_labels
from .peering_plan import plan_peering
from .policy_plan import plan_policies
from .scoping import defer_out_of_scope
from .shared_policies import plan_departures
from .stuck_copies import plan_stuck_copies

# Waiting alone may not help, because the network's attachment has a finalizer.
_TERMINATING_NAMESPACE = (
    "Take the namespace out of the variables, or remove its network, so that the deletion can finish. "
    "To have the namespace created again, add it back afterwards."
)


def make_plan(
    networks: list[Network],
    cluster: Cluster,
    adopt: bool,
    forgotten: Collection[str] = (),
    healing: HealingRules | None = None,
) -> Plan:
    if healing is not None:
        networks = trust_secrets_in_use(networks, cluster)
    plan = plan_node_labels(_compared(networks, cluster, adopt), cluster)
    if adopt:
        from .adoption import plan_adoption

        plan = plan_adoption(plan, cluster)
    plan = _defer(plan, cluster, healing)
    plan = plan_peering(plan, cluster)
    plan = plan_bgp_policy(plan, cluster)
    plan = _plan_policies(plan, cluster, forgotten)
    plan = plan_stuck_copies(plan, cluster)
    return _defer(plan, cluster, healing)  # again, for the steps between add writes of their own


def _compared(networks: list[Network], cluster: Cluster, adopt: bool) -> Plan:
    stored_by_network = cluster.by_network()
    changes = []
    for network in networks:
        changes += [_change(network, resource, cluster) for resource in network.resources]
        dropped = _dropped(network, stored_by_network.get(network.identity, []))
        dropped += [*_claimed(network, cluster), *namesakes(network, stored_by_network)]
        changes += [Change(network, DELETE, None, resource) for resource in dropped]
    findings = [finding for change in changes for finding in _check_ownership(change, adopt)]
    return Plan(tuple(networks), tuple(changes), tuple(findings))


def _plan_policies(plan: Plan, cluster: Cluster, forgotten: Collection[str]) -> Plan:
    lost = removals_of_lost(plan, cluster)
    before = plan_departures(plan.with_changes(lost), cluster)
    plan = plan_policies(before, cluster, forgotten)
    if lost_keys := {change.key for change in lost}:
        planned = [change for change in plan.of_kind(POLICY) if change.key in lost_keys]
        plan = plan.without(change for change in planned if is_done_already(change, cluster))
    return plan.with_findings(check_undecided_links(before.of_kind(POLICY), plan, cluster))


def _defer(plan: Plan, cluster: Cluster, healing: HealingRules | None) -> Plan:
    plan = defer_out_of_scope(plan, cluster)
    return plan if healing is None else defer_for_healing(plan, cluster, healing)


def _dropped(network: Network, stored: list[Resource]) -> list[Resource]:
    if network.only_on:
        return [resource for resource in stored if resource.node in network.only_on]
    wanted = {resource.path for resource in network.resources}
    return [resource for resource in stored if resource.path not in wanted]


def _claimed(network: Network, cluster: Cluster) -> list[Resource]:
    """Others' objects that an absent network names."""
    if not network.absent:
        return []
    named = filter(None, map(cluster.stored, network.claims))
    return [resource for resource in named if identity_of(resource) != network.identity]


def _change(network: Network, compiled: Resource, cluster: Cluster) -> Change:
    wanted, stored = with_prefixes(compiled, network.name, cluster), cluster.stored(compiled)
    if stored is None:
        return Change(network, CREATE, wanted, None)
    wanted = in_stored_spelling(wanted, stored)
    # A namespace is never edited: its label cannot be added later, and the rest of it is not ours.
    is_in_place = wanted.kind == NAMESPACE or (is_current(wanted, stored) and not stored.is_edited)
    return Change(network, KEEP if is_in_place else UPDATE, wanted, stored)


def _check_ownership(change: Change, adopt: bool) -> Iterator[Finding]:
    stored = change.stored
    if stored is None:
        return
    if stored.deleting and change.wanted and OBJECT_TYPES[stored.kind].awaits_finalizers:
        fix = _TERMINATING_NAMESPACE if stored.kind == NAMESPACE else ""
        yield Finding("object-being-deleted", f"{stored.title} is being deleted", fix)
    owner, kind, name = identity_of(stored)
    if (
        stored.kind != NAMESPACE
        and change.network.owner
        and (owner, kind, name) != change.network.identity
        and not adopt
    ):
        maker = f"belongs to {kind} {name} of owner {owner}" if owner else "was not created by this collection"
        yield Finding("not-owned", f"{stored.title} {maker}")
