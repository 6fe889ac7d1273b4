"""Each node's links, localnets, secondary networks and peers, as the report draws them."""

from __future__ import annotations

import ipaddress
from collections import defaultdict
from collections.abc import Iterator

from .._base.documents import Json
from .._nmstate.link import Link
from .._nmstate.links.ethernet import ETHERNET
from .._nmstate.links.ovs import OVS_BRIDGE
from .._nmstate.links.registry import type_named
from .._nmstate.naming import resolved
from .._nmstate.state import NetState, read_desired
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.cudns import subnets_of
from .._objects.resources import CUDN, NO_UPLINK_LABEL, PEERING, POLICY, desired_of
from .._objects.secondary import Secondary, is_placed, read_secondary
from .._objects.status import Session
from .._objects.supplements import is_supplement
from .._plan.changes import Plan


def layouts(plan: Plan, cluster: Cluster) -> dict[str, Json]:
    links, peers = _links_by_node(plan, cluster), _peers_by_node(plan, cluster)
    for secondary, nodes in _secondary_networks(plan, cluster):
        for name in nodes:
            _note_secondary(links[name], secondary, cluster.nodes[name].state or NetState())
    return {
        name: {"links": list(links[name].values()), "peers": peers[name]}
        for name in cluster.nodes
        if links[name] or peers[name]
    }


def reaches(link: Json, peer: Json) -> bool:
    """Whether a layout's peer is on that link. An unnumbered peer goes by the link's name."""
    try:
        address = ipaddress.ip_address(peer["address"])
    except ValueError:
        return bool(peer["address"] == link["name"])
    subnets = (ipaddress.ip_interface(own).network for own in link["addresses"])
    return link["vrf"] == peer["vrf"] and any(address in subnet for subnet in subnets)


def _links_by_node(plan: Plan, cluster: Cluster) -> dict[str, dict[str, Json]]:
    links: dict[str, dict[str, Json]] = defaultdict(dict)
    mappings: dict[str, dict[str, str | None]] = defaultdict(dict)
    for change in plan.of_kind(POLICY):
        if not change.wanted:
            continue
        declared = read_desired(desired_of(change.wanted))
        for name in cluster.targets(change.resource):
            state = cluster.nodes[name].state or NetState()
            # An OVS bridge comes after the internal port that has its name, and so stands for both.
            for desired in resolved(declared, state).links():
                if not desired.absent:
                    _add(links[name], desired, state, change.network.name)
            mappings[name].update(declared.bridge_mappings)
    for own in links.values():
        _note_controllers(own)
    for name, mapped in mappings.items():
        _note_localnets(links[name], mapped, cluster.nodes[name].state or NetState())
    return links


def _note_controllers(links: dict[str, Json]) -> None:
    """A port may name its controller or be listed by it. One that no policy declares is a tenant's VRF."""
    for link in links.values():
        controller = links.get(link["vrf"])
        if controller and controller is not link and link["name"] not in controller["below"]:
            controller["below"].append(link["name"])
        if controller:
            link["vrf"] = ""
    for vrf in (link for link in links.values() if type_named(link["type"]).routes_its_ports):
        for port in vrf["below"]:
            links[port]["vrf"] = vrf["name"]


def _note_localnets(links: dict[str, Json], mappings: dict[str, str | None], state: NetState) -> None:
    for localnet, bridge in mappings.items():
        if bridge:
            if bridge not in links:
                _add(links, Link(bridge, OVS_BRIDGE.name), state, "")
            links[bridge].setdefault("localnets", []).append(localnet)


def _secondary_networks(plan: Plan, cluster: Cluster) -> Iterator[tuple[Secondary, list[str]]]:
    """Each once, with its nodes."""
    for network in plan.networks:
        placed = next(filter(is_placed, network.resources), None)
        if secondary := read_secondary(placed, cluster):
            yield secondary, network.nodes


