"""The guest as a test sees it."""

from __future__ import annotations

import contextlib
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lab.kube import Json, until

from . import disk, image, site
from .machine import Machine
from .switch import Switch

BOOT_SECONDS = 600
PING_INTERVAL = 0.05
_SSH_OPTIONS = (
    *("-F", "/dev/null", "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null"),
    *("-o", "LogLevel=ERROR", "-o", "IdentitiesOnly=yes", "-o", "IdentityAgent=none"),
)


@dataclass(frozen=True)
class Outage:
    """What pings from the gateway met when a cable was pulled."""

    seconds: float  # the longest time without an answer
    recovered: bool


class Guest:
    """A powered-on node with `files` on its disk, cabled to a switch of its own."""

    def __init__(
        self, workdir: Path, files: Mapping[str, str | Path], built: Path | None = None, tagged: bool = False
    ) -> None:
        self.workdir, self._files, self._built, self._tagged = workdir, files, built, tagged
        self._key = workdir / "id_ed25519"
        self.inventory = workdir / "inventory.json"

    def __enter__(self) -> Guest:
        self.workdir.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as stack:
            self.switch = stack.enter_context(Switch(self.workdir, self._tagged))
            # Not in the work folder, since the path of a Unix socket may have only about 100 characters.
            sockets = self._sockets = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="guest-")))
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self._key], check=True)
            built, root = self._built or image.ensure(), self.workdir / "root.raw"
            stack.callback(root.unlink, missing_ok=True)
            disk.create(built / "root.raw", root, self._key.with_suffix(".pub").read_text(), self._files)
            self._write_inventory(sockets)
            self.machine = Machine(built / "vmlinux", root, self.workdir / "console.log", sockets)
            stack.callback(self.machine.power_off)
            self.machine.power_on()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def _write_inventory(self, sockets: Path) -> None:
        host = {
            "ansible_host": site.ADDRESS,
            "ansible_user": "core",
            "ansible_ssh_private_key_file": str(self._key),
            "ansible_ssh_common_args": " ".join(_SSH_OPTIONS),
            # Guests in other namespaces have the same address, and so would share a control socket.
            "ansible_control_path_dir": str(sockets),
            "ansible_python_interpreter": "/usr/bin/python3",
            "ansible_ssh_timeout": "120",  # sudo alone can take ten seconds under emulation on busy cores
        }
        self.inventory.write_text(json.dumps({"workers": {"hosts": {site.NODE: host}}}))

    # Looking, over the management NIC

    def _ssh(self, address: str, user: str, script: str, *options: str) -> subprocess.CompletedProcess[str]:
        patience = ["-o", "BatchMode=yes", "-o", "ConnectTimeout=30", "-o", "ServerAliveInterval=20"]
        command = ["ssh", *_SSH_OPTIONS, *patience, *options, "-i", str(self._key), f"{user}@{address}", script]
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=BOOT_SECONDS, check=False
        )

    def _manage(self, script: str) -> subprocess.CompletedProcess[str]:
        # A login takes seconds under emulation, so the commands of one boot share a connection.
        path = self._sockets / f"boot-{self.machine.boots}"
        shared = ["-S", str(path), "-o", "ControlMaster=auto", "-o", "ControlPersist=60"]
        return self._ssh(site.MANAGEMENT_ADDRESS, "root", script, *shared)

    def run(self, script: str) -> str:
        """Run a shell script as root."""
        done = self._manage(script)
        if done.returncode:
            raise RuntimeError(f"{script!r} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout.strip()

    def reachable(self, address: str = site.ADDRESS) -> bool:
        """Whether `core` can log in at the node's address."""
        return self._ssh(address, "core", "true").returncode == 0

    def wait_for_boot(self, number: int) -> None:
        """Wait until that boot, or a later one, has built br-ex or has failed to."""

        def settled() -> bool:
            time.sleep(1)
            if self.machine.boots < number:
                return False
            script = "while ! systemctl is-active ovs-configuration | grep -qxE 'active|failed'; do sleep 2; done"
            return self._manage(script).returncode == 0

        until(settled, f"boot {number}; see {self.workdir / 'console.log'}", BOOT_SECONDS)

    def boot_id(self) -> str:
        return self.run("cat /proc/sys/kernel/random/boot_id")

    def network(self) -> Json:
        """The kernel's view: `links` by name, IPv4 and default IPv6 `routes`, and the `uplinks` of br-ex."""
        script = "ip -j -d address; ip -j route; ip -j -6 route show default; ovs-vsctl list-ports br-ex"
        links, ipv4, ipv6, *uplinks = self.run(script).splitlines()
        by_name = {link["ifname"]: link for link in json.loads(links)}
        return {"links": by_name, "routes": json.loads(ipv4) + json.loads(ipv6), "uplinks": uplinks}

    def files(self) -> list[str]:
        """The mode, owner, digest and path of each file that decides the node's network."""
        find = f"find {site.KEYFILES} $(ls {site.DEFAULT_BRIDGE} 2>/dev/null) -type f"
        return sorted(self.run(rf"{find} -printf '%m %u ' -exec sha256sum {{}} \;").splitlines())

    def journal(self) -> str:
        """The log of every boot, or why it cannot be read."""
        done = self._manage("journalctl --no-pager --output=short-monotonic")
        return done.stdout + done.stderr

    # Faults

    def set_cable(self, nic: str, plugged: bool, *, switch_notices: bool = True) -> None:
        if switch_notices:
            self.switch.set_link(nic, plugged)
        self.machine.set_link(nic, plugged)

    def pull_cable_under_ping(self, nic: str, *, seconds: int = 8, switch_notices: bool = True) -> Outage:
        """Ping the node from the gateway, and pull the cable after the first answer."""
        command = ["ping", "-n", "-D", "-i", str(PING_INTERVAL), "-w", str(seconds), site.ADDRESS]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as ping:
            assert ping.stdout
            first = next((line for line in ping.stdout if "bytes from" in line), "")
            if not first:
                raise RuntimeError("the node did not answer before the cable was pulled")
            self.set_cable(nic, False, switch_notices=switch_notices)
            output = first + ping.stdout.read()
        times = [*map(float, re.findall(r"^\[([\d.]+)\] \d+ bytes from", output, re.MULTILINE)), time.time()]
        gaps = [later - earlier for earlier, later in zip(times, times[1:])]
        return Outage(round(max(gaps), 2), recovered=gaps[-1] < seconds / 4)
