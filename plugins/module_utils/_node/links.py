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
    dynamic: tuple[str, ...] = ()  # the addresses that were leased or autoconfigured
    tentative: tuple[str, ...] = ()  # the addresses that are being checked for a duplicate, or have one
    mode: str = ""
    aggregator: int | None = None
    has_partner: bool = False

    @classmethod
    def read(cls, raw: dict[str, Any]) -> Link:
        kind = _kind(raw)
        own, as_port = dig(raw, "linkinfo", "info_data"), dig(raw, "linkinfo", "info_slave_data")
        addresses = _global_addresses(raw)
        return cls(
            name=raw["ifname"],
            kind=kind,
            mac=_text(raw, "address").upper(),
            permanent_mac=_permanent_mac(raw, as_port).upper(),
            mtu=raw.get("mtu", 1500),
            carrier="LOWER_UP" in raw.get("flags", []) and dig(as_port, "mii_status") in (None, "UP"),
            controller=_text(raw, "master"),
            parent="" if kind == "veth" else _text(raw, "link"),  # a veth's is its other end
            vlan_id=dig(own, "id") if kind == "vlan" else None,
            addresses=tuple(map(_with_prefix, addresses)),
            dynamic=_marked(addresses, "dynamic"),
            tentative=_marked(addresses, "tentative"),
            mode=_text(own, "mode") if kind == "bond" else "",
            aggregator=dig(own, "ad_info", "aggregator") if kind == "bond" else dig(as_port, "ad_aggregator_id"),
            has_partner=bool(_text(own, "ad_info", "partner_mac").strip("0:")),
        )

    @property
    def is_nic(self) -> bool:
        return self.kind in ("", "veth")


def _text(document: Any, *path: str) -> str:
    return str(dig(document, *path) or "")


def _kind(raw: dict[str, Any]) -> str:
    if kind := _text(raw, "linkinfo", "info_kind"):
        return kind
    return "" if raw.get("link_type") == "ether" else "other"


def _permanent_mac(raw: dict[str, Any], as_port: Any) -> str:
    return _text(raw, "permaddr") or _text(as_port, "perm_hwaddr") or _text(raw, "address")


def _global_addresses(raw: dict[str, Any]) -> list[dict[str, Any]]:
    return [address for address in raw.get("addr_info") or [] if address.get("scope") == "global"]


def _marked(addresses: list[dict[str, Any]], flag: str) -> tuple[str, ...]:
    return tuple(_with_prefix(address) for address in addresses if address.get(flag))


def _with_prefix(address: dict[str, Any]) -> str:
    return f"{address['local']}/{address['prefixlen']}"
