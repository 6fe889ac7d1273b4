"""Limits on the size of input, far above real use. docs/input-and-results.md states them."""

from __future__ import annotations

from typing import Any

MAX_ITEMS = 5000  # in one list or mapping
MAX_VALUES = 200_000  # in one variable. YAML's aliases can make millions out of a few lines.
MAX_TEXT = 1_000_000
MAX_DEPTH = 40
MAX_COVERS = 1000  # FRRConfigurations for the nodes that no uplink selects


def excess(value: Any) -> str:
    """Return the first limit that `value` is beyond, if any. It ends early, also on a value that contains itself."""
    pending, count = [(value, 0)], 0
    while pending:
        item, depth = pending.pop()
        count += 1
        if count > MAX_VALUES:
            return f"the input has more than {MAX_VALUES} values"
        if depth > MAX_DEPTH:
            return f"the input is nested more than {MAX_DEPTH} deep"
        if isinstance(item, str) and len(item) > MAX_TEXT:
            return f"the input has a text of {len(item)} characters; the limit is {MAX_TEXT}"
        if isinstance(item, (dict, list)):
            if len(item) > MAX_ITEMS:
                return f"the input has a list or mapping of {len(item)} entries; the limit is {MAX_ITEMS}"
            pending += [(child, depth + 1) for child in (item.values() if isinstance(item, dict) else item)]
    return ""
