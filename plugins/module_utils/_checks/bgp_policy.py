"""BGP policy against what this cluster's release and this user can do."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.findings import Finding
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.cudns import subnets_of
from .._objects.resources import CUDN, NO_UPLINK_LABEL, PEERING, SECRET, VTEP, Resource
from .._objects.supplements import is_supplement
from .._plan.changes import Change, Plan


def check_bgp_policy(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    for network in plan.networks:
        if network.of_kind(SECRET) and SECRET in cluster.forbidden_kinds:
            message = (
                f"The password of {network.name} needs a Secret in {cluster.frr_namespace}, and the user may not list "
                "Secrets there"
            )
            fix = "Bind the ClusterRole day2net-bgp-passwords in that namespace, or give password_secret."
            yield Finding("missing-permission", message, fix)
    for change in plan.of_kind(PEERING):
        if change.wanted and _is_tenant_source(change):
            yield from _check_unnumbered(change, cluster)


def _is_tenant_source(change: Change) -> bool:
    peering = change.resource
    return not (change.network.handling.is_given or is_supplement(peering) or NO_UPLINK_LABEL in peering.labels)


def _check_unnumbered(change: Change, cluster: Cluster) -> Iterator[Finding]:
    """Yield what an unnumbered peer cannot do here.

    No schema shows whether OVN-Kubernetes passes `interface` on. The release that first did also brought the VTEP.
    """
    name = change.network.name
    wanted = change.resource
    if _interfaces(wanted) - _interfaces(change.stored) and VTEP in cluster.missing_kinds:
        message = f"{name} has an unnumbered peer, and the cluster seems too old for one because it has no VTEP API"
        yield Finding("unnumbered-not-supported", message)
    if not _has_only_unnumbered_ipv6(wanted):
        return
    if change.stored and _has_only_unnumbered_ipv6(change.stored):
        return
    for cudn in change.network.of_kind(CUDN):
        for subnet, _length in subnets_of(cudn):
            if subnet.version == 6:
                yield Finding("unnumbered-ipv4-only", f"Only an unnumbered peer would carry {subnet} of {name}")


def _interfaces(peering: Resource | None) -> set[str]:
    if peering is None:
        return set()
    return {neighbor["interface"] for _router, neighbor in frr.neighbors(peering.spec) if neighbor.get("interface")}


def _has_only_unnumbered_ipv6(peering: Resource) -> bool:
    addresses = (neighbor.get("address", "") for _router, neighbor in frr.neighbors(peering.spec))
    return bool(_interfaces(peering)) and not any(":" in address for address in addresses)
