"""Route rules. A node's report leaves them out, so they can be written and removed but not compared."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from ..._base.documents import Json, dicts_at, unknown_keys
from ..._base.findings import Finding, invalid
from ..._schema import values as parsers
from ..._schema.schema import Option
from ..link import Difference
from ..route import MAIN_TABLE
from ..rule import Rule, read_rules
from ..stated import not_verified
from .base import Section, Tables, is_absent

if TYPE_CHECKING:
    from ..planned import PlannedState
    from ..state import NetState

# In an absent rule these match only a rule without the key. nmstate has no such value for `iif` or `priority`.
_UNSET: Json = {"ip-from": "", "ip-to": "", "fwmark": 0}
_KEYS = {
    "from": Option("str", "The source address or subnet.", parse=parsers.host_or_cidr, absence="any source"),
    "to": Option("str", "The destination address or subnet.", parse=parsers.host_or_cidr, absence="any destination"),
    "table": Option(
        "int", "The routing table to look in. The main table is 254.", required=True, bounds=(1, 2**32 - 1)
    ),
    "priority": Option(
        "int",
        "The rule's priority; lower numbers are tried first. By default, priorities start at 30000.",
        bounds=(0, 2**32 - 1),
    ),
}


class RouteRules(Section):
    path = ("route-rules", "config")
    is_reported = False
    variable = "route_rules"
    option = Option("dict", "Rules that pick a routing table, each with from, to or both.", many=True, options=_KEYS)
    fields: ClassVar[Json] = {"from": "ip-from", "to": "ip-to", "table": "route-table", "priority": "priority"}

    def restore(self, desired: list[NetState], before: NetState) -> list[Json]:
        """Return the rules that restore `before`. `before` has the rules that policies declared."""
        had = self.reported(before)
        stated = [entry for state in desired for entry in self.known_entries(state.document)]
        added = [entry for entry in stated if not (is_absent(entry) or self.is_among(entry, had))]
        removals = [self.removal(entry) for entry in added]
        taking = removals + list(filter(is_absent, stated))
        return removals + [entry for entry in had if self.is_removed(entry, taking)]

    def identity(self, entry: Json) -> Json:
        table = {} if "action" in entry else {"route-table": MAIN_TABLE}
        return {**_UNSET, **table, **unknown_keys(entry, ("state",))}

    def removal(self, entry: Json) -> Json:
        return {**self.identity(entry), "state": "absent"}

    def removes(self, removal: Json, entry: Json) -> bool:
        return unknown_keys(removal, ("state",)).items() <= self.identity(entry).items()

    def conflicts(self, ours: NetState, theirs: NetState, node: PlannedState) -> Iterator[str]:
        first, second = read_rules(ours.document), read_rules(theirs.document)
        yield from map(str, (*_removed(first, second), *_removed(second, first)))
        yield from (str(rule) for rule in first if any(map(rule.competes_with, second)))

    def differences(self, desired: NetState, current: NetState) -> Iterator[Difference]:
        if not all(map(is_absent, dicts_at(desired.document, *self.path))):
            yield not_verified("route rules")

    def validate(self, path: str, values: Json) -> Iterator[Finding]:
        source, destination = values["from"], values["to"]
        if not (source or destination):
            yield invalid(path, "from or to is needed", "For all traffic, give from: 0.0.0.0/0.")
        elif source and destination and (":" in source) != (":" in destination):
            yield invalid(path, f"{source} and {destination} are of different IP families", "Give a rule for each.")

    def export(self, entry: Json, tables: Tables) -> Json | None:
        subnet = str(entry.get("ip-from") or entry.get("ip-to"))
        is_implied = entry.get("family") == ("ipv6" if ":" in subnet else "ipv4")
        stated = unknown_keys(entry, ("family",)) if is_implied else entry
        return super().export({"route-table": MAIN_TABLE, **stated}, tables)


def _removed(removing: list[Rule], stating: list[Rule]) -> list[Rule]:
    kept = [rule for rule in stating if not rule.absent and rule not in removing]
    return [rule for rule in kept if any(removal.removes(rule) for removal in removing)]
