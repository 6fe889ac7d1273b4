"""The form of a finding code."""

from __future__ import annotations

from typing import NamedTuple

ERROR = "error"
ACCEPTABLE = "acceptable"  # an error that `accept` turns into a warning
WARNING = "warning"


class Code(NamedTuple):
    level: str
    meaning: str
    fix: str
