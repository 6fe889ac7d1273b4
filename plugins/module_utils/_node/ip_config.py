"""An [ipv4] or [ipv6] section, read as NetworkManager reads it, legacy forms included."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from .keyfile import as_decimal, as_list, as_string

UINT32 = 2**32 - 1

# Slash, semicolon and comma are interchangeable. The prefix may be omitted, and the other fields may be empty.
_FIELDS = re.compile(
    r"(?P<ip>[0-9a-fA-F:.]+)(?:[/;,]|\Z)"
    r"(?:(?P<prefix>[0-9]*)(?:[/;,]|\Z))?"
    r"(?P<gateway>[0-9a-fA-F:.]*)(?:[/;,]|\Z)"
    r"(?P<rest>.*)",
    re.DOTALL,
)
_UNSPECIFIED = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Route:
    destination: str  # "ip/prefix"
    next_hop: str = ""
    metric: int | None = None
    options: dict[str, str] = field(default_factory=dict)

    @property
    def is_default(self) -> bool:
        """Return whether this is a default route, in any table. `options` says which table."""
        return self.destination.endswith("/0")

    def __str__(self) -> str:
        words = [self.destination]
        words += [f"via {self.next_hop}"] if self.next_hop else []
        words += [f"metric {self.metric}"] if self.metric is not None else []
        return " ".join(words + [f"{name}={value}" for name, value in sorted(self.options.items())])


@dataclass(frozen=True)
class IpConfig:
    method: str
    addresses: list[str] = field(default_factory=list)  # "ip/prefix"
    gateway: str = ""  # a default route among `routes` is not repeated here
    routes: list[Route] = field(default_factory=list)
    dns: list[str] = field(default_factory=list)
    search: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # keys with a value that NetworkManager skips as invalid


def read_ip_config(section: Mapping[str, str], family: str, default_method: str) -> IpConfig:
    ignored: list[str] = []
    addresses = _addresses(section, family, ignored)
    routes = _routes(section, family, ignored)
    servers = [_server(item, family) for item in as_list(section.get("dns", ""))]
    if "" in servers:
        ignored.append("dns")
    return IpConfig(
        method=as_string(section.get("method", default_method)),
        addresses=[address for address, _via in addresses],
        gateway=_gateway(section, addresses, family),
        routes=routes,
        dns=[server for server in servers if server],
        search=as_list(section.get("dns-search", "")),
        ignored=ignored,
    )


def _addresses(section: Mapping[str, str], family: str, ignored: list[str]) -> list[tuple[str, str]]:
    """Return each address with its gateway. The keys of invalid addresses are added to `ignored`."""
    addresses = []
    for key in _numbered(section, "address", "addresses"):
        if address := _address(as_string(section[key]), family):
            addresses.append(address)
        elif section[key]:
            ignored.append(key)
    return addresses


def _routes(section: Mapping[str, str], family: str, ignored: list[str]) -> list[Route]:
    routes = []
    for key in _numbered(section, "route", "routes"):
        if route := _route(as_string(section[key]), as_string(section.get(f"{key}_options", "")), family):
            routes.append(route)
        elif section[key]:
            ignored.append(key)
    return routes


def _gateway(section: Mapping[str, str], addresses: list[tuple[str, str]], family: str) -> str:
    """Return the gateway. The key `gateway` wins over the first gateway that follows an address."""
    inline = next((gateway for _ip, gateway in addresses if gateway), "")
    stated = as_string(section.get("gateway", inline))
    gateway = canonical_ip(stated, family) or stated
    return "" if gateway in _UNSPECIFIED else gateway


def canonical_ip(text: str, family: str) -> str:
    """Empty unless the text is an address of that family."""
    try:
        return "" if "%" in text else str((ipaddress.IPv4Address if family == "ipv4" else ipaddress.IPv6Address)(text))
    except ValueError:
        return ""


def _numbered(section: Mapping[str, str], singular: str, plural: str) -> Iterator[str]:
    """Yield the numbered keys in NetworkManager's order: no number first, then by number, the singular before the
    plural.
    """
    pattern = re.compile(f"({singular}|{plural})(0|[1-9][0-9]{{0,9}})?")
    matches = (found for found in map(pattern.fullmatch, section) if found)
    ranked = sorted((int(found[2] or -1), found[1] == plural, found[0]) for found in matches)
    return (key for number, _rank, key in ranked if number < 2**31)


def _with_prefix(found: re.Match[str], family: str, ipv6_default: int) -> str:
    longest, default = (32, 24) if family == "ipv4" else (128, ipv6_default)
    ip, prefix = canonical_ip(found["ip"], family), as_decimal(found["prefix"] or "", longest)
    return f"{ip}/{default if prefix is None else prefix}" if ip else ""


def _address(text: str, family: str) -> tuple[str, str] | None:
    """Return the address and its gateway."""
    found = _FIELDS.fullmatch(text)
    if not found or found["rest"]:
        return None
    address = _with_prefix(found, family, ipv6_default=64)
    return (address, found["gateway"]) if address else None


def _route(text: str, options: str, family: str) -> Route | None:
    found = _FIELDS.fullmatch(text)
    if not found or not re.fullmatch(r"([0-9]+[/;,]?)?", found["rest"]):
        return None
    next_hop, metric_text = canonical_ip(found["gateway"], family), found["rest"].rstrip("/;,")
    if found["gateway"] and not next_hop:
        if family == "ipv4" or metric_text:
            return None
        # Old versions wrote an IPv6 route's metric in the place of the missing next hop.
        metric_text = found["gateway"]
    destination, metric = _with_prefix(found, family, ipv6_default=128), as_decimal(metric_text, UINT32)
    if not destination or (metric_text and metric is None):
        return None
    return Route(destination, "" if next_hop in _UNSPECIFIED else next_hop, metric, _route_options(options))


def _route_options(text: str) -> dict[str, str]:
    pairs = (item.strip().partition("=") for item in text.split(","))
    return {name: value if equals else "true" for name, equals, value in pairs if name}


def _server(text: str, family: str) -> str:
    """Newer versions also take a server name after # and a URI."""
    if re.match(r"dns\+(udp|tls)://", text):
        return text
    address, hash_sign, name = text.partition("#")
    address = canonical_ip(address, family)
    return address and address + hash_sign + name
