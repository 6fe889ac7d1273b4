"""The plan as a reviewer reads it."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence

from .._base.names import counted, join_names
from .._checks.impact import Impact
from .._networks.registry import KINDS
from .._objects.network import Identity
from .._objects.resources import PEERING, POD
from .._objects.workloads import Workload
from .._plan.changes import Change
from .._plan.floating import planned_risks
from .._plan.scoping import reach_of
from .._schedule.steps import Schedule
from .plan import arrival_lines, effect_lines
from .wording import Handover, describe

NOTHING = "Nothing changes."

_MOST_LINES = 40
_WIDTH = 160
_NODES_NAMED = 6
_BATCHES_NAMED = 6
_VARIABLES = {kind.label: kind.variable for kind in KINDS}


def summarise(schedule: Schedule, impact: Impact, rollback_lines: Sequence[str]) -> str:
    """Return the summary of a schedule that changes the cluster."""
    arrivals = [f"{line[0].upper()}{line[1:]}." for line in arrival_lines(schedule)]
    if not schedule.writes:
        return "\n".join(arrivals)
    sections = {
        "Changes": _changes(schedule),
        "Batches": _batches(schedule, impact),
        "Interfaces": _interfaces(schedule, impact),
        "Workloads": _workloads(schedule, impact),
        "New and deleted nodes": arrivals,
        "Skipped or deferred": _skipped(impact),
        "Rollback": list(rollback_lines),
    }
    lines = [_headline(schedule)]
    wrapped = {title: [part for line in own for part in _wrapped(line)] for title, own in sections.items() if own}
    for title, own in _cut(wrapped).items():
        lines += [f"{title}:", *(f"  {line}" for line in own)]
    return "\n".join(lines)


def _wrapped(line: str) -> list[str]:
    """Break a long line after a comma, so that no setting or name is split or lost."""
    indent = line[: len(line) - len(line.lstrip())]
    first, *items = " ".join(line.split()).split(", ")
    lines = [indent + first]
    for item in items:
        if len(lines[-1]) + len(item) < _WIDTH:
            lines[-1] += f", {item}"
        else:
            lines[-1] += ","
            lines.append(f"{indent}  {item}")
    return lines


def _cut(sections: dict[str, list[str]]) -> dict[str, list[str]]:
    """Shorten the longest sections until the summary fits."""
    room = _MOST_LINES - 1 - len(sections)
    most = next(most for most in range(room, 0, -1) if sum(min(len(own), most) for own in sections.values()) <= room)
    return {
        title: own if len(own) <= most else [*own[: most - 1], f"and {len(own) - most + 1} more lines; see the plan"]
        for title, own in sections.items()
    }


def _nodes(names: Collection[str]) -> str:
    return join_names(names, _NODES_NAMED)


def _headline(schedule: Schedule) -> str:
    networks = counted(len({change.network.identity for change in schedule.changes}), "network")
    nodes = counted(len({node for change in schedule.changes for node in change.nodes}), "node")
    return f"{counted(len(schedule.writes), 'write')} for {networks}, which change the interfaces of {nodes}."


def _changes(schedule: Schedule) -> list[str]:
    by_network: dict[Identity, list[Change]] = {}
    for change in schedule.changes:
        by_network.setdefault(change.network.identity, []).append(change)
    handover = Handover(schedule.plan)
    return [line for changes in by_network.values() for line in _network_lines(changes, handover)]


def _network_lines(changes: list[Change], handover: Handover) -> list[str]:
    """Return one network's lines. A line that is the same for several nodes appears once."""
    reached: dict[str, set[str]] = {}
    for change in changes:
        for line in describe(change, handover):
            reached.setdefault(line, set()).update([change.resource.node] if change.resource.node else change.nodes)
    groups: dict[frozenset[str], list[str]] = {}
    for line, nodes in reached.items():
        groups.setdefault(frozenset(nodes), []).append(line)
    network = changes[0].network
    title = f"{_VARIABLES.get(network.kind, network.kind)} {network.name}{' (removed)' if network.absent else ''}"
    lines = []
    for names, own in groups.items():
        lines += [f"{title}, on {_nodes(names)}" if names else title, *(f"  {line}" for line in own)]
    return lines


