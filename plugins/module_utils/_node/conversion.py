"""Plans the files that put br-ex on a bond, or take it off again. Pure: host facts in, a plan out."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from .._base.findings import Finding, RunError
from .._schema import bonds
from . import bond_profiles
from .bond_profiles import PRIORITY, Bond
from .guard import FORMAT, File, copy_name
from .host_facts import BRIDGE, DEFAULT_BRIDGE, DEFAULT_HINT, PROFILES, SAVED, HostFacts
from .keyfile import Keyfile, render
from .links import Link
from .profile import Profile
from .refusals import check_bond, check_node
from .sources import contenders, fits, is_port_of, saved_profiles, source_of, static_addresses

_INDEX = f"{SAVED}/index.json"
_ON_EVERY_NIC = 3  # connection.multi-connect


@dataclass
class Conversion:
    changes: dict[str, File | None] = field(default_factory=dict)
    expected: dict[str, Any] = field(default_factory=dict)  # what the node must show after its reboot
    claimed: list[str] = field(default_factory=list)  # interfaces that no policy may set
    findings: list[Finding] = field(default_factory=list)


def _expect(facts: HostFacts, uplink: str, source: Profile | None, bond: Bond | None) -> dict[str, Any]:
    bridge = facts.links[BRIDGE]
    return {
        "uplink": uplink,
        "mac": bridge.mac,
        "mtu": bridge.mtu,
        "addresses": static_addresses(source) if source else [],
        "default_routes": facts.default_routes,
        "bond": bond and {"name": bond.name, "mode": bond.mode, "ports": list(bond.ports)},
    }


def plan_bond(bond: Bond, facts: HostFacts) -> Conversion:
    check_node(facts)
    uplink, carrier = facts.links[facts.uplink], facts.carrier_of_uplink()
    source = source_of(uplink, facts)
    is_first = carrier.is_nic
    new_uplink = bond.name if uplink is carrier else bond_profiles.vlan_name(uplink, bond) if is_first else uplink.name
    plan = Conversion(expected=_expect(facts, new_uplink, source, bond))
    under = source if uplink is carrier else next(iter(contenders(carrier, facts)), None)
    if not is_first and under and _is_in_place(bond, under, facts) and carrier.mode == bond.mode:
        return plan

    old_nics = [carrier] if is_first else facts.ports_of(carrier.name)
    plan.findings += check_bond(bond, source, facts)
    plan.claimed = sorted({bond.name, uplink.name, *bond.ports, *(nic.name for nic in old_nics)})
    files = _port_files(bond, old_nics, under, facts)
    if is_first:
        files[_path(bond.name)] = bond_profiles.new_bond(bond, under, carrier, carrier.mac)
        if uplink is not carrier:
            files[_path(new_uplink)] = bond_profiles.moved_vlan(bond, source, uplink, carrier)
    elif under:
        path = under.path if under.path.startswith(PROFILES) else _path(bond.name)
        files[path] = bond_profiles.changed_bond(bond, under, carrier.mac)
    else:
        raise RunError(Finding("profile-not-found", f"No saved profile configures {carrier.name}"))

    changes: dict[str, File | None] = {path: File(render(keyfile).encode()) for path, keyfile in files.items()}
    replaced = [*old_nics, *(facts.links[port] for port in bond.ports if port in facts.links)]
    conflicts = _conflicting_profiles(bond, replaced + [uplink] * is_first, [source, under], facts)
    for other in conflicts:
        changes.setdefault(other.path, None)
    for path in (DEFAULT_BRIDGE, DEFAULT_HINT):
        if facts.text(path) == uplink.name != new_uplink:
            changes[path] = File(f"{new_uplink}\n".encode(), facts.files[path].mode)
    plan.findings += _check_overwritten(files, conflicts, facts)
    plan.changes = _with_originals(
        {path: file for path, file in changes.items() if facts.files.get(path) != file}, facts
    )
    return plan


def _path(name: str) -> str:
    return f"{PROFILES}/{name}.nmconnection"


def _is_in_place(bond: Bond, profile: Profile, facts: HostFacts) -> bool:
    """Whoever wrote the files: a bond that is already as asked is not worth a reboot."""

    def meaning(settings: dict[str, str]) -> tuple[str | None, dict[str, Any]]:
        options = bonds.canonical_options({key: value for key, value in settings.items() if key != "mode"})
        stated = bonds.with_monitor(options).items()
        unusual = {
            key: value for key, value in stated if key not in bonds.OPTIONS or value != bonds.OPTIONS[key].default
        }
        return bonds.mode_name(settings.get("mode", 0)), unusual

    ports = {
        link.name
        for link in facts.links.values()
        if link.is_nic and (found := contenders(link, facts)) and all(is_port_of(each, profile) for each in found)
    }
    same_settings = meaning(profile.section("bond")) == meaning(bond.settings())
    return profile.interface_name == bond.name and same_settings and ports == set(bond.ports)


def _port_files(bond: Bond, old_nics: list[Link], under: Profile | None, facts: HostFacts) -> dict[str, Keyfile]:
    files = {_path(f"idle-{nic.name}"): bond_profiles.idle(nic.name) for nic in old_nics if nic.name not in bond.ports}
    for name in (port for port in bond.ports if port in facts.links):
        earlier = next(iter(contenders(facts.links[name], facts)), None)
        files[_path(f"{bond.name}-port-{name}")] = bond_profiles.port(bond, name, earlier, under.mtu if under else None)
    return files


def _conflicting_profiles(
    bond: Bond, links: list[Link], sources: list[Profile | None], facts: HostFacts
) -> list[Profile]:
    """The saved profiles that could take a port, the bond's name or the node's address at the next boot."""
    bond_names = {bond.name, *(each.uuid for each in facts.profiles if each.interface_name == bond.name)} - {""}

    def is_in_conflict(profile: Profile) -> bool:
        if profile.interface_name == bond.name or profile.controller in bond_names:
            return True
        if not any(fits(profile, link, facts) for link in links):
            return False
        # A catch-all that only asks for DHCP still serves the other NICs, and ours outrank it.
        is_harmless = profile.multi_connect == _ON_EVERY_NIC and not static_addresses(profile)
        return profile.is_bound or profile.priority >= PRIORITY or (profile in sources and not is_harmless)

    return [each for each in saved_profiles(facts) if each.path.startswith(PROFILES) and is_in_conflict(each)]


def _check_overwritten(files: dict[str, Keyfile], conflicts: list[Profile], facts: HostFacts) -> list[Finding]:
    return [
        Finding("interface-in-use", f"{profile.path} is another device's profile", "Rename that file.")
        for profile in facts.profiles
        if profile.path in files and profile not in conflicts
    ]


def _index(facts: HostFacts) -> dict[str, Any]:
    return dict(json.loads(facts.text(_INDEX) or "{}"))


def _with_originals(changes: dict[str, File | None], facts: HostFacts) -> dict[str, File | None]:
    """Adds each file as it was before our first change of it. Being in the transaction, they roll back with it."""
    was_bond = not facts.carrier_of_uplink().is_nic
    index = _index(facts) or {"format": FORMAT, "uplink": facts.uplink, "was_bond": was_bond, "files": {}}
    copies: dict[str, File | None] = {}
    for path in (each for each in changes if each not in index["files"]):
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
    plan.claimed = sorted({carrier.name, *(link.name for link in facts.ports_of(carrier.name))})
    for path, mode in index["files"].items():
        copy = facts.files.get(f"{SAVED}/{copy_name(path)}")
        if mode is not None and copy is None:
            raise RunError(Finding("profile-not-found", f"The saved copy of {path} is gone from {SAVED}"))
        plan.changes[path] = File(copy.content, mode) if copy and mode is not None else None
    plan.changes.update(dict.fromkeys(path for path in facts.files if path.startswith(f"{SAVED}/")))
    for link in facts.links.values():
        if link.parent == carrier.name and link.name != facts.uplink and not index["was_bond"]:
            message = f"{carrier.name} cannot go while {link.name} rides on it"
            plan.findings.append(Finding("interface-in-use", message, f"Remove {link.name} first."))
    return plan
