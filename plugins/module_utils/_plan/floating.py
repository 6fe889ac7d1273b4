"""The one rule for floating addresses: no write may make a node reapply an interface that has one.

A node's own policy leaves out what the node already has. Any other such write is refused. The plan is checked by this
rule, and each write again, since an address can move to a node during a run.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .._base.documents import Json
from .._base.findings import Finding
from .._layouts.registry import layout_of
from .._layouts.uplink_labels import changed_label, selecting_label
from .._nmstate.floating import Floating, Part, at_risk, floating_addresses, protect
from .._nmstate.naming import resolved_together
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.compare import same_spec
from .._objects.network import UNDERLAY_RANK, identity_of, rank_of
from .._objects.omissions import as_sent
from .._objects.records import dropped_addresses
from .._objects.resources import POLICY, Resource, desired_of
from .changes import KEEP, RETRY, Change, Plan

FLOATING_ADDRESS = "floating-address-at-risk"


class Risk(NamedTuple):
    node: str
    interface: str
    address: str

    @property
    def finding(self) -> Finding:
        message = "The node would reapply an interface, and so drop an address that no policy declares"
        return Finding(FLOATING_ADDRESS, message, node=self.node, detail=f"{self.address} on {self.interface}")


class _Guard:
    """One node with floating addresses."""

    def __init__(self, name: str, state: NetState, floating: Floating, earlier: list[Json]) -> None:
        self._name = name
        self._state = state
        self._floating = floating
        self._earlier = resolved_together(list(map(read_desired, earlier)), state)

    def writing(self, policy: Resource) -> tuple[tuple[Part, ...], list[Risk]]:
        """Return what the policy is to leave out, and the addresses that are at risk even so."""
        if not layout_of(policy).serves_one_node(policy):
            return (), self.applying(policy)  # the other nodes of a shared policy need all of it
        protection = protect(desired_of(policy), self._state, self._floating, self._earlier)
        return protection.omitted, self._risks(protection.at_risk)

    def applying(self, policy: Resource) -> list[Risk]:
        return self._risks(at_risk(desired_of(policy), self._state, self._floating, self._earlier))

    def _risks(self, floating: Floating) -> list[Risk]:
        return [Risk(self._name, name, str(address)) for name, own in floating.items() for address in own]


def _guards(nodes: Iterable[str], written: dict[str, list[Resource]], cluster: Cluster) -> dict[str, _Guard]:
    """Return a guard for each of the nodes that has a floating address. `written` is by node."""
    nodes_present = [cluster.nodes[name] for name in nodes if name in cluster.nodes]
    states = {node.name: node.state for node in nodes_present if node.state}
    suspects = {name for name, state in states.items() if _floating(state, written.get(name, []))}
    stored = _policies_by_node(suspects, cluster)
    guards = {}
    for name in sorted(suspects):
        lost = [copy.state for copy in cluster.lost if copy.node == name]
        if floating := _floating(states[name], [*stored[name], *written.get(name, [])], lost):
            guards[name] = _Guard(name, states[name], floating, [*map(desired_of, stored[name]), *lost])
    return guards


def _floating(state: NetState, policies: Sequence[Resource], lost: Sequence[Json] = ()) -> Floating:
    documents = [*map(desired_of, policies), *lost]
    links = [link for document in documents for link in read_desired(document).links()]
    declared = {address for link in links for address in link.addresses}
    declared.update(address for policy in policies for address in dropped_addresses(policy))
    return floating_addresses(state, declared)


def _policies_by_node(nodes: set[str], cluster: Cluster) -> dict[str, list[Resource]]:
    found: dict[str, list[Resource]] = defaultdict(list)
    if not nodes:
        return found
    for policy in (*cluster.all(POLICY), *cluster.holders.values()):
        # This runs at each write, and nearly every policy is some other node's own.
        if (own := policy.node) and own not in nodes:
            continue
        for name in nodes.intersection(cluster.admitted(policy)):
            found[name].append(policy)
    return found


def protected(policy: Resource, nodes: Sequence[str], cluster: Cluster) -> tuple[Resource, list[Risk]]:
    """Return the policy as it is to be sent now, and the addresses that it puts at risk even so."""
    omitted: tuple[Part, ...] = ()
    risks: list[Risk] = []
    for guard in _guards(nodes, {name: [policy] for name in nodes}, cluster).values():
        omitted, own = guard.writing(policy)
        risks += own
    return as_sent(policy, omitted), risks


class Labelling(NamedTuple):
    """The work that a change of a node's labels needs, because the node then reapplies every policy."""

    to_rewrite: list[tuple[Resource, list[Risk]]]  # stored policies that must first leave an interface out, and why
    risks: list[Risk]


