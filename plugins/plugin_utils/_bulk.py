"""Keeps what Ansible carries small. It copies each mapping and text of a task's result many times over."""

from __future__ import annotations

import json

from ..module_utils._base.documents import Json, unknown_keys

_PACKED = "packed"
# These grow with the nodes and networks. Only this collection's plugins read them, never a role's YAML.
_LARGE_KEYS = ("networks", "plan", "schedule", "health", "layouts", "previous_state")


def packed(result: Json) -> Json:
    """Return the result of a role's task with its large parts as one text, for the role's later tasks."""
    large = {key: result[key] for key in _LARGE_KEYS if key in result}
    if not large:
        return result
    return {**unknown_keys(result, large), _PACKED: json.dumps(large, separators=(",", ":"))}


def unpacked(result: Json) -> Json:
    if _PACKED not in result:
        return result
    return {**unknown_keys(result, [_PACKED]), **json.loads(result[_PACKED])}
