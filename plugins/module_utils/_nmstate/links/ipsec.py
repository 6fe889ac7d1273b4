"""An IPsec connection of Libreswan's. It is listed among the interfaces, and is no device."""

from __future__ import annotations

from .base import LinkType


class Ipsec(LinkType):
    name = "ipsec"
    section = "libreswan"
    reports_addresses = False  # what the peer hands out lands on the NIC, or on an xfrm device


IPSEC = Ipsec()
