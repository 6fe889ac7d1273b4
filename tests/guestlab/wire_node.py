"""The guest in the place of a simulated node: what the stand-ins do to it happens in its kernel."""

from __future__ import annotations

import copy
import shlex

from lab import vteps
from lab.facade import Lab
from lab.kube import Json
from lab.nmstate_merge import Config, merge, new_link
from lab.nmstate_schema import NmstateError
from lab.node import SimNode

from . import site, wire_ovn, wire_profiles, wire_state
from .guest import Guest

_FIRST_IFINDEX = 100


class WireNode(SimNode):
    """`config` is only what the profiles say. Every report comes from the kernel."""

    def __init__(self, lab: Lab, guest: Guest) -> None:
        super().__init__(site.NODE, 0, lab.world.fabric)
        self._lab, self.guest = lab, guest
        self.address = site.ADDRESS
        self._last_ifindex = _FIRST_IFINDEX
        self._managed: set[str] = set()
        self._profiles: dict[str, str] = {}
        self.kernel = wire_state.Kernel()
        self.look()
        self.config = Config(copy.deepcopy(self.kernel.links), bridge_mappings={"physnet": "br-ex"})

    def look(self, after: str = "true") -> bool:
        """Run a script and read the kernel again. Returns whether it has changed."""
        output = self.guest.run(f"set -e\n{{\n{after}\n}} >&2\n{wire_state.COMMAND}")
        before, self.kernel = self.kernel, wire_state.read(output)
        return self.kernel != before

    # For the handler

    def apply(self, desired: Json) -> None:
        config = merge(self.config, desired)
        named = {entry["name"] for entry in desired.get("interfaces") or []}
        managed = (
            self._managed | named | {name for name, link in config.links.items() if link != self.config.links.get(name)}
        )
        before = self._profiles
        try:
            self._install(wire_profiles.keyfiles(config, managed))
            self._verify(config, named)
        except RuntimeError as error:
            self._install(before)
            raise NmstateError(str(error), "VerificationError") from None
        self.config, self._managed = config, managed

    def _install(self, profiles: dict[str, str]) -> None:
        """Profiles that stay the same are left alone, so what is up after a reboot is NetworkManager's doing."""
        changed = [name for name, text in profiles.items() if text != self._profiles.get(name)]
        lines = ["umask 077", *(f"rm {site.KEYFILES}/{name}.nmconnection" for name in self._profiles.keys() - profiles)]
        lines += [f"printf %s {shlex.quote(profiles[name])} >{site.KEYFILES}/{name}.nmconnection" for name in changed]
        lines += ["nmcli connection reload", *(f"nmcli connection up {name}" for name in changed)]
        self._profiles = profiles
        self.look("\n".join(lines))

    def _verify(self, config: Config, names: set[str]) -> None:
        for name in sorted(names & self._profiles.keys()):
            for key in ("type", "mtu", "controller"):
                wanted, found = config.links[name].get(key), self.kernel.links.get(name, {}).get(key)
                if wanted != found:
                    raise RuntimeError(f"Verification failure: {name}.{key} desire '{wanted}', current '{found}'")

    def interfaces(self) -> dict[str, Json]:
        return copy.deepcopy(self.kernel.links)

    def routes(self, *, running: bool = True) -> list[Json]:
        return list(self.kernel.routes if running else self.kernel.static_routes)

    def state(self) -> Json:
        links = self.interfaces()
        ports = [{"name": name} for name, link in links.items() if "br-ex" in (name, link.get("controller"))]
        bridge = {"name": "br-ex", "type": "ovs-bridge", "state": "up", "bridge": {"port": ports}}
        return {
            "interfaces": [bridge, *links.values()],
            "routes": {"config": self.routes(running=False), "running": self.routes()},
        }

    # For OVN

    def add_vrf(self, name: str, network_id: int) -> None:
        network = next(network for network in self._lab.ovn.networks() if network.id == network_id)
        held = vteps.addresses_of(self._lab.world.node(self.name) or {}, network.evpn.get("vtep", ""))
        # The count starts again at each boot, so a network can be given the table that another had before.
        self._last_ifindex += 10
        self.look(wire_ovn.create(network, self.name, self._last_ifindex, next(iter(held), "")))
        port = self.ovn_vrfs[name] = wire_ovn.management_port(network_id)
        self.config.links[port] = new_link(port, "ovs-interface", state="ignore", controller=name)
        self.config.links[name] = new_link(name, "vrf", vrf=dict(self.kernel.links[name]["vrf"]))

    def remove_vrf(self, name: str) -> None:
        self.look(wire_ovn.delete(name, int(self.ovn_vrfs[name].rpartition("mp")[2])))
        super().remove_vrf(name)

    def reboot(self) -> None:
        """Forget what a reboot of the guest has taken away."""
        self.boots += 1
        self._last_ifindex = _FIRST_IFINDEX
        for name in list(self.ovn_vrfs):
            super().remove_vrf(name)
