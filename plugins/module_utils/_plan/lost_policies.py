"""Policies that were deleted by hand. Their nodes keep what they gave, and a revision's copy says what that was.

A lost policy counts as if it were still stored: a new one inherits its record, and what no policy declares any more is
taken off the node.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from .._base.documents import Json, dicts_at
from .._base.findings import Finding
from .._layouts.uplink_labels import changed_label, is_labelling, removing_label, selecting_label
from .._nmstate.compare import comparison
from .._nmstate.merging import merged
from .._nmstate.original import UNDECIDED, joined, undecided_state
from .._nmstate.route import read_route
from .._nmstate.rule import read_rules
from .._nmstate.state import NetState, read_desired
from .._nmstate.undo import without_removals
from .._objects.cluster import Cluster
from .._objects.compare import plain_spec
from .._objects.network import Identity, Network, identity_of, node_policy, object_name, rank_of
from .._objects.policy_copies import Place, PolicyCopy
from .._objects.records import original_on, originals_annotation, read_originals
from .._objects.resources import POLICY, Resource, desired_of
from .._objects.status import Phase
from .._readiness.policies import current_enactment
from .changes import DELETE, KEEP, Change, Plan
from .scoping import reach_of
from .shared_policies import reached_nodes

_LOST = "lost"


def _place(policy: Resource, node: str) -> Place:
    return (*identity_of(policy)[1:], node, "" if policy.node else policy.name)


def stored_places(cluster: Cluster) -> set[Place]:
    """Return the places that have a stored policy.

    A stored shared policy has its own record, even for nodes that it no longer selects.
    """
    policies = [policy for policy in cluster.all(POLICY) if identity_of(policy)[0]]
    places = {_place(policy, policy.node) for policy in policies if policy.node}
    places.update(_place(policy, node) for policy in policies if not policy.node for node in cluster.nodes)
    return places


def find_lost(copies: Iterable[PolicyCopy], cluster: Cluster) -> list[PolicyCopy]:
    """Return one copy for each policy that a node has had and the cluster no longer stores."""
    stored = stored_places(cluster)
    lost: dict[Place, PolicyCopy] = {}
    for copy in copies:
        if copy.node not in cluster.nodes or copy.place in stored:
            continue
        # A run that was killed has left two: the policy before it, and the one that it set out to write.
        first = lost.setdefault(copy.place, copy)
        if first is not copy:
            state, original = merged(first.state, copy.state), joined(first.original, copy.original)
            lost[copy.place] = copy._replace(state=state, original=original)
    return list(lost.values())


def find_uncopied(recorded: Iterable[Network], cluster: Cluster) -> list[PolicyCopy]:
    """Return the lost policies that no revision has saved, as when heal or release 1.0.0 wrote them.

    `recorded` are the networks of a successful revision. It is not known whether their policies created an interface or
    found it.
    """
    covered = {(*identity_of(policy)[1:], node) for policy in cluster.all(POLICY) for node in cluster.targets(policy)}
    covered.update((*copy.identity[1:], copy.node) for copy in cluster.lost)
    found = []
    for network in recorded:
        for policy in network.of_kind(POLICY):
            for node in cluster.targets(policy):
                state = cluster.nodes[node].state
                if state and (*network.identity[1:], node) not in covered and _has_its_links(state, policy):
                    declared = without_removals(desired_of(policy))
                    found.append(_copy(policy, node, declared, undecided_state(declared, state)))
    return found


def _has_its_links(state: NetState, policy: Resource) -> bool:
    made = read_desired(desired_of(policy)).made()
    return bool(made) and all(map(state.find, made))


def _copy(policy: Resource, node: str, state: Json, original: Json) -> PolicyCopy:
    shared_name = "" if policy.node else policy.name
    return PolicyCopy(identity_of(policy), node, shared_name, rank_of(policy), selecting_label(policy), state, original)


def stored_copies(owner: str, cluster: Cluster) -> Iterator[PolicyCopy]:
    for policy in cluster.all(POLICY):
        if identity_of(policy)[0] == owner:
            yield from _copies_of(policy, reached_nodes(policy, cluster), cluster)


def planned_copies(plan: Plan, cluster: Cluster) -> Iterator[PolicyCopy]:
    """Yield the policy records to save before the writes, because the run may be killed after any write."""
    for change in plan.of_kind(POLICY):
        if change.wanted and change.action != KEEP and not is_labelling(change.wanted):
            yield from _copies_of(change.wanted, cluster.targets(change.wanted), cluster)


def _copies_of(policy: Resource, nodes: Collection[str], cluster: Cluster) -> Iterator[PolicyCopy]:
    declared = plain_spec(policy).get("desiredState") or {}
    originals = read_originals(policy)
    for node in nodes:
        enactment = current_enactment(policy, node, cluster)
        is_applied = enactment is not None and enactment.phase == Phase.AVAILABLE
        # A removal that is done must not be repeated on what someone has made since.
        state = without_removals(declared) if is_applied else declared
        yield _copy(policy, node, state, original_on(node, originals))


def still_lost(lost: Iterable[PolicyCopy], finished: Plan, cluster: Cluster) -> list[PolicyCopy]:
    """Return the lost policies that a plan which ran to its end has not dealt with."""
    planned = {network.identity for network in finished.networks if not network.only_on}
    deferred = _deferred(finished, cluster)

    def is_dealt_with(copy: PolicyCopy) -> bool:
        node = cluster.nodes.get(copy.node)
        is_served = node is not None and node.is_reachable and not cluster.is_skipped(copy.node)
        return is_served and copy.identity in planned and (copy.identity, copy.node) not in deferred

    return [copy for copy in lost if not is_dealt_with(copy)]


def _deferred(plan: Plan, cluster: Cluster) -> set[tuple[Identity, str]]:
    policies = [change for change in plan.deferred if change.resource.kind == POLICY]
    return {(change.network.identity, node) for change in policies for node in reach_of(change, cluster)}


def removals_of_lost(plan: Plan, cluster: Cluster) -> list[Change]:
    """Return each lost policy of the plan's networks, as a stored policy of one node that is being dropped."""
    if not cluster.lost:
        return []
    networks = {network.identity: network for network in plan.networks if not network.only_on}
    deferred = _deferred(plan, cluster)
    changes = []
    for copy in cluster.lost:
        network = networks.get(copy.identity)
        if network is None or (copy.identity, copy.node) in deferred or _keeps_its_settings(copy, network, cluster):
            continue
        policy = _as_policy(copy, network, cluster)
        if cluster.stored(policy) is None:  # or a killed run has left it, and it is planned as any stored policy is
            changes.append(Change(network, DELETE, None, policy))
    return changes


