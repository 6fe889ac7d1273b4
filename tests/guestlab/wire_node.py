"""The guest in the place of a simulated node: what the stand-ins do to it happens in its kernel."""

from __future__ import annotations

import copy

from lab import vteps
from lab.facade import Lab
from lab.kube import Json
from lab.node import SimNode

from . import site, wire_ovn
from .guest import Guest
from .wire_nmstate import Nmstate, node_state

_FIRST_IFINDEX = 1000  # above any that the kernel hands out in one boot


class WireNode(SimNode):
    """Nothing is modelled: nmstate applies each policy, and every report is nmstate's."""

    def __init__(self, lab: Lab, guest: Guest, version: str) -> None:
        super().__init__(site.NODE, 0, lab.world.fabric)
        self._lab, self.guest = lab, guest
        self.address = site.ADDRESS
        self.nmstate = version
        self._last_ifindex = _FIRST_IFINDEX
        self._last_state: Json = {}

    @property
    def tool(self) -> Nmstate:
        return Nmstate(self.guest, self.nmstate)

    # For the handler

    def apply(self, desired: Json) -> None:
        self._last_state = {}
        self.tool.apply(desired)

    def state(self) -> Json:
        self._last_state = node_state(self.tool.show())
        return copy.deepcopy(self._last_state)

    # For the other stand-ins, which ask too often for nmstate to be run each time

    def interfaces(self) -> dict[str, Json]:
        links = (self._last_state or self.state())["interfaces"]
        return {link["name"]: {"ipv4": {}, "ipv6": {}, **link} for link in links if link["type"] != "ovs-bridge"}

    def routes(self, *, running: bool = True) -> list[Json]:
        return list((self._last_state or self.state())["routes"]["running" if running else "config"])

    # For OVN

    def add_vrf(self, name: str, network_id: int) -> None:
        network = next(network for network in self._lab.ovn.networks() if network.id == network_id)
        held = vteps.addresses_of(self._lab.world.node(self.name) or {}, network.evpn.get("vtep", ""))
        self._last_ifindex += 10
        table = self.next_tables.pop(name, wire_ovn.FIRST_TABLE + self._last_ifindex)
        self._change(wire_ovn.create(network, self.name, table, next(iter(held), "")))
        self.ovn_vrfs[name] = wire_ovn.management_port(network_id)

    def remove_vrf(self, name: str) -> None:
        self._change(wire_ovn.delete(name, int(self.ovn_vrfs.pop(name).rpartition("mp")[2])))

    def _change(self, script: str) -> None:
        self._last_state = {}
        self.guest.run(f"set -e\n{script}")

    def reboot(self) -> None:
        """Forget what a reboot of the guest has taken away."""
        self.boots += 1
        self._last_state = {}
        self.ovn_vrfs.clear()
