"""The FRRConfigurations that hold a tenant's static routes: one for each uplink of each policy."""

from __future__ import annotations

import ipaddress
from collections.abc import Sequence
from dataclasses import replace

from ..._base.addresses import canonical_ip
from ..._base.documents import Json, without_empty
from ..._layouts.bundles import UPLINK_ROLE, as_member
from ..._nmstate.route import read_route
from ..._objects.cluster import Cluster
from ..._objects.compare import same_spec
from ..._objects.network import UPLINK_RANK, Network, identity_of, label_value, node_policy_name, object_name
from ..._objects.origin import intended_selector
from ..._objects.resources import (
    KIND_LABEL,
    NODE_ANNOTATION,
    OWNER_LABEL,
    PEERING,
    ROUTES_OF_LABEL,
    SUPPLEMENT_LABEL,
    Resource,
)
from ..._objects.route_tables import are_routes_in_place, route_entries, with_routes
from ..._objects.static_routes import VrfRoute, raw_config
from ..._objects.supplements import STATIC_ROUTES
from ..context import BuildContext
from .routes import StaticRoute
from .uplinks import Uplink

_IPV6_DEFAULT_METRIC = 1024


def policy_with_routes(
    network: Network,
    policy: Resource,
    uplinks: Sequence[Uplink],
    all_routes: Sequence[StaticRoute],
    context: BuildContext,
) -> list[Resource]:
    """Returns a tenant's policy, which states no route, and the configurations for the routes of its uplinks.

    Earlier releases put the routes into the policy. Taking them out makes the node apply it again, which an upgrade
    must not cause unasked. So they stay there until they are edited, are in a wrong table, or are asked to move.
    """
    cluster = context.cluster
    routes = [route for uplink in uplinks for route in uplink.routes]
    if not routes:
        return [policy]
    configurations = [
        _configuration(network, policy, uplink, all_routes, cluster.frr_namespace)
        for uplink in uplinks
        if uplink.routes
    ]
    stored = stored_in_any_layout(policy, cluster)
    is_moving = context.move_routes or any(map(cluster.stored, configurations))
    if stored is None or is_moving:
        return [policy, *configurations]
    as_before = with_routes(policy, [route.entry() for route in routes])
    nodes = [cluster.nodes[name] for name in cluster.admitted(stored)]
    if same_spec(as_before, stored) and are_routes_in_place(stored, nodes):
        return [with_routes(policy, route_entries(stored))]
    return [policy, *configurations]


def stored_in_any_layout(policy: Resource, cluster: Cluster) -> Resource | None:
    """Returns the stored form of a tenant's policy, whose name depends on whether it is in a bundle."""
    if not policy.node:
        return cluster.stored(policy)
    _owner, kind, network = identity_of(policy)
    apart = replace(policy, name=node_policy_name(kind, network, UPLINK_RANK, policy.node))
    return cluster.stored(apart) or cluster.stored(as_member(policy, UPLINK_ROLE))


def _configuration(
    network: Network, policy: Resource, uplink: Uplink, all_routes: Sequence[StaticRoute], namespace: str
) -> Resource:
    routes = [_vrf_route(network.name, route, uplink, all_routes) for route in uplink.routes]
    selector = intended_selector(policy)
    spec: Json = {"raw": {"rawConfig": raw_config(network.name, routes)}}
    if selector:
        spec["nodeSelector"] = selector.manifest()
    # Another link makes another object, so that the old routes serve each node until its batch.
    place = policy.node or selector.as_json()
    unique_to = (network.kind, network.name, place, uplink.name)
    name = object_name("day2net", network.name, STATIC_ROUTES, policy.node, unique_to=unique_to)
    annotations = without_empty({NODE_ANNOTATION: policy.node or None})
    return Resource(PEERING, name, spec, namespace, _labels(network), annotations)


def _labels(network: Network) -> dict[str, str]:
    """Without the network's own label. Its advertisement selects by that, and rejects an object with no router."""
    return {
        OWNER_LABEL: network.owner,
        KIND_LABEL: network.kind,
        ROUTES_OF_LABEL: label_value(network.name),
        SUPPLEMENT_LABEL: STATIC_ROUTES,
    }


def _vrf_route(vrf: str, route: StaticRoute, uplink: Uplink, all_routes: Sequence[StaticRoute]) -> VrfRoute:
    """Convert a route for FRR, which has a distance instead of a metric.

    Counting from 1 keeps the order, and stays ahead of BGP's 20.
    """
    hop = read_route(route.entry())
    rivals = {_metric(other) for other in all_routes if other.to == route.to}
    distance = 1 + sorted(rivals).index(_metric(route))
    return VrfRoute(vrf, hop.destination, hop.via, hop.interface, distance, route.metric, _watched(route, uplink))


def _watched(route: StaticRoute, uplink: Uplink) -> str:
    """Returns a global address on the link of an IPv6 route, if the variables tell of one."""
    if ":" not in route.to:
        return ""
    if route.via and not ipaddress.ip_address(route.via).is_link_local:
        return canonical_ip(route.via)
    subnet = uplink.families["ipv6"].subnet
    return str(subnet.network_address) if subnet else ""


def _metric(route: StaticRoute) -> int:
    """Return the route's metric, or the kernel's default."""
    return route.metric or (_IPV6_DEFAULT_METRIC if ":" in route.to else 0)
