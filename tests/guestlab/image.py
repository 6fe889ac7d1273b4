"""The guest's disk image and kernel, built once for each recipe."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

# This file is the whole recipe. What differs between guests, and the lab's own units, go onto a copy: see disk.py.
SUITE = "trixie"
PACKAGES = (
    "systemd,systemd-sysv,udev,dbus,kmod,tiny-initramfs,linux-image-cloud-amd64,network-manager,openvswitch-switch,"
    "frr,frr-pythontools,containernetworking-plugins,openssh-server,sudo,python3,iproute2,iputils-ping,ethtool,procps,"
    "dnsmasq-base,dbus-broker"
)
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def ensure() -> Path:
    """Return the folder that holds `root.raw` and `vmlinux`, after building them if need be."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "day2net" / "guest"
    folder = cache / hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "build.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            print(f"Building the guest image in {folder}", file=sys.stderr, flush=True)
            draft = cache / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            _build(draft)
            draft.rename(folder)
    return folder


def _mirror() -> str:
    if mirror := os.environ.get("DAY2NET_DEBIAN_MIRROR"):
        return mirror
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    found = subprocess.check_output(query, text=True).split() if shutil.which("apt-get") else []
    if not found:
        raise RuntimeError("apt knows no Debian mirror: run apt-get update, or set DAY2NET_DEBIAN_MIRROR")
    return found[0]


def _build(folder: Path) -> None:
    root = folder / "root"
    # In a mount namespace, so that a killed build leaves no /dev or /proc mounted in a folder that the next deletes.
    command = ["unshare", "--mount", "mmdebstrap", "--quiet", "--mode=root", "--variant=apt", f"--include={PACKAGES}"]
    command += [f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("man", "doc", "locale")]
    command += ["--dpkgopt=force-unsafe-io", '--aptopt=Acquire::Retries "3"']
    command += [
        f'--customize-hook=chroot "$1" {step}'
        for step in (
            "useradd --create-home --shell /bin/bash --password '*' core",
            "systemctl --quiet disable frr",
        )
    ]
    subprocess.run([*command, SUITE, str(root), _mirror()], check=True, stdin=subprocess.DEVNULL)
    _tidy(root)
    _unpack_kernel(next(root.glob("boot/vmlinuz-*")), folder / "vmlinux")
    options = ["-q", "-t", "ext4", "-E", "lazy_itable_init=0,lazy_journal_init=0"]
    subprocess.run(["mke2fs", *options, "-d", root, folder / "root.raw", "3G"], check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(root)


def _tidy(root: Path) -> None:
    for generator in root.glob("usr/lib/systemd/system-generators/*"):
        if generator.name != "systemd-fstab-generator":
            generator.unlink()
    for name in ("etc/resolv.conf", "etc/hostname", "etc/machine-id", "etc/fstab"):
        (root / name).unlink(missing_ok=True)
    (root / "etc/fstab").write_text("/dev/nvme0n1 / ext4 rw,noatime 0 0\n")


def _unpack_kernel(packed: Path, target: Path) -> None:
    """QEMU starts an unpacked kernel directly, which saves unpacking it under emulation at every boot."""
    data = packed.read_bytes()
    # zstd fails on the bytes that follow the frame, so the output is what is checked.
    done = subprocess.run(["zstd", "-dc"], input=data[data.index(ZSTD_MAGIC) :], capture_output=True, check=False)
    if not done.stdout.startswith(b"\x7fELF"):
        raise RuntimeError(f"could not unpack {packed.name}: {done.stderr.decode(errors='replace')}")
    target.write_bytes(done.stdout)
