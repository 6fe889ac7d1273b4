"""The Secret with a BGP peer's password. Only ours are listed, by their labels."""

from __future__ import annotations

from ..._objects.resources import SECRET
from ..._objects.stages import PASSWORDS
from .base import ObjectType

TYPE = ObjectType(
    api=SECRET,
    stage=PASSWORDS,
    noun="a peer's password",
    is_custom_resource=False,
    is_watched=False,
    marks_network=False,
    awaits_finalizers=False,
)
