"""An Open vSwitch bridge, and the internal ports that give it addresses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..._base.documents import Json, dicts_at, dig, truth
from ..link import Difference, Link
from .base import LinkType, read_ports
from .linux_bridge import port_settings, vlan_differences

if TYPE_CHECKING:
    from ..state import NetState


class OvsBridge(LinkType):
    name = "ovs-bridge"
    section = "bridge"
    is_kernel_device = False
    is_made_by_type = True
    is_bridge = True
    takes_mappings = True
    reports_addresses = False

    def read(self, link: Link, section: Any) -> None:
        link.ports = read_ports(section)

    def comparable(self, section: Json) -> Json:
        options = section.get("options")
        settings = dict(options) if isinstance(options, dict) else {}
        if "stp" in settings and not isinstance(settings["stp"], dict):
            settings["stp"] = {"enabled": settings["stp"]}
        return {"options": settings, "port": port_settings(section)}

    def differences(self, desired: Link, current: Link) -> Iterator[Difference]:
        return vlan_differences(desired.name, desired.entry.get(self.section), current.entry.get(self.section))

    def lower(self, link: Link, state: NetState) -> list[str]:
        """Patch ports and other internal ports sit beside an address, not under it."""
        ports = filter(None, map(state.interfaces.get, link.ports or ()))
        return [port.name for port in ports if port.type not in (OVS_BRIDGE.name, OVS_INTERFACE.name)]

    def restore(self, current: Link, desired: Link, before: NetState) -> Json:
        """OVN's patch ports and the VMs' ports come and go, and are not nmstate's to attach."""
        managed = {link.name for link in before.interfaces.values() if link.state != "ignore"}
        ports = dicts_at(current.entry, self.section, "port")
        own = [port for port in ports if managed.issuperset(read_ports({"port": [port]}) or ())]
        return {"allow-extra-patch-ports": True, "port": own}


class OvsInterface(LinkType):
    name = "ovs-interface"
    is_made_by_type = True
    is_internal_port = True

    def lower(self, link: Link, state: NetState) -> list[str]:
        return [link.controller] if link.controller and link.controller in state.ovs_bridges else []


OVS_BRIDGE = OvsBridge()
OVS_INTERFACE = OvsInterface()


PATCH_PORTS = "allow-extra-patch-ports"


def rejects_patch_ports(bridge: Link) -> bool:
    """nmstate verifies a stated port list, and OVN adds a port to it once a workload runs."""
    return bridge.ports is not None and not truth(dig(bridge.entry, OVS_BRIDGE.section, PATCH_PORTS))
