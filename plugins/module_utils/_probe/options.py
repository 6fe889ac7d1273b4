"""How nodes are probed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ProbeOptions:
    accept: Collection[str]
    patience: float  # 0 for a single look
    node_access: str | None
    ssh_args: Sequence[str]
    namespace: str
    node_image: str
