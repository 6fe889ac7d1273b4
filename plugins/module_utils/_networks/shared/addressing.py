"""How a link gets its addresses, and the rules for that which need no cluster."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..._base.addresses import FAMILIES, IPV6_MIN_MTU, Subnet, is_host_address
from ..._base.documents import Json
from ..._base.findings import Finding, invalid


@dataclass(frozen=True)
class Addressing:
    """One IP family of one link."""

    subnet: Subnet | None
    pool: tuple[str, ...]
    nodes: Mapping[str, str]  # fixed addresses
    exclude: tuple[str, ...]
    dhcp: bool
    autoconf: bool
    auto_gateway: bool
    auto_routes: bool | None
    auto_dns: bool

    @classmethod
    def parse(cls, values: Json) -> Addressing:
        autoconf = values.get("autoconf")
        return cls(
            subnet=ipaddress.ip_network(values["subnet"]) if values["subnet"] else None,
            pool=tuple(values["pool"] or ()),
            nodes=values["nodes"] or {},
            exclude=tuple(values["exclude"] or ()),
            dhcp=values["dhcp"],
            autoconf=values["dhcp"] if autoconf is None else autoconf,
            auto_gateway=values["auto_gateway"],
            auto_routes=values["auto_routes"],
            auto_dns=values["auto_dns"],
        )

    @property
    def is_dynamic(self) -> bool:
        return self.dhcp or self.autoconf


Families = Mapping[str, Addressing]  # by "ipv4" and "ipv6"; a disabled family is omitted


def parse_families(values: Json) -> Families:
    return {family: Addressing.parse(values[family]) for family in FAMILIES if values.get(family)}


def has_static_address(families: Families) -> bool:
    return any(not addressing.is_dynamic for addressing in families.values())


def range_set(ranges: Iterable[str]) -> Any:
    # Imported late, so that the module can say which library is missing.
    from netaddr import IPRange, IPSet

    return IPSet(IPRange(*text.partition("-")[::2]) if "-" in text else text for text in ranges)


def check_addressing(path: str, families: Families, mtu: int | None, name: str = "") -> Iterator[Finding]:
    for family, addressing in families.items():
        yield from _check_family(f"{path}.{family}", addressing, FAMILIES[family], name)
    if "ipv6" in families and mtu and mtu < IPV6_MIN_MTU:
        message = f"{path}.mtu: IPv6 on {name or 'an interface'} needs {IPV6_MIN_MTU} or more"
        yield Finding("mtu-out-of-range", message, "Raise the MTU.")


def _check_family(path: str, addressing: Addressing, version: int, name: str) -> Iterator[Finding]:
    subnet, has_addresses = addressing.subnet, addressing.pool or addressing.nodes
    if subnet and subnet.version != version:
        yield invalid(f"{path}.subnet", f"{subnet} is not an IPv{version} subnet")
    elif addressing.is_dynamic:
        if has_addresses:
            yield invalid(path, "a dynamic address cannot be combined with pool or nodes", "Keep one of the two.")
    elif not subnet:
        yield invalid(path, "subnet is missing", "Give subnet with pool or nodes, or dhcp: true.")
    elif not has_addresses:
        yield invalid(
            path,
            "pool or nodes is missing",
            "Set pool to the range that nodes may use, or list each node's address under nodes.",
        )
    else:
        yield from _check_ranges(f"{path}.pool", addressing.pool, subnet)
        yield from _check_ranges(f"{path}.exclude", addressing.exclude, subnet)
        yield from _check_fixed(path, addressing, subnet, name)


def _check_ranges(path: str, ranges: Iterable[str], subnet: Subnet) -> Iterator[Finding]:
    for text in ranges:
        if not range_set([text]) <= range_set([str(subnet)]):
            yield Finding("address-not-usable", f"{path}: {text} is not inside {subnet}")


def _check_fixed(path: str, addressing: Addressing, subnet: Subnet, name: str) -> Iterator[Finding]:
    excluded = range_set(addressing.exclude)
    for_link = f", for {name}," if name else ""
    holders: dict[str, str] = {}
    for node, text in addressing.nodes.items():
        address = ipaddress.ip_interface(text)
        where = f"{path}.nodes.{node}: {text}{for_link}"
        if not is_host_address(address.ip, subnet) or ("/" in text and address.network != subnet):
            yield Finding("address-not-usable", f"{where} is not a host address of {subnet}", node=node)
        elif str(address.ip) in excluded:
            yield Finding("address-not-usable", f"{where} is excluded", node=node)
        elif holders.setdefault(str(address.ip), node) != node:
            yield Finding("address-in-use", f"{where} is also given to {holders[str(address.ip)]}", node=node)
