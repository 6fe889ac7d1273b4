"""The two kinds of health check: which would act on a rebooting node, and how a pause of ours is written on each."""

from __future__ import annotations

from collections.abc import Mapping

from ..._base.documents import Json, dicts_at
from ..._objects.resources import NODE_HEALTH_CHECK, PAUSE_PREFIX, Resource, selects
from .member import Member

_PAUSED = "cluster.x-k8s.io/paused"


def covers(check: Resource, member: Member, machine_labels: Mapping[str, str] | None) -> bool:
    """Return whether the health check covers the node.

    With no `machine_labels`, the Machine could not be read, so any selector may match it.
    """
    if not _reacts_to_unreachable_node(check):
        return False
    if check.kind == NODE_HEALTH_CHECK:
        return selects(check.spec.get("selector"), member.node.labels)
    if not member.machine.startswith(f"{check.namespace}/"):
        return False
    return machine_labels is None or selects(check.spec.get("selector"), machine_labels)


def _reacts_to_unreachable_node(check: Resource) -> bool:
    """Return whether the health check reacts to an unreachable node, which is not Ready and whose other conditions turn
    Unknown.
    """
    conditions = dicts_at(check.spec, "unhealthyConditions")
    return any(condition.get("type") == "Ready" or condition.get("status") == "Unknown" for condition in conditions)


def is_paused_for(check: Resource, node: str) -> bool:
    return PAUSE_PREFIX + node in _requests(check)


def pausing(check: Resource, node: str) -> Json | None:
    """Return the merge patch, if one is needed."""
    if is_paused_for(check, node) or _has_foreign_annotation(check):
        return None
    return _with_requests(check, [*_requests(check), PAUSE_PREFIX + node])


def resuming(check: Resource, node: str) -> Json | None:
    if not is_paused_for(check, node):
        return None
    return _with_requests(check, [request for request in _requests(check) if request != PAUSE_PREFIX + node])


def _requests(check: Resource) -> list[str]:
    """Return the check's pause requests.

    Only the presence of a MachineHealthCheck's annotation counts, so its value can store ours.
    """
    if check.kind == NODE_HEALTH_CHECK:
        return list(check.spec.get("pauseRequests") or [])
    return check.annotations[_PAUSED].split(",") if _PAUSED in check.annotations else []


def _has_foreign_annotation(check: Resource) -> bool:
    """Whoever set it will remove it whole, so nothing of ours can be added to it."""
    return check.kind != NODE_HEALTH_CHECK and not all(request.startswith(PAUSE_PREFIX) for request in _requests(check))


def _with_requests(check: Resource, requests: list[str]) -> Json:
    """Return the patch that sets the pause requests.

    Its resourceVersion makes it fail rather than lose a pause that was added since the read.
    """
    metadata = {"resourceVersion": check.version}
    if check.kind == NODE_HEALTH_CHECK:
        return {"metadata": metadata, "spec": {"pauseRequests": requests or None}}
    return {"metadata": {**metadata, "annotations": {_PAUSED: ",".join(requests) if requests else None}}}
