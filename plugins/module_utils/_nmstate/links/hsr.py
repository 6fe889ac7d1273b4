"""HSR and PRP, which send each frame over two ports."""

from __future__ import annotations

from typing import Any

from ..._base.documents import Json, dig, unknown_keys
from ..link import Link
from .base import LinkType

_PORTS = ("port1", "port2")


class Hsr(LinkType):
    name = "hsr"
    section = "hsr"

    def read(self, link: Link, section: Any) -> None:
        link.ports = tuple(str(dig(section, key)) for key in _PORTS if dig(section, key)) or None

    def comparable(self, section: Json) -> Json:
        settings = unknown_keys(section, (*_PORTS, "supervision-address"))
        return {**settings, "protocol": self.name} if settings.get("protocol") == "hsr-2010" else settings


HSR = Hsr()
