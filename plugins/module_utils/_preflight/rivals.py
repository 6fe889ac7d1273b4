"""Two policies that set one interface. Each would undo the other at every reboot."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._model.resources import Json, entries
from .._plan.teardown import defines
from .._report.findings import Finding
from .outlook import Declaration, NodeOutlook


def check_rivals(outlook: NodeOutlook, declaration: Declaration) -> Iterator[Finding]:
    for rival in outlook.declarations:
        if rival is declaration:
            continue
        for name, is_vlan in dict.fromkeys(_contested(declaration, rival)):
            if rival.change:
                code = "vlan-in-use" if is_vlan else "interface-in-use"
                first, second = sorted((declaration.title, rival.title))
                yield Finding(code, f"{first} and {second} both use {name}", node=outlook.node.name)
            else:
                message = f"{declaration.title} and {rival.title} both set {name}"
                yield Finding("policy-conflict", message, node=outlook.node.name)


def _lasting(declaration: Declaration) -> Json:
    """A policy of this run is judged by what it will say in the end."""
    change = declaration.change
    if change is None:
        return declaration.document
    return (change.wanted.spec.get("desiredState") or {}) if change.wanted else {}


def _contested(declaration: Declaration, rival: Declaration) -> Iterator[tuple[str, bool]]:
    ours, theirs = (entries(_lasting(each), "interfaces") for each in (declaration, rival))
    for entry in ours:
        for other in theirs:
            if entry.get("name") == other.get("name") and (
                (defines(entry) and defines(other)) or _differ(entry, other)
            ):
                yield str(entry.get("name")), "vlan" in entry
    our_claims, their_claims = _claims(declaration, ours), _claims(rival, theirs)
    for port, controller in our_claims.items():
        if their_claims.get(port, controller) != controller:
            yield port, any(entry.get("name") == port and "vlan" in entry for entry in ours)


def _claims(declaration: Declaration, lasting: list[Json]) -> dict[str, str]:
    """Each interface that is given a controller or an address, which a port cannot have."""
    names = {entry.get("name") for entry in lasting}
    links = [link for link in declaration.state.links() if link.name in names and not link.absent]
    claims = {link.name: "" for link in links if any(settings.enabled for settings in link.ip.values())}
    claims.update({link.name: link.controller for link in links if link.controller})
    claims.update({port: link.name for link in links for port in link.ports or ()})
    return claims


def _differ(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return any(_differ(value, theirs[key]) for key, value in ours.items() if key in theirs and key != "description")
    return str(ours).lower() != str(theirs).lower()
