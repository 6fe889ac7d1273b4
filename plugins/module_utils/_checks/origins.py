"""Removals of what the node may have had before we declared it. Only the operator can tell."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.addresses import Subnet
from .._base.findings import Finding
from .._nmstate.route import MAIN_TABLE
from .._nmstate.rule import Rule, read_rules
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.records import original_on, read_originals
from .._objects.resources import POLICY, desired_of
from .._plan.changes import Change, Plan


def check_rule_removals(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    """Check the removal of route rules.

    Nodes do not report rules, so no record says whether a rule predates its policy.
    """
    for change in plan.of_kind(POLICY):
        for rule in _dropped_rules(change):
            for name in change.nodes:
                state = cluster.nodes[name].state
                if state and _works_without_policy(rule, _Given(change, name, state)):
                    message = f"{change.network.name} no longer declares {rule}, which the node may have had before"
                    yield Finding("rule-origin-unknown", message, node=name)


def _dropped_rules(change: Change) -> list[Rule]:
    removals = [rule for rule in read_rules(desired_of(change.removal)) if rule.absent]
    asked_for = read_rules(desired_of(change.wanted))
    ours = [removal for removal in removals if removal not in asked_for]
    declared = [rule for rule in read_rules(desired_of(change.stored)) if not rule.absent]
    staying = [rule for rule in read_rules(desired_of(change.removal)) if not rule.absent]
    going = [rule for rule in declared if rule not in staying]
    dropped = []
    for rule in going:
        if any(removal.removes(rule) for removal in ours):
            dropped.append(rule)
    return dropped


class _Given:
    """What a policy has added to a node."""

    def __init__(self, change: Change, node: str, state: NetState) -> None:
        self._declared = read_desired(desired_of(change.stored))
        self._original = read_desired(original_on(node, read_originals(change.stored)))
        self._state = state

    def has_link(self, name: str) -> bool:
        return name in self._declared.made() and self._original.find(name) is None

    def has_subnet(self, subnet: Subnet | None) -> bool:
        if subnet is None:
            return False
        links = filter(None, map(self._state.interfaces.get, self._declared.interfaces))
        had = {address for link in self._original.links() for address in link.addresses}
        addressed = [link for link in links if self._declared.interfaces[link.name].has_ip]
        addresses = [address for link in addressed for address in link.addresses]
        networks = [address.network for address in addresses if address not in had]
        return any(subnet[0] in network and subnet.prefixlen >= network.prefixlen for network in networks)

    def has_all_routes_of(self, table: int) -> bool:
        for route in self._state.routes:
            if (route.table or MAIN_TABLE) != table:
                continue
            is_declared = any(ours.covers(route) for ours in self._declared.routes)
            was_there = any(theirs.covers(route) for theirs in self._original.routes)
            if was_there or not (is_declared or self.has_link(route.interface)):
                return False
        return True


def _works_without_policy(rule: Rule, given: _Given) -> bool:
    """Return whether the rule steers traffic that the node had before the policy, by routes that it had before the
    policy.
    """
    if given.has_link(rule.iif) or given.has_subnet(rule.source) or given.has_subnet(rule.destination):
        return False
    table = rule.table or MAIN_TABLE
    if rule.action:
        return True
    if table == MAIN_TABLE:
        return rule.priority is not None  # or it comes last, and does what the kernel's own rule does
    return not given.has_all_routes_of(table)
