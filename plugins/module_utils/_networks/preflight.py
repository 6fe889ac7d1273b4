"""Every check that can refuse a plan before its first write."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.documents import Json
from .._base.findings import Finding
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.resources import NAMESPACE, PEERING
from .._plan.changes import Plan
from .._plan.checks.attachments import check_attachments, withdrawn_attachments
from .._plan.checks.features import check_features
from .._plan.checks.peering import check_peering
from .._plan.checks.policies import check_policies
from .._plan.checks.tenants import check_tenants, departures
from .._plan.checks.vteps import check_evpn
from .registry import entries_of

_GITOPS_MARKS = (
    "argocd.argoproj.io/tracking-id",
    "argocd.argoproj.io/instance",
    "app.kubernetes.io/instance",  # Argo CD's default before 3.0
    "kustomize.toolkit.fluxcd.io/name",
    "helm.toolkit.fluxcd.io/name",
)


def platform(params: Json, cluster: Cluster) -> Iterator[Finding]:
    """Removal needs nothing: what has no API has no objects either."""
    features = {entry.feature.kind: entry.feature for entry in entries_of(params) if not entry.absent}
    for feature in features.values():
        yield from check_features(feature.needs, cluster)


def namespaces_to_leave(plan: Plan, cluster: Cluster) -> set[str]:
    """An empty name means all: a pod can use an attachment of any namespace."""
    return {""} if withdrawn_attachments(plan) else {namespace.name for _, namespace in departures(plan, cluster)}


def secrets_to_find(plan: Plan) -> set[str]:
    return {name for change in plan.of_kind(PEERING) if change.wanted for name in frr.secret_names(change.wanted.spec)}


def preflight(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    yield from _check_gitops(plan)
    yield from check_tenants(plan, cluster)
    yield from check_policies(plan, cluster)
    yield from check_peering(plan, cluster)
    yield from check_evpn(plan, cluster)
    yield from check_attachments(plan, cluster)


def _check_gitops(plan: Plan) -> Iterator[Finding]:
    """The tool would undo each of our writes, and we its own."""
    for change in [*plan.changes, *plan.superseded]:
        stored = change.stored
        if stored and stored.kind != NAMESPACE:
            given = {**change.wanted.labels, **change.wanted.annotations} if change.wanted else {}
            for mark in (each for each in _GITOPS_MARKS if each in {*stored.labels, *stored.annotations} - set(given)):
                message = f"A {stored.kind.name} of {change.network.name} is tracked by a GitOps tool ({mark})"
                yield Finding("tracked-by-gitops", message, node=stored.node)
