"""Plans the removal from the nodes of whatever a policy no longer declares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from .._base.documents import Json
from .._base.findings import Finding
from .._layouts.uplink_labels import changed_label, selecting_label
from .._nmstate.merging import merged
from .._nmstate.original import joined
from .._nmstate.settings import entries_by_link
from .._nmstate.undo import Undone, undo, without_removals
from .._nmstate.undo_links import Edit
from .._objects.cluster import Cluster
from .._objects.compare import plain_spec
from .._objects.network import identity_of
from .._objects.records import dropped_annotation, original_on, originals_annotation, read_originals
from .._objects.resources import POLICY, Resource, desired_of, our_keys
from .._readiness.policies import policy_blockers
from .changes import KEEP, Change
from .shared_policies import node_slice


class OtherPolicies:
    """The other policies that each node will have. An entry that moves from one policy to another is not removed."""

    def __init__(self, changes: list[Change], cluster: Cluster) -> None:
        planned = {change.resource.name for change in changes}
        self._on_node: dict[str, list[tuple[Resource, bool]]] = defaultdict(list)
        staying = [(change.wanted, change.action == KEEP) for change in changes if change.wanted]
        unplanned = [(policy, True) for policy in cluster.all(POLICY) if policy.name not in planned]
        for policy, in_place in staying + unplanned:
            for node in cluster.targets(policy):
                self._on_node[node].append((policy, in_place))
        self._stored: dict[tuple[object, str], list[Resource]] = defaultdict(list)  # by network and node
        for policy in cluster.all(POLICY):
            self._stored[identity_of(policy), policy.node].append(policy)
        self._selecting_on = {label: policy.name for policy, _in_place in staying if (label := selecting_label(policy))}

    def successor(self, change: Change) -> Resource | None:
        """Return what the change leaves of its network on the node. That may be a policy of another name."""
        if change.wanted or change.network.has_uplinks:
            return change.wanted
        on_node = (policy for policy, _in_place in self._on_node[change.resource.node])
        return next((policy for policy in on_node if identity_of(policy) == change.network.identity), None)

    def twins(self, change: Change) -> list[Resource]:
        """Return the host network's other policies on the node, which an interrupted change of layout has left.

        Whichever is removed first undoes both.
        """
        if change.wanted or change.network.has_uplinks or not change.resource.node:
            return []
        stored = self._stored[change.network.identity, change.resource.node]
        return [policy for policy in stored if policy.name != change.resource.name]

    def of(self, change: Change, nodes: list[str]) -> list[Json]:
        """Return the desired states of the other policies on these nodes."""
        # A tenant is removed before anything new is written, so it cannot hand over to what is still to come.
        goes_first = change.network.absent and change.network.has_uplinks
        found = {}
        for node in nodes:
            for policy, in_place in self._on_node[node]:
                if in_place or not goes_first:
                    found[policy.name] = desired_of(policy)
        found.pop(change.resource.name, None)
        if shared := self._selecting_on.get(changed_label(change.resource)):
            found.pop(shared, None)  # the node loses its label
        return list(found.values())


class Removal(NamedTuple):
    policy: Resource | None  # written in the policy's place first
    slices: list[Change]  # or one policy for each node, where nodes had different settings before
    findings: list[Finding]  # what cannot be undone


def plan_removal(
    change: Change, stored: Resource, targets: list[str], cluster: Cluster, others: OtherPolicies
) -> Removal:
    undone = _undone_by_node(change, stored, targets, cluster, others)
    findings = list(_warn_of_staying(change, undone))
    final_state = desired_of(others.successor(change))
    needed = {node: own for node, own in undone.items() if own.state != final_state}
    if any(own.state != undone[targets[0]].state for own in undone.values()):
        slices = [_slice(change, stored, node, cluster, others, own) for node, own in needed.items()]
        return Removal(None, slices, findings)
    return Removal(_removal_policy(change, stored, undone) if needed else None, [], findings)


def _slice(
    change: Change, stored: Resource, node: str, cluster: Cluster, others: OtherPolicies, undone: Undone
) -> Change:
    part = node_slice(change, stored, node, undone.original, cluster)
    if unfinished := cluster.stored(part.resource):
        # The new slice overwrites the one that a failed run has left, so it must undo that one too.
        stored = _with_unfinished_slice(stored, unfinished, node, undone.original)
        undone = _undone_by_node(change, stored, [node], cluster, others)[node]
        part = node_slice(change, stored, node, undone.original, cluster)
    removal = replace(part.resource, spec={**part.resource.spec, "desiredState": undone.state})
    return replace(part, removal=removal, nodes=(node,) if node in change.nodes else ())


def _with_unfinished_slice(shared: Resource, unfinished: Resource, node: str, original: Json) -> Resource:
    """Return the shared policy with all that either of the two may have given the node."""
    older, newer = _declared(shared), _declared(unfinished)
    # Entries are taken whole, since a bond's options depend on its mode. A deletion may not have happened.
    links = {**entries_by_link(newer), **entries_by_link(older), **entries_by_link(without_removals(newer))}
    state = {**merged(older, newer), "interfaces": list(links.values())}
    original = joined(original_on(node, read_originals(unfinished)), original)
    policy = replace(shared, spec={**shared.spec, "desiredState": state})
    return policy.with_annotations(originals_annotation({node: original}, policy))


def _undone_by_node(
    change: Change, stored: Resource, targets: list[str], cluster: Cluster, others: OtherPolicies
) -> dict[str, Undone]:
    before = _declared(stored)
    as_given = change.network.handling.is_given
    if as_given and not policy_blockers(stored, change.nodes, cluster):
        before = without_removals(before)  # earlier removals are done, and the user's own may be wildcards
    successor = others.successor(change)
    kept = others.of(change, targets)
    earlier = [read_originals(stored)]
    # A removal already states what its successor does, so it must also note what that replaces.
    noted = read_originals(successor)
    for twin in others.twins(change):
        before = merged(before, _declared(twin))
        earlier.append(read_originals(twin))
    undone = {}
    for node in targets:
        states = list(filter(None, [cluster.nodes[node].state]))
        originals = [original_on(node, record) for record in earlier]
        original = reduce(joined, [*originals, noted.get(node, {})])
        undone[node] = undo(Edit(before, desired_of(successor), kept, states, original, as_given))
    return undone


def _declared(stored: Resource) -> Json:
    return plain_spec(stored).get("desiredState") or {}


def _removal_policy(change: Change, stored: Resource, undone: dict[str, Undone]) -> Resource:
    state = next(iter(undone.values())).state
    spec = plain_spec(stored)
    base = change.wanted or replace(
        stored, spec=spec, labels=change.network.labels, annotations=our_keys(stored.annotations)
    )
    record = originals_annotation({node: own.original for node, own in undone.items()}, stored)
    pace = {} if stored.node else {"maxUnavailable": 1}
    removal = replace(base, spec={**pace, **base.spec, "desiredState": state})
    return removal.with_annotations({**record, **dropped_annotation(stored, removal)})


def _warn_of_staying(change: Change, undone: dict[str, Undone]) -> Iterator[Finding]:
    for node in change.nodes:
        for setting in undone[node].staying:
            message = f"{change.network.name} no longer declares {setting}, which stays as it is"
            yield Finding("setting-stays", message, node=node)
