"""Caps the policies that are written and not yet applied by their nodes, for every handler works through each."""

from __future__ import annotations

from collections import Counter

MOST_IN_FLIGHT = 200


class WriteSlots:
    def __init__(self) -> None:
        self._by_node: Counter[str] = Counter()
        self._taken = 0

    def take(self, node: str) -> bool:
        """Take a slot if one is free. A node applies one policy at a time, so half are kept for nodes with none."""
        if self._taken >= (MOST_IN_FLIGHT // 2 if self._by_node[node] else MOST_IN_FLIGHT):
            return False
        self._taken += 1
        self._by_node[node] += 1
        return True

    def release(self, node: str) -> None:
        self._taken -= 1
        self._by_node[node] -= 1
