"""Finding codes: a policy's rollout."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "deadline-reached": Code(
        ERROR,
        "The time in day2net_deadline passed before the run had finished. No batch was interrupted.",
        "Run the playbook again with a later day2net_deadline.",
    ),
    "policy-spans-batches": Code(
        ACCEPTABLE,
        "The nmstate handlers decide when each node applies a policy for many nodes, so day2net_batch_by has no "
        "effect on it.",
        "Use a separate network or policy for each value of the label, or remove shared.",
    ),
    "outage-exceeds-batch": Code(
        ACCEPTABLE,
        "One policy removes a network's parent interface, another restores the network, and one of the two is "
        "shared. A shared policy reaches all its nodes before the next write, so more than one batch of nodes would "
        "lose the network.",
        "Make the change in two runs. In the first, also set shared: false on the shared networks and uplinks that "
        "change. In the second, set shared: true again. With policies of your own, put both changes in one.",
    ),
    "parent-not-there": Code(
        ACCEPTABLE,
        "Whatever the order of the writes, a node would get a policy that needs an interface which does not exist at "
        "that time.",
        "Make the change in two runs: add the new interfaces first, then move the networks and remove the old ones.",
    ),
    "handler-load-high": Code(
        WARNING,
        "The run adds policies, and the number of policies times the number of nmstate handlers reaches 50,000. "
        "Every handler processes every policy.",
        "Set day2net_layout: per_node, or set shared: true on networks with no static address. Use the NMState "
        "object's nodeSelector to keep handlers off nodes that need none.",
    ),
    "handlers-overloaded": Code(
        ACCEPTABLE,
        "The run adds or edits many policies, and the number of policies times the number of nmstate handlers would "
        "reach 600,000. That load can overwhelm the API server.",
        "Set day2net_layout: per_node, or set shared: true on networks with no static address. Use the NMState "
        "object's nodeSelector to keep handlers off nodes that need none. Spread a large edit over several runs with "
        "day2net_limit.",
    ),
    "applies-others-again": Code(
        ACCEPTABLE,
        "The node would also reapply a network that the run does not name, and so undo a change made on the node "
        "since. A node reapplies a whole per_node bundle at each write, and every policy when it gets or loses an "
        "uplink label.",
        "Add that network to the run's variables so that it is checked, or change its policy or the node until they "
        "agree.",
    ),
    "nodes-not-labelled": Code(
        WARNING,
        "A rendered shared uplink reaches only the nodes that have its uplink label, and no manifest sets that label.",
        "Set the label with `oc label node` on each node, once the node has the tenant's VRF.",
    ),
    "node-left-changed": Code(
        WARNING,
        "A change failed, and part of it remains on the node.",
        "Run the playbook apply with the earlier variables, or apply the node's spec from previous_state in the "
        "result.",
    ),
    "node-left-as-before": Code(
        WARNING, "A change failed, and the node is back in its earlier state.", "The node needs no repair."
    ),
    "vrf-not-yet-on-node": Code(
        ERROR,
        "A node does not report the tenant's VRF with OVN's management port in it.",
        "Check the ovnkube-node pod on that node, and that dynamic UDN allocation is off. Then run the playbook again.",
    ),
    "policy-failed": Code(
        ERROR,
        "A node could not apply its policy.",
        "Read the full error with `oc describe nnce NODE.POLICY`. Correct the variables or the node, then run the "
        "playbook again.",
    ),
    "policy-retried": Code(
        WARNING,
        "A policy failed and was tried again.",
        "If the error comes back, read the log of the nmstate-handler pod on that node.",
    ),
    "policy-not-attempted": Code(
        WARNING,
        "A node did not try its policy, because another node had failed.",
        "Fix the error on the failed node, then run the playbook again.",
    ),
    "policy-not-applied": Code(
        ERROR, "A node has not finished applying its policy.", "Read the log of the nmstate-handler pod on that node."
    ),
    "dns-probe-failed": Code(
        ERROR,
        "DNS names stopped resolving on a node after the change.",
        "Correct the DNS servers under dns or dns-resolver, then run the playbook again.",
    ),
    "resolvers-not-proven": Code(
        ACCEPTABLE,
        "The new DNS servers are in use only on nodes where the change failed, so no DNS probe has shown that they "
        "work.",
        "Correct the DNS servers, or check with `dig` on that node that they answer.",
    ),
    "rollout-slot-leaked": Code(
        ACCEPTABLE,
        "A policy counts a node as unavailable although no node is applying it, so the other nodes wait forever. A "
        "retry recreates a policy for one node. A shared policy is recreated only if this code is accepted.",
        "Run with day2net_retries of 1 or more, so that the policy is recreated. The nodes keep their settings "
        "meanwhile.",
    ),
}
