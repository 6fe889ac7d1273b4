"""What policies cost the API server: every nmstate handler works through each, also for another node."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from .._base.findings import Finding
from .._layouts.bundles import HOST_ROLE, UPLINK_ROLE
from .._layouts.handler_count import handler_count, is_heavy
from .._layouts.uplink_labels import changed_label, is_labelling
from .._objects.cluster import Cluster
from .._objects.network import identity_of
from .._objects.origin import is_compiled
from .._objects.resources import POLICY, Resource
from .._objects.route_tables import is_tenant_policy
from .bundling import turns
from .changes import CREATE, KEEP, RETRY, UPDATE, Change, Plan

# Requests of one handler for one generation of a policy, with no conflict and no retry.
_TO_APPLY = 30
_TO_PASS_OVER = 6
# Policies times handlers.
_OVERLOAD = 600_000  # a little over what per_node needs on 500 nodes

_Reach = dict[Hashable, set[str]]  # each policy's nodes


class HandlerLoad(NamedTuple):
    handlers: int
    policies: int  # after the run, of any owner
    run_requests: int
    upgrade_requests: int  # when every handler restarts


class _Handlers:
    def __init__(self, cluster: Cluster) -> None:
        self.names = {name for name, node in cluster.nodes.items() if node.state}

    def requests_for(self, nodes: Iterable[str]) -> int:
        """For one generation of a policy with these nodes."""
        applying = len(self.names.intersection(nodes))
        return applying * _TO_APPLY + (len(self.names) - applying) * _TO_PASS_OVER

    def requests_at_start(self, reach: _Reach) -> int:
        return sum(map(self.requests_for, reach.values()))


def handler_load(plan: Plan, cluster: Cluster) -> HandlerLoad:
    handlers, after = _Handlers(cluster), _reach(plan, cluster, _as_stored)
    writes = [change for change in plan.of_kind(POLICY) if change.action != KEEP]
    policy_writes = [change for change in writes if not is_labelling(change.resource)]
    written = sum(
        _generations(turn, after) * handlers.requests_for(cluster.admitted(turn[0].resource))
        for turn in _turns(policy_writes)
    )
    deleted = {change.resource.object_key for change in policy_writes if change.stored and _exists(change)} - set(after)
    requests = written + len(handlers.names) * len(deleted) + _requests_for_labels(writes, after)
    return HandlerLoad(len(handlers.names), len(after), requests, handlers.requests_at_start(after))


def _exists(change: Change) -> bool:
    """A node's slice of a shared policy becomes an object only for a removal."""
    return bool(change.removal or change.resource.uid)


def _turns(writes: list[Change]) -> list[list[Change]]:
    queues: dict[object, list[Change]] = defaultdict(list)
    for change in sorted(writes, key=lambda change: change.wanted is not None):
        queues[change.stage, change.resource.object_key].append(change)
    return [turn for queue in queues.values() for turn in turns(queue)]


def _generations(turn: list[Change], after: _Reach) -> int:
    has_removal = any(change.removal for change in turn)
    is_final_new = has_removal or not all(map(_keeps_its_spec, turn))
    return has_removal + (is_final_new and turn[0].resource.object_key in after)


def _keeps_its_spec(change: Change) -> bool:
    """A write of labels alone makes no generation."""
    wanted, stored = change.wanted, change.stored
    return bool(wanted and stored and wanted.spec == stored.spec and change.action != RETRY)


def _requests_for_labels(writes: list[Change], after: _Reach) -> int:
    """A handler works through every policy when its node's labels change."""
    patches = {
        (change.resource.node, is_labelling(change.resource)) for change in writes if changed_label(change.resource)
    }
    own = Counter(node for nodes in after.values() for node in nodes) if patches else Counter[str]()
    return sum(own[node] * _TO_APPLY + (len(after) - own[node]) * _TO_PASS_OVER for node, _is_admission in patches)


def _reach(plan: Plan, cluster: Cluster, object_of: Callable[[Resource], Hashable]) -> _Reach:
    """After the run, with the policies for which `object_of` gives the same counted as one."""
    reach: _Reach = defaultdict(set)
    for policy in plan.outcome(POLICY, cluster):
        reach[object_of(policy)].update(cluster.targets(policy))
    return dict(reach)


def _as_stored(policy: Resource) -> Hashable:
    return policy.object_key


def _as_bundled(policy: Resource) -> Hashable:
    if is_labelling(policy) or not (policy.node and is_compiled(policy)):
        return policy.object_key
    return (identity_of(policy)[0], policy.node, UPLINK_ROLE if is_tenant_policy(policy) else HOST_ROLE)


def _as_shared(policy: Resource) -> Hashable:
    return identity_of(policy) if is_compiled(policy) else policy.object_key


def _would_overload(before: int, after: int, written: int, cluster: Cluster) -> bool:
    """Takes counts of policies. An overloaded cluster may still shed policies, and take a new node or a small edit."""
    handlers = handler_count(cluster)
    if after * handlers < _OVERLOAD or after < before:
        return False
    return is_heavy(after - before, cluster) or written * handlers >= _OVERLOAD


def check_handler_load(plan: Plan, cluster: Cluster, may_refuse: bool) -> Iterator[Finding]:
    writes = [change for change in plan.of_kind(POLICY) if _gives_a_new_spec(change)]
    if not writes:
        return
    whole = _with_held_nodes(plan, writes)
    before, after = _count(cluster.all(POLICY)), _count(whole.outcome(POLICY, cluster))
    written = _count(change.resource for change in writes)
    if may_refuse and _would_overload(before, after, written, cluster):
        yield Finding("handlers-overloaded", _describe(whole, cluster))
    elif is_heavy(after, cluster) and any(change.action == CREATE for change in writes):
        yield Finding("handler-load-high", _describe(whole, cluster))


def check_rendered_load(policies: list[Resource], cluster: Cluster) -> Iterator[Finding]:
    """`cluster` holds the last render's policies. Only their number is judged, as a GitOps tool paces the writes."""
    before, after = _count(cluster.all(POLICY)), _count(policies)
    if _would_overload(before, after, written=0, cluster=cluster):
        message = f"Each of {len(cluster.nodes):,} nmstate handlers would work through {after:,} policies"
        yield Finding("handlers-overloaded", message)


def _gives_a_new_spec(change: Change) -> bool:
    return change.action in (CREATE, UPDATE) and not (is_labelling(change.resource) or _keeps_its_spec(change))


def _with_held_nodes(plan: Plan, writes: list[Change]) -> Plan:
    """A run with a limit begins what later runs must finish, so its networks are judged on all their nodes."""
    begun = {change.network.identity for change in writes}
    held = [change for change in plan.held if change.network.identity in begun]
    return replace(plan, changes=[*plan.changes, *held])


def _count(policies: Iterable[Resource]) -> int:
    return len(set(map(_as_stored, policies)))


def _describe(plan: Plan, cluster: Cluster) -> str:
    handlers, load = _Handlers(cluster), handler_load(plan, cluster)
    message = (
        f"{load.policies:,} policies on {load.handlers:,} nmstate handlers cost the API server about "
        f"{load.run_requests:,} requests for this change, and {load.upgrade_requests:,} at every upgrade"
    )
    for setting, object_of in (("day2net_layout: per_node", _as_bundled), ("shared on every network", _as_shared)):
        requests = handlers.requests_at_start(_reach(plan, cluster, object_of))
        if requests < load.upgrade_requests:
            message += f"; {requests:,} with {setting}"
    return message
