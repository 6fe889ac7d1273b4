"""The underlay of day2net_evpn: uplinks, a VTEP address on every node, the VTEP and the peering."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator

from .._base.documents import Json
from .._base.findings import Finding, invalid
from .._base.names import NAME_LIMIT, digest
from .._objects.network import UNDERLAY_RANK, Network
from .._objects.resources import VTEP, Resource
from .context import BuildContext
from .shared import rules
from .shared.addresses import Request, is_dynamic
from .shared.peering import check_covers, peerings, peers_by_selector
from .shared.policies import check_selector
from .shared.uplinks import add_uplinks


def is_managed(evpn: Json) -> bool:
    """A VTEP that is given by name alone, with no uplinks, is someone else's or an earlier run's."""
    vtep = evpn["vtep"] or {}
    return bool(vtep.get("ipv4") or vtep.get("ipv6") or evpn["uplinks"])


def dummy_name(vtep: str) -> str:
    name = f"vtep-{vtep}"
    return name if len(name) <= NAME_LIMIT else f"vtep-{digest(vtep)}"


def check(path: str, evpn: Json) -> Iterator[Finding]:
    vtep, uplinks = evpn["vtep"], evpn["uplinks"] or []
    if (
        vtep["ipv6"]
        or ":" in str((vtep["ipv4"] or {}).get("subnet"))
        or any(":" in each for each in evpn["remote_vteps"])
    ):
        yield Finding("vtep-ipv6-unsupported", f"{path}: OVN-Kubernetes has no IPv6 VTEPs")
    elif not vtep["ipv4"] or is_dynamic(vtep["ipv4"]):
        yield invalid(f"{path}.vtep.ipv4", "a subnet with a pool or nodes is needed", "Give every node an address.")
    else:
        yield from rules.check_addressing(f"{path}.vtep", vtep, dummy_name(vtep["name"]))
    if "0.0.0.0/0" in evpn["remote_vteps"]:
        problem = "0.0.0.0/0 would put all of the fabric's routes in each node's main table"
        yield invalid(f"{path}.remote_vteps", problem, "List the leaves' VTEP ranges.")
    if evpn["asn"] is None:
        yield invalid(f"{path}.asn", "it is missing", "Give the nodes' AS number.")
    yield from check_covers(f"{path}.uplinks", uplinks)
    groups = peers_by_selector(uplinks).values()
    if not groups or not all(any(":" not in peer["address"] for peer in peers) for peers in groups):
        yield invalid(f"{path}.uplinks", "an IPv4 peer is needed", "Give each node selector an IPv4 BGP peer.")
    for index, uplink in enumerate(uplinks):
        where = f"{path}.uplinks[{index}]"
        if uplink["interface"]:
            yield from rules.check_uplink(where, uplink, evpn["asn"])
        elif stray := [key for key in ("vlan", "name", "mtu", "ipv4", "ipv6", "routes") if uplink[key]]:
            yield invalid(where, f"{stray[0]} needs an interface", "Add interface, or leave only the peers.")
        else:
            yield from rules.check_peers(where, uplink)


def build(network: Network, path: str, evpn: Json, context: BuildContext) -> Iterator[Finding]:
    cluster, addressing = context.cluster, evpn["vtep"]["ipv4"]
    name, everyone = dummy_name(network.name), list(cluster.nodes)
    peers = {peer["address"] for uplink in evpn["uplinks"] for peer in uplink["peers"] or []}
    leaves = {each.removesuffix("/32") for each in evpn["remote_vteps"]}
    request = Request(f"{path}.vtep.ipv4", addressing, name, everyone, peers | leaves)
    yield from context.book.allocate(network, "", [request])

    def dummy(node: str) -> Json:
        held = [{"ip": request.granted[node], "prefix-length": 32}] if node in request.granted else []
        ipv4 = {"enabled": True, "dhcp": False, "address": held}
        return {"name": name, "type": "dummy", "state": "up", "ipv4": ipv4, "ipv6": {"enabled": False}}

    extra = {node: dummy(node) for node in everyone}
    yield from add_uplinks(network, f"{path}.uplinks", evpn["uplinks"], "", context, UNDERLAY_RANK, extra)
    yield from _check_node_network_peers(path, evpn, context)
    # Managed, the default, is not implemented.
    spec = {"cidrs": [addressing["subnet"]], "mode": "Unmanaged"}
    network.resources.append(Resource(VTEP, network.name, spec, labels=network.labels))
    # OVN accepts the other nodes' VTEPs by itself. The leaves announce theirs as host routes.
    receive = [{"prefix": each, **({} if each.endswith("/32") else {"le": 32})} for each in evpn["remote_vteps"]]
    network.resources += peerings(network, evpn["uplinks"], {"asn": evpn["asn"]}, receive, cluster.frr_namespace)


def _check_node_network_peers(path: str, evpn: Json, context: BuildContext) -> Iterator[Finding]:
    cluster = context.cluster
    for index, uplink in enumerate(evpn["uplinks"]):
        if uplink["interface"]:
            continue
        where = f"{path}.uplinks[{index}]"
        yield from check_selector(f"{where}.node_selector", uplink["node_selector"], cluster)
        direct = [
            peer["address"] for peer in uplink["peers"] or [] if not peer["multihop"] and peer["asn"] != evpn["asn"]
        ]
        for name in cluster.matching(uplink["node_selector"]):
            state = cluster.nodes[name].state
            links = [link for link in state.links() if not state.vrf_of(link.name)] if state else []
            held = [*(each for link in links for each in link.addresses), *context.addresses_to_come[name]]
            for peer in direct if state else ():
                if not any(ipaddress.ip_address(peer) in address.network for address in held):
                    yield Finding(
                        "ebgp-peer-not-on-link", f"{where}: {peer} is on none of the node's subnets", node=name
                    )
