"""Reads a keyfile as NetworkManager does: aliases, defaults, older spellings, and which NIC it can claim."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from .ip_config import UINT32, IpConfig, read_ip_config
from .keyfile import Keyfile, as_boolean, as_decimal, as_integer, as_list, as_string

ORIGIN = "org.freedesktop.NetworkManager.origin"  # a key of [user]

_SHORT = {"802-3-ethernet": "ethernet", "802-11-wireless": "wifi", "802-11-wireless-security": "wifi-security"}
_LONG = {short: long for long, short in _SHORT.items()}
# The sections that can give a profile its type.
_TYPES = frozenset(
    {
        *("6lowpan", "802-11-olpc-mesh", "adsl", "bluetooth", "bond", "bridge", "cdma", "dummy", "ethernet"),
        *("generic", "gsm", "hsr", "infiniband", "ip-tunnel", "ipvlan", "loopback", "macsec", "macvlan"),
        *("ovs-bridge", "ovs-dpdk", "ovs-interface", "ovs-patch", "ovs-port", "team", "tun", "veth", "vlan"),
        *("vpn", "vrf", "vxlan", "wifi", "wifi-p2p", "wimax", "wireguard", "wpan"),
    }
)
_PORT_SECTIONS = {"bond-port": "bond", "bridge-port": "bridge", "team-port": "team"}
_CLONED_WORDS = ("preserve", "permanent", "random", "stable")
_REORDER_HEADERS = 1


def is_loaded_name(name: str) -> bool:
    """Return whether NetworkManager reads a file of this name under /etc, where it asks for no extension."""
    name = posixpath.basename(name)
    skipped = re.search(r"\A\.|(~|\.pem|\.der|\.[a-z0-9]{6})\Z", name, re.IGNORECASE | re.ASCII)
    return bool(name) and not skipped


def with_canonical_sections(keyfile: Keyfile) -> Keyfile:
    """Return the keyfile with the short section names, which means the same to NetworkManager.

    If a section is there under its long name, NetworkManager ignores the short one. Merging the two would activate the
    ignored keys, so they are dropped.
    """
    return {
        _SHORT.get(name, name): dict(entries) for name, entries in keyfile.items() if _LONG.get(name) not in keyfile
    }


@dataclass(frozen=True)
class Profile:
    path: str
    keyfile: Keyfile

    def section(self, name: str) -> dict[str, str]:
        """Takes either name of a section that has two. Empty if it is missing."""
        short = _SHORT.get(name, name)
        return self.keyfile.get(_LONG.get(short, short), self.keyfile.get(short, {}))

    def text(self, section: str, key: str) -> str:
        return as_string(self.section(section).get(key, ""))

    @property
    def id(self) -> str:
        """NetworkManager names a profile after its file if it must."""
        return self.text("connection", "id") or posixpath.basename(self.path)

    @property
    def uuid(self) -> str:
        return self.text("connection", "uuid")

    @property
    def type(self) -> str:
        """Empty if it is missing and the sections leave it open; NetworkManager refuses such a file."""
        if named := self.text("connection", "type"):
            return _SHORT.get(named, named)
        candidates = {_SHORT.get(name, name) for name in self.keyfile} & _TYPES
        if "pppoe" in self.keyfile and candidates <= {"ethernet"}:
            return "pppoe"
        return candidates.pop() if len(candidates) == 1 else ""

    @property
    def interface_name(self) -> str:
        # Old versions kept a virtual device's name in the section of its type.
        legacy = self.text(self.type, "interface-name") if self.type in ("bond", "bridge", "team", "vlan") else ""
        return self.text("connection", "interface-name") or legacy

    @property
    def mac(self) -> str:
        return _mac(self.text("ethernet", "mac-address"))

    @property
    def cloned_mac(self) -> str:
        """Return a MAC, a word such as "permanent", or empty."""
        text = self.text("ethernet", "cloned-mac-address")
        return text if text in _CLONED_WORDS else _mac(text)

    @property
    def denied_macs(self) -> list[str]:
        section = self.section("ethernet")
        listed = section.get("mac-address-denylist", section.get("mac-address-blacklist", ""))
        return [mac for mac in map(_mac, as_list(listed)) if mac]

    @property
    def mtu(self) -> int | None:
        """Return the MTU, or None if it is unset or 0, which leaves the MTU alone."""
        return as_integer(self.text("infiniband" if self.type == "infiniband" else "ethernet", "mtu"), 1, UINT32)

    @property
    def priority(self) -> int:
        return as_integer(self.text("connection", "autoconnect-priority"), -999, 999) or 0

    @property
    def autoconnect(self) -> bool:
        return as_boolean(self.text("connection", "autoconnect")) is not False

    @property
    def multi_connect(self) -> int:
        return as_integer(self.text("connection", "multi-connect"), -(2**31), 2**31 - 1) or 0

    @property
    def controller(self) -> str:
        """Return an interface name or a UUID. The old spelling comes first, because every version reads it."""
        return self.text("connection", "master") or self.text("connection", "controller")

    @property
    def port_type(self) -> str:
        named = self.text("connection", "slave-type") or self.text("connection", "port-type")
        implied = [kind for section, kind in _PORT_SECTIONS.items() if section in self.keyfile]
        return named or (implied[0] if self.controller and len(implied) == 1 else "")

    @property
    def vlan_parent(self) -> str:
        """Return an interface name or a UUID. Empty where `mac` picks the parent."""
        return self.text("vlan", "parent")

    @property
    def vlan_id(self) -> int | None:
        """Return the VLAN flags, or None unless this is a VLAN."""
        return (as_integer(self.text("vlan", "id"), 0, 4095) or 0) if self.type == "vlan" else None

    @property
    def vlan_flags(self) -> int | None:
        """Return the VLAN flags, or None unless this is a VLAN."""
        if self.type != "vlan":
            return None
        flags = as_integer(self.text("vlan", "flags"), 0, UINT32)
        return _REORDER_HEADERS if flags is None else flags

    @property
    def is_bound(self) -> bool:
        """Return whether it names its device, rather than taking any."""
        match = self.section("match")
        matches = any(as_list(match.get(key, "")) for key in ("interface-name", "driver", "path"))
        return bool(self.interface_name or self.mac or matches)

    @property
    def carries_ip(self) -> bool:
        """NetworkManager discards the IP sections of most ports."""
        return not self.controller or self.port_type == "vrf" or self.type == "ovs-interface"

    def ip(self, family: str) -> IpConfig:
        """Return the settings for "ipv4" or "ipv6". The method is "disabled" on a port that cannot carry IP."""
        if family not in ("ipv4", "ipv6"):
            raise ValueError(f"{family!r} is neither ipv4 nor ipv6")
        if not self.carries_ip:
            return IpConfig("disabled")
        default_method = "disabled" if self.type in ("dummy", "wireguard") else "auto"
        return read_ip_config(self.section(family), family, default_method)

    def fits(self, name: str, permanent_mac: str) -> bool:
        """Return whether it could activate on that NIC.

        A match by driver, path or kernel command line is taken to hold.
        """
        mac = _mac(permanent_mac)
        return (
            self.type == "ethernet"
            and self.interface_name in ("", name)
            and self.mac in ("", mac)
            and mac not in self.denied_macs
            and _matches(name, as_list(self.section("match").get("interface-name", "")))
        )


def _mac(text: str) -> str:
    """Upper case with colons, or empty if NetworkManager would not take it."""
    if re.fullmatch(r"[0-9a-fA-F]{1,2}([:-])[0-9a-fA-F]{1,2}(\1[0-9a-fA-F]{1,2}){4}", text):
        return ":".join(part.upper().zfill(2) for part in re.split("[:-]", text))
    # The oldest form: decimal bytes.
    octets = [as_decimal(part.strip(), 255) for part in text.removesuffix(";").split(";")]
    return ":".join(f"{octet:02X}" for octet in octets) if len(octets) == 6 and None not in octets else ""


def _matches(name: str, patterns: list[str]) -> bool:
    """Return whether the name matches the patterns.

    Every pattern marked & must hold, and one of the others. ! inverts, and means &! unless | comes first.
    """
    required: list[bool] = []
    optional: list[bool] = []
    for pattern in patterns:
        is_required = pattern.startswith(("&", "!"))
        rest = pattern[1:] if pattern.startswith(("&", "|")) else pattern
        is_inverted = rest.startswith("!")
        # Python's fnmatch knows only [!x], where C's also takes [^x].
        glob = rest.removeprefix("!").removeprefix("\\").replace("[^", "[!")
        (required if is_required else optional).append(fnmatchcase(name, glob) != is_inverted)
    return all(required) and (not optional or any(optional))
