"""Policies against each node's real interfaces."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator

from ..._base.addresses import Address
from ..._base.findings import Finding
from ..._nmstate.ordering import needs_of
from ..._nmstate.state import Link
from ..._objects.cluster import Cluster
from ..._objects.resources import POLICY
from ..changes import KEEP, Plan
from .addressing import AddressCheck, check_routes
from .conflicts import check_conflicts, check_name_order
from .link_settings import check_bond, check_mtu, check_switch
from .ovn_vrfs import check_ovn_vrfs
from .planned_node import NodePolicy, PlannedNode, Problems, planned_nodes
from .primary_path import check_primary_path
from .vrf_routes import check_vrf_routes


def check_links(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    yield from _check_hostnames(plan, cluster)
    addresses = AddressCheck(cluster)
    for planned in planned_nodes(plan, cluster):
        for declared in (each for each in planned.policies if each.is_new):
            refusals = [*check_primary_path(planned, declared), *check_ovn_vrfs(planned, declared, cluster)]
            yield from refusals
            if refusals:
                continue  # whatever else is wrong follows from this
            yield from check_conflicts(planned, declared)
            yield from check_name_order(planned, declared)
            for code, problem, fix in _problems(planned, declared, addresses):
                yield Finding(code, f"{declared.title}: {problem}", fix, planned.node.name)


def _problems(planned: PlannedNode, declared: NodePolicy, addresses: AddressCheck) -> Problems:
    yield from _check_presence(planned, declared)
    yield from check_routes(planned, declared)
    yield from check_vrf_routes(planned, declared)
    for link in declared.state.links():
        if link.absent:
            yield from _check_removal(planned, declared, link)
            continue
        for check in (_check_free, _check_vlan, check_mtu, check_bond, check_switch):
            yield from check(planned, link)
        yield from addresses.check(planned, declared, link)


def _check_hostnames(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    bearers = Counter(node.hostname for node in cluster.nodes.values())
    for change in plan.of_kind(POLICY):
        node = cluster.nodes.get(change.resource.node)
        writes = change.action != KEEP and (change.wanted or change.removal)
        if node and writes and (not node.hostname or bearers[node.hostname] > 1):
            yield Finding("hostname-label-unusable", "A policy cannot single the node out", node=node.name)


def _check_presence(planned: PlannedNode, declared: NodePolicy) -> Problems:
    state = declared.state
    made = {link.name for each in planned.policies if each.change for link in each.state.links() if link.is_defined}
    # A controller is waited for, and what an absent route names need not exist.
    spared = {link.controller for link in state.links()} | {route.interface for route in state.routes if route.absent}
    for name in sorted(needs_of(state) - made - spared - {""}):
        if planned.current.find(name):
            continue
        user = next((link for link in state.links() if name in (link.parent, *(link.ports or ()))), None)
        spare = [each.name for each in planned.current.links() if each.type in ("ethernet", "bond")]
        close = difflib.get_close_matches(name, [each for each in spare if each not in planned.primary_path], n=1)
        fix = f"Correct the name (the nearest is {close[0]}), or narrow the selector." if close else ""
        yield "interface-missing", f"{name}{f', which {user.name} needs,' if user else ''} is not on the node", fix


def _check_free(planned: PlannedNode, link: Link) -> Problems:
    present = planned.current.counterpart(link)
    types = {link.type, present.type if present else ""} - {"", "unknown", "other"}
    if present and len(types) > 1 and types != {"ethernet", "veth"}:
        yield "interface-in-use", f"{link.name} is already there as a {present.type}", "Use another name."
    if present and link.controller:
        yield from _check_joining(planned, present, link.controller)
    elif present and link.ip and not planned.holder_of(link.name):
        yield from _check_loss(
            planned, present, [each for each in present.addresses if f"ipv{each.version}" in link.ip]
        )
    for port in filter(None, map(planned.current.interfaces.get, link.ports or ())):
        if port.name != link.name:
            yield from _check_joining(planned, port, link.name)
    holder = planned.holder_of(link.name)
    if (
        holder
        and holder.type != "vrf"
        and link.type != "ovs-interface"
        and any(each.enabled for each in link.ip.values())
    ):
        yield (
            "interface-in-use",
            f"{link.name} is a port of {holder.name}, so it can have no address",
            f"Give it to {holder.name}.",
        )
    bond = planned.holder_of(link.parent or "")
    if bond and bond.type == "bond":
        yield "interface-in-use", f"{link.parent} is a port of {bond.name}", f"Put {link.name} on {bond.name}."
    for rider in planned.future.values() if link.type == "bond" else ():
        if rider.parent in (link.ports or ()) and not planned.is_declared(rider.name):
            problem = f"{rider.parent} cannot join {link.name} while {rider.name} rides on it"
            yield "interface-in-use", problem, f"Remove {rider.name}, or move it to {link.name} in the same run."


def _check_joining(planned: PlannedNode, present: Link, controller: str) -> Problems:
    """What a policy of this run has put somewhere, this run may move."""
    if present.controller == controller:
        return
    if present.controller and present.controller != "ovs-system":
        if not any(
            state.find(present.controller) or getattr(state.find(present.name), "controller", None)
            for state in planned.ours_before
        ):
            yield "interface-in-use", f"{present.name} is already a port of {present.controller}", ""
    else:
        yield from _check_loss(planned, present, present.addresses)


def _check_loss(planned: PlannedNode, present: Link, at_risk: list[Address]) -> Problems:
    if any(state.find(present.name) for state in planned.ours_before):
        return
    wishes = [link for each in planned.policies for link in each.state.links()]
    kept = {address for link in wishes for address in link.addresses}
    own = [settings for link in wishes if link.name == present.name for settings in link.ip.values()]
    stays_dynamic = any(each.dynamic or (each.enabled and each.addresses is None) for each in own)
    if set(at_risk) - kept and not stays_dynamic:
        yield "interface-has-address", f"{present.name} would lose an address that this run did not give it", ""


def _check_vlan(planned: PlannedNode, link: Link) -> Problems:
    if link.vlan_id is None:
        return
    for other in planned.future.values():
        if other.name != link.name and (other.parent, other.vlan_id) == (link.parent, link.vlan_id):
            yield "vlan-in-use", f"VLAN {link.vlan_id} on {link.parent} is also {other.name}", ""
    present = planned.current.interfaces.get(link.name)
    is_ours = any(state.find(link.name) for state in planned.ours_before)
    if present and present.vlan_id and not is_ours and (present.parent, present.vlan_id) != (link.parent, link.vlan_id):
        problem = f"{link.name} is already VLAN {present.vlan_id} on {present.parent}"
        yield "interface-in-use", problem, "Use another name."


def _check_removal(planned: PlannedNode, declared: NodePolicy, link: Link) -> Problems:
    riders = [each.name for each in planned.future.values() if each.parent == link.name]
    riders += [each.title for each in planned.policies if link.name in needs_of(each.lasting) and not riders]
    # Uplinks move in a later stage, so one that is only moving would be cut off until then.
    going = {each.change.network.name for each in planned.policies if each.change and each.change.network.absent}
    is_host_stage = not (declared.change and declared.change.network.has_uplinks)
    for each in planned.current.interfaces.values() if is_host_stage and not riders else ():
        vrf = planned.current.vrf_of(each.name)
        if each.parent == link.name and vrf and vrf not in going and not declared.state.find(each.name):
            riders.append(f"{each.name} of tenant {vrf}")
    for rider in riders if link.type != "ethernet" else ():
        fix = f"Remove or move {rider} first."
        yield "interface-in-use", f"{link.name} cannot go while {rider} rides on it", fix
