"""The one place that decides whether a run failed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from .findings import Finding, merge, summarise_errors


class Outcome(Enum):
    CONVERGED = "did its work to the end"
    PLANNED = "only looked, or left the rest to a later task"
    ABORTED = "stopped early"


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    findings: Sequence[Finding] = ()
    accept: Collection[str] = ()
    changed: bool = False
    networks: Sequence[dict[str, Any]] = ()
    has_work_left: bool = False
    causes: Sequence[Finding] = ()  # what stopped the run
    excused: Collection[tuple[str, str]] = ()  # networks, by kind and name, that lack only what the run leaves out

    @property
    def is_blocked(self) -> bool:
        return any(finding.blocks(self.accept) for finding in (*self.causes, *self.findings))

    @property
    def is_done(self) -> bool:
        if self.outcome == Outcome.ABORTED or self.has_work_left or self.is_blocked:
            return False
        return all(network["ready"] or (network["kind"], network["name"]) in self.excused for network in self.networks)

    @property
    def ready(self) -> bool:
        return self.is_done and not self.excused

    @property
    def failed(self) -> bool:
        """Return whether the run failed. An aborted run fails, whatever is accepted."""
        return self.outcome != Outcome.PLANNED and not self.is_done

    def as_dict(self) -> dict[str, Any]:
        findings = self._reported_findings()
        merged = merge(findings, self.accept, [network["name"] for network in self.networks])
        if any(finding.blocks(self.accept) for finding in findings):
            message = summarise_errors(merged)
        elif self.is_done and self.excused:
            message = "Every network is as described, apart from what the run skipped"
        else:
            message = "Every network is as described" if self.ready else "Changes are needed"
        return {
            "failed": self.failed,
            "changed": self.changed,
            "ready": self.ready,
            "msg": message,
            "findings": merged,
            "networks": list(self.networks),
        }

    def _reported_findings(self) -> list[Finding]:
        """Return the findings to report.

        A failed run always has an error among them, because the roles and the result file rely on that.
        """
        causes = [replace(cause, is_fatal=cause.is_accepted(self.accept)) for cause in self.causes]
        findings = [*causes, *(finding for finding in self.findings if finding not in self.causes)]
        if self.failed and not any(finding.blocks(self.accept) for finding in findings):
            findings.append(
                Finding("run-not-finished", "The run ended before it could confirm that every network is ready")
            )
        return findings
