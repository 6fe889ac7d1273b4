"""Keeps each policy's record of what its nodes had before it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from .._base.documents import Json
from .._layouts.registry import layout_of
from .._nmstate.original import Predecessor, original_state
from .._nmstate.restore import with_unreported
from .._nmstate.rule import read_rules
from .._nmstate.state import NetState
from .._objects.cluster import Cluster
from .._objects.policy_copies import PolicyCopy
from .._objects.records import check_record, dropped_annotation, original_on, originals_annotation, read_originals
from .._objects.resources import OUR_PREFIX, POLICY, RECORD_ANNOTATIONS, Resource, desired_of
from .changes import KEEP, Change, Plan
from .shared_policies import reached_nodes


def keep_records(plan: Plan, cluster: Cluster) -> Plan:
    changes = plan.of_kind(POLICY)
    originals = _Originals(changes, cluster)
    writes = [change for change in changes if change.action != KEEP]
    findings = [finding for change in writes for finding in check_record(change.stored)]
    return plan.with_changes(filter(None, map(originals.recorded, changes))).with_findings(findings)


class _Originals:
    """Works out what the nodes had before each policy. Nothing is read until a policy is to be written."""

    def __init__(self, changes: list[Change], cluster: Cluster) -> None:
        self._planned = {change.resource.name for change in changes}
        self._cluster = cluster
        self._read: dict[str, dict[str, Json]] = {}

    def recorded(self, change: Change) -> Change | None:
        """Return the change with its records, if it has any. A write without them, such as a retry, deletes them."""
        wanted, stored = change.wanted, change.stored
        if wanted is None or not layout_of(wanted).writes_policy:
            return None
        if change.action == KEEP:
            annotations = stored.annotations if stored else {}
            records = {key: annotations[key] for key in RECORD_ANNOTATIONS if key in annotations}
        else:
            originals = {node: self._original(change, node) for node in self._cluster.targets(wanted)}
            records = {**originals_annotation(originals, wanted), **dropped_annotation(stored, wanted)}
        return replace(change, wanted=wanted.with_annotations(records)) if records else None

    def _original(self, change: Change, node: str) -> Json:
        predecessors = [
            Predecessor(desired_of(policy), original_on(node, self._records(policy))) for policy in self._ours[node]
        ]
        predecessors += [Predecessor(copy.state, copy.original) for copy in self._lost[node]]
        state = self._cluster.nodes[node].state or NetState()
        if read_rules(desired_of(change.wanted)):
            # A report has no rules. The node is known to have only the rules of others' policies.
            state = with_unreported(state, self._foreign[node])
        return original_state(desired_of(change.wanted), state, predecessors)

    def _records(self, policy: Resource) -> dict[str, Json]:
        if policy.name not in self._read:
            self._read[policy.name] = read_originals(policy)
        return self._read[policy.name]

    @cached_property
    def _ours(self) -> dict[str, list[Resource]]:
        """Our policies, by node. One that this run adopts counts, so that what it has made becomes ours with it."""
        found: dict[str, list[Resource]] = defaultdict(list)
        for policy in self._cluster.all(POLICY):
            if self._is_ours(policy):
                for node in reached_nodes(policy, self._cluster):
                    found[node].append(policy)
        return found

    @cached_property
    def _foreign(self) -> dict[str, list[Json]]:
        """By node, what others' policies declare."""
        found: dict[str, list[Json]] = defaultdict(list)
        for policy in self._cluster.all(POLICY):
            if not self._is_ours(policy):
                for node in self._cluster.targets(policy):
                    found[node].append(desired_of(policy))
        return found

    @cached_property
    def _lost(self) -> dict[str, list[PolicyCopy]]:
        """Return the records of policies that were deleted by hand, by node."""
        found: dict[str, list[PolicyCopy]] = defaultdict(list)
        for copy in self._cluster.lost:
            found[copy.node].append(copy)
        return found

    def _is_ours(self, policy: Resource) -> bool:
        is_marked = any(key.startswith(OUR_PREFIX) for key in (*policy.labels, *policy.annotations))
        return is_marked or policy.name in self._planned
