"""The site: a gateway on a spine, two leaves below it, a DHCP server, and a tap for each NIC of the guest."""

from __future__ import annotations

import contextlib
import select
import socket
import struct
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from . import processes, site, tagging

# plain: ignores LACP. partner: answers it. suspend: blocks a port that speaks it, until that port loses its link.
Lacp = Literal["plain", "partner", "suspend"]

_LEAVES = ("leaf-a", "leaf-b")
_SLOW_PROTOCOLS = 0x8809
_SYSTEM = bytes.fromhex("020000005301")
_ACTIVE_AGGREGATED_AND_FORWARDING = 0x3D


def _ip(*commands: str) -> None:
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands) + "\n", text=True, check=True)


class Switch:
    """Each tap has the name of the guest's NIC at its other end. A `tagged` site answers only on its VLAN."""

    def __init__(self, workdir: Path, tagged: bool = False) -> None:
        self._workdir, self._tagged = workdir, tagged
        self._lacp: Lacp = "plain"
        self._stopped = threading.Event()
        self.ever_suspended: set[str] = set()

    def __enter__(self) -> Switch:
        processes.require_isolation()
        with contextlib.ExitStack() as stack:
            self._add(stack, "spine", f"link add spine address {site.GATEWAY_MAC} type bridge")
            if self._tagged:
                self._add_tagged_gateway(stack)
            else:
                _ip(f"address add {site.GATEWAY}/24 dev spine")
            for leaf in _LEAVES:
                self._add(stack, leaf, f"link add {leaf} type bridge")
                self._add(stack, f"{leaf}-up", f"link add {leaf}-up type veth peer name {leaf}-down")
                _ip(f"link set {leaf}-up master {leaf}", f"link set {leaf}-down master spine up")
            for tap in (*site.NICS, site.MANAGEMENT):
                self._add(stack, tap, f"tuntap add {tap} mode tap")
            _ip(f"address add {site.MANAGEMENT_PEER}/30 dev {site.MANAGEMENT}")
            self.configure()
            stack.callback(processes.kill, processes.start(self._dhcp_server(), self._workdir / "dhcp.log"))
            self._start(stack, self._hear_lacp)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    @staticmethod
    def _add(stack: contextlib.ExitStack, name: str, command: str) -> None:
        _ip(command, f"link set {name} addrgenmode none", f"link set {name} up")
        stack.callback(_ip, f"link delete {name}")

    def _start(self, stack: contextlib.ExitStack, work: Callable[[], None]) -> None:
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(self._stopped.set)

    def _add_tagged_gateway(self, stack: contextlib.ExitStack) -> None:
        for tap in ("trunk", "gateway"):
            self._add(stack, tap, f"tuntap add {tap} mode tap")
        _ip("link set trunk master spine")
        _ip(f"address add {site.GATEWAY}/24 dev gateway", f"address add {site.GATEWAY_V6}/64 dev gateway nodad")
        self._start(stack, lambda: tagging.relay("trunk", "gateway", site.VLAN, self._stopped))

    def _dhcp_server(self) -> list[str]:
        """Any MAC but the primary NIC's gets an address from the pool, which is not the node's."""
        return [
            *("dnsmasq", "--no-daemon", "--conf-file=/dev/null", "--port=0", "--interface=spine", "--no-ping"),
            *("--dhcp-authoritative", "--dhcp-ignore-clid", "--leasefile-ro", f"--dhcp-range={site.DHCP_POOL},12h"),
            f"--dhcp-host={site.NICS[site.PRIMARY]},{site.ADDRESS}",
        ]

    def configure(self, lacp: Lacp = "plain", *, two_leaves: bool = False) -> None:
        """With `two_leaves`, the primary NIC is on one leaf and the others are on the other."""
        self._lacp = lacp
        for nic in site.NICS:
            leaf = _LEAVES[two_leaves and nic != site.PRIMARY]
            # The ports of an aggregate do not forward to each other.
            isolated = "on" if lacp == "partner" else "off"
            _ip(f"link set {nic} master {leaf}", f"link set {nic} type bridge_slave isolated {isolated}")

    def set_link(self, nic: str, up: bool) -> None:
        _ip(f"link set {nic} {'up' if up else 'down'}")

    def _hear_lacp(self) -> None:
        with socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(_SLOW_PROTOCOLS)) as wire:
            while not self._stopped.is_set():
                if not select.select([wire], [], [], 0.5)[0]:
                    continue
                frame, (nic, *_) = wire.recvfrom(256)
                if nic not in site.NICS or frame[14:15] != b"\x01":
                    continue
                # Either fails when the cable has been pulled since.
                with contextlib.suppress(OSError, subprocess.CalledProcessError):
                    if self._lacp == "suspend":
                        # Not through ip, whose change of the link would enable the port again.
                        subprocess.run(["bridge", "link", "set", "dev", nic, "state", "0"], check=True)
                        self.ever_suspended.add(nic)
                    elif self._lacp == "partner":
                        wire.sendto(_lacp_answer(frame, list(site.NICS).index(nic) + 1), (nic, 0))


def _lacp_answer(frame: bytes, port: int) -> bytes:
    """Agree to aggregate. The answer asks for the sender's own rate, so that answering alone keeps both ends alive."""
    sender = frame[18:36]
    short_timeout = sender[14] & 0x02
    actor = struct.pack("!H6sHHHB3x", 32768, _SYSTEM, 1, 255, port, _ACTIVE_AGGREGATED_AND_FORWARDING | short_timeout)
    header = frame[:6] + _SYSTEM + frame[12:14] + b"\x01\x01"
    return (header + b"\x01\x14" + actor + b"\x02\x14" + sender + b"\x03\x10").ljust(124, b"\0")
