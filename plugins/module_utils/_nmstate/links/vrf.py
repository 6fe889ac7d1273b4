"""A VRF: OVN-Kubernetes' for a tenant, or a host's own."""

from __future__ import annotations

from typing import Any

from ..._base.documents import dig, number
from ..link import Link
from .base import LinkType, read_ports


class Vrf(LinkType):
    name = "vrf"
    section = "vrf"
    routes_its_ports = True

    def read(self, link: Link, section: Any) -> None:
        link.ports = read_ports(section)
        link.table = number(dig(section, "route-table-id"))


VRF = Vrf()
