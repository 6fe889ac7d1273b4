"""day2net_host_networks: the network of nodes. Each type of link, and each section, builds its own entries."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from .._base.addresses import FAMILIES
from .._base.documents import Json, dicts_at, without_empty
from .._base.findings import Finding, invalid
from .._base.names import natural, repeated
from .._base.selectors import LabelSelector
from .._nmstate.links.base import Draft, LinkType
from .._nmstate.links.registry import LINK_TYPES
from .._nmstate.merging import merged
from .._nmstate.nics import fit_nics
from .._nmstate.on_link import enable_routed_families, has_no_address
from .._nmstate.ordering import depths, needs_of
from .._nmstate.sections.base import Section
from .._nmstate.sections.registry import SECTIONS
from .._nmstate.state import NetState, read_desired, read_link, vrf_tables
from .._objects.cluster import Cluster
from .._objects.network import HOST_RANK, Network, identity_of, node_policy, object_name
from .._objects.nodes import Node
from .._objects.resources import MATCHES_ANNOTATION, POLICY, SELECTOR_ANNOTATION, Resource
from .._schema import specs
from .._schema import values as parsers
from .._schema.link_options import NODE_SELECTOR
from .._schema.node_options import STATE
from .._schema.schema import Option
from .base import Definition, Entry, NetworkKind
from .context import BuildContext, Provider
from .nic_names import parse_by_node
from .shared.addresses import Requests, flattened, ip_sections, requests_for
from .shared.addressing import Families, check_addressing, has_static_address, parse_families
from .shared.apis import POLICY_APIS
from .shared.policies import check_selector, warn_of_unshared
from .unwanted_links import UNWANTED_KEYS, unwanted_entries, with_entries

if TYPE_CHECKING:
    from .export.source import Export

_LISTED_TYPES = tuple(link_type for link_type in LINK_TYPES if link_type.variable)

_DESCRIPTION = Option("str", "Free text, kept in the interface's NetworkManager profile.", parse=parsers.description)


def _described(option: Option) -> Option:
    return replace(option, options={**option.options, "description": _DESCRIPTION})


_KEYS = {
    "name": Option(
        "str", "The network's name, which is also part of its policies' names.", required=True, parse=parsers.dns_label
    ),
    "state": STATE,
    "description": Option(
        "str", "Free text, kept in the network's policies. Needs nmstate 2.2.33.", parse=parsers.description
    ),
    "node_selector": NODE_SELECTOR,
    "shared": Option(
        "bool",
        "Use one policy for all nodes, so that new nodes get the network without a run. Cannot be used with static "
        "addresses or match.",
        default=False,
    ),
    **{link_type.variable: _described(link_type.option) for link_type in LINK_TYPES if link_type.option},
    **UNWANTED_KEYS,
    **{section.variable: section.option for section in SECTIONS},
    "extra_state": Option(
        "dict",
        "More nmstate state, which is merged over the rest of the network. Interfaces are merged by name.",
        parse=specs.spec,
        nic_keys=("name", "base-iface", "port", "ports", "primary", "next-hop-interface", "iif"),
    ),
}

Matches = dict[str, list[str]]  # the NICs that each `match` picks on one node


@dataclass(frozen=True)
class HostLink:
    type: LinkType
    place: str  # the interface's path within the network's variables
    name: str  # empty for a link that is known only by `match`
    match: str | None
    mtu: int | None
    families: Families
    values: Json  # for its type to read

    @classmethod
    def parse(cls, link_type: LinkType, index: int, values: Json) -> HostLink:
        place, name = f"{link_type.variable}[{index}]", link_type.name_of(values)
        return cls(link_type, place, name, values.get("match"), values.get("mtu"), parse_families(values), values)

    @property
    def by_node(self) -> dict[str, Json]:
        return {key: self.values[key] for key in self.type.by_node if self.values[key]}


@dataclass(frozen=True)
class SectionItem:
    section: Section
    place: str
    values: Json


def _parse_items(section: Section, given: Any) -> list[SectionItem]:
    if not section.is_list:
        return [SectionItem(section, section.variable, given)] if given else []
    return [SectionItem(section, f"{section.variable}[{index}]", values) for index, values in enumerate(given or ())]


@dataclass(frozen=True)
class HostNetwork:
    node_selector: LabelSelector
    shared: bool
    description: str | None
    links: tuple[HostLink, ...]
    items: tuple[SectionItem, ...]
    unwanted: tuple[str, ...]  # `extra_state` has their entries
    extra_state: Json
    by_node: Mapping[str, HostNetwork]  # where its nodes have different NICs

    def on(self, node: str) -> HostNetwork:
        return self.by_node.get(node, self)

    @property
    def expressions(self) -> set[str]:
        return {link.match for link in self.links if link.match}

    @property
    def provides(self) -> set[str]:
        return {link.name for link in self.links}.union(*(own.provides for own in self.by_node.values()))

    @property
    def needs(self) -> set[str]:
        """Return the links that another host network may have to make first."""
        needed = {name for link in self.links for name in link.type.needs(link.values)}
        needed |= {name for item in self.items for name in item.section.needs(item.values)}
        return needed.union(*(own.needs for own in self.by_node.values())) - self.provides


class HostNetworks(NetworkKind[HostNetwork]):
    label = "host-network"
    variable = "host_networks"
    option = Option(
        "dict",
        "Host networks: named sets of interfaces, routes and DNS settings on the nodes.",
        many=True,
        options=_KEYS,
    )
    needs = POLICY_APIS
    exports_the_rest = True

    def parse(self, values: Json) -> HostNetwork:
        links = (
            HostLink.parse(link_type, index, link)
            for link_type in _LISTED_TYPES
            for index, link in enumerate(values[link_type.variable] or ())
            if link_type.takes(link)
        )
        return HostNetwork(
            node_selector=LabelSelector.read(values["node_selector"]),
            shared=values["shared"],
            description=values["description"],
            links=tuple(links),
            items=tuple(item for section in SECTIONS for item in _parse_items(section, values[section.variable])),
            unwanted=tuple(entry["name"] for entry in unwanted_entries(values)),
            extra_state=with_entries(values["extra_state"] or {}, unwanted_entries(values)),
            by_node=parse_by_node(values, self.parse),
        )

    def validate(self, path: str, spec: HostNetwork) -> Iterator[Finding]:
        if not (spec.links or spec.items or spec.extra_state):
            yield invalid(path, "the network declares nothing", "Add an interface or a route, or set state: absent.")
        for name in repeated([*(link.name for link in spec.links if link.name), *spec.unwanted]):
            yield Finding("duplicate-name", f"{path}: interface {name} is given more than once")
        typed_values = [(link.type, link.values) for link in spec.links]
        for link in spec.links:
            yield from _check_link(f"{path}.{link.place}", link, spec.shared)
            yield from link.type.validate_among(f"{path}.{link.place}", link.values, typed_values)
        yield from _check_items(path, spec.items)

    def match_expressions(self, spec: HostNetwork) -> set[str]:
        return spec.expressions

    def start(self, context: BuildContext) -> None:
        for policy in context.other_policies:
            if identity_of(policy)[1] == self.label:
                context.provide(policy)

    def in_build_order(self, definition: Definition[HostNetwork]) -> list[Entry[HostNetwork]]:
        """Return the entries in build order.

        A host network takes its rank and its VLANs' MTU from the host networks under it.
        """
        by_path = {entry.path: entry.spec for entry in definition.entries if entry.spec is not None}
        provides = [spec.provides for spec in by_path.values()]
        needs = [spec.needs for spec in by_path.values()]
        depth = dict(zip(by_path, depths(provides, needs)))
        return sorted(definition.entries, key=lambda entry: depth.get(entry.path, len(depth)))

    def build(self, network: Network, path: str, spec: HostNetwork, context: BuildContext) -> Iterator[Finding]:
        cluster = context.cluster
        yield from check_selector(f"{path}.node_selector", spec.node_selector, cluster)
        network.nodes = cluster.matching(spec.node_selector)
        reserved = {address for item in spec.items for address in item.section.addresses_in_use(item.values)}
        requests = []
        for index, link in enumerate(spec.links):
            names = {node: spec.on(node).links[index].name for node in network.nodes}
            requests.append(requests_for(f"{path}.{link.place}", link.families, names, reserved))
        yield from context.book.allocate(network, "", flattened(requests))

        if spec.shared and spec.node_selector.expressions:
            yield warn_of_unshared(path, spec.node_selector)
        if spec.shared and not spec.node_selector.expressions:
            network.resources.append(_shared_policy(network, spec, requests, context))
        else:
            for name in network.nodes:
                if spec.expressions and POLICY in cluster.unknown_kinds and not context.matched_before(network, name):
                    continue  # only the policy, which a snapshot lacks, knows what has matched before
                node = cluster.nodes[name]
                matches = _matches(network, spec, node, context)
                yield from _check_matches(path, spec, node, matches)
                yield from _check_listed(path, spec, node)
                network.resources.append(_node_policy(network, spec.on(name), requests, node, matches, context))
        for policy in network.resources:
            context.provide(policy)

    def finish(self, context: BuildContext) -> None:
        """Omit the addresses of a bond or NIC that is itself an uplink: the uplink's policy alone states them."""
        networks = context.built(self.label)
        if not networks:
            return
        addressed = _addressed_links(context.uplink_policies(), context.cluster)
        if not addressed:
            return
        for network in networks:
            for policy in network.resources:
                _leave_addresses_unsaid(policy, addressed, context.cluster)

    def export(self, export: Export) -> list[Json]:
        from .export.hosts import export_host_networks

        return export_host_networks(export, self.label)


