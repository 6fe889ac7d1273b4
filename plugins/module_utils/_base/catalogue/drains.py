"""Finding codes: what a dry run of the drain finds."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, Code

CODES = {
    "run-would-end-itself": Code(
        ERROR,
        "The run is in a pod on the node that it would drain or reboot, so it would die with the node cordoned.",
        "Run from outside the cluster or from a pod on another node, or leave this node out: with day2net_skip, "
        "or for bond_primary with --limit.",
    ),
    "vm-would-shut-down": Code(
        ACCEPTABLE,
        "The drain would shut a VM down, for it has no eviction strategy that moves it.",
        "Migrate or stop the VM, or make it migratable and set its evictionStrategy to LiveMigrate.",
    ),
    "vm-cannot-migrate": Code(
        ACCEPTABLE,
        "A VM may leave only by migration and cannot migrate, so the drain would wait until someone stops it.",
        "Stop the VM, or mend what its condition LiveMigratable names.",
    ),
    "pod-cannot-be-evicted": Code(
        ACCEPTABLE,
        "Several PodDisruptionBudgets select a pod, so the drain would wait until someone deletes it.",
        "Let only one budget select it.",
    ),
}
