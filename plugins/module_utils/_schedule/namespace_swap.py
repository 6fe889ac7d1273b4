"""OVN-Kubernetes drops a network's old namespaces before it adds the new, and with the last the VRF and its routes."""

from __future__ import annotations

from dataclasses import replace

from .._objects.cluster import Cluster
from .._objects.cudns import is_primary, living_namespaces, vtep_of
from .._objects.resources import ATTACHMENT, CUDN, NAMESPACE, NAMESPACE_NAME_LABEL, Resource, selects
from .._plan.changes import CREATE, Change, Plan


def with_both_namespaces(change: Change, plan: Plan, cluster: Cluster) -> Resource | None:
    """Return the network to write first, if none of its attachments would outlast the edit."""
    wanted, stored = change.wanted, change.stored
    if wanted is None or stored is None or wanted.kind != CUDN or not _may_have_both(stored):
        return None
    old = living_namespaces(stored, cluster)
    new = living_namespaces(wanted, cluster) | _selected_among_new(wanted, plan)
    has_lasting = any(f"{name}/{stored.name}" in cluster.objects[ATTACHMENT] for name in old & new)
    if has_lasting or not new or old <= new:
        return None
    by_name = {"key": NAMESPACE_NAME_LABEL, "operator": "In", "values": sorted(old | new)}
    return replace(wanted, spec={**wanted.spec, "namespaceSelector": {"matchExpressions": [by_name]}})


def _may_have_both(cudn: Resource) -> bool:
    """Return whether the network may be in its old and new namespaces at once.

    An EVPN network in two namespaces can cut off every other one, which is worse than a break in its own routes.
    """
    return is_primary(cudn.spec.get("network")) and not vtep_of(cudn)


def _selected_among_new(cudn: Resource, plan: Plan) -> set[str]:
    selector = cudn.spec.get("namespaceSelector")
    new = [change.resource for change in plan.of_kind(NAMESPACE) if change.action == CREATE]
    return {made.name for made in new if selects(selector, {**made.labels, NAMESPACE_NAME_LABEL: made.name})}
