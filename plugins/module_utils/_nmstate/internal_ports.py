"""The OVS internal ports that nmstate deletes unasked, because they cannot exist outside a bridge."""

from __future__ import annotations

from dataclasses import replace

from .link import Link
from .links.registry import type_named
from .state import NetState


def orphaned_ports(desired: NetState, current: NetState) -> list[Link]:
    """Return the node's internal ports that the state takes out of their bridge, and neither moves nor states as
    absent.
    """
    if not any(link.name in current.ovs_bridges or link.controller == "" for link in desired.links()):
        return []
    managed = (link for link in current.interfaces.values() if link.state != "ignore")
    ports = (link for link in managed if type_named(link.type).is_internal_port)
    return [port for port in ports if _leaves_its_bridge(port, desired, current) and not _is_seen_to(port, desired)]


def with_absent(desired: NetState, ports: list[Link]) -> NetState:
    """Return the state as nmstate completes it."""
    absent = {port.name: Link(port.name, port.type, "absent") for port in ports}
    return replace(desired, interfaces={**desired.interfaces, **absent}) if absent else desired


def _leaves_its_bridge(port: Link, desired: NetState, current: NetState) -> bool:
    bridge = current.ovs_bridges.get(port.controller or "")
    if bridge is None:
        return False
    own = desired.interfaces.get(port.name)
    if own and own.controller == "":
        return True
    stated = next((link for link in desired.links() if current.counterpart(link) is bridge), None)
    if stated is None or stated.state == "ignore":
        return False
    return stated.absent or (stated.ports is not None and port.name not in stated.ports)


def _is_seen_to(port: Link, desired: NetState) -> bool:
    if port.name in desired.ports:
        return True
    own = desired.interfaces.get(port.name)
    if own is None:
        return False
    return own.state in ("absent", "ignore") or own.controller not in (None, "", port.controller)
