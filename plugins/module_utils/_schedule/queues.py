"""The steps of one node's queue, or of one shared policy. Changes of policies become writes of stored objects here."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .._layouts.bundles import bundle_of
from .._layouts.requests import ApiRequest, PolicyEdit, label_request
from .._layouts.uplink_labels import changed_label, is_labelling, label_to_remove
from .._objects.cluster import Cluster
from .._objects.compare import is_current, same_spec
from .._objects.resources import Resource
from .._objects.stages import STAGES
from .._plan.changes import CREATE, DELETE, RETRY, UPDATE, Change
from .._plan.floating import labelling
from .._readiness.policies import needs_new_generation, policy_blockers
from .footprints import Footprint, outdates_shared_policy
from .handovers import Handovers
from .steps import ApplyPolicy, DropPolicy, LabelNode, Step, Write, side_by_side

Turn = list[Change]  # changes that reach a node in one write


class StoredPolicies:
    """The policies and labels as they will be once the writes that are scheduled so far have been made."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._written: dict[str, dict[str, Resource]] = {}  # by stored object, then by policy
        self._removed_labels: set[tuple[str, str]] = set()

    def parts(self, model: Resource) -> dict[str, Resource]:
        """Return the policies that the model's stored object holds."""
        if model.object_key in self._written:
            return self._written[model.object_key]
        return {part.name: part for part in self._cluster.parts(model.object_key)}

    def write(self, edit: PolicyEdit, changes: Sequence[Change]) -> Write | None:
        """Return the write that the edit takes, if any, and note its result."""
        before = self.parts(edit.model)
        after = edit.applied_to(before)
        verb = self._verb(edit, before, after, changes)
        if verb is None:
            return None
        self._written[edit.model.object_key] = after
        makes_nodes_apply = verb == RETRY or (bool(after) and _active_specs_differ(before, after))
        request = ApiRequest(verb, edit.model, tuple(after.values()))
        return Write(request, tuple(changes), makes_nodes_apply=makes_nodes_apply)

    def _verb(
        self, edit: PolicyEdit, before: dict[str, Resource], after: dict[str, Resource], changes: Sequence[Change]
    ) -> str | None:
        if not before:
            return CREATE if after else None
        if not after:
            return DELETE
        if all(change.action == RETRY for change in changes):
            return RETRY
        if _differs(before, after):
            return UPDATE
        is_as_found = edit.model.object_key not in self._written
        return RETRY if is_as_found and any(map(self._needs_another_attempt, changes)) else None

    def _needs_another_attempt(self, change: Change) -> bool:
        stored = self._cluster.stored(change.resource)
        if stored is None:
            return False
        return needs_new_generation(stored, policy_blockers(stored, change.nodes, self._cluster), self._cluster)

    def remove_label(self, node: str, label: str) -> bool:
        """Return whether the node has the label until now."""
        has_it = node in self._cluster.nodes and label in self._cluster.nodes[node].labels
        is_first = (node, label) not in self._removed_labels
        self._removed_labels.add((node, label))
        return has_it and is_first


def _differs(before: dict[str, Resource], after: dict[str, Resource]) -> bool:
    if before.keys() != after.keys():
        return True
    for name, part in after.items():
        stored = before[name]
        if stored.is_edited or stored.is_inactive != part.is_inactive or not is_current(part, stored):
            return True
    return False


def _active_specs_differ(before: dict[str, Resource], after: dict[str, Resource]) -> bool:
    was = {name: part for name, part in before.items() if not part.is_inactive}
    now = {name: part for name, part in after.items() if not part.is_inactive}
    if was.keys() != now.keys():
        return True
    return any(was[name].is_edited or not same_spec(part, was[name]) for name, part in now.items())


@dataclass
class _ObjectWork:
    """The work of one stage on one stored object, and how much of it is scheduled."""

    model: Resource
    leaving: list[Change]
    to_come: set[str]  # policies whose final form is yet to be written
    inactive: set[str] = field(default_factory=set)  # policies that have left the spec, and are still in the record

    @classmethod
    def of(cls, changes: list[Change]) -> _ObjectWork:
        wanted = [change.wanted for change in changes if change.wanted]
        leaving = [change for change in changes if change.wanted is None]
        return cls(wanted[0] if wanted else changes[0].resource, leaving, {policy.name for policy in wanted})

    @property
    def leaving_names(self) -> frozenset[str]:
        return frozenset(change.resource.name for change in self.leaving)


