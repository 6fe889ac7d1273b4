"""Resolvers and search domains, of which a node has one set."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from ..._base.addresses import canonical_ip
from ..._base.documents import Json, dig
from ..._base.findings import Finding, invalid
from ..._schema import values as parsers
from ..._schema.schema import Option
from ..link import Difference
from ..stated import not_verified
from .base import Section

if TYPE_CHECKING:
    from ..planned import PlannedState
    from ..state import NetState

_LISTS = {"server": "resolvers", "search": "search domains"}
_KEYS = {
    "servers": Option("str", "The DNS servers, in the order in which they are asked.", many=True, parse=parsers.ip),
    "search": Option("str", "The search domains.", many=True, parse=parsers.word),
    "options": Option("str", "Options of resolv.conf, such as rotate or ndots:2.", many=True, parse=parsers.word),
}


class Resolvers(Section):
    path = ("dns-resolver", "config")
    is_list = False
    variable = "dns"
    option = Option(
        "dict",
        "The DNS settings. A list that is given replaces the node's own, and a list that is omitted stays as it is.",
        options=_KEYS,
    )
    fields: ClassVar[Json] = {"servers": "server", "search": "search", "options": "options"}

    def read_desired(self, document: Any, state: NetState) -> None:
        state.resolvers = _texts(dig(document, *self.path, "server"))
        config = dig(document, *self.path)
        if isinstance(config, dict):
            state.resolver_settings = config or dict.fromkeys(_LISTS, ())  # an empty one purges

    def read_current(self, document: Any, state: NetState) -> None:
        state.resolver_settings = {key: _texts(dig(document, *self.path, key)) or () for key in _LISTS}
        running = dig(document, self.path[0], "running")
        state.resolvers = _texts(dig(running, "server")) or _texts(dig(document, *self.path, "server")) or ()
        state.domains = _texts(dig(running, "search")) or ()

    def conflicts(self, ours: NetState, theirs: NetState, node: PlannedState) -> Iterator[str]:
        for key, value in (ours.resolver_settings or {}).items():
            if _texts((theirs.resolver_settings or {}).get(key, value)) != _texts(value):
                yield f"the {_LISTS.get(key, f'resolver {key}')}"

    def differences(self, desired: NetState, current: NetState) -> Iterator[Difference]:
        """Order counts: the first resolver is the one that is asked."""
        stated, static = desired.resolver_settings or {}, current.resolver_settings or {}
        running = {"server": current.resolvers, "search": current.domains}
        for key, label in _LISTS.items():
            asked, reported = _texts(stated.get(key)), static.get(key, ())
            if asked not in (None, reported) and (reported or asked != running[key]):
                yield Difference(f"the {label} are {_listed(reported)}, not {_listed(asked)}")
        if stated.get("options"):
            yield not_verified("resolver options")

    def complete(self, report: Json) -> None:
        """Resolvers from DHCP are in `running` alone, and come back once the static lists are empty."""
        config = dig(report, *self.path) or {}
        report[self.path[0]] = {self.path[1]: {"server": [], "search": [], **config}}

    def validate(self, path: str, values: Json) -> Iterator[Finding]:
        """To nmstate, an empty section means that every static resolver goes."""
        if all(value is None for value in values.values()):
            yield invalid(path, "neither servers nor search is given", "Give servers or search, or remove dns.")


def _texts(value: Any) -> tuple[str, ...] | None:
    return tuple(canonical_ip(str(item)) for item in value) if isinstance(value, (list, tuple)) else None


def _listed(items: tuple[str, ...] | None) -> str:
    return ", ".join(items or ["none"])
