"""The module nm_keyfiles: a set of keyfiles, checked against the node and changed as one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .._base.codes import ERROR
from .._base.findings import Finding, RunError, merge, refusal, summarise_errors
from .bond_profiles import stable_uuid
from .guard import ROLLED_BACK, File, Guard
from .host_facts import PROFILES, Command, HostFacts, gather_facts, is_boot_script_profile, run_command
from .keyfile import KeyfileError, masked_keys, parse, render
from .profile import Profile, is_loaded_name
from .settings import as_keyfile
from .sources import contenders, fits, saved_profiles
from .transaction import check_readback, diffs, guard_source

_UNCONFIRMED_SECONDS = 3600  # only a power cut leaves this guard in place


def apply_keyfiles(params: dict[str, Any], check_mode: bool, run: Command = run_command) -> dict[str, Any]:
    guard = Guard(params["root"], lambda command: run(command, "")[0])
    try:
        _clear_guard(guard, check_mode)
        facts = gather_facts(params["root"], run)
        wanted, findings = _wanted(params["files"], facts)
    except RunError as error:
        return refusal(error.findings)
    changes = {path: file for path, file in wanted.items() if _differs(path, file, facts)}
    findings += [*_check_against_node(wanted, changes, facts), *check_readback(changes, run)]
    merged = merge(findings, params["accept"])
    result = {"findings": merged, "diff": diffs(changes, facts), "paths": list(changes)}
    if any(finding["severity"] == ERROR for finding in merged):
        return {**result, "failed": True, "changed": False, "ready": False, "msg": summarise_errors(merged)}
    if changes and not check_mode:
        guard.arm(changes, guard_source(), _UNCONFIRMED_SECONDS, None)
        try:
            guard.swap(changes)
        except OSError as error:
            _clear_guard(guard, check_mode)
            return refusal([Finding("node-command-failed", f"Writing failed, and every file is as before: {error}")])
        result["backup"] = guard.confirm()
    ready = not (changes and check_mode)
    message = "The keyfiles are in place" if ready else "Changes are needed"
    return {**result, "failed": False, "changed": bool(changes), "ready": ready, "msg": message}


def _clear_guard(guard: Guard, check_mode: bool) -> None:
    """Undoes a transaction of this module that was cut short. One of bond_primary is not ours to end."""
    state = guard.state()
    if state and state["expected"] and state["phase"] != ROLLED_BACK:
        raise RunError(Finding("run-in-progress", "A change by bond_primary is waiting to be confirmed"))
    if state and not check_mode:
        guard.roll_back("the transaction was cut short", reboot=False)
        guard.dismiss()


def _differs(path: str, file: File | None, facts: HostFacts) -> bool:
    is_loaded = any(profile.path == path for profile in facts.profiles)
    return facts.files.get(path) != file or (file is not None and not is_loaded) or path in facts.unreadable


def _wanted(entries: list[dict[str, Any]], facts: HostFacts) -> tuple[dict[str, File | None], list[Finding]]:
    wanted: dict[str, File | None] = {}
    findings: list[Finding] = []
    for entry in entries:
        name, path = entry["name"], f"{PROFILES}/{entry['name']}"
        if path in wanted:
            findings.append(Finding("duplicate-name", f"{name} is given more than once"))
        if "/" in name or "\0" in name or not is_loaded_name(name):
            fix = "Use a plain file name that ends in .nmconnection."
            findings.append(Finding("invalid-value", f"NetworkManager would not load a file named {name}", fix))
        elif entry["state"] == "absent":
            wanted[path] = None
        elif (entry["content"] is None) == (entry["settings"] is None):
            findings.append(
                Finding("invalid-value", f"{name} needs either content or settings", "Give one of the two.")
            )
        else:
            findings += _check_mode(name, entry["mode"])
            try:
                text = _text(entry, path, facts)
            except KeyfileError as error:
                findings.append(Finding("profile-unreadable", f"{name}: {error}", "Correct it."))
                continue
            wanted[path] = File(text.encode())
            for key in masked_keys(parse(text)):
                findings.append(Finding("value-is-a-mask", f"{name}: {key} is a mask and not the secret"))
    return wanted, findings


def _check_mode(name: str, mode: Any) -> Iterator[Finding]:
    if mode not in (None, 0o600, "600", "0600"):
        yield Finding("keyfile-mode-too-open", f"{name} would be ignored by NetworkManager with any mode but 0600")


def _text(entry: dict[str, Any], path: str, facts: HostFacts) -> str:
    if entry["content"] is not None:
        parse(entry["content"])
        return str(entry["content"])
    keyfile = as_keyfile(entry["settings"])
    # A profile that is there keeps its UUID, by which others may name it.
    present = next((profile.uuid for profile in facts.profiles if profile.path == path), "")
    keyfile.setdefault("connection", {}).setdefault("uuid", present or stable_uuid("file", entry["name"]))
    return render(keyfile)


def _check_against_node(
    wanted: dict[str, File | None], changes: dict[str, File | None], facts: HostFacts
) -> Iterator[Finding]:
    new = [Profile(path, parse(file.content.decode())) for path, file in wanted.items() if file]
    future = replace(facts, profiles=[each for each in facts.profiles if each.path not in wanted] + new)
    for profile in new:
        name = profile.path.rpartition("/")[2]
        if is_boot_script_profile(profile):
            yield Finding("persistent-br-ex-profile", f"{name} would compete with the br-ex that each boot builds")
        elif profile.type == "ethernet" and profile.autoconnect:
            yield from _check_activation(name, profile, future)
        known = {each for other in future.profiles for each in (other.interface_name, other.uuid, other.id)}
        if profile.controller and profile.controller not in {*known, *facts.links}:
            yield Finding("no-such-controller", f"{name} is a port of {profile.controller}, which nothing makes")
    if facts.uplink:
        carrier = facts.carrier_of_uplink()
        path = [facts.links[facts.uplink], carrier, *facts.ports_of(carrier.name)]
        for profile in (each for each in [*saved_profiles(facts), *new] if each.path in changes):
            if any(fits(profile, link, facts) for link in path):
                yield Finding("no-rollback-guard", f"{profile.path} configures the path under br-ex")


def _check_activation(name: str, profile: Profile, future: HostFacts) -> Iterator[Finding]:
    nics = [link for link in future.links.values() if link.is_nic and fits(profile, link, future)]
    if not nics:
        yield Finding("no-such-nic", f"{name} is for {profile.interface_name or profile.mac}, which the node lacks")
    for nic in nics if profile.is_bound else ():
        for other in (each for each in contenders(nic, future) if each is not profile):
            code = "outranked-by-profile-matched-on-mac" if other.mac else "outranked-by-profile"
            yield Finding(code, f"{name} does not outrank {other.path} for {nic.name}")
