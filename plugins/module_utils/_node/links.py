"""The kernel's interfaces, from `ip -json -details address`."""

from __future__ import annotations

from typing import Any, NamedTuple

from .._base.documents import dig


class Link(NamedTuple):
    name: str
    kind: str = ""  # empty for a NIC
    mac: str = ""
    permanent_mac: str = ""
    mtu: int = 1500
    carrier: bool = True
    controller: str = ""
    parent: str = ""
    vlan_id: int | None = None
    addresses: tuple[str, ...] = ()  # the global ones, as address/prefix
    dynamic: tuple[str, ...] = ()  # those among them that were leased or autoconfigured
    mode: str = ""
    aggregator: int | None = None
    has_partner: bool = False

    @classmethod
    def read(cls, raw: dict[str, Any]) -> Link:
        kind = dig(raw, "linkinfo", "info_kind") or ("" if raw.get("link_type") == "ether" else "other")
        own, as_port = dig(raw, "linkinfo", "info_data"), dig(raw, "linkinfo", "info_slave_data")
        held = [each for each in raw.get("addr_info") or [] if each.get("scope") == "global"]
        mac = str(raw.get("address") or "")
        return cls(
            name=raw["ifname"],
            kind=kind,
            mac=mac.upper(),
            permanent_mac=str(raw.get("permaddr") or dig(as_port, "perm_hwaddr") or mac).upper(),
            mtu=raw.get("mtu", 1500),
            carrier="LOWER_UP" in raw.get("flags", []) and dig(as_port, "mii_status") in (None, "UP"),
            controller=raw.get("master") or "",
            parent=(raw.get("link") or "") if kind != "veth" else "",
            vlan_id=dig(own, "id") if kind == "vlan" else None,
            addresses=tuple(f"{each['local']}/{each['prefixlen']}" for each in held),
            dynamic=tuple(f"{each['local']}/{each['prefixlen']}" for each in held if each.get("dynamic")),
            mode=(dig(own, "mode") or "") if kind == "bond" else "",
            aggregator=dig(own, "ad_info", "aggregator") if kind == "bond" else dig(as_port, "ad_aggregator_id"),
            has_partner=bool(str(dig(own, "ad_info", "partner_mac") or "").strip("0:")),
        )

    @property
    def is_nic(self) -> bool:
        return self.kind in ("", "veth")