def _selecting(network: Network, node: str, cluster: Cluster) -> list[Resource]:
    own = [policy for policy in network.of_kind(POLICY) if policy.node in ("", node)]
    return [policy for policy in own if node in cluster.targets(policy)]


def _keeps_its_settings(copy: PolicyCopy, network: Network, cluster: Cluster) -> bool:
    """Return whether the node keeps the policy's settings.

    A node that leaves the selector of a user's own policy is not cleaned.
    """
    return network.handling.is_given and not network.absent and not _selecting(network, copy.node, cluster)


def _as_policy(copy: PolicyCopy, network: Network, cluster: Cluster) -> Resource:
    node = cluster.nodes[copy.node]
    policy = node_policy(network, copy.rank, node, copy.state)
    name = object_name("day2net", str(copy.rank), network.name, node.name, unique_to=(_LOST, *copy.place))
    policy = replace(policy, name=name).with_annotations(originals_annotation({node.name: copy.original}, policy))
    needed_labels = map(selecting_label, _selecting(network, node.name, cluster))
    if copy.label in node.labels and copy.label not in needed_labels:
        return removing_label(policy, copy.label)
    return policy


def is_done_already(change: Change, cluster: Cluster) -> bool:
    """Return whether the node shows that a lost policy has left nothing to take off, as after a killed removal."""
    state = cluster.nodes[change.resource.node].state
    removal = desired_of(change.removal)
    if state is None or change.removal is None or changed_label(change.resource):
        return False
    has_unreported_routes = any(read_route(entry).type for entry in dicts_at(removal, "routes", "config"))
    return not (has_unreported_routes or read_rules(removal) or comparison(read_desired(removal), state))


def check_undecided_links(changes: list[Change], plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    """Check interfaces of unknown origin.

    `changes` include those that the plan has dropped, because leaving such an interface needs no write.
    """
    for change in changes:
        originals = read_originals(change.stored) if change.action != KEEP else {}
        for name, original in originals.items():
            undecided = [link.name for link in read_desired(original).links() if link.state == UNDECIDED]
            for link in _undeclared(undecided, name, plan, cluster):
                message = (
                    f"{change.network.name} no longer declares {link}, and no record shows whether the network "
                    "created that interface"
                )
                yield Finding("interface-origin-unknown", message, node=name)


def _undeclared(links: list[str], name: str, plan: Plan, cluster: Cluster) -> list[str]:
    """Return those that the node has, and that no policy will declare."""
    state = cluster.nodes[name].state if name in cluster.nodes else None
    if not links or state is None or cluster.is_skipped(name):
        return []
    staying = [policy for policy in plan.outcome(POLICY, cluster) if policy.node in ("", name)]
    declared = [read_desired(desired_of(policy)) for policy in staying if name in cluster.targets(policy)]
    return [link for link in links if state.find(link) and not any(other.find(link) for other in declared)]
