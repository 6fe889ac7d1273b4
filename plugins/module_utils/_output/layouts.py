"""Each node's links and peers, as the report draws them."""

from __future__ import annotations

from collections import defaultdict

from .._base.documents import Json
from .._nmstate.link import Link
from .._nmstate.state import NetState, read_desired
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.cudns import subnets_of
from .._objects.resources import COVER_LABEL, CUDN, PEERING, POLICY, desired_of
from .._objects.status import Session
from .._plan.changes import Plan


def layouts(plan: Plan, cluster: Cluster) -> dict[str, Json]:
    links: dict[str, dict[str, Json]] = defaultdict(dict)
    for change in (each for each in plan.of_kind(POLICY) if each.wanted):
        wishes = [link for link in read_desired(desired_of(change.wanted)).links() if not link.absent]
        for name in cluster.targets(change.resource):
            for wish in wishes:
                _add(links[name], wish, cluster.nodes[name].state or NetState(), change.network.name)
    peers: dict[str, list[Json]] = defaultdict(list)
    prefixes = {each.name: [str(subnet) for subnet, _ in subnets_of(each)] for each in plan.outcome(CUDN, cluster)}
    for peering in (
        each.wanted for each in plan.of_kind(PEERING) if each.wanted and COVER_LABEL not in each.wanted.labels
    ):
        for router, neighbor in frr.neighbors(peering.spec):
            vrf, address = frr.vrf_of(router), frr.peer_of(neighbor)
            for name in cluster.targets(peering):
                seen = cluster.sessions.get(Session(name, vrf, address))
                facts = {"address": address, "vrf": vrf, "asn": neighbor.get("asn"), "own_asn": router.get("asn")}
                peers[name].append({**facts, "state": seen and seen.bgp, "prefixes": prefixes.get(vrf, [])})
    return {
        name: {"links": list(links[name].values()), "peers": peers[name]}
        for name in cluster.nodes
        if links[name] or peers[name]
    }


def _add(links: dict[str, Json], wish: Link, state: NetState, network: str) -> None:
    """The link as it is wanted, and what is under it as the node has it."""
    present, known = state.interfaces.get(wish.name) or Link(wish.name), links.get(wish.name, {})
    below = list(filter(None, [wish.parent or present.parent])) or list(wish.ports or present.ports or ())
    port = present.switch_port
    links[wish.name] = {
        "name": wish.name,
        "type": wish.type or present.type or known.get("type", "ethernet"),
        "network": network or known.get("network", ""),
        "below": below or known.get("below", []),
        "vlan": wish.vlan_id or present.vlan_id,
        "mode": wish.mode or known.get("mode") or present.mode,
        "mtu": wish.mtu or known.get("mtu") or present.mtu,
        "vrf": wish.controller or known.get("vrf", ""),
        "addresses": [str(each) for each in wish.addresses or present.addresses] or known.get("addresses", []),
        "switch_port": f"{port.switch} {port.port}".strip() if port else "",
    }
    for name in (each for each in below if each not in links):
        _add(links, Link(name), state, "")
