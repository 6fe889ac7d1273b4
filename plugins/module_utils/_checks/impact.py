"""What a plan does to links and attachments, node by node. It says where to look for their workloads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .._base.documents import Json, dig
from .._nmstate.outcome import outcome_of
from .._nmstate.reactivation import Effect, effects_on
from .._nmstate.state import NetState
from .._objects import frr
from .._objects.anchors import Anchor, Attachment, from_cudn, from_definition, stored_attachments
from .._objects.cluster import Cluster
from .._objects.cudns import advertises
from .._objects.nodes import Node
from .._objects.resources import ADDITIONAL_NETWORK, ADVERTISEMENT, ATTACHMENT, CUDN, PEERING, POLICY, Resource, selects
from .._objects.sriov import SriovOperator
from .._objects.workloads import Search, Workload
from .._plan.changes import KEEP, Change, ChangeKey, Plan
from .functions import loss_of_functions, nic_edits
from .planned_node import NodePolicy, PlannedNode, planned_nodes
from .session_loss import SessionLoss
from .workload_graph import WorkloadGraph

_FEW_NODES = 10  # up to this many are asked for their pods one by one


class Cut(NamedTuple):
    """The attachment's workloads on the node lose their link, and do not get it back."""

    node: str
    attachment: Attachment
    cause: str
    is_by_peering: bool = False  # it comes on all nodes at once, so no drain avoids it


class Break(NamedTuple):
    """Their traffic may stop for a moment."""

    node: str
    attachment: Attachment
    change: Change


