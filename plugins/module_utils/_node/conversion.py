"""Plans the files that put br-ex on a bond, or take it off again. Pure: host facts in, a plan out."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._base.findings import Finding, RunError
from .._schema import bonds
from . import bond_profiles
from .bond_profiles import PRIORITY, Bond
from .guard import FORMAT, File, copy_name
from .host_facts import BRIDGE, DEFAULT_BRIDGE, DEFAULT_HINT, PROFILES, SAVED, HostFacts
from .keyfile import Keyfile, render
from .links import Link
from .profile import Profile
from .refusals import check_bond, check_initramfs, check_node
from .sources import contenders, fits, is_port_of, saved_profiles, source_of, static_addresses

_INDEX = f"{SAVED}/index.json"
_ON_EVERY_NIC = 3  # connection.multi-connect


@dataclass
class Conversion:
    changes: dict[str, File | None] = field(default_factory=dict)
    expected: dict[str, Any] = field(default_factory=dict)  # what the node must show after its reboot
    claimed: list[str] = field(default_factory=list)  # interfaces that no policy may set
    findings: list[Finding] = field(default_factory=list)


class _PrimaryPath(NamedTuple):
    """The interfaces and profiles under br-ex now."""

    uplink: Link
    uplink_profile: Profile  # this profile has the node's addresses
    carrier: Link  # the NIC or bond at the bottom: the uplink itself, unless that is a VLAN
    carrier_profile: Profile | None  # under a VLAN there may be none

    @property
    def is_tagged(self) -> bool:
        return self.uplink is not self.carrier

    @property
    def is_bonded(self) -> bool:
        return not self.carrier.is_nic


def _primary_path(facts: HostFacts) -> _PrimaryPath:
    uplink, carrier = facts.links[facts.uplink], facts.carrier_of_uplink()
    source = source_of(uplink, facts)
    under = source if uplink is carrier else next(iter(contenders(carrier, facts)), None)
    return _PrimaryPath(uplink, source, carrier, under)


def _expect(facts: HostFacts, uplink: str, source: Profile | None, bond: Bond | None) -> dict[str, Any]:
    bridge = facts.links[BRIDGE]
    return {
        "uplink": uplink,
        "mac": bridge.mac,
        "mtu": bridge.mtu,
        "addresses": static_addresses(source) if source else [],
        "default_routes": facts.default_routes,
        "bond": {"name": bond.name, "mode": bond.mode, "ports": list(bond.ports)} if bond else None,
    }


def plan_bond(bond: Bond, facts: HostFacts) -> Conversion:
    check_node(facts)
    primary = _primary_path(facts)
    new_uplink = _new_uplink(bond, primary)
    plan = Conversion(expected=_expect(facts, new_uplink, primary.uplink_profile, bond))
    if _is_in_place(bond, primary, facts):
        return plan

    old_nics = facts.ports_of(primary.carrier.name) if primary.is_bonded else [primary.carrier]
    plan.findings += check_bond(bond, primary.uplink_profile, facts)
    plan.claimed = sorted({bond.name, primary.uplink.name, new_uplink, *bond.ports, *(nic.name for nic in old_nics)})
    files = {**_port_files(bond, old_nics, primary.carrier_profile, facts), **_bond_files(bond, primary)}
    conflicts = _conflicting_profiles(bond, old_nics, primary, facts)
    plan.findings += _check_overwritten(files, conflicts, facts)

    desired = {**_replacing(conflicts, files), **_uplink_hints(new_uplink, facts)}
    changes = {path: file for path, file in desired.items() if facts.files.get(path) != file}
    plan.changes = _with_originals(changes, facts)
    return plan


def _path(name: str) -> str:
    return f"{PROFILES}/{name}.nmconnection"


def _new_uplink(bond: Bond, primary: _PrimaryPath) -> str:
    if not primary.is_tagged:
        return bond.name
    return primary.uplink.name if primary.is_bonded else bond_profiles.vlan_name(primary.uplink, bond)


def _is_in_place(bond: Bond, primary: _PrimaryPath, facts: HostFacts) -> bool:
    """Whoever wrote the files: a bond that is already as asked is not worth a reboot."""
    profile = primary.carrier_profile
    if not primary.is_bonded or profile is None:
        return False
    return (
        profile.interface_name == bond.name
        and primary.carrier.mode == bond.mode
        and _meaning(profile.section("bond")) == _meaning(bond.settings())
        and _ports_at_boot(profile, facts) == set(bond.ports)
    )


def _meaning(settings: dict[str, str]) -> tuple[str | None, dict[str, Any]]:
    """Return the mode, and the options that differ from their defaults."""
    options = bonds.canonical_options({key: value for key, value in settings.items() if key != "mode"})
    stated = bonds.with_monitor(options).items()
    unusual = {key: value for key, value in stated if key not in bonds.OPTIONS or value != bonds.OPTIONS[key].default}
    return bonds.mode_name(settings.get("mode", 0)), unusual


def _ports_at_boot(bond: Profile, facts: HostFacts) -> set[str]:
    """Return the NICs that join it, whichever of their profiles wins."""
    by_nic = {link.name: contenders(link, facts) for link in facts.links.values() if link.is_nic}
    return {nic for nic, profiles in by_nic.items() if profiles and all(is_port_of(port, bond) for port in profiles)}


def _port_files(bond: Bond, old_nics: list[Link], under: Profile | None, facts: HostFacts) -> dict[str, Keyfile]:
    files = {_path(f"idle-{nic.name}"): bond_profiles.idle(nic.name) for nic in old_nics if nic.name not in bond.ports}
    mtu = under.mtu if under else None
    for nic in facts.links_named(bond.ports):
        earlier = next(iter(contenders(nic, facts)), None)
        files[_path(f"{bond.name}-port-{nic.name}")] = bond_profiles.port(bond, nic.name, earlier, mtu)
    return files


def _bond_files(bond: Bond, primary: _PrimaryPath) -> dict[str, Keyfile]:
    """Return the bond's profile, and that of a VLAN that moves onto it."""
    carrier, profile = primary.carrier, primary.carrier_profile
    if not primary.is_bonded:
        if not primary.is_tagged:
            return {_path(bond.name): bond_profiles.new_bond(bond, profile, carrier, carrier.mac)}
        vlan = bond_profiles.moved_vlan(bond, primary.uplink_profile, primary.uplink, carrier)
        under = bond_profiles.bond_under_vlan(bond, profile, carrier)
        return {_path(bond.name): under, _path(_new_uplink(bond, primary)): vlan}
    if profile is None:
        raise RunError(Finding("profile-not-found", f"No saved profile configures {carrier.name}"))
    path = profile.path if profile.path.startswith(PROFILES) else _path(bond.name)
    return {path: bond_profiles.changed_bond(bond, profile, carrier.mac)}


