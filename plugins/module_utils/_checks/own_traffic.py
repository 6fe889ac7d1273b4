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
_EXTERNAL_NETWORKS: dict[int, Subnet] = {4: _EVERYTHING[4], 6: ipaddress.ip_network("2000::/3")}
_DEFAULT = "external networks"


class Target(NamedTuple):
    name: str
    subnet: Subnet


class ClusterTargets:
    """The destinations that every node must still reach.

    They are computed once for a run, and only if a write needs them.
    """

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


class OwnTraffic:
    """How one node's traffic is routed, now and with all its policies. The checks of those policies share it."""

    def __init__(self, node: PlannedNode, targets: ClusterTargets) -> None:
        self.node = node
        self.tables = RoutingTables(node, [target.subnet for target in targets.ranges])
        self._targets = targets

    def check(self, policy: NodePolicy) -> Iterator[Problem]:
        diversions = _Diversions(self, policy)
        taken: dict[str, list[str]] = {}
        for cause, name in diversions.all():
            taken.setdefault(cause, []).append(name)
        for cause, names in taken.items():
            problem = f"{cause} would divert the node's traffic to {join_names(list(dict.fromkeys(names)))}"
            yield Problem("diverts-node-traffic", problem)
        for way in diversions.added:
            if way.is_leased and way.table == MAIN_TABLE and way.cause not in taken:
                fix = "Set auto-gateway: false (auto_gateway in the variables)."
                yield Problem("second-default-route", f"{way.cause} is a second default route", fix)

    @cached_property
    def declared(self) -> list[Way]:
        """Return the routes that the node's policies add, and the stated routes that the node has."""
        ways = []
        for policy in self.node.policies:
            ways += self.tables.added_by(policy.final)
        return ways + [way for way in self.tables.current if way.route]

    @cached_property
    def rules(self) -> list[Rule]:
        """Return the node's route rules. A node reports none, so they are known only from its policies."""
        rules: list[Rule] = []
        for policy in self.node.policies:
            rules += read_rules(policy.final_document)
        return [rule for rule in rules if not rule.absent]

    @cached_property
    def catching_rules(self) -> list[Rule]:
        """Return the rules that send some of the node's own traffic elsewhere than to the main table."""
        return list(filter(self._catches_own_traffic, self.rules))

    def _catches_own_traffic(self, rule: Rule) -> bool:
        if rule.outcome == MAIN_TABLE or rule.rank >= _MAIN_RULE or rule.fwmark:
            return False
        if rule.iif not in ("", "lo", *self.node.primary_path):
            return False
        own = filter(None, map(parsed_subnet, self.node.node.addresses))
        return rule.source is None or any(common_part(rule.source, address) for address in own)

    @cached_property
    def _own_targets(self) -> list[Target]:
        node = self.node
        gateways = [route.via for route in node.current.routes if route.interface in node.primary_path]
        targets = []
        for role, addresses in (("gateway", gateways), ("resolver", node.current.resolvers or ())):
            for address in dict.fromkeys(addresses):
                host = parsed_subnet(address)
                if host and _is_routed(host):
                    targets.append(Target(f"its {role} {address}", host))
        return targets

    def parts(self, subnet: Subnet) -> Iterator[Target]:
        """Yield as much of each target as lies in the subnet."""
        for name, whole in (*self._own_targets, *self._targets.overlapping(subnet)):
            if part := common_part(whole, subnet):
                yield Target(name, part)

    def displaced(self, way: Way, part: Subnet) -> Way | None:
        """Return the way that the traffic takes now, if it is another, and none that this run's policies gave."""
        now = self.tables.best(part)
        if now is None or now.hop == way.hop != ("", ""):
            return None
        is_ours = now.interface not in self.node.primary_path and self.node.planned.was_ours(now.interface)
        return None if is_ours else now

    def wins(self, way: Way, part: Subnet) -> bool:
        now = self.displaced(way, part)
        return now is not None and way.beats(now)

    def taking_from_default(self, ways: list[Way], world: Subnet) -> list[Way]:
        in_main = [way for way in ways if way.table == MAIN_TABLE]
        near = [way for way in in_main if common_part(way.subnet, world)]
        return [way for way in near if self.wins(way, _EVERYTHING[world.version])]

    @cached_property
    def replacing_default(self) -> dict[Subnet, set[Subnet]]:
        """Return, for each IP family, the subnets that together replace its default route. Usually there are none."""
        return {world: self._replacing_default(world) for world in _EXTERNAL_NETWORKS.values()}

    def _replacing_default(self, world: Subnet) -> set[Subnet]:
        routes = [way for way in self.tables.current if way.route]
        before = {way.subnet for way in self.taking_from_default(routes, world)}
        after = {way.subnet for way in self.taking_from_default(self.declared, world)}
        # If most of the address space is already diverted, one more narrow route is not the cause.
        blamed = after - before if _is_most_of(world, before) else after
        return after if _is_most_of(world, blamed) else set()


