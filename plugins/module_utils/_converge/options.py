"""How a plan is carried out."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class RolloutOptions:
    accept: Collection[str]
    batch: Sequence[int | str]
    batch_by: str | None
    pause: int
    deadline: str | None
    patience: float
    retries: int
    session_settle: float | None
    order: Sequence[str] = ()  # nodes that go in this order, before the others
    may_delete: bool = True  # a policy, to make it again
