"""A blocker is one reason why something is not ready yet."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from .._base.findings import Finding
from .._objects.network import Network
from .._objects.resources import ApiKind, Resource


class Subject(NamedTuple):
    """An object whose readiness is asked about."""

    resource: Resource
    network: Network
    earlier: Resource | None = None  # as it was stored when the run began


class Read(NamedTuple):
    """The objects to read again to see a blocker clear. An empty key means the whole kind."""

    kind: ApiKind
    key: str = ""
    rarely: bool = False  # only once a wait has stalled


class Persistence(Enum):
    TRANSIENT = "may clear by itself"
    SUSPECT = "permanent if it lasts, for an operator may not have caught up yet"
    PERMANENT = "will not clear by itself"


class Blocker(NamedTuple):
    awaited: str  # for progress lines; a new text counts as progress
    finding: Finding  # what to report if it never clears
    reads: tuple[Read, ...] = ()
    persistence: Persistence = Persistence.TRANSIENT
    needs_asking: bool = False  # the blocker awaits a report of something that the node's handler does not do

    def awaits(self, kind: ApiKind) -> bool:
        return bool(self.reads) and self.reads[0].kind == kind

    @property
    def token(self) -> tuple[str, str]:
        return (self.awaited, self.finding.node)
