"""One node's conversion. Where it stands is read from the node's guard and the Node, so a killed run resumes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from ..._base.documents import Json
from ..._base.findings import Finding, RunError
from ..._base.names import join_names
from ..._base.progress import Progress
from ..._node.guard import ROLLED_BACK, SWAPPED
from .cluster_checks import Member, check_identity
from .cluster_side import ClusterSide
from .options import BondOptions

Seen = TypeVar("Seen")

_POLL_SECONDS = 3
_CONFIRM_MARGIN = 20  # seconds of the guard's time that are kept for the confirmation itself


class UnreachableError(Exception):
    """The node does not answer, which during a reboot is no failure."""


class NodeSide(Protocol):
    def boot_id(self) -> str: ...

    def step(self, name: str, request: Json) -> Json: ...


class Procedure:
    def __init__(
        self, options: BondOptions, host: str, node: NodeSide, cluster: ClusterSide, progress: Progress
    ) -> None:
        self._options = options
        self._host = host
        self._node = node
        self._cluster = cluster
        self._progress = progress
        self.findings: list[Finding] = []
        self.changed = False

    def check(self, check_mode: bool) -> Json:
        """Every refusal. `work` is false for a node that is finished, which is then neither drained nor rebooted."""
        member = self._cluster.member()
        # A node that a killed run left on trial may be cut off until its guard acts.
        status = self._await_status("the node to answer") if member.cordoned_by_us else self._step("status")
        if _is_on_trial(status):
            self._refuse(self._check_consent())
            self._progress.say("An earlier run's change is waiting to be confirmed")
            return {"work": True, "drain": False}
        self._refuse(list(check_identity(member, self._host, status["addresses"])))
        self._clear_guard(status, check_mode)
        plan = self._step("plan", judge=False)
        if not plan.get("paths"):
            self._refuse([*_findings(plan), *_health_findings(plan)])
            return {"work": member.cordoned_by_us, "drain": False}
        self._check_change(plan, member, check_mode)
        return {"work": True, "drain": not self._cluster.is_alone(), "diff": plan["diff"], "paths": plan["paths"]}

    def _clear_guard(self, status: Json, check_mode: bool) -> None:
        """Finishes and reports the rollback of an earlier change, and removes its guard."""
        if guard := status["guard"]:
            reason = guard.get("reason", "it was cut short")
            self.findings.append(Finding("earlier-rollback", f"An earlier change was undone: {reason}"))
            if guard["phase"] != ROLLED_BACK and not check_mode:
                self._step("roll_back", reason="the swap was cut short", reboot=False)
            elif guard.get("reboot_from") == status["boot_id"]:
                self._await_status("the node to reboot onto its old files", after=status["boot_id"])
        if status["guard_installed"] and not check_mode:
            self._step("dismiss")

    def _check_change(self, plan: Json, member: Member, check_mode: bool) -> None:
        if member.cordoned_by_us and not check_mode:
            self._await(
                lambda: self._cluster.member().node.ready or None, "the Node to be Ready", self._options.patience
            )
        bond = self._options.bond
        staying_bond = bond.name if bond.state == "present" else ""
        findings = _findings(plan) + self._cluster.check(plan["paths"], plan["claimed"], staying_bond)
        if not check_mode:
            findings += self._check_consent()
        self._refuse(findings)

    def _check_consent(self) -> list[Finding]:
        return [] if self._options.allow_reboot else [Finding("reboot-not-allowed", "The change needs a reboot")]

    def drain(self, evict: Callable[[bool], str]) -> None:
        """`evict` asks once for every pod to go, and returns what stood in the way."""
        self.changed |= self._cluster.cordon()
        self._progress.say("Draining")
        obstacle, fewest = "", None
        deadline = self._progress.now() + self._options.patience
        while left := self._cluster.pods("moves", "lost"):
            if fewest is None or len(left) < fewest:
                fewest, deadline = len(left), self._progress.now() + self._options.patience
            if self._progress.now() >= deadline:
                self._cluster.uncordon()
                raise RunError(
                    Finding("drain-failed", f"The pods {join_names(left, 5)} did not leave. {obstacle}".strip())
                )
            self.changed = True
            obstacle = evict("pod-would-be-lost" in self._options.accept)
            self._progress.remind(f"Waiting for the pods {join_names(left, 3)} to leave")
            self._progress.sleep(_POLL_SECONDS)

    def convert(self, paths: list[str]) -> None:
        """`paths` are the files that the check found to change; none where it found a trial or a finished node."""
        if paths:
            self._swap(paths)
        status = self._step("status")
        if _is_on_trial(status):
            self._see_trial_through(status)
        if self._cluster.uncordon():
            self.changed = True
            self._progress.say("Uncordoned")
        plan = self._step("plan")
        if plan["paths"]:
            raise RunError(
                Finding("object-differs", "The change that was confirmed is not the one asked for now", "Run again.")
            )

    def _swap(self, paths: list[str]) -> None:
        addresses = list(self._cluster.member().node.addresses)
        try:
            self._step("swap", paths=paths, node_addresses=addresses)
        except RunError as error:
            # Unless the node has vanished, its files are as before.
            if all(finding.code != "node-unreachable" for finding in error.findings):
                self._cluster.uncordon()
            raise
        self._progress.say("The guard is armed and the files are swapped")

    def _see_trial_through(self, status: Json) -> None:
        if status["boot_id"] == status["guard"]["armed_in"]:
            self._progress.say("The node is rebooting")
            self._step_into_reboot("reboot")
            status = self._await_status("the node to come back", after=status["boot_id"])
        deadline = self._progress.now() + min(self._options.patience, status["seconds_left"] - _CONFIRM_MARGIN)
        problems: list[str] = []
        while _is_on_trial(status):
            problems = status["problems"] or self._cluster_problems(status["boot_id"])
            try:
                if not problems and self._step("confirm", vanishing=True)["confirmed"]:
                    self._progress.say("The node is proved and the change is confirmed")
                    return
            except UnreachableError:
                pass  # the next status says whether the confirmation arrived
            if problems and self._progress.now() >= deadline:
                self._progress.say(f"Rolling back: {'; '.join(problems)}")
                self._step_into_reboot("roll_back", reason="; ".join(problems), reboot=True)
            self._progress.remind(f"Waiting, as {'; '.join(problems)}")
            self._progress.sleep(_POLL_SECONDS)
            status = self._await_status("the node to answer")
        if status["guard"]:
            raise self._rolled_back(status, problems)

    def _cluster_problems(self, boot_id: str) -> list[str]:
        """A single node's API server is down for a while after its reboot."""
        try:
            member = self._cluster.member()
        except RunError as error:
            return [str(error)]
        return [] if member.node.ready and member.boot_id == boot_id else ["the Node is not Ready in this boot"]

    def _rolled_back(self, status: Json, problems: list[str]) -> RunError:
        while status["guard"]["phase"] != ROLLED_BACK:
            self._step_into_reboot("roll_back", reason="the restore was cut short", reboot=True)
            status = self._await_status("the node to answer")
        recorded = status["guard"]["reason"]
        further = [problem for problem in problems if problem not in recorded]
        reason = "; ".join(dict.fromkeys([recorded, *further]))
        if status["guard"]["reboot_from"] == status["boot_id"]:
            status = self._await_status("the node to reboot onto its old files", after=status["boot_id"])
        self._step("dismiss")
        boot_id = status["boot_id"]
        is_ready = self._await(
            lambda: not self._cluster_problems(boot_id) or None, "the Node to be Ready", self._options.patience
        )
        if is_ready:
            self._cluster.uncordon()
        standing = "is Ready" if is_ready else "is not Ready yet, so it stays cordoned"
        return RunError(
            Finding("bond-rolled-back", f"The node rolled back to its old files, and {standing}. The cause: {reason}")
        )

    def _await(self, look: Callable[[], Seen | None], what: str, seconds: float) -> Seen | None:
        deadline = self._progress.now() + seconds
        while (seen := look()) is None and self._progress.now() < deadline:
            self._progress.remind(f"Waiting for {what}")
            self._progress.sleep(_POLL_SECONDS)
        return seen

    def _await_status(self, what: str, after: str = "") -> Json:
        def look() -> Json | None:
            try:
                return self._step("status", vanishing=True) if self._node.boot_id() != after else None
            except (UnreachableError, RunError):  # a node that is going down fails in many ways
                return None

        # Long enough for a boot, the guard's whole wait, and the boot after its rollback.
        seconds = 2 * self._options.patience + self._options.confirm_timeout
        status = self._await(look, what, seconds)
        if status is None:
            message = f"Waited {seconds} s for {what}. Whether it rolled back is not known, and it stays cordoned"
            raise RunError(Finding("node-unreachable", message))
        return status

    def _step_into_reboot(self, name: str, **request: Any) -> None:
        self.changed = True
        try:
            self._step(name, vanishing=True, **request)
        except UnreachableError:
            self._progress.say("The node went down before it answered")

    def _step(self, name: str, judge: bool = True, vanishing: bool = False, **request: Any) -> Json:
        options = self._options
        shared = {"bond": vars(options.bond), "accept": options.accept, "confirm_timeout": options.confirm_timeout}
        try:
            answer = self._node.step(name, {**shared, **request})
        except UnreachableError as error:
            if vanishing:
                raise
            raise RunError(Finding("node-unreachable", f"Host {self._host} does not answer: {error}")) from None
        self.changed |= bool(answer.get("changed"))
        if judge and (blocking := [finding for finding in _findings(answer) if finding.blocks(options.accept)]):
            raise RunError(*blocking)
        return answer

    def _refuse(self, findings: list[Finding]) -> None:
        self.findings += findings
        if any(finding.blocks(self._options.accept) for finding in findings):
            raise RunError


def _findings(answer: Json) -> list[Finding]:
    return [Finding(**finding) for finding in answer["findings"]]


def _health_findings(plan: Json) -> list[Finding]:
    problems = plan.get("problems", [])
    return [Finding("bond-not-healthy", f"The files are as asked, but {problem}") for problem in problems]


def _is_on_trial(status: Json) -> bool:
    return bool(status["guard"]) and status["guard"]["phase"] == SWAPPED and status["guard"]["has_expectation"]