@dataclass
class Impact:
    plan: Plan
    cluster: Cluster
    drains: bool = False  # a node is drained before its workloads' links break

    @cached_property
    def withdrawn(self) -> list[Attachment]:
        """Those that the plan deletes, or takes out of their namespace."""
        staying = {attachment.key for attachment in self.written}
        stored = [each for change in self._attachment_changes for each in self._made_by(change.stored)]
        return [attachment for attachment in stored if attachment.key not in staying]

    @cached_property
    def written(self) -> list[Attachment]:
        return [each for change in self._attachment_changes for each in self._made_by(change.wanted)]

    @cached_property
    def cuts(self) -> list[Cut]:
        return [*self._link_cuts, *self._peering_cuts()]

    @cached_property
    def _link_cuts(self) -> list[Cut]:
        return [
            cut
            for node in self._changed_nodes.values()
            for cut in (*self._cuts_on(node), *self._function_cuts_on(node))
        ]

    @cached_property
    def breaks(self) -> list[Break]:
        cut = {(each.node, each.attachment) for each in self._link_cuts}
        found = [each for node in self._changed_nodes.values() for each in self._breaks_on(node)]
        return [each for each in found if (each.node, each.attachment) not in cut]

    @cached_property
    def stranded(self) -> set[Attachment]:
        """Those that are cut, and that no node will serve. A stopped VM cannot start anywhere."""
        written = {attachment.key: attachment for attachment in self.written}
        cut = {each.attachment for each in self._link_cuts}
        return {attachment for attachment in cut if not self.is_served(written.get(attachment.key, attachment))}

    @property
    def changes_nodes(self) -> bool:
        return any(change.action != KEEP for change in self.plan.of_kind(POLICY))

    def writes(self) -> Iterator[tuple[PlannedNode, NodePolicy]]:
        """Each policy that is written, on each of its nodes."""
        return ((node, policy) for node in self._changed_nodes.values() for policy in _written(node))

    def effects_of(self, node: PlannedNode, policy: NodePolicy) -> list[Effect]:
        return self._effects[node.node.name][policy.resource.name]

    @cached_property
    def effects(self) -> dict[ChangeKey, dict[Effect, list[str]]]:
        """What each change does to the interfaces that are there, with the nodes on which it does."""
        found: dict[ChangeKey, dict[Effect, list[str]]] = {}
        for node, policy in self.writes():
            if policy.change is None:
                continue
            for effect in self.effects_of(node, policy):
                found.setdefault(policy.change.key, {}).setdefault(effect, []).append(node.node.name)
        return found

    @cached_property
    def sriov(self) -> SriovOperator:
        """Its objects must have been read by then. `cuts` and `breaks` ask it."""
        return SriovOperator(self.cluster)

    def search(self) -> Search:
        """Empty unless the plan reaches an attachment."""
        reached = {(_scope(each.attachment), each.node) for each in self.cuts}
        reached |= {(_scope(each.attachment), each.node) for each in self.breaks}
        if len({node for _namespace, node in reached}) > _FEW_NODES:
            reached = {(namespace, "") for namespace, _node in reached}
        everywhere = {_scope(attachment) for attachment in (*self.withdrawn, *self.stranded)}
        places = reached | {(namespace, "") for namespace in everywhere}
        return Search(frozenset(places), frozenset(everywhere), is_required=bool(self.withdrawn))

    @cached_property
    def paced_by_handler(self) -> set[str]:
        """The nodes that get a policy for many nodes, before which none can be drained."""
        return {node.node.name for node, policy in self.writes() if not policy.resource.node}

    @cached_property
    def at_stake(self) -> dict[str, set[Attachment]]:
        """By node, those that are cut or interrupted there."""
        found: dict[str, set[Attachment]] = defaultdict(set)
        for cut in self._link_cuts:
            found[cut.node].add(cut.attachment)
        for node, attachment, _change in self.breaks:
            found[node].add(attachment)
        return dict(found)

    def riders(self, node: str) -> set[Workload]:
        return {user for attachment in self.at_stake.get(node, ()) for user in self.cluster.users(attachment, node)}

    def search_on(self, nodes: Iterable[str]) -> Search:
        places = {(_scope(attachment), node) for node in nodes for attachment in self.at_stake[node]}
        return Search(frozenset(places), is_required=True)

    def after(self, node: Node) -> WorkloadGraph | None:
        """None for a node that does not report."""
        state = self.outcomes.get(node.name, node.state)
        return WorkloadGraph(node, state, self._peers[node.name]) if state else None

    def is_served(self, attachment: Attachment) -> bool:
        """Whether a workload that starts after the run has a node to go to."""
        anchor = attachment.anchor
        nodes = [node for node in self.cluster.nodes.values() if not node.repels_pods]
        return anchor is None or any(graph.serves(anchor) for graph in filter(None, map(self.after, nodes)))

    @cached_property
    def outcomes(self) -> dict[str, NetState]:
        """For each node that the plan changes."""
        return {name: outcome_of(node.planned) for name, node in self._changed_nodes.items()}

    @cached_property
    def _changed_nodes(self) -> dict[str, PlannedNode]:
        return {planned.node.name: planned for planned in planned_nodes(self.plan, self.cluster)}

    @cached_property
    def _effects(self) -> dict[str, dict[str, list[Effect]]]:
        """By node, then by policy."""
        found = {}
        for name, node in self._changed_nodes.items():
            effects = effects_on(node.current, [policy.state for policy in _written(node)], node.earlier)
            found[name] = {policy.resource.name: each for policy, each in zip(_written(node), effects)}
        return found

    @cached_property
    def _by_resource(self) -> dict[str, list[Attachment]]:
        grouped: dict[str, list[Attachment]] = defaultdict(list)
        for attachment in map(from_definition, self.cluster.all(ATTACHMENT)):
            if attachment.resource:
                grouped[attachment.resource].append(attachment)
        return grouped

    @cached_property
    def _attachment_changes(self) -> list[Change]:
        kinds = (CUDN, ATTACHMENT, ADDITIONAL_NETWORK)
        return [change for change in self.plan.changes if change.action != KEEP and change.resource.kind in kinds]

    @cached_property
    def _by_anchor(self) -> dict[Anchor, list[Attachment]]:
        """As stored, since a running pod ignores an edit."""
        grouped: dict[Anchor, list[Attachment]] = defaultdict(list)
        leaving = {attachment.key for attachment in self.withdrawn}
        for attachment in stored_attachments(self.cluster):
            if attachment.anchor and attachment.key not in leaving:
                grouped[attachment.anchor].append(attachment)
        return grouped

    @cached_property
    def _peers(self) -> dict[str, set[str]]:
        """In the EVPN fabric, now or after the plan, for an uplink that moves takes its peers along."""
        peers: dict[str, set[str]] = defaultdict(set)
        selectors = _fabric_selectors(self.cluster)
        for peering in (*self.cluster.all(PEERING), *self.plan.outcome(PEERING, self.cluster)):
            if any(selects(selector, peering.labels) for selector in selectors):
                for name in self.cluster.targets(peering):
                    peers[name] |= _underlay_peers(peering)
        return peers

    def _made_by(self, resource: Resource | None) -> Iterable[Attachment]:
        if resource is None:
            return []
        return from_cudn(resource, self.cluster) if resource.kind == CUDN else [from_definition(resource)]

    def _before(self, node: PlannedNode) -> WorkloadGraph:
        return WorkloadGraph(node.node, node.current, self._peers[node.node.name])

    def _cuts_on(self, node: PlannedNode) -> Iterator[Cut]:
        if not self._by_anchor:
            return
        name = node.node.name
        after = WorkloadGraph(node.node, self.outcomes[name], self._peers[name])
        effects = [effect for each in self._effects[name].values() for effect in each]
        before = self._before(node)
        for anchor, attachments in self._by_anchor.items():
            if cause := before.loss(anchor, after, effects):
                yield from (Cut(name, attachment, cause) for attachment in attachments)

    def _peering_cuts(self) -> Iterator[Cut]:
        """Less those that have a finding already: a lost link, or routes that the plan withdraws."""
        loss = SessionLoss(self.plan, self.cluster)
        unlinked = {(cut.node, cut.attachment) for cut in self._link_cuts}
        without_routes = {name for _owner, _kind, name in self.plan.withdrawals}
        for node in loss.nodes:
            for anchor, attachments in self._by_anchor.items():
                cause = loss.cause(node, anchor, self._peers[node])
                for attachment in attachments if cause else ():
                    if (node, attachment) not in unlinked and attachment.name not in without_routes:
                        yield Cut(node, attachment, cause, is_by_peering=True)

    def _function_cuts_on(self, node: PlannedNode) -> Iterator[Cut]:
        for claim in self.sriov.claims(node.node) if self._by_resource else ():
            for policy in _written(node):
                edits = list(nic_edits(policy.state, node.current))
                if cause := loss_of_functions(claim, edits, self.effects_of(node, policy)):
                    yield from (Cut(node.node.name, each, cause) for each in self._by_resource.get(claim.resource, ()))

    def _breaks_on(self, node: PlannedNode) -> Iterator[Break]:
        attachments = [attachment for group in self._by_anchor.values() for attachment in group]
        if not (attachments or self._by_resource):
            return
        before, claims = self._before(node), self.sriov.claims(node.node)
        for policy in _written(node):
            felt = [effect.link for effect in self.effects_of(node, policy) if effect.is_felt]
            if policy.change and felt:
                riders = before.riding_on(felt, attachments)
                for claim in (claim for claim in claims if claim.nic in felt):
                    riders += self._by_resource.get(claim.resource, ())
                yield from (Break(node.node.name, attachment, policy.change) for attachment in riders)


def _written(node: PlannedNode) -> list[NodePolicy]:
    return [policy for policy in node.policies if policy.is_written]


def _scope(attachment: Attachment) -> str:
    """A pod can name an attachment of another namespace."""
    return attachment.namespace if attachment.is_primary else ""


def _fabric_selectors(cluster: Cluster) -> list[Json | None]:
    """Those of the peerings that EVPN networks are advertised over."""
    networks = [cudn for cudn in cluster.all(CUDN) if dig(cudn.spec, "network", "evpn")]
    return [
        advertisement.spec.get("frrConfigurationSelector")
        for advertisement in cluster.all(ADVERTISEMENT)
        if any(advertises(advertisement, cudn) for cudn in networks)
    ]


def _underlay_peers(peering: Resource) -> set[str]:
    return {frr.peer_of(neighbor) for router, neighbor in frr.neighbors(peering.spec) if not frr.vrf_of(router)}
