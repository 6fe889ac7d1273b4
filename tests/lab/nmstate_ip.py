"""An interface's `ipv4` and `ipv6`: what nmstate saves, and the defaults that it adds to a report."""

from __future__ import annotations

import copy
import ipaddress

from .kube import Json

FAMILIES = ("ipv4", "ipv6")
_DYNAMIC_DEFAULTS = {"auto-dns": True, "auto-gateway": True, "auto-routes": True, "auto-route-table-id": 0}


def is_dynamic(section: Json) -> bool:
    return bool(section.get("dhcp") or section.get("autoconf"))


def merge_ip(saved: Json, change: Json) -> Json:
    merged = {**saved, **change}
    if not merged.get("enabled"):
        return {"enabled": False}
    if is_dynamic(change) and "address" not in change:
        merged.pop("address", None)
    merged["address"] = [
        {"ip": str(ipaddress.ip_address(address["ip"])), "prefix-length": int(address["prefix-length"])}
        for address in merged.get("address") or []
    ]
    return merged


def report_ip(saved: Json, family: str) -> Json:
    """The keys of a dynamic address are shown only while one is asked for."""
    report = {"dhcp": False, **({"autoconf": False} if family == "ipv6" else {}), **copy.deepcopy(saved)}
    if is_dynamic(report):
        return {**_DYNAMIC_DEFAULTS, **report}
    return {key: value for key, value in report.items() if not key.startswith(("auto-", "dhcp-"))}