HOST_NETWORKS = HostNetworks()


def _check_link(path: str, link: HostLink, shared: bool) -> Iterator[Finding]:
    yield from check_addressing(path, link.families, link.mtu, link.name)
    yield from link.type.validate(path, link.values)
    if shared and (link.match or has_static_address(link.families)):
        problem = "a shared policy cannot have a static address or a match, because those differ by node"
        yield invalid(path, problem, "Remove shared.")
    for key in link.by_node if shared else ():
        yield invalid(f"{path}.{key}", "a shared policy cannot have a value that differs by node", "Remove shared.")


def _check_listed(path: str, spec: HostNetwork, node: Node) -> Iterator[Finding]:
    for link in spec.links:
        for key in (key for key, values in link.by_node.items() if node.name not in values):
            message = f"{path}.{link.place}.{key}: a selected node is not listed"
            yield Finding("interface-missing", message, "List the node, or narrow the selector.", node.name)


def _check_items(path: str, items: tuple[SectionItem, ...]) -> Iterator[Finding]:
    for name in repeated(filter(None, (item.section.name_of(item.values) for item in items))):
        yield Finding("duplicate-name", f"{path}: {name} is given more than once")
    for item in items:
        yield from item.section.validate(f"{path}.{item.place}", item.values)


def _node_policy(
    network: Network, spec: HostNetwork, requests: list[Requests], node: Node, matches: Matches, context: BuildContext
) -> Resource:
    providers = context.providers[node.name]
    state = _state(spec, requests, node.name, matches, providers, node.state)
    fit_nics(state, [node.state])
    policy = node_policy(network, _rank(state, providers), node, state)
    if matches:
        policy = policy.with_annotations({MATCHES_ANNOTATION: json.dumps(matches, sort_keys=True)})
    if context.is_adopted(network):
        # The policy that had the selector is deleted, and an export could only guess a wider or a narrower one.
        policy = policy.with_annotations({SELECTOR_ANNOTATION: spec.node_selector.as_json()})
    return policy


