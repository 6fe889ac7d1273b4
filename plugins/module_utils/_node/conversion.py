"""Plans the files that put br-ex on a bond, or take it off again. Pure: a survey in, a plan out."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from .._base.findings import Finding, RunError
from .._schema import bonds
from . import bond_profiles
from .bond_profiles import PRIORITY, Bond
from .guard import FORMAT, File, copy_name
from .keyfile import Keyfile, render
from .links import Link
from .profile import Profile
from .refusals import check_bond, check_node
from .sources import contenders, fits, is_port_of, saved_profiles, source_of, static_addresses
from .survey import BRIDGE, DEFAULT_BRIDGE, DEFAULT_HINT, PROFILES, SAVED, Survey

_INDEX = f"{SAVED}/index.json"
_ON_EVERY_NIC = 3  # connection.multi-connect


@dataclass
class Conversion:
    changes: dict[str, File | None] = field(default_factory=dict)
    expected: dict[str, Any] = field(default_factory=dict)  # what the node must show after its reboot
    claimed: list[str] = field(default_factory=list)  # interfaces that no policy may set
    findings: list[Finding] = field(default_factory=list)


def _expect(survey: Survey, uplink: str, source: Profile | None, bond: Bond | None) -> dict[str, Any]:
    bridge = survey.links[BRIDGE]
    return {
        "uplink": uplink,
        "mac": bridge.mac,
        "mtu": bridge.mtu,
        "addresses": static_addresses(source) if source else [],
        "default_routes": survey.default_routes,
        "bond": bond and {"name": bond.name, "mode": bond.mode, "ports": list(bond.ports)},
    }


def plan_bond(bond: Bond, survey: Survey) -> Conversion:
    check_node(survey)
    uplink, carrier = survey.links[survey.uplink], survey.carrier_of_uplink()
    source = source_of(uplink, survey)
    is_first = carrier.is_nic
    new_uplink = bond.name if uplink is carrier else bond_profiles.vlan_name(uplink, bond) if is_first else uplink.name
    plan = Conversion(expected=_expect(survey, new_uplink, source, bond))
    under = source if uplink is carrier else next(iter(contenders(carrier, survey)), None)
    if not is_first and under and _is_in_place(bond, under, survey) and carrier.mode == bond.mode:
        return plan

    old_nics = [carrier] if is_first else survey.ports_of(carrier.name)
    plan.findings += check_bond(bond, source, survey)
    plan.claimed = sorted({bond.name, uplink.name, *bond.ports, *(nic.name for nic in old_nics)})
    files = _port_files(bond, old_nics, under, survey)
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
    replaced = [*old_nics, *(survey.links[port] for port in bond.ports if port in survey.links)]
    rivals = _rivals(bond, replaced + [uplink] * is_first, [source, under], survey)
    for rival in rivals:
        changes.setdefault(rival.path, None)
    for path in (DEFAULT_BRIDGE, DEFAULT_HINT):
        if survey.text(path) == uplink.name != new_uplink:
            changes[path] = File(f"{new_uplink}\n".encode(), survey.files[path].mode)
    plan.findings += _check_overwritten(files, rivals, survey)
    plan.changes = _with_originals(
        {path: file for path, file in changes.items() if survey.files.get(path) != file}, survey
    )
    return plan


def _path(name: str) -> str:
    return f"{PROFILES}/{name}.nmconnection"


def _is_in_place(bond: Bond, profile: Profile, survey: Survey) -> bool:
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
        for link in survey.links.values()
        if link.is_nic and (found := contenders(link, survey)) and all(is_port_of(each, profile) for each in found)
    }
    same_settings = meaning(profile.section("bond")) == meaning(bond.settings())
    return profile.interface_name == bond.name and same_settings and ports == set(bond.ports)


def _port_files(bond: Bond, old_nics: list[Link], under: Profile | None, survey: Survey) -> dict[str, Keyfile]:
    files = {_path(f"idle-{nic.name}"): bond_profiles.idle(nic.name) for nic in old_nics if nic.name not in bond.ports}
    for name in (port for port in bond.ports if port in survey.links):
        earlier = next(iter(contenders(survey.links[name], survey)), None)
        files[_path(f"{bond.name}-port-{name}")] = bond_profiles.port(bond, name, earlier, under.mtu if under else None)
    return files


def _rivals(bond: Bond, links: list[Link], sources: list[Profile | None], survey: Survey) -> list[Profile]:
    """The saved profiles that could take a port, the bond's name or the node's address at the next boot."""
    bond_names = {bond.name, *(each.uuid for each in survey.profiles if each.interface_name == bond.name)} - {""}

    def is_rival(profile: Profile) -> bool:
        if profile.interface_name == bond.name or profile.controller in bond_names:
            return True
        if not any(fits(profile, link, survey) for link in links):
            return False
        # A catch-all that only asks for DHCP still serves the other NICs, and ours outrank it.
        is_harmless = profile.multi_connect == _ON_EVERY_NIC and not static_addresses(profile)
        return profile.is_bound or profile.priority >= PRIORITY or (profile in sources and not is_harmless)

    return [each for each in saved_profiles(survey) if each.path.startswith(PROFILES) and is_rival(each)]


def _check_overwritten(files: dict[str, Keyfile], rivals: list[Profile], survey: Survey) -> list[Finding]:
    return [
        Finding("interface-in-use", f"{profile.path} is another device's profile", "Rename that file.")
        for profile in survey.profiles
        if profile.path in files and profile not in rivals
    ]


def _index(survey: Survey) -> dict[str, Any]:
    return dict(json.loads(survey.text(_INDEX) or "{}"))


def _with_originals(changes: dict[str, File | None], survey: Survey) -> dict[str, File | None]:
    """Adds each file as it was before our first change of it. Being in the transaction, they roll back with it."""
    was_bond = not survey.carrier_of_uplink().is_nic
    index = _index(survey) or {"format": FORMAT, "uplink": survey.uplink, "was_bond": was_bond, "files": {}}
    copies: dict[str, File | None] = {}
    for path in (each for each in changes if each not in index["files"]):
        original = survey.files.get(path)
        index["files"][path] = original.mode if original else None
        if original:
            copies[f"{SAVED}/{copy_name(path)}"] = File(original.content)
    return {**copies, _INDEX: File(json.dumps(index, indent=1).encode()), **changes}


def plan_return(survey: Survey) -> Conversion:
    index = _index(survey)
    if not index:
        return Conversion()
    check_node(survey)
    source = source_of(survey.links[survey.uplink], survey)
    plan = Conversion(expected=_expect(survey, index["uplink"], source, None))
    carrier = survey.carrier_of_uplink()
    plan.claimed = sorted({carrier.name, *(link.name for link in survey.ports_of(carrier.name))})
    for path, mode in index["files"].items():
        copy = survey.files.get(f"{SAVED}/{copy_name(path)}")
        if mode is not None and copy is None:
            raise RunError(Finding("profile-not-found", f"The saved copy of {path} is gone from {SAVED}"))
        plan.changes[path] = File(copy.content, mode) if copy and mode is not None else None
    plan.changes.update(dict.fromkeys(path for path in survey.files if path.startswith(f"{SAVED}/")))
    for link in survey.links.values():
        if link.parent == carrier.name and link.name != survey.uplink and not index["was_bond"]:
            message = f"{carrier.name} cannot go while {link.name} rides on it"
            plan.findings.append(Finding("interface-in-use", message, f"Remove {link.name} first."))
    return plan
