"""Limits what `heal` may write to missing objects and retries, for networks that are known to work as described."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from .._base.findings import Finding
from .._layouts.uplink_labels import is_labelling
from .._nmstate.compare import differences
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.compare import same_spec
from .._objects.network import Identity, Network, identity_of
from .._objects.resources import ADVERTISEMENT, POLICY, Resource, desired_of, has_labels
from .._objects.route_tables import with_routes
from .._objects.scope import Scope
from .._objects.secondary import NAMESPACE_SELECTOR_FACT
from .._objects.static_routes import holds_routes
from .._objects.status import Phase
from .._objects.supplements import is_supplement, originates
from .._readiness.policies import current_enactment, policy_blockers
from .changes import CREATE, DELETE, KEEP, RETRY, UPDATE, Change, Plan
from .static_routes import moves_routes


class HealingRules(NamedTuple):
    # These networks were once complete as described, so anything that they lack was deleted. None if there is no
    # record.
    established: Collection[Identity] | None
    unfinished: Collection[Identity]  # the record says that they have not, or that they are being removed
    selected: Mapping[Identity, Collection[str]]  # where an edit is under way, the nodes that it selects
    edits: Collection[Network] = ()  # the edited networks, as they are wanted now


def defer_for_healing(plan: Plan, cluster: Cluster, rules: HealingRules) -> Plan:
    judge = _Judge(plan, cluster, rules)
    return plan.deferring(change for change in plan.changes if not judge.heals(change))


def _is_edit(change: Change) -> bool:
    """Handing static routes over to FRR changes nothing in what the node has. Nor has anyone edited a network when a
    namespace loses the label that selected it.
    """
    has_left = change.action == DELETE and NAMESPACE_SELECTOR_FACT in change.network.facts
    return change.action in (UPDATE, DELETE) and not (has_left or moves_routes(change))


class _Judge:
    def __init__(self, plan: Plan, cluster: Cluster, rules: HealingRules) -> None:
        self._cluster = cluster
        self._rules = rules
        self._stored = cluster.by_network()
        self._established = rules.established or ()
        # With no record, a network that was started counts as complete.
        self._whole = self._stored if rules.established is None else rules.established
        edits = [change for change in (*plan.changes, *plan.deferred) if _is_edit(change)]
        self._edited = {(change.network.identity, change.resource.node) for change in edits}  # "" for shared objects
        # If nodes have two forms of a network, even the established form must be seen to work on some node.
        of_policies = [change for change in edits if change.resource.kind == POLICY]
        self._undisputed = set(self._established) - {change.network.identity for change in of_policies}
        if cluster.elsewhere:
            self._undisputed = set()  # a node that was not read may have another form
        self._runs_somewhere: dict[Identity, bool] = {}

    def heals(self, change: Change) -> bool:
        if change.action == KEEP or moves_routes(change) or self._is_kept_for_a_replacement(change):
            return True
        identity = change.network.identity
        if change.action not in (CREATE, RETRY) or identity in self._rules.unfinished:
            return False
        if change.action == RETRY:
            return identity in self._undisputed or self._is_run_by_a_node(change.network)
        if change.stored or not self._may_be_handed_out(change):
            return False
        if identity in self._whole and (identity, "") not in self._edited:
            return True
        return self._belongs_to_a_node(change)

    def _is_kept_for_a_replacement(self, change: Change) -> bool:
        """A deleted node's policy and static routes are no work for a later run: the planner leaves them alone."""
        node = change.resource.node
        if not node or node in self._cluster.nodes or change.network.absent:
            return False
        if holds_routes(change.resource):
            stored = self._stored.get(change.network.identity, ())
            return any(resource.kind == POLICY and resource.node == node for resource in stored)
        return change.resource.kind == POLICY

    def _may_be_handed_out(self, change: Change) -> bool:
        identity, node = change.network.identity, change.resource.node
        if node and ((identity, node) in self._edited or node not in self._rules.selected.get(identity, (node,))):
            return False
        stored = [resource for resource in self._stored.get(identity, ()) if resource.kind == POLICY]
        if any(map(self._cluster.targets, stored)):
            return self._is_run_by_a_node(change.network)
        return identity in self._whole

    def _is_run_by_a_node(self, network: Network) -> bool:
        if network.identity not in self._runs_somewhere:
            self._runs_somewhere[network.identity] = any(map(self._was_applied, network.of_kind(POLICY)))
        return self._runs_somewhere[network.identity]

    def _was_applied(self, policy: Resource) -> bool:
        """Return whether a node has applied the policy.

        A node that has since lost the race for its VRF still counts.
        """
        stored = self._cluster.stored(policy)
        if stored is None or not (same_spec(policy, stored) or same_spec(policy, with_routes(stored, []))):
            return False
        if identity_of(policy) in self._undisputed:
            return True
        enactments = [current_enactment(stored, node, self._cluster) for node in self._cluster.targets(stored)]
        return not stored.is_inactive and any(own and own.phase == Phase.AVAILABLE for own in enactments)

    def _belongs_to_a_node(self, change: Change) -> bool:
        """Return whether the change is for one node.

        Such a change is safe while an edit of the network's shared objects is pending.
        """
        resource = change.resource
        if is_labelling(resource):
            return resource.object_key in self._cluster.objects[POLICY]
        if originates(resource):
            return any(stored.kind == ADVERTISEMENT for stored in self._stored.get(change.network.identity, ()))
        return bool(resource.node) or is_supplement(resource)


def check_served(plan: Plan, cluster: Cluster, rules: HealingRules, scope: Scope) -> Iterator[Finding]:
    """Name each node in the operator's `scope` that is left without a network which it should have."""
    stored = cluster.by_network()
    coming = {(change.network.identity, node) for change in plan.writes() for node in change.nodes}
    for network in plan.networks:
        identity = network.identity
        is_begun = identity in stored or identity in (rules.established or ()) or identity in rules.unfinished
        if network.absent or not is_begun:
            continue
        present = _policies_by_node(stored.get(identity, ()), cluster)
        wanted = _policies_by_node(network.resources, cluster)
        # An edit that is under way may select fewer nodes, or more.
        newest = next((edit for edit in rules.edits if edit.identity == identity), network)
        for name in _policies_by_node(newest.resources, cluster):
            if _is_left_out(name, scope, cluster) or (identity, name) in coming:
                continue
            if not _has_network(name, wanted[name], present[name], cluster):
                yield Finding("node-not-healed", f"The node does not have {network.name}", node=name)


def _is_left_out(name: str, scope: Scope, cluster: Cluster) -> bool:
    return scope.skips(name, cluster.nodes[name].labels) or cluster.is_out_of_reach(name)


def _policies_by_node(resources: Iterable[Resource], cluster: Cluster) -> dict[str, list[Resource]]:
    by_node: dict[str, list[Resource]] = defaultdict(list)
    for policy in resources:
        for node in cluster.targets(policy) if policy.kind == POLICY else ():
            by_node[node].append(policy)
    return by_node


def _has_network(name: str, wanted: list[Resource], stored: Iterable[Resource], cluster: Cluster) -> bool:
    """Return whether the node has the network, as heal would give it or as an unfinished edit has left it."""
    node = cluster.nodes[name]
    policies = [policy for policy in stored if policy.node or has_labels(node.labels, policy.spec.get("nodeSelector"))]
    if not policies:
        return False
    if node.state is None or not node.is_reachable:
        return True  # the node's handler applies them when it returns
    if not any(policy_blockers(policy, [name], cluster) for policy in policies):
        return True
    return bool(wanted) and not any(differences(read_desired(desired_of(policy)), node.state) for policy in wanted)
