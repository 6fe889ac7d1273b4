"""The load of policies on the API server. Every nmstate handler processes each policy, even one for another node."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from .._base.findings import Finding
from .._layouts.bundles import HOST_ROLE, UPLINK_ROLE
from .._layouts.handler_count import handler_count, is_heavy
from .._layouts.registry import layout_of
from .._objects.cluster import Cluster
from .._objects.network import identity_of
from .._objects.origin import is_compiled
from .._objects.resources import NODE, POLICY, Resource
from .._objects.route_tables import is_tenant_policy
from .._plan.changes import CREATE, DELETE, RETRY, UPDATE, Change, Plan
from .handler_costs import Handlers, Reach
from .steps import Schedule, Write

# Policies times handlers.
_OVERLOAD = 600_000  # a little over what per_node needs on 500 nodes


class HandlerLoad(NamedTuple):
    handlers: int
    policies: int  # after the run, of any owner
    run_requests: int
    upgrade_requests: int  # if all handlers restart at once


def handler_load(schedule: Schedule, cluster: Cluster) -> HandlerLoad:
    return _load(schedule.writes, schedule.plan, cluster)


def _load(writes: list[Write], plan: Plan, cluster: Cluster) -> HandlerLoad:
    handlers = _handlers(cluster)
    after = _reach(plan, cluster, _as_stored)
    policies_on = Counter(node for policy in after for node in policy.nodes)
    requests = 0
    generations = []
    for write in writes:
        request = write.request
        if request.kind == NODE:
            requests += handlers.at_label(policies_on[request.name], len(after))
        elif request.kind == POLICY and request.verb == DELETE:
            requests += len(handlers.names)
        elif write.makes_nodes_apply:
            generations.append(Reach.of(request.model, cluster.admitted(request.model)))
    requests += handlers.at_writes(generations)
    return HandlerLoad(len(handlers.names), len(after), requests, handlers.at_start(after))


def _handlers(cluster: Cluster) -> Handlers:
    return Handlers(name for name, node in cluster.nodes.items() if node.state)


def _keeps_its_spec(change: Change) -> bool:
    """Return whether only labels or annotations change, which makes no new generation."""
    if change.action == RETRY or change.wanted is None or change.stored is None:
        return False
    return change.wanted.spec == change.stored.spec


def _reach(plan: Plan, cluster: Cluster, object_of: Callable[[Resource], Hashable]) -> list[Reach]:
    """Return each object's nodes after the run. Policies for which `object_of` gives the same count as one object."""
    reach: dict[Hashable, Reach] = {}
    for policy in plan.outcome(POLICY, cluster):
        empty = Reach(set()) if policy.node else Reach.of(policy, ())
        reach.setdefault(object_of(policy), empty).nodes.update(cluster.targets(policy))
    return list(reach.values())


def _as_stored(policy: Resource) -> Hashable:
    return policy.object_key


def _as_bundled(policy: Resource) -> Hashable:
    if not (layout_of(policy).serves_one_node(policy) and is_compiled(policy)):
        return policy.object_key
    return (identity_of(policy)[0], policy.node, UPLINK_ROLE if is_tenant_policy(policy) else HOST_ROLE)


def _as_shared(policy: Resource) -> Hashable:
    return identity_of(policy) if is_compiled(policy) else policy.object_key


def _would_overload(before: int, after: int, written: int, cluster: Cluster) -> bool:
    """Return whether these counts of policies overload the handlers.

    An overloaded cluster may still shed policies, and take a new node or a small edit.
    """
    handlers = handler_count(cluster)
    if after * handlers < _OVERLOAD or after < before:
        return False
    return is_heavy(after - before, cluster) or written * handlers >= _OVERLOAD


def check_handler_load(schedule: Schedule, cluster: Cluster, may_refuse: bool) -> Iterator[Finding]:
    plan = schedule.plan
    writes = [change for change in plan.of_kind(POLICY) if _gives_a_new_spec(change)]
    if not writes:
        return
    whole = _with_deferred_nodes(plan, writes)
    before = _count(cluster.all(POLICY))
    after = _count(whole.outcome(POLICY, cluster))
    written = _count(change.resource for change in writes)
    if may_refuse and _would_overload(before, after, written, cluster):
        yield Finding("handlers-overloaded", _describe(schedule, whole, cluster))
    elif is_heavy(after, cluster) and any(change.action == CREATE for change in writes):
        yield Finding("handler-load-high", _describe(schedule, whole, cluster))


def check_rendered_load(policies: list[Resource], cluster: Cluster) -> Iterator[Finding]:
    """Refuse a render with too many policies. `cluster` holds the last render's, and a GitOps tool paces the writes."""
    before = _count(cluster.all(POLICY))
    after = _count(policies)
    if _would_overload(before, after, written=0, cluster=cluster):
        message = f"Each of {len(cluster.nodes):,} nmstate handlers would process {after:,} policies"
        yield Finding("handlers-overloaded", message)


def _gives_a_new_spec(change: Change) -> bool:
    if change.action not in (CREATE, UPDATE):
        return False
    return layout_of(change.resource).writes_policy and not _keeps_its_spec(change)


def _with_deferred_nodes(plan: Plan, writes: list[Change]) -> Plan:
    """Return the plan with the written networks on all their nodes. Later runs must finish what a limit begins."""
    begun = {change.network.identity for change in writes}
    deferred = [change for change in plan.deferred if change.network.identity in begun]
    return replace(plan, changes=(*plan.changes, *deferred))


def _count(policies: Iterable[Resource]) -> int:
    return len(set(map(_as_stored, policies)))


def _describe(schedule: Schedule, plan: Plan, cluster: Cluster) -> str:
    handlers = _handlers(cluster)
    load = _load(schedule.writes, plan, cluster)
    message = (
        f"{load.policies:,} policies on {load.handlers:,} nmstate handlers cost the API server about "
        f"{load.run_requests:,} requests in this run, and up to {load.upgrade_requests:,} at every upgrade"
    )
    for setting, object_of in (("day2net_layout: per_node", _as_bundled), ("shared on every network", _as_shared)):
        requests = handlers.at_start(_reach(plan, cluster, object_of))
        if requests < load.upgrade_requests:
            message += f"; {requests:,} with {setting}"
    return message
