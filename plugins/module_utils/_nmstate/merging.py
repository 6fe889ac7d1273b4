"""One state document merged over another."""

from __future__ import annotations

import copy
from typing import Any

from .._base.documents import Json, dicts_at
from .sections.registry import LISTED_SECTIONS
from .settings import link_id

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
    """Merge two lists of interfaces. An OVS bridge and its internal port may share a name, and stay two entries."""
    interfaces = list(base)
    places = {entry["name"]: place for place, entry in enumerate(base)}
    for entry in extra:
        place = places.get(str(entry.get("name")))
        if place is None or ("type" in entry and link_id(entry) != link_id(base[place])):
            interfaces.append(copy.deepcopy(entry))
        else:
            interfaces[place] = merged(interfaces[place], entry)
    return interfaces
