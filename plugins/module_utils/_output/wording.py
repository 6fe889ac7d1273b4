"""What one write changes, in the variables' words. Nodes that differ only in their address get the same text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from .._objects import resources as kinds
from .._objects.resources import NO_UPLINK_LABEL, ApiKind
from .._plan.changes import CREATE, DELETE, RETRY, Change, Plan
from .._plan.differences import edits, selector_edits, shown
from .._plan.settings import PER_NODE, Settings, Things, things_of

_VERBS = {CREATE: "adds", DELETE: "removes"}


class Handover:
    """What one object of a plan gives up and another takes on, as in an adoption, neither goes nor comes."""

    def __init__(self, plan: Plan) -> None:
        self._going: dict[tuple[ApiKind, str], Things] = defaultdict(dict)  # by kind and node
        self._coming: dict[tuple[ApiKind, str], Things] = defaultdict(dict)
        changes = [change for change in plan.writes() if change.resource.kind in (kinds.POLICY, kinds.PEERING)]
        if all(change.wanted for change in changes) or not any(change.wanted for change in changes):
            return
        for change in changes:
            side, things = self._coming if change.wanted else self._going, things_of(change.resource)
            for place in _places(change):
                side[place].update(things)

    def before_and_after(self, change: Change) -> tuple[Things, Things]:
        before, after = things_of(change.stored), things_of(change.wanted)
        if change.wanted is None:
            return before, _common(before, [self._coming.get(place, {}) for place in _places(change)], before)
        going = [self._going.get(place, {}) for place in _places(change)]
        return {**_common(after, going, going[0]), **before}, after


def _places(change: Change) -> list[tuple[ApiKind, str]]:
    """Return where a handover can happen. A peer is known only by its address, so it stays within its network."""
    if change.resource.kind != kinds.POLICY:
        return [(change.resource.kind, change.network.name)]
    return [(kinds.POLICY, node) for node in change.nodes or [change.resource.node]]


def _common(names: Things, everywhere: list[Things], source: Things) -> Things:
    return {name: source[name] for name in names if all(name in things for things in everywhere)}


def describe(change: Change, handover: Handover) -> list[str]:
    if change.action == RETRY:
        return ["reapplies the same settings"]
    if NO_UPLINK_LABEL in change.resource.labels:
        return [f"{_VERBS.get(change.action, 'updates')} the fallback peering for nodes that have no uplink"]
    before, after = handover.before_and_after(change)
    lines = [f"removes {name}" for name in before if name not in after]
    for name, settings in after.items():
        if name not in before:
            lines.append(_addition(name, settings))
        elif edited := list(_edits(before[name], settings)):
            lines.append(f"{name}: {', '.join(edited)}")
    if change.stored and change.wanted:
        lines += [f"{edit.key} {edit.before} -> {edit.after}" for edit in selector_edits(change.stored, change.wanted)]
    if change.recreate:
        lines.append(f"briefly deletes its {change.resource.kind.name}")
    return lines or [f"{change.action}s a {change.resource.kind.name}"]


def _addition(name: str, settings: Settings) -> str:
    listed = ", ".join(f"{key} {shown(key, text)}" for key, text in settings.items() if not key.endswith(PER_NODE))
    return f"adds {name}: {listed}" if listed else f"adds {name}"


def _edits(before: Settings, after: Settings) -> Iterator[str]:
    for edit in edits(before, after):
        if not edit.key.endswith(PER_NODE):
            yield f"{edit.key} {edit.before} -> {edit.after}"
        elif before.get(family := edit.key.removesuffix(PER_NODE)) == after.get(family):
            yield f"another {edit.key}"
