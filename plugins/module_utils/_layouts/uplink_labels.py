"""A tenant's shared policy selects on a node label of its own, which a node is given once its VRF is there.

The plan speaks only of policies. So labelling a node is planned as a policy for that node, which is never stored, and
the policy that cleans a node names the label that the node then loses.
"""

from __future__ import annotations

from dataclasses import replace

from .._base.documents import unknown_keys
from .._objects.cluster import Cluster
from .._objects.network import object_name
from .._objects.origin import is_compiled
from .._objects.resources import (
    HOSTNAME_LABEL,
    NODE_ANNOTATION,
    POLICY,
    UPLINK_LABEL_ANNOTATION,
    UPLINK_LABEL_PREFIX,
    Resource,
)

SET = "true"
_LABELLING_MARK = "@"  # stored in revisions, and hashed into approvals


def label_for(tenant: str, policy_name: str) -> str:
    return UPLINK_LABEL_PREFIX + object_name(tenant, unique_to=(policy_name,))


def selecting_label(policy: Resource | None) -> str:
    """Return the label that a shared uplink's policy selects on. Empty for any other policy."""
    if policy is None or policy.node or not is_compiled(policy):
        return ""
    selector = policy.spec.get("nodeSelector") or ()
    return next((key for key in selector if key.startswith(UPLINK_LABEL_PREFIX)), "")


def nodes_with(label: str, cluster: Cluster) -> list[str]:
    return cluster.matching({label: SET})


def labelling_policy(shared: Resource, node: str, hostname: str) -> Resource:
    """Return what labelling a node comes to, as a policy for that node alone."""
    return Resource(
        POLICY,
        f"{shared.name}{_LABELLING_MARK}{node}",
        {"nodeSelector": {HOSTNAME_LABEL: hostname}, "desiredState": shared.spec["desiredState"]},
        labels=shared.labels,
        annotations={NODE_ANNOTATION: node, UPLINK_LABEL_ANNOTATION: selecting_label(shared)},
        stored_in=shared.name,
    )


def is_labelling(policy: Resource) -> bool:
    return _LABELLING_MARK in policy.name


def changed_label(policy: Resource) -> str:
    """Return the label that the policy's node gets or loses with it, if any."""
    return policy.annotations.get(UPLINK_LABEL_ANNOTATION, "")


def label_to_remove(policy: Resource) -> str:
    return "" if is_labelling(policy) else changed_label(policy)


def removing_label(policy: Resource, label: str) -> Resource:
    """Return the policy such that its node loses `label` when it goes. With an empty one, the node loses none."""
    annotations = unknown_keys(policy.annotations, (UPLINK_LABEL_ANNOTATION,))
    if label:
        annotations[UPLINK_LABEL_ANNOTATION] = label
    return replace(policy, annotations=annotations)