def _conflicting_profiles(bond: Bond, old_nics: list[Link], primary: _PrimaryPath, facts: HostFacts) -> list[Profile]:
    """Return the saved profiles that could take a port, the bond's name or the node's address at the next boot."""
    uuids = {profile.uuid for profile in facts.profiles if profile.interface_name == bond.name}
    bond_names = {bond.name, *uuids} - {""}
    links = [*old_nics, *facts.links_named(bond.ports)]
    if not primary.is_bonded:
        links.append(primary.uplink)

    def is_in_conflict(profile: Profile) -> bool:
        if profile.interface_name == bond.name or profile.controller in bond_names:
            return True
        return any(fits(profile, link, facts) for link in links) and _could_win(profile, primary)

    persistent = [profile for profile in saved_profiles(facts) if profile.path.startswith(PROFILES)]
    return list(filter(is_in_conflict, persistent))


def _could_win(profile: Profile, primary: _PrimaryPath) -> bool:
    if profile.is_bound or profile.priority >= PRIORITY:
        return True
    # A catch-all that only asks for DHCP still serves the other NICs, and ours outrank it.
    is_harmless = profile.multi_connect == _ON_EVERY_NIC and not static_addresses(profile)
    return profile in (primary.uplink_profile, primary.carrier_profile) and not is_harmless


