"""Keeps each policy's record of what its nodes had before it."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from .._base.documents import Json
from .._nmstate.original import Predecessor, original_state
from .._nmstate.state import NetState
from .._objects.cluster import Cluster
from .._objects.records import check_record, dropped_annotation, original_on, originals_annotation, read_originals
from .._objects.resources import OUR_PREFIX, POLICY, RECORD_ANNOTATIONS, Resource, desired_of
from .changes import KEEP, Change, Plan
from .shared_policies import reached_nodes


def keep_records(plan: Plan, cluster: Cluster) -> None:
    changes = plan.of_kind(POLICY)
    originals = _Originals(changes, cluster)
    for change in changes:
        originals.note(change)
        if change.action != KEEP:
            plan.findings += check_record(change.stored)


class _Originals:
    """Nothing is read until a policy is to be written."""

    def __init__(self, changes: list[Change], cluster: Cluster) -> None:
        self._planned = {change.resource.name for change in changes}
        self._cluster = cluster
        self._read: dict[str, dict[str, Json]] = {}

    def note(self, change: Change) -> None:
        """Puts the records on the wanted policy. A write without them, such as a retry, would delete them."""
        wanted, stored = change.wanted, change.stored
        if wanted is None or wanted.is_admission:
            return
        if change.action == KEEP:
            held = stored.annotations if stored else {}
            records = {key: held[key] for key in RECORD_ANNOTATIONS if key in held}
        else:
            originals = {node: self._original(change, node) for node in self._cluster.targets(wanted)}
            records = {**originals_annotation(originals, wanted), **dropped_annotation(stored, wanted)}
        wanted.annotations = {**wanted.annotations, **records}

    def _original(self, change: Change, node: str) -> Json:
        predecessors = [
            Predecessor(desired_of(policy), original_on(node, self._records(policy))) for policy in self._ours[node]
        ]
        state = self._cluster.nodes[node].state or NetState()
        return original_state(desired_of(change.wanted), state, predecessors)

    def _records(self, policy: Resource) -> dict[str, Json]:
        if policy.name not in self._read:
            self._read[policy.name] = read_originals(policy)
        return self._read[policy.name]

    @cached_property
    def _ours(self) -> dict[str, list[Resource]]:
        """By node. A policy that this run adopts counts, so what it has made becomes ours with it."""
        found: dict[str, list[Resource]] = defaultdict(list)
        for policy in self._cluster.all(POLICY):
            is_marked = any(key.startswith(OUR_PREFIX) for key in (*policy.labels, *policy.annotations))
            if is_marked or policy.name in self._planned:
                for node in reached_nodes(policy, self._cluster):
                    found[node].append(policy)
        return found
