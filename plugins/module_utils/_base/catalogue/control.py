"""Finding codes: the operator's control of a rollout."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "skip-matches-nothing": Code(
        ACCEPTABLE,
        "No node has the labels in day2net_skip, so a write would spare none. With nothing to write it only warns.",
        "Check the labels' spelling, or label the nodes to skip.",
    ),
    "reaches-skipped-nodes": Code(
        ACCEPTABLE,
        "A write is one object for many nodes, and some of those are left out and Ready.",
        "Make this part of the change in a run without day2net_limit and day2net_skip.",
    ),
    "left-for-later": Code(
        WARNING,
        "A write that a run with a limit, or heal, does not make.",
        "Run apply with no day2net_limit.",
    ),
    "plan-not-approved": Code(
        ERROR,
        "The run goes beyond day2net_approved, or drops one of its safeguards.",
        "Plan again, and approve the new plan.",
    ),
    "hook-failed": Code(
        ERROR, "A task of day2net_before_batch or day2net_after_batch failed.", "Read that task's output."
    ),
    "cannot-drain": Code(
        ACCEPTABLE,
        "The handler paces a policy for many nodes, so no node can be drained before it.",
        "Do without shared, or use a host network in the place of an nncp.",
    ),
    "node-left-cordoned": Code(
        WARNING, "A node that was drained stays cordoned after a failure.", "The next green run uncordons it."
    ),
    "run-reverted": Code(WARNING, "After a failure, what the run had changed was put back.", "None is needed."),
    "not-put-back": Code(
        WARNING, "A revert or a rollback does not bring this back as it was.", "See to it by hand, or by apply."
    ),
    "hook-failed-in-revert": Code(WARNING, "A hook failed during a revert, which went on.", "Read that task's output."),
    "node-set-aside": Code(WARNING, "heal went on without a node.", "Mend the node. The next heal takes it up."),
    "revision-missing": Code(ERROR, "There is no such revision.", "List the revisions with the playbook history."),
    "revision-damaged": Code(
        ERROR, "A revision's Secret cannot be read.", "Name another revision, or delete that Secret."
    ),
    "history-not-kept": Code(
        ERROR,
        "The run cannot be recorded, so heal would give new nodes the settings from before it.",
        "Bind the role day2net-history in day2net_namespace.",
    ),
    "history-not-read": Code(
        WARNING,
        "verify has no variables and no record, so it cannot see that a whole network or a node's policy is missing.",
        "Give verify the variables, or bind the role day2net-heal-secrets in day2net_namespace.",
    ),
    "node-not-healed": Code(
        ERROR,
        "heal leaves a node without a network. Either the node has a fault, or no other node shows that the network "
        "works as it is recorded.",
        "Fix what the other findings say of the node. Finish an unfinished change with apply, or run rollback.",
    ),
}
