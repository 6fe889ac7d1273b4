"""Whether dracut starts the network before the root is mounted, where no keyfile is read and no guard runs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_NETWORK_ROOT = re.compile(r"(iscsi|nfs4?|nbd|cifs|dhcp6?|/dev/nfs|live:(https?|t?ftp|nfs))(:|$)")


class Initramfs(NamedTuple):
    causes: tuple[str, ...] = ()  # why it starts the network; none if it does not
    profile_arguments: tuple[str, ...] = ()  # the kernel arguments that it makes profiles from

    @property
    def makes_bond(self) -> bool:
        return any(argument.startswith("bond=") for argument in self.profile_arguments)


class _CommandLine:
    """The kernel command line as dracut reads it: the last value of a name counts, and a bare name is true."""

    def __init__(self, text: str) -> None:
        self.words = [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', text)]

    def values(self, name: str) -> list[str]:
        return [word.partition("=")[2] for word in self.words if word.partition("=")[0] == name]

    def last(self, name: str) -> str:
        return "".join(self.values(name)[-1:])

    def is_on(self, name: str) -> bool:
        return bool(self.values(name)) and self.last(name) not in ("0", "no", "off")


def read_initramfs(root: Path) -> Initramfs:
    path = root / "proc/cmdline"
    line = _CommandLine(path.read_text(errors="replace") if path.exists() else "")
    causes = [*_asked_for(line), *_nvme_over_tcp(line, root)]
    # dracut's own mark also covers the arguments built into the image. A first boot needs the network only once.
    if not causes and (root / "run/NetworkManager/initrd/neednet").exists() and not line.is_on("ignition.firstboot"):
        causes = ["it did in this boot"]
    arguments = [word for word in line.words if word.startswith(("ip=", "bond=", "vlan="))]
    return Initramfs(tuple(causes), tuple(arguments))


def _asked_for(line: _CommandLine) -> Iterator[str]:
    """Names alone, as the address of an iSCSI root may hold a password. A root bound to Tang has rd.neednet."""
    yield from filter(line.is_on, ("rd.neednet", "rd.iscsi.firmware", "iscsi_firmware"))
    yield from filter(line.last, ("netroot", "iscsiroot"))
    if found := _NETWORK_ROOT.match(line.last("root")):
        yield f"root={found[1]}"


def _nvme_over_tcp(line: _CommandLine, root: Path) -> Iterator[str]:
    if line.is_on("rd.nonvmf"):
        return
    for name in ("rd.nvmf.discover", "nvmf.discover"):
        if any(target.startswith("tcp") for target in line.values(name)):
            yield f"{name}=tcp"
    if not line.is_on("rd.nvmf.nonbft") and any(root.glob("sys/firmware/acpi/tables/NBFT*")):
        yield "the firmware's NVMe boot table"
