"""Wanted networks against the stored objects: the plan."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.compare import is_current
from .._objects.network import Network, identity_of
from .._objects.resources import CUDN, NAMESPACE, POLICY, VTEP, Resource
from .adoption import plan_adoption
from .bgp_policy import plan_bgp_policy
from .bundling import namesakes
from .changes import CREATE, DELETE, KEEP, UPDATE, Change, Plan
from .healing import Identity, hold_for_healing
from .lost_policies import check_undecided_links, is_done_already, removals_of_lost
from .node_labels import plan_node_labels
from .peering_plan import plan_peering
from .policy_plan import plan_policies
from .scoping import hold_for_scope
from .stuck_copies import plan_stuck_copies


def make_plan(
    networks: list[Network],
    cluster: Cluster,
    adopt: bool,
    forgotten: Collection[str] = (),
    healing: Collection[Identity] | None = None,
) -> Plan:
    """`healing` is given for heal alone: the networks whose every missing object it may put back."""
    plan = Plan(networks)
    stored_by_network = cluster.by_network()
    for network in networks:
        changes = [_change(network, resource, cluster.stored(resource)) for resource in network.resources]
        dropped = _dropped(network, stored_by_network.get(network.identity, [])) + _claimed(network, cluster)
        dropped += namesakes(network, stored_by_network)
        changes += [Change(network, DELETE, None, resource) for resource in dropped]
        plan.changes += changes
        plan.findings += [finding for change in changes for finding in _check_ownership(change, adopt)]
    plan_node_labels(plan, cluster)
    if adopt:
        plan_adoption(plan, cluster)
    _hold_back(plan, cluster, healing)
    plan_peering(plan, cluster)
    plan_bgp_policy(plan, cluster)
    _plan_policies(plan, cluster, forgotten)
    plan_stuck_copies(plan, cluster)
    _hold_back(plan, cluster, healing)  # again, for the steps between add writes of their own
    return plan


def _plan_policies(plan: Plan, cluster: Cluster, forgotten: Collection[str]) -> None:
    lost = removals_of_lost(plan, cluster)
    plan.changes += lost
    changes = plan.of_kind(POLICY)
    plan_policies(plan, cluster, forgotten)
    if done := {change.resource.name for change in lost if is_done_already(change, cluster)}:
        plan.changes = [change for change in plan.changes if change.resource.name not in done]
    plan.findings += check_undecided_links(changes, plan, cluster)


def _hold_back(plan: Plan, cluster: Cluster, healing: Collection[Identity] | None) -> None:
    hold_for_scope(plan, cluster)
    if healing is not None:
        hold_for_healing(plan, cluster, healing)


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


def _change(network: Network, wanted: Resource, stored: Resource | None) -> Change:
    if stored is None:
        return Change(network, CREATE, wanted, None)
    # A namespace is never edited: its label cannot be added later, and the rest of it is not ours.
    is_in_place = wanted.kind == NAMESPACE or (is_current(wanted, stored) and not stored.is_edited)
    return Change(network, KEEP if is_in_place else UPDATE, wanted, stored)


def _check_ownership(change: Change, adopt: bool) -> Iterator[Finding]:
    stored = change.stored
    if stored is None:
        return
    if stored.deleting and change.wanted and stored.kind in (CUDN, NAMESPACE, POLICY, VTEP):
        yield Finding("object-being-deleted", f"{stored.title} is being deleted")
    owner, kind, name = identity_of(stored)
    if (
        stored.kind != NAMESPACE
        and change.network.owner
        and (owner, kind, name) != change.network.identity
        and not adopt
    ):
        maker = f"belongs to {kind} {name} of owner {owner}" if owner else "was not made by this collection"
        yield Finding("not-owned", f"{stored.title} {maker}")
