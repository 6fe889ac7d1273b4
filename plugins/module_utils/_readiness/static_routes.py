"""Whether each node's FRR runs a tenant's static routes. A NodeNetworkState does not show the routes of FRR."""

from __future__ import annotations

from collections.abc import Callable

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.resources import FRR_STATE, NODE, PEERING, Resource
from .._objects.static_routes import VrfRoute, holds_routes, routes_in, running_routes
from .blockers import Blocker, Read, Subject
from .sessions import frr_blockers


def reports_running_config(cluster: Cluster) -> bool:
    return FRR_STATE not in cluster.missing_kinds | cluster.forbidden_kinds


def route_blockers(subject: Subject, cluster: Cluster) -> list[Blocker]:
    if not holds_routes(subject.resource):
        return []
    if missing := _blockers(subject.resource, _is_missing, "does not run", cluster):
        return missing
    return dropped_route_blockers(subject.earlier, cluster) if subject.earlier else []


def dropped_route_blockers(earlier: Resource, cluster: Cluster) -> list[Blocker]:
    """Return the routes that FRR still runs of a configuration that has been edited or deleted."""
    if not holds_routes(earlier):
        return []
    present = cluster.stored(earlier)
    if present and present.spec == earlier.spec:
        return []
    return _blockers(earlier, _is_left_over, "still runs", cluster)


def _blockers(
    configuration: Resource, is_wrong: Callable[[VrfRoute, str, Cluster], bool], fault: str, cluster: Cluster
) -> list[Blocker]:
    routes = [route.as_running for route in routes_in(configuration)]
    blockers = []
    for node in _awaited_nodes(configuration, cluster):
        wrong = next((route for route in routes if is_wrong(route, node, cluster)), None)
        if wrong is None:
            continue
        message = f"FRR {fault} a static route of {wrong.vrf}"
        finding = Finding("static-route-differs", message, node=node, detail=str(wrong.hop))
        reads = (Read(FRR_STATE, node), Read(NODE, node, rarely=True))
        loading = Blocker(f"frr-k8s to load the static routes of {wrong.vrf}", finding, reads)
        blockers += frr_blockers(node, cluster) or [loading]
    return blockers


def _awaited_nodes(configuration: Resource, cluster: Cluster) -> list[str]:
    if not reports_running_config(cluster):
        return []
    reachable = [name for name in cluster.targets(configuration) if cluster.nodes[name].is_reachable]
    return [name for name in reachable if not cluster.is_skipped(name)]


def _is_missing(route: VrfRoute, node: str, cluster: Cluster) -> bool:
    """Return whether FRR lacks the route.

    While two configurations give one next hop two distances, FRR keeps either.
    """
    running = running_routes(node, cluster)
    same_hop = [other for other in running if (other.vrf, other.hop) == (route.vrf, route.hop)]
    if route in same_hop:
        return False
    return not any(_is_declared(other, node, cluster) for other in same_hop)


def _is_left_over(route: VrfRoute, node: str, cluster: Cluster) -> bool:
    return route in running_routes(node, cluster) and not _is_declared(route, node, cluster)


def _is_declared(route: VrfRoute, node: str, cluster: Cluster) -> bool:
    """Return whether any stored FRRConfiguration of the node states the route, whoever made it."""
    for peering in cluster.all(PEERING):
        if "raw" not in peering.spec or peering.node not in ("", node):
            continue
        stated_routes = [stated.as_running for stated in routes_in(peering)]
        if route in stated_routes and node in cluster.targets(peering):
            return True
    return False
