"""Refuses a change to the bridges, ports, mappings and settings that OVN-Kubernetes itself runs on."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.documents import Json
from .._nmstate.link import Link, Problem
from .._nmstate.state import OVN_PORT_PREFIX, OVS_DATAPATH, NetState
from .._objects.nodes import PRIMARY_BRIDGE
from .planned_node import NodePolicy, PlannedNode

_INTEGRATION_BRIDGE = "br-int"
_DEVICE_PREFIXES = (OVN_PORT_PREFIX, "genev_sys_", "patch-br-")
_GATEWAY_MAPPINGS = {"physnet": PRIMARY_BRIDGE, "exgwphysnet": "br-ex1"}
_DATABASE_PREFIXES = ("ovn-remote", "ovn-encap-", "ovn-bridge", "ovn-cms-options", "ovn-is-interconn", "system-id")


def check_ovn_plumbing(node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
    state, current = policy.final, node.current
    changed = [*_mappings(state, current), *_devices(state, current), *_routes(state, current)]
    for what in dict.fromkeys([*changed, *_database_keys(state.document)]):
        yield Problem("touches-ovn-plumbing", f"the policy would change {what}, which OVN-Kubernetes needs")


def _mappings(state: NetState, current: NetState) -> Iterator[str]:
    for name, usual in _GATEWAY_MAPPINGS.items():
        # An older handler reports no mappings.
        has = current.bridge_mappings.get(name) or (usual if current.find(usual) else None)
        if has and state.bridge_mappings.get(name, has) != has:
            yield f"the mapping {name}"


def _devices(state: NetState, current: NetState) -> Iterator[str]:
    for link in state.links():
        if link.state == "ignore":
            continue
        # A bridge may list the patch ports that it has.
        before = current.counterpart(link) or Link(link.name)
        taken = sorted(set(link.ports or ()).difference(before.ports or ()))
        touched = filter(None, (link.name, link.controller, *taken))
        yield from (name for name in touched if _is_ovns(name, current))


def _is_ovns(name: str, current: NetState) -> bool:
    if name in (_INTEGRATION_BRIDGE, OVS_DATAPATH) or name.startswith(_DEVICE_PREFIXES):
        return True
    link = current.interfaces.get(name)
    return link is not None and link.controller == _INTEGRATION_BRIDGE


def _routes(state: NetState, current: NetState) -> Iterator[str]:
    for removal in state.routes:
        if removal.absent:
            for route in filter(removal.covers, current.routes):
                if removal.table in (None, route.table) and _is_ovns(route.interface, current):
                    yield str(route)


def _database_keys(document: Json) -> Iterator[str]:
    """Yield the Open vSwitch database keys that the document changes. An empty mapping purges every key."""
    database = document.get("ovs-db")
    if not isinstance(database, dict):
        return
    identifiers = database.get("external_ids")
    if not database or identifiers == {}:
        yield "every external id of Open vSwitch"
    elif isinstance(identifiers, dict):
        yield from (f"the external id {key}" for key in identifiers if str(key).startswith(_DATABASE_PREFIXES))
