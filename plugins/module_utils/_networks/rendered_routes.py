"""Routes on the ports of VRFs, in a render. No node says which table a VRF has."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.findings import Finding
from .._nmstate.route import FIRST_OVN_TABLE, Naming, Route, naming_for
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import POLICY, Resource, desired_of
from .._objects.route_tables import is_tenant_policy, route_entries, stated_routes, without_copies
from .shared.vrf_routes import stored_in_any_layout


def with_earlier_routes_removed(resource: Resource, cluster: Cluster) -> Resource:
    """Return the policy with removals for the routes that it once stated.

    A GitOps tool undoes nothing, so the removals must stay.
    """
    is_moved = resource.kind == POLICY and is_tenant_policy(resource) and not stated_routes(resource)
    earlier = route_entries(stored_in_any_layout(resource, cluster)) if is_moved else []
    return without_copies(resource, earlier) if earlier else resource


def check_given_routes(networks: list[Network], version: tuple[int, ...], cluster: Cluster) -> Iterator[Finding]:
    """Check the routes that the earlier manifests do not have.

    `version` is the nodes' nmstate version, if it is known.
    """
    policies = [(network, policy) for network in networks for policy in network.of_kind(POLICY)]
    made = {name for _network, policy in policies for name in read_desired(desired_of(policy)).made()}
    for network, policy in policies:
        if is_tenant_policy(policy):
            continue
        state = read_desired(desired_of(policy))
        earlier = read_desired(desired_of(cluster.stored(policy))).routes
        for route in state.routes:
            link = state.find(route.interface)
            vrf = route.vrf or (link.controller if link else "")
            if vrf and vrf not in made and not route.absent and route not in earlier:
                yield from _check_route(f"{network.name}: {route}", route, vrf, version)


def _check_route(title: str, route: Route, vrf: str, version: tuple[int, ...]) -> Iterator[Finding]:
    if route.vrf or (route.table or 0) >= FIRST_OVN_TABLE:
        message = f"{title} is saved with the table number of VRF {vrf}, which a reboot can give to another VRF"
        yield Finding("route-table-may-go-stale", message)
    elif not route.table and (not version or naming_for(version) != Naming.NONE):
        message = f"{title} is for VRF {vrf}, and nmstate 2.2.39 or later would put it in the main table"
        fix = "Give a tenant's routes in day2net_vrf_lite. For an older nmstate, set day2net_nmstate_version."
        yield Finding("route-not-in-vrf-table", message, fix)
