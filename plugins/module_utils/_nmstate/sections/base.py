"""What a part of a state document, other than its interfaces, can say of itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..._base.documents import Json, dicts_at, dig, unknown_keys
from ..link import Difference

if TYPE_CHECKING:
    from ..state import NetState


def uses_capture(entry: Json) -> bool:
    """Such an entry is known only once a node has filled it in."""
    return "{{" in str(entry)


def is_absent(entry: Any) -> bool:
    return bool(dig(entry, "state") == "absent")


class Section:
    path: tuple[str, str]
    can_undo = True

    def read_desired(self, document: Any, state: NetState) -> None:
        """Fills in its part of `state`. The document may have any shape."""

    def read_current(self, document: Any, state: NetState) -> None:
        self.read_desired(document, state)

    def differences(self, desired: NetState, current: NetState) -> Iterator[Difference]:
        yield from ()

    def restore(self, desired: list[NetState], before: NetState) -> Any:
        """What to put under `path` to bring `before` back after `desired`. Nothing if they leave it alone."""
        return None

    def identity(self, entry: Json) -> object:
        """Equal for two entries if nmstate takes one for the other."""
        return unknown_keys(entry, ("state",))

    def removal(self, entry: Json) -> Json:
        return {**entry, "state": "absent"}

    def goes_by_itself(self, entry: Json, state: Json) -> bool:
        """Whether applying `state` removes the entry although it does not name it."""
        return False

    def removals(self, before: Json, state: Json, kept: Sequence[Json]) -> list[Json]:
        """For the entries of `before` that no document of `kept` has."""
        entries = self.known_entries(before)
        if not entries:
            return []
        staying = [self.identity(entry) for document in kept for entry in dicts_at(document, *self.path)]
        dropped = [entry for entry in entries if self.identity(entry) not in staying]
        return [self.removal(entry) for entry in dropped if not self.goes_by_itself(entry, state)]

    def known_entries(self, document: Any) -> list[Json]:
        return [entry for entry in dicts_at(document, *self.path) if not uses_capture(entry)]
