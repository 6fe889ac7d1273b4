"""After a failure, what state each node is really in. A handler's word that it rolled back is not taken."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable

from .._base.findings import Finding, RunError
from .._nmstate.compare import differences
from .._nmstate.restore import earlier_state
from .._nmstate.state import NetState, read_desired
from .._objects.resources import HOSTNAME_LABEL, NODE_STATE, desired_of
from .._plan.changes import Change
from .._readiness.blockers import Blocker, Read
from .context import Context

_FAILED_ON_NODE = ("policy-failed", "dns-probe-failed")
_LONGEST_LOOK = 8.0


def _desired_states(changes: list[Change], node: str) -> list[NetState]:
    return [read_desired(desired_of(change.first_write)) for change in changes if node in change.nodes]


def remember(context: Context, changes: list[Change]) -> dict[str, NetState]:
    """Notes each node's state before a batch changes it."""
    nodes = context.cluster.nodes
    names = dict.fromkeys(name for change in changes for name in change.nodes if name in nodes)
    before = {name: state for name in names if (state := nodes[name].state)}
    touched = {name: context.earlier.setdefault(name, (state, []))[1] for name, state in before.items()}
    for change in changes:
        for name in touched.keys() & change.nodes:
            touched[name].append(change)
    return before


def previous_states(context: Context) -> dict[str, object]:
    """For each node that the run reached, a policy spec that brings back what it had."""
    return {
        name: {
            "nodeSelector": {HOSTNAME_LABEL: context.cluster.nodes[name].hostname},
            "desiredState": earlier_state(
                _desired_states(changes, name), state, [desired_of(each.stored) for each in changes]
            ),
        }
        for name, (state, changes) in context.earlier.items()
        if name in context.cluster.nodes
    }


def examine(
    context: Context, changes: list[Change], before: dict[str, NetState], errors: Iterable[Finding]
) -> list[Finding]:
    failed = sorted({error.node for error in errors if error.code in _FAILED_ON_NODE} & set(before))
    if not failed:
        return []
    earlier = {name: read_desired(earlier_state(_desired_states(changes, name), before[name])) for name in failed}

    def changed(name: str) -> list[str]:
        node = context.cluster.nodes.get(name)
        return [difference.text for difference in differences(earlier[name], node.state)] if node and node.state else []

    # The handler polls once a minute, and gives no sign of a poll that finds nothing new.
    deadline = context.progress.now() + min(_LONGEST_LOOK, context.waiter.grace / 3)

    def unseen() -> list[Blocker]:
        waiting = [name for name in failed if not changed(name)] if context.progress.now() < deadline else []
        finding = Finding("node-left-as-before", "")
        return [Blocker(f"a new report from {name}", finding, (Read(NODE_STATE, name),)) for name in waiting]

    with contextlib.suppress(RunError):  # the failure itself matters more than this look
        for name in failed:
            context.writer.ask_for_node_state(name)
    try:
        context.reader.refresh(Read(NODE_STATE, name) for name in failed)
        context.waiter.wait_for(unseen)
    except RunError:
        return []
    return [_verdict(name, changed(name)) for name in failed]


def _verdict(node: str, changed: list[str]) -> Finding:
    if changed:
        return Finding(
            "node-left-changed", "Read again, the node is not as it was", node=node, detail=", ".join(changed)
        )
    return Finding("node-left-as-before", "Read again, the node reports what it had before the change", node=node)
