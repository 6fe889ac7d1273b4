"""Policies against each other on one node. Two that disagree would undo each other at every reboot."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from .._base.documents import Json, dicts_at, unknown_keys
from .._base.findings import Finding
from .._nmstate.link import Link
from .._nmstate.links.registry import defines, type_named
from .._nmstate.ordering import needs_of
from .._nmstate.sections.registry import KNOWN_PARTS, SECTIONS
from .._nmstate.state import NetState
from .planned_node import NodePolicy, PlannedNode

_INDEXED_PARTS = {"interfaces", "description", "routes", "ovn"}  # any other part is one subject as a whole
_ANY_ROUTE = ("route", "")  # an absent route with no destination

Subject = tuple[str, str]  # a sort of thing, and its name


class Conflicts:
    """One node's policies, indexed by what they state, so that each is compared only with those that it can affect."""

    def __init__(self, node: PlannedNode) -> None:
        self._node = node
        self._positions: dict[Subject, list[int]] = defaultdict(list)
        for position, policy in enumerate(node.policies):
            for subject in _subjects(policy.final):
                self._positions[subject].append(position)

    def check(self, policy: NodePolicy) -> Iterator[Finding]:
        node = self._node
        for other in self._overlapping(policy):
            if other is policy:
                continue
            for name in dict.fromkeys(_contested(policy, other)):
                yield _conflict(name, policy, other, node.node.name)
            for what in dict.fromkeys(_contested_sections(policy.final, other.final, node)):
                yield _section_conflict(what, policy, other, node.node.name)
        yield from _check_ports(node, policy)
        yield from _check_restored_ports(node, policy)
        yield from self._check_providers(policy)

    def _overlapping(self, policy: NodePolicy) -> list[NodePolicy]:
        subjects = _subjects(policy.final)
        if _ANY_ROUTE in subjects:
            return self._node.policies
        return self._stating({*subjects, _ANY_ROUTE})

    def _stating(self, subjects: Iterable[Subject]) -> list[NodePolicy]:
        positions: set[int] = set()
        for subject in subjects:
            positions.update(self._positions.get(subject, ()))
        return [self._node.policies[position] for position in sorted(positions)]

    def _check_providers(self, policy: NodePolicy) -> Iterator[Finding]:
        """Warn when a policy needs an interface from another policy.

        A starting handler applies its policies in no fixed order, and only their author can merge them.
        """
        if not (policy.change and policy.change.network.handling.is_given):
            return
        needed = needs_of(policy.final)
        for provider in self._stating(("link", name) for name in needed):
            if provider is policy:
                continue
            for link in provider.final.links():
                if link.is_defined and link.name in needed:
                    message = (
                        f"{policy.title} needs {link.name} from {provider.title}, which a new node may apply later"
                    )
                    yield Finding("depends-on-later-policy", message, node=self._node.node.name)


def _subjects(state: NetState) -> set[Subject]:
    """Return what a state speaks of. Two states can disagree only about a subject that both have."""
    subjects = {("part", part) for part in unknown_keys(state.document, _INDEXED_PARTS)}
    subjects.update(("route", route.destination) for route in state.routes)
    subjects.update(("localnet", name) for name in state.bridge_mappings)
    for link in state.links():
        subjects.add(("link", link.name))
        subjects.update(("link", port) for port in link.ports or ())
    return subjects


def _check_ports(node: PlannedNode, policy: NodePolicy) -> Iterator[Finding]:
    controllers: dict[str, str] = {}
    for link in policy.final.links():
        for port in link.ports or ():
            if controllers.setdefault(port, link.name) != link.name:
                message = f"{policy.title}: {port} is a port of both {controllers[port]} and {link.name}"
                yield Finding("interface-in-use", message, node=node.node.name)


def _check_restored_ports(node: PlannedNode, policy: NodePolicy) -> Iterator[Finding]:
    """Check that restored ports are free.

    When a bond or bridge that the node originally had is dropped, it gets its ports back.
    """
    for link in policy.state.links():
        if policy.final.find(link.name):
            continue
        for port in link.ports or ():
            controller = node.declared_controllers.get(port, link.name)
            if controller != link.name:
                message = (
                    f"{policy.title}: {link.name} is no longer declared, so it gets back its port {port}, "
                    f"which is also a port of {controller}"
                )
                fix = f"Keep {link.name} in the variables without {port}, or remove {port} from {controller}."
                yield Finding("interface-in-use", message, fix, node.node.name)


def _conflict(name: str, policy: NodePolicy, other: NodePolicy, node: str) -> Finding:
    if other.change is None:
        return Finding("policy-conflict", f"{policy.title} and {other.title} both set {name}", node=node)
    link = policy.final.find(name)
    first, second = sorted((policy.title, other.title))
    code = "vlan-in-use" if link and link.vlan_id else "interface-in-use"
    return Finding(code, f"{first} and {second} both use {name}", node=node)


def _contested(policy: NodePolicy, other: NodePolicy) -> Iterator[str]:
    if any(other.final.find(link.name) for link in policy.final.links()):
        yield from _contested_entries(policy.final_document, other.final_document)
    ours = _claims(policy.final)
    theirs = _claims(other.final)
    for port, controller in ours.items():
        if theirs.get(port, controller) == controller:
            continue
        if not (_only_routes(port, policy.final, other.final) or _only_routes(port, other.final, policy.final)):
            yield port


def _only_routes(port: str, listing: NetState, addressing: NetState) -> bool:
    """Return whether one policy only puts the port in a VRF.

    Such a port keeps its addresses, which another may give.
    """
    link = addressing.interfaces.get(port)
    if link is None or link.controller is not None or _controllers_listing(port, addressing):
        return False
    controllers = _controllers_listing(port, listing)
    return any(type_named(controller.type).routes_its_ports for controller in controllers)


def _controllers_listing(port: str, state: NetState) -> list[Link]:
    return [link for link in state.links() if port in (link.ports or ())]


def _contested_sections(ours: NetState, theirs: NetState, node: PlannedNode) -> Iterator[str]:
    for section in SECTIONS:
        yield from section.conflicts(ours, theirs, node.planned)
    for key, value in unknown_keys(ours.document, KNOWN_PARTS).items():
        if _differ(value, theirs.document.get(key, value)):
            yield str(key)


def _section_conflict(what: str, policy: NodePolicy, other: NodePolicy, node: str) -> Finding:
    titles = [policy.title, other.title]
    first, second = sorted(titles) if other.change else titles
    return Finding("policy-conflict", f"{first} and {second} both set {what}", node=node)


def _contested_entries(ours: Json, theirs: Json) -> Iterator[str]:
    for entry in dicts_at(ours, "interfaces"):
        for other in dicts_at(theirs, "interfaces"):
            if entry.get("name") == other.get("name") and (_both_make(entry, other) or _differ(entry, other)):
                yield str(entry.get("name"))


def _both_make(entry: Json, other: Json) -> bool:
    return defines(entry) and defines(other) and entry.get("type") == other.get("type")


def _claims(state: NetState) -> dict[str, str]:
    """Return the controller of each interface that gets one, and "" for each that gets only an address."""
    links = [link for link in state.links() if not link.absent]
    claims = {}
    for link in links:
        if link.controller or link.has_ip:
            claims[link.name] = link.controller or ""
    for link in links:
        claims.update(dict.fromkeys(link.ports or (), link.name))
    return claims


def _differ(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        common_keys = (ours.keys() & theirs.keys()) - {"description"}
        return any(_differ(ours[key], theirs[key]) for key in common_keys)
    return str(ours).lower() != str(theirs).lower()
