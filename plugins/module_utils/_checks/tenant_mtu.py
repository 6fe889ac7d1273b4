"""A tenant's MTU against the links that carry its packets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._base.addresses import DEFAULT_MTU, parsed_subnet
from .._base.findings import Finding
from .._nmstate.link import Link
from .._nmstate.state import NetState, read_desired
from .._objects import frr
from .._objects.cudns import advertises, is_primary, mtu_of, vtep_of
from .._objects.network import identity_of
from .._objects.resources import ADVERTISEMENT, CUDN, GENERATED_BY_LABEL, PEERING, POLICY, Resource, desired_of, selects
from .impact import Impact

_CODE = "tenant-mtu-too-large"
_VXLAN_OVERHEAD = 50
_MANAGEMENT_PORT = "ovn-k8s-mp"


class Carrier(NamedTuple):
    """A link that a tenant's packets leave a node by, as it will be."""

    node: str
    name: str
    mtu: int
    is_new: bool  # the plan gives it this job, or lowers its MTU


def check_tenant_mtus(impact: Impact, is_verifying: bool = False) -> Iterator[Finding]:
    """A run only warns of a misfit that it does not bring about, and only for the networks that it names."""
    plan, cluster = impact.plan, impact.cluster
    named = {change.resource.name for change in plan.of_kind(CUDN)}
    for cudn in plan.outcome(CUDN, cluster):
        is_named = cudn.name in named
        if is_named or impact.changes_nodes:
            for finding in _check_network(cudn, impact):
                if is_named or not finding.predates_run:
                    yield finding.as_verified() if is_verifying else finding


def _check_network(cudn: Resource, impact: Impact) -> Iterator[Finding]:
    mtu = mtu_of(cudn, impact.cluster)
    if not (mtu and is_primary(cudn.spec.get("network"))):
        return
    exists = impact.cluster.stored(cudn) is not None
    subject = f"Network {cudn.name} has MTU {mtu}"
    if vtep_of(cudn):
        # Larger frames do not get as far as the underlay.
        limit = impact.cluster.pod_mtu or mtu
        if mtu > limit:
            message = f"{subject}, above the cluster's {limit}, which the VXLAN device has"
            yield Finding(_CODE, message, f"Give a new network mtu: {limit} or less.", predates_run=exists)
        needed, carriers = min(mtu, limit) + _VXLAN_OVERHEAD, _underlay_links(cudn, impact)
        subject += f", which takes {needed} in VXLAN"
    else:
        needed, carriers = mtu, _vrf_links(cudn.name, impact)
    for link in carriers:
        if link.mtu < needed:
            message = f"{subject}, above the {link.mtu} of its uplink {link.name}"
            fix = f"Raise {link.name} to {needed}, or give a new network mtu: {link.mtu - max(0, needed - mtu)}."
            yield Finding(_CODE, message, fix, link.node, predates_run=exists and not link.is_new)


def _states(node: str, impact: Impact) -> tuple[NetState, NetState]:
    """Return the node's state now and after the plan. Both are empty for a node that does not report."""
    current = impact.cluster.nodes[node].state or NetState()
    return current, impact.outcomes.get(node, current)


def _vrf_links(vrf: str, impact: Impact) -> Iterator[Carrier]:
    for node in impact.cluster.nodes:
        before, after = _states(node, impact)
        for link in after.interfaces.values():
            if link.controller == vrf and not link.name.startswith(_MANAGEMENT_PORT):
                yield _carrier(node, link, before, after)


def _underlay_links(cudn: Resource, impact: Impact) -> Iterator[Carrier]:
    """Yield the links declared with the network's peering, and any other that has one of its peers on link."""
    sources = _sources(cudn, impact)
    declared = _declared_links(sources, impact)
    for node, peers in _peers_by_node(sources, impact).items():
        before, after = _states(node, impact)
        for link in after.interfaces.values():
            if (node, link.name) in declared or (_reaches(link, peers) and not after.vrf_of(link.name)):
                yield _carrier(node, link, before, after)


def _sources(cudn: Resource, impact: Impact) -> list[Resource]:
    plan, cluster = impact.plan, impact.cluster
    advertisements = [resource for resource in plan.outcome(ADVERTISEMENT, cluster) if advertises(resource, cudn)]
    selectors = [advertisement.spec.get("frrConfigurationSelector") for advertisement in advertisements]
    sources = []
    for peering in plan.outcome(PEERING, cluster):
        if GENERATED_BY_LABEL in peering.labels:
            continue
        if any(selects(selector, peering.labels) for selector in selectors):
            sources.append(peering)
    return sources


def _peers_by_node(sources: list[Resource], impact: Impact) -> dict[str, set[str]]:
    peers: dict[str, set[str]] = {}
    for source in sources:
        own = {frr.peer_of(neighbor) for router, neighbor in frr.neighbors(source.spec) if not frr.vrf_of(router)}
        for node in impact.cluster.targets(source):
            peers.setdefault(node, set()).update(own)
    return peers


def _declared_links(sources: list[Resource], impact: Impact) -> set[tuple[str, str]]:
    underlays = {identity for identity in map(identity_of, sources) if all(identity)}
    declared: set[tuple[str, str]] = set()
    for policy in impact.plan.outcome(POLICY, impact.cluster):
        if identity_of(policy) not in underlays:
            continue
        for link in read_desired(desired_of(policy)).links():
            if not (link.absent or _holds_the_vtep(link)):
                declared.update((node, link.name) for node in impact.cluster.targets(policy))
    return declared


def _holds_the_vtep(link: Link) -> bool:
    return any(address.network.num_addresses == 1 for address in link.addresses)


def _reaches(link: Link, peers: set[str]) -> bool:
    """An unnumbered peer is known by its link's name."""
    if link.name in peers:
        return True
    hosts = [host.network_address for host in map(parsed_subnet, peers) if host]
    return any(host in address.network for address in link.addresses for host in hosts)


def _carrier(node: str, link: Link, before: NetState, after: NetState) -> Carrier:
    mtu, earlier = effective_mtu(link, after), before.interfaces.get(link.name)
    is_new = earlier is None or earlier.controller != link.controller or mtu < effective_mtu(earlier, before)
    return Carrier(node, link.name, mtu, is_new)


def effective_mtu(link: Link, state: NetState) -> int:
    """A new VLAN takes its parent's, and any VLAN is lowered with its parent."""
    chain = [link]
    while (parent := state.interfaces.get(chain[-1].parent or "")) and parent not in chain:
        chain.append(parent)
    return min(filter(None, (member.mtu for member in chain)), default=DEFAULT_MTU)
