"""What policies cost the API server: every nmstate handler works through each, also for another node."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.resources import POLICY, Resource
from .changes import CREATE, KEEP, RETRY, Change, Plan

# Requests of one handler for one generation of a policy, with no conflict and no retry.
_TO_APPLY = 30
_TO_PASS_OVER = 6
_HEAVY = 50_000  # policies times handlers


class HandlerLoad(NamedTuple):
    handlers: int
    policies: int  # after the run, of any owner
    run_requests: int
    upgrade_requests: int  # when every handler restarts


def handler_load(plan: Plan, cluster: Cluster) -> HandlerLoad:
    handlers = {name for name, node in cluster.nodes.items() if node.state}

    def requests_for(policy: Resource) -> int:
        applying = len(handlers.intersection(cluster.targets(policy)))
        return applying * _TO_APPLY + (len(handlers) - applying) * _TO_PASS_OVER

    writes = [change for change in plan.of_kind(POLICY) if change.action != KEEP]
    applied = sum(requests_for(policy) for change in writes for policy in _generations(change))
    deleted = len(handlers) * sum(change.wanted is None for change in writes)
    policies = plan.outcome(POLICY, cluster)
    return HandlerLoad(len(handlers), len(policies), applied + deleted, sum(map(requests_for, policies)))


def _generations(change: Change) -> list[Resource]:
    """A write of labels alone makes none."""
    wanted, stored = change.wanted, change.stored
    is_same = wanted and stored and wanted.spec == stored.spec and change.action != RETRY and not change.removal
    return [] if is_same else list(filter(None, (change.removal, wanted)))


def check_handler_load(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    if not any(change.action == CREATE for change in plan.of_kind(POLICY)):
        return
    load = handler_load(plan, cluster)
    if load.policies * load.handlers >= _HEAVY:
        yield Finding(
            "handler-load-high",
            f"{load.policies:,} policies on {load.handlers:,} nmstate handlers cost the API server about "
            f"{load.run_requests:,} requests in this run, and {load.upgrade_requests:,} at every upgrade",
        )
