"""One route rule."""

from __future__ import annotations

from typing import Any, NamedTuple

from .._base.addresses import Subnet, parsed_subnet
from .._base.documents import Json, dicts_at, number
from .route import MAIN_TABLE

_DEFAULT_PRIORITY = 30000


class Rule(NamedTuple):
    """One route rule. None and empty text match anything."""

    source: Subnet | None
    destination: Subnet | None
    version: int | None
    fwmark: int | str | None
    iif: str
    priority: int | None
    table: int | None
    action: str  # blackhole, unreachable or prohibit
    suppressed: int | None  # routes with a prefix no longer than this are passed over
    absent: bool

    @property
    def rank(self) -> int:
        return _DEFAULT_PRIORITY if self.priority is None else self.priority

    @property
    def selector(self) -> tuple[object, ...]:
        return self.source, self.destination, self.version, self.fwmark, self.iif, self.suppressed

    @property
    def outcome(self) -> int | str:
        return self.action or self.table or MAIN_TABLE

    def competes_with(self, other: Rule) -> bool:
        """Return whether nothing orders the two rules, in which case the kernel uses whichever was added first."""
        is_alike = (self.selector, self.priority) == (other.selector, other.priority)
        return is_alike and self.outcome != other.outcome and not (self.absent or other.absent)

    def removes(self, other: Rule) -> bool:
        stated = zip(self._replace(absent=False), other._replace(table=other.table or MAIN_TABLE))
        return self.absent and all(ours in (None, "", theirs) for ours, theirs in stated)

    def __str__(self) -> str:
        return f"the rule from {self.source or 'anywhere'} to {self.destination or 'anywhere'}"


def read_rules(document: Any) -> list[Rule]:
    return [_read_rule(entry) for entry in dicts_at(document, "route-rules", "config")]


def _read_rule(entry: Json) -> Rule:
    source, destination = (parsed_subnet(str(entry.get(key))) for key in ("ip-from", "ip-to"))
    either = source or destination
    return Rule(
        source=source,
        destination=destination,
        version=either.version if either else {"ipv4": 4, "ipv6": 6}.get(str(entry.get("family"))),
        fwmark=_read_mark(entry.get("fwmark")),
        iif=str(entry.get("iif") or ""),
        priority=number(str(entry.get("priority"))),
        table=number(entry.get("route-table")) or None,
        action=str(entry.get("action") or ""),
        suppressed=number(entry.get("suppress-prefix-length", entry.get("suppress_prefixlength"))),
        absent=entry.get("state") == "absent",
    )


def _read_mark(value: Any) -> int | str | None:
    try:
        return int(str(value or 0), 0) or None
    except ValueError:
        return str(value)