def _check_overwritten(files: dict[str, Keyfile], conflicts: list[Profile], facts: HostFacts) -> list[Finding]:
    return [
        Finding("interface-in-use", f"{profile.path} is another device's profile", "Rename that file.")
        for profile in facts.profiles
        if profile.path in files and profile not in conflicts
    ]


def _replacing(conflicts: list[Profile], files: dict[str, Keyfile]) -> dict[str, File | None]:
    """Writes the files, and removes the conflicting profiles that they do not overwrite."""
    changes: dict[str, File | None] = {path: File(render(keyfile).encode()) for path, keyfile in files.items()}
    for profile in conflicts:
        changes.setdefault(profile.path, None)
    return changes


def _uplink_hints(new_uplink: str, facts: HostFacts) -> dict[str, File]:
    """Return the boot script's hint files, changed to name the new uplink instead of the old one."""
    if new_uplink == facts.uplink:
        return {}
    stale = [path for path in (DEFAULT_BRIDGE, DEFAULT_HINT) if facts.text(path) == facts.uplink]
    return {path: File(f"{new_uplink}\n".encode(), facts.files[path].mode) for path in stale}


def _index(facts: HostFacts) -> dict[str, Any]:
    return dict(json.loads(facts.text(_INDEX) or "{}"))


def _with_originals(changes: dict[str, File | None], facts: HostFacts) -> dict[str, File | None]:
    """Adds each file as it was before our first change of it. Being in the transaction, they roll back with it."""
    was_bond = not facts.carrier_of_uplink().is_nic
    index = _index(facts) or {"format": FORMAT, "uplink": facts.uplink, "was_bond": was_bond, "files": {}}
    copies: dict[str, File | None] = {}
    for path in changes:
        if path in index["files"]:
            continue
        original = facts.files.get(path)
        index["files"][path] = original.mode if original else None
        if original:
            copies[f"{SAVED}/{copy_name(path)}"] = File(original.content)
    return {**copies, _INDEX: File(json.dumps(index, indent=1).encode()), **changes}


def plan_return(facts: HostFacts) -> Conversion:
    index = _index(facts)
    if not index:
        return Conversion()
    check_node(facts)
    source = source_of(facts.links[facts.uplink], facts)
    plan = Conversion(expected=_expect(facts, index["uplink"], source, None))
    carrier = facts.carrier_of_uplink()
    plan.claimed = sorted(
        {carrier.name, facts.uplink, index["uplink"], *(link.name for link in facts.ports_of(carrier.name))}
    )
    plan.changes = {path: _original(path, mode, facts) for path, mode in index["files"].items()}
    plan.changes.update(dict.fromkeys(path for path in facts.files if path.startswith(f"{SAVED}/")))
    if not index["was_bond"]:
        plan.findings += _check_unused(carrier, facts)
    if facts.initramfs.makes_bond:  # any other profile of its own is from before the bond
        plan.findings += check_initramfs(facts)
    return plan


def _original(path: str, mode: int | None, facts: HostFacts) -> File | None:
    """Return the saved original of a file. With no mode, the file did not exist."""
    if mode is None:
        return None
    copy = facts.files.get(f"{SAVED}/{copy_name(path)}")
    if copy is None:
        raise RunError(Finding("profile-not-found", f"The backup of {path} is missing from {SAVED}"))
    return File(copy.content, mode)


def _check_unused(bond: Link, facts: HostFacts) -> list[Finding]:
    return [
        Finding(
            "interface-in-use", f"{bond.name} cannot be removed while {name} depends on it", f"Remove {name} first."
        )
        for name in facts.dependents_of(bond.name)
    ]
