"""Policies that a write makes a node apply again, although the run does not name them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from .._base.findings import Finding
from .._layouts.bundles import bundle_of
from .._layouts.registry import layout_of
from .._layouts.uplink_labels import changed_label
from .._nmstate.compare import differences
from .._nmstate.internal_ports import orphaned_ports
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.network import identity_of
from .._objects.resources import MEMBERS_ANNOTATION, POLICY, Resource, desired_of
from .._objects.status import Phase
from .._plan.changes import KEEP, Change, Plan
from .._readiness.policies import DRIFT, current_enactment, policy_blockers, subject, vrf_blockers
from .internal_ports import deletion_of


def check_applied_again(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    """Yield what such policies would change on a node, because that has passed no other check."""
    changes = plan.of_kind(POLICY)
    planned = {change.resource.name for change in changes}
    writes = [change for change in changes if change.action != KEEP]
    written = {change.resource.name for change in writes}
    for node, policies in _applied_again(writes, cluster).items():
        for policy in policies.values():
            if policy.name not in written:
                yield from _check_internal_ports(policy, node, cluster)
            if policy.name not in planned:
                yield from _check_drift(policy, node, cluster)
    one_per_object = {change.resource.object_key: change.resource for change in writes}
    for policy in one_per_object.values():
        yield from _check_record(layout_of(policy).members(policy, cluster))


def _applied_again(writes: list[Change], cluster: Cluster) -> dict[str, dict[str, Resource]]:
    """Return the policies by node and name: the rest of a bundle, or all of them when the node's labels change."""
    found: dict[str, dict[str, Resource]] = defaultdict(dict)
    asked = set()
    for change in writes:
        policy = change.resource
        for node in change.nodes:
            # All the members of a bundle have one answer, and so have all the changes of a node's labels.
            question = (node, bundle_of(policy), bool(changed_label(policy)))
            if question in asked:
                continue
            asked.add(question)
            reapplied = layout_of(policy).reapplies(policy, node, cluster)
            found[node].update({other.name: other for other in reapplied})
    return dict(sorted(found.items()))


def _check_drift(policy: Resource, node: str, cluster: Cluster) -> Iterator[Finding]:
    """Check a node that differs from a policy that it would reapply.

    The node may have drifted, or it may never have got the policy because an edit failed there.
    """
    current = cluster.nodes[node].state if node in cluster.nodes else None
    if current is None or policy.is_inactive:
        return
    blockers = policy_blockers(policy, [node], cluster)
    details = [blocker.finding.detail for blocker in blockers if blocker.finding.code in DRIFT]
    if blockers and not details and not vrf_blockers(read_desired(desired_of(policy)), [node], cluster):
        enactment = current_enactment(policy, node, cluster)
        if enactment is None or enactment.phase != Phase.AVAILABLE:
            details = [difference.text for difference in differences(read_desired(desired_of(policy)), current)]
    message = f"The node would also reapply {subject(policy)}, which would undo a change made on the node"
    yield from (Finding("applies-others-again", message, node=node, detail=detail) for detail in details)


def _check_internal_ports(policy: Resource, node: str, cluster: Cluster) -> Iterator[Finding]:
    """Yield the internal ports that would be deleted. One that someone has added to a bridge is no drift."""
    current = cluster.nodes[node].state if node in cluster.nodes else None
    if current is None:
        return
    for port in orphaned_ports(read_desired(desired_of(policy)), current):
        problem = deletion_of(port)
        yield Finding(problem.code, f"The node would also reapply {subject(policy)}: {problem.text}", node=node)


def _check_record(members: Iterable[Resource]) -> Iterator[Finding]:
    for member in members:
        if not identity_of(member)[0]:
            message = f"The annotation {MEMBERS_ANNOTATION} of policy {bundle_of(member)} cannot be read"
            yield Finding("record-unreadable", message, node=member.node)
