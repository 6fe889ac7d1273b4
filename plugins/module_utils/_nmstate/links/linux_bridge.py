"""A Linux bridge, with STP and the VLANs of its ports."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._base.documents import Json, dicts_at, dig, number, truth, unknown_keys
from ..link import Difference, Link
from .base import LinkType, read_ports

if TYPE_CHECKING:
    from ..state import NetState

_DEFAULT_VLAN = 1  # carries untagged frames, and is left out of a reported trunk
_LAST_VLAN = 4094
_TIMERS = ("gc-timer", "hello-timer")  # they run, and cannot be set


class PortVlans(NamedTuple):
    """A node reports a trunk in runs of its own, so ports are compared by the ids that they carry."""

    tagged: frozenset[int]
    untagged: int | None

    def __str__(self) -> str:
        parts = [f"the VLANs {_runs(self.tagged)}"] if self.tagged else []
        if self.untagged:
            parts.append(f"VLAN {self.untagged} untagged")
        return " and ".join(parts) or "no VLAN filter"


class LinuxBridge(LinkType):
    name = "linux-bridge"
    section = "bridge"
    is_made_by_type = True
    is_bridge = True
    is_local = True

    def read(self, link: Link, section: Any) -> None:
        link.ports = read_ports(section)

    def comparable(self, section: Json) -> Json:
        options = section.get("options")
        settings = unknown_keys(options, _TIMERS) if isinstance(options, dict) else {}
        if isinstance(stp := settings.get("stp"), dict):
            settings["stp"] = unknown_keys(stp, ("enabled",))
        return {"options": settings, "port": port_settings(section)}

    def differences(self, desired: Link, current: Link) -> Iterator[Difference]:
        asked, reported = desired.entry.get(self.section), current.entry.get(self.section)
        if None not in (_stp(asked), _stp(reported)) and _stp(asked) != _stp(reported):
            yield Difference(f"{desired.name} has STP {'on, not off' if _stp(reported) else 'off, not on'}")
        yield from vlan_differences(desired.name, asked, reported)

    def restore(self, current: Link, desired: Link, before: NetState) -> Json:
        reported = current.entry.get(self.section)
        # A pod's veth is listed as a port, but is no interface of the report and not nmstate's to attach.
        own = [port for port in _ports(reported) if port.get("name") in before.interfaces]
        # An empty `vlan` keeps the handler from giving the port a trunk.
        section: Json = {"port": [{"name": port["name"], "vlan": port.get("vlan") or {}} for port in own]}
        if _stp(reported) is not None:
            section["options"] = {"stp": {"enabled": _stp(reported)}}
        return section


LINUX_BRIDGE = LinuxBridge()


def passes_vlan(bridge: Link, port: str, vlan: int) -> bool:
    """An OVS bridge states its ports' VLANs in the same way. A port that states none carries all."""
    stated = next((entry for entry in _ports(bridge.entry.get("bridge")) if entry.get("name") == port), {})
    vlans = _vlans(stated)
    return not any(vlans) or vlan in (*vlans.tagged, vlans.untagged or _DEFAULT_VLAN)


def port_settings(section: Json) -> list[Json]:
    """The ports that state more than their name and their VLANs."""
    ports = [unknown_keys(port, ("vlan",)) for port in _ports(section)]
    return [port for port in ports if port.keys() - {"name"}]


def vlan_differences(bridge: str, asked: Any, reported: Any) -> Iterator[Difference]:
    reported_ports = {str(port.get("name")): port for port in _ports(reported)}
    for port in _ports(asked):
        name = str(port.get("name"))
        # The handler chooses the VLANs of a port that states none.
        if port.get("vlan") and name in reported_ports:
            vlans, has = _vlans(port), _vlans(reported_ports[name])
            if vlans != has:
                yield Difference(f"{name} has {has} on {bridge}, not {vlans}")


def ports_given_a_trunk(entry: Json) -> list[str]:
    """The handler gives every VLAN to a port that states none. It goes by these very words."""
    if (entry.get("type"), entry.get("state")) != (LINUX_BRIDGE.name, "up"):
        return []
    ports = dicts_at(entry, LINUX_BRIDGE.section, "port")
    return [str(port.get("name")) for port in ports if port.get("vlan") is None]


def _stp(section: Any) -> bool | None:
    enabled = dig(section, "options", "stp", "enabled")
    return None if enabled is None else truth(enabled)


def _ports(section: Any) -> list[Json]:
    return dicts_at(section, "port") or dicts_at(section, "ports")


def _vlans(port: Json) -> PortVlans:
    tagged = {vlan for tag in dicts_at(port, "vlan", "trunk-tags") for vlan in _ids(tag)}
    untagged = number(dig(port, "vlan", "tag"))
    if untagged in (0, _DEFAULT_VLAN):
        untagged = None
    return PortVlans(frozenset(tagged - {_DEFAULT_VLAN, untagged}), untagged)


def _ids(tag: Json) -> range:
    first = number(tag.get("id")) or number(dig(tag, "id-range", "min")) or _DEFAULT_VLAN
    last = number(dig(tag, "id-range", "max")) or first
    return range(first, min(last, _LAST_VLAN) + 1)


def _runs(ids: frozenset[int]) -> str:
    grouped = itertools.groupby(enumerate(sorted(ids)), key=lambda pair: pair[1] - pair[0])
    runs = ([vlan for _, vlan in group] for _, group in grouped)
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
