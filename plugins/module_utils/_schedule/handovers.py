"""Which host policies that are to be deleted have nothing left to do on their node."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from .._plan.changes import Change


class Handovers:
    """The policies that hand their settings to a successor.

    Such a policy would undo the successor's work if the node reapplied it, as it does when it gets a label.
    """

    def __init__(self, work: Sequence[Change]) -> None:
        self._leaving: dict[str, list[Change]] = defaultdict(list)  # by node
        self._unsent: dict[str, dict[str, Change]] = defaultdict(dict)  # by node, then by policy
        for change in work:
            if change.network.has_uplinks:
                continue
            if change.wanted is None and change.resource.node:
                self._leaving[change.resource.node].append(change)
            for node in change.nodes if change.first_write else ():
                self._unsent[node][change.resource.name] = change

    def note(self, sent: Iterable[Change]) -> None:
        for change in sent:
            for node in change.nodes:
                self._unsent[node].pop(change.resource.name, None)

    def completed(self, node: str) -> list[Change]:
        """Return each one once."""
        busy = {change.network.identity for change in self._unsent[node].values()}
        leaving = self._leaving[node]
        self._leaving[node] = [change for change in leaving if change.network.identity in busy]
        return [change for change in leaving if change.network.identity not in busy]
