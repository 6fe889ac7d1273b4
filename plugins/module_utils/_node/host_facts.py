"""Reads a node: its interfaces, its profiles, and how br-ex comes about."""

from __future__ import annotations

import json
import os
import re
import shutil
import stat
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .._base.findings import Finding, RunError
from .guard import HOME, File
from .initramfs import Initramfs, read_initramfs
from .keyfile import KeyfileError, parse
from .links import Link
from .profile import Profile, is_loaded_name

BRIDGE = "br-ex"
PROFILES = "/etc/NetworkManager/system-connections"
RUNTIME_PROFILES = "/run/NetworkManager/system-connections"
DEFAULT_BRIDGE = "/etc/ovnk/default_bridge"
DEFAULT_HINT = "/var/lib/ovnk/iface_default_hint"
SAVED = f"{HOME}/saved"

_IFCFG_FILES = "/etc/sysconfig/network-scripts"
_LARGEST_FILE = 2**20
_COMMAND_SECONDS = 60
# The profiles that the boot script writes under /run at each boot.
_BOOT_SCRIPT_PROFILE = re.compile(r"(ovs-(if|port)-)?br-ex1?|ovs-(if|port)-phys[01]|.*-slave-ovs-clone")

Command = Callable[[list[str], str], tuple[int, str]]


def run_command(command: list[str], given: str = "") -> tuple[int, str]:
    """Run a command, and return its status and output. The status is 127 if the program is missing."""
    program = shutil.which(command[0], path=f"{os.environ.get('PATH', '')}:/usr/sbin:/sbin")
    if program is None:
        return 127, ""
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    try:
        done = subprocess.run(
            [program, *command[1:]],
            input=given,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=environment,
            timeout=_COMMAND_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return 124, "it did not answer"
    return done.returncode, done.stdout if done.returncode == 0 else done.stderr


def is_boot_script_profile(profile: Profile) -> bool:
    named = (profile.id, Path(profile.path).name.removesuffix(".nmconnection"))
    return any(_BOOT_SCRIPT_PROFILE.fullmatch(name) for name in named) or profile.interface_name == BRIDGE


@dataclass
class HostFacts:
    links: dict[str, Link] = field(default_factory=dict)
    profiles: list[Profile] = field(default_factory=list)  # the profiles that NetworkManager loads
    unreadable: dict[str, str] = field(default_factory=dict)  # by path, why
    files: dict[str, File] = field(default_factory=dict)  # everything that a change could replace
    uplink: str = ""  # the port of br-ex that leads out
    default_routes: list[str] = field(default_factory=list)  # the families in which br-ex has one
    nmstate_owns_bridge: bool = False
    initramfs: Initramfs = field(default_factory=Initramfs)

    def text(self, path: str) -> str:
        return self.files[path].content.decode(errors="replace").strip() if path in self.files else ""

    def ports_of(self, name: str) -> list[Link]:
        return [link for link in self.links.values() if link.controller == name]

    def links_named(self, names: Iterable[str]) -> list[Link]:
        """Return the named interfaces that the node has."""
        return [self.links[name] for name in names if name in self.links]

    def dependents_of(self, parent: str) -> list[str]:
        """Return the interfaces that depend on `parent`, other than the uplink."""
        return [link.name for link in self.links.values() if link.parent == parent and link.name != self.uplink]

    def carrier_of_uplink(self) -> Link:
        """Return the NIC or bond at the bottom: the uplink itself, or the parent of a VLAN."""
        uplink = self.links[self.uplink]
        return self.links.get(uplink.parent, uplink) if uplink.kind == "vlan" else uplink


def gather_facts(root: str = "/", run: Command = run_command) -> HostFacts:
    facts = HostFacts(
        links=_links(run),
        nmstate_owns_bridge=_at(root, "/etc/nmstate/openshift/applied").exists(),
        initramfs=read_initramfs(Path(root)),
    )
    _read_profiles(facts, root)
    facts.files.update(_other_files(root))
    if BRIDGE in facts.links:
        facts.uplink = _uplink(facts, run)
        facts.default_routes = [f"IPv{version}" for version in (4, 6) if _has_default_route(version, run)]
    return facts


def _at(root: str, path: str) -> Path:
    return Path(root) / path.lstrip("/")


def _links(run: Command) -> dict[str, Link]:
    status, listed = run(["ip", "-json", "-details", "address"], "")
    if status:
        raise RunError(Finding("node-command-failed", f"ip address failed: {listed.strip()[:200] or 'it is missing'}"))
    return {link.name: link for link in map(Link.read, json.loads(listed))}


def _other_files(root: str) -> dict[str, File]:
    """Return the boot script's hints, and the originals that a conversion has saved."""
    folder = _at(root, SAVED)
    saved = [f"{SAVED}/{path.relative_to(folder)}" for path in folder.rglob("*")]
    paths = {name: _at(root, name) for name in (DEFAULT_BRIDGE, DEFAULT_HINT, *saved)}
    return {
        name: File(path.read_bytes(), stat.S_IMODE(path.stat().st_mode))
        for name, path in paths.items()
        if path.is_file()
    }


def _has_default_route(version: int, run: Command) -> bool:
    status, routes = run(["ip", f"-{version}", "route", "show", "default", "dev", BRIDGE], "")
    return status == 0 and bool(routes.strip())


def _read_profiles(facts: HostFacts, root: str) -> None:
    for folder in (PROFILES, RUNTIME_PROFILES):
        for path in sorted(_at(root, folder).glob("*")):
            if _is_candidate(folder, path):
                _read_profile(facts, f"{folder}/{path.name}", path)
    for path in _at(root, _IFCFG_FILES).glob("ifcfg-*"):
        if path.name != "ifcfg-lo":
            facts.unreadable[f"{_IFCFG_FILES}/{path.name}"] = "it is an ifcfg file, not a keyfile"


def _is_candidate(folder: str, path: Path) -> bool:
    if path.is_dir() or path.name.endswith(".nmmeta"):
        return False
    return is_loaded_name(path.name) if folder == PROFILES else path.name.endswith(".nmconnection")


def _read_profile(facts: HostFacts, name: str, path: Path) -> None:
    info = path.lstat()
    if not stat.S_ISREG(info.st_mode) or info.st_size > _LARGEST_FILE:
        facts.unreadable[name] = "it is a symlink, or not an ordinary keyfile"
        return
    facts.files[name] = File(path.read_bytes(), stat.S_IMODE(info.st_mode))
    if info.st_mode & 0o077 or info.st_uid not in (0, os.geteuid()):
        return  # NetworkManager ignores it
    try:
        facts.profiles.append(Profile(name, parse(facts.files[name].content.decode())))
    except UnicodeDecodeError:
        facts.unreadable[name] = "it is not UTF-8"
    except KeyfileError as error:
        facts.unreadable[name] = str(error)


def _uplink(facts: HostFacts, run: Command) -> str:
    status, listed = run(["ovs-vsctl", "--timeout=10", "list-ports", BRIDGE], "")
    ports = [name for name in listed.split() if name in facts.links and facts.links[name].kind != "openvswitch"]
    if status == 0 and len(ports) <= 1:
        return "".join(ports)
    recorded = (profile.interface_name for profile in facts.profiles if profile.id == "ovs-if-phys0")
    return next((name for name in recorded if name in facts.links), "")
