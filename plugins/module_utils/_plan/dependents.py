"""Finds the dependents of the interfaces that a host network changes."""

from __future__ import annotations

from dataclasses import replace

from .._base.findings import Finding
from .._nmstate.compare import NO_LEASE, link_differences
from .._nmstate.graph import LinkGraph
from .._nmstate.link import Link
from .._nmstate.naming import resolved
from .._nmstate.reactivation import effects_on
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.resources import POLICY, desired_of
from .changes import KEEP, Change, Plan


def note_dependents(plan: Plan, cluster: Cluster) -> Plan:
    going = tenants_going(plan)
    noted: list[Change] = []
    findings: list[Finding] = []
    for change in plan.of_kind(POLICY):
        if change.action == KEEP or change.network.has_uplinks:
            continue
        dependents, warnings = _dependents_of(change, going, cluster)
        findings += warnings
        if dependents:
            noted.append(replace(change, dependents=dependents))
    return plan.with_changes(noted).with_findings(findings)


def _dependents_of(change: Change, going: set[str], cluster: Cluster) -> tuple[tuple[str, ...], list[Finding]]:
    """Return all that depends on the changed interfaces, and a warning for each node where it may be interrupted."""
    desired = read_desired(desired_of(change.first_write))
    found: list[str] = []
    warnings = []
    for name in change.nodes:
        state = cluster.nodes[name].state or NetState()
        touched = touched_links(desired, state)
        dependents = _describe(*carried_by(touched, going, state), desired, state)
        found += dependents
        if not dependents:
            continue
        disrupted = _disrupted_links(change, desired, state)
        if _describe(*carried_by(disrupted, going, state), desired, state):
            warnings.append(Finding("change-has-riders", _message(change, touched, dependents), node=name))
    return tuple(dict.fromkeys(found)), warnings


def tenants_going(plan: Plan) -> set[str]:
    """Return the names of the tenants that the plan removes."""
    removed = [network for network in plan.networks if network.absent]
    return {network.name for network in removed if network.has_uplinks}


def _disrupted_links(change: Change, desired: NetState, state: NetState) -> list[str]:
    stored = resolved(read_desired(desired_of(change.stored)), state)
    (effects,) = effects_on(state, [resolved(desired, state)], [stored])
    return [effect.link for effect in effects if effect.is_felt]


def dependents_message(change: Change, node: str, plan: Plan, cluster: Cluster) -> str:
    """Return the warning for a change that workloads depend on, whether or not anything else does."""
    desired = read_desired(desired_of(change.first_write))
    state = cluster.nodes[node].state or NetState()
    touched = touched_links(desired, state)
    dependents = _describe(*carried_by(touched, tenants_going(plan), state), desired, state)
    return _message(change, touched or ["its interfaces"], dependents or ["workloads"])


def _message(change: Change, touched: list[str], dependents: list[str]) -> str:
    return f"{change.network.name} changes {', '.join(touched)}, which affects {', '.join(dependents)}"


def touched_links(desired: NetState, state: NetState) -> list[str]:
    """Return the existing interfaces that change."""
    touched: list[str] = []
    for link in resolved(desired, state).links():
        current = state.counterpart(link)
        if current and any(difference.code != NO_LEASE for difference in link_differences(link, current)):
            touched.append(link.name)
        touched += sorted(port for port in _moving_ports(link, current) if port in state.interfaces)
    return list(dict.fromkeys(touched))


def _moving_ports(desired: Link, current: Link | None) -> set[str]:
    if desired.ports is None:
        return set()
    before = current.ports if current else None
    return set(desired.ports) ^ set(before or ())


def carried_by(names: list[str], going: set[str], state: NetState) -> tuple[list[str], set[str]]:
    """Return these interfaces with all that is stacked on them, and their VRFs other than those in `going`."""
    carried = LinkGraph(state).upward(names)
    return carried, {state.vrf_of(name) for name in carried} - {"", *going}


def _describe(carried: list[str], vrfs: set[str], desired: NetState, state: NetState) -> list[str]:
    links = [state.interfaces[name] for name in carried]
    going = {link.name for link in desired.links() if link.absent}
    stacked = [link for link in links if link.parent in carried]
    vlans = [f"VLAN {link.name}" for link in stacked if link.name not in going]
    tenants = [f"tenant {vrf}" for vrf in sorted(vrfs)]
    with_functions = [link for link in _with_ports(links, state) if link.functions]
    functions = [f"{link.functions} SR-IOV functions of {link.name}" for link in with_functions]
    return [*vlans, *tenants, *functions]


def _with_ports(links: list[Link], state: NetState) -> list[Link]:
    port_names: list[str] = []
    for link in links:
        port_names += link.ports or ()
    ports = [state.interfaces[name] for name in port_names if name in state.interfaces]
    return list({link.name: link for link in [*links, *ports]}.values())
