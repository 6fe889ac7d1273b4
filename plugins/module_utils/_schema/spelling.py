"""Guesses which known name a mistyped one stands for."""

from __future__ import annotations

import re
from collections.abc import Iterable

_LETTERS_FOR_EACH_SLIP = 4
_SHORTEST_BEGINNING = 3
_LONGEST_NAME = 253
_NEEDLESS_ENDING = re.compile(r"[-_]?(id|name|size)$")  # as in vlan_id and batch_size


def nearest(word: str, known: Iterable[str]) -> str:
    """Return the one known name that `word` is a typing error or the beginning of, or else an empty text.

    A wrong suggestion is worse than none, so a name that only looks similar is not returned, nor one of two equals.
    """
    typed = _letters(word[:_LONGEST_NAME])
    spellings = {name: _letters(name) for name in known}
    allowed = max(1, len(typed) // _LETTERS_FOR_EACH_SLIP)
    slips = {
        name: _edit_distance(typed, spelling)
        for name, spelling in spellings.items()
        if abs(len(spelling) - len(typed)) <= allowed
    }
    fewest = min([allowed, *slips.values()])
    candidates = [name for name, count in slips.items() if count == fewest]
    if not candidates and len(typed) >= _SHORTEST_BEGINNING:
        candidates = [name for name, spelling in spellings.items() if spelling.startswith(typed)]
    if not candidates:
        candidates = [name for name in spellings if name == _NEEDLESS_ENDING.sub("", word.lower())]
    return candidates[0] if len(candidates) == 1 else ""


def _letters(name: str) -> str:
    return re.sub(r"[-_. ]", "", name.lower())


def _edit_distance(typed: str, meant: str) -> int:
    """Count the letters that are added, omitted, replaced, or swapped with their neighbor."""
    rows = [list(range(len(meant) + 1))]
    for line, typed_letter in enumerate(typed, start=1):
        above, row = rows[-1], [line]
        for column, meant_letter in enumerate(meant, start=1):
            costs = [above[column] + 1, row[-1] + 1, above[column - 1] + (typed_letter != meant_letter)]
            if line > 1 and column > 1 and (typed[line - 2], typed_letter) == (meant_letter, meant[column - 2]):
                costs.append(rows[-2][column - 2] + 1)
            row.append(min(costs))
        rows.append(row)
    return rows[-1][-1]
