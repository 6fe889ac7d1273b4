"""MTUs and bond options, and what the switch says of itself."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base.addresses import DEFAULT_MTU, IPV6_MIN_MTU
from ..._nmstate.state import Link
from ..._schema import bonds
from .planned_node import PlannedNode, Problems

_ETHERNET_OVERHEAD = 18  # header and checksum


def check_mtu(planned: PlannedNode, link: Link) -> Problems:
    if link.mtu is None:
        return
    for problem, fix in _mtu_problems(planned, link, link.mtu):
        yield "mtu-out-of-range", f"MTU {link.mtu} on {link.name} {problem}", fix


def _mtu_problems(planned: PlannedNode, link: Link, mtu: int) -> Iterator[tuple[str, str]]:
    future = planned.future[link.name]
    ports = (future.ports or ()) if future.type == "bond" else ()
    # A virtual interface's own limits follow from what is under it.
    for device in filter(None, map(planned.current.interfaces.get, [link.name, *ports])):
        is_nic = device.type == "ethernet" and (device.name == link.name or not planned.declared_mtu(device.name))
        if is_nic and device.max_mtu and mtu > device.max_mtu:
            yield f"is above the {device.max_mtu} that {device.name} allows", f"Use {device.max_mtu} or less."
        if is_nic and device.min_mtu and mtu < device.min_mtu:
            yield f"is below the {device.min_mtu} that {device.name} needs", f"Use {device.min_mtu} or more."
    if mtu < IPV6_MIN_MTU and "ipv6" in future.ip and future.ip["ipv6"].enabled:
        yield "is too small for IPv6", f"Use {IPV6_MIN_MTU} or more."
    parent = planned.future.get(future.parent or "")
    if parent and (parent.is_defined or planned.current.find(parent.name)):
        limit = parent.mtu or (mtu if planned.current.find(parent.name) or parent.parent else DEFAULT_MTU)
        if mtu > limit:
            yield f"is above the {limit} of its parent {parent.name}", f"Raise {parent.name} too, or lower {link.name}."
    bond = planned.holder_of(link.name)
    if bond and bond.type == "bond" and mtu != (bond.mtu or DEFAULT_MTU):
        yield f"differs from the {bond.mtu or DEFAULT_MTU} of its bond {bond.name}", "Give bond and ports one MTU."
    for rider in planned.future.values():
        stated = planned.declared_mtu(rider.name) if rider.parent == link.name else None
        if stated and stated > mtu and not planned.is_declared(rider.name):
            yield f"is below the {stated} of {rider.name}, which rides on it", f"Lower {rider.name} in the same run."


def check_bond(planned: PlannedNode, link: Link) -> Problems:
    future = planned.future.get(link.name)
    if future is None or future.type != "bond":
        return
    if future.mode not in bonds.MODES:
        if link.mode or planned.current.find(link.name) is None:
            yield "bond-option-invalid", f"{link.name} has no valid mode", f"Use one of: {', '.join(bonds.MODES)}."
        return
    for problem, fix in bonds.policy_problems(str(future.mode), link.options, future.ports or (), bool(link.mac)):
        yield "bond-option-invalid", f"on {link.name}, {problem}", fix


def check_switch(planned: PlannedNode, link: Link) -> Problems:
    """LLDP is off by default, and not every switch sends these, so silence proves nothing."""
    is_first_tag = getattr(planned.future.get(link.parent or ""), "vlan_id", None) is None
    for nic in planned.nics_under(link.name):
        port = nic.switch_port
        if port is None:
            continue
        if link.vlan_id and is_first_tag and port.vlans and link.vlan_id not in port.vlans:
            problem = f"the switch port of {nic.name} does not list VLAN {link.vlan_id}, for {link.name}"
            yield "switch-lacks-vlan", problem, ""
        # Where the NIC states an MTU of its own, that one entry speaks for all above it.
        mtu = (link.mtu or 0) if nic.name == link.name or not planned.declared_mtu(nic.name) else 0
        if mtu > DEFAULT_MTU and port.frame and port.frame < mtu + _ETHERNET_OVERHEAD:
            problem = f"the switch port of {nic.name} takes frames of {port.frame}, too small for MTU {mtu}"
            yield "switch-frame-too-small", problem, ""
