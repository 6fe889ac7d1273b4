"""The RouteAdvertisements: whether its routes are advertised, and whether they are withdrawn."""

from __future__ import annotations

from ..._base.findings import Finding
from ..._objects.cluster import Cluster
from ..._objects.copies import generated_copies
from ..._objects.resources import ADVERTISEMENT, PEERING
from ..._objects.stages import ADVERTISEMENTS
from ..blockers import Blocker, Persistence, Read, Subject
from ..copies import copy_blockers
from .base import RUN_PREPARE, ObjectType


def _advertisement_blockers(subject: Subject, cluster: Cluster) -> list[Blocker]:
    wanted = subject.resource

    def blocker(reason: object, persistence: Persistence = Persistence.TRANSIENT) -> list[Blocker]:
        finding = Finding("advertisement-not-accepted", f"{wanted.title} is not accepted: {reason}")
        return [Blocker(wanted.title, finding, (Read(wanted.kind, wanted.key),), persistence)]

    stored = cluster.stored(wanted)
    accepted = stored.condition("Accepted") if stored else {}
    if not stored or not accepted or accepted.get("observedGeneration", stored.generation) != stored.generation:
        return blocker("it has no status for this generation")
    if accepted.get("status") == "True":
        return copy_blockers(subject.network, stored, cluster)
    reason = accepted.get("message")
    if accepted.get("reason") == "ConfigurationError" and "will wait for" not in str(reason):
        return blocker(reason, Persistence.SUSPECT)
    return blocker(reason)


def withdrawal_blockers(advertisement: str, cluster: Cluster) -> list[Blocker]:
    if not generated_copies(advertisement, cluster):
        return []
    finding = Finding("deletion-pending", f"The FRRConfigurations that OVN generated for {advertisement} still exist")
    return [Blocker(f"the routes of {advertisement} to be withdrawn", finding, (Read(PEERING),))]


TYPE = ObjectType(
    api=ADVERTISEMENT,
    stage=ADVERTISEMENTS,
    noun="the advertisement of its routes",
    install_hint=f"Start OVN-Kubernetes with --enable-route-advertisements. {RUN_PREPARE}",
    missing_code="feature-missing",
    blockers=_advertisement_blockers,
    awaits_finalizers=False,
)