def labelling(node: str, changes: Sequence[Change], cluster: Cluster) -> Labelling:
    """Return the work for `changes`, which set or remove an uplink label on the node."""
    joining = [change.wanted for change in changes if change.wanted]
    guard = _guards([node], {node: joining}, cluster).get(node)
    if guard is None:
        return Labelling([], [])
    labels = {changed_label(change.resource) for change in changes}
    owner = changes[0].network.owner
    found = Labelling([], [risk for policy in joining for risk in guard.applying(policy)])
    for policy in _policies_by_node({node}, cluster)[node]:
        if layout_of(policy).holds_several:
            continue  # the policy's bundle is in the list too
        if selecting_label(policy) in labels:
            continue  # the policy is among `joining`, or will no longer select the node
        risks = guard.applying(as_sent(policy, policy.omitted))
        is_ours = policy.node and identity_of(policy)[0] == owner
        # Only a host network is rewritten, because another uplink may be in the middle of its own write.
        if risks and is_ours and rank_of(policy) < UNDERLAY_RANK:
            found.to_rewrite.append((policy, risks))
            _omitted, risks = guard.writing(policy)
        found.risks.extend(risks)
    return found


def planned_risks(plan: Plan, cluster: Cluster) -> list[Risk]:
    """Return the addresses that the plan cannot keep."""
    changes: dict[str, list[Change]] = defaultdict(list)
    for change in filter(_reaches_handlers, plan.of_kind(POLICY)):
        for name in change.nodes:
            changes[name].append(change)
    written = {name: _sent(own) for name, own in changes.items()}
    risks = set()
    for name, guard in _guards(changes, written, cluster).items():
        for policy in (*written[name], *_other_bundle_members(changes[name], cluster)):
            _omitted, own = guard.writing(policy)
            risks.update(own)
        if relabelling := [change for change in changes[name] if changed_label(change.resource)]:
            risks.update(labelling(name, relabelling, cluster).risks)
    return sorted(risks)


def _reaches_handlers(change: Change) -> bool:
    """Return whether a node applies anything for the change. New labels or annotations alone make no new generation."""
    if change.action == KEEP:
        return False
    if change.action == RETRY or change.removal or not (change.wanted and change.stored):
        return True
    return change.stored.is_edited or change.unfinished or not same_spec(change.wanted, change.stored)


def _sent(changes: list[Change]) -> list[Resource]:
    policies = [policy for change in changes for policy in (change.removal, change.wanted)]
    return list(filter(None, policies))


def _other_bundle_members(changes: list[Change], cluster: Cluster) -> list[Resource]:
    """Return the members that go along, as they are stored, with each write of their bundle."""
    planned = {change.resource.name for change in changes}
    one_per_object = {change.resource.object_key: change.resource for change in changes}
    members = [member for policy in one_per_object.values() for member in layout_of(policy).members(policy, cluster)]
    active = [member for member in members if not member.is_inactive]
    return [member for member in active if member.name not in planned]


def check_floating(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    return (risk.finding for risk in planned_risks(plan, cluster))
