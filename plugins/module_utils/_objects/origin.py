"""Where an object came from, told without its network at hand."""

from __future__ import annotations

from .network import identity_of, label_value
from .resources import Resource


def is_compiled(resource: Resource) -> bool:
    """Whether a policy or an FRRConfiguration was built from variables. One given as it is has its network's name."""
    _owner, kind, network = identity_of(resource)
    return bool(kind) and network != label_value(resource.name)
