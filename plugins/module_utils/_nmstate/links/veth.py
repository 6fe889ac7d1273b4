"""A pair of veths, which one entry makes."""

from __future__ import annotations

from typing import Any

from ..._base.documents import dig
from ..link import Link
from .base import LinkType


class Veth(LinkType):
    name = "veth"
    section = "veth"

    def read(self, link: Link, section: Any) -> None:
        link.peer = str(dig(section, "peer") or "") or None


VETH = Veth()
