"""Runs a list of commands on a node, side by side. This file is sent there as text, so it imports nothing of ours."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_SECONDS = 60
_ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "LC_ALL": "C"}


def _bgpd() -> str:
    """Find the bgpd of frr-k8s, which runs in a container on the host's network.

    Any other bgpd belongs to a workload.
    """
    host = os.readlink("/proc/1/ns/net")
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "comm").read_text().strip() == "bgpd" and os.readlink(process / "ns/net") == host:
                return process.name
        except OSError:
            continue  # the process has ended meanwhile
    raise OSError("no bgpd runs on the host's network")


def run(command: list[str]) -> tuple[int, str]:
    try:
        if command[0] == "vtysh":
            command = ["nsenter", "--target", _bgpd(), "--mount", "--", *command]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=_ENVIRONMENT, timeout=_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return 127, str(error)
    output = done.stdout + done.stderr if done.returncode else done.stdout
    return done.returncode, output.decode(errors="replace")


if __name__ == "__main__":
    with ThreadPoolExecutor(8) as pool:
        json.dump(list(pool.map(run, json.load(sys.stdin))), sys.stdout)
