"""The UserDefinedNetwork, and whether OVN-Kubernetes has taken it up."""

from __future__ import annotations

from ..._base.findings import Finding
from ..._objects.cluster import Cluster
from ..._objects.cudns import is_primary
from ..._objects.observed import NETWORK_ID_ANNOTATION, generated_vrf
from ..._objects.resources import ATTACHMENT, UDN, Resource
from ..._objects.stages import NETWORKS
from ..blockers import Blocker, Persistence, Read, Subject
from ..policies import network_vrf_blockers
from .base import ObjectType
from .cudn import NETWORK_SEGMENTATION_HINT, creation_problem, setting_blockers


def _network_blockers(subject: Subject, cluster: Cluster) -> list[Blocker]:
    key = subject.resource.key

    def blocker(problem: str, persistence: Persistence = Persistence.TRANSIENT) -> list[Blocker]:
        fix = f"Run `oc describe userdefinednetwork -n {subject.resource.namespace} {subject.resource.name}`."
        finding = Finding("network-not-created", f"Network {key} {problem}", fix)
        return [Blocker(f"network {key}", finding, (Read(UDN, key), Read(ATTACHMENT, key)), persistence)]

    udn = cluster.objects[UDN].get(key)
    if udn is None:
        return blocker("does not exist", Persistence.SUSPECT)
    if problem := creation_problem(udn):
        return blocker(*problem)
    if ATTACHMENT in cluster.forbidden_kinds | cluster.unknown_kinds:
        return []
    # The condition names no generation, and stays True for a while after someone has deleted the attachment.
    attachment = cluster.objects[ATTACHMENT].get(key)
    if attachment is None or attachment.deleting or not attachment.has_owner:
        return blocker(f"has no generated {ATTACHMENT.name}")
    return setting_blockers(udn, cluster) or _vrf_blockers(udn, attachment, cluster)


def _vrf_blockers(udn: Resource, attachment: Resource, cluster: Cluster) -> list[Blocker]:
    """Wait for a primary network's VRF, whose name follows from an id that only the attachment shows.

    With dynamic allocation, a node has the VRF only while a pod there needs it.
    """
    network_id = attachment.annotations.get(NETWORK_ID_ANNOTATION)
    if not (network_id and is_primary(udn.spec)) or udn.condition("NodesSelected"):
        return []
    return network_vrf_blockers(generated_vrf(attachment), cluster)


TYPE = ObjectType(
    api=UDN,
    stage=NETWORKS,
    noun="network {key}",
    install_hint=NETWORK_SEGMENTATION_HINT,
    missing_code="feature-missing",
    blockers=_network_blockers,
)
