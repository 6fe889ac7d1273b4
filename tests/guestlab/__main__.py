"""The guest lab from a shell: `python -m guestlab --help`."""

from __future__ import annotations

import argparse
import fcntl
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from lab import binaries
from lab.facade import Lab
from lab.kube import until

from . import capture, cni, image, kubelet_image, lldpd, nmstate, processes, site
from .cluster import Kubelet, grant_only_bond_role, wait_until_ready
from .guest import BOOT_SECONDS, Guest

TOOLS = {
    "qemu-system-x86_64": "qemu-system-x86",
    "mmdebstrap": "mmdebstrap",
    "zstd": "zstd",
    "debugfs": "e2fsprogs",
    "ip": "iproute2",
    "ping": "iputils-ping",
    "dnsmasq": "dnsmasq-base",
    "ssh": "openssh-client",
}
# The lab runs for as long as UP exists, and holds LOCK until it has stopped.
UP, LOCK, LOG = "up", "guest.lock", "guest.log"


def parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m guestlab", description="A real node for day2net.cluster.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("build", help="build the images, unless they are in the cache")
    tool = commands.add_parser("nmstatectl", help="build nmstatectl, unless it is in the cache, and print its path")
    tool.add_argument("versions", nargs="*", default=nmstate.VERSIONS, metavar="VERSION", help="a number, or newest")
    run = commands.add_parser("run", help="run a command in a new network namespace, where guests can be started")
    run.add_argument("words", nargs=argparse.REMAINDER, metavar="COMMAND")
    again = commands.add_parser("capture", help="record what nmstate reports, into tests/unit/captured; use with run")
    again.add_argument("only", nargs="*", metavar="NAME", help="a version, or a scenario of scenarios.yml")
    up = commands.add_parser("up", help="start a cluster with the guest; write DIR/kubeconfig and DIR/inventory.json")
    up.add_argument("--foreground", action="store_true", help="do not detach")
    for command in (up, commands.add_parser("down", help="stop them")):
        command.add_argument("--dir", type=Path, required=True, help="where the lab keeps its files")
    return parser.parse_args(argv)


def obstacle() -> str:
    if os.geteuid():
        return "The guest lab needs root, to build its image and to make a network namespace."
    missing = [package for tool, package in TOOLS.items() if not shutil.which(tool)]
    return f"The guest lab needs these Debian packages: {' '.join(missing)}" if missing else ""


def serve(folder: Path) -> None:
    with (folder / LOCK).open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with Guest(folder, site.static_node()) as guest, Lab(folder / "server") as lab, Kubelet(lab.client):
            grant_only_bond_role(lab)
            for name, source in (("kubeconfig", lab.kubeconfig), ("admin.kubeconfig", lab.admin_kubeconfig)):
                (folder / name).touch(mode=0o600)
                (folder / name).write_bytes(source.read_bytes())
            guest.wait_for_boot(1)
            wait_until_ready(lab.client, guest.boot_id())
            (folder / UP).touch()
            while (folder / UP).exists():
                time.sleep(0.5)


def detach(folder: Path) -> str:
    command = [sys.executable, "-m", "guestlab", "up", "--foreground", f"--dir={folder}"]
    with (folder / LOG).open("a") as log:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
    try:
        until(lambda: child.poll() is not None or (folder / UP).exists(), "the guest to start", 2 * BOOT_SECONDS)
    except (TimeoutError, KeyboardInterrupt):
        child.terminate()
        raise
    return "" if child.poll() is None else f"the guest did not start:\n{(folder / LOG).read_text()}"


def main(argv: list[str]) -> str:
    args = parse(argv)
    if args.command == "down":
        if (args.dir / UP).exists():
            (args.dir / UP).unlink()
            with (args.dir / LOCK).open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
        return ""
    if args.command == "nmstatectl":
        for version in args.versions:
            print(nmstate.ensure(nmstate.NEWEST if version == "newest" else version))
        return ""
    if reason := obstacle():
        return reason
    if args.command == "up":
        args.dir.mkdir(parents=True, exist_ok=True, mode=0o700)
        return (serve if args.foreground else detach)(args.dir.resolve()) or ""
    if args.command == "capture":
        capture.capture(args.only)
        return ""
    # Nothing can be fetched from inside the namespace.
    binaries.ensure()
    binaries.kubectl()
    image.ensure()
    kubelet_image.ensure()
    cni.ensure()
    lldpd.ensure()
    if args.command == "run":
        for version in nmstate.VERSIONS:
            nmstate.ensure(version)
        processes.exec_isolated(args.words)
    return ""


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) or None)
