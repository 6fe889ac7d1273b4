"""An order of numbered items, from reasons for one to go before another that may contradict each other."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence

Edge = tuple[int, int]  # the first item goes before the second


class Precedence:
    """Orders items by edges. Give the firmest edges first, because an edge that contradicts earlier ones is ignored.

    Items whose edges contradict each other form a cycle. An item that must precede or follow one of them does so for
    all.
    """

    def __init__(self, count: int, edges: Sequence[Edge]) -> None:
        self._before: list[set[int]] = [set() for _item in range(count)]
        cycles = _cycles(count, edges)
        for first, second in edges:
            if cycles[first] != cycles[second]:
                for item in cycles[second]:
                    self._before[item] |= cycles[first]
        within: list[set[int]] = [set() for _item in range(count)]
        for first, second in edges:
            if cycles[first] == cycles[second] and second not in _reached([first], within):
                within[second].add(first)
                self._before[second].add(first)

    def up_to(self, items: Iterable[int]) -> set[int]:
        """Return the items, and all that must come before any of them."""
        return _reached(items, self._before)

    def ordered(self, priorities: Sequence[tuple[bool, ...]]) -> list[int]:
        """Return the items in order.

        Among the items that are ready, the lowest priority comes first, and then the lowest number.
        """
        after = defaultdict(list)
        for second, firsts in enumerate(self._before):
            for first in firsts:
                after[first].append(second)
        waiting_for = list(map(len, self._before))
        ready = sorted((priorities[item], item) for item, count in enumerate(waiting_for) if not count)
        order = []
        while ready:
            _priority, item = heapq.heappop(ready)
            order.append(item)
            for second in after[item]:
                waiting_for[second] -= 1
                if not waiting_for[second]:
                    heapq.heappush(ready, (priorities[second], second))
        return order


def _cycles(count: int, edges: Sequence[Edge]) -> list[frozenset[int]]:
    """Return for each item those that both precede and follow it, and itself."""
    before: list[set[int]] = [set() for _item in range(count)]
    for first, second in edges:
        before[second].add(first)
    preceding = [_reached([item], before) for item in range(count)]
    return [frozenset(other for other in preceding[item] if item in preceding[other]) for item in range(count)]


def _reached(items: Iterable[int], before: Sequence[set[int]]) -> set[int]:
    found = set(items)
    pending = list(found)
    while pending:
        new = before[pending.pop()] - found
        found |= new
        pending += new
    return found