def _shared_policy(network: Network, spec: HostNetwork, requests: list[Requests], context: BuildContext) -> Resource:
    by_node = [context.providers[node] for node in network.nodes] or [{}]
    common = {
        name: provider
        for name, provider in by_node[0].items()
        if all(providers.get(name) == provider for providers in by_node)
    }
    state = _state(spec, requests, "", {}, common)
    fit_nics(state, [context.cluster.nodes[node].state for node in network.nodes])
    rank = max(_rank(state, providers) for providers in by_node)
    selector = {"nodeSelector": spec.node_selector.labels} if spec.node_selector else {}
    name = object_name("day2net", str(rank), network.name, unique_to=(network.kind, network.name))
    return Resource(POLICY, name, {**selector, "maxUnavailable": 1, "desiredState": state}, labels=network.labels)


def _rank(state: Json, providers: dict[str, Provider]) -> int:
    below = [providers[name].rank for name in needs_of(read_desired(state)) if name in providers]
    return max(below, default=HOST_RANK - 1) + 1


def _matches(network: Network, spec: HostNetwork, node: Node, context: BuildContext) -> Matches:
    """Return the NICs that each `match` selects.

    A NIC that has matched stays matched, because joining a bond changes its state, controller and MAC.
    """
    found = {}
    for expression in spec.expressions:
        earlier = context.matched_before(network, node.name).get(expression, [])
        still_there = [name for name in earlier if node.state and name in node.state.interfaces]
        found[expression] = sorted({*node.matches.get(expression, []), *still_there}, key=natural)
    return found


