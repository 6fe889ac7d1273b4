"""How each step of a schedule is carried out."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class RolloutOptions:
    accept: Collection[str]
    patience: float
    retries: int
    session_settle: float | None
    proves_resolvers: bool = True  # not where they have worked before, as in heal or a revert
