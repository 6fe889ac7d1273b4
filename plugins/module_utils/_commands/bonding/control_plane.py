"""Whether the control plane can spare a node, and whether it has settled since the last one."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base.findings import Finding
from ..._kube.drain_rules import GUARDED_NAMESPACES
from ..._objects.resources import Resource
from .member import Member

_SETTLED_ETCD = {"EtcdMembersAvailable": "True", "EtcdMembersDegraded": "False", "EtcdMembersProgressing": "False"}
_LET_IT_SETTLE = "Uncordon the other control-plane nodes, and let their etcd members and guard pods become Ready."


def other_etcd_members(member: Member, members: list[Member]) -> list[Member]:
    """Return the other etcd members, or an empty list if the node runs no etcd member."""
    if not member.is_voter:
        return []
    return [other for other in members if other.is_voter and other.node.name != member.node.name]


def needs_drain(member: Member, members: list[Member]) -> bool:
    """Return whether to drain the node.

    The pods of a cluster's only node, or of its only control-plane node, have nowhere to go.
    """
    is_whole_control_plane = member.is_voter and not other_etcd_members(member, members)
    return len(members) > 1 and not is_whole_control_plane


def check_quorum(member: Member, members: list[Member], topology: str) -> Iterator[Finding]:
    name, fellows = member.node.name, other_etcd_members(member, members)
    if not fellows:  # a lone control plane is down for its reboot in any case
        return
    voters, left = len(fellows) + 1, sum(fellow.node.ready for fellow in fellows)
    if topology == "DualReplica":
        message = (
            f"In this two-node cluster, {fellows[0].node.name} would power {name} off as soon as it became unreachable"
        )
        yield Finding("two-node-cluster", message)
    elif left <= voters // 2:
        yield Finding("etcd-quorum-at-risk", f"Without {name}, only {left} of {voters} etcd members would be up")


def check_settled(member: Member, etcds: list[Resource], budgets: list[Resource]) -> Iterator[Finding]:
    """Check that the control plane is stable.

    etcd's conditions can be a minute old, so the PodDisruptionBudgets of the guard pods must agree with them.
    """
    for etcd in etcds:
        for name, settled in _SETTLED_ETCD.items():
            condition = etcd.condition(name)
            if condition.get("status", settled) != settled:
                message = f"etcd reports {name}={condition['status']}: {condition.get('message') or 'no reason given'}"
                yield Finding("etcd-quorum-at-risk", message, _LET_IT_SETTLE)
    for budget in filter(_is_guard_budget, budgets):
        if not _can_spare(budget, member):
            yield Finding("etcd-quorum-at-risk", f"{budget.title} allows no disruption", _LET_IT_SETTLE)


def _is_guard_budget(budget: Resource) -> bool:
    return budget.namespace in GUARDED_NAMESPACES and budget.name.endswith("-guard-pdb")


def _can_spare(budget: Resource, member: Member) -> bool:
    status = budget.status
    if member.node.is_cordoned:
        # The node's own guard pod may be evicted already, and returns only after the uncordon.
        return bool(status.get("currentHealthy", 0) >= status.get("desiredHealthy", 0))
    return bool(status.get("disruptionsAllowed"))
