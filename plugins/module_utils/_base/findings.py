"""Findings: one for each cause and node inside, one for each cause in the result."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from .catalogue.code import ACCEPTABLE, ERROR, WARNING
from .codes import CODES
from .names import NAMES_SHOWN, join_names, natural
from .same_cause import join_networks

_FINDINGS_SHOWN = 12
_UNREACHABLE = ("node-not-ready", "no-handler-on-node")
# No errors, yet part of a failure.
_AFTERMATH = (
    "node-left-as-before",
    "node-left-changed",
    "node-left-cordoned",
    "not-put-back",
    "policy-not-attempted",
    "run-reverted",
)


@dataclass(frozen=True)
class Finding:
    """`message` holds the cause and `detail` what is particular to `node`, so that equal causes merge."""

    code: str
    message: str
    fix: str = ""
    node: str = ""
    detail: str = ""
    is_fatal: bool = False  # it stopped the run, so accepting it cannot make it a warning
    predates_run: bool = False  # the fault is there already and no write adds to it, so it only warns
    # For a check that could not be made, the paths of the objects whose write it guards. Until a plan is known to write
    # one of them, the finding only warns.
    guards: frozenset[str] | None = None

    def as_verified(self) -> Finding:
        """Return the finding as verify reports it: a fault is an error however old it is."""
        return replace(self, predates_run=False)

    def guarding(self, paths: Iterable[str]) -> Finding:
        """Return the finding with the objects that its unmade check was for.

        Any other finding is returned unchanged.
        """
        return self if self.guards is None else replace(self, guards=frozenset(paths))

    def is_accepted(self, accept: Collection[str]) -> bool:
        return self.code in accept and CODES[self.code].level == ACCEPTABLE and not self.is_fatal

    def blocks(self, accept: Collection[str]) -> bool:
        only_warns = CODES[self.code].level == WARNING or self.predates_run or self.guards is not None
        return not (only_warns or self.is_accepted(accept))


class RunError(Exception):
    """Ends a run. The module boundary turns it into a failed result."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__("; ".join(finding.message for finding in findings))
        self.findings = findings


def merge(
    findings: Iterable[Finding], accept: Collection[str] = (), networks: Collection[str] = ()
) -> list[dict[str, Any]]:
    """Return the result's form of the findings: one for each cause, errors first. `networks` are the run's, by name."""
    causes: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in _without_consequences(list(findings)):
        causes.setdefault((finding.code, finding.message, finding.fix), []).append(finding)
    merged = join_networks([_merge_cause(same, accept) for same in causes.values()], networks)
    return sorted(merged, key=lambda finding: finding["severity"] != ERROR)


def _without_consequences(findings: list[Finding]) -> list[Finding]:
    """Once a node is reported as unreachable, a warning that a check could not be made there adds nothing."""
    unreachable = {finding.node for finding in findings if finding.code in _UNREACHABLE and finding.node}
    return [finding for finding in findings if finding.guards is None or finding.node not in unreachable]


def _merge_cause(same: list[Finding], accept: Collection[str]) -> dict[str, Any]:
    first = max(same, key=lambda finding: finding.blocks(()))
    blocks = first.blocks(accept)
    fix = first.fix or CODES[first.code].fix
    if first.is_fatal and first.code in accept:
        fix += f" Although {first.code} is accepted, the run cannot go on."
    elif blocks and not first.is_fatal and CODES[first.code].level == ACCEPTABLE:
        fix += f" To go on regardless, add {first.code} to day2net_accept."
    return {
        "code": first.code,
        "severity": ERROR if blocks else WARNING,
        "message": first.message + _details(same),
        "fix": fix,
        "nodes": sorted({finding.node for finding in same if finding.node}, key=natural),
    }


def _details(same: list[Finding]) -> str:
    nodes_by_detail: dict[str, list[str]] = {}
    for finding in same:
        if finding.detail:
            nodes_by_detail.setdefault(finding.detail, []).append(finding.node)
    parts = [f"{join_names(nodes, 3)}: {detail}" for detail, nodes in nodes_by_detail.items()]
    if len(parts) > NAMES_SHOWN:
        parts[NAMES_SHOWN:] = [f"{len(parts) - NAMES_SHOWN} more"]
    return f" ({'; '.join(parts)})" if parts else ""


def describe(finding: dict[str, Any]) -> str:
    nodes = f" Nodes: {join_names(finding['nodes'])}." if finding["nodes"] else ""
    return f"[{finding['code']}] {finding['message'].rstrip('.')}.{nodes} Fix: {finding['fix']}"


def summarise_errors(merged: list[dict[str, Any]]) -> str:
    lines = [describe(finding) for finding in merged if finding["severity"] == ERROR or finding["code"] in _AFTERMATH]
    if len(lines) > _FINDINGS_SHOWN:
        lines[_FINDINGS_SHOWN:] = [f"{len(lines) - _FINDINGS_SHOWN} more errors are in the result's findings."]
    return "\n".join(lines)


def refusal(findings: Iterable[Finding]) -> dict[str, Any]:
    """Return the result of a run that ended before it read the cluster."""
    merged = merge(findings)
    return {
        "failed": True,
        "changed": False,
        "ready": False,
        "msg": summarise_errors(merged),
        "findings": merged,
        "networks": [],
    }


def unchecked(code: str, message: str, guards: Iterable[str] = (), node: str = "") -> Finding:
    """Return the finding for a check that could not be made.

    `guards` has the paths of the objects whose write it could have refused.
    """
    return Finding(code, message, node=node, guards=frozenset(guards))


def invalid(path: str, problem: str, fix: str = "") -> Finding:
    return Finding("invalid-value", f"{path}: {problem}", fix)
