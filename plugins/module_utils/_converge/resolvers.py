"""Stops a rollout whose new resolvers were applied only by a handler's own retry, which skips the DNS probe."""

from __future__ import annotations

from collections.abc import Collection

from .._base.findings import RunError
from .._checks.resolver_proof import ResolverProof, ResolverWrite
from .context import Context
from .hooks import Batch, BatchHook


class ResolverHook(BatchHook):
    def __init__(self, context: Context, accept: Collection[str]) -> None:
        self._context = context
        self._accept = accept
        self._writes: list[ResolverWrite] = []

    def before(self, batch: Batch) -> None:
        self._writes = list(ResolverProof(self._context.cluster).writes_at_risk(batch.changes))

    def after(self, batch: Batch) -> None:
        findings = list(ResolverProof(self._context.cluster).check(self._writes))
        if any(finding.blocks(self._accept) for finding in findings):
            raise RunError(*findings)
        self._context.findings += findings
