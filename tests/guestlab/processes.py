"""The network namespace that the lab lives in, and processes that end with it."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from lab import tether

_MARKER = "DAY2NET_GUEST_NAMESPACE"


def exec_isolated(command: Sequence[str]) -> NoReturn:
    """Become `command`, in a new network namespace that has only loopback."""
    script = f'ip link set lo up && {_MARKER}=$(readlink /proc/self/ns/net) exec "$@"'
    os.execvp("unshare", ["unshare", "--net", "sh", "-c", script, "sh", *command])


def require_isolation() -> None:
    if os.environ.get(_MARKER) != os.readlink("/proc/self/ns/net"):
        raise RuntimeError("the guest needs its own network namespace: use make test-guest, or python -m guestlab run")


def start(command: Sequence[str], log: Path) -> subprocess.Popen[bytes]:
    """Start a process that is killed by `kill`, or when this one ends."""
    with log.open("ab") as output:
        tethered = [sys.executable, "-I", "-S", tether.__file__, *command]
        return subprocess.Popen(tethered, stdin=subprocess.PIPE, stdout=output, stderr=output)


def kill(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    process.stdin.close()
    process.wait(timeout=60)
