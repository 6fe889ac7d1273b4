"""The order of the writes in one node's queue."""

from __future__ import annotations

import itertools
from collections import defaultdict

from .._layouts.bundles import bundle_of
from .._layouts.uplink_labels import changed_label, is_labelling
from .._objects.stages import STAGES
from .._plan.bundling import turns
from .._plan.changes import Change
from .admission import Admissions
from .bundle_rollout import BundleRollout
from .context import Context
from .rollout import Rollout
from .waiting import Task
from .write_slots import WriteSlots


class Rollouts:
    """One for each stored object that a stage works on."""

    def __init__(self, context: Context, work: list[Change]) -> None:
        self._context = context
        slots, now = WriteSlots(), context.progress.now()
        self._policies: dict[int, Rollout] = {}
        members: dict[str, list[Change]] = defaultdict(list)
        for change in work:
            if bundle_of(change.resource):
                members[bundle_of(change.resource)].append(change)
            elif not is_labelling(change.resource):
                self._policies[id(change)] = Rollout(context, change, slots, now)
        self._bundles = {name: BundleRollout(context, own, slots, now) for name, own in members.items()}
        self._admissions = Admissions(context, slots)

    def all(self) -> list[Rollout]:
        return [*self._policies.values(), *self._bundles.values()]

    def apply(self, queue: list[Change]) -> Task:
        """Stage by stage. Uplinks do not depend on each other; host networks may."""
        for _stage, group in itertools.groupby(sorted(queue, key=_stage_order), key=_stage_order):
            changes = list(group)
            yield from (self._side_by_side if changes[0].network.has_uplinks else self._in_turn)(changes)

    def _in_turn(self, changes: list[Change]) -> Task:
        for rollout in map(self._rollout_of, turns(changes)):
            yield from rollout.undo()
            yield from rollout.settle()

    def _side_by_side(self, changes: list[Change]) -> Task:
        waiter = self._context.waiter
        joining = [change for change in changes if is_labelling(change.resource)]
        policies = [change for change in changes if not is_labelling(change.resource)]
        leaving = [change for change in policies if changed_label(change.resource)]
        rollouts = list(map(self._rollout_of, turns(policies)))
        yield from waiter.together(rollout.undo() for rollout in rollouts)
        if waiter.halted:
            return  # a node keeps its gate until it is clean, since the gate is the record of it
        # At the next change of a label, the shared policy would bring back what has just gone.
        yield from self._admissions.dismiss([change for change in leaving if change.removal])
        yield from self._give_way(policies, joining)
        yield from waiter.together([self._admissions.admit(joining), *(rollout.settle() for rollout in rollouts)])
        if not waiter.halted:
            yield from self._admissions.dismiss(leaving)

    def _give_way(self, policies: list[Change], joining: list[Change]) -> Task:
        """A new label has the node apply every policy again, also one that hands its links to the shared policy."""
        networks = {change.network.identity for change in joining}
        going = [change for change in policies if not (change.wanted or change.removal)]
        for turn in turns([change for change in going if change.network.identity in networks]):
            bundle = self._bundles.get(bundle_of(turn[0].resource))
            yield from bundle.withdraw(turn) if bundle else self._rollout_of(turn).delete()

    def _rollout_of(self, turn: list[Change]) -> Rollout:
        bundle = bundle_of(turn[0].resource)
        return self._bundles[bundle].turn(turn) if bundle else self._policies[id(turn[0])]


def _stage_order(change: Change) -> int:
    return STAGES.index(change.stage)
