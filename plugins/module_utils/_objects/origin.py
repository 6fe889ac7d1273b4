"""Tells where an object came from, without needing its network."""

from __future__ import annotations

from .network import identity_of, label_value
from .resources import Resource


def is_compiled(resource: Resource) -> bool:
    """Return whether a policy or an FRRConfiguration was built from variables.

    One given as it is has its network's name.
    """
    _owner, kind, network = identity_of(resource)
    return bool(kind) and network != label_value(resource.name)
