"""Which cables a run holds against LLDP, and which of their faults it answers for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from .._base.findings import Finding
from .._base.names import join_names
from .._nmstate.link import Link
from .._nmstate.lldp import SwitchPort
from .._nmstate.naming import resolved
from .._nmstate.state import NetState
from .._objects.nodes import Node
from .._objects.observed import ObservedNetwork
from .._objects.resources import POLICY
from .._schema.bonds import LACP
from .._topology.declared import Switches
from .._topology.model import Nic, Trunk, Use
from .._topology.trunks import trunks_of
from .impact import Impact
from .switch_ports import Cable, check_bond


def check_cabling(impact: Impact, switches: Switches, only_restores: bool) -> Iterator[Finding]:
    """Refuse a write that adds to a fault. LLDP can be stale or wrong, so it never keeps a node from what it had."""
    for finding in _Cabling(impact, switches, judges_others=False).check():
        yield replace(finding, predates_run=True) if only_restores else finding


def verify_cabling(impact: Impact, switches: Switches, judges_others: bool) -> Iterator[Finding]:
    """With `judges_others`, also report on the interfaces and networks that the plan does not name."""
    return map(Finding.as_verified, _Cabling(impact, switches, judges_others).check())


def check_primary_bond(
    node: Node, bond: Link, networks: Iterable[ObservedNetwork], switches: Switches
) -> Iterator[Finding]:
    """Each port must carry all that br-ex's link does. The trial would not show a port that is only a standby."""
    if node.state is None:
        return
    ports, before = _switch_ports(node.state), trunks_of(node, node.state, networks)
    uses = [use for trunk in before if trunk.is_primary for use in trunk.uses]
    names = bond.ports or ()
    for name in filter(ports.__contains__, names):
        yield from Cable(node.name, name, ports[name], uses, _uses_on(name, before)).check(switches)
    nics = tuple(Nic(name, ports[name].switch, ports[name].port) if name in ports else Nic(name) for name in names)
    yield from check_bond(node.name, Trunk(bond.name, nics, lacp=bond.mode == LACP), before, ports, switches)


class _Cabling:
    def __init__(self, impact: Impact, switches: Switches, judges_others: bool) -> None:
        self._impact, self._switches, self._judges_others = impact, switches, judges_others
        self._nodes = impact.cluster.nodes

    def check(self) -> Iterator[Finding]:
        for node in self._nodes.values():
            # The last report of a node that is down may be of any age.
            if node.state and node.ready and (self._switches or _switch_ports(node.state)):
                yield from self._check_node(node, node.state)

    def _check_node(self, node: Node, current: NetState) -> Iterator[Finding]:
        impact, ports = self._impact, _switch_ports(current)
        declared = list(self._declared_links(node.name, current))
        owners = {link.name: network for network, link in declared}
        after = before = self._trunks(node, impact.outcomes.get(node.name, current), impact.view.planned, owners)
        if ports and (node.name in impact.outcomes or impact.view.written):
            before = self._trunks(node, current, impact.view.stored, owners)
        bonds = {link.name for _network, link in declared if link.ports}
        for trunk in after:
            yield from self._check_cables(node.name, trunk, before, ports)
            if self._switches or trunk.name in bonds:
                yield from check_bond(node.name, trunk, before, ports, self._switches)
        if self._switches:
            yield from _check_silence(node.name, current, self._nics_in_use(after), [link for _name, link in declared])

    def _nics_in_use(self, trunks: Iterable[Trunk]) -> list[str]:
        return [nic.name for trunk in trunks if any(map(self._is_named, trunk.uses)) for nic in trunk.nics]

    def _check_cables(
        self, node: str, trunk: Trunk, before: Sequence[Trunk], ports: Mapping[str, SwitchPort]
    ) -> Iterator[Finding]:
        for nic in (nic.name for nic in trunk.nics if nic.name in ports):
            earlier = _uses_on(nic, before)
            # A NIC that a removal releases gets its own settings back, which is no new use.
            changed = {use for use in set(trunk.uses).difference(earlier) if use.interface != nic}
            uses = [use for use in trunk.uses if self._judges_others or use in changed or self._is_named(use)]
            yield from Cable(node, nic, ports[nic], uses, earlier).check(self._switches)

    def _is_named(self, use: Use) -> bool:
        return use.network in self._named if use.is_workload else bool(use.network)

    def _declared_links(self, node: str, current: NetState) -> Iterator[tuple[str, Link]]:
        for network, state in self._policies[node]:
            yield from ((network, link) for link in resolved(state, current).links() if not link.absent)

    def _trunks(
        self, node: Node, state: NetState, networks: Iterable[ObservedNetwork], owners: Mapping[str, str]
    ) -> list[Trunk]:
        if node.repels_pods:
            networks = filter(self._is_for_tainted_nodes, networks)
        return [_with_own_use(trunk, owners) for trunk in trunks_of(node, state, networks, owners)]

    def _is_for_tainted_nodes(self, network: ObservedNetwork) -> bool:
        """A network with no selector is, only if no other node has its link."""
        if network.placement.node_selector:
            return True
        graphs = filter(None, (self._impact.after(node) for node in self._nodes.values() if not node.repels_pods))
        return not any(graph.link_of(anchor) for graph in graphs for anchor in network.anchors)

    @cached_property
    def _named(self) -> set[str]:
        return {network.title for network in self._impact.view.named}

    @cached_property
    def _policies(self) -> dict[str, list[tuple[str, NetState]]]:
        """By node, what each wanted policy declares, after its network's name."""
        policies: dict[str, list[tuple[str, NetState]]] = defaultdict(list)
        for change in self._impact.plan.of_kind(POLICY):
            if change.wanted:
                state = change.wanted_state
                for name in self._impact.cluster.targets(change.wanted):
                    policies[name].append((change.network.name, state))
        return policies


def _with_own_use(trunk: Trunk, owners: Mapping[str, str]) -> Trunk:
    """A declared NIC or bond needs its port and its MTU even while nothing is on it."""
    if trunk.name not in owners:
        return trunk
    return replace(trunk, uses=(*trunk.uses, Use(owners[trunk.name], trunk.name, untagged=True, mtu=trunk.mtu)))


def _check_silence(node: str, current: NetState, used: Iterable[str], declared: Iterable[Link]) -> Iterator[Finding]:
    starting = {link.name for link in declared if link.listens_to_lldp}  # the plan turns LLDP on for these
    silent = [link for link in map(current.interfaces.get, used) if link and not link.switch_port]
    off = [link.name for link in silent if not link.listens_to_lldp and link.name not in starting]
    unanswered = [link.name for link in silent if link.listens_to_lldp]
    message = "The cables of NICs that report no switch by LLDP are not checked"
    for names, cause in ((off, "LLDP is off on"), (unanswered, "LLDP is on, and shows no single switch, on")):
        if names:
            yield Finding("lldp-not-reported", message, node=node, detail=f"{cause} {join_names(names)}")


def _switch_ports(state: NetState) -> dict[str, SwitchPort]:
    return {link.name: link.switch_port for link in state.interfaces.values() if link.switch_port}


def _uses_on(nic: str, trunks: Iterable[Trunk]) -> list[Use]:
    return [use for trunk in trunks if any(own.name == nic for own in trunk.nics) for use in trunk.uses]
