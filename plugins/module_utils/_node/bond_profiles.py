"""The keyfiles of a primary bond, made from the profile that feeds br-ex."""

from __future__ import annotations

import copy
import uuid
from collections.abc import Mapping
from typing import Any, NamedTuple

from .._base.addresses import FAMILIES
from .._base.names import NAME_LIMIT
from .._schema import bonds
from .keyfile import Keyfile
from .links import Link
from .profile import ORIGIN, Profile, with_canonical_sections

# Above any installer's profile, and below the 100 of the boot script's own.
PRIORITY = 90

# These keys describe the hardware, so they stay with the NIC. Every other key, known or not, follows the address.
_NIC_SECTIONS = ("ethtool", "sriov", "802-1x", "dcb", "link")
_BOND_ETHERNET_KEYS = ("mtu", "accept-all-mac-addresses")
_MAC_KEYS = ("cloned-mac-address", "assigned-mac-address", "generate-mac-address-mask")
_BINDING_KEYS = ("mac-address", "mac-address-blacklist", "mac-address-denylist")
_IDENTITY_KEYS = ("timestamp", "multi-connect", "autoconnect", "autoconnect-slaves", "autoconnect-ports")


class Bond(NamedTuple):
    name: str
    mode: str
    ports: tuple[str, ...]
    options: Mapping[str, Any]

    def settings(self) -> dict[str, str]:
        options = bonds.with_monitor(self.options)
        if "all_slaves_active" in options:  # the one option for which NetworkManager drops the word
            options["all_slaves_active"] = options["all_slaves_active"] == "delivered"
        texts = {key: str(int(value) if isinstance(value, bool) else value) for key, value in options.items()}
        return {"mode": self.mode, **dict(sorted(texts.items()))}


def stable_uuid(role: str, name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"day2net://{role}/{name}"))


def _identity(profile_id: str, kind: str, interface: str) -> dict[str, str]:
    return {
        "id": profile_id,
        "uuid": stable_uuid(kind, profile_id),
        "type": kind,
        "interface-name": interface,
        "autoconnect-priority": str(PRIORITY),
    }


def _without(section: Mapping[str, str], keys: tuple[str, ...]) -> dict[str, str]:
    return {key: value for key, value in section.items() if key not in keys}


def _saved_form(profile: Profile) -> Keyfile:
    """Without the marks of a profile that was made at run time."""
    keyfile = copy.deepcopy(with_canonical_sections(profile.keyfile))
    keyfile.pop(".nmmeta", None)
    keyfile.get("user", {}).pop(ORIGIN, None)
    return keyfile


def new_bond(bond: Bond, source: Profile | None, nic: Link, mac: str) -> Keyfile:
    """Return the new bond's profile.

    `source` is the NIC's own profile. Under a VLAN it may have none, and the bond then has no address.
    """
    keyfile = _saved_form(source) if source else {"ipv4": {"method": "disabled"}, "ipv6": {"method": "disabled"}}
    connection = _without(keyfile.pop("connection", {}), _IDENTITY_KEYS)
    ethernet = {key: value for key, value in keyfile.pop("ethernet", {}).items() if key in _BOND_ETHERNET_KEYS}
    rest = {name: section for name, section in keyfile.items() if name not in (*_NIC_SECTIONS, "match", "bond")}
    _keep_dhcp_identity(rest, nic)
    return {
        "connection": {**connection, **_identity(bond.name, "bond", bond.name), "autoconnect-slaves": "1"},
        # Unpinned, a bond takes the MAC of whichever port comes up first, and with it another lease.
        "ethernet": {**ethernet, "cloned-mac-address": mac},
        "bond": bond.settings(),
        **rest,
    }


def bond_under_vlan(bond: Bond, source: Profile | None, nic: Link) -> Keyfile:
    """Return the profile of a bond under a VLAN.

    A NIC that gets no lease stays up, but a bond is taken down with its VLAN, perhaps after the checks.
    """
    keyfile = new_bond(bond, source, nic, nic.mac)
    if source and not nic.addresses:
        unanswered = [family for family in FAMILIES if source.ip(family).method in ("auto", "dhcp")]
        keyfile.update({family: {"method": "disabled"} for family in unanswered})
    return keyfile


def _keep_dhcp_identity(keyfile: Keyfile, nic: Link) -> None:
    """Keep the node's DHCP identity, because a bond has no permanent MAC to derive one from."""
    if keyfile.get("ipv4", {}).get("dhcp-client-id") == "perm-mac":
        keyfile["ipv4"]["dhcp-client-id"] = f"01:{nic.permanent_mac.lower()}"
    for family in ("ipv4", "ipv6"):
        if keyfile.get(family, {}).get("dhcp-iaid") == "perm-mac" and nic.mac == nic.permanent_mac:
            keyfile[family]["dhcp-iaid"] = "mac"


def changed_bond(bond: Bond, source: Profile, mac: str) -> Keyfile:
    keyfile = _saved_form(source)
    connection = keyfile.setdefault("connection", {})
    connection["autoconnect-priority"] = str(max(PRIORITY, source.priority))
    keyfile.setdefault("ethernet", {})["cloned-mac-address"] = mac
    return {**keyfile, "bond": bond.settings()}


def port(bond: Bond, name: str, earlier: Profile | None, mtu: int | None) -> Keyfile:
    before = _saved_form(earlier) if earlier else {}
    ethernet = _without(before.get("ethernet", {}), (*_BOND_ETHERNET_KEYS, *_MAC_KEYS, *_BINDING_KEYS))
    # NetworkManager before 1.46 drops the newer spelling, controller and port-type, in silence.
    connection = {**_identity(f"{bond.name}-port-{name}", "ethernet", name), "master": bond.name, "slave-type": "bond"}
    return {
        "connection": connection,
        "ethernet": {**ethernet, **({"mtu": str(mtu)} if mtu else {})},
        **{section: before[section] for section in (*_NIC_SECTIONS, "bond-port") if section in before},
    }


def idle(name: str) -> Keyfile:
    """Keeps a NIC that leaves the primary path silent: the bond may still carry its MAC."""
    return {
        "connection": _identity(f"idle-{name}", "ethernet", name),
        "ipv4": {"method": "disabled"},
        "ipv6": {"method": "disabled"},
    }


def vlan_name(vlan: Link, bond: Bond) -> str:
    renamed = f"{bond.name}.{vlan.vlan_id}"
    return renamed if vlan.name == f"{vlan.parent}.{vlan.vlan_id}" and len(renamed) <= NAME_LIMIT else vlan.name


def moved_vlan(bond: Bond, source: Profile, vlan: Link, nic: Link) -> Keyfile:
    keyfile, name = _saved_form(source), vlan_name(vlan, bond)
    keyfile["connection"] = {**_without(keyfile.get("connection", {}), ("timestamp",)), **_identity(name, "vlan", name)}
    keyfile["vlan"] = {**keyfile.get("vlan", {}), "parent": bond.name}
    keyfile["ethernet"] = _without(keyfile.get("ethernet", {}), _BINDING_KEYS)
    _keep_dhcp_identity(keyfile, nic)
    return keyfile
