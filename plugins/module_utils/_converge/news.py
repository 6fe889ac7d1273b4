"""What the last round of a wait has read, so that its tasks need not judge the same objects again."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable

from .._objects.resources import ENACTMENT, NODE_STATE, SESSION, ApiKind
from .._readiness.blockers import Blocker, Read

Judgement = Callable[[], list[Blocker]]


class News:
    def __init__(self) -> None:
        self._reads: set[Read] = set()
        self._kinds: set[ApiKind] = set()
        self._is_general = True

    def note(self, reads: Collection[Read], is_general: bool) -> None:
        """With `is_general`, everything is judged again, because time alone can change a verdict."""
        self._reads = set(reads)
        self._kinds = {read.kind for read in reads}
        self._is_general = is_general

    def for_policy(self, test: Judgement, policy: str, nodes: Iterable[str]) -> Judgement:
        """Return the test, with blockers that stand while only other policies' enactments and other nodes are read.

        That there are none never stands, so a policy passes only by a judgement of all that the run has read.
        """
        own = {Read(ENACTMENT, policy), *(Read(NODE_STATE, node) for node in nodes)}
        blockers: list[Blocker] = []

        def judge() -> list[Blocker]:
            nonlocal blockers
            if not blockers or self._goes_beyond(ENACTMENT, NODE_STATE) or not own.isdisjoint(self._reads):
                blockers = test()
            return blockers

        return judge

    def beside_sessions(self, test: Judgement) -> Judgement:
        """Return the test, which must look at no session, with a verdict that stands while only sessions are read."""
        blockers: list[Blocker] | None = None

        def judge() -> list[Blocker]:
            nonlocal blockers
            if blockers is None or self._goes_beyond(SESSION):
                blockers = test()
            return blockers

        return judge

    def _goes_beyond(self, *kinds: ApiKind) -> bool:
        return self._is_general or not self._kinds.issubset(kinds)
