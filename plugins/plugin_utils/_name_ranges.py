"""Long lists of names in few words: wk-1 to wk-240, wk-242 to wk-500."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..module_utils._base.names import natural

_SHORTEST_RANGE = 4


def name_ranges(names: Iterable[str]) -> list[list[str]]:
    """Sort the names, and return them in groups. A group is one name, or a run of consecutively numbered names."""
    runs: list[list[str]] = []
    for name in sorted(set(names), key=natural):
        if runs and _continues(runs[-1], name):
            runs[-1].append(name)
        else:
            runs.append([name])
    groups = []
    for run in runs:
        groups += [run] if len(run) >= _SHORTEST_RANGE else [[name] for name in run]
    return groups


def listed(names: Iterable[str], limit: int | None = None) -> str:
    """Return the names as text. Beyond `limit` names or ranges, the rest are only counted."""
    groups = name_ranges(names)
    shown = groups[:limit]
    text = ", ".join(group[0] if len(group) == 1 else f"{group[0]} to {group[-1]}" for group in shown)
    hidden = sum(map(len, groups[len(shown) :]))
    return f"{text} and {hidden} more" if hidden else text


def _continues(run: list[str], name: str) -> bool:
    """Return whether `name` is next in the run. The same number must count up throughout a run."""
    position = _counting_position(natural(run[-1]), natural(name))
    if position is None:
        return False
    return len(run) == 1 or position == _counting_position(natural(run[0]), natural(run[1]))


def _counting_position(first: list[Any], second: list[Any]) -> int | None:
    if len(first) != len(second):
        return None
    differing = [index for index, part in enumerate(first) if part != second[index]]
    if len(differing) != 1 or not isinstance(first[differing[0]], int):
        return None
    return differing[0] if second[differing[0]] == first[differing[0]] + 1 else None