def _batches(schedule: Schedule, impact: Impact) -> list[str]:
    lines = []
    of_nodes = [batch for batch in schedule.batches if batch.number]
    for title, stage in itertools.groupby(of_nodes, lambda batch: batch.stage):
        own = list(stage)
        named = own if len(own) <= _BATCHES_NAMED else own[: _BATCHES_NAMED - 1]
        lines += [f"{title} {number}: {_nodes(batch.nodes)}" for number, batch in enumerate(named, start=1)]
        if rest := own[len(named) :]:
            largest = counted(max(len(batch.nodes) for batch in rest), "node")
            lines.append(f"{title} {len(named) + 1} to {len(own)}: up to {largest} each")
    peerings = [change for change in impact.plan.writes() if change.resource.kind == PEERING]
    if reached := {name for change in peerings for name in reach_of(change, impact.cluster)}:
        lines.append(f"Peering, at once: {_nodes(reached)}")
    return lines


def _interfaces(schedule: Schedule, impact: Impact) -> list[str]:
    risks = planned_risks(impact.plan, impact.cluster)
    lines = [f"{risk.interface} on {risk.node} loses {risk.address}, or keeps it permanently" for risk in risks]
    lines += effect_lines(schedule.changes, impact.effects)
    rewritten = [write.request.model for write in schedule.writes if not write.changes]
    rewrites = [
        f"{policy.node} first gets {policy.name} again, without the interfaces that have a floating address"
        for policy in rewritten
    ]
    return [*(lines or ["No existing interface is reactivated or taken down."]), *rewrites]


def _workloads(schedule: Schedule, impact: Impact) -> list[str]:
    if POD in impact.cluster.forbidden_kinds:
        return ["The affected workloads are not known, because pods could not be listed."]
    drained = list(filter(impact.affected_workloads, schedule.drained))
    lines = [f"Drained first: {_nodes(drained)}"] if drained else []
    lines += [f"{effect}: {_names(found)}" for effect, found in _workloads_by_effect(impact, drained).items() if found]
    if dependents := [dependent for change in impact.plan.writes() for dependent in change.dependents]:
        lines.append(f"Dependents of the interfaces that change: {join_names(dependents)}")
    if sessions := impact.plan.reset_sessions:
        lines.append(f"Restarted: {counted(len(set(sessions)), 'BGP session')}")
    return lines or ["No workload was found on the interfaces that change."]


def _workloads_by_effect(impact: Impact, drained: Collection[str]) -> dict[str, set[Workload]]:
    cut = {user for lost in impact.cuts for user in impact.cluster.users(lost.attachment, lost.node)}
    affected = {user for node in impact.affected_attachments for user in impact.affected_workloads(node)}
    moved = {user for user in affected if user.node in drained and not user.stays_in_drain}
    return {"Moved": moved, "Cut off": cut - moved, "Interrupted": affected - cut - moved}


def _names(workloads: Collection[Workload]) -> str:
    return join_names(
        (
            f"{'VM' if workload.vm else 'pod'} {workload.namespace}/{workload.vm or workload.pod}"
            for workload in workloads
        ),
        4,
    )


def _skipped(impact: Impact) -> list[str]:
    nodes = impact.cluster.skipped_nodes()
    deferred = [change for change in impact.plan.deferred if change.resource.node not in nodes]
    waiting = [f"a {change.resource.kind.name} of {change.network.name}" for change in deferred]
    return [
        *([_nodes(nodes)] if nodes else []),
        *([f"Deferred to a later run: {join_names(waiting, 3)}"] if waiting else []),
    ]
