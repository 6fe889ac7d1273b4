"""Reads what LLDP reports about the switch port at the other end of a cable."""

from __future__ import annotations

from typing import Any, NamedTuple

from .._base.documents import Json, dicts_at, dig, number


class SwitchPort(NamedTuple):
    switch: str
    port: str
    vlans: frozenset[int]
    frame: int | None


def read_switch_port(section: Any) -> SwitchPort | None:
    tlvs = _tlvs(dig(section, "neighbors"))
    if not tlvs:
        return None

    def first(key: str) -> Any:
        return next((tlv[key] for tlv in tlvs if key in tlv), None)

    vlans = (number(vlan.get("vid")) for tlv in tlvs for vlan in dicts_at(tlv, "ieee-802-1-vlans"))
    return SwitchPort(
        switch=str(first("system-name") or ""),
        port=str(first("port-id") or ""),
        vlans=frozenset(vid for vid in vlans if vid),
        frame=number(first("ieee-802-3-max-frame-size")),
    )


def _tlvs(neighbors: Any) -> list[Json]:
    """Return the neighbors' TLVs. Each neighbor is a list of TLVs, and one neighbor may be listed twice."""
    if not isinstance(neighbors, list):
        return []
    return [tlv for neighbor in neighbors for tlv in dicts_at(neighbor)]
