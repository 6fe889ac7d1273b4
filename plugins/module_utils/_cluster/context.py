"""What the stages of one run share."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._model.cluster import Cluster
from .._model.netstate import NetState
from .._model.resources import Json
from .._plan.changes import Change
from .._report.findings import Finding
from .progress import Progress
from .reader import ClusterReader
from .waiting import Waiter
from .writer import Writer


@dataclass
class Context:
    params: Json
    reader: ClusterReader
    writer: Writer
    waiter: Waiter
    progress: Progress
    findings: list[Finding] = field(default_factory=list)  # warnings that arise on the way
    # For each node that has been reached: its state before, and the changes made since.
    earlier: dict[str, tuple[NetState, list[Change]]] = field(default_factory=dict)

    @property
    def cluster(self) -> Cluster:
        return self.reader.cluster
