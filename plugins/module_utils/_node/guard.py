"""The commit-confirm guard. This file is copied to the node and runs there alone, so it imports nothing of ours.

    armed --swap--> swapped --confirm--> (no state)
      |               |
      +--> restoring <+--> rolled-back

Each arrow is one atomic write, and each boot reads the phase before NetworkManager starts.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Optional

FORMAT = 1
HOME = "/var/lib/day2net"
UNIT = "day2net-guard.service"
ARMED, SWAPPED, RESTORING, ROLLED_BACK = "armed", "swapped", "restoring", "rolled-back"

# No dependency on the network or on anything that waits for it.
_UNIT_TEXT = """\
[Unit]
Description=Restore the network profiles unless a change is confirmed
DefaultDependencies=no
RequiresMountsFor=/var/lib
After=local-fs.target
Before=NetworkManager.service network-pre.target shutdown.target
Conflicts=shutdown.target

[Service]
ExecStartPre={python} -I {script} boot
ExecStart={python} -I {script} watch
Restart=on-failure
RestartSec=10

[Install]
WantedBy=sysinit.target
"""


class File(NamedTuple):
    content: bytes
    mode: int = 0o600


Changes = Mapping[str, Optional[File]]  # by absolute path; None removes the file
Runner = Callable[[list[str]], int]


def _run(command: list[str]) -> int:
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def _sync(directory: Path) -> None:
    handle = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def _make_directory(directory: Path, mode: int) -> None:
    if not directory.is_dir():
        _make_directory(directory.parent, 0o755)
        directory.mkdir(mode)
        _sync(directory.parent)


def put(path: Path, file: File | None) -> None:
    """All or nothing, and on the disk when it returns."""
    # Hidden, so that NetworkManager skips it; made in place, so that it gets the folder's SELinux label.
    partial = path.with_name(f".{path.name[:200]}.day2net")
    partial.unlink(missing_ok=True)
    if file is None:
        path.unlink(missing_ok=True)
    else:
        _make_directory(path.parent, 0o755)
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as stream:
            stream.write(file.content)
            stream.flush()
            os.fchmod(stream.fileno(), file.mode)
            os.fsync(stream.fileno())
        os.replace(partial, path)
    if path.parent.is_dir():
        _sync(path.parent)


def copy_name(path: str) -> str:
    return "/".join(path.split("/")[-2:])


class Guard:
    def __init__(self, root: str = "/", run: Runner = _run) -> None:
        self._root = Path(root)
        self._run = run
        self._home = self.path(HOME)
        self._folder = self._home / "guard"
        self._unit = self.path(f"/etc/systemd/system/{UNIT}")
        self._link = self.path(f"/etc/systemd/system/sysinit.target.wants/{UNIT}")

    def path(self, absolute: str) -> Path:
        return self._root / absolute.lstrip("/")

    def boot_id(self) -> str:
        path = self.path("/proc/sys/kernel/random/boot_id")
        return path.read_text().strip() if path.exists() else ""

    def state(self) -> dict[str, Any] | None:
        try:
            return dict(json.loads((self._folder / "state.json").read_text()))
        except FileNotFoundError:
            return None

    def is_installed(self) -> bool:
        return self._folder.exists() or self._unit.exists()

    def _save(self, state: dict[str, Any], **changes: Any) -> None:
        put(self._folder / "state.json", File(json.dumps({**state, **changes}, indent=1).encode()))

    @contextlib.contextmanager
    def _locked(self) -> Iterator[dict[str, Any]]:
        _make_directory(self._home, 0o700)
        handle = os.open(self._home, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX)
            yield self.state() or {}
        finally:
            os.close(handle)

    def _write(self, changes: Changes) -> None:
        for path, file in changes.items():
            put(self.path(path), file)
        written = [path for path, file in changes.items() if file]
        if written and self._root == Path("/") and shutil.which("restorecon"):
            self._run(["restorecon", "-F", *written])

    def arm(self, changes: Changes, source: str, timeout: int, expected: dict[str, Any] | None) -> None:
        """Backs up what `changes` names, and installs the unit. The state comes last: without it, nothing counts."""
        with self._locked() as state:
            if state.get("phase") in (ARMED, SWAPPED, RESTORING):
                raise RuntimeError("another change is waiting to be confirmed")
            self._remove()
            modes: dict[str, int | None] = {}
            for path in changes:
                original = self.path(path)
                modes[path] = original.stat().st_mode & 0o7777 if original.exists() else None
                if original.exists():
                    put(self._folder / "backup" / copy_name(path), File(original.read_bytes()))
            put(self._folder / "guard.py", File(source.encode()))
            text = _UNIT_TEXT.format(python=sys.executable, script=f"{HOME}/guard/guard.py")
            self._write({f"/etc/systemd/system/{UNIT}": File(text.encode(), 0o644)})
            _make_directory(self._link.parent, 0o755)
            self._link.symlink_to(f"../{UNIT}")
            _sync(self._link.parent)
            terms = {"format": FORMAT, "armed_in": self.boot_id(), "timeout": timeout, "expected": expected}
            self._save(terms, phase=ARMED, files=modes)

    def start(self) -> bool:
        steps = (["daemon-reload"], ["start", UNIT], ["is-active", "--quiet", UNIT])
        return all(self._run(["systemctl", *step]) == 0 for step in steps)

    def swap(self, changes: Changes) -> None:
        with self._locked() as state:
            if state.get("phase") != ARMED:
                raise RuntimeError("the guard is not armed")
            self._write(changes)
            self._save(state, phase=SWAPPED)

    def confirm(self) -> str:
        """Returns where the replaced files are kept, or nothing if it is too late."""
        with self._locked() as state:
            if state.get("phase") != SWAPPED:
                return ""
            put(self._folder / "state.json", None)
            kept = f"{HOME}/backups/{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(2).hex()}"
            _make_directory(self.path(kept).parent, 0o700)
            _make_directory(self._folder / "backup", 0o700)
            os.replace(self._folder / "backup", self.path(kept))
            self._remove()
            return kept

    def roll_back(self, reason: str, reboot: bool) -> None:
        with self._locked() as state:
            if state.get("phase") in (ARMED, SWAPPED, RESTORING):
                self._restore(state, reason, reboot)

    def _restore(self, state: dict[str, Any], reason: str, reboot: bool) -> None:
        self._save(state, phase=RESTORING)
        backup = self._folder / "backup"
        self._write(
            {
                path: None if mode is None else File((backup / copy_name(path)).read_bytes(), mode)
                for path, mode in state["files"].items()
            }
        )
        # The reboot is tied to this boot's id, so it can never happen twice.
        self._save(state, phase=ROLLED_BACK, reason=reason, reboot_from=self.boot_id() if reboot else None)

    def dismiss(self) -> None:
        """Removes a guard that has nothing left to do."""
        with self._locked() as state:
            if not state or (state["phase"] == ROLLED_BACK and state["reboot_from"] != self.boot_id()):
                self._remove()

    def _remove(self) -> None:
        put(self._folder / "state.json", None)
        self._remove_unit()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _remove_unit(self) -> None:
        put(self._link, None)
        put(self._unit, None)

    def on_boot(self) -> None:
        """Before NetworkManager starts, so that files restored here need no further reboot."""
        with self._locked() as state:
            if not state or state["phase"] == ROLLED_BACK or self.boot_id() in (state["armed_in"], state.get("trial")):
                return
            if state["phase"] == SWAPPED and "trial" not in state:
                self._save(state, trial=self.boot_id())
            else:
                self._restore(state, "the node restarted before the change was finished", reboot=False)

    def watch(self, now: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep) -> int:
        started = now()
        while (state := self.state()) and state["phase"] != ROLLED_BACK:
            if now() - started >= state["timeout"]:
                self.roll_back(f"it was not confirmed within {state['timeout']} s", reboot=True)
            else:
                sleep(1)
        if state and state["reboot_from"] == self.boot_id():
            return self._run(["systemctl", "reboot"])
        with self._locked() as state:
            if not state:
                self._remove()
            elif state["phase"] == ROLLED_BACK:
                self._remove_unit()  # the state stays, for the playbook to read
            else:
                return 1  # armed again meanwhile: systemd starts us afresh
        return 0


def main(command: str) -> int:
    guard = Guard()
    if command == "watch":
        return guard.watch()
    if command == "boot":
        guard.on_boot()
    elif command == "restore":
        guard.roll_back("it was restored at the console", reboot=False)
    else:
        raise SystemExit("usage: guard.py boot|watch|restore")
    return 0


if __name__ == "__main__":
    raise SystemExit(main("".join(sys.argv[1:])))
