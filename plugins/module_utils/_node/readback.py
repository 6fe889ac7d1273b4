"""Compares a profile with what `nmcli --offline connection modify` made of it.

nmcli exits 0 after it has dropped what it could not read, so its output is the only evidence. Meanings are
compared, not text, because it also renumbers keys, changes spellings and leaves out defaults.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._base.addresses import FAMILIES
from .._schema import bonds
from .ip_config import UINT32, Route, canonical_ip
from .keyfile import as_boolean, as_decimal, as_integer, as_list, as_string
from .profile import Profile

_DHCP_IDENTITY = {
    "ipv4": ("dhcp-client-id", "dhcp-iaid", "dhcp-hostname", "dhcp-fqdn"),
    "ipv6": ("dhcp-duid", "dhcp-iaid", "dhcp-hostname"),
}
_SWITCHES = {"never-default": False, "ignore-auto-dns": False, "ignore-auto-routes": False, "dhcp-send-hostname": True}
_NUMBERS = {"route-metric": -1, "route-table": 0, "dns-priority": 0}
_ROUTE_SWITCHES = ("onlink", "quickack")
_ROUTE_OPTIONS = (
    *("advmss", "cwnd", "from", "initcwnd", "initrwnd", "mtu", "rto_min"),
    *("scope", "src", "table", "tos", "type", "weight", "window"),
)


def differences(written: Profile, read_back: Profile) -> list[str]:
    """Return one sentence for each setting that decides connectivity and did not survive. None of them is a secret."""
    wanted, got = _settings(written), _settings(read_back)
    found = [
        f"{name}: wrote {_shown(value)}, but NetworkManager read {_shown(got.get(name))}"
        for name, value in wanted.items()
        if got.get(name) != value
    ]
    return found + [f"{name}: NetworkManager ignores the value as invalid" for name in _invalid(written)]


def _shown(value: object) -> str:
    if isinstance(value, list):
        value = ", ".join(value)
    if value in (None, ""):
        return "nothing"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _settings(profile: Profile) -> dict[str, object]:
    settings: dict[str, object] = {
        "connection.type": profile.type,
        "connection.interface-name": profile.interface_name,
        "connection.controller": profile.controller,
        "connection.port-type": profile.port_type,
        "connection.autoconnect": profile.autoconnect,
        "connection.autoconnect-priority": profile.priority,
        "connection.multi-connect": profile.multi_connect,
        "connection.stable-id": profile.text("connection", "stable-id"),
        "match.interface-name": as_list(profile.section("match").get("interface-name", "")),
        "ethernet.mac-address": profile.mac,
        "ethernet.cloned-mac-address": profile.cloned_mac,
        "ethernet.mac-address-denylist": sorted(set(profile.denied_macs)),
        "ethernet.mtu": profile.mtu,
        "vlan.parent": profile.vlan_parent,
        "vlan.id": profile.vlan_id,
        "vlan.flags": profile.vlan_flags,
    }
    # nmcli invents these two where they are missing.
    if profile.text("connection", "id"):
        settings["connection.id"] = profile.id
    if profile.uuid:
        settings["connection.uuid"] = profile.uuid.lower()
    if profile.type == "bond":
        settings.update(_bond_settings(profile))
    for family in FAMILIES:
        settings.update((f"{family}.{name}", value) for name, value in _ip_settings(profile, family))
    return settings


def _bond_settings(profile: Profile) -> Iterator[tuple[str, object]]:
    options = {name: profile.text("bond", name) for name in profile.section("bond")}
    mode = options.get("mode", bonds.MODES[0])
    yield "bond.mode", bonds.mode_name(mode) or mode
    # NetworkManager keeps one of each of these pairs of synonyms.
    for name, synonym in (("primary", "active_slave"), ("num_grat_arp", "num_unsol_na")):
        if synonym in options:
            options.setdefault(name, options.pop(synonym))
    values = bonds.canonical_options(options)
    for name, option in bonds.OPTIONS.items():
        yield f"bond.{name}", values.get(name, option.default)


def _ip_settings(profile: Profile, family: str) -> Iterator[tuple[str, object]]:
    config = profile.ip(family)
    section = profile.section(family) if profile.carries_ip else {}
    yield "method", config.method
    # The order counts: the first address is the primary one, and the first server is asked first.
    yield "addresses", list(dict.fromkeys(config.addresses))
    yield "gateway", "" if as_boolean(section.get("never-default", "")) else config.gateway
    yield "routes", sorted({str(_comparable(route, family)) for route in config.routes})
    yield "dns", list(dict.fromkeys(config.dns))
    yield "dns-search", list(dict.fromkeys(config.search))
    for name in _DHCP_IDENTITY[family]:
        yield name, as_string(section.get(name, ""))
    for name, default in _SWITCHES.items():
        switch = as_boolean(section.get(name, ""))
        yield name, default if switch is None else switch
    for name, unset in _NUMBERS.items():
        number = as_integer(section.get(name, ""), -(2**31), UINT32)
        yield name, None if number == unset else number


def _comparable(route: Route, family: str) -> Route:
    options = {}
    for name, value in route.options.items():
        if name in _ROUTE_SWITCHES or name.startswith("lock-"):
            if value.lower() not in ("false", "no", "off", "0"):
                options[name] = "true"
        elif name in _ROUTE_OPTIONS and (name, value) != ("table", "0"):
            ip, slash, prefix = value.partition("/")
            number = as_decimal(value, UINT32)
            options[name] = (canonical_ip(ip, family) or ip) + slash + prefix if number is None else str(number)
    return replace(route, options=options)


def _invalid(profile: Profile) -> Iterator[str]:
    """Our reader skips these values just as nmcli does, so the comparison alone would miss them."""
    yield from _invalid_numbers(profile)
    yield from _invalid_macs(profile)
    autoconnect = profile.text("connection", "autoconnect")
    if autoconnect and as_boolean(autoconnect) is None:
        yield "connection.autoconnect"
    yield from _invalid_escapes(profile)
    for family in FAMILIES:
        yield from (f"{family}.{key}" for key in profile.ip(family).ignored)


def _invalid_numbers(profile: Profile) -> Iterator[str]:
    numbers = (
        ("ethernet", "mtu", 0, UINT32),
        ("connection", "autoconnect-priority", -999, 999),
        ("vlan", "id", 0, 4095),
    )
    for section, key, low, high in numbers:
        if profile.text(section, key) and as_integer(profile.text(section, key), low, high) is None:
            yield f"{section}.{key}"


def _invalid_macs(profile: Profile) -> Iterator[str]:
    for key, value in (("mac-address", profile.mac), ("cloned-mac-address", profile.cloned_mac)):
        if profile.text("ethernet", key) and not value:
            yield f"ethernet.{key}"


def _invalid_escapes(profile: Profile) -> Iterator[str]:
    for section, keys in {"connection": ("interface-name", "stable-id"), **_DHCP_IDENTITY}.items():
        for key in keys:
            if profile.section(section).get(key) and not profile.text(section, key):
                yield f"{section}.{key}"
