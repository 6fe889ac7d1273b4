"""The NetworkAttachmentDefinition. It has no status."""

from __future__ import annotations

from ..._objects.resources import ATTACHMENT
from ..._objects.stages import ATTACHMENTS
from .base import ObjectType

TYPE = ObjectType(
    api=ATTACHMENT,
    stage=ATTACHMENTS,
    noun="attachment {key}",
    install_hint="Install Multus.",
    awaits_finalizers=False,
)
