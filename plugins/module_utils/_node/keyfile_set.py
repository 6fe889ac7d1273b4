"""The module nm_keyfiles: a set of keyfiles, checked against the node and changed as one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from .._base.findings import Finding, RunError, refusal
from .._base.result import Outcome, Result
from .bond_profiles import stable_uuid
from .guard import ROLLED_BACK, Changes, File, Guard
from .host_facts import PROFILES, Command, HostFacts, gather_facts, is_boot_script_profile, run_command
from .keyfile import KeyfileError, masked_keys, parse, render
from .links import Link
from .profile import Profile, is_loaded_name
from .requests import KeyfileEntry, KeyfilesRequest
from .settings import as_keyfile
from .sources import contenders, fits, saved_profiles
from .transaction import check_readback, diffs, guard_source

_UNCONFIRMED_SECONDS = 3600  # only a power cut leaves this guard in place


def apply_keyfiles(request: KeyfilesRequest, check_mode: bool, run: Command = run_command) -> dict[str, Any]:
    try:
        return _apply(request, check_mode, run)
    except RunError as error:
        return refusal(error.findings)


def _apply(request: KeyfilesRequest, check_mode: bool, run: Command) -> dict[str, Any]:
    guard = Guard(request.root, lambda command: run(command, "")[0])
    _clear_guard(guard, check_mode)
    facts = gather_facts(request.root, run)
    desired, findings = _desired_files(request.files, facts)
    changes = {path: file for path, file in desired.items() if _differs(path, file, facts)}
    findings += [*_check_against_node(desired, facts), *check_readback(changes, run)]
    if not any(finding.blocks(request.accept) for finding in findings):
        # Consent is asked only for files that could be written, so that it is never given to faulty ones.
        findings += _check_primary_path(changes, facts)

    details = {"diff": diffs(changes, facts), "paths": list(changes)}
    result = Result(Outcome.CONVERGED, findings, request.accept)
    if result.failed or not changes:
        return {**_report(result), **details}
    if check_mode:
        return {**_report(replace(result, outcome=Outcome.PLANNED, changed=True, has_work_left=True)), **details}
    backup = _write(changes, guard)
    return {**_report(replace(result, changed=True)), **details, "backup": backup}


def _report(result: Result) -> dict[str, Any]:
    report = result.as_dict()
    del report["networks"]
    return {**report, "msg": "The keyfiles are in place"} if result.ready else report


def _write(changes: Changes, guard: Guard) -> str:
    """Returns where the replaced files are kept."""
    guard.arm(changes, guard_source(), _UNCONFIRMED_SECONDS, None)
    try:
        guard.swap(changes)
    except OSError as error:
        _clear_guard(guard, check_mode=False)
        message = f"Writing failed, and every file is as before: {error}"
        raise RunError(Finding("node-command-failed", message)) from None
    return guard.confirm()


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


def _desired_files(entries: Sequence[KeyfileEntry], facts: HostFacts) -> tuple[dict[str, File | None], list[Finding]]:
    desired: dict[str, File | None] = {}
    findings: list[Finding] = []
    for entry in entries:
        name, path = entry.name, f"{PROFILES}/{entry.name}"
        if path in desired:
            findings.append(Finding("duplicate-name", f"{name} is given more than once"))
        if "/" in name or "\0" in name or not is_loaded_name(name):
            fix = "Use a plain file name that ends in .nmconnection."
            findings.append(Finding("invalid-value", f"NetworkManager would not load a file named {name}", fix))
        elif entry.is_absent:
            desired[path] = None
        elif (entry.content is None) == (entry.settings is None):
            findings.append(
                Finding("invalid-value", f"{name} needs either content or settings", "Give one of the two.")
            )
        else:
            findings += _check_mode(name, entry.mode)
            try:
                text = _text(entry, path, facts)
            except KeyfileError as error:
                findings.append(
                    Finding("profile-unreadable", f"{name}: {error}", "Correct the keyfile's content or settings.")
                )
                continue
            desired[path] = File(text.encode())
            for key in masked_keys(parse(text)):
                findings.append(Finding("value-is-a-mask", f"{name}: {key} is a mask and not the secret"))
    return desired, findings


def _check_mode(name: str, mode: object) -> Iterator[Finding]:
    if mode not in (None, 0o600, "600", "0600"):
        yield Finding("keyfile-mode-too-open", f"{name} would be ignored by NetworkManager with any mode but 0600")


def _text(entry: KeyfileEntry, path: str, facts: HostFacts) -> str:
    if entry.content is not None:
        parse(entry.content)
        return str(entry.content)
    keyfile = as_keyfile(entry.settings)
    # A profile that is there keeps its UUID, by which others may name it.
    current = next((profile.uuid for profile in facts.profiles if profile.path == path), "")
    keyfile.setdefault("connection", {}).setdefault("uuid", current or stable_uuid("file", entry.name))
    return render(keyfile)


def _profiles_in(files: Changes) -> list[Profile]:
    return [Profile(path, parse(file.content.decode())) for path, file in files.items() if file]


def _check_against_node(desired: Changes, facts: HostFacts) -> Iterator[Finding]:
    new = _profiles_in(desired)
    kept = [profile for profile in facts.profiles if profile.path not in desired]
    planned = replace(facts, profiles=kept + new)
    for profile in new:
        yield from _check_profile(profile, planned)


def _check_profile(profile: Profile, planned: HostFacts) -> Iterator[Finding]:
    name = profile.path.rpartition("/")[2]
    if is_boot_script_profile(profile):
        yield Finding("persistent-br-ex-profile", f"{name} would compete with the br-ex that each boot builds")
    elif profile.type == "ethernet" and profile.autoconnect:
        yield from _check_activation(name, profile, planned)
    if profile.controller and not _is_made(profile.controller, planned):
        yield Finding("no-such-controller", f"{name} is a port of {profile.controller}, which no profile creates")


def _is_made(controller: str, planned: HostFacts) -> bool:
    has_profile = any(controller in (other.interface_name, other.uuid, other.id) for other in planned.profiles)
    return has_profile or controller in planned.links


def _check_primary_path(changes: Changes, facts: HostFacts) -> Iterator[Finding]:
    if not facts.uplink:
        return
    carrier = facts.carrier_of_uplink()
    links = [facts.links[facts.uplink], carrier, *facts.ports_of(carrier.name)]
    replaced = [profile for profile in saved_profiles(facts) if profile.path in changes]
    for profile in [*replaced, *_profiles_in(changes)]:
        if any(fits(profile, link, facts) for link in links):
            yield Finding(
                "no-rollback-guard", f"{profile.path} configures the primary interface, which br-ex depends on"
            )


def _check_activation(name: str, profile: Profile, planned: HostFacts) -> Iterator[Finding]:
    nics = [link for link in planned.links.values() if link.is_nic and fits(profile, link, planned)]
    if not nics:
        yield Finding("no-such-nic", f"{name} is for {profile.interface_name or profile.mac}, which the node lacks")
    if profile.is_bound:
        for nic in nics:
            yield from _check_priority(name, profile, nic, planned)


def _check_priority(name: str, profile: Profile, nic: Link, planned: HostFacts) -> Iterator[Finding]:
    for other in contenders(nic, planned):
        if other is not profile:
            code = "outranked-by-profile-matched-on-mac" if other.mac else "outranked-by-profile"
            yield Finding(code, f"{name} does not outrank {other.path} for {nic.name}")
