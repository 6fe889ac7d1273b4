"""Whether a node that has the startup taint has every network that selects it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from .._base.findings import Finding
from .._checks.network_faults import network_faults
from .._checks.status import status
from .._objects.cluster import Cluster
from .._objects.network import Identity, Network, label_value
from .._objects.resources import POLICY, SECRET
from .._objects.scope import Scope
from .._objects.taints import Need
from .._plan.changes import Change, Plan
from .._plan.planner import make_plan
from .._readiness.startup_taint import prevents_policy
from .compiler import compile_networks
from .inventory import owned_networks
from .request import Request


class Wanted(NamedTuple):
    """All that is wanted of the cluster, by every owner."""

    # The first request that names a network says which nodes it selects. A later one has a form that is known to work,
    # and that will do for a node while an edit is unfinished.
    requests: Sequence[Request]
    unreadable: str = ""  # why there may be more


@dataclass
class Arrival:
    obstacle: str = ""  # why the taint must stay
    is_passed_over: bool = False  # some network does not select the node, and a label that is yet to come could


def judge_arrivals(
    names: Collection[str],
    wanted: Wanted,
    cluster: Cluster,
    accept: Collection[str],
    ignored: Collection[Identity] = (),
) -> dict[str, Arrival]:
    """Judge the nodes by every network, apart from those that are `ignored`."""
    view = replace(cluster, scope=Scope(aside=frozenset(cluster.nodes.keys() - set(names))), lost=[])
    forms = _forms(wanted.requests, view, ignored)
    unrecorded = [network for network in owned_networks(view) if network.identity not in {*forms, *ignored}]
    if unrecorded:
        forms.update({form.network.identity: [form] for form in _planned(unrecorded, view)})
    present = [own for own in forms.values() if not own[0].network.absent]
    arrivals = {}
    for name in names:
        obstacles = _obstacles(name, wanted, present, unrecorded, view, accept)
        is_passed_over = any(own[0].passes_over(name) for own in present)
        arrivals[name] = Arrival(next(obstacles, ""), is_passed_over)
    return arrivals


class _Form:
    """One form of a network, against the cluster."""

    def __init__(self, network: Network, changes: list[Change], faults: list[Finding], cluster: Cluster) -> None:
        self.network = network
        # What is yet to be removed takes nothing from a node. A session proves its password, which may be unreadable.
        self._changes = [change for change in changes if change.wanted and change.resource.kind != SECRET]
        self._faults = faults
        self._cluster = cluster
        self._nodes = {name for policy in network.of_kind(POLICY) for name in cluster.targets(policy)}

    def selects(self, name: str) -> bool:
        return name in self._nodes

    def passes_over(self, name: str) -> bool:
        return bool(self.network.of_kind(POLICY)) and not self.selects(name)

    def fault_on(self, name: str, accept: Collection[str]) -> str:
        if self.selects(name) and not self._cluster.nodes[name].is_reachable:
            return "the node's nmstate handler does not report"
        concerned = (name, "") if self.selects(name) else (name,)
        for finding in self._findings:
            is_fault = finding.blocks(accept) or finding.code == "policy-not-attempted"
            if is_fault and finding.node in concerned:
                return finding.code
        return ""

    @cached_property
    def _findings(self) -> Sequence[Finding]:
        cluster, network = self._cluster, self.network
        possible = tuple(change for change in self._changes if not _is_prevented(change, cluster))
        return status(Plan((network,), possible), cluster, (), {network.identity: self._faults}).findings


def _is_prevented(change: Change, cluster: Cluster) -> bool:
    return bool(change.nodes) and all(prevents_policy(change.resource, name, cluster) for name in change.nodes)


def _obstacles(
    name: str,
    wanted: Wanted,
    networks: list[list[_Form]],
    unrecorded: list[Network],
    cluster: Cluster,
    accept: Collection[str],
) -> Iterator[str]:
    if not cluster.nodes[name].ready:
        yield "the node is not Ready"
    if cluster.taint_keeps_off(Need.HANDLER, name):
        return  # no network can reach the node before the taint is off
    if wanted.unreadable:
        yield wanted.unreadable
    for network in unrecorded:
        nodes = {policy.node for policy in network.of_kind(POLICY) if policy.node}
        if nodes and name not in nodes:
            yield f"no revision of owner {network.owner} says whether {network.name} selects the node"
    for newest, *earlier in networks:
        if fault := _fault_of_every_form(name, newest, earlier, accept):
            yield f"{newest.network.name} of owner {newest.network.owner} is not ready there ({fault})"


def _fault_of_every_form(name: str, newest: _Form, earlier: list[_Form], accept: Collection[str]) -> str:
    fault = newest.fault_on(name, accept)
    alternatives = [form for form in earlier if form.selects(name) or not newest.selects(name)]
    return fault if fault and all(form.fault_on(name, accept) for form in alternatives) else ""


def _forms(requests: Sequence[Request], cluster: Cluster, ignored: Collection[Identity]) -> dict[Identity, list[_Form]]:
    forms: dict[Identity, list[_Form]] = {}
    for request in requests:
        if _named_by(request) <= set(ignored) and not _drops_stored(request, cluster):
            continue  # spares a large cluster the compilation
        networks, _findings = compile_networks(request, cluster)
        for form in _planned(networks, cluster):
            if not (form.network.only_on or form.network.identity in ignored):
                forms.setdefault(form.network.identity, []).append(form)
    return forms


def _named_by(request: Request) -> set[Identity]:
    return {
        (request.owner, definition.kind.label, label_value(entry.name))
        for definition in request.definitions
        for entry in definition.entries
    }


def _drops_stored(request: Request, cluster: Cluster) -> bool:
    dropped = {(request.owner, *name) for name in request.dropping}
    return bool(dropped) and not dropped.isdisjoint(cluster.by_network())


def _planned(networks: list[Network], cluster: Cluster) -> Iterator[_Form]:
    plan = make_plan(networks, cluster, adopt=False)
    faults = network_faults(plan, cluster)
    for network in networks:
        changes = [change for change in plan.changes if change.network.identity == network.identity]
        yield _Form(network, changes, faults.get(network.identity, []), cluster)
