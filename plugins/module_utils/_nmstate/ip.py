"""An interface's ipv4 or ipv6 section."""

from __future__ import annotations

import ipaddress
from functools import lru_cache
from typing import NamedTuple

from .._base.addresses import Address
from .._base.documents import Json, dicts_at, truth

_DYNAMIC_SWITCHES = ("dhcp", "autoconf", "auto-gateway", "auto-dns", "auto-routes")
_LOOPBACK = (ipaddress.ip_interface("127.0.0.1/8"), ipaddress.ip_interface("::1/128"))


class IpSettings(NamedTuple):
    enabled: bool
    dynamic: bool | None
    addresses: tuple[Address, ...] | None  # less those that the kernel gives by itself
    switches: tuple[tuple[str, bool], ...] = ()  # how a dynamic address is asked for


DISABLED = IpSettings(enabled=False, dynamic=False, addresses=())


def _dynamic_methods(section: Json) -> list[bool]:
    """Return whether each of DHCP and SLAAC is on, for those that the section states."""
    return [truth(section[key]) for key in ("dhcp", "autoconf") if key in section]


def read_ip(section: Json) -> IpSettings:
    if not truth(section.get("enabled", True)):
        return DISABLED
    methods = _dynamic_methods(section)
    return IpSettings(
        enabled=True,
        dynamic=any(methods) if methods else None,
        addresses=_read_addresses(section) if "address" in section else None,
        switches=tuple((key, truth(section[key])) for key in _DYNAMIC_SWITCHES if key in section),
    )


def without_idle_keys(section: Json) -> Json:
    """Leave out how a lease is used, if the section turns leases off. nmstate ignores those keys then."""
    methods = _dynamic_methods(section)
    if not methods or any(methods):
        return section
    return {key: value for key, value in section.items() if not str(key).startswith("auto-")}


def _read_addresses(section: Json) -> tuple[Address, ...]:
    parsed = (_read_address(f"{item.get('ip')}/{item.get('prefix-length')}") for item in dicts_at(section, "address"))
    return tuple(address for address in parsed if address)


def _is_automatic(address: Address) -> bool:
    return (address.version == 6 and address.ip.is_link_local) or address in _LOOPBACK


@lru_cache(maxsize=65536)
def _read_address(text: str) -> Address | None:
    try:
        address = ipaddress.ip_interface(text)
    except ValueError:
        return None
    return None if _is_automatic(address) else address


def ip_section(family: str, settings: IpSettings) -> Json:
    """Reported settings as nmstate can apply them. A lease is never written as a static address."""
    if not settings.enabled:
        return {"enabled": False}
    section: Json = {"enabled": True, "dhcp": False}
    if family == "ipv6":
        section["autoconf"] = False
    if settings.dynamic:
        return {**section, **dict(settings.switches)}
    addresses = settings.addresses or ()
    section["address"] = [{"ip": str(address.ip), "prefix-length": address.network.prefixlen} for address in addresses]
    return section


def is_host_address(address: Address) -> bool:
    """Return whether this is a /32 or /128, which keepalived and OVN-Kubernetes add for a VIP or an egress IP."""
    return address.network.prefixlen == address.max_prefixlen