def _note_secondary(links: dict[str, Json], secondary: Secondary, state: NetState) -> None:
    """It goes on its bridge, whoever made that."""
    localnet = secondary.anchor.name if secondary.is_localnet else ""
    name = _mapped_bridge(links, localnet, state) if localnet else secondary.anchor.name
    if name not in links and (link := state.find(name)):
        _add(links, Link(name, link.type), state, "")
    if name in links:
        entry = {"name": secondary.name, "localnet": localnet, "vlan": secondary.anchor.vlan, "mtu": secondary.mtu}
        links[name].setdefault("secondary_networks", []).append(entry)


def _mapped_bridge(links: dict[str, Json], localnet: str, state: NetState) -> str:
    """As a policy declares it, or else as the node has it."""
    if declared := [name for name, link in links.items() if localnet in link.get("localnets", ())]:
        return declared[0]
    bridge = state.bridge_mappings.get(localnet)
    _note_localnets(links, {localnet: bridge}, state)
    return bridge or ""


def _add(links: dict[str, Json], desired: Link, state: NetState, network: str) -> None:
    """The link as it is desired, and what is under it as the node has it."""
    current = state.counterpart(desired) or Link(desired.name)
    earlier = links.get(desired.name, {})  # another policy may declare it too
    below = _below(desired, current, state)
    links[desired.name] = {
        "name": desired.name,
        "type": desired.type or current.type or earlier.get("type", ETHERNET.name),
        "network": network or earlier.get("network", ""),
        "below": below or earlier.get("below", []),
        **_settings(desired, current, earlier),
        "switch_port": _switch_port(current),
        "caption": type_named(desired.type or current.type).caption(_fuller(desired, current)),
    }
    for name in below:
        if name not in links:
            _add(links, Link(name), state, "")


def _below(desired: Link, current: Link, state: NetState) -> list[str]:
    if parent := desired.parent or current.parent:
        return [parent]
    if desired.ports:
        return [port for port in desired.ports if port != desired.name]
    # A report lists the ports of pods and of OVN too.
    ports = filter(None, map(state.interfaces.get, type_named(current.type).lower(current, state)))
    return [port.name for port in ports if port.state != "ignore" and port.name != desired.name]


def _fuller(desired: Link, current: Link) -> Link:
    """The one that has its type's own settings."""
    return desired if type_named(desired.type).section in desired.entry else current


def _settings(desired: Link, current: Link, earlier: Json) -> Json:
    addresses = list(map(str, desired.addresses or current.addresses))
    return {
        "vlan": desired.vlan_id or current.vlan_id,
        "mode": desired.mode or earlier.get("mode") or current.mode,
        "mtu": desired.mtu or earlier.get("mtu") or current.mtu,
        "vrf": desired.controller or earlier.get("vrf", ""),
        "addresses": addresses or earlier.get("addresses", []),
    }


def _switch_port(link: Link) -> str:
    port = link.switch_port
    return f"{port.switch} {port.port}".strip() if port else ""


def _peers_by_node(plan: Plan, cluster: Cluster) -> dict[str, list[Json]]:
    prefixes = {
        cudn.name: [str(subnet) for subnet, _length in subnets_of(cudn)] for cudn in plan.outcome(CUDN, cluster)
    }
    peers: dict[str, list[Json]] = defaultdict(list)
    for change in plan.of_kind(PEERING):
        peering = change.wanted
        if not peering or NO_UPLINK_LABEL in peering.labels or is_supplement(peering):
            continue
        for router, neighbor in frr.neighbors(peering.spec):
            vrf, address = frr.vrf_of(router), frr.peer_of(neighbor)
            asn = neighbor.get("asn", neighbor.get("dynamicASN"))
            peer = {"address": address, "vrf": vrf, "asn": asn, "own_asn": router.get("asn")}
            for name in cluster.targets(peering):
                status = cluster.sessions.get(Session(name, vrf, address))
                peers[name].append({**peer, "state": status.bgp if status else None, "prefixes": prefixes.get(vrf, [])})
    return peers
