"""The order in which objects are written. Removal runs it backwards."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from . import resources as kinds
from .resources import ApiKind


class Mode(Enum):
    NODE_BATCHES = "policies, a few nodes at a time"
    OBJECTS = "written at once, and then awaited"
    PEERING = "configurations and advertisements, which constrain each other"


class Stage(NamedTuple):
    title: str
    mode: Mode
    sync_wave: int  # users have these numbers in Git


HOST_NETWORKS = Stage("Host networks", Mode.NODE_BATCHES, 1)
UNDERLAYS = Stage("Underlay", Mode.NODE_BATCHES, 1)
VTEPS = Stage("VTEP", Mode.OBJECTS, 2)
NAMESPACES = Stage("Namespaces and networks", Mode.OBJECTS, 3)
NETWORKS = Stage("Namespaces and networks", Mode.OBJECTS, 4)
UPLINKS = Stage("Uplinks", Mode.NODE_BATCHES, 5)
PEERINGS = Stage("Peering", Mode.PEERING, 6)
ADVERTISEMENTS = Stage("Advertising", Mode.PEERING, 7)
ATTACHMENTS = Stage("Pod VRFs", Mode.OBJECTS, 8)

STAGES = (HOST_NETWORKS, UNDERLAYS, VTEPS, NAMESPACES, NETWORKS, UPLINKS, PEERINGS, ADVERTISEMENTS, ATTACHMENTS)

# A kind of network names only the objects that it puts elsewhere.
USUAL_STAGES: Mapping[ApiKind, Stage] = {
    kinds.POLICY: HOST_NETWORKS,
    kinds.VTEP: VTEPS,
    kinds.NAMESPACE: NAMESPACES,
    kinds.CUDN: NETWORKS,
    kinds.PEERING: PEERINGS,
    kinds.ADVERTISEMENT: ADVERTISEMENTS,
    kinds.ATTACHMENT: ATTACHMENTS,
    kinds.ADDITIONAL_NETWORK: ATTACHMENTS,
}
