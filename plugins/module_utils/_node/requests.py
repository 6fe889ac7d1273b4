"""The requests that the modules on a node receive."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .bond_profiles import Bond


@dataclass(frozen=True)
class KeyfileEntry:
    name: str
    is_absent: bool
    content: str | None
    settings: Mapping[str, Any] | None
    mode: object  # as it was typed


@dataclass(frozen=True)
class KeyfilesRequest:
    files: Sequence[KeyfileEntry]
    root: str
    accept: Collection[str]


@dataclass(frozen=True)
class BondChange:
    bond: Bond | None  # None returns the node to its saved profiles
    accept: Collection[str]
    confirm_timeout: int


@dataclass(frozen=True)
class StepRequest:
    change: BondChange | None  # for plan and swap
    paths: Sequence[str]  # for swap: the files that were checked
    node_addresses: Sequence[str]  # for swap: what br-ex must have afterwards
    reason: str  # for roll_back
    reboot: bool  # for roll_back
