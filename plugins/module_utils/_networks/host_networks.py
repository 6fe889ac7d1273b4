"""day2net_host_networks: its rules, and its policies."""

from __future__ import annotations

import copy
import json
from collections.abc import Iterator
from typing import Any

from .._base.addresses import DEFAULT_MTU, FAMILIES
from .._base.documents import Json, dicts_at
from .._base.findings import Finding, invalid
from .._base.names import natural, repeated
from .._nmstate.links.vlan import vlan_entry, vlan_name
from .._nmstate.ordering import needs_of
from .._nmstate.state import read_desired
from .._objects.network import HOST_RANK, Network, node_policy, object_name
from .._objects.nodes import Node
from .._objects.resources import MATCHES_ANNOTATION, POLICY, Resource
from .._schema import bonds
from .context import BuildContext, Provider
from .shared import rules
from .shared.addresses import Request, ip_sections, is_dynamic, requests_for
from .shared.policies import check_selector, desired_state, route_entry

_SECTIONS = ("ethernets", "bonds", "vlans")


def _links(path: str, values: Json) -> Iterator[tuple[str, str, Json]]:
    for section in _SECTIONS:
        for index, link in enumerate(values[section] or []):
            yield f"{path}.{section}[{index}]", section, link


def _name_of(link: Json) -> str:
    """Empty for a NIC that is known only by `match`."""
    return link["name"] or (vlan_name(link["parent"], link["id"]) if "parent" in link else "")


def expressions(values: Json) -> set[str]:
    return {link["match"] for _, _, link in _links("", values) if link.get("match")}


def provides_and_needs(values: Json) -> tuple[set[str], set[str]]:
    provided = {_name_of(link) for _, _, link in _links("", values)}
    needed = {vlan["parent"] for vlan in values["vlans"] or []} | {each["interface"] for each in values["routes"] or []}
    return provided, needed - provided


def check(path: str, values: Json) -> Iterator[Finding]:
    links = list(_links(path, values))
    if not (links or values["routes"] or values["extra_state"]):
        yield invalid(path, "the network declares nothing", "Add an interface or a route, or set state: absent.")
    for name in repeated(filter(None, (_name_of(link) for _, _, link in links))):
        yield Finding("duplicate-name", f"{path}: interface {name} is given more than once")
    for where, section, link in links:
        yield from rules.check_addressing(where, link, _name_of(link))
        named = {"ethernets": "name", "bonds": "ports"}.get(section)
        if named and bool(link[named]) == bool(link["match"]):
            yield invalid(where, f"it needs either {named} or match", "Give one of the two.")
        for port in repeated(link.get("ports") or []):
            yield Finding("duplicate-name", f"{where}.ports: {port} is given more than once")
        is_static = any(link[family] and not is_dynamic(link[family]) for family in FAMILIES)
        if values["shared"] and (is_static or link.get("match")):
            problem = "a shared policy cannot hold a static address or a match, which differ by node"
            yield invalid(where, problem, "Remove shared.")


def build(network: Network, path: str, values: Json, context: BuildContext) -> Iterator[Finding]:
    cluster = context.cluster
    yield from check_selector(f"{path}.node_selector", values["node_selector"], cluster)
    network.nodes = cluster.matching(values["node_selector"])
    next_hops = {route["via"] for route in values["routes"] or [] if route["via"]}
    requests = {
        where: requests_for(where, link, _name_of(link), network.nodes, next_hops)
        for where, _, link in _links(path, values)
    }
    yield from context.book.allocate(network, "", [each for pair in requests.values() for each in pair.values()])

    if values["shared"]:
        network.resources.append(_shared_policy(network, path, values, requests, context))
    for name in [] if values["shared"] else network.nodes:
        node = cluster.nodes[name]
        matches = _matches(network, values, node, context)
        yield from _check_matches(path, values, node, matches)
        state = _state(path, values, requests, name, matches, context.providers[name])
        policy = node_policy(network, _rank(state, context.providers[name]), node, state)
        if matches:
            policy.annotations[MATCHES_ANNOTATION] = json.dumps(matches, sort_keys=True)
        network.resources.append(policy)
    for policy in network.resources:
        context.provide(policy)


def _shared_policy(
    network: Network, path: str, values: Json, requests: dict[str, dict[str, Request]], context: BuildContext
) -> Resource:
    each_node = [context.providers[name] for name in network.nodes] or [{}]
    common = {name: each for name, each in each_node[0].items() if all(on.get(name) == each for on in each_node)}
    state = _state(path, values, requests, "", {}, common)
    rank = max(_rank(state, providers) for providers in each_node)
    selector = {"nodeSelector": values["node_selector"]} if values["node_selector"] else {}
    name = object_name("day2net", str(rank), network.name, unique_to=(network.kind, network.name))
    return Resource(POLICY, name, {**selector, "maxUnavailable": 1, "desiredState": state}, labels=network.labels)


def _rank(state: Json, providers: dict[str, Provider]) -> int:
    below = [providers[name].rank for name in needs_of(read_desired(state)) if name in providers]
    return max(below, default=HOST_RANK - 1) + 1


def _matches(network: Network, values: Json, node: Node, context: BuildContext) -> dict[str, list[str]]:
    """A NIC that has matched stays matched: joining a bond changes its state, controller and MAC."""
    found = {}
    for expression in expressions(values):
        earlier = context.matched_before(network, node.name).get(expression, [])
        still_there = [name for name in earlier if node.state and name in node.state.interfaces]
        found[expression] = sorted({*node.matches.get(expression, []), *still_there}, key=natural)
    return found


