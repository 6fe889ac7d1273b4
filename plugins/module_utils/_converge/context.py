"""The state that the stages of one run share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from .._base.findings import Finding, RunError
from .._base.progress import Progress
from .._kube.reader import ClusterReader
from .._kube.writer import Writer
from .._nmstate.state import NetState
from .._objects.cluster import Cluster
from .._plan.changes import Change
from .options import RolloutOptions
from .waiting import Waiter


@dataclass
class Context:
    options: RolloutOptions
    reader: ClusterReader
    writer: Writer
    waiter: Waiter
    progress: Progress
    findings: list[Finding] = field(default_factory=list)  # warnings that arise during the run
    # For each node that has been reached: its state before, and the changes made since.
    earlier: dict[str, tuple[NetState, list[Change]]] = field(default_factory=dict)

    @property
    def cluster(self) -> Cluster:
        return self.reader.cluster

    def require(self, findings: Iterable[Finding]) -> None:
        """Stop the run for the findings that are not accepted, and note the others."""
        found = list(findings)
        if errors := [finding for finding in found if finding.blocks(self.options.accept)]:
            raise RunError(*errors)
        self.findings += found

    @property
    def is_fresh(self) -> bool:
        """Return whether nothing was written or awaited, so that the first reading of the cluster still holds."""
        return not (self.writer.changed or self.waiter.has_waited)
