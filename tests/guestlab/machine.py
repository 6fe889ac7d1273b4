"""The virtual machine: power, cables and a console log."""

from __future__ import annotations

import json
import socket
import subprocess
import threading
import time
from pathlib import Path
from typing import Any

from lab.kube import until

from . import processes, site

_KERNEL_ARGUMENTS = (
    "root=/dev/nvme0n1 rw rootwait console=ttyS0 quiet panic=1 mitigations=off no_timer_check tsc=reliable "
    "cryptomgr.notests audit=0 norandmaps nokaslr lsm=capability systemd.unit=multi-user.target "
    "init_on_alloc=0 randomize_kstack_offset=off transparent_hugepage=never preempt=none "
    "module_blacklist=kvm_amd,kvm,powernow_k8,acpi_cpufreq,button,evdev"
)


class Machine:
    """Each boot is a QEMU process of its own: boots can be counted, and the switch sees the links drop in between."""

    def __init__(self, kernel: Path, disk: Path, console: Path, sockets: Path) -> None:
        self._kernel, self._disk, self._console, self._monitor = kernel, disk, console, sockets / "qmp"
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._unplugged: set[str] = set()
        self.boots = 0

    def power_on(self) -> None:
        with self._lock:
            self._boot()

    def power_off(self) -> None:
        """Pull the plug: what the guest has not written to its disk is lost."""
        with self._lock:
            process, self._process = self._process, None
            if process:
                processes.kill(process)

    def set_link(self, nic: str, up: bool) -> None:
        with self._lock:
            (self._unplugged.discard if up else self._unplugged.add)(nic)
            self._tell(("set_link", {"name": nic, "up": up}))

    def _boot(self) -> None:
        self.boots += 1
        with self._console.open("a") as console:
            console.write(f"\n=== boot {self.boots} at {time.strftime('%X')}\n")
        self._monitor.unlink(missing_ok=True)
        process = self._process = processes.start(self._command(), self._console)
        until(lambda: self._monitor.exists() or process.poll() is not None, "QEMU to start")
        if process.poll() is not None:
            raise RuntimeError(f"QEMU did not start:\n{self._console.read_text(errors='replace')}")
        self._tell(*(("set_link", {"name": nic, "up": False}) for nic in self._unplugged), ("cont", {}))
        threading.Thread(target=self._boot_again, args=(process,), daemon=True).start()

    def _boot_again(self, process: subprocess.Popen[bytes]) -> None:
        process.wait()
        with self._lock:
            if self._process is process:
                processes.kill(process)
                self._boot()

    def _tell(self, *commands: tuple[str, dict[str, Any]]) -> None:
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.settimeout(60)
            until(lambda: monitor.connect_ex(str(self._monitor)) == 0, "QEMU's monitor")
            with monitor.makefile() as lines:
                for name, arguments in (("qmp_capabilities", {}), *commands):
                    monitor.sendall(json.dumps({"execute": name, "arguments": arguments}).encode())
                    answer = next(line for line in map(json.loads, lines) if "return" in line or "error" in line)
                    if "error" in answer:
                        raise RuntimeError(f"QEMU refused {name}: {answer['error']}")

    def _command(self) -> list[str]:
        command = [
            # QEMU spends a quarter of its time in one hash table, which huge pages make cheaper.
            *("env", "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"),
            *("qemu-system-x86_64", "-accel", "tcg", "-machine", "q35,sata=off,smbus=off", "-m", "1024"),
            # One CPU, and no cmpxchg16b: with two, and that instruction, the emulated kernel has crashed at boot.
            *("-cpu", "qemu64,-cx16,-svm", "-smp", "1", "-nodefaults", "-display", "none", "-no-reboot", "-S"),
            *("-kernel", str(self._kernel), "-append", _KERNEL_ARGUMENTS, "-serial", "stdio"),
            # NVMe is built into the kernel, which therefore needs no initramfs.
            *("-drive", f"file={self._disk},format=raw,if=none,id=root,cache=unsafe"),
            *("-device", "nvme,drive=root,serial=root", "-device", "virtio-rng-pci"),
            *("-qmp", f"unix:{self._monitor},server=on,wait=off"),
        ]
        # The root ports give the NICs their names. A bond in 802.3ad mode needs to know their speed.
        for slot, (nic, mac) in enumerate({**site.NICS, site.MANAGEMENT: site.MANAGEMENT_MAC}.items(), 1):
            card = f"virtio-net-pci,id={nic},bus=port{slot},netdev=tap{slot},mac={mac},romfile=,speed=1000,duplex=full"
            command += ["-device", f"pcie-root-port,id=port{slot},chassis={slot}", "-device", card]
            command += ["-netdev", f"tap,id=tap{slot},ifname={nic},script=no,downscript=no"]
        return command
