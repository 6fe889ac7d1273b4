"""Follows a node's own traffic through the routes, addresses and rules that a policy would give it."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from .._base.addresses import Subnet, parsed_subnet
from .._base.names import join_names
from .._nmstate.link import Problem
from .._nmstate.route import MAIN_TABLE
from .._nmstate.rule import Rule, read_rules
from .._objects.cluster import Cluster
from .planned_node import NodePolicy, PlannedNode
from .routes import takes_own_route
from .routing_tables import RoutingTables, Way, common_part, contains

_MAIN_RULE = 32766  # the priority of the kernel's own rule for the main table
_EVERYTHING: dict[int, Subnet] = {4: ipaddress.ip_network("0.0.0.0/0"), 6: ipaddress.ip_network("::/0")}
_THE_WORLD: dict[int, Subnet] = {4: _EVERYTHING[4], 6: ipaddress.ip_network("2000::/3")}
_DEFAULT = "the world at large"


class Target(NamedTuple):
    name: str
    subnet: Subnet


class ClusterTargets:
    """What every node must go on reaching. Worked out once for a run, and only if a write needs it."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._overlapping: dict[Subnet, list[Target]] = {}

    @cached_property
    def ranges(self) -> list[Target]:
        parsed = ((purpose, parsed_subnet(cidr)) for purpose, cidr in self._cluster.ranges)
        return [Target(f"{purpose} {subnet}", subnet) for purpose, subnet in parsed if subnet]

    @cached_property
    def _node_networks(self) -> list[Target]:
        subnets: list[Subnet | None] = []
        for node in self._cluster.nodes.values():
            known = {str(address.ip): address.network for address in node.machine_addresses()}
            subnets += [known.get(address) or parsed_subnet(address) for address in node.addresses]
        return [Target(f"the nodes in {subnet}", subnet) for subnet in dict.fromkeys(subnets) if subnet]

    def overlapping(self, subnet: Subnet) -> list[Target]:
        if subnet not in self._overlapping:
            targets = (*self._node_networks, *self.ranges)
            self._overlapping[subnet] = [target for target in targets if common_part(target.subnet, subnet)]
        return self._overlapping[subnet]


def check_own_traffic(node: PlannedNode, policy: NodePolicy, targets: ClusterTargets) -> Iterator[Problem]:
    traffic = _Traffic(node, policy, targets)
    taken: dict[str, list[str]] = {}
    for cause, name in traffic.diversions():
        taken.setdefault(cause, []).append(name)
    for cause, names in taken.items():
        problem = f"{cause} would divert the node's traffic to {join_names(list(dict.fromkeys(names)))}"
        yield Problem("diverts-node-traffic", problem)
    for way in traffic.added:
        if way.is_leased and way.table == MAIN_TABLE and way.cause not in taken:
            fix = "Set auto-gateway: false (auto_gateway in the variables)."
            yield Problem("second-default-route", f"{way.cause} is a second default route", fix)


