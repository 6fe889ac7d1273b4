"""Virtual links of which only the parent matters here."""

from __future__ import annotations

from typing import Any

from ..._base.documents import Json, unknown_keys
from ..link import Link
from .base import LinkType, read_parent


class Stacked(LinkType):
    def __init__(self, name: str, is_local: bool = False) -> None:
        self.name = self.section = name
        self.is_local = is_local

    def read(self, link: Link, section: Any) -> None:
        link.parent = read_parent(section) or link.parent

    def comparable(self, section: Json) -> Json:
        settings = unknown_keys(section, ("base-iface",))
        if isinstance(flags := settings.get("ip6tun-flags"), list):
            # The kernel adds what a tunnel is capable of.
            settings["ip6tun-flags"] = [flag for flag in flags if not str(flag).startswith("cap-")]
        return settings


STACKED = (
    *(Stacked(name, is_local=True) for name in ("mac-vlan", "mac-vtap", "ipvlan", "macsec")),
    *map(Stacked, ("vxlan", "ip-tunnel")),
)
