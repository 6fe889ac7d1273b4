"""Finding codes: nodes."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "selector-matches-nothing": Code(ACCEPTABLE, "A node selector matches no node.", "Correct it, or label the nodes."),
    "node-not-ready": Code(ACCEPTABLE, "A selected node is not Ready. Accepted, it is skipped.", "Repair the node."),
    "no-handler-on-node": Code(
        ACCEPTABLE,
        "No nmstate handler runs on a selected node. Accepted, it is skipped.",
        "Check the nmstate-handler pod there, and the NMState object's nodeSelector and tolerations.",
    ),
    "handlers-not-checked": Code(
        WARNING,
        "This user may not list pods, so a dead nmstate handler would go unnoticed, and its old report be believed.",
        "Bind rbac/day2net-verify.yml of this release.",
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
    "floating-address-at-risk": Code(
        ACCEPTABLE,
        "A write would make a node apply an interface that has a /32 or /128 which no policy declares, such as a VIP "
        "or an egress IP. nmstate then drops the address, or copies it into the interface's profile.",
        "Move the address to another node first, and leave that node out with day2net_skip until this one is done. "
        "If the address is meant to be static, declare it.",
    ),
    "rule-origin-unknown": Code(
        ACCEPTABLE,
        "A route rule would be removed that also works without its network. A node does not report its rules, so "
        "it may have had this one before.",
        "If the node needs the rule, declare it in a host network that stays. Accepted, the rule is removed.",
    ),
    "interface-origin-unknown": Code(
        ACCEPTABLE,
        "A policy was deleted by hand before a revision had a copy of its record, so it is not known whether the "
        "policy made this interface or the node had it.",
        "To remove the interface, apply it under extra_state with state: absent. Accepted, it stays on the node.",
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
