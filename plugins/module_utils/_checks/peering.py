"""FRRConfigurations against each other, their secrets and their nodes."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.addresses import parsed_subnet
from .._base.findings import Finding, unchecked
from .._nmstate.link import Link
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.resources import ADVERTISEMENT, GENERATED_BY_LABEL, PEERING, Resource
from .._objects.status import Session
from .._plan.changes import KEEP, Change, Plan
from .._plan.peering_plan import bgp_changes, clashes
from .._readiness.sessions import links_in


def check_peering(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    changes = bgp_changes(plan)
    others = _unplanned(plan, cluster) + [change.wanted for change in changes if change.wanted]
    for change in changes:
        if change.wanted:
            yield from _check_configuration(change, others, cluster)
    for network in plan.networks:
        if network.of_kind(ADVERTISEMENT):
            yield from _check_hostnames(network.nodes, cluster)


def _unplanned(plan: Plan, cluster: Cluster) -> list[Resource]:
    """Return the stored configurations that are neither in the plan nor generated for an advertisement in it."""
    planned = {change.resource.path for change in plan.of_kind(PEERING)}
    advertisements = {change.resource.name for change in plan.of_kind(ADVERTISEMENT)}
    unplanned = [peering for peering in cluster.all(PEERING) if peering.path not in planned]
    return [peering for peering in unplanned if peering.labels.get(GENERATED_BY_LABEL) not in advertisements]


def _check_configuration(change: Change, others: list[Resource], cluster: Cluster) -> Iterator[Finding]:
    peering = change.resource
    yield from _check_secrets(peering, cluster)
    if change.network.handling.is_given:
        yield from _check_peers_on_link(peering, cluster)
    if change.action != KEEP:
        for other in others:
            if other is not peering:
                yield from _check_merge(change.network.name, peering, other, cluster)


def _check_hostnames(nodes: list[str], cluster: Cluster) -> Iterator[Finding]:
    message = "OVN-Kubernetes would not advertise from a node whose hostname label is not its name"
    for name in nodes:
        hostname = cluster.nodes[name].hostname
        if hostname not in ("", name):
            yield Finding("hostname-label-differs", message, node=name, detail=hostname)


def _check_merge(network: str, wanted: Resource, other: Resource, cluster: Cluster) -> Iterator[Finding]:
    settings, nodes = clashes(wanted, other, cluster)
    generated_by = other.labels.get(GENERATED_BY_LABEL)
    title = f"the copies generated for RouteAdvertisements {generated_by}" if generated_by else other.title
    ours, theirs = (frr.settings(peering.spec) if settings else {} for peering in (wanted, other))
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
        if address is None or address.is_link_local or not frr.is_single_hop_ebgp(router, neighbor):
            continue
        for name in cluster.targets(peering):
            if detail := _off_link(Session(name, vrf, peer), address.version, cluster):
                message = f"{peering.name}: peer {peer} is on no link of VRF {vrf or 'default'}"
                yield Finding("ebgp-peer-not-on-link", message, node=name, detail=detail)


def _off_link(session: Session, version: int, cluster: Cluster) -> str:
    """Return what the node has instead of a link to the peer. Empty if it has one, or no address to judge by."""
    links = links_in(session.vrf, cluster.nodes[session.node].state)
    reported = cluster.sessions.get(session)
    if any(link.reaches(session.peer) for link in links) or (reported and reported.is_up):
        return ""
    subnets = _subnets(links, version)
    return f"{subnets}, and the session is {reported.bgp}" if subnets and reported else subnets


def _subnets(links: list[Link], version: int) -> str:
    addresses = [address for link in links for address in link.addresses]
    subnets = [str(address.network) for address in addresses if address.version == version]
    return ", ".join(subnets)


def _shown(value: object) -> str:
    return f"{value:g}s" if isinstance(value, float) else str(value or "unset")


def _check_secrets(peering: Resource, cluster: Cluster) -> Iterator[Finding]:
    """frr-k8s admits a missing secret, and then takes no further change on those nodes, from anyone."""
    for name in sorted(frr.secret_names(peering.spec)):
        fault = cluster.secrets.get(name, "")  # one that the plan makes is not read
        if fault is None:
            guarded = [peering.path] if _newly_needs(peering, name, cluster) else []
            yield unchecked("secret-not-checked", f"Secret {cluster.frr_namespace}/{name} could not be read", guarded)
        elif fault:
            yield Finding("secret-missing", f"Secret {cluster.frr_namespace}/{name} {fault}")


def _newly_needs(peering: Resource, secret: str, cluster: Cluster) -> bool:
    """Whether the configuration brings the Secret's name to a node that it did not bring it to before."""
    stored = cluster.stored(peering)
    if stored is None or secret not in frr.secret_names(stored.spec):
        return True
    return not set(cluster.targets(peering)) <= set(cluster.targets(stored))
