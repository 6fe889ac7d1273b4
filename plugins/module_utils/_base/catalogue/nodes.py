"""Finding codes: nodes."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "selector-matches-nothing": Code(ACCEPTABLE, "A node selector matches no node.", "Correct it, or label the nodes."),
    "node-not-ready": Code(ACCEPTABLE, "A selected node is not Ready. Accepted, it is skipped.", "Repair the node."),
    "no-handler-on-node": Code(
        ACCEPTABLE,
        "No nmstate handler reports from a selected node. Accepted, it is skipped.",
        "Check the nmstate-handler pod there, and the NMState object's nodeSelector and tolerations.",
    ),
    "node-departed": Code(
        WARNING,
        "A node is gone, and its policy keeps its addresses for a replacement of the same name.",
        "If the node will not return, run apply with its name in day2net_forget.",
    ),
    "unknown-node": Code(WARNING, "A fixed address is for a node that is not selected.", "Check the node's name."),
    "hostname-label-unusable": Code(
        ERROR, "A node's kubernetes.io/hostname label is missing or shared.", "Give the node a label of its own."
    ),
    "hostname-label-differs": Code(
        ACCEPTABLE,
        "OVN-Kubernetes does not advertise from a node whose hostname label is not its name.",
        "Set the label kubernetes.io/hostname to the node's name.",
    ),
    "setting-stays": Code(
        WARNING,
        "A dropped setting stays on the node, as its earlier value is not known.",
        "State the value that you want.",
    ),
    "record-unreadable": Code(
        ACCEPTABLE,
        "A policy's record of what its nodes had is damaged, or is from a later release.",
        "Use that release. Accepted, the record is lost, and a removal deletes all that the policy defines.",
    ),
    "node-left-selector": Code(
        WARNING,
        "A node keeps the settings of a policy that no longer selects it.",
        "Clean it with a policy of its own.",
    ),
}
