"""A client that reads a snapshot, and can reach no cluster."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ..._base.documents import Json, dig
from ..._base.masking import masked
from ..._base.progress import Progress
from ..._objects.resources import NODE_STATE, SECRET, ApiKind
from ..client import ApiError, Client

if TYPE_CHECKING:
    from .folder import Folder

Item = TypeVar("Item")


class _NoCluster:
    def __call__(self, *request: Any, **named: Any) -> NoReturn:
        raise ApiError(405, "a snapshot can only be read", "reach the cluster")

    stream = follow = __call__


class SnapshotClient(Client):
    def __init__(self, folder: Folder, progress: Progress) -> None:
        super().__init__(_NoCluster(), progress, 0)
        self.folder = folder
        self.asked: set[ApiKind] = set()

    def with_patience(self, patience: float) -> Client:
        return self

    def get(self, kind: ApiKind, name: str, namespace: str = "") -> Json | None:
        if kind == SECRET:
            raise ApiError(403, "User of a snapshot cannot get a Secret", "read a Secret")
        found = self.list(kind, dict, namespace) if self.folder.is_served(kind) else []
        return next((raw for raw in found if raw["metadata"]["name"] == name), None)

    def list(
        self,
        kind: ApiKind,
        reduce: Callable[[Json], Item],
        namespace: str = "",
        selector: str = "",
        fields: str = "",
        page: int = 500,
    ) -> list[Item]:
        if kind == SECRET:
            return []
        if not self.folder.is_served(kind):
            raise ApiError(404, "the cluster did not serve it", f"read {kind.plural}")
        self.asked.add(kind)

        def take(raw: Json) -> list[Item]:
            if not _is_asked_for(raw, namespace, selector, fields):
                return []
            # Redact the object as our own snapshots are, so that specs compare alike. A node's state hides its secrets
            # itself.
            return [reduce(raw if kind == NODE_STATE else masked(raw))]

        return [item for taken in self.folder.read(kind, take) for item in taken]


def _is_asked_for(raw: Json, namespace: str, selector: str, fields: str) -> bool:
    """Return whether the object matches the selectors.

    A first reading selects only by one label, or by a pod's node.
    """
    key, _sign, value = selector.partition("=")
    node = fields.partition("spec.nodeName=")[2]
    return (
        namespace in ("", raw["metadata"].get("namespace"))
        and (not selector or dig(raw, "metadata", "labels", key) == value)
        and node in ("", dig(raw, "spec", "nodeName"))
    )
