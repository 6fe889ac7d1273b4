"""Adds a tenant's static routes to a plan."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.compare import same_spec
from .._objects.network import Network, identity_of
from .._objects.resources import PEERING, POLICY, Resource
from .._objects.route_tables import is_tenant_policy, route_entries, stated_routes, with_routes, without_copies
from .._objects.static_routes import VrfRoute, holds_routes, routes_by_node, routes_in
from .._readiness.static_routes import reports_running_config
from .changes import DELETE, KEEP, UPDATE, Change, Plan


def plan_static_routes(plan: Plan, cluster: Cluster) -> Plan:
    """Add what the static routes need. The policies must have been planned."""
    plan = _keep_routes_in_use(plan, cluster)
    writes = [change for change in _route_changes(plan) if change.action != KEEP]
    unmoved = [finding for network in plan.networks for finding in check_moved(network, cluster)]
    return plan.with_findings([*_check_writes(writes, plan, cluster), *unmoved])


def moves_routes(change: Change) -> bool:
    """Return whether all that a write does to a policy is to hand its static routes over to FRR."""
    wanted, stored = change.wanted, change.stored
    if change.action != UPDATE or not wanted or not stored or not is_tenant_policy(stored):
        return False
    return bool(stated_routes(stored)) and same_spec(wanted, with_routes(stored, []))


def removal_of_copies(change: Change, cluster: Cluster) -> Resource | None:
    """Return the policy that takes FRR's routes out of NetworkManager's profiles, if a node has them there too.

    An adopted policy leaves such copies, and each is saved with the number of a table.
    """
    if not change.wanted:
        return None
    copied = []
    for node, routes in _frr_routes(change, cluster).items():
        state = cluster.nodes[node].state
        if state and node in change.nodes:
            copied += [route.entry() for route in routes if state.static_route_index.covered_by(route.hop)]
    return without_copies(change.removal or change.wanted, copied) if copied else None


def with_frr_routes(change: Change, node: str, cluster: Cluster) -> Resource:
    """Return the change's policy as if it also stated the routes that its network gives this node through FRR."""
    entries = [route.entry() for route in _frr_routes(change, cluster).get(node, ())]
    return with_routes(change.resource, route_entries(change.resource) + entries)


def _frr_routes(change: Change, cluster: Cluster) -> dict[str, list[VrfRoute]]:
    for_same_node = [peering for peering in change.network.of_kind(PEERING) if peering.node == change.resource.node]
    return routes_by_node(for_same_node, cluster)


def check_moved(network: Network, cluster: Cluster) -> Iterator[Finding]:
    for policy in network.of_kind(POLICY):
        if is_tenant_policy(policy) and stated_routes(policy) and cluster.targets(policy):
            message = (
                f"The static routes of {network.name} are in its policies, as an earlier release wrote them. "
                "A reboot or an update of nmstate can put them into another table"
            )
            yield Finding("static-routes-not-moved", message, node=policy.node)


def check_holding(wanted: Resource, stored: Resource | None) -> Iterator[Finding]:
    """Refuse a new IPv6 route that nothing would make FRR install once its uplink has come up."""
    if not holds_routes(wanted):
        return
    for route in routes_in(wanted):
        if ":" in route.destination and not route.watched and route not in routes_in(stored):
            message = f"{route.vrf}: {route.hop} has no global next hop, and its uplink has no fixed IPv6 subnet"
            yield Finding("static-route-may-not-hold", message)


def _route_changes(plan: Plan) -> list[Change]:
    return [change for change in plan.of_kind(PEERING) if holds_routes(change.resource)]


def _keep_routes_in_use(plan: Plan, cluster: Cluster) -> Plan:
    """Keep the routes of each node whose policy this run leaves alone, because that node keeps its old uplink."""
    deletions = [change for change in _route_changes(plan) if change.action == DELETE]
    dropped = [change for change in deletions if not change.network.absent]
    if not dropped:
        return plan
    planned = {change.resource.name for change in plan.of_kind(POLICY)}
    left_alone = {(identity_of(policy), policy.node) for policy in cluster.all(POLICY) if policy.name not in planned}
    of_one_node = [change for change in dropped if change.resource.node]
    in_use = [change for change in of_one_node if (change.network.identity, change.resource.node) in left_alone]
    return plan.without(in_use).deferring(change for change in dropped if _serves_skipped_nodes(change, cluster))


def _serves_skipped_nodes(change: Change, cluster: Cluster) -> bool:
    return not change.resource.node and any(map(cluster.is_skipped, cluster.targets(change.resource)))


def _check_writes(writes: Iterable[Change], plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    """Yield the findings about writes of static routes.

    Routes that come or go with an uplink take effect in its batch. Any other change takes effect at once.
    """
    in_batches = {change.network.identity for change in plan.of_kind(POLICY) if change.action != KEEP}
    for change in writes:
        name = change.network.name
        if change.wanted:
            yield from check_holding(change.wanted, change.stored)
        if change.wanted and not reports_running_config(cluster):
            message = (
                "FRRNodeStates cannot be read, so the run could not confirm that the nodes have the static routes of "
                f"{name}"
            )
            yield Finding("static-routes-not-checked", message)
        if change.action == UPDATE or change.network.identity not in in_batches:
            message = f"The static routes of {name} change on all its nodes at once"
            for node in cluster.targets(change.resource):
                yield Finding("peering-changes-at-once", message, node=node)
