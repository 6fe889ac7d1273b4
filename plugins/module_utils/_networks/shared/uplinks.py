"""Uplinks to one policy for each node."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..._base.documents import Json
from ..._base.findings import Finding
from ..._base.names import natural
from ..._nmstate.links.vlan import vlan_entry, vlan_name
from ..._objects.network import UPLINK_RANK, Network, node_policy
from ..._objects.nodes import Node
from ..context import BuildContext
from .addresses import ip_sections, requests_for
from .policies import check_selector, desired_state, route_entry


def uplink_name(uplink: Json) -> str:
    if not uplink["vlan"]:
        return str(uplink["interface"])
    return str(uplink["name"] or vlan_name(uplink["interface"], uplink["vlan"]))


def add_uplinks(
    network: Network,
    path: str,
    uplinks: list[Json],
    vrf: str,
    context: BuildContext,
    rank: int = UPLINK_RANK,
    extra: dict[str, Json] | None = None,
) -> Iterator[Finding]:
    """Adds the policies and the selected nodes to `network`. `extra` is one more interface for each node."""
    cluster = context.cluster
    reserved = {peer["address"] for uplink in uplinks for peer in uplink["peers"] or []}
    reserved |= {route["via"] for uplink in uplinks for route in uplink["routes"] or [] if route["via"]}
    linked = {index: uplink for index, uplink in enumerate(uplinks) if uplink["interface"]}
    selected = {index: cluster.matching(uplink["node_selector"]) for index, uplink in linked.items()}
    requests = {
        index: requests_for(f"{path}[{index}]", uplink, uplink_name(uplink), selected[index], reserved)
        for index, uplink in linked.items()
    }
    yield from context.book.allocate(network, vrf, [request for pair in requests.values() for request in pair.values()])

    interfaces: dict[str, dict[str, Json]] = defaultdict(
        dict, {node: {each["name"]: each} for node, each in (extra or {}).items()}
    )
    routes: dict[str, list[Json]] = defaultdict(list)
    attachment = {"controller": vrf} if vrf else {}
    for index, uplink in linked.items():
        yield from check_selector(f"{path}[{index}].node_selector", uplink["node_selector"], cluster)
        name = uplink_name(uplink)
        for node in selected[index]:
            if name in interfaces[node]:
                code = "vlan-in-use" if uplink["vlan"] else "interface-in-use"
                yield Finding(code, f"{path}[{index}]: an earlier uplink already uses {name}", node=node)
            entry = _link_entry(uplink, cluster.nodes[node], context)
            interfaces[node][name] = {**entry, **attachment, **ip_sections(uplink, requests[index], node)}
            routes[node] += [route_entry(route, name) for route in uplink["routes"] or []]

    network.nodes = sorted(interfaces, key=natural)
    for node in network.nodes:
        state = desired_state([entry for _, entry in sorted(interfaces[node].items())], routes[node])
        network.resources.append(node_policy(network, rank, cluster.nodes[node], state))


def _link_entry(uplink: Json, node: Node, context: BuildContext) -> Json:
    name = uplink_name(uplink)
    if uplink["vlan"]:
        entry = vlan_entry(name, uplink["interface"], uplink["vlan"])
    else:
        present = context.providers[node.name].get(name) or (node.state and node.state.interfaces.get(name))
        guess = "bond" if name.startswith("bond") else "ethernet"  # where no node reports, as in a render
        entry = {"name": name, "type": present.type if present else guess, "state": "up"}
    return {**entry, "mtu": uplink["mtu"]} if uplink["mtu"] else entry
