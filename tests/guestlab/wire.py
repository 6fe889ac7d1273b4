"""A cluster whose only node is the guest, so that what the collection asks for carries real packets."""

from __future__ import annotations

import contextlib
import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from lab.facade import Lab
from lab.loop import Task
from lab.world import Timing

from . import site, wire_frr, wire_switch
from .guest import Guest
from .wire_node import WireNode

FILES = {
    # NetworkManager leaves veths alone unless told otherwise. OpenShift tells it to leave OVN's ports alone.
    "/etc/NetworkManager/conf.d/wire.conf": (
        "[device-cables]\nmatch-device=interface-name:ens*\nmanaged=1\n"
        "[device-ovn]\nmatch-device=interface-name:ovn-k8s-*\nmanaged=0\n"
    ),
    "/etc/sysctl.d/91-wire.conf": "net.ipv4.ip_forward=1\n",
    **site.static_node(),
}
# The pause lets changes that come together reach FRR in one reload, which takes seconds under emulation.
_TIMING = Timing(react=0.2, apply=0.5, retry_pause=1)
_POLL_SECONDS, _HURRIED_POLL_SECONDS = 20, 2


class WireLab(Lab):
    frr_type = wire_frr.WireFrr
    frr: wire_frr.WireFrr


class Wire:
    def __init__(self, guest: Guest, lab: WireLab, *, routing: bool) -> None:
        self.guest, self.lab, self.leaf, self._routing = guest, lab, wire_switch.Leaf(guest), routing
        lab.remove_node("cp-1")
        guest.wait_for_boot(1)
        self._power_on()
        self.node = WireNode(lab, guest)
        lab.frr.guest, lab.frr.networks = guest, lab.ovn.networks
        lab.add_node(site.NODE, sim=self.node)
        if routing:
            lab.loop.spawn(self._poll())

    def _power_on(self) -> None:
        self.guest.run(f"set -e\n{wire_switch.cables()}")
        if self._routing:
            self.leaf.power_on()
            self.guest.run(wire_frr.START)

    def _poll(self) -> Task:
        """NetworkManager and BGP take their own time, and tell nobody."""
        waited = 0
        while True:
            yield _HURRIED_POLL_SECONDS
            waited += _HURRIED_POLL_SECONDS
            if waited >= _POLL_SECONDS or set(self.lab.frr.sessions(site.NODE).values()) - {"Established"}:
                waited = 0
                self.refresh()

    def refresh(self) -> None:
        with self.lab.loop.lock:
            if self.lab.world.running(site.NODE) and self.node.look() | self.lab.frr.look():
                self.lab.world.host_changed(site.NODE)

    def reboot(self) -> None:
        self.lab.set_ready(site.NODE, False)
        next_boot = self.guest.machine.boots + 1
        self.guest.run("sync; systemctl --no-block reboot")
        self.guest.wait_for_boot(next_boot)
        self._power_on()
        with self.lab.loop.lock:
            self.node.reboot()
            self.node.look()
            self.lab.frr.loaded = ""
            self.lab.frr.look()
            self.lab.set_ready(site.NODE, True)
        self.lab.settle()

    @property
    def ssh_args(self) -> list[str]:
        """What ssh needs to log in as `core` at the node's address."""
        host = json.loads(self.guest.inventory.read_text())["workers"]["hosts"][site.NODE]
        return [*shlex.split(host["ansible_ssh_common_args"]), "-i", host["ansible_ssh_private_key_file"]]

    def answers(self, namespace: str, address: str, *options: str, seconds: int = 3) -> bool:
        """Whether a ping from one of the guest's namespaces is answered within that time."""
        ping = shlex.join(["ip", "netns", "exec", namespace, "ping", "-nqc1", f"-w{seconds}", *options, address])
        return bool(re.search(r" [1-9]\d* received", self.guest.run(f"{ping} || [ $? = 1 ]")))


@contextlib.contextmanager
def started(workdir: Path, *, routing: bool = True) -> Iterator[Wire]:
    """Without `routing` the cables end at bare ports and no FRR runs, which is quicker."""
    lab = WireLab(workdir / "lab", workers=[], timing=_TIMING)
    with Guest(workdir / "guest", FILES) as guest, lab:
        try:
            yield Wire(guest, lab, routing=routing)
        finally:
            (workdir / "journal.log").write_text(guest.journal())
        lab.check()
