"""The interface that every section of a state document implements, other than `interfaces`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ..._base.documents import Json, dicts_at, dig, frozen, unknown_keys
from ..._base.findings import Finding
from ..._schema.schema import Option, Reader
from ..link import Difference

if TYPE_CHECKING:
    from ..planned import PlannedState
    from ..state import NetState

Tables = Mapping[str, int]  # by interface, the table of its VRF where the same network's variables make that VRF


def uses_capture(entry: Json) -> bool:
    """Return whether the entry uses a capture. Such an entry is known only once a node has filled it in."""
    return "{{" in str(entry)


def is_absent(entry: Any) -> bool:
    return bool(dig(entry, "state") == "absent")


class Section:
    path: tuple[str, str]
    is_list = True  # the entries accumulate, and are removed only when marked absent
    is_reported = True

    variable: str  # the section's key under a host network
    option: Option
    fields: ClassVar[Json]  # from the variable's keys to nmstate's

    # nmstate's side

    def read_desired(self, document: Any, state: NetState) -> None:
        """Fills in its part of `state`. The document may have any shape."""

    def read_current(self, document: Any, state: NetState) -> None:
        self.read_desired(document, state)

    def conflicts(self, ours: NetState, theirs: NetState, node: PlannedState) -> Iterator[str]:
        """Yield what two policies on one node disagree about, so that the one applied last would win."""
        yield from ()

    def differences(self, desired: NetState, current: NetState) -> Iterator[Difference]:
        yield from ()

    def restore(self, desired: list[NetState], before: NetState) -> Any:
        """Return the value under `path` that restores `before` after `desired`, or nothing if `desired` does not touch
        it.
        """
        return None

    def identity(self, entry: Json) -> object:
        """Equal for two entries if nmstate takes one for the other."""
        return unknown_keys(entry, ("state",))

    def removal(self, entry: Json) -> Json:
        return {**entry, "state": "absent"}

    def goes_by_itself(self, entry: Json, state: Json) -> bool:
        """Return whether applying `state` removes the entry although it does not name it."""
        return False

    def removals(self, before: Json, state: Json, kept: Sequence[Json]) -> list[Json]:
        """Return removals for the entries of `before` that no document of `kept` has."""
        entries = self.known_entries(before)
        if not entries:
            return []
        staying = {frozen(self.identity(entry)) for document in kept for entry in dicts_at(document, *self.path)}
        dropped = [entry for entry in entries if frozen(self.identity(entry)) not in staying]
        return [self.removal(entry) for entry in dropped if not self.goes_by_itself(entry, state)]

    def complete(self, report: Json) -> None:
        """Adds to a node's report the values that it shows by leaving a key out."""

    def reported(self, node: NetState) -> list[Json]:
        """Return the node's entries, as nmstate can apply them."""
        return dicts_at(node.report, *self.path)

    def is_among(self, entry: Json, entries: Sequence[Json]) -> bool:
        """Return whether one of `entries` is the same in effect, absent or not."""
        return unknown_keys(entry, ("state",)) in [unknown_keys(other, ("state",)) for other in entries]

    def removes(self, removal: Json, entry: Json) -> bool:
        return self.identity(removal) == self.identity(entry)

    def is_removed(self, entry: Json, removals: Sequence[Json]) -> bool:
        return any(self.removes(removal, entry) for removal in removals)

    def displaces(self, desired: NetState, entry: Json) -> bool:
        """Return whether `desired` restates, replaces or removes an entry of the node's."""
        return self.is_removed(entry, self.known_entries(desired.document))

    def reaches(self, desired: NetState, entry: Json) -> bool:
        """Return whether applying `desired` may cost the node this entry."""
        return self.displaces(desired, entry)

    def can_hold(self, entry: Json, state: Json, nodes: Sequence[NetState]) -> bool:
        """Return whether nmstate would take the entry along with `state`."""
        return True

    def merged(self, removals: list[Json], restated: list[Json]) -> list[Json]:
        return removals + restated

    def known_entries(self, document: Any) -> list[Json]:
        return [entry for entry in dicts_at(document, *self.path) if not uses_capture(entry)]

    # The variables' side. `values` is one item of the variable.

    def needs(self, values: Json) -> set[str]:
        """Return the interfaces that another host network may have to create first."""
        return set()

    def addresses_in_use(self, values: Json) -> set[str]:
        """Other hosts' addresses, which no pool may hand out."""
        return set()

    def name_of(self, values: Json) -> str:
        """Return the name that no two items may share, or empty text if items may be alike."""
        return ""

    def validate(self, path: str, values: Json) -> Iterator[Finding]:
        yield from ()

    def build(self, values: Json, tables: Tables) -> Json:
        return {key: values[name] for name, key in self.fields.items() if values.get(name) is not None}

    def export(self, entry: Json, tables: Tables) -> Json | None:
        """Return the entry as a variable, or None if the variable cannot express all of it or would refuse it."""
        if not entry.keys() <= set(self.fields.values()):
            return None
        reader = Reader()
        given = {name: entry.get(key) for name, key in self.fields.items()}
        values = reader.mapping(given, self.option.options, self.variable)
        if reader.problems or any(self.validate(self.variable, values)):
            return None
        return {name: value for name, value in values.items() if value is not None}
