"""A VRF: OVN-Kubernetes' for a tenant, or a host's own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..._base.documents import Json, dig, number
from ..link import Link
from .base import LinkType, read_ports

if TYPE_CHECKING:
    from ..state import NetState


class Vrf(LinkType):
    name = "vrf"
    section = "vrf"
    routes_its_ports = True

    def read(self, link: Link, section: Any) -> None:
        link.ports = read_ports(section)
        link.table = number(dig(section, "route-table-id"))
        link.mac = None  # nmstate ignores a stated one

    def comparable(self, section: Json) -> Json:
        """Table 0 keeps the one that it has."""
        return {"route-table-id": number(section.get("route-table-id")) or None}

    def restore(self, current: Link, desired: Link, before: NetState) -> Json:
        links = filter(None, map(before.interfaces.get, current.ports or ()))
        return {"route-table-id": current.table, "port": [link.name for link in links if link.state != "ignore"]}


VRF = Vrf()
