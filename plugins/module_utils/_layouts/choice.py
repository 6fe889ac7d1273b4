"""day2net_layout: which of the compiled policies go into their node's bundles."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from .._base.masking import secrets_in
from .._nmstate.ordering import needs_of
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.network import UNDERLAY_RANK, Network, identity_of, rank_of
from .._objects.origin import is_compiled
from .._objects.resources import POLICY, Resource, desired_of
from .._objects.stages import UPLINKS
from .._schema.schema import Option
from .bundles import HOST_ROLE, PER_NETWORK, PER_NODE, UPLINK_ROLE, as_member, bundle_of
from .handler_count import is_heavy

LAYOUT = Option(
    "str",
    "How the run's networks are stored: one policy for each network and node (per_network), or two policies for each "
    "node (per_node). If unset, existing networks keep their layout and new networks use the same one. A first run "
    "chooses by the cluster's size.",
    choices=(PER_NETWORK, PER_NODE),
)


class LayoutChoice(NamedTuple):
    owner: str
    layout: str | None  # as the variables give it
    fallback_layout: str | None  # for an owner with no stored policy


def lay_out(networks: list[Network], choice: LayoutChoice, cluster: Cluster) -> None:
    """Turn the policies that are to be stored per node into members of their node's bundles."""
    if choice.layout == PER_NETWORK:
        return
    compiled = [network for network in networks if not network.handling.is_given]
    policies = _policies_of(compiled)
    default = _DefaultLayout(compiled, choice, cluster)
    chosen = {policy.name for policy in policies if (choice.layout or default.of(policy)) == PER_NODE}
    if not chosen:
        return
    bundled = chosen.intersection(policy.name for policy in _fit_for_bundles(policies, cluster))
    for network in compiled:
        role = UPLINK_ROLE if network.handling.stages.get(POLICY) == UPLINKS else HOST_ROLE
        resources = []
        for resource in network.resources:
            is_member = resource.kind == POLICY and resource.name in bundled
            resources.append(as_member(resource, role) if is_member else resource)
        network.resources = resources


def is_all_bundled(owner: str, cluster: Cluster) -> bool:
    """Return whether the owner has bundles, and per_node would move none of its policies."""
    policies = [policy for policy in _stored_policies(cluster) if identity_of(policy)[0] == owner]
    return {_layout_of(policy) for policy in _showing_the_choice(policies, cluster)} == {PER_NODE}


class _DefaultLayout:
    """The layout of each policy in a run that names no layout. The nearest stored policy decides."""

    def __init__(self, networks: list[Network], choice: LayoutChoice, cluster: Cluster) -> None:
        self._networks = networks
        self._choice = choice
        self._cluster = cluster
        # Without the owner, so that a network keeps its layout through an adoption.
        self._names = {network.identity[1:] for network in networks}

    def of(self, policy: Resource) -> str:
        name = identity_of(policy)[1:]
        if stored := self._stored_by_node.get((name, policy.node)):
            return _layout_of(stored)
        return self._layout_by_network.get(name) or self._layout_of_new_networks

    @cached_property
    def _stored(self) -> list[Resource]:
        return [policy for policy in _stored_policies(self._cluster) if self._is_ours(policy)]

    def _is_ours(self, policy: Resource) -> bool:
        identity = identity_of(policy)
        return identity[0] == self._choice.owner or identity[1:] in self._names

    @cached_property
    def _stored_by_node(self) -> dict[tuple[tuple[str, ...], str], Resource]:
        """Return the newest policy of each network and node.

        An interrupted move leaves two, and the newer is its goal.
        """
        oldest_first = sorted(self._stored, key=lambda policy: (policy.created, _layout_of(policy) == PER_NODE))
        return {(identity_of(policy)[1:], policy.node): policy for policy in oldest_first}

    @cached_property
    def _evidence(self) -> list[Resource]:
        return _showing_the_choice(list(self._stored_by_node.values()), self._cluster)

    @cached_property
    def _layout_by_network(self) -> dict[tuple[str, ...], str]:
        return {**_layouts_by_network(self._stored), **_layouts_by_network(self._evidence)}

    @cached_property
    def _layout_of_new_networks(self) -> str:
        if self._evidence:
            return PER_NODE if PER_NODE in map(_layout_of, self._evidence) else PER_NETWORK
        return self._choice.fallback_layout or self._layout_by_size()

    def _layout_by_size(self) -> str:
        policies = [*self._cluster.all(POLICY), *_policies_of(self._networks)]
        count = len({policy.object_key for policy in policies})
        return PER_NODE if is_heavy(count, self._cluster) else PER_NETWORK


def _layout_of(policy: Resource) -> str:
    return PER_NODE if bundle_of(policy) else PER_NETWORK


def _layouts_by_network(policies: list[Resource]) -> dict[tuple[str, ...], str]:
    """Return each network's layout. One that is bundled on some of its nodes counts as per_node."""
    layouts: dict[tuple[str, ...], str] = {}
    for policy in policies:
        name = identity_of(policy)[1:]
        if layouts.get(name) != PER_NODE:
            layouts[name] = _layout_of(policy)
    return layouts


def _policies_of(networks: Iterable[Network]) -> list[Resource]:
    return [policy for network in networks for policy in network.of_kind(POLICY)]


def _stored_policies(cluster: Cluster) -> list[Resource]:
    """Return the policies that were compiled from variables, by any owner."""
    return list(filter(is_compiled, cluster.all(POLICY)))


def _showing_the_choice(stored: list[Resource], cluster: Cluster) -> list[Resource]:
    """Return the policies that show which layout was chosen. No move reaches those of a deleted node."""
    movable = _fit_for_bundles(stored, cluster)
    on_present_nodes = [policy for policy in movable if policy.node in cluster.nodes]
    return on_present_nodes or movable


def _fit_for_bundles(policies: list[Resource], cluster: Cluster) -> list[Resource]:
    """Return the policies that may go into a bundle."""
    needed_first = _under_shared_policies(policies, cluster)
    for_one_node = [policy for policy in policies if policy.node]
    movable = [policy for policy in for_one_node if policy.name not in needed_first]
    # A bundle's record would show a secret where nothing masks it.
    return [policy for policy in movable if not secrets_in(policy.spec)]


def _under_shared_policies(policies: list[Resource], cluster: Cluster) -> set[str]:
    """Return the names of the shared host networks' policies, and of all that they depend on.

    A bundle may depend on a shared host network. If that depended on the bundle too, a new node could apply neither.
    """
    needed: dict[str, set[str]] = defaultdict(set)  # by node
    under = set()
    for policy in sorted(filter(_is_of_a_host_network, policies), key=rank_of, reverse=True):
        if policy.node and not needed[policy.node]:
            continue
        state = read_desired(desired_of(policy))
        if policy.node and needed[policy.node].isdisjoint(state.made()):
            continue
        under.add(policy.name)
        for node in cluster.targets(policy):
            needed[node] |= needs_of(state)
    return under


def _is_of_a_host_network(policy: Resource) -> bool:
    return rank_of(policy) < UNDERLAY_RANK
