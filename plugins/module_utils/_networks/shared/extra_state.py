"""A user's own nmstate state, merged over a compiled one."""

from __future__ import annotations

import copy
from typing import Any

from ..._base.documents import Json, dicts_at
from ..._nmstate.sections.registry import LISTED_SECTIONS

_ADDING_UP = {section.path[1] for section in LISTED_SECTIONS}


def merged(base: Any, extra: Any, key: str = "") -> Any:
    """Interfaces merge by name and the entries of a section add up; other lists replace."""
    if isinstance(base, dict) and isinstance(extra, dict):
        return {**base, **{name: merged(base.get(name), value, name) for name, value in extra.items()}}
    if key == "interfaces" and isinstance(base, list):
        return _merged_interfaces(base, dicts_at(extra))
    if key in _ADDING_UP and isinstance(base, list) and isinstance(extra, list):
        return base + copy.deepcopy(extra)
    return copy.deepcopy(extra)


def _merged_interfaces(base: list[Json], extra: list[Json]) -> list[Json]:
    names = [entry["name"] for entry in base]
    interfaces = []
    for entry in base:
        addition = next((other for other in extra if other.get("name") == entry["name"]), {})
        interfaces.append(merged(entry, addition))
    return interfaces + [copy.deepcopy(entry) for entry in extra if entry.get("name") not in names]