def _check_matches(path: str, spec: HostNetwork, node: Node, matches: Matches) -> Iterator[Finding]:
    for link in spec.links:
        if not (link.match and node.is_reachable):
            continue
        where, names = f"{path}.{link.place}.match", matches[link.match]
        if not names:
            for_link = f", for {link.name}" if link.name else ""
            message = f"{where}: no NIC matches {link.match}{for_link}"
            yield Finding(
                "interface-missing", message, "Correct the match expression, or narrow node_selector.", node.name
            )
        elif link.type.is_nic and len(names) > 1 and has_static_address(link.families):
            message = f"{where}: several NICs would get the same address"
            yield Finding(
                "address-in-use", message, "Narrow the match expression to one NIC.", node.name, ", ".join(names)
            )


def _state(
    spec: HostNetwork,
    requests: list[Requests],
    node: str,
    matches: Matches,
    providers: dict[str, Provider],
    current: NetState | None = None,
) -> Json:
    draft = Draft(matches, {name: provider.mtu for name, provider in providers.items()}, node, current)
    for link, link_requests in zip(spec.links, requests):
        settings = without_empty({"description": link.values["description"], "mtu": link.mtu})
        link.type.build(link.values, {**settings, **ip_sections(link.families, link_requests, node)}, draft)
    for link_type in _LISTED_TYPES:
        link_type.finish(draft)
    links = list(draft.entries.values())
    state = {**without_empty({"description": spec.description}), "interfaces": links, **_sections(spec.items, links)}
    state = dict(merged(state, spec.extra_state))
    enable_routed_families(state, kept=spec.extra_state)
    return state


def _sections(items: tuple[SectionItem, ...], links: list[Json]) -> Json:
    state: Json = {}
    tables = vrf_tables(map(read_link, links)) if items else {}
    for item in items:
        entry = item.section.build(item.values, tables)
        outer, inner = item.section.path
        if item.section.is_list:
            state.setdefault(outer, {inner: []})[inner].append(entry)
        else:
            state[outer] = {inner: entry}
    return state


def _addressed_links(policies: list[Resource], cluster: Cluster) -> set[tuple[str, str]]:
    """Return the interfaces that have addresses, each as its node and its name."""
    return {
        (node, link.name)
        for policy in policies
        for link in read_desired(policy.spec.get("desiredState")).links()
        if any(settings.enabled for settings in link.ip.values())
        for node in cluster.targets(policy)
    }


def _leave_addresses_unsaid(policy: Resource, addressed: set[tuple[str, str]], cluster: Cluster) -> None:
    nodes = cluster.targets(policy)
    for entry in dicts_at(policy.spec, "desiredState", "interfaces"):
        is_unaddressed = all(has_no_address(entry, family) for family in FAMILIES)
        if is_unaddressed and any((node, entry["name"]) in addressed for node in nodes):
            for family in FAMILIES:
                del entry[family]
