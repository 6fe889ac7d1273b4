"""What watches over a rollout, or has work of its own around each batch of nodes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from .._objects.status import Session
from .._plan.changes import Change, Plan


@dataclass(frozen=True)
class Batch:
    """The nodes that are changed at one time."""

    plan: Plan
    title: str  # the stage's
    number: int
    total: int
    queues: list[list[Change]]  # side by side, one for each node

    @property
    def changes(self) -> list[Change]:
        return [change for queue in self.queues for change in queue]

    @property
    def nodes(self) -> list[str]:
        names: list[str] = []
        for first, *_later in self.queues:
            names += [first.resource.node] if first.resource.node else first.nodes
        return names

    @property
    def sessions(self) -> list[Session]:
        return [session for change in self.changes for session in change.sessions]


@dataclass(frozen=True)
class EarlierWork:
    """What earlier runs did of a stage's change."""

    plan: Plan
    done: list[Change]  # the policies, already in place, of the networks that the stage writes for
    sessions: list[Session]  # those that the change may have taken down


class BatchHook(Protocol):
    """Hooks are called in their order. One may wait, and stops the run by raising RunError.

    A class that derives from this defines only the calls that it needs.
    """

    def before_going_further(self, earlier: EarlierWork) -> None:
        """Once in a stage, before its change reaches a node that has nothing of it."""
        return

    def before(self, batch: Batch) -> None:
        """The batch's nodes have just been read again, and nothing is written yet."""
        return

    def after(self, batch: Batch) -> None:
        """Every node of the batch has been seen with its changes."""
        return

    def after_plan(self, plan: Plan) -> None:
        """Every stage is done, also where there was nothing to write."""
        return