def _check_matches(path: str, values: Json, node: Node, matches: dict[str, list[str]]) -> Iterator[Finding]:
    for where, section, link in _links(path, values):
        if not (link.get("match") and node.is_reachable):
            continue
        names = matches[link["match"]]
        if not names:
            message = f"{where}.match: no NIC passes {link['match']}" + (
                f", for {link['name']}" if link["name"] else ""
            )
            yield Finding("interface-missing", message, "Correct the test, or narrow the selector.", node.name)
        elif section == "ethernets" and len(names) > 1 and any(link[f] and not is_dynamic(link[f]) for f in FAMILIES):
            message = f"{where}.match: several NICs would get one address"
            yield Finding("address-in-use", message, "Narrow the test to one NIC.", node.name, ", ".join(names))


def _state(
    path: str,
    values: Json,
    requests: dict[str, dict[str, Request]],
    node: str,
    matches: dict[str, list[str]],
    providers: dict[str, Provider],
) -> Json:
    interfaces: dict[str, Json] = {}
    for where, section, link in _links(path, values):
        settings = {**({"mtu": link["mtu"]} if link["mtu"] else {}), **ip_sections(link, requests[where], node)}
        if section == "ethernets":
            for name in [link["name"]] if link["name"] else matches[link["match"]]:
                interfaces[name] = {**_nic(name), **copy.deepcopy(settings)}
        elif section == "bonds":
            _add_bond(interfaces, link, link["ports"] or matches[link["match"]], settings)
        else:
            name = _name_of(link)
            interfaces[name] = {**vlan_entry(name, link["parent"], link["id"]), **settings}
    for entry in interfaces.values():
        if "vlan" in entry and (mtu := _inherited_mtu(entry, interfaces, providers)):
            # A VLAN inherits its parent's MTU only when it is made, so a later raise must be stated.
            entry["mtu"] = mtu
    routes = [route_entry(route, route["interface"]) for route in values["routes"] or []]
    return dict(_merged(desired_state(list(interfaces.values()), routes), values["extra_state"] or {}))


def _nic(name: str) -> Json:
    return {"name": name, "type": "ethernet", "state": "up"}


def _add_bond(interfaces: dict[str, Json], bond: Json, ports: list[str], settings: Json) -> None:
    ports_mtu = next((interfaces[port]["mtu"] for port in ports if "mtu" in interfaces.get(port, {})), DEFAULT_MTU)
    mtu = bond["mtu"] or ports_mtu
    for port in ports:
        # A port's own profile could hold another MTU, and would bring it back at the next boot.
        interfaces.setdefault(port, _nic(port)).setdefault("mtu", mtu)
    options = bonds.for_nmstate(bonds.with_monitor(bond["options"] or {}))
    aggregation = {"mode": bond["mode"], "port": ports, "options": options}
    entry = {"name": bond["name"], "type": "bond", "state": "up", "link-aggregation": aggregation}
    interfaces[bond["name"]] = {**entry, **settings, "mtu": mtu}


def _inherited_mtu(entry: Json, interfaces: dict[str, Json], providers: dict[str, Provider]) -> int | None:
    for _ in interfaces:  # bounded, in case VLANs name each other
        if "mtu" in entry or "vlan" not in entry:
            break
        parent = entry["vlan"]["base-iface"]
        entry = interfaces.get(parent) or {"mtu": providers[parent].mtu if parent in providers else None}
    return entry.get("mtu")


def _merged(base: Any, extra: Any, key: str = "") -> Any:
    """extra_state over the compiled state. Interfaces merge by name and routes add up; other lists replace."""
    if isinstance(base, dict) and isinstance(extra, dict):
        return {**base, **{name: _merged(base.get(name), value, name) for name, value in extra.items()}}
    if key == "interfaces" and isinstance(base, list):
        by_name = {entry["name"]: entry for entry in base}
        additions = dicts_at({key: extra}, key)
        merged = [
            _merged(entry, next((e for e in additions if e.get("name") == name), {})) for name, entry in by_name.items()
        ]
        return merged + [copy.deepcopy(entry) for entry in additions if entry.get("name") not in by_name]
    if key == "config" and isinstance(base, list) and isinstance(extra, list):
        return base + copy.deepcopy(extra)
    return copy.deepcopy(extra)


def yield_to_uplinks(networks: list[Network], uplinks: list[Resource], context: BuildContext) -> None:
    """Where a bond or NIC is itself an uplink, the uplink's policy alone states its addresses."""
    claimed = {
        (node, link.name)
        for policy in uplinks
        for link in read_desired(policy.spec.get("desiredState")).links()
        if any(settings.enabled for settings in link.ip.values())
        for node in context.cluster.targets(policy)
    }
    for policy in (policy for network in networks for policy in network.resources) if claimed else ():
        nodes = context.cluster.targets(policy)
        for entry in dicts_at(policy.spec, "desiredState", "interfaces"):
            has_no_address = all(entry.get(family) == {"enabled": False} for family in FAMILIES)
            if has_no_address and any((node, entry["name"]) in claimed for node in nodes):
                for family in FAMILIES:
                    del entry[family]
