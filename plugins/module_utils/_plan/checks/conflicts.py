"""Policies against each other on one node. Two that set one interface would undo each other at every reboot."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._base.documents import dicts_at
from ..._base.findings import Finding
from ..._nmstate.ordering import needs_of
from ..._nmstate.state import NetState, defines
from .planned_node import NodePolicy, PlannedNode


def check_conflicts(planned: PlannedNode, declared: NodePolicy) -> Iterator[Finding]:
    for rival in (each for each in planned.policies if each is not declared):
        for name in dict.fromkeys(_contested(declared, rival)):
            if rival.change:
                code = "vlan-in-use" if getattr(declared.lasting.find(name), "vlan_id", None) else "interface-in-use"
                first, second = sorted((declared.title, rival.title))
                yield Finding(code, f"{first} and {second} both use {name}", node=planned.node.name)
            else:
                message = f"{declared.title} and {rival.title} both set {name}"
                yield Finding("policy-conflict", message, node=planned.node.name)
    holders: dict[str, str] = {}
    for link in declared.lasting.links():
        for port in link.ports or ():
            if holders.setdefault(port, link.name) != link.name:
                message = f"{declared.title}: {port} is a port of both {holders[port]} and {link.name}"
                yield Finding("interface-in-use", message, node=planned.node.name)


def _contested(declared: NodePolicy, rival: NodePolicy) -> Iterator[str]:
    shared = {link.name for link in declared.lasting.links()} & {link.name for link in rival.lasting.links()}
    for entry in dicts_at(declared.lasting_document, "interfaces") if shared else ():
        for other in dicts_at(rival.lasting_document, "interfaces"):
            if entry.get("name") == other.get("name") and (_both_make(entry, other) or _differ(entry, other)):
                yield str(entry.get("name"))
    ours, theirs = _claims(declared.lasting), _claims(rival.lasting)
    yield from (port for port, controller in ours.items() if theirs.get(port, controller) != controller)
    for name, bridge in declared.lasting.bridge_mappings.items():
        if rival.lasting.bridge_mappings.get(name, bridge) != bridge:
            yield f"localnet {name}"


def _both_make(entry: Any, other: Any) -> bool:
    return defines(entry) and defines(other) and entry.get("type") == other.get("type")


def _claims(state: NetState) -> dict[str, str]:
    """Each interface that is given a controller or an address, which a port cannot have."""
    links = [link for link in state.links() if not link.absent]
    claims = {link.name: "" for link in links if any(settings.enabled for settings in link.ip.values())}
    claims.update({link.name: link.controller for link in links if link.controller})
    claims.update({port: link.name for link in links for port in link.ports or ()})
    return claims


def _differ(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return any(_differ(value, theirs[key]) for key, value in ours.items() if key in theirs and key != "description")
    return str(ours).lower() != str(theirs).lower()


def check_name_order(planned: PlannedNode, declared: NodePolicy) -> Iterator[Finding]:
    """A handler that starts takes its policies by name, so a fresh node meets them in that order."""
    needed = needs_of(declared.lasting)
    for provider in (each for each in planned.policies if each.policy.name > declared.policy.name):
        for link in provider.lasting.links():
            if link.is_defined and link.name in needed:
                message = f"{declared.title} needs {link.name} from {provider.title}, whose name sorts after it"
                yield Finding("depends-on-later-policy", message, node=planned.node.name)
