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
    missing = _blockers(subject.resource, _is_missing, "does not run", cluster)
    return missing or (dropped_route_blockers(subject.earlier, cluster) if subject.earlier else [])


def dropped_route_blockers(earlier: Resource, cluster: Cluster) -> list[Blocker]:
    """For a configuration as it was before an edit or its deletion."""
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
    targets = cluster.targets(configuration)
    return [name for name in targets if cluster.nodes[name].is_reachable and not cluster.is_left_out(name)]


def _is_missing(route: VrfRoute, node: str, cluster: Cluster) -> bool:
    """While an old and a new configuration give one next hop two distances, FRR keeps either."""
    copies = [each for each in running_routes(node, cluster) if (each.vrf, each.hop) == (route.vrf, route.hop)]
    return route not in copies and not any(_is_declared(copy, node, cluster) for copy in copies)


def _is_left_over(route: VrfRoute, node: str, cluster: Cluster) -> bool:
    return route in running_routes(node, cluster) and not _is_declared(route, node, cluster)


def _is_declared(route: VrfRoute, node: str, cluster: Cluster) -> bool:
    """By any stored configuration of the node, whoever made it."""
    near = (each for each in cluster.all(PEERING) if "raw" in each.spec and each.node in ("", node))
    stating = (each for each in near if route in [stated.as_running for stated in routes_in(each)])
    return any(node in cluster.targets(each) for each in stating)
