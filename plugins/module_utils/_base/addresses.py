"""IP addresses and subnets."""

from __future__ import annotations

import ipaddress
from functools import lru_cache
from typing import Union

Address = Union[ipaddress.IPv4Interface, ipaddress.IPv6Interface]
Subnet = Union[ipaddress.IPv4Network, ipaddress.IPv6Network]
FAMILIES = {"ipv4": 4, "ipv6": 6}
DEFAULT_MTU = 1500
IPV6_MIN_MTU = 1280
DEFAULT_ROUTES = ("0.0.0.0/0", "::/0")


@lru_cache(maxsize=4096)
def canonical_ip(text: str) -> str:
    try:
        return str(ipaddress.ip_address(text))
    except ValueError:
        return text


@lru_cache(maxsize=4096)
def parsed_subnet(text: str) -> Subnet | None:
    try:
        return ipaddress.ip_network(text, strict=False)
    except ValueError:
        return None


Ip = Union[ipaddress.IPv4Address, ipaddress.IPv6Address]


def is_host_address(address: Ip, subnet: Subnet) -> bool:
    if address not in subnet:
        return False
    if subnet.num_addresses <= 2:
        return True
    return address != subnet.network_address and (subnet.version == 6 or address != subnet.broadcast_address)
