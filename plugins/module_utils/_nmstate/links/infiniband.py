"""IP over InfiniBand: a port, which is a NIC, or a partition that a policy makes on one."""

from __future__ import annotations

from typing import Any

from ..._base.documents import Json, dig, unknown_keys, without_empty
from ..link import Link
from .base import LinkType, read_parent

_PORT_KEYS = ("none", "0xffff", "65535")  # the port's own partition key, or none


class InfiniBand(LinkType):
    name = "infiniband"
    section = "infiniband"
    is_nic = True
    bond_modes = ("active-backup",)
    can_be_bridged = False

    def makes(self, section: Any) -> bool:
        return bool(read_parent(section)) and str(dig(section, "pkey")).lower() not in _PORT_KEYS

    def outlives_profile(self, link: Link) -> bool:
        return link.parent is None

    def read(self, link: Link, section: Any) -> None:
        link.parent = read_parent(section) if self.makes(section) else None

    def comparable(self, section: Json) -> Json:
        return unknown_keys(section, ("base-iface",))

    def nic_keys(self, current: Link) -> Json:
        """A profile needs a mode, and nmstate takes none without a partition key."""
        reported = {key: dig(current.entry, self.section, key) for key in ("mode", "pkey")}
        section = {"mode": "datagram", "pkey": "0xffff", **without_empty(reported)}
        # With its parent the entry would make the partition, and take it away at the end.
        return {"type": self.name} if current.parent else {"type": self.name, self.section: section}


INFINIBAND = InfiniBand()
