"""The ClusterUserDefinedNetwork, and whether OVN-Kubernetes has taken it up."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._base.documents import dig
from ..._base.findings import Finding
from ..._base.names import NAME_LIMIT
from ..._objects.attachments import config_of
from ..._objects.cluster import Cluster
from ..._objects.cudns import is_primary, living_namespaces, namespaces_of, preconfigured_fields, vtep_of
from ..._objects.refused_namespaces import only_strays_are_refused, refused_namespaces
from ..._objects.resources import ATTACHMENT, CUDN, Resource
from ..._objects.stages import NETWORKS
from ..blockers import Blocker, Persistence, Read, Subject
from ..policies import network_vrf_blockers
from .base import ObjectType
from .vtep import address_blockers

NETWORK_SEGMENTATION_HINT = "Use OpenShift 4.18 or later, or start OVN-Kubernetes with --enable-network-segmentation."
_FIELD_NAMES = {"reservedSubnets": "reservedSubnets (fabric_ranges)"}


def _network_blockers(subject: Subject, cluster: Cluster) -> list[Blocker]:
    """Return the network's blockers.

    A tenant's uplinks wait for the VRF node by node; any other network is checked here.
    """
    name = subject.resource.name
    blockers = creation_blockers(name, cluster)
    if blockers and not only_strays_are_refused(subject.earlier, subject.network, cluster):
        return blockers
    cudn = cluster.objects[CUDN][name]
    blockers = setting_blockers(cudn, cluster) + address_blockers(vtep_of(cudn), cluster, Persistence.SUSPECT)
    if blockers or subject.network.has_uplinks:
        return blockers
    if subject.network.handling.awaits_transport and (blockers := _transport_blockers(cudn)):
        return blockers
    if not _has_vrf_on_every_node(cudn, cluster):
        return []
    return network_vrf_blockers(name, cluster)


def creation_blockers(name: str, cluster: Cluster) -> list[Blocker]:
    def blocker(problem: str, persistence: Persistence = Persistence.TRANSIENT) -> list[Blocker]:
        finding = Finding("network-not-created", f"Network {name} {problem}")
        return [Blocker(f"network {name}", finding, (Read(CUDN, name),), persistence)]

    cudn = cluster.objects[CUDN].get(name)
    if cudn is None:
        return blocker("does not exist", Persistence.SUSPECT)
    if problem := creation_problem(cudn):
        return blocker(*problem)
    missing = _unserved_namespaces(cudn, cluster)
    return blocker(f"has not reached the namespaces {', '.join(missing)}") if missing else []


def creation_problem(network: Resource) -> tuple[str, Persistence] | None:
    """Return what the conditions of a CUDN or a UDN hold against it."""
    for condition in map(network.condition, ("NetworkCreated", "NetworkAllocationSucceeded")):
        if condition.get("status") == "False":
            return f"reports {condition.get('reason')}: {condition.get('message')}", Persistence.SUSPECT
    if network.condition("NetworkCreated").get("status") != "True":
        return "has no NetworkCreated condition; is OVN-Kubernetes' cluster manager running?", Persistence.TRANSIENT
    return None


def _unserved_namespaces(cudn: Resource, cluster: Cluster) -> list[str]:
    """Return the namespaces that the network has not reached.

    The condition names no generation, but its message lists the namespaces served.
    """
    listed = re.search(r"\[([^\]]*)\]\W*$", cudn.condition("NetworkCreated").get("message") or "")
    if listed is None:
        return []
    served = set(re.findall(r"[a-z0-9][-a-z0-9]*", listed[1]))
    return sorted(living_namespaces(cudn, cluster) - served)


def setting_blockers(cudn: Resource, cluster: Cluster) -> list[Blocker]:
    """Return blockers for ignored settings.

    Only the generated attachments show which settings OVN-Kubernetes has used.
    """
    fields = preconfigured_fields(cudn)
    if not fields or ATTACHMENT in cluster.forbidden_kinds:
        return []
    living = living_namespaces(cudn, cluster)
    keys = [f"{name}/{cudn.name}" for name in sorted(living - refused_namespaces(cudn))]
    return [blocker for key in keys for blocker in _attachment_blockers(cudn.name, key, fields, cluster)]


def _attachment_blockers(network: str, key: str, fields: list[str], cluster: Cluster) -> Iterator[Blocker]:
    attachment, awaited, reads = cluster.objects[ATTACHMENT].get(key), f"attachment {key}", (Read(ATTACHMENT, key),)
    if attachment is None:
        yield Blocker(awaited, Finding("network-not-created", f"Network {network} has no attachment {key}"), reads)
    elif ignored := [field for field in fields if not dig(config_of(attachment), field)]:
        names = ", ".join(_FIELD_NAMES.get(field, field) for field in ignored)
        message = f"Network {network}: OVN-Kubernetes ignores {names}, so pods can be given those addresses"
        yield Blocker(awaited, Finding("network-setting-ignored", message), reads, Persistence.PERMANENT)


def _transport_blockers(cudn: Resource) -> list[Blocker]:
    transport = cudn.condition("TransportAccepted")
    if transport.get("status") == "True":
        return []
    reason = transport.get("message") or "it has no status"
    finding = Finding("network-not-created", f"The EVPN transport of {cudn.name} is not accepted: {reason}")
    return [Blocker(f"the EVPN transport of {cudn.name}", finding, (Read(CUDN, cudn.name),))]


def _has_vrf_on_every_node(cudn: Resource, cluster: Cluster) -> bool:
    """Under the network's own name. With dynamic allocation, a node has it only while a pod there needs it."""
    has_named_vrf = is_primary(cudn.spec.get("network")) and len(cudn.name) <= NAME_LIMIT and cudn.name != "default"
    return has_named_vrf and bool(namespaces_of(cudn, cluster)) and not cudn.condition("NodesSelected")


TYPE = ObjectType(
    api=CUDN,
    stage=NETWORKS,
    noun="the network",
    install_hint=NETWORK_SEGMENTATION_HINT,
    missing_code="feature-missing",
    blockers=_network_blockers,
)
