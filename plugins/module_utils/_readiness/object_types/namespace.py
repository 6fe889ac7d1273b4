"""The Namespace. One that is missing is created, and none is ever edited or deleted."""

from __future__ import annotations

from ..._objects.resources import NAMESPACE
from ..._objects.stages import NAMESPACES
from .base import ObjectType

TYPE = ObjectType(
    api=NAMESPACE,
    stage=NAMESPACES,
    noun="namespace {key}",
    is_custom_resource=False,
    is_watched=False,
    marks_network=False,
    is_ever_deleted=False,
)
