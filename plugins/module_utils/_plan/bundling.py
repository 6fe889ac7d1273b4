"""The changes of members as writes of their bundles."""

from __future__ import annotations

import itertools
from collections.abc import Mapping

from .._layouts.bundles import bundle_of, pack
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import POLICY, Resource
from .changes import CREATE, DELETE, UPDATE, Change, Plan


def turns(changes: list[Change]) -> list[list[Change]]:
    """Of one node and stage, those that are written as one. Host networks keep their order, removals first."""
    if changes and changes[0].network.has_uplinks:
        changes = sorted(changes, key=lambda change: bundle_of(change.resource))

    def turn_of(change: Change) -> object:
        if not bundle_of(change.resource):
            return id(change)
        return (bundle_of(change.resource), change.wanted is None and not change.network.has_uplinks)

    return [list(turn) for _key, turn in itertools.groupby(changes, turn_of)]


def bundle_change(member: Change, plan: Plan, cluster: Cluster) -> Change:
    """All that the plan does to the member's bundle, for a dry run."""
    name = bundle_of(member.resource)
    own = [change for change in plan.of_kind(POLICY) if bundle_of(change.resource) == name]
    stored = {each.name: each for each in cluster.parts(name)}
    first = {**stored, **{change.resource.name: change.removal or change.resource for change in own}}
    last = {**stored, **{change.resource.name: change.wanted for change in own}}
    bundle = pack(list(first.values()), member.resource)
    if not any(last.values()):
        return Change(member.network, DELETE, None, cluster.holders.get(name, bundle), removal=bundle)
    return Change(member.network, UPDATE if stored else CREATE, bundle, cluster.holders.get(name))


def namesakes(network: Network, stored: Mapping[tuple[str, str, str], list[Resource]]) -> list[Resource]:
    """Other owners' policies of this network and its nodes, where a bundle keeps them from having the same name."""
    theirs = [
        resource
        for identity, resources in stored.items()
        if identity != network.identity and identity[1:] == network.identity[1:]
        for resource in resources
    ]
    ours = {policy.node: policy for policy in network.of_kind(POLICY) if policy.node} if theirs else {}
    return [policy for policy in theirs if policy.node in ours and (bundle_of(policy) or bundle_of(ours[policy.node]))]
