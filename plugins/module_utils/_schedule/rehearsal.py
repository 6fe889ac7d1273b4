"""Plays a schedule through on a model of each node's interfaces, and refuses an order that cannot work."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._base.findings import Finding
from .._base.names import join_names
from .._nmstate.interface_model import InterfaceModel
from .._nmstate.ordering import needs_of
from .._nmstate.state import NetState
from .._objects.cluster import Cluster
from .._objects.network import Identity
from .._objects.resources import POLICY
from .._plan.changes import Change
from .footprints import state_of
from .sizes import split
from .steps import ApplyPolicy, Batch, LabelNode, Schedule, Step, flattened


class _Delivery(NamedTuple):
    """The state that a node is given in one write."""

    moment: int  # all that has one moment reaches its nodes before anything of the next reaches any
    networks: tuple[str, ...]
    states: list[NetState]  # with the rest of a bundle


class _Outage(NamedTuple):
    node: str
    network: str
    causes: tuple[str, ...]


class _Kept(NamedTuple):
    """A network that a node has both before and after the run."""

    name: str
    before: list[NetState]
    after: list[NetState]


class Rehearsal:
    def __init__(self, schedule: Schedule, cluster: Cluster) -> None:
        self._schedule = schedule
        self._deliveries = _by_node(schedule.batches)
        self._states = {node: state for node in self._deliveries if (state := cluster.nodes[node].state)}

    def check_parents(self) -> Iterator[Finding]:
        for node, state in self._states.items():
            yield from _missing_parents(node, state, self._deliveries[node])

    def check_outages(self) -> Iterator[Finding]:
        """Check that no outage exceeds a batch.

        A node whose writes all happen together has its networks again when its batch ends.
        """
        spread = {node for node in self._states if self._deliveries[node][0].moment < self._deliveries[node][-1].moment}
        batches = split(list(self._deliveries), self._schedule.controls.batch)
        largest_batch = max(map(len, batches), default=0)
        if len(spread) <= largest_batch:
            return
        kept = _kept_networks(self._schedule.plan.of_kind(POLICY))
        outages: dict[int, list[_Outage]] = defaultdict(list)  # by moment
        for node in sorted(spread):
            for moment, outage in _outages(node, self._states[node], self._deliveries[node], kept[node]):
                outages[moment].append(outage)
        worst = max(outages.values(), key=lambda at_once: len(_nodes_of(at_once)), default=[])
        if len(_nodes_of(worst)) > largest_batch:
            yield from _refusals(worst, largest_batch)


def _by_node(batches: Iterable[Batch]) -> dict[str, list[_Delivery]]:
    deliveries = defaultdict(list)
    moment = 0
    for batch in batches:
        moment += 1
        for step in flattened(batch.steps):
            if isinstance(step, ApplyPolicy) and not step.edit.model.node:
                moment += 1  # a shared policy reaches all its nodes before the next write
            for nodes, delivery in _deliveries(step, moment):
                for node in nodes:
                    deliveries[node].append(delivery)
    return deliveries


def _deliveries(step: Step, moment: int) -> Iterator[tuple[tuple[str, ...], _Delivery]]:
    if isinstance(step, ApplyPolicy) and step.write and step.write.makes_nodes_apply:
        states = [state_of(part) for part in step.write.request.parts if not part.is_inactive]
        yield step.nodes, _Delivery(moment, tuple(change.network.name for change in step.write.changes), states)
    elif isinstance(step, LabelNode) and step.joins:
        for change in step.write.changes:
            yield change.nodes, _Delivery(moment, (change.network.name,), [state_of(change.wanted)])


def _missing_parents(node: str, state: NetState, deliveries: list[_Delivery]) -> Iterator[Finding]:
    """Check for missing parent interfaces among those that the run creates or deletes.

    The plan's checks have covered the others.
    """
    if len(deliveries) == 1 and len(deliveries[0].states) == 1:
        return
    model = InterfaceModel(state)
    missing: list[tuple[str, _Delivery]] = []
    for delivery in deliveries:
        model.apply(delivery.states)
        needed = {name for sent in delivery.states for name in needs_of(sent)}
        missing += [(name, delivery) for name in sorted(needed) if not model.has(name)]
    for name, delivery in missing:
        if name in model.made_or_deleted:
            networks = join_names(delivery.networks)
            message = f"The policy of {networks} would be applied at a time when the node has no {name}"
            yield Finding("parent-not-there", message, node=node)


def _kept_networks(changes: Iterable[Change]) -> dict[str, list[_Kept]]:
    """Return them by node."""
    found: dict[tuple[str, Identity], _Kept] = {}
    for change in changes:
        for node in change.nodes:
            network = found.setdefault((node, change.network.identity), _Kept(change.network.name, [], []))
            if change.stored:
                network.before.append(state_of(change.stored))
            if change.wanted:
                network.after.append(state_of(change.wanted))
    kept = defaultdict(list)
    for (node, _identity), network in found.items():
        if network.before and network.after:
            kept[node].append(network)
    return kept


def _outages(
    node: str, state: NetState, deliveries: list[_Delivery], kept: list[_Kept]
) -> Iterator[tuple[int, _Outage]]:
    """Yield each network that the node is without from one of its moments to the next, with each moment between."""
    model = InterfaceModel(state)
    working = [network for network in kept if model.carries(network.before)]
    causes: dict[str, tuple[str, ...]] = {}
    since_last: list[str] = []
    for delivery, following in zip(deliveries, deliveries[1:]) if working else ():
        model.apply(delivery.states)
        since_last += delivery.networks
        if delivery.moment == following.moment:
            continue
        for network in working:
            if not (model.carries(network.before) or model.carries(network.after)):
                outage = _Outage(node, network.name, causes.setdefault(network.name, tuple(since_last)))
                yield from ((moment, outage) for moment in range(delivery.moment, following.moment))
        since_last = []


def _nodes_of(outages: list[_Outage]) -> list[str]:
    return list(dict.fromkeys(outage.node for outage in outages))


def _refusals(outages: list[_Outage], largest_batch: int) -> Iterator[Finding]:
    nodes = _nodes_of(outages)
    networks = join_names(sorted({outage.network for outage in outages}))
    causes = join_names(sorted({cause for outage in outages for cause in outage.causes}))
    message = (
        f"{len(nodes)} nodes would be without {networks} at the same time, and a batch has at most {largest_batch}. "
        f"The change of {causes} interrupts it, and a shared policy cannot be rolled out node by node together with "
        "another policy"
    )
    return (Finding("outage-exceeds-batch", message, node=node) for node in nodes)
