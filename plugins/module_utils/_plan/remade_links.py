"""A VLAN is deleted with its parent. If the run makes it again on another, what stood on it must be applied again."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from .._nmstate.graph import LinkGraph
from .._nmstate.ordering import needs_of
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.resources import POLICY, desired_of
from .changes import KEEP, RETRY, Change, Plan


def retry_over_remade_links(plan: Plan, cluster: Cluster) -> Plan:
    changes = plan.of_kind(POLICY)
    lost = _lost_with_parents(changes, cluster)
    if not lost:
        return plan
    unchanged = [change for change in changes if change.action == KEEP and change.wanted]
    return plan.with_changes(replace(change, action=RETRY) for change in unchanged if _stands_on(change, lost))


def _lost_with_parents(changes: list[Change], cluster: Cluster) -> dict[str, set[str]]:
    """Return, by node, the interfaces that go although no removal names them."""
    deleted: dict[str, set[str]] = defaultdict(set)
    for change in changes:
        for node in change.nodes if change.removal else ():
            deleted[node].update(link.name for link in read_desired(desired_of(change.removal)).links() if link.absent)
    lost = {}
    for node, names in deleted.items():
        state = cluster.nodes[node].state
        if state and (uppers := set(LinkGraph(state).stacked_on(names)) - names):
            lost[node] = uppers
    return lost


def _stands_on(change: Change, lost: dict[str, set[str]]) -> bool:
    needed = needs_of(read_desired(desired_of(change.wanted)))
    return any(not needed.isdisjoint(lost.get(node, ())) for node in change.nodes)