class StageWrites:
    """Ask for the queues in their order. With `keeps_labels`, nodes lose their labels only in the final drops."""

    def __init__(self, work: Sequence[Change], stored: StoredPolicies, cluster: Cluster, keeps_labels: bool) -> None:
        self._stored = stored
        self._cluster = cluster
        by_object: dict[str, list[Change]] = {}
        for change in sorted(work, key=lambda change: bool(change.resource.stored_in)):
            if not is_labelling(change.resource):
                by_object.setdefault(change.resource.object_key, []).append(change)
        self._objects = {key: _ObjectWork.of(changes) for key, changes in by_object.items()}
        self._to_change = {change.resource.name for change in work if change.action in (UPDATE, DELETE)}
        self._has_bundles = any(bundle_of(change.resource) for change in work)
        self._sent: dict[str, Footprint] = defaultdict(Footprint)  # by node, in this stage so far
        self._handovers = Handovers(work)
        self._defers_labels = any(map(_changes_a_label, work)) and (keeps_labels or outdates_shared_policy(work))
        self._deferred: list[Step] = []

    def steps_of(self, queue: Sequence[Change]) -> list[Step]:
        """Stage by stage. Uplinks do not depend on each other, but host networks may."""
        steps: list[Step] = []
        for _stage, group in itertools.groupby(sorted(queue, key=_stage_order), key=_stage_order):
            changes = list(group)
            steps += self._uplinks(changes) if changes[0].network.has_uplinks else self._host_networks(changes)
        return steps

    def final_drops(self) -> list[Step]:
        if not self._deferred:
            return side_by_side(map(self._drop, self._objects.values()))
        hosts = [work for work in self._objects.values() if work.leaving and not work.leaving[0].network.has_uplinks]
        return [
            *side_by_side(map(self._drop, hosts)),
            *side_by_side([self._deferred]),
            *side_by_side(map(self._drop, self._objects.values())),
        ]

    def _host_networks(self, changes: list[Change]) -> Iterator[Step]:
        for turn in _host_turns(changes):
            yield from self._removal(turn)
            yield from self._final_form(turn)
            self._handovers.note(turn)

    def _uplinks(self, changes: list[Change]) -> Iterator[Step]:
        joining = [change for change in changes if is_labelling(change.resource)]
        policies = [change for change in changes if not is_labelling(change.resource)]
        # A node keeps its label until it is clean, because the label is the record that it has the uplink.
        leaving = [change for change in policies if label_to_remove(change.resource)]
        turns = _uplink_turns(policies)

        if (joining or leaving) and not self._defers_labels:
            yield from self._retire(self._handovers.completed(changes[0].resource.node))
        yield from side_by_side(map(self._removal, turns))
        # At the next change of a label, the shared policy would bring back what has just gone.
        yield from self._unlabel([change for change in leaving if change.removal])
        yield from self._drop_replaced(policies, joining)
        yield from side_by_side([self._label(joining), *map(self._final_form, turns)])
        yield from self._unlabel(leaving)

    def _work_on(self, turn: Turn) -> _ObjectWork:
        return self._objects[turn[0].resource.object_key]

    def _apply(self, turn: Turn, policies: Sequence[Resource | None], is_removal: bool = False) -> Step:
        work = self._work_on(turn)
        written = tuple(filter(None, policies))
        self._to_change.difference_update(policy.name for policy in written)
        for node in turn[0].nodes if self._has_bundles else ():
            self._sent[node].add(written)
        edit = PolicyEdit(work.model, written, frozenset(work.inactive | self._displaced(work)))
        return ApplyPolicy(edit, turn[0].nodes, self._stored.write(edit, turn), is_removal)

    def _displaced(self, work: _ObjectWork) -> set[str]:
        """Return the members that a bundle must omit until their write, as the node can no longer apply them."""
        if not bundle_of(work.model):
            return set()
        parts = self._stored.parts(work.model)
        waiting = {name: Footprint.of([parts[name]]) for name in self._to_change.intersection(parts)}
        sent = self._sent[work.model.node]
        displaced: set[str] = set()
        while more := {name for name in waiting.keys() - displaced if sent.displaces(waiting[name])}:
            displaced |= more
            sent = Footprint(deletes={link for name in more for link in waiting[name].declares})
        return displaced

    def _removal(self, turn: Turn) -> Iterator[Step]:
        if any(change.removal for change in turn):
            yield self._apply(turn, [change.first_write for change in turn], is_removal=True)

    def _final_form(self, turn: Turn) -> Iterator[Step]:
        """Yield the steps that write the final form.

        A policy that leaves a bundle only becomes inactive, and its record stays until everything is handed over.
        """
        work = self._work_on(turn)
        work.inactive.update(change.resource.name for change in turn if change.wanted is None)
        work.to_come.difference_update(change.resource.name for change in turn)
        others_stay = bool(self._stored.parts(work.model).keys() - work.leaving_names)
        if any(change.wanted for change in turn) or (others_stay and not work.to_come):
            yield self._apply(turn, [change.wanted for change in turn])

    def _drop_replaced(self, policies: list[Change], joining: list[Change]) -> Iterator[Step]:
        """Delete the replaced policies.

        A new label makes the node reapply every policy, including one that hands its interfaces to the shared policy.
        """
        networks = {change.network.identity for change in joining}
        deleted = [change for change in policies if not (change.wanted or change.removal)]
        yield from self._retire([change for change in deleted if change.network.identity in networks])

    def _retire(self, deleted: list[Change]) -> Iterator[Step]:
        """Put the policies out of force now, rather than at the end of the stage."""
        for turn in _uplink_turns(deleted):
            work = self._work_on(turn)
            work.inactive.update(change.resource.name for change in turn)
            if self._stored.parts(work.model).keys() - work.inactive:
                yield self._apply(turn, [])
            else:
                yield from self._drop(work)

    def _drop(self, work: _ObjectWork) -> Iterator[Step]:
        if work.leaving_names.isdisjoint(self._stored.parts(work.model)):
            return
        edit = PolicyEdit(work.model, dropped=work.leaving_names)
        if write := self._stored.write(edit, work.leaving):
            yield DropPolicy(edit, work.leaving[0].nodes, write)

    def _label(self, changes: list[Change]) -> Iterator[Step]:
        if changes:
            yield self._relabelling(changes, [changed_label(change.resource) for change in changes], joins=True)

    def _unlabel(self, changes: list[Change]) -> Iterator[Step]:
        labels = dict.fromkeys(label_to_remove(change.resource) for change in changes)
        present = [label for label in labels if self._stored.remove_label(changes[0].resource.node, label)]
        if present and self._defers_labels:
            self._deferred.append(self._relabelling(changes, present, joins=False))
        elif present:
            yield self._relabelling(changes, present, joins=False)

    def _relabelling(self, changes: list[Change], labels: list[str], joins: bool) -> LabelNode:
        node = changes[0].resource.node
        exposed = labelling(node, changes, self._cluster).to_rewrite
        rewrites = [Write(ApiRequest(RETRY, policy), (), makes_nodes_apply=True) for policy, _risks in exposed]
        return LabelNode(node, Write(label_request(node, labels, joins), tuple(changes)), tuple(rewrites), joins)


def _changes_a_label(change: Change) -> bool:
    return bool(changed_label(change.resource))


def _stage_order(change: Change) -> int:
    return STAGES.index(change.stage)


def _uplink_turns(changes: list[Change]) -> list[Turn]:
    turns: dict[str, Turn] = {}
    for change in sorted(changes, key=lambda change: change.resource.stored_in):
        turns.setdefault(change.resource.object_key, []).append(change)
    return list(turns.values())


def _host_turns(changes: list[Change]) -> Iterator[Turn]:
    """Neighbours in one bundle are written together, and the order is kept. Removals go apart if they can."""
    for _key, group in itertools.groupby(changes, key=lambda change: change.resource.object_key):
        neighbours = list(group)
        turns = [list(turn) for _goes, turn in itertools.groupby(neighbours, key=lambda change: change.wanted is None)]
        yield from turns if len(turns) == 1 or _can_be_written_separately(turns) else [neighbours]


def _can_be_written_separately(turns: list[Turn]) -> bool:
    """Return whether the members can be written separately.

    Each write restates the later members as they are stored.
    """
    sent = Footprint()
    for turn in turns:
        if sent.displaces(Footprint.of(change.stored for change in turn)):
            return False
        sent.add(change.first_write for change in turn)
    return True
