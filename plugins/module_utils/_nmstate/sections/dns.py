"""Resolvers and search domains, of which a node has one set."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..._base.addresses import canonical_ip
from ..._base.documents import Json, dig
from ..link import Difference
from .base import Section

if TYPE_CHECKING:
    from ..state import NetState


class Resolvers(Section):
    path = ("dns-resolver", "config")
    is_list = False

    def read_desired(self, document: Any, state: NetState) -> None:
        state.resolvers = _texts(dig(document, *self.path, "server"))

    def read_current(self, document: Any, state: NetState) -> None:
        running = dig(document, self.path[0], "running")
        state.resolvers = _texts(dig(running, "server")) or _texts(dig(document, *self.path, "server")) or ()
        state.domains = _texts(dig(running, "search")) or ()

    def differences(self, desired: NetState, current: NetState) -> Iterator[Difference]:
        if desired.resolvers and not set(desired.resolvers) <= set(current.resolvers or ()):
            yield Difference(f"the resolvers are {', '.join(current.resolvers or ['none'])}")

    def complete(self, report: Json) -> None:
        """Resolvers from DHCP are in `running` alone, and come back once the static lists are empty."""
        config = dig(report, *self.path) or {}
        report[self.path[0]] = {self.path[1]: {"server": [], "search": [], **config}}


def _texts(value: Any) -> tuple[str, ...] | None:
    return tuple(canonical_ip(str(item)) for item in value) if isinstance(value, list) else None
