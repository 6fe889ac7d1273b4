"""The NodeNetworkConfigurationPolicy. It is judged node by node, in _readiness/policies.py."""

from __future__ import annotations

from ..._objects.resources import POLICY
from ..._objects.stages import HOST_NETWORKS
from .base import ObjectType

TYPE = ObjectType(
    api=POLICY,
    stage=HOST_NETWORKS,
    install_hint="Install kubernetes-nmstate, and create its NMState object.",
    is_watched=False,  # every handler writes the status of every policy, which would be millions of events
)
