"""Every check that can refuse a plan before its first write."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._base.documents import unknown_keys
from .._base.findings import Finding
from .._checks.advertisements import check_advertisements
from .._checks.applied_again import check_applied_again
from .._checks.bgp_policy import check_bgp_policy
from .._checks.bridge_mtu import check_bridge_mtus
from .._checks.dhcp import check_dhcp
from .._checks.egress_ips import check_egress_ips_readable
from .._checks.features import check_features, check_forwarding, check_gateway
from .._checks.impact import Impact
from .._checks.localnet_specs import check_localnet_namespaces
from .._checks.masquerade import check_masquerade
from .._checks.namespaces import check_namespaces
from .._checks.origins import check_rule_removals
from .._checks.overlaps import check_overlaps
from .._checks.peering import check_peering
from .._checks.pool_announcements import check_pool_announcements
from .._checks.secondary_links import check_other_networks, check_secondary_links
from .._checks.services import check_pools_in_use
from .._checks.sriov import check_sriov
from .._checks.tenant_mtu import check_other_tenant_mtus, check_tenant_mtus
from .._checks.tenants import check_attachments_readable, check_refused_namespaces, check_tenants
from .._checks.vteps import check_evpn, check_namespace_spans
from .._checks.workloads import check_workloads
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.compare import is_current
from .._objects.gitops import tracking_keys
from .._objects.network import identity_of
from .._objects.resources import ADDRESS_POOL, NAMESPACE, PEERING, POLICY, RECORD_ANNOTATIONS, SECRET, our_keys
from .._plan.changes import KEEP, UPDATE, Change, Plan
from .._plan.floating import check_floating
from .registry import KINDS
from .request import Request


def platform(request: Request, cluster: Cluster) -> Iterator[Finding]:
    """Removal needs nothing: what has no API has no objects either."""
    for definition in request.definitions:
        yield from check_features(definition.needs(), cluster)
        if definition.kind.handling.is_given:
            continue  # an advertisement is judged when it is written
        if definition.needs_local_gateway():
            yield from check_gateway(cluster)
        elif definition.needs_forwarding():
            yield from check_forwarding(cluster)
    yield from check_metallb(request, cluster)


def check_metallb(request: Request, cluster: Cluster) -> Iterator[Finding]:
    balancers = request.load_balancers()
    if balancers and ADDRESS_POOL in cluster.missing_kinds:
        yield from check_features((ADDRESS_POOL,), cluster)
        return
    sees_namespaces = NAMESPACE not in cluster.forbidden_kinds
    for name, balancer in balancers.items():
        namespace = balancer.namespace_for(name, cluster)
        fix = f"Install MetalLB. If it is installed, set load_balancer.namespace of {name} to its namespace."
        if not namespace:
            yield Finding("operator-missing", f"The namespace of MetalLB, for the pool of {name}, was not found", fix)
        elif sees_namespaces and namespace not in cluster.objects[NAMESPACE]:
            yield Finding("operator-missing", f"The namespace {namespace}, for the pool of {name}, does not exist", fix)


def prepared(request: Request, cluster: Cluster) -> Iterator[Finding]:
    yield from platform(request, cluster)
    yield from left_to_operator(request, cluster)


def left_to_operator(request: Request, cluster: Cluster) -> Iterator[Finding]:
    """Yield what is missing, and that prepare does not set unasked."""
    for definition in request.definitions:
        for spec in definition.specs():
            yield from definition.kind.check_prepared(spec, cluster)


def needs_ranges(plan: Plan) -> bool:
    return any(change.wanted and change.action != KEEP for change in plan.of_kind(POLICY))


def secrets_to_find(plan: Plan) -> set[str]:
    peerings = [change.wanted for change in plan.of_kind(PEERING) if change.wanted]
    made = {change.resource.name for change in plan.of_kind(SECRET)}
    return {name for peering in peerings for name in frr.secret_names(peering.spec)} - made


def preflight(impact: Impact) -> Iterator[Finding]:
    """Run every check of the plan. The workloads of `impact.search()` must have been read."""
    yield from _check_gitops(impact.plan)
    impact = _without_takeovers(impact)
    plan, cluster = impact.plan, impact.cluster
    yield from check_tenants(plan, cluster)
    yield from check_namespaces(impact.view)
    yield from check_workloads(impact)
    yield from check_pools_in_use(plan, cluster)
    yield from check_fit(impact)
    yield from check_secondary_links(impact)
    yield from check_localnet_namespaces(impact.view)
    yield from check_bridge_mtus(impact)
    yield from _check_written_policies(plan, cluster)
    yield from check_applied_again(plan, cluster)
    yield from check_floating(plan, cluster)
    yield from check_rule_removals(plan, cluster)
    yield from check_sriov(impact)
    yield from check_peering(plan, cluster)
    yield from check_advertisements(impact.view)
    yield from check_bgp_policy(plan, cluster)
    yield from check_evpn(plan, cluster)
    for kind in KINDS:
        yield from kind.preflight(plan, cluster)


def _check_written_policies(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    if any(change.action != KEEP for change in plan.of_kind(POLICY)):
        from .._checks.policies import check_policies

        yield from check_policies(plan, cluster)


def _without_takeovers(impact: Impact) -> Impact:
    """A manifest that is adopted as it is gets only labels. No operator acts on those, so it counts as unchanged."""
    kept = [replace(change, action=KEEP) for change in impact.plan.changes if _only_changes_owner(change)]
    return Impact(impact.plan.with_changes(kept), impact.cluster, impact.drains) if kept else impact


def _only_changes_owner(change: Change) -> bool:
    wanted, stored = change.wanted, change.stored
    if not (change.network.handling.is_given and change.action == UPDATE and wanted and stored):
        return False
    if change.unfinished or change.removal or identity_of(stored)[0]:
        return False
    # Any other label may be what an advertisement selects.
    given = replace(wanted, labels=unknown_keys(wanted.labels, our_keys(wanted.labels)))
    return is_current(replace(given, annotations=unknown_keys(given.annotations, RECORD_ANNOTATIONS)), stored)


def check_fit(impact: Impact, is_verifying: bool = False) -> Iterator[Finding]:
    """Faults that no status shows, so verify looks for them too."""
    plan, cluster = impact.plan, impact.cluster
    yield from check_tenant_mtus(impact, is_verifying)
    yield from check_overlaps(impact, is_verifying)
    yield from check_pool_announcements(plan, cluster, is_verifying)
    yield from check_masquerade(impact, is_verifying)
    yield from check_dhcp(plan, cluster, is_verifying)
    yield from check_namespace_spans(plan, cluster)
    yield from check_attachments_readable(plan, cluster)
    yield from check_egress_ips_readable(plan, cluster)
    yield from check_refused_namespaces(plan, is_verifying)


def check_others(impact: Impact) -> Iterator[Finding]:
    """Faults in the networks that the plan does not name, for verify with no variables."""
    yield from check_other_networks(impact.view)
    yield from check_other_tenant_mtus(impact)


def _check_gitops(plan: Plan) -> Iterator[Finding]:
    """Refuse objects that a GitOps tool tracks. The tool and the collection would keep undoing each other's writes."""
    for change in [*plan.changes, *plan.superseded]:
        stored = change.stored
        if stored is None or stored.kind == NAMESPACE:
            continue
        for key in tracking_keys(stored, change.wanted):
            message = f"A {stored.kind.name} of {change.network.name} is tracked by a GitOps tool ({key})"
            yield Finding("tracked-by-gitops", message, node=stored.node)
