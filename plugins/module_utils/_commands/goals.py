"""What a run works toward: the variables, a revision, the healing of nodes, or the state before a failure."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from .._base.documents import Json
from .._base.findings import Finding
from .._checks.health import assess
from .._checks.scope import check_scope, check_spared
from .._networks import preflight
from .._networks.compiler import compile_networks
from .._networks.history import History, check_restorable, settled_networks
from .._networks.request import Request
from .._networks.way_back import earlier_networks
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.revisions import Revision
from .._objects.scope import Scope
from .._plan.changes import RETRY, Plan
from .._plan.healing import check_record_is_current
from .._plan.planner import make_plan
from .._plan.scoping import reach_of


class Goal:
    """By itself, the variables as they are given."""

    is_healing = False
    is_revert = False
    restores = 0  # the revision that it goes back to

    def __init__(self, request: Request, scope: Scope) -> None:
        self.request = request
        self.scope = scope
        self.findings: list[Finding] = []  # they outlast a plan

    def check_cluster(self, cluster: Cluster) -> list[Finding]:
        return [*preflight.platform(self.request, cluster), *check_scope(cluster.scope, cluster.nodes)]

    def compile(self, cluster: Cluster) -> tuple[list[Network], list[Finding]]:
        return compile_networks(self.request, cluster)

    def plan(self, networks: list[Network], cluster: Cluster) -> Plan:
        return make_plan(networks, cluster, self.request.adopt, self.request.forgotten(cluster))

    def narrow(self, plan: Plan, cluster: Cluster) -> None:
        """May leave further nodes out of `scope`, after which the plan is made again."""

    def check_plan(self, plan: Plan, cluster: Cluster) -> Iterator[Finding]:
        return check_spared(plan, cluster)

    def goes_on_after(self, errors: Sequence[Finding], changed_nodes: Iterable[str]) -> bool:
        return False


class Rollback(Goal):
    def __init__(self, request: Request, scope: Scope, target: Revision, history: History) -> None:
        super().__init__(request, scope)
        self.restores = target.number
        self._target = target
        self._history = history

    def check_plan(self, plan: Plan, cluster: Cluster) -> Iterator[Finding]:
        yield from super().check_plan(plan, cluster)
        yield from check_restorable(self._target, self._history, cluster, self.request.owner)


class Healing(Goal):
    is_healing = True

    def __init__(self, request: Request, scope: Scope, history: History, is_by_record: bool) -> None:
        super().__init__(request, scope)
        self._history = history
        self._is_by_record = is_by_record

    def plan(self, networks: list[Network], cluster: Cluster) -> Plan:
        if self._history:
            settled = {(self.request.owner, *name) for name in settled_networks(self.request, self._history)}
        else:
            settled = set(cluster.by_network())  # with no record, a network that was begun stands for a whole one
        return make_plan(networks, cluster, adopt=False, healing=settled)

    def check_plan(self, plan: Plan, cluster: Cluster) -> Iterator[Finding]:
        yield from super().check_plan(plan, cluster)
        if self._is_by_record:
            yield from check_record_is_current(plan)

    def narrow(self, plan: Plan, cluster: Cluster) -> None:
        """A node that no write can mend is not waited for. One at work is, unless others need the run."""
        served = _nodes_at_work(plan, cluster)
        accept = list(self.request.accept)
        faults = [*plan.findings, *assess(plan, cluster, accept).findings]
        sick = [each for each in faults if each.blocks(accept) and each.node in cluster.nodes.keys() - served]
        self.findings += [
            Finding("node-set-aside", f"{each.message} ({each.code})", node=each.node, detail=each.detail)
            for each in sick
        ]
        self.scope = self.scope.without([each.node for each in sick])

    def goes_on_after(self, errors: Sequence[Finding], changed_nodes: Iterable[str]) -> bool:
        """Not after a fault that is no one node's, nor once a write may have cut a node off."""
        nodes = {error.node for error in errors}
        silent = {error.node for error in errors if error.code == "node-not-ready"}
        if not nodes or "" in nodes or nodes <= self.scope.aside or silent.intersection(changed_nodes):
            return False
        self.findings += errors
        self.findings += [Finding("node-set-aside", "The node could not be healed", node=node) for node in nodes]
        self.scope = self.scope.without(nodes)
        return True


def _nodes_at_work(plan: Plan, cluster: Cluster) -> set[str]:
    busy = plan.writes() or [change for change in plan.changes if change.unfinished]
    reached = {node for change in plan.writes() for node in reach_of(change, cluster)}
    reachable = {node.name for node in cluster.nodes.values() if node.is_reachable}
    return {node for change in busy for node in change.nodes} | (reached & reachable)


class Revert(Goal):
    is_revert = True

    def __init__(self, request: Request, left_out: Iterable[str], way_back: list[Json]) -> None:
        super().__init__(request, Scope(aside=frozenset(left_out)))
        self._way_back = way_back

    def check_cluster(self, cluster: Cluster) -> list[Finding]:
        return []

    def compile(self, cluster: Cluster) -> tuple[list[Network], list[Finding]]:
        return earlier_networks(self._way_back, self.request.owner, cluster), []

    def plan(self, networks: list[Network], cluster: Cluster) -> Plan:
        return make_plan(networks, cluster, adopt=False)

    def narrow(self, plan: Plan, cluster: Cluster) -> None:
        """Neither a node that the run never changed, nor one that it has cut off, keeps the others from going back."""
        reached = {name for change in plan.writes() if change.action != RETRY for name in reach_of(change, cluster)}
        away = {name for name, node in cluster.nodes.items() if not node.is_reachable}
        self.scope = self.scope.without((cluster.nodes.keys() - reached) | away)

    def check_plan(self, plan: Plan, cluster: Cluster) -> Iterator[Finding]:
        for change in plan.deferred:
            message = f"The node is away, and keeps the change of {change.network.name}"
            yield from (Finding("not-put-back", message, node=name) for name in reach_of(change, cluster))
