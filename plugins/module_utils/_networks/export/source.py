"""The input of one export, and its record of what the variables have expressed."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from ..._base.findings import Finding
from ..._nmstate.sections.base import uses_capture
from ..._objects.attachments import attachment_key
from ..._objects.cluster import Cluster
from ..._objects.gitops import tracking_keys
from ..._objects.network import identity_of
from ..._objects.resources import (
    ADDITIONAL_NETWORK,
    ADDRESS_POOL,
    ADVERTISEMENT,
    ATTACHMENT,
    CUDN,
    EGRESS_IP,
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

_KINDS = (POLICY, CUDN, UDN, PEERING, ADVERTISEMENT, VTEP, ATTACHMENT, ADDITIONAL_NETWORK, EGRESS_IP, ADDRESS_POOL)


class Export:
    def __init__(self, cluster: Cluster, owner: str, given_kinds: Collection[str], withheld: Mapping[str, str]) -> None:
        """Objects of `given_kinds` were manifests, and stay so. So do those in `withheld`, for the reason given."""
        self.cluster = cluster
        self.findings: list[Finding] = []
        self._owner = owner
        self._given_kinds = given_kinds
        self._withheld = withheld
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

    def is_expressed(self, resource: Resource) -> bool:
        return resource.path in self._expressed

    def note(self, resource: Resource, what: str) -> None:
        """Something of the object that the variables cannot say."""
        self.findings.append(Finding("not-exported", f"{resource.title}: {what}"))

    def adopted(self) -> list[Resource]:
        """Return the expressed objects that have no owner."""
        stored = [resource for kind in _KINDS for resource in self.candidates(kind)]
        return [resource for resource in stored if self.is_expressed(resource) and not identity_of(resource)[0]]

    def take_whole(self, kind: ApiKind) -> list[Resource]:
        """Return the objects that were given as manifests, and those with no owner that no variable has taken."""
        taken = []
        for resource in sorted(self.cluster.all(kind), key=lambda resource: resource.key):
            if self.is_expressed(resource) or not self._is_for_us(resource):
                continue
            owner, network_kind, _name = identity_of(resource)
            if not owner:
                reason = self._withheld.get(resource.path, "no variable describes it")
                self.findings.append(Finding("exported-whole", f"{resource.title}: {reason}"))
            if not owner or network_kind in self._given_kinds:
                self.express(resource)
                taken.append(resource)
        return taken

    def note_the_rest(self) -> None:
        forbidden = self.cluster.forbidden_kinds - self.cluster.unknown_kinds  # a snapshot reports what it lacks
        for kind in (kind for kind in _KINDS if kind in forbidden):
            message = f"Every {kind.name}: you may not list them"
            self.findings.append(Finding("not-exported", message, f"Get the permission to list {kind.plural}."))
        for resource in (resource for kind in _KINDS for resource in self.cluster.all(kind)):
            if not self.is_expressed(resource):
                self._note_left_out(resource)
            elif keys := tracking_keys(resource):
                message = f"{resource.title} is tracked by a GitOps tool ({keys[0]}), so a run will not adopt it"
                self.findings.append(Finding("tracked-by-gitops", message, predates_run=True))

    def _note_left_out(self, resource: Resource) -> None:
        if self._is_generated(resource):
            return
        owner = identity_of(resource)[0]
        if owner in ("", self._owner):
            self.note(resource, "the whole object")
        else:
            message = f"{resource.title}: it belongs to owner {owner}"
            self.findings.append(Finding("not-exported", message, f"Export it with day2net_owner={owner}."))

    def _is_candidate(self, resource: Resource) -> bool:
        is_whole = identity_of(resource)[1] in self._given_kinds or resource.path in self._withheld
        return self._is_for_us(resource) and not is_whole

    def _is_for_us(self, resource: Resource) -> bool:
        return identity_of(resource)[0] in ("", self._owner) and not self._is_generated(resource)

    def _is_generated(self, resource: Resource) -> bool:
        """Return whether an operator keeps the object, and would undo an edit."""
        if resource.kind == ATTACHMENT:
            is_from_entry = resource.key in map(attachment_key, self.cluster.all(ADDITIONAL_NETWORK))
            return is_from_entry or resource.has_owner or resource.name in self.cluster.objects[CUDN]
        # MetalLB marks its FRRConfigurations by their names alone.
        is_metallbs = resource.kind == PEERING and resource.name.partition("metallb-")[2] in self.cluster.nodes
        is_controlled = resource.has_owner and not identity_of(resource)[0]
        return GENERATED_BY_LABEL in resource.labels or is_metallbs or is_controlled


def _has_capture(policy: Resource) -> bool:
    return bool(policy.spec.get("capture")) or uses_capture(policy.spec)
