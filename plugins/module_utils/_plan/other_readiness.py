"""Whether a VTEP is accepted, and whether the network operator has generated a definition."""

from __future__ import annotations

from .._base.findings import Finding
from .._objects.attachments import attachment_key, config_of
from .._objects.cluster import Cluster
from .._objects.resources import ATTACHMENT, VTEP, Resource
from .blockers import Blocker, Persistence, Read

NOT_GENERATED = "definition-not-generated"


def vtep_blockers(name: str, cluster: Cluster) -> list[Blocker]:
    vtep = cluster.objects[VTEP].get(name)
    accepted = vtep.condition("Accepted") if vtep else {}
    if accepted.get("status") == "True":
        return []
    reason = f"{accepted.get('reason')}: {accepted.get('message')}" if accepted else "it has no status"
    # A node's address reaches OVN some time after the node has it.
    persistence = Persistence.TRANSIENT if accepted.get("reason") in (None, "AllocationFailed") else Persistence.SUSPECT
    finding = Finding("vtep-not-accepted", f"VTEP {name} is not accepted: {reason}")
    return [Blocker(f"VTEP {name}", finding, (Read(VTEP, name),), persistence)]


def definition_blockers(entry: Resource, cluster: Cluster) -> list[Blocker]:
    key = attachment_key(entry)
    definition = cluster.objects[ATTACHMENT].get(key)
    if definition and config_of(definition) == config_of(entry):
        return []
    finding = Finding(NOT_GENERATED, f"The network operator has not generated {key} from its entry yet")
    return [Blocker(f"the network operator to generate {key}", finding, (Read(ATTACHMENT, key),), Persistence.SUSPECT)]
