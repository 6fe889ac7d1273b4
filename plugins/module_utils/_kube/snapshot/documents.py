"""The objects in a file that someone else wrote. Nothing in it is evaluated."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..._base.documents import Json, dig
from ..._objects.resources import NODE_STATE, ApiKind

_CUT_OFF = "the file is truncated"


class UnreadableError(Exception):
    """Says why, and never quotes the file."""


def objects_in(path: Path, kind: ApiKind) -> Iterator[Json]:
    try:
        documents = _lines_of(path) if path.suffix == ".jsonl" else _items_of(load_yaml(path))
        for document in documents:
            yield _checked(document, kind)
    except OSError as error:
        raise UnreadableError(str(error.strerror)) from None


def _lines_of(path: Path) -> Iterator[Any]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                yield from [json.loads(line)] if line.strip() else []
            except (ValueError, RecursionError):
                raise UnreadableError(f"line {number} is truncated, or is not JSON") from None


def load_yaml(path: Path) -> Any:
    import yaml

    content = path.read_bytes()
    # YAML that stops in the middle of a line is often still YAML.
    if not content.endswith((b"\n", b"}")):
        raise UnreadableError(_CUT_OFF)
    try:
        document = yaml.load(content, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        _check_size(document, len(content))
        return json.loads(json.dumps(document, default=str))
    except (yaml.YAMLError, TypeError, ValueError, RecursionError):
        raise UnreadableError("the file is truncated, or is not plain YAML") from None


def _check_size(document: Any, size: int) -> None:
    """Aliases can make a few lines stand for more than fits in memory."""
    pending = [document]
    for _step in range(10 * size):
        if not pending:
            return
        value = pending.pop()
        if isinstance(value, (dict, list)):
            pending.extend(value.values() if isinstance(value, dict) else value)
    raise UnreadableError("its YAML aliases expand too far")


def _items_of(document: Any) -> list[Any]:
    """Return the items of a list document. oc sorts the keys, so a list says that it is one only after its items."""
    if not (isinstance(document, dict) and "items" in document):
        return [document]
    if not str(document.get("kind")).endswith("List") or not isinstance(document["items"] or [], list):
        raise UnreadableError(_CUT_OFF)
    return list(document["items"] or [])


def _checked(document: Any, kind: ApiKind) -> Json:
    """Return the document once it is checked. The items of a list may leave their kind out."""
    is_object = isinstance(dig(document, "metadata", "name"), str)
    if not is_object or document.get("kind", kind.name) != kind.name:
        raise UnreadableError(f"the file is truncated, or contains no {kind.name}")
    if not _is_well_formed(document):
        raise UnreadableError(f"its {kind.name} is malformed")
    if kind == NODE_STATE and list(document.get("status") or ()) == ["currentState"]:
        raise UnreadableError(_CUT_OFF)  # the handler's version and the time come after the state
    return dict(document)


def _is_well_formed(document: Json) -> bool:
    """Return whether the document has the form that an API server would enforce and the engine relies on."""
    metadata = document["metadata"]
    texts = [metadata.get("labels"), metadata.get("annotations")]
    mappings = [*texts, document.get("spec"), document.get("status"), dig(document, "spec", "nodeSelector")]
    conditions = dig(document, "status", "conditions") or []
    return (
        all(isinstance(part or {}, dict) for part in mappings)
        and all(isinstance(value, str) for part in texts for value in (part or {}).values())
        and isinstance(metadata.get("namespace", ""), str)
        and isinstance(conditions, list)
        and all(isinstance(condition, dict) for condition in conditions)
    )
