"""What each policy needs: nothing, a write, a removal on its nodes, or another attempt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import reduce

from .._base.documents import Json
from .._base.findings import Finding
from .._layouts.uplink_labels import changed_label, selecting_label
from .._nmstate.compare import NO_LEASE
from .._nmstate.merging import merged
from .._nmstate.original import joined
from .._nmstate.undo import Undone, undo, without_removals
from .._nmstate.undo_links import Edit
from .._objects.cluster import Cluster
from .._objects.compare import is_current, plain_spec
from .._objects.network import identity_of
from .._objects.records import original_on, originals_annotation, read_originals
from .._objects.resources import POLICY, Resource, desired_of, our_keys
from .._objects.route_tables import is_tenant_policy, with_sweeps
from .._readiness.policies import needs_new_generation, policy_blockers, reach_blockers
from .changes import DELETE, KEEP, RETRY, UPDATE, Change, Plan
from .followers import spare_deleted_links
from .node_labels import selected_nodes
from .originals import keep_records
from .pacing import add_pacing
from .shared_policies import node_slice, plan_departures
from .static_routes import plan_static_routes, removal_of_copies


def plan_policies(plan: Plan, cluster: Cluster, forgotten: Collection[str]) -> None:
    plan_departures(plan, cluster)
    keep_records(plan, cluster)
    changes = plan.of_kind(POLICY)
    others = _OtherPolicies(changes, cluster)
    left_alone = {id(change) for change in changes if not _plan_policy(change, plan, cluster, others, forgotten)}
    plan.changes = [change for change in plan.changes if id(change) not in left_alone]
    for change in plan.of_kind(POLICY):
        if change.action != KEEP:
            _remove_stray_routes(change, cluster)
    spare_deleted_links(plan)
    add_pacing(plan, cluster)
    plan_static_routes(plan, cluster)


def _remove_stray_routes(change: Change, cluster: Cluster) -> None:
    if is_tenant_policy(change.resource):
        change.removal = removal_of_copies(change, cluster) or change.removal
    elif change.wanted:
        states = [state for name in change.nodes if (state := cluster.nodes[name].state)]
        change.removal = with_sweeps(change.removal or change.wanted, states) or change.removal


class _OtherPolicies:
    """What else will be declared on each node. What moves from one policy to another is not removed."""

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
        self._behind = {gate: policy.name for policy, _in_place in staying if (gate := selecting_label(policy))}

    def successor(self, change: Change) -> Resource | None:
        """What the change leaves of its network on the node, which may go on in a policy of another name."""
        if change.wanted or change.network.has_uplinks:
            return change.wanted
        on_node = (policy for policy, _in_place in self._on_node[change.resource.node])
        return next((policy for policy in on_node if identity_of(policy) == change.network.identity), None)

    def twins(self, change: Change) -> list[Resource]:
        """An interrupted move leaves a host network two policies on a node. Whichever goes first clears for both."""
        if change.wanted or change.network.has_uplinks or not change.resource.node:
            return []
        stored = self._stored[change.network.identity, change.resource.node]
        return [policy for policy in stored if policy.name != change.resource.name]

    def of(self, change: Change, nodes: list[str]) -> list[Json]:
        """A tenant goes before anything new is written, so it cannot hand over to what is still to come."""
        goes_first = change.network.absent and change.network.has_uplinks
        found = {
            policy.name: desired_of(policy)
            for node in nodes
            for policy, in_place in self._on_node[node]
            if policy.name != change.resource.name and (in_place or not goes_first)
        }
        found.pop(self._behind.get(changed_label(change.resource), ""), None)
        return list(found.values())


def _plan_policy(
    change: Change, plan: Plan, cluster: Cluster, others: _OtherPolicies, forgotten: Collection[str]
) -> bool:
    """Completes the change. False if the policy is to be left as it is."""
    policy = change.resource
    targets = _targets(change, cluster)
    if policy.node and change.action == KEEP and cluster.is_left_out(policy.node):
        return False
    if policy.node and not targets:
        return _plan_for_departed_node(change, plan, forgotten)

    change.nodes = _awaited(change, targets, cluster)
    unreachable = [node for node in targets if not cluster.nodes[node].is_reachable]
    plan.findings += [blocker.finding for node in unreachable for blocker in reach_blockers(node, cluster)]
    if unreachable and policy.node in change.network.nodes:
        return False

    _plan_removal(change, plan, cluster, others)
    if unreachable:
        _leave_removal_in_place(change, cluster)
    return _plan_by_status(change, cluster)


def _targets(change: Change, cluster: Cluster) -> list[str]:
    """A node that gets or loses a gate has a change of its own."""
    admitted = cluster.admitted(change.resource)
    if not selecting_label(change.wanted):
        return admitted
    selected = set(selected_nodes(change, cluster))
    return [node for node in admitted if node in selected]


def _awaited(change: Change, targets: list[str], cluster: Cluster) -> list[str]:
    """A write for many nodes cannot spare any, so all of them are checked and awaited."""
    reachable = [node for node in targets if cluster.nodes[node].is_reachable]
    if change.action != KEEP:
        return reachable
    return [node for node in reachable if not cluster.is_left_out(node)]


def _plan_for_departed_node(change: Change, plan: Plan, forgotten: Collection[str]) -> bool:
    if change.resource.node in forgotten or change.network.absent:
        return True
    message = f"Network {change.network.name} keeps the policy and addresses of a node that is gone"
    plan.findings.append(Finding("node-departed", message, node=change.resource.node))
    return False


def _plan_removal(change: Change, plan: Plan, cluster: Cluster, others: _OtherPolicies) -> None:
    """Takes off the nodes what the policy no longer declares, and warns of what cannot be undone."""
    stored, targets = change.stored, _targets(change, cluster)
    if stored is None or change.action == KEEP or change.cleaned_by_node or not targets:
        return
    undone = _undone_by_node(change, stored, targets, cluster, others)
    plan.findings += _warn_of_staying(change, undone)
    needed = {node: each for node, each in undone.items() if each.state != desired_of(others.successor(change))}
    if any(each.state != undone[targets[0]].state for each in undone.values()):
        _undo_by_node(change, stored, needed, plan, cluster)
    elif needed:
        change.removal = _removal_policy(change, stored, undone)


def _warn_of_staying(change: Change, undone: dict[str, Undone]) -> Iterator[Finding]:
    for node in change.nodes:
        for setting in undone[node].staying:
            message = f"{change.network.name} no longer declares {setting}, which stays as it is"
            yield Finding("setting-stays", message, node=node)


def _undo_by_node(change: Change, stored: Resource, undone: dict[str, Undone], plan: Plan, cluster: Cluster) -> None:
    """Nodes that had different settings cannot get them back from one policy."""
    for node, own in undone.items():
        part = node_slice(change, stored, node, own.original, cluster)
        part.removal = replace(part.resource, spec={**part.resource.spec, "desiredState": own.state})
        part.nodes = [node] if node in change.nodes else []
        if not part.nodes:
            _leave_removal_in_place(part, cluster)
        # It takes the place of one that a killed run has left.
        plan.changes = [each for each in plan.changes if each.resource.path != part.resource.path] + [part]


def _leave_removal_in_place(change: Change, cluster: Cluster) -> None:
    """The removal stays on the cluster for the nodes that are away, and a later run forgets it."""
    if change.removal:
        change.wanted, change.removal = change.removal, None
        change.action = KEEP if is_current(change.wanted, cluster.stored(change.wanted)) else UPDATE


def _plan_by_status(change: Change, cluster: Cluster) -> bool:
    """Notes whether the stored policy is unfinished or needs another attempt. False if there is nothing to do."""
    stored = cluster.stored(change.resource)
    if stored is None:
        # A node slice of a shared policy is no object, so there is work only if there is something to undo.
        return change.action != DELETE or bool(change.removal or changed_label(change.resource))
    blockers = policy_blockers(stored, change.nodes, cluster)
    change.unfinished = any(blocker.finding.code != NO_LEASE or change.action == KEEP for blocker in blockers)
    if change.action == KEEP and needs_new_generation(stored, blockers, cluster):
        change.action = RETRY
    return True


def _undone_by_node(
    change: Change, stored: Resource, targets: list[str], cluster: Cluster, others: _OtherPolicies
) -> dict[str, Undone]:
    before = _declared(stored)
    as_given = change.network.handling.is_given
    if as_given and not policy_blockers(stored, change.nodes, cluster):
        before = without_removals(before)  # they are done, and the user's own may be wildcards
    # A removal already states what its successor does, so it must also note what that replaces.
    successor = others.successor(change)
    kept, earlier, noted = others.of(change, targets), [read_originals(stored)], read_originals(successor)
    for twin in others.twins(change):
        before = merged(before, _declared(twin))
        earlier.append(read_originals(twin))
    undone = {}
    for node in targets:
        states = list(filter(None, [cluster.nodes[node].state]))
        original = reduce(joined, [*(original_on(node, each) for each in earlier), noted.get(node, {})])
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
    record = originals_annotation({node: each.original for node, each in undone.items()}, stored)
    pace = {} if stored.node else {"maxUnavailable": 1}
    return replace(base, spec={**pace, **base.spec, "desiredState": state}, annotations={**base.annotations, **record})
