"""The source that a module reads: the cluster, or a snapshot of it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._base.progress import Progress
from .._kube.client import Client, Transport
from .._kube.reader import ClusterReader
from .._kube.snapshot.client import SnapshotClient
from .._objects.resources import ApiKind

if TYPE_CHECKING:
    from .._kube.memory import Memory


class Source(NamedTuple):
    connect: Callable[[], Transport]
    snapshot: str | None
    memory: Memory | None = None  # for a process that makes many runs

    def open(self, progress: Progress, patience: float) -> Client:
        if self.snapshot:
            from .._kube.snapshot.folder import Folder

            return SnapshotClient(Folder(self.snapshot), progress)
        return Client(self.connect(), progress, patience)


def reader_of(client: Client, required: Collection[ApiKind], expressions: Collection[str] = ()) -> ClusterReader:
    if isinstance(client, SnapshotClient):
        from .._kube.snapshot.reader import SnapshotReader

        return SnapshotReader(client, required, expressions)
    return ClusterReader(client, required, expressions)


def check_snapshot_use(params: Json, only_looks: bool) -> None:
    if not params.get("snapshot"):
        return
    if params.get("mode", "apply") != "apply":
        raise needs_a_cluster(params["mode"])
    if not only_looks:
        raise needs_a_cluster("A run without --check")
    # Check mode never probes, so the variables of the real run can stay as they are.
    if params.get("probe") and "approved" not in params:
        raise needs_a_cluster("day2net_probe")


def needs_a_cluster(job: str) -> RunError:
    fix = "Unset day2net_snapshot. A snapshot works only for verify, export, fabric, and apply or remove with --check."
    return RunError(Finding("snapshot-unusable", f"{job} needs the live cluster, and cannot use a snapshot", fix))
