"""Policies given as they are go with the host networks, unless they need what a later stage makes."""

from __future__ import annotations

from dataclasses import replace

from .._nmstate.ordering import needs_of
from .._nmstate.state import NetState, read_desired
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import CUDN, POLICY, Resource, desired_of
from .._objects.stages import LATE_POLICIES


def put_off(given: list[Network], networks: list[Network], cluster: Cluster) -> None:
    """Moves those of `given` that need a VRF or an uplink of `networks`, or a link of another that is moved."""
    if not given:
        return
    late = {resource.name for network in networks for resource in _objects(network, cluster) if resource.kind == CUDN}
    for network in networks:
        if network.has_uplinks:
            late |= _links_made(_states(network, cluster))
    waiting = list(given)
    while late and (moved := _first_to_need(late, waiting, cluster)):
        waiting = [other for other in waiting if other is not moved]
        moved.handling = replace(moved.handling, stages={POLICY: LATE_POLICIES})
        late |= _links_made(_states(moved, cluster))


def _first_to_need(names: set[str], networks: list[Network], cluster: Cluster) -> Network | None:
    for network in networks:
        if any(names & needs_of(state) for state in _states(network, cluster)):
            return network
    return None


def _objects(network: Network, cluster: Cluster) -> list[Resource]:
    return list(filter(None, map(cluster.stored, network.claims))) if network.absent else network.resources


def _states(network: Network, cluster: Cluster) -> list[NetState]:
    return [read_desired(desired_of(policy)) for policy in _objects(network, cluster) if policy.kind == POLICY]


def _links_made(states: list[NetState]) -> set[str]:
    return {link.name for state in states for link in state.links() if link.is_defined}
