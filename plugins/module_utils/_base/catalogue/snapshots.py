"""Finding codes: snapshots, and what the next reboot would change."""

from __future__ import annotations

from .code import ERROR, WARNING, Code

CODES = {
    "snapshot-unusable": Code(
        ERROR,
        "The folder is no snapshot, or the run cannot work on one.",
        "Name a folder that the playbook snapshot, must-gather or oc adm inspect has written, with the Nodes in it.",
    ),
    "snapshot-file-unreadable": Code(
        WARNING, "A file of a snapshot is damaged or foreign. The rest is read.", "Copy or gather it again."
    ),
    "snapshot-incomplete": Code(
        WARNING,
        "A snapshot lacks a kind, or some of it. What depends on that is not ready, and is planned as new.",
        "Add the kind with oc adm inspect, or use the playbook snapshot.",
    ),
    "not-in-snapshot": Code(
        ERROR,
        "A snapshot lacks an object that a network needs, or every node's state. It may or may not be on the cluster.",
        "Add its kind with oc adm inspect, use the playbook snapshot, or run against the cluster.",
    ),
    "fails-at-boot": Code(
        WARNING,
        "A node could not apply a policy again, as it does after each reboot and upgrade.",
        "Mend the node or the policy before then.",
    ),
    "vrf-race-at-boot": Code(
        WARNING,
        "After a reboot, a policy depends on when and how OVN-Kubernetes makes a VRF.",
        "Describe the tenant in day2net_vrf_lite, and schedule heal.",
    ),
    "undone-at-boot": Code(
        WARNING,
        "A node differs from a policy, which it applies again after each reboot and upgrade.",
        "If the node's setting is to stay, put it into the variables or the policy.",
    ),
}
