"""The input of one export, and its record of what the variables have expressed."""

from __future__ import annotations

from collections.abc import Collection

from ..._base.findings import Finding
from ..._nmstate.sections.base import uses_capture
from ..._objects.attachments import attachment_key
from ..._objects.cluster import Cluster
from ..._objects.network import identity_of
from ..._objects.resources import (
    ADDITIONAL_NETWORK,
    ADVERTISEMENT,
    ATTACHMENT,
    CUDN,
    GENERATED_BY_LABEL,
    PEERING,
    POLICY,
    UDN,
    VTEP,
    ApiKind,
    Resource,
)
from ..._objects.static_routes import holds_routes, routes_by_node
from .slices import slices_of

_KINDS = (POLICY, CUDN, UDN, PEERING, ADVERTISEMENT, VTEP, ATTACHMENT, ADDITIONAL_NETWORK)


class Export:
    def __init__(self, cluster: Cluster, owner: str, given_kinds: Collection[str]) -> None:
        """Objects of `given_kinds` have their manifests already."""
        self.cluster = cluster
        self.findings: list[Finding] = []
        self._owner = owner
        self._given_kinds = given_kinds
        policies = [policy for policy in self.candidates(POLICY) if not _has_capture(policy)]
        self.slices = [part for policy in policies for part in slices_of(policy, cluster)]
        self._expressed = {part.policy.path for part in self.slices}
        routed = list(filter(holds_routes, self.candidates(PEERING)))
        self.static_routes = routes_by_node(routed, cluster)
        self._expressed.update(configuration.path for configuration in routed)

    def candidates(self, kind: ApiKind) -> list[Resource]:
        """Ours, and those that no owner has."""
        return sorted(filter(self._is_candidate, self.cluster.all(kind)), key=lambda resource: resource.key)

    def express(self, resource: Resource) -> None:
        self._expressed.add(resource.path)

    def note(self, resource: Resource, what: str) -> None:
        """Something of the object that the variables cannot say."""
        self.findings.append(Finding("not-exported", f"{resource.title}: {what}"))

    def note_the_rest(self) -> None:
        for kind in _KINDS:
            for resource in self.cluster.all(kind):
                if resource.path not in self._expressed and not self._is_generated(resource):
                    self.note(resource, "the whole object")

    def _is_candidate(self, resource: Resource) -> bool:
        owner, kind, _name = identity_of(resource)
        return owner in ("", self._owner) and kind not in self._given_kinds and not self._is_generated(resource)

    def _is_generated(self, resource: Resource) -> bool:
        if resource.kind != ATTACHMENT:
            return GENERATED_BY_LABEL in resource.labels
        is_from_entry = resource.key in map(attachment_key, self.cluster.all(ADDITIONAL_NETWORK))
        return is_from_entry or resource.has_owner or resource.name in self.cluster.objects[CUDN]


def _has_capture(policy: Resource) -> bool:
    return bool(policy.spec.get("capture")) or uses_capture(policy.spec)
