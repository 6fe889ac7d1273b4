"""The controls around one node's conversion: whether the node is skipped, and the hooks before and after it."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from ..._base.documents import Json
from ..._base.findings import Finding, RunError
from ..._checks.scope import check_scope, check_skipped_labels
from ..._objects.scope import Scope
from ..._schedule.controls import AFTER, BEFORE
from .cluster_side import ClusterSide

STAGE = "Primary bond"


class Turn:
    def __init__(self, cluster: ClusterSide, scope: Scope, files: Mapping[str, str]) -> None:
        self._cluster = cluster
        self._scope = scope
        self._files = files

    def is_skipped(self, accept: Collection[str]) -> bool:
        """By the cluster alone, for a node that is skipped may not answer."""
        if self._scope.is_whole:
            return False
        nodes = {member.node.name: member.node for member in self._cluster.members()}
        findings = [*check_scope(self._scope, nodes), *check_skipped_labels(self._scope, nodes)]
        if problems := [finding for finding in findings if finding.blocks(accept)]:
            raise RunError(*problems)
        return self._scope.skips(self._cluster.name, self._cluster.member().node.labels)

    def hooks_due(self, checked: Json, number: int, total: int) -> Json:
        """Return the hooks that are due.

        A node on trial has had its first hook, and its guard would not wait for another.
        """
        due = {
            BEFORE: bool(checked.get("paths")),
            AFTER: AFTER in self._files and (checked["work"] or self._cluster.member().awaits_hook),
        }
        batch = {"stage": STAGE, "number": number, "total": total, "nodes": [self._cluster.name], "reverting": False}
        return {hook: {"file": file, "batch": batch} for hook, file in self._files.items() if due[hook]}

    def start(self, failed_task: str | None) -> bool:
        """Start the node's batch.

        The mark outlasts a killed run or a failed hook, so that the next run starts with the hook.
        """
        _judge(BEFORE, failed_task)
        return AFTER in self._files and self._cluster.mark_hook(is_due=True)

    def finish(self, failed_task: str | None) -> bool:
        _judge(AFTER, failed_task)
        return self._cluster.mark_hook(is_due=False)


def _judge(hook: str, failed_task: str | None) -> None:
    if failed_task:
        raise RunError(Finding("hook-failed", f"{hook} failed at the task: {failed_task}"))
