"""Virtual links of which only the parent matters here."""

from __future__ import annotations

from typing import Any

from ..link import Link
from .base import LinkType, read_parent


class Stacked(LinkType):
    def __init__(self, name: str) -> None:
        self.name = self.section = name

    def read(self, link: Link, section: Any) -> None:
        link.parent = read_parent(section) or link.parent


STACKED = tuple(map(Stacked, ("mac-vlan", "mac-vtap", "ipvlan", "vxlan", "veth")))
