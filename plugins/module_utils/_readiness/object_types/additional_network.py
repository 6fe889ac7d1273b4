"""An entry in the network operator's additionalNetworks, from which it generates an attachment."""

from __future__ import annotations

from ..._base.findings import Finding
from ..._objects.attachments import attachment_key, config_of
from ..._objects.cluster import Cluster
from ..._objects.resources import ADDITIONAL_NETWORK, ATTACHMENT
from ..._objects.stages import ATTACHMENTS
from ..blockers import Blocker, Read, Subject
from .base import ObjectType


def _definition_blockers(subject: Subject, cluster: Cluster) -> list[Blocker]:
    entry = subject.resource
    key = attachment_key(entry)
    definition = cluster.objects[ATTACHMENT].get(key)
    if definition and config_of(definition) == config_of(entry):
        return []
    # The operator may take until its next resync, which comes every three minutes.
    finding = Finding("definition-not-generated", f"The network operator has not generated {key} from its entry yet")
    return [Blocker(f"the network operator to generate {key}", finding, (Read(ATTACHMENT, key),))]


TYPE = ObjectType(
    api=ADDITIONAL_NETWORK,
    stage=ATTACHMENTS,
    noun="attachment {key}",
    blockers=_definition_blockers,
    is_custom_resource=False,
    is_watched=False,
    awaits_finalizers=False,
)
