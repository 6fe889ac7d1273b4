"""Finding codes: the operator's control of a rollout."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "skip-matches-nothing": Code(
        ACCEPTABLE,
        "No node has the labels in day2net_skip, so no node would be skipped. This is only a warning if there is "
        "nothing to write.",
        "Correct the labels in day2net_skip, or label the nodes that you want to skip.",
    ),
    "reaches-skipped-nodes": Code(
        ACCEPTABLE,
        "One object applies to many nodes, so writing it would also change Ready nodes that the run should skip.",
        "Make this part of the change in a run without day2net_limit and day2net_skip.",
    ),
    "left-for-later": Code(
        WARNING,
        "A write is deferred, because heal and runs with day2net_limit do not make it.",
        "Run the playbook apply with no day2net_limit.",
    ),
    "plan-not-approved": Code(
        ERROR,
        "The run would do more than the plan in day2net_approved, or drop one of that plan's safeguards.",
        "Plan again with --check, and pass the new result file as day2net_approved.",
    ),
    "hook-failed": Code(
        ERROR,
        "A task of day2net_before_batch or day2net_after_batch failed.",
        "Read that task's error in the playbook's output, fix the cause, and run the playbook again.",
    ),
    "cannot-drain": Code(
        ACCEPTABLE,
        "The nmstate handlers decide when each node applies a policy for many nodes, so the run cannot drain a node "
        "first.",
        "Remove shared from the network, or replace the entry in day2net_nncps with one in day2net_host_networks.",
    ),
    "node-left-cordoned": Code(
        WARNING,
        "A node that was drained stays cordoned after a failure.",
        "Fix the failure and run the playbook again. The next successful run uncordons the node.",
    ),
    "run-reverted": Code(
        WARNING,
        "The run failed, and its changes were reverted.",
        "The revert needs no action. Fix the error that caused it before you run the playbook again.",
    ),
    "not-put-back": Code(
        WARNING,
        "A revert or rollback cannot restore this part of the earlier state.",
        "Restore that part by hand, or describe it in the variables and run the playbook apply.",
    ),
    "hook-failed-in-revert": Code(
        WARNING,
        "A task of day2net_before_batch or day2net_after_batch failed during a revert. The revert continued.",
        "Read that task's error in the playbook's output, and do its work by hand if it is still needed.",
    ),
    "node-set-aside": Code(
        WARNING,
        "The playbook heal could not repair a node, so it skipped that node and continued.",
        "Fix the errors reported for the node. The next run of heal tries the node again.",
    ),
    "revision-missing": Code(ERROR, "The revision does not exist.", "List the revisions with the playbook history."),
    "revision-damaged": Code(
        ERROR,
        "A revision's Secret cannot be read.",
        "Choose another revision with day2net_revision, or delete that Secret.",
    ),
    "history-not-kept": Code(
        ERROR,
        "The run cannot be recorded as a revision, so heal would give new nodes outdated settings.",
        "Bind the role day2net-history in day2net_namespace.",
    ),
    "history-not-read": Code(
        WARNING,
        "The playbook verify has neither variables nor a readable revision, so it cannot detect a missing network or "
        "a node's missing policy.",
        "Pass the variables to verify, or bind the role day2net-heal-secrets in day2net_namespace.",
    ),
    "node-not-healed": Code(
        ERROR,
        "The playbook heal did not give a node its network. Either the node has a fault, or no other node shows that "
        "the recorded network works.",
        "Fix what the other findings report for the node. If a change is unfinished, finish it with the playbook "
        "apply or undo it with rollback.",
    ),
}
