"""Finding codes: what a dry run of the drain finds."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, Code

CODES = {
    "run-would-end-itself": Code(
        ERROR,
        "The run is in a pod on the node that it would drain or reboot. The run would be killed and leave the node "
        "cordoned.",
        "Run from outside the cluster or from a pod on another node. Or skip this node with day2net_skip, or for "
        "bond_primary with --limit.",
    ),
    "vm-would-shut-down": Code(
        ACCEPTABLE,
        "The drain would shut a VM down, because the VM has no eviction strategy that migrates it.",
        "Migrate or stop the VM, or make it migratable and set its evictionStrategy to LiveMigrate.",
    ),
    "vm-cannot-migrate": Code(
        ACCEPTABLE,
        "A VM must migrate to leave the node but cannot, so the drain would wait until someone stops the VM.",
        "Stop the VM, or fix the cause that `oc describe vmi NAME` shows in the condition LiveMigratable.",
    ),
    "pod-cannot-be-evicted": Code(
        ACCEPTABLE,
        "Several PodDisruptionBudgets select a pod, so the drain would wait until someone deletes the pod.",
        "Change the selectors so that only one PodDisruptionBudget selects the pod.",
    ),
}
