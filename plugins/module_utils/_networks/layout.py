"""day2net_layout: which of the compiled policies go into their node's bundles."""

from __future__ import annotations

from collections import defaultdict

from .._base.masking import secrets_in
from .._nmstate.ordering import needs_of
from .._nmstate.state import read_desired
from .._objects.bundles import HOST_ROLE, PER_NETWORK, PER_NODE, UPLINK_ROLE, as_member
from .._objects.cluster import Cluster
from .._objects.network import Network, identity_of, rank_of
from .._objects.resources import POLICY, Resource, desired_of
from .._objects.stages import HOST_NETWORKS, UPLINKS
from .._schema.schema import Option

LAYOUT = Option(
    "str",
    "With per_node, each node has one policy for its host networks and one for its uplinks, and not one a network.",
    default=PER_NETWORK,
    choices=(PER_NETWORK, PER_NODE),
)


def lay_out(networks: list[Network], layout: str | None, cluster: Cluster) -> None:
    """With no layout, each network keeps the one that it has."""
    bundled = {identity_of(policy) for policy in cluster.all(POLICY) if policy.bundle}
    chosen = [each for each in networks if layout == PER_NODE or (layout is None and each.identity in bundled)]
    chosen = [network for network in chosen if not network.handling.is_given]
    apart = _under_shared_policies(networks, cluster) if chosen else set()
    for network in chosen:
        role = UPLINK_ROLE if network.stage_of(POLICY) == UPLINKS else HOST_ROLE
        network.resources = [
            as_member(resource, role) if _fits_a_bundle(resource) and resource.name not in apart else resource
            for resource in network.resources
        ]


def _fits_a_bundle(resource: Resource) -> bool:
    """A bundle's record would show a secret where nothing masks it."""
    return resource.kind == POLICY and bool(resource.node) and not secrets_in(resource.spec)


def _under_shared_policies(networks: list[Network], cluster: Cluster) -> set[str]:
    """A bundle may need a shared host network, so what that one needs must come before both."""
    compiled = [each for each in networks if each.stage_of(POLICY) == HOST_NETWORKS and not each.handling.is_given]
    policies = [policy for network in compiled for policy in network.of_kind(POLICY)]
    needed: dict[str, set[str]] = defaultdict(set)  # by node
    under = set()
    for policy in sorted(policies, key=rank_of, reverse=True):
        if policy.node and not needed[policy.node]:
            continue
        state = read_desired(desired_of(policy))
        if policy.node and needed[policy.node].isdisjoint(state.made()):
            continue
        under.add(policy.name)
        for node in cluster.targets(policy):
            needed[node] |= needs_of(state)
    return under