class _Diversions:
    """The part of the node's traffic that one policy diverts."""

    def __init__(self, traffic: OwnTraffic, policy: NodePolicy) -> None:
        self._traffic = traffic
        self._node = traffic.node
        self._tables = traffic.tables
        self._policy = policy
        self.added = traffic.tables.added_by(policy.final)

    def all(self) -> Iterator[tuple[str, str]]:
        """Yield the cause of each diversion, and where the traffic was bound for."""
        in_main = [way for way in self.added if way.table == MAIN_TABLE]
        ways = [way for way in in_main if not self._is_refused_anyway(way)]
        for way in ways:
            for name, part in self._traffic.parts(way.subnet):
                if self._traffic.wins(way, part):
                    yield way.cause, name
        yield from self._taken_together(ways)
        yield from self._taken_by_removal()
        for rule in self._traffic.catching_rules:
            for name in self._taken_by_rule(rule):
                yield str(rule), name

    def _is_refused_anyway(self, way: Way) -> bool:
        if way.route:
            return takes_own_route(self._node, way.route)
        return not way.is_leased and any(common_part(way.subnet, own.network) for own in self._node.machine_addresses)

    def _taken_together(self, ways: list[Way]) -> Iterator[tuple[str, str]]:
        """Narrower routes, of however many policies, can add up to a default route."""
        for world in _EXTERNAL_NETWORKS.values():
            causes = []
            for way in self._traffic.taking_from_default(ways, world):
                replacing = self._traffic.replacing_default[world]
                if replacing and not _has_wider(replacing, way.subnet):
                    causes.append(way.cause)
            if causes:
                yield join_names(causes), _DEFAULT

    def _taken_by_removal(self) -> Iterator[tuple[str, str]]:
        if not any(route.absent for route in self._policy.final.routes):
            return
        for way in filter(self._is_removed, self._tables.current):
            for name, part in self._traffic.parts(way.subnet):
                now = self._tables.best(part)
                if now and (now.subnet, now.interface) in ((way.subnet, way.interface), (way.subnet, "")):
                    yield f"the removal of {way.cause}", name

    def _is_removed(self, way: Way) -> bool:
        if way.route is None or way.table != MAIN_TABLE:
            return False
        naming = []
        for state in (self._policy.final, *self._node.earlier):
            for route in state.routes:
                if route.covers(way.route) and route.table in (None, MAIN_TABLE):
                    naming.append(route)
        return bool(naming) and all(route.absent for route in naming)

    def _taken_by_rule(self, rule: Rule) -> Iterator[str]:
        """Yield the destinations that the rule diverts.

        A rule comes before the main table, so any route of its table wins, however wide.
        """
        for way in self._ways_of(rule):
            caught = common_part(way.subnet, rule.destination or way.subnet)
            if caught is None or rule.version not in (None, caught.version):
                continue
            for name, part in self._parts_and_default(caught):
                if self._traffic.displaced(way, part) and not self._is_sent_to_main(part, rule):
                    yield name

    def _parts_and_default(self, subnet: Subnet) -> Iterator[Target]:
        yield from self._traffic.parts(subnet)
        if _is_most_of(_EXTERNAL_NETWORKS[subnet.version], [subnet]):
            yield Target(_DEFAULT, subnet)

    def _ways_of(self, rule: Rule) -> list[Way]:
        """Return where the rule leads, as far as this write brings that about."""
        is_new = self._is_new(rule)
        if rule.action:
            return [Way(subnet, None, "", "", 0) for subnet in _EVERYTHING.values() if is_new]
        shortest = -1 if rule.suppressed is None else rule.suppressed
        ways = self._traffic.declared if is_new else self.added
        in_table = [way for way in ways if way.table == rule.table]
        return [way for way in in_table if way.subnet.prefixlen > shortest]

    def _is_new(self, rule: Rule) -> bool:
        is_stated = rule in read_rules(self._policy.final_document)
        return is_stated and not any(rule in read_rules(state.document) for state in self._node.earlier)

    def _is_sent_to_main(self, part: Subnet, later: Rule) -> bool:
        now = self._tables.best(part)
        for rule in self._traffic.rules:
            if rule.fwmark or rule.iif:
                continue
            is_first = rule.outcome == MAIN_TABLE and rule.rank < later.rank
            if is_first and rule.source in (None, later.source) and _leads_to(rule, part, now):
                return True
        return False


def _has_wider(subnets: set[Subnet], subnet: Subnet) -> bool:
    return any(contains(other, subnet) for other in subnets - {subnet})


def _is_routed(host: Subnet) -> bool:
    """Return whether the routing tables decide the path to the host. They do not for a link-local IPv6 address."""
    return not (host.version == 6 and host.is_link_local)


def _leads_to(rule: Rule, part: Subnet, way: Way | None) -> bool:
    if way is None or (rule.suppressed is not None and way.subnet.prefixlen <= rule.suppressed):
        return False
    return rule.version in (None, part.version) and contains(rule.destination or part, part)


def _is_most_of(world: Subnet, subnets: Iterable[Subnet]) -> bool:
    """Return whether the subnets cover at least half of the address space."""
    parts: list[Any] = [part for subnet in subnets if (part := common_part(subnet, world))]
    covered: int = sum(part.num_addresses for part in ipaddress.collapse_addresses(parts))
    return 2 * covered >= world.num_addresses
