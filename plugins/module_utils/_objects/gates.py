"""A tenant's shared policy selects on a label of its own, its gate, which a node gets once its VRF is there."""

from __future__ import annotations

from collections.abc import Mapping

from .network import object_name
from .origin import is_compiled
from .resources import ADMISSION_MARK, GATE_ANNOTATION, HOSTNAME_LABEL, NODE_ANNOTATION, POLICY, Resource

OPEN = "true"
_PREFIX = "uplink.day2net.cluster/"


def gate_for(tenant: str, policy_name: str) -> str:
    return _PREFIX + object_name(tenant, unique_to=(policy_name,))


def gate_of(policy: Resource | None) -> str:
    """Empty for any other policy."""
    if policy is None or policy.node or not is_compiled(policy):
        return ""
    return next((key for key in policy.spec.get("nodeSelector") or () if key.startswith(_PREFIX)), "")


def without_gates(labels: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in labels.items() if not key.startswith(_PREFIX)}


def admission(policy: Resource, node: str, hostname: str) -> Resource:
    """What labelling a node comes to, as a policy for that node alone. It is planned and checked, and never stored."""
    return Resource(
        POLICY,
        f"{policy.name}{ADMISSION_MARK}{node}",
        {"nodeSelector": {HOSTNAME_LABEL: hostname}, "desiredState": policy.spec["desiredState"]},
        labels=policy.labels,
        annotations={NODE_ANNOTATION: node, GATE_ANNOTATION: gate_of(policy)},
    )
