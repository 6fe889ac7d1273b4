"""The VTEP, and whether OVN-Kubernetes has found each node's address in it."""

from __future__ import annotations

from dataclasses import replace

from ..._base.findings import Finding
from ..._objects.cluster import Cluster
from ..._objects.resources import NODE, VTEP
from ..._objects.stages import VTEPS
from ..blockers import Blocker, Persistence, Read
from .base import RUN_PREPARE, ObjectType


def vtep_blockers(name: str, cluster: Cluster) -> list[Blocker]:
    vtep = cluster.objects[VTEP].get(name)
    accepted = vtep.condition("Accepted") if vtep else {}
    if accepted.get("status") == "True":
        return address_blockers(name, cluster, Persistence.TRANSIENT)
    reason = f"{accepted.get('reason')}: {accepted.get('message')}" if accepted else "it has no status"
    # A node's address reaches OVN some time after the node has it.
    persistence = Persistence.TRANSIENT if accepted.get("reason") in (None, "AllocationFailed") else Persistence.SUSPECT
    finding = Finding("vtep-not-accepted", f"VTEP {name} is not accepted: {reason}")
    return [Blocker(f"VTEP {name}", finding, (Read(VTEP, name),), persistence)]


def address_blockers(vtep: str, cluster: Cluster, persistence: Persistence) -> list[Blocker]:
    """Return blockers for nodes with no VTEP address.

    A VTEP stays accepted when a node joins, so each node's annotation is the only proof.
    """
    bare = [node.name for node in cluster.nodes.values() if vtep and vtep not in node.vteps]
    bare = [name for name in bare if not cluster.is_skipped(name)]
    finding = Finding("vtep-address-missing", f"OVN-Kubernetes has found no address in VTEP {vtep} on the node")
    awaited = f"an address in VTEP {vtep}"
    return [Blocker(awaited, replace(finding, node=node), (Read(NODE, node),), persistence) for node in bare]


TYPE = ObjectType(
    api=VTEP,
    stage=VTEPS,
    noun="the VTEP",
    install_hint=f"Use OpenShift 4.22 or later, or start OVN-Kubernetes with EVPN enabled. {RUN_PREPARE}",
    missing_code="feature-missing",
    blockers=lambda subject, cluster: vtep_blockers(subject.resource.name, cluster),
)
