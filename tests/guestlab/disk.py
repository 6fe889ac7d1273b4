"""One guest's disk: a copy of the image, with that guest's files written into it."""

from __future__ import annotations

import subprocess
import tempfile
import uuid
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from . import site

FILES = Path(__file__).with_name("files")
UNITS = "/etc/systemd/system"
PROGRAMS = {"/usr/local/bin/build-br-ex": "build_br_ex.py", "/usr/local/bin/heartbeat": "heartbeat.py"}

# Every unit costs seconds under emulation.
_MASKED = """
    getty.target getty-static.service serial-getty@.service timers.target modprobe@.service ldconfig.service
    systemd-hostnamed.service systemd-hostnamed.socket systemd-networkd.service systemd-hwdb-update.service
    systemd-journal-catalog-update.service systemd-sysusers.service systemd-update-done.service systemd-binfmt.service
    systemd-pstore.service systemd-udev-load-credentials.service systemd-modules-load.service uuidd.socket
    sys-kernel-debug.mount sys-kernel-tracing.mount sys-kernel-config.mount sys-fs-fuse-connections.mount
    dev-hugepages.mount dev-mqueue.mount proc-sys-fs-binfmt_misc.automount NetworkManager-wait-online.service
    NetworkManager-dispatcher.service ovsdb-server.service ovs-vswitchd.service openvswitch-switch.service
"""

_SETTINGS = {
    "/etc/hostname": f"{site.NODE}\n",
    "/etc/hosts": f"127.0.0.1 localhost {site.NODE}\n",
    "/etc/resolv.conf": "",
    "/etc/sudoers.d/core": "core ALL=(ALL) NOPASSWD: ALL\n",
    # The default key exchange is slow under emulation.
    "/etc/ssh/sshd_config.d/lab.conf": (
        "UsePAM no\nAuthorizedKeysFile /etc/ssh/authorized_keys\nKexAlgorithms curve25519-sha256\n"
        "PerSourcePenalties no\n"
    ),
    "/etc/NetworkManager/conf.d/lab.conf": "[main]\nplugins=keyfile\nno-auto-default=*\n",
    # With no initramfs to find the NICs, NetworkManager could report its start complete before they exist.
    f"{UNITS}/NetworkManager.service.d/lab.conf": (
        "[Unit]\nWants=systemd-udev-settle.service\nAfter=systemd-udev-settle.service\n"
    ),
    # As on RHCOS. Without it, a spare NIC answers ARP for the node's address.
    "/etc/sysctl.d/90-lab.conf": "net.ipv4.conf.*.rp_filter=1\n-net.ipv4.conf.all.rp_filter\n",
    # As on RHCOS. Debian would make up a MAC, and so hide that a bond takes the MAC of the port that joins first.
    "/etc/systemd/network/98-lab.link": "[Match]\nKind=bond bridge openvswitch\n[Link]\nMACAddressPolicy=none\n",
    "/etc/systemd/network/10-management.link": (
        f"[Match]\nMACAddress={site.MANAGEMENT_MAC}\n[Link]\nName={site.MANAGEMENT}\n"
    ),
    # Not among the node's own profiles, so that no change to those can shut the test out.
    "/usr/lib/NetworkManager/system-connections/management.nmconnection": (
        f"[connection]\nid=management\ntype=ethernet\ninterface-name={site.MANAGEMENT}\nautoconnect-priority=999\n"
        f"[ipv4]\nmethod=manual\naddress1={site.MANAGEMENT_ADDRESS}/30\n[ipv6]\nmethod=disabled\n"
    ),
}


def create(image: Path, disk: Path, public_key: str, files: Mapping[str, str | Path]) -> None:
    """Each of `files` is a text, or a file to copy with its mode."""
    content = {
        **_SETTINGS,
        "/etc/machine-id": f"{uuid.uuid4().hex}\n",
        "/etc/ssh/authorized_keys": public_key,
        **{f"{UNITS}/{unit.name}": unit.read_text() for unit in FILES.glob("*.service")},
        **{path: "#!/usr/bin/python3\n" + (FILES / name).read_text() for path, name in PROGRAMS.items()},
        **files,
    }
    subprocess.run(["cp", "--sparse=always", "--reflink=auto", image, disk], check=True)
    folders = sorted({str(parent) for path in content for parent in PurePosixPath(path).parents})
    # debugfs damages the file system when it is asked to make a folder that exists. It overwrites no file.
    links = {f"{UNITS}/{unit}": "/dev/null" for unit in _MASKED.split()}
    links[f"{UNITS}/multi-user.target.wants/kubelet.service"] = f"{UNITS}/kubelet.service"
    listing = _debugfs(disk, [*(f"cd {folder}" for folder in folders), *(f'rm "{path}"' for path in content | links)])
    commands = [f"mkdir {folder}" for folder in folders if f"{folder}: File not found" in listing]
    with tempfile.TemporaryDirectory() as staging:
        for index, (path, given) in enumerate(content.items()):
            source = given if isinstance(given, Path) else _stage(Path(staging, str(index)), path, given)
            commands.append(f'write "{source}" "{path}"')
        commands += [f"symlink {path} {target}" for path, target in links.items()]
        if errors := _debugfs(disk, commands):
            raise RuntimeError(f"could not write to {disk}:\n{errors}")


def _stage(source: Path, path: str, text: str) -> Path:
    source.write_text(text)
    source.chmod(0o755 if path in PROGRAMS else 0o600 if "/system-connections/" in path else 0o644)
    return source


def _debugfs(disk: Path, commands: list[str]) -> str:
    """Return the errors: the exit status does not tell of them, and the first line is the version."""
    command = ["debugfs", "-w", "-f", "-", str(disk)]
    done = subprocess.run(command, input="\n".join(commands) + "\n", capture_output=True, text=True, check=True)
    return done.stderr.partition("\n")[2]
