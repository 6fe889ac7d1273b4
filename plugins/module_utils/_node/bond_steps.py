"""The steps of bond_primary that run on the node. The controller decides which comes next."""

from __future__ import annotations

import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .._base.findings import Finding, RunError
from .console import check_console
from .conversion import Conversion, plan_bond, plan_return
from .guard import ROLLED_BACK, UNIT, Guard
from .host_facts import Command, HostFacts, gather_facts, run_command
from .proof import problems_with
from .requests import BondChange, StepRequest
from .transaction import check_readback, diffs, guard_source

STEPS = ("plan", "swap", "reboot", "status", "confirm", "roll_back", "dismiss")


class BondSteps:
    def __init__(self, root: str = "/", run: Command = run_command) -> None:
        self._root = root
        self._run = run
        self._guard = Guard(root, lambda command: run(command, "")[0])

    def take(self, step: str, request: StepRequest) -> dict[str, Any]:
        try:
            return {"findings": [], **getattr(self, f"_{step}")(request)}
        except RunError as error:
            return {"findings": [asdict(finding) for finding in error.findings]}
        except (OSError, RuntimeError) as error:
            return {"findings": [asdict(Finding("node-command-failed", f"The step {step} failed: {error}"))]}

    def _conversion(self, change: BondChange, facts: HostFacts) -> Conversion:
        if change.bond is None:
            return plan_return(facts)
        plan = plan_bond(change.bond, facts)
        plan.findings += check_readback(plan.changes, self._run)
        return plan

    def _status(self, request: StepRequest) -> dict[str, Any]:
        facts, state = gather_facts(self._root, self._run), self._guard.state()
        expected = state and state["phase"] != ROLLED_BACK and state["expected"]
        return {
            "boot_id": self._guard.boot_id(),
            "guard": state and {**state, "files": None, "expected": None, "has_expectation": bool(state["expected"])},
            # The guard's clock starts early in a trial boot, so the uptime errs on the safe side.
            "seconds_left": state["timeout"] - time.monotonic() if state else 0,
            "guard_installed": self._guard.is_installed(),
            "addresses": [address.split("/")[0] for link in facts.links.values() for address in link.addresses],
            "problems": list(problems_with(expected, facts)) if expected else [],
        }

    def _plan(self, request: StepRequest) -> dict[str, Any]:
        facts = gather_facts(self._root, self._run)
        plan = self._conversion(_change_in(request), facts)
        if plan.changes:
            plan.findings += check_console(Path(self._root))
        is_finished = plan.expected and not plan.changes
        return {
            "findings": [asdict(finding) for finding in plan.findings],
            "paths": list(plan.changes),
            "claimed": plan.claimed,
            "controllers": {link.name: link.controller for link in facts.links.values()},
            "diff": diffs(plan.changes, facts),
            "problems": list(problems_with(plan.expected, facts)) if is_finished else [],
        }

    def _swap(self, request: StepRequest) -> dict[str, Any]:
        change = _change_in(request)
        # Planned again, for the drain may have taken long.
        plan = self._conversion(change, gather_facts(self._root, self._run))
        if blocking := [finding for finding in plan.findings if finding.blocks(change.accept)]:
            raise RunError(*blocking)
        if list(plan.changes) != list(request.paths):
            raise RuntimeError("the node's profiles have changed since they were checked")
        plan.expected["addresses"] += request.node_addresses
        self._guard.arm(plan.changes, guard_source(), change.confirm_timeout, plan.expected)
        try:
            if not self._guard.start():
                raise RuntimeError(f"{UNIT} did not start; see journalctl -u {UNIT}")
            self._guard.swap(plan.changes)
        except (OSError, RuntimeError):
            self._guard.roll_back("the swap failed", reboot=False)
            self._dismiss(request)
            raise
        return {"changed": True}

    def _reboot(self, request: StepRequest) -> dict[str, Any]:
        # A moment later, so that this answer gets out first.
        command = ["systemd-run", "--on-active=2", "--timer-property=AccuracySec=1", "systemctl", "reboot"]
        status, output = self._run(command, "")
        if status:
            raise RuntimeError(f"systemd-run: {output.strip()[:200]}")
        return {"changed": True}

    def _confirm(self, request: StepRequest) -> dict[str, Any]:
        kept = self._guard.confirm()
        if kept:
            self._forget_unit()
        return {"changed": bool(kept), "confirmed": bool(kept)}

    def _roll_back(self, request: StepRequest) -> dict[str, Any]:
        self._guard.roll_back(request.reason, request.reboot)
        return self._reboot(request) if request.reboot else {"changed": True}

    def _dismiss(self, request: StepRequest) -> dict[str, Any]:
        self._guard.dismiss()
        if not self._guard.is_installed():
            self._forget_unit()
        return {"changed": True}

    def _forget_unit(self) -> None:
        for arguments in (["stop", UNIT], ["daemon-reload"], ["reset-failed", UNIT]):
            self._run(["systemctl", *arguments], "")


def _change_in(request: StepRequest) -> BondChange:
    if request.change is None:
        raise RuntimeError("the request names no bond")
    return request.change
