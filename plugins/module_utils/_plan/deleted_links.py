"""An uplink does not release an interface that a host network deletes before it: naming it would make it again."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from .._base.documents import dicts_at
from .._nmstate.state import read_desired
from .._objects.resources import POLICY, desired_of
from .._objects.stages import HOST_NETWORKS
from .changes import Change, Plan


def spare_deleted_links(plan: Plan) -> Plan:
    removals = [change for change in plan.of_kind(POLICY) if change.removal]
    deleted: dict[str, set[str]] = defaultdict(set)  # by node
    for change in removals:
        if change.stage == HOST_NETWORKS:
            for node in change.nodes:
                deleted[node].update(_deleted_by(change))
    uplinks = [change for change in removals if change.network.has_uplinks]
    # A network that is removed goes before any host network.
    edited = [change for change in uplinks if not change.network.absent]
    return plan.with_changes(_without_releasing(change, deleted) for change in edited)


def _deleted_by(change: Change) -> list[str]:
    return [link.name for link in read_desired(desired_of(change.removal)).links() if link.absent]


def _without_releasing(change: Change, deleted: dict[str, set[str]]) -> Change:
    staying = read_desired(desired_of(change.wanted)).interfaces
    spared = {name for node in change.nodes for name in deleted[node]} - staying.keys()
    state = desired_of(change.removal)
    entries = [entry for entry in dicts_at(state, "interfaces") if entry["name"] not in spared]
    if change.removal is None or entries == dicts_at(state, "interfaces"):
        return change
    spec = {**change.removal.spec, "desiredState": {**state, "interfaces": entries}}
    return replace(change, removal=replace(change.removal, spec=spec))