class _Traffic:
    def __init__(self, node: PlannedNode, policy: NodePolicy, targets: ClusterTargets) -> None:
        self._node = node
        self._policy = policy
        self._targets = targets
        self._tables = RoutingTables(node, [target.subnet for target in targets.ranges])
        self.added = self._tables.added_by(policy.final)

    def diversions(self) -> Iterator[tuple[str, str]]:
        """Each as its cause, and where the traffic was bound for."""
        ways = [way for way in self.added if way.table == MAIN_TABLE and not self._is_refused_anyway(way)]
        for way in ways:
            yield from ((way.cause, name) for name in self._taken_in_main(way))
        yield from self._taken_together(ways)
        yield from self._taken_by_removal()
        for rule in self._rules:
            if self._catches_own_traffic(rule):
                yield from ((str(rule), name) for name in self._taken_by_rule(rule))

    def _is_refused_anyway(self, way: Way) -> bool:
        if way.route:
            return takes_own_route(self._node, way.route)
        return not way.is_leased and any(common_part(way.subnet, own.network) for own in self._node.machine_addresses)

    @cached_property
    def _own_targets(self) -> list[Target]:
        node = self._node
        gateways = [route.via for route in node.current.routes if route.interface in node.primary_path]
        named = (*(("gateway", via) for via in gateways), *(("resolver", ip) for ip in node.current.resolvers or ()))
        hosts = ((f"its {role} {address}", parsed_subnet(address)) for role, address in dict.fromkeys(named))
        return [Target(name, host) for name, host in hosts if host and _is_routed(host)]

    def _parts(self, subnet: Subnet) -> Iterator[Target]:
        """As much of each target as lies in the subnet."""
        for name, whole in (*self._own_targets, *self._targets.overlapping(subnet)):
            if part := common_part(whole, subnet):
                yield Target(name, part)

    def _displaced(self, way: Way, part: Subnet) -> Way | None:
        """The way that the traffic takes now, if it is another, and none that this run's policies gave."""
        now = self._tables.best(part)
        if now is None or now.hop == way.hop != ("", ""):
            return None
        is_ours = now.interface not in self._node.primary_path and self._node.planned.was_ours(now.interface)
        return None if is_ours else now

    def _wins(self, way: Way, part: Subnet) -> bool:
        now = self._displaced(way, part)
        return now is not None and way.beats(now)

    def _taken_in_main(self, way: Way) -> list[str]:
        return [name for name, part in self._parts(way.subnet) if self._wins(way, part)]

    def _taken_together(self, ways: list[Way]) -> Iterator[tuple[str, str]]:
        """Narrower routes, of however many policies, can add up to a default route."""
        for world in _THE_WORLD.values():
            ours = self._taking_from_default(ways, world)
            if ours and (causes := self._completing(ours, world)):
                yield join_names(causes), _DEFAULT

    def _completing(self, ours: list[Way], world: Subnet) -> list[str]:
        """Where most of the world has been taken already, one more narrow route is not to blame."""
        before = [way.subnet for way in self._taking_from_default(self._tables.current, world) if way.route]
        after = {way.subnet for way in self._taking_from_default(self._declared, world)}
        if not _is_most_of(world, after.difference(before) if _is_most_of(world, before) else after):
            return []
        return [way.cause for way in ours if not any(contains(other, way.subnet) for other in after - {way.subnet})]

    def _taking_from_default(self, ways: list[Way], world: Subnet) -> list[Way]:
        near = [way for way in ways if way.table == MAIN_TABLE and common_part(way.subnet, world)]
        return [way for way in near if self._wins(way, _EVERYTHING[world.version])]

    @cached_property
    def _declared(self) -> list[Way]:
        """What the node's policies add, and the stated routes that it has."""
        added = [way for policy in self._node.policies for way in self._tables.added_by(policy.final)]
        return added + [way for way in self._tables.current if way.route]

    def _taken_by_removal(self) -> Iterator[tuple[str, str]]:
        if not any(route.absent for route in self._policy.final.routes):
            return
        for way in filter(self._is_removed, self._tables.current):
            for name, part in self._parts(way.subnet):
                now = self._tables.best(part)
                if now and (now.subnet, now.interface) in ((way.subnet, way.interface), (way.subnet, "")):
                    yield f"the removal of {way.cause}", name

    def _is_removed(self, way: Way) -> bool:
        if way.route is None or way.table != MAIN_TABLE:
            return False
        routes = (route for state in (self._policy.final, *self._node.earlier) for route in state.routes)
        naming = [route for route in routes if route.covers(way.route) and route.table in (None, MAIN_TABLE)]
        return bool(naming) and all(route.absent for route in naming)

    @cached_property
    def _rules(self) -> list[Rule]:
        """A node reports none, so they are known from its policies alone."""
        return [rule for policy in self._node.policies for rule in read_rules(policy.final_document) if not rule.absent]

    def _catches_own_traffic(self, rule: Rule) -> bool:
        if rule.outcome == MAIN_TABLE or rule.rank >= _MAIN_RULE or rule.fwmark:
            return False
        if rule.iif not in ("", "lo", *self._node.primary_path):
            return False
        own = filter(None, map(parsed_subnet, self._node.node.addresses))
        return rule.source is None or any(common_part(rule.source, address) for address in own)

    def _taken_by_rule(self, rule: Rule) -> Iterator[str]:
        """A rule comes before the main table, so any route of its table wins, however wide."""
        for way in self._ways_of(rule):
            caught = common_part(way.subnet, rule.destination or way.subnet)
            if caught is None or rule.version not in (None, caught.version):
                continue
            for name, part in self._parts_and_default(caught):
                if self._displaced(way, part) and not self._is_sent_to_main(part, rule):
                    yield name

    def _parts_and_default(self, subnet: Subnet) -> Iterator[Target]:
        yield from self._parts(subnet)
        if _is_most_of(_THE_WORLD[subnet.version], [subnet]):
            yield Target(_DEFAULT, subnet)

    def _ways_of(self, rule: Rule) -> list[Way]:
        """Where the rule leads, as far as this write brings that about."""
        is_new = self._is_new(rule)
        if rule.action:
            return [Way(subnet, None, "", "", 0) for subnet in _EVERYTHING.values() if is_new]
        shortest = -1 if rule.suppressed is None else rule.suppressed
        ways = self._declared if is_new else self.added
        return [way for way in ways if way.table == rule.table and way.subnet.prefixlen > shortest]

    def _is_new(self, rule: Rule) -> bool:
        is_stated = rule in read_rules(self._policy.final_document)
        return is_stated and not any(rule in read_rules(state.document) for state in self._node.earlier)

    def _is_sent_to_main(self, part: Subnet, later: Rule) -> bool:
        now = self._tables.best(part)
        for rule in self._rules:
            is_first = rule.outcome == MAIN_TABLE and rule.rank < later.rank and not (rule.fwmark or rule.iif)
            if is_first and rule.source in (None, later.source) and _leads_to(rule, part, now):
                return True
        return False


def _is_routed(host: Subnet) -> bool:
    """A link-local IPv6 address is reached by its own link, whatever the tables say."""
    return not (host.version == 6 and host.is_link_local)


def _leads_to(rule: Rule, part: Subnet, way: Way | None) -> bool:
    if way is None or (rule.suppressed is not None and way.subnet.prefixlen <= rule.suppressed):
        return False
    return rule.version in (None, part.version) and contains(rule.destination or part, part)


def _is_most_of(world: Subnet, subnets: Iterable[Subnet]) -> bool:
    """Half of it, or more."""
    parts: list[Any] = [part for subnet in subnets if (part := common_part(subnet, world))]
    covered: int = sum(part.num_addresses for part in ipaddress.collapse_addresses(parts))
    return 2 * covered >= world.num_addresses
