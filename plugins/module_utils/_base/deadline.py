"""The end of a maintenance window."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime, timezone

from .findings import Finding


class Deadline:
    """`when` is an ISO 8601 time with its offset, or None for a window that never closes. `now` is the run's clock."""

    def __init__(self, when: str | None, now: Callable[[], float]) -> None:
        self._when = when
        self._now = now
        left = datetime.fromisoformat(when) - datetime.now(timezone.utc) if when else None
        self._ends = None if left is None else now() + left.total_seconds()

    def check(self, work: str) -> list[Finding]:
        """Return a finding if the deadline has passed before `work` starts."""
        if self._ends is None or self._now() < self._ends:
            return []
        return [Finding("deadline-reached", f"The deadline {self._when} passed before {work}")]
