"""OVN's bridge mappings, from a localnet's name to an OVS bridge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ..._base.documents import Json, dicts_at, unknown_keys
from ..._schema import values as parsers
from ..._schema.schema import Option
from ..link import Difference
from .base import Section, Tables, is_absent

if TYPE_CHECKING:
    from ..planned import PlannedState
    from ..state import NetState

_KEYS = {
    "localnet": Option("str", "The name that localnet networks use.", required=True, parse=parsers.localnet_name),
    "bridge": Option("str", "The OVS bridge, which may be br-ex.", required=True, parse=parsers.interface_name),
}


class BridgeMappings(Section):
    path = ("ovn", "bridge-mappings")
    variable = "bridge_mappings"
    option = Option("dict", "The OVS bridge of each localnet.", many=True, options=_KEYS)
    fields: ClassVar[Json] = {"localnet": "localnet", "bridge": "bridge"}

    def read_desired(self, document: Any, state: NetState) -> None:
        for entry in dicts_at(document, *self.path):
            bridge = None if is_absent(entry) else str(entry.get("bridge"))
            state.bridge_mappings[str(entry.get("localnet"))] = bridge

    def conflicts(self, ours: NetState, theirs: NetState, node: PlannedState) -> Iterator[str]:
        for name, bridge in ours.bridge_mappings.items():
            if theirs.bridge_mappings.get(name, bridge) != bridge:
                yield f"localnet {name}"

    def differences(self, desired: NetState, current: NetState) -> Iterator[Difference]:
        for name, bridge in desired.bridge_mappings.items():
            if current.bridge_mappings.get(name) != bridge:
                yield Difference(f"localnet {name} maps to {current.bridge_mappings.get(name) or 'nothing'}")

    def restore(self, desired: list[NetState], before: NetState) -> list[Json]:
        names = dict.fromkeys(name for state in desired for name in state.bridge_mappings)
        return [_entry(name, before.bridge_mappings.get(name)) for name in names]

    def identity(self, entry: Json) -> object:
        return entry.get("localnet")

    def removal(self, entry: Json) -> Json:
        return _entry(entry.get("localnet"), None)

    def can_hold(self, entry: Json, state: Json, nodes: Sequence[NetState]) -> bool:
        return all(entry.get("bridge") in node.ovs_bridges for node in nodes)

    def merged(self, removals: list[Json], restated: list[Json]) -> list[Json]:
        """Merge removals and restated mappings. nmstate takes only one entry for a localnet."""
        names = [self.identity(entry) for entry in restated]
        return [removal for removal in removals if self.identity(removal) not in names] + restated

    def needs(self, values: Json) -> set[str]:
        return {values["bridge"]}

    def name_of(self, values: Json) -> str:
        return f"localnet {values['localnet']}"

    def export(self, entry: Json, tables: Tables) -> Json | None:
        return None if is_absent(entry) else super().export(unknown_keys(entry, ("state",)), tables)


def _entry(localnet: object, bridge: str | None) -> Json:
    return {"localnet": localnet, "bridge": bridge} if bridge else {"localnet": localnet, "state": "absent"}
