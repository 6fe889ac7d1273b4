"""An Open vSwitch bridge, and the internal ports that give it addresses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..._base.documents import Json, dicts_at
from ..link import Link
from .base import LinkType, read_ports

if TYPE_CHECKING:
    from ..state import NetState


class OvsBridge(LinkType):
    name = "ovs-bridge"
    section = "bridge"
    is_kernel_device = False

    def read(self, link: Link, section: Any) -> None:
        link.ports = read_ports(section)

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
