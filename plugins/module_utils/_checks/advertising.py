"""An advertisement that ends SNAT: on all nodes at once, its pods then need the fabric's routes back to them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from .._base.findings import Finding
from .._objects.advertisements import DEFAULT_NETWORK, target_vrf
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import ADVERTISEMENT, PEERING, Resource
from .._objects.workloads import Search
from .._plan.advertising import starts_advertising
from .._plan.changes import CREATE, Change, Plan
from .._readiness.advertising import routes_over
from .advertised_nodes import Advertised, unpeered_faults
from .advertised_sources import check_sources, losses
from .features import check_gateway
from .impact import Impact
from .received_routes import check_received_routes
from .unknowns import is_of_concern
from .view import NetworkView

_WITHOUT_PEER = "advertisement-without-peer"


def with_advertised(search: Search, impact: Impact) -> Search:
    """Return the search, widened to the pods that `check_advertising` needs."""
    view = impact.view
    in_default_vrf = [change.resource for change in _starting(view.plan) if not target_vrf(change.resource)]
    starting = [Advertised(advertisement, view) for advertisement in in_default_vrf]
    at_risk = [advertised for advertised in starting if advertised.lacking()]
    at_risk += [loss.advertised for loss in losses(impact)]
    networks = [network for advertised in at_risk for network in advertised.stored_networks]
    places = {(namespace, "") for network in networks for namespace in network.namespaces}
    return search._replace(places=search.places | places)


def check_advertising(impact: Impact, is_healing: bool) -> Iterator[Finding]:
    """heal only restores an advertisement or a filter, for which the operator has given consent before."""
    plan, cluster, view = impact.plan, impact.cluster, impact.view
    for change in _starting(plan):
        advertised = Advertised(change.resource, view)
        yield from _check_peers(advertised)
        if target_vrf(change.resource):
            yield from check_gateway(cluster)
        if not is_healing and DEFAULT_NETWORK in advertised.new_names:
            yield _ask_for_default_network(advertised)
            yield from _check_families(advertised)
    refusals = list(check_sources(impact))
    yield from refusals
    if not refusals:
        unpeered = [fault for _identity, fault in unpeered_faults(plan, cluster) if is_of_concern(fault, cluster)]
        yield from (replace(fault, predates_run=True) for fault in unpeered)
    if not is_healing:
        yield from check_received_routes(plan, cluster)


def check_rendered_advertising(
    networks: list[Network], earlier: Collection[str], cluster: Cluster
) -> Iterator[Finding]:
    """Check the advertisements that the `earlier` files lack. A render knows no taints, and no peers but its own."""
    changes = [Change(network, CREATE, resource, None) for network in networks for resource in network.resources]
    view = NetworkView(Plan(tuple(networks), tuple(changes)), cluster)
    for change in _starting(view.plan):
        if change.network.handling.is_given or change.resource.name in earlier:
            continue
        advertised = Advertised(change.resource, view)
        lacking = advertised.lacking() if advertised.planned_sessions else {}
        for name, lack in lacking.items():
            if advertised.has_default_network or not cluster.nodes[name].is_control_plane:
                yield _without_peer(change.resource, lack, name)
        if advertised.has_default_network:
            fix = "No GitOps tool waits for BGP. Sync the peers first, and see every node's sessions Established."
            yield replace(_ask_for_default_network(advertised), fix=fix)


def _starting(plan: Plan) -> list[Change]:
    return list(filter(starts_advertising, plan.of_kind(ADVERTISEMENT)))


def _ask_for_default_network(advertised: Advertised) -> Finding:
    message = f"{advertised.advertisement.title} ends SNAT for every pod of the default network, on all nodes at once"
    return Finding("default-network-advertised", message)


def _check_families(advertised: Advertised) -> Iterator[Finding]:
    """Consent to new source addresses is no consent to lose all egress in one IP family."""
    sent = advertised.sent_versions
    for version in sorted(advertised.view.cluster.ip_versions - sent) if sent else ():
        message = f"{advertised.advertisement.title} has no IPv{version} peer, so every pod's IPv{version} egress stops"
        yield Finding("ip-family-not-advertised", message)


def _check_peers(advertised: Advertised) -> Iterator[Finding]:
    """In a network's own VRF, only the nodes with an uplink are expected to peer."""
    advertisement, cluster = advertised.advertisement, advertised.view.cluster
    if not advertised.names or PEERING in cluster.unknown_kinds:
        return
    if not advertised.planned_sessions:
        message = f"{advertisement.title} selects no FRRConfiguration with a neighbor in its target VRF"
        yield Finding(_WITHOUT_PEER, message)
        return
    if target_vrf(advertisement):
        return
    unpeered = advertised.unpeered()
    losing = {name for name, _version in advertised.routes_before() - routes_over(advertised.planned_sessions)}
    for node in filter(advertised.needs_peer, cluster.nodes.values()):
        if node.name in unpeered:
            is_old = not advertised.new_names and node.name not in losing
            yield replace(_without_peer(advertisement, unpeered[node.name], node.name), predates_run=is_old)
        elif not node.ready or cluster.scope.skips(node.name, node.labels):
            # The pods of a node that is not Ready may well run on, and its last report on a session proves nothing.
            message = f"{advertisement.title} ends SNAT on a node that is not Ready or is skipped"
            fix = "Run again once every node is Ready and none is skipped, or delete the Node."
            yield Finding(_WITHOUT_PEER, f"{message}, so its BGP sessions cannot be confirmed", fix, node.name)


def _without_peer(advertisement: Resource, lack: str, node: str) -> Finding:
    message = f"{advertisement.title} ends SNAT on a node that has {lack}, so its pods would get no replies"
    return Finding(_WITHOUT_PEER, message, node=node)
