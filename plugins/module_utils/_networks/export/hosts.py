"""What is left of the policies once the uplinks are taken, as host networks."""

from __future__ import annotations

import json
import re

from ..._base.addresses import FAMILIES
from ..._base.documents import Json, number, unknown_keys, without_empty
from ..._nmstate.link import Link
from ..._nmstate.state import read_desired
from ..._objects.cluster import Cluster
from ..._objects.network import HOST_NETWORK, identity_of
from ..._objects.resources import MATCHES_ANNOTATION
from ..._schema import bonds
from .slices import (
    NodeSlice,
    actual,
    addressing,
    alike,
    is_plain_route,
    only_for,
    policy_hint,
    route_values,
    selectors_for,
    vlan_values,
)

_COMMON_KEYS = ("name", "type", "state", "mtu", *FAMILIES)


def host_networks(shares: list[NodeSlice], cluster: Cluster) -> list[Json]:
    live = [
        share for share in shares if share.node in cluster.nodes and (share.interfaces or share.routes or share.rest)
    ]
    described = [(share, _values(share, cluster)) for share in live]
    networks: list[Json] = []
    for nodes, values in alike((share.node, values) for share, values in described):
        own = [share for share, each in described if share.node in nodes and each["name"] == values["name"]]
        for selector, reached in selectors_for(nodes, [policy_hint(share.policy) for share in own], cluster):
            taken = {network["name"] for network in networks}
            names = (values["name"], *(f"{values['name'][:58]}-{count}" for count in range(2, len(taken) + 3)))
            name = next(each for each in names if each not in taken)
            networks.append(
                without_empty(
                    {"name": name, "node_selector": selector, **only_for(unknown_keys(values, ("name",)), reached)}
                )
            )
    return networks


def _name(share: NodeSlice) -> str:
    _, kind, name = identity_of(share.policy)
    if kind == HOST_NETWORK:
        return name
    # People name one-node policies after the node.
    bare = share.policy.name.replace(share.node, "").replace(share.node.split(".")[0], "")
    return re.sub(r"[^a-z0-9]+", "-", bare).strip("-")[:63] or "host"


def _values(share: NodeSlice, cluster: Cluster) -> Json:
    is_ours = identity_of(share.policy)[1] == HOST_NETWORK
    matches = json.loads(share.policy.annotations.get(MATCHES_ANNOTATION, "{}"))
    links = read_desired({"interfaces": share.interfaces}).links()
    ports = {port for link in links if link.mode for port in link.ports or ()}
    sections: dict[str, list[Json]] = {"ethernets": [], "bonds": [], "vlans": []}
    extra: list[Json] = []
    for entry in share.interfaces:
        present = actual(share, str(entry.get("name")), cluster)
        section, values, known = _link(entry, present, ports, is_ours)
        if section is None:
            extra.append(entry)
            continue
        addresses, beyond = addressing(entry, present)
        if section:
            values = _matched(without_empty({**values, **addresses}), section, matches)
            sections[section] += [values] * (values not in sections[section])
        more = {**unknown_keys(entry, (*_COMMON_KEYS, *known)), **{key: entry[key] for key in beyond if key in entry}}
        extra += [{"name": entry["name"], **more}] if more else []
    odd_routes = [entry for entry in share.routes if not is_plain_route(entry)]
    routes = [
        {**route_values(each), "interface": each["next-hop-interface"]} for each in share.routes if is_plain_route(each)
    ]
    extra_state = without_empty({"interfaces": extra, "routes": without_empty({"config": odd_routes}), **share.rest})
    shared = (is_ours and not share.policy.node) or None
    return without_empty(
        {"name": _name(share), "shared": shared, **sections, "routes": routes, "extra_state": extra_state}
    )


def _link(entry: Json, present: Link, ports: set[str], is_ours: bool) -> tuple[str | None, Json, tuple[str, ...]]:
    """The entry's section, its values and the keys that they cover. None passes it through; a bare port has none."""
    link = read_desired({"interfaces": [entry]}).links()[0]
    mtu = number(entry.get("mtu"))
    states_addresses = all(family in entry for family in FAMILIES)
    if link.state != "up" or link.controller:
        return None, {}, ()
    if (
        link.mode in bonds.MODES
        and link.ports
        and set(entry["link-aggregation"]) <= {"mode", "port", "ports", "options"}
    ):
        monitor = {key: present.options[key] for key in ("miimon",) if key in present.options}
        values = {
            "name": link.name,
            "mode": link.mode,
            "ports": list(link.ports),
            "options": {**monitor, **link.options},
        }
        return "bonds", {**values, "mtu": mtu or present.mtu}, ("link-aggregation",)
    if link.parent and link.vlan_id and set(entry["vlan"]) == {"base-iface", "id"}:
        parent, vlan_id, naming = vlan_values(entry)
        return (
            "vlans",
            {**naming, "parent": parent, "id": vlan_id, "mtu": mtu if is_ours else mtu or present.mtu},
            ("vlan",),
        )
    if link.type != "ethernet":
        return None, {}, ()
    if link.name in ports and not (is_ours and states_addresses):
        return "", {}, ()
    # Under ethernets, silence about addresses would take away those of a NIC that serves something else.
    if states_addresses or (mtu and (is_ours or not present.controller) and not (present.addresses and not is_ours)):
        return "ethernets", {"name": link.name, "mtu": mtu}, ()
    return None, {}, ()


def _matched(values: Json, section: str, matches: dict[str, list[str]]) -> Json:
    for expression, names in matches.items():
        if section == "bonds" and values["ports"] == names:
            return {**unknown_keys(values, ("ports",)), "match": expression}
        if section == "ethernets" and values["name"] in names:
            return {"match": expression, **unknown_keys(values, ("name",))}
    return values
