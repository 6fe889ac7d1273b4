"""Keeps out of the SR-IOV operator's way. It puts its own settings back every 30 s, and drains the node each time."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.findings import Finding, unchecked
from .._nmstate.links.ethernet import sriov_of
from .._objects.resources import SRIOV_NODE_STATE, SRIOV_POLICY
from .._objects.sriov import Claim, SriovOperator
from .functions import NicEdit, nic_edits
from .impact import Impact
from .planned_node import NodePolicy, PlannedNode
from .unchecked import every_write

_FIGHT = "fights-sriov-operator"


def needs_sriov(impact: Impact) -> bool:
    """Return whether the plan makes the operator's objects worth reading."""
    return any(
        any(nic_edits(policy.state, node.current)) or _involves_functions(node, policy, impact)
        for node, policy in impact.writes()
    )


def _involves_functions(node: PlannedNode, policy: NodePolicy, impact: Impact) -> bool:
    if any(edit.sriov or edit.nic.functions for edit in nic_edits(policy.state, node.current)):
        return True
    felt = {effect.link for effect in impact.effects_of(node, policy) if effect.is_felt}
    for nic in node.current.interfaces.values():
        if not nic.functions:
            continue
        function_names = [name for _index, name in nic.function_names]
        if nic.name in felt or not policy.state.mentioned.isdisjoint(function_names):
            return True
    return False


def check_sriov(impact: Impact) -> Iterator[Finding]:
    """Check the plan against the SR-IOV operator. If `needs_sriov`, the operator's objects must have been read."""
    if not needs_sriov(impact):
        return
    yield from _check_unread(impact)
    for node, policy in impact.writes():
        claims = impact.sriov.claims(node.node)
        for edit in nic_edits(policy.state, node.current):
            for claim in (claim for claim in claims if claim.nic == edit.nic.name):
                check = _check_left_to_us if claim.is_external else _check_owned
                yield from check(edit, claim, node, policy)
        for claim in claims:
            yield from _check_functions_used(claim, node, policy, impact.sriov)


def _check_owned(edit: NicEdit, claim: Claim, node: PlannedNode, policy: NodePolicy) -> Iterator[Finding]:
    subject, name = (
        f"{policy.title}: the SR-IOV operator manages {claim.nic} through {claim.policy}, and",
        node.node.name,
    )
    if edit.sriov:
        earlier = filter(None, (state.interfaces.get(claim.nic) for state in node.earlier))
        is_old = edit.new_count is None and any(sriov_of(link) == edit.sriov for link in earlier)
        fix = f"Remove vfs, or set externallyManaged: true in {claim.policy}."
        yield Finding(_FIGHT, f"{subject} sets its virtual functions itself", fix, name, predates_run=is_old)
    if edit.mtu and edit.mtu < claim.mtu:
        fix = f"Set mtu to {claim.mtu} or more, or lower mtu in {claim.policy} first."
        yield Finding(_FIGHT, f"{subject} would raise MTU {edit.mtu} to {claim.mtu} again", fix, name)
    if edit.goes_down:
        yield Finding(_FIGHT, f"{subject} would bring it up again", f"Remove the NIC from {claim.policy} first.", name)


def _check_left_to_us(edit: NicEdit, claim: Claim, node: PlannedNode, policy: NodePolicy) -> Iterator[Finding]:
    subject = f"{policy.title}: the SR-IOV operator's {claim.policy} needs"
    if edit.new_count is not None and edit.new_count < claim.functions:
        message = f"{subject} {claim.functions} virtual functions of {claim.nic}, not {edit.new_count}"
        yield Finding("sriov-policy-needs-more", message, node=node.node.name)
    if edit.mtu and edit.mtu < claim.mtu:
        message = f"{subject} MTU {claim.mtu} on {claim.nic}, not {edit.mtu}"
        yield Finding("sriov-policy-needs-more", message, node=node.node.name)


def _check_functions_used(
    claim: Claim, node: PlannedNode, policy: NodePolicy, operator: SriovOperator
) -> Iterator[Finding]:
    nic = node.current.interfaces.get(claim.nic)
    if nic is None or claim.is_external:
        return
    for name in sorted(operator.functions(node.node, nic) & policy.final.mentioned):
        message = (
            f"{policy.title}: the SR-IOV operator manages {name} through {claim.policy}, and hides it from "
            "NetworkManager"
        )
        fix = f"Create the virtual functions with vfs, and set externallyManaged: true in {claim.policy}."
        yield Finding(_FIGHT, message, fix, node.node.name)


def _check_unread(impact: Impact) -> Iterator[Finding]:
    """Report SR-IOV objects that could not be read.

    The server also forbids a kind that it does not have, so other evidence of SR-IOV is needed.
    """
    cluster = impact.cluster
    unread = [kind.plural for kind in (SRIOV_POLICY, SRIOV_NODE_STATE) if kind in cluster.forbidden_kinds]
    if unread and (cluster.all(SRIOV_POLICY) or any(_involves_functions(*write, impact) for write in impact.writes())):
        yield unchecked("sriov-not-checked", f"The user may not list {' or '.join(unread)}", every_write(impact.plan))
