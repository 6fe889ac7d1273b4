"""The loopback interface, which every node has and keeps."""

from __future__ import annotations

from ..._base.documents import Json
from ..link import Link
from .base import LinkType

_OWN_ADDRESS = {"ipv4": {"ip": "127.0.0.1", "prefix-length": 8}, "ipv6": {"ip": "::1", "prefix-length": 128}}


class Loopback(LinkType):
    name = "loopback"
    is_local = True

    def outlives_profile(self, link: Link) -> bool:
        return True

    def without_addresses(self, family: str) -> Json:
        """Return the family with only the loopback address, because nmstate refuses to disable IP on this interface."""
        return {"enabled": True, "address": [dict(_OWN_ADDRESS[family])]}


LOOPBACK = Loopback()
