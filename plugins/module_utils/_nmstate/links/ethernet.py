"""A NIC."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from typing import Any

from ..._base.addresses import FAMILIES
from ..._base.documents import Json, dicts_at, dig, number, truth, unknown_keys
from ..._base.findings import Finding
from ..._schema import values as parsers
from ..._schema.link_options import ADDRESSES, MATCH, MTU
from ..._schema.schema import Option
from ..link import Link
from .base import Draft, LinkType, Surroundings, check_either

# Reported as ethernet by some versions, yet made by OVN or Open vSwitch.
_NOT_A_NIC = re.compile(r"genev_sys_|vxlan_sys_|ovn-k8s-|ovs-system$|br-int$")
FUNCTION_PREFIX = "sriov:"
_KEYS = {"name": Option("str", "The NIC's name.", parse=parsers.interface_name), "match": MATCH, "mtu": MTU}


class Ethernet(LinkType):
    name = "ethernet"
    section = "ethernet"
    aliases = ("veth",)
    is_nic = True
    variable = "ethernets"
    option = Option("dict", "NICs, each by name or by match.", many=True, options={**_KEYS, **ADDRESSES})

    def read(self, link: Link, section: Any) -> None:
        link.functions = number(dig(section, "sr-iov", "total-vfs")) or 0
        named = [function for function in dicts_at(section, "sr-iov", "vfs") if function.get("iface-name")]
        link.function_names = tuple((function_name(link.name, vf.get("id")), str(vf["iface-name"])) for vf in named)

    def comparable(self, section: Json) -> Json:
        settings = unknown_keys(section, ("speed", "duplex") if truth(section.get("auto-negotiation")) else ())
        if isinstance(sriov := section.get("sr-iov"), dict):
            functions = [unknown_keys(function, ("iface-name",)) for function in dicts_at(sriov, "vfs")]
            settings["sr-iov"] = {**unknown_keys(sriov, ("max-vfs",)), "vfs": functions}
        return settings

    def validate(self, path: str, values: Json) -> Iterator[Finding]:
        yield from check_either(path, values, "name")

    def build(self, values: Json, settings: Json, draft: Draft) -> None:
        names = [values["name"]] if values["name"] else draft.matches[values["match"]]
        for name in names:
            draft.entries[name] = {**nic_entry(name), **copy.deepcopy(settings)}

    def export(self, link: Link, surroundings: Surroundings) -> Json | None:
        if link.type != self.name:
            return None
        states_addresses = all(family in link.entry for family in FAMILIES)
        if surroundings.is_port and not (surroundings.is_ours and states_addresses):
            return {}
        if states_addresses or _is_free(link, surroundings):
            return {"name": link.name, "mtu": link.mtu}
        return None

    def expressed_keys(self, values: Json) -> tuple[str, ...]:
        return ()

    def with_match(self, values: Json, expression: str, nics: list[str]) -> Json | None:
        return {"match": expression, **unknown_keys(values, ("name",))} if values["name"] in nics else None


ETHERNET = Ethernet()


def _is_free(link: Link, surroundings: Surroundings) -> bool:
    """Under ethernets, silence about addresses would take away those of a NIC that serves something else."""
    if surroundings.is_ours:
        return bool(link.mtu or link.ip)
    current = surroundings.current
    has_others = any(settings.addresses for family, settings in current.ip.items() if family not in link.ip)
    return not has_others and (surroundings.is_listed or not current.controller)


def function_name(nic: str, index: object) -> str:
    return f"{FUNCTION_PREFIX}{nic}:{index}"


def nic_entry(name: str) -> Json:
    return {"name": name, "type": ETHERNET.name, "state": "up"}


def is_nic(entry: Json) -> bool:
    """Whether a reported entry is a NIC that a policy could use."""
    is_virtual = not entry.keys().isdisjoint(ETHERNET.aliases) or _NOT_A_NIC.match(str(entry.get("name")))
    return entry.get("type") == ETHERNET.name and entry.get("state") != "ignore" and not is_virtual
