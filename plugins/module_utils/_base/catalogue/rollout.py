"""Finding codes: a policy's rollout."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "deadline-reached": Code(
        ERROR, "The window closed with work left. No batch was cut short.", "Run again with a later day2net_deadline."
    ),
    "policy-spans-batches": Code(
        ACCEPTABLE,
        "A policy for many nodes is paced by the handler, which knows nothing of day2net_batch_by.",
        "Give each value of the label a network or policy of its own, or do without shared.",
    ),
    "outage-exceeds-batch": Code(
        ACCEPTABLE,
        "One policy takes away the interface under a network, another restores the network, and one of them is shared. "
        "A shared policy reaches all its nodes before the next write, so more nodes than a batch would be cut off.",
        "Make the change in two runs. In the first, also set shared: false on the shared networks and uplinks that "
        "change. In the second, set shared: true again. With policies of your own, put both changes in one.",
    ),
    "parent-not-there": Code(
        ACCEPTABLE,
        "In every order, a node would be sent a policy that needs an interface which is yet to come or already gone.",
        "Make the change in two runs: add the new interfaces first, then move the networks and remove the old ones.",
    ),
    "handler-load-high": Code(
        WARNING,
        "The run adds policies, and policies times handlers come to 50,000 or more. Every handler works through each.",
        "Set day2net_layout: per_node, use shared where there is no static address, and keep handlers off nodes that "
        "need none, by the NMState object's nodeSelector.",
    ),
    "handlers-overloaded": Code(
        ACCEPTABLE,
        "Policies times handlers would come to 600,000 or more, which can overload the API server, and the run adds or "
        "edits many policies.",
        "Set day2net_layout: per_node, use shared where there is no static address, or keep handlers off nodes that "
        "need none, by the NMState object's nodeSelector. Spread a large edit over several runs with day2net_limit.",
    ),
    "applies-others-again": Code(
        ACCEPTABLE,
        "A node applies a whole bundle at each write, and every policy when it gets or loses a shared uplink's label. "
        "One that the run does not name would undo what has been changed on the node since.",
        "Name that network in the run too, so that it is checked, or bring the policy and the node into line.",
    ),
    "nodes-not-labelled": Code(
        WARNING,
        "A rendered shared uplink reaches only the nodes that have its label, which no manifest sets.",
        "Label each node once it has the tenant's VRF.",
    ),
    "node-left-changed": Code(
        WARNING,
        "After a failure, a node has part of the change.",
        "Apply the earlier variables, or the node's spec in the result's previous_state.",
    ),
    "node-left-as-before": Code(
        WARNING, "After a failure, a node reports what it had before.", "None is needed on the node."
    ),
    "vrf-not-yet-on-node": Code(
        ERROR,
        "A node does not report the VRF with OVN's port.",
        "Check the ovnkube-node pod there, and that dynamic UDN allocation is off; then run again.",
    ),
    "policy-failed": Code(ERROR, "A node could not apply its policy.", "Mend what the node reports, then run again."),
    "policy-retried": Code(WARNING, "A policy failed and was tried again.", "Look into the error if it comes back."),
    "policy-not-attempted": Code(
        WARNING, "A node gave way to another node's failure.", "Mend the failed node, then run again."
    ),
    "policy-not-applied": Code(
        ERROR, "A node has not finished with its policy.", "Read the log of the nmstate-handler pod there."
    ),
    "dns-probe-failed": Code(
        ERROR, "Names stopped resolving on a node after the change.", "Correct the resolvers, then run again."
    ),
    "resolvers-not-proven": Code(
        ACCEPTABLE,
        "New resolvers are in use only where an attempt has failed, so no DNS probe has shown that they work.",
        "Correct the resolvers, or check with dig on that node that they answer.",
    ),
    "rollout-slot-leaked": Code(
        ACCEPTABLE,
        "Nodes wait for a rollout slot that nobody holds. A one-node policy is recreated as a retry; "
        "a shared one only once this is accepted.",
        "Allow a retry, which recreates the policy; nodes keep their settings meanwhile.",
    ),
}
