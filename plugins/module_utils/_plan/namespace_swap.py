"""OVN-Kubernetes drops a network's old namespaces before it adds the new, and with the last the VRF and its routes."""

from __future__ import annotations

from dataclasses import replace

from .._objects.cluster import Cluster
from .._objects.cudns import is_primary, namespaces_of, vtep_of
from .._objects.resources import ATTACHMENT, CUDN, NAMESPACE_NAME_LABEL, Resource
from .changes import Change


def with_both_namespaces(change: Change, cluster: Cluster) -> Resource | None:
    """The network to write first, if none of its attachments would outlast the edit. New namespaces must exist."""
    wanted, stored = change.wanted, change.stored
    if not (wanted and stored and wanted.kind == CUDN and _may_have_both(stored)):
        return None
    old, new = _selected(stored, cluster), _selected(wanted, cluster)
    has_lasting = any(f"{name}/{stored.name}" in cluster.objects[ATTACHMENT] for name in old & new)
    if has_lasting or not new or old <= new:
        return None
    by_name = {"key": NAMESPACE_NAME_LABEL, "operator": "In", "values": sorted(old | new)}
    return replace(wanted, spec={**wanted.spec, "namespaceSelector": {"matchExpressions": [by_name]}})


def _may_have_both(cudn: Resource) -> bool:
    """An EVPN network in two namespaces can cut off every other one, which is worse than a break in its own routes."""
    return is_primary(cudn.spec.get("network")) and not vtep_of(cudn)


def _selected(cudn: Resource, cluster: Cluster) -> set[str]:
    return {namespace.name for namespace in namespaces_of(cudn, cluster) if not namespace.deleting}
