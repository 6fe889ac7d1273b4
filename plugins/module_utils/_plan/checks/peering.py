"""FRRConfigurations against each other, their secrets and their nodes."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base.addresses import parsed_subnet
from ..._base.findings import Finding
from ..._objects import frr
from ..._objects.cluster import Cluster
from ..._objects.resources import ADVERTISEMENT, GENERATED_BY_LABEL, PEERING, Resource
from ..._objects.status import Session
from ..changes import KEEP, Plan
from ..peering_plan import clashes
from ..sessions import links_in


def check_peering(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    changes = plan.of_kind(PEERING)
    planned = {change.resource.path for change in changes}
    advertisements = {change.resource.name for change in plan.of_kind(ADVERTISEMENT)}
    foreign = [
        each
        for each in cluster.all(PEERING)
        if each.path not in planned and each.labels.get(GENERATED_BY_LABEL) not in advertisements
    ]
    wanted = [change.wanted for change in changes if change.wanted]
    for change in changes:
        if change.wanted:
            yield from _check_secrets(change.wanted, cluster)
        if change.wanted and change.network.handling.is_given:
            yield from _check_peers_on_link(change.wanted, cluster)
        if change.wanted and change.action != KEEP:
            for other in foreign + [each for each in wanted if each is not change.wanted]:
                yield from _check_merge(change.network.name, change.wanted, other, cluster)
    for network in plan.networks:
        for name in network.nodes if network.of_kind(ADVERTISEMENT) else ():
            if cluster.nodes[name].hostname not in ("", name):
                message = "OVN-Kubernetes would not advertise from a node whose hostname label is not its name"
                yield Finding("hostname-label-differs", message, node=name, detail=cluster.nodes[name].hostname)


def _check_merge(network: str, wanted: Resource, other: Resource, cluster: Cluster) -> Iterator[Finding]:
    settings, nodes = clashes(wanted, other, cluster)
    generated_by = other.labels.get(GENERATED_BY_LABEL)
    title = f"the copies generated for RouteAdvertisements {generated_by}" if generated_by else other.title
    ours, theirs = (frr.settings(each.spec) if settings else {} for each in (wanted, other))
    for setting in settings:
        hidden = setting.field in ("password", "bfdProfiles")
        values = "" if hidden else f" ({_shown(ours[setting])} against {_shown(theirs[setting])})"
        message = f"The peering of {network} and {title} disagree on {setting}{values}"
        fix = f"Delete RouteAdvertisements {generated_by}, make the edit, and restore it." if generated_by else ""
        yield from (Finding("frr-merge-conflict", message, fix, node) for node in nodes)


def _check_peers_on_link(peering: Resource, cluster: Cluster) -> Iterator[Finding]:
    for router, neighbor in frr.neighbors(peering.spec):
        vrf, peer = frr.vrf_of(router), frr.peer_of(neighbor)
        address = parsed_subnet(peer)
        is_internal = neighbor.get("dynamicASN") == "internal" or neighbor.get("asn") == router.get("asn")
        if address is None or address.is_link_local or is_internal or neighbor.get("ebgpMultiHop"):
            continue
        for name in cluster.targets(peering):
            links, seen = links_in(vrf, cluster.nodes[name].state), cluster.sessions.get(Session(name, vrf, peer))
            subnets = [
                str(each.network) for link in links for each in link.addresses if each.version == address.version
            ]
            if subnets and not any(link.reaches(peer) for link in links) and not (seen and seen.is_up):
                message = f"{peering.name}: peer {peer} is on no link of VRF {vrf or 'default'}"
                detail = ", ".join(subnets) + (f", and the session is {seen.bgp}" if seen else "")
                yield Finding("ebgp-peer-not-on-link", message, node=name, detail=detail)


def _shown(value: object) -> str:
    return f"{value:g}s" if isinstance(value, float) else str(value or "unset")


def _check_secrets(peering: Resource, cluster: Cluster) -> Iterator[Finding]:
    """frr-k8s admits a missing secret, and then takes no further change on those nodes, from anyone."""
    for name in sorted(frr.secret_names(peering.spec)):
        fault = cluster.secrets.get(name)
        if fault is None:
            yield Finding("secret-not-checked", f"Secret {cluster.frr_namespace}/{name} could not be read")
        elif fault:
            yield Finding("secret-missing", f"Secret {cluster.frr_namespace}/{name} {fault}")
