"""A snapshot's folder: which files it has of each kind, and whether they are all of that kind."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from ..._base.documents import Json, dicts_at, dig
from ..._base.findings import Finding, RunError
from ..._objects.resources import ENACTMENT, NODE, NODE_STATE, POLICY, ApiKind
from . import layout
from .documents import UnreadableError, load_yaml, objects_in

Item = TypeVar("Item")

_MISSHAPEN = (AttributeError, KeyError, TypeError, ValueError)
_WITH_NODE_STATES = (POLICY, ENACTMENT)


class Folder:
    def __init__(self, path: str) -> None:
        self._root = Path(path).expanduser().resolve()
        self._files: dict[ApiKind, list[Path]] = defaultdict(list)
        self._damaged: set[ApiKind] = set()
        self._served: set[tuple[str, str]] = set()  # by group and plural; empty if that is not known
        self.findings: dict[str, Finding] = {}  # by file
        if not self._root.is_dir():
            raise _unusable(f"{path} is not a folder")
        self._index: Json = {}
        self._walk()
        if not self._files[NODE]:
            raise _unusable(f"{path} has no Node")

    def is_served(self, kind: ApiKind) -> bool:
        """True unless the snapshot says otherwise."""
        if self._files[kind] or layout.group_of(kind) == "core":
            return True
        if self._served:
            return (layout.group_of(kind), kind.plural) in self._served
        return bool(self._index.get(layout.file_of(kind)) != layout.NOT_SERVED)

    def has_all(self, kind: ApiKind) -> bool:
        """Known once the kind has been read."""
        if kind in self._damaged:
            return False
        if self._index:
            return isinstance(self._index.get(layout.file_of(kind)), int)
        if kind in _WITH_NODE_STATES and self._has_no_policies():
            return True
        return bool(self._files[kind]) and kind not in layout.GATHERED_IN_PART

    def _has_no_policies(self) -> bool:
        """Return whether the cluster is known to have no policies.

        must-gather writes nothing for an empty kind. Node states show that the script for these kinds ran.
        """
        has_traces = any(self._files[kind] or kind in self._damaged for kind in _WITH_NODE_STATES)
        return bool(self._files[NODE_STATE]) and not has_traces

    def read(self, kind: ApiKind, reduce: Callable[[Json], Item]) -> list[Item]:
        """Read the objects of a kind one file or line at a time, each object once."""
        items: dict[tuple[str, str], Item] = {}
        for path in self._files[kind]:
            try:
                for raw in objects_in(path, kind):
                    key = (raw["metadata"].get("namespace", ""), raw["metadata"]["name"])
                    if key not in items:
                        items[key] = reduce(raw)
            except UnreadableError as error:
                self._pass_over(path, str(error), kind)
            except _MISSHAPEN:
                self._pass_over(path, f"its {kind.name} is malformed", kind)
        count = self._index.get(layout.file_of(kind))
        if isinstance(count, int) and len(items) < count and kind not in self._damaged:
            self._pass_over(self._root / layout.file_of(kind), f"it has {len(items)} of {count} objects", kind)
        return [items[key] for key in sorted(items)]

    def _walk(self) -> None:
        for path in self._paths():
            name = path.relative_to(self._root).as_posix()
            kind = layout.kind_at(name)
            if not (kind or name == layout.INDEX or path.name == layout.DISCOVERY or os.path.isdir(path)):
                continue
            if not Path(os.path.realpath(path)).is_relative_to(self._root):
                self._pass_over(
                    path, "it is a symlink that points out of the folder", kind or layout.kind_at(f"{name}/any.yaml")
                )
            elif path.is_file():
                self._take(path, kind)
            elif not path.is_dir():
                self._pass_over(path, "it is not a regular file", kind)

    def _paths(self) -> Iterator[Path]:
        """Files, and links to folders, which are not entered."""
        for folder, inner, names in os.walk(self._root, onerror=self._note_closed):
            inner.sort()
            links = [name for name in inner if Path(folder, name).is_symlink()]
            yield from (Path(folder, name) for name in [*sorted(names), *links])

    def _note_closed(self, error: OSError) -> None:
        self._pass_over(Path(error.filename), str(error.strerror), layout.kind_at(f"{error.filename}/any.yaml"))

    def _take(self, path: Path, kind: ApiKind | None) -> None:
        try:
            if kind:
                self._files[kind].append(path)
            elif path.name == layout.DISCOVERY:
                self._served |= _served_kinds(load_yaml(path))
            else:
                self._index = _read_index(path)
        except (UnreadableError, OSError) as error:
            self._pass_over(path, getattr(error, "strerror", None) or str(error), None)

    def _pass_over(self, path: Path, reason: str, kind: ApiKind | None) -> None:
        name = path.relative_to(self._root).as_posix()
        self.findings[name] = Finding("snapshot-file-unreadable", f"{name} in the snapshot was skipped: {reason}")
        if kind:
            self._damaged.add(kind)


def _unusable(problem: str) -> RunError:
    return RunError(Finding("snapshot-unusable", f"snapshot: {problem}"))


def _read_index(path: Path) -> Json:
    try:
        index = json.loads(path.read_bytes())
    except ValueError:
        raise UnreadableError("the file is truncated, or is not JSON") from None
    if dig(index, "version") != layout.VERSION or not isinstance(index.get("files"), dict):
        raise _unusable(f"{layout.INDEX} is not of version {layout.VERSION}")
    return dict(index["files"])


def _served_kinds(discovery: Json) -> set[tuple[str, str]]:
    if dig(discovery, "kind") != "APIGroupDiscoveryList":
        raise UnreadableError("the file is truncated, or contains no APIGroupDiscoveryList")
    return {
        (str(dig(group, "metadata", "name")), str(resource.get("resource")))
        for group in dicts_at(discovery, "items")
        for version in dicts_at(group, "versions")
        for resource in dicts_at(version, "resources")
    }
