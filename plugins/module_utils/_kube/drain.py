"""Empties a node by eviction. The cordon and the uncordon are the caller's."""

from __future__ import annotations

from collections import defaultdict

from .._base.findings import Finding, RunError
from .._base.names import join_names
from .._base.progress import Progress
from .._objects.resources import POD
from . import drain_rules as rules
from .client import ApiError, Client
from .drain_rules import Answer, Pod, Verdict
from .own_pod import check_own_pod, own_pods

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 5.0
_STILL_ENDING = "it is terminating, and has not stopped yet"


class Drain:
    """Drains one node.

    The user needs `list` on pods and `create` on pods/eviction in all namespaces, and no permission on KubeVirt's
    kinds. `patience` is the idle timeout in seconds. `force` says that pod-would-be-lost is accepted, and `stop_vms`
    that vm-would-shut-down is.
    """

    def __init__(
        self, client: Client, progress: Progress, node: str, patience: float, force: bool, stop_vms: bool = False
    ) -> None:
        self._client = client
        self._progress = progress
        self._node = node
        self._patience = patience
        self._stop_vms = stop_vms
        self._allowed = {"pod-would-be-lost": force, "vm-would-shut-down": stop_vms, "run-would-end-itself": False}
        self._attempts: dict[str, set[str]] = defaultdict(set)  # the migrations seen of each VM
        self.evicted = False  # also true after a run that failed halfway

    def check(self) -> list[Finding]:
        """Return the obstacles to the drain, before the cordon and without changing anything.

        Accepted losses are included.
        """
        return self._foresee(self._pods())

    def run(self) -> bool:
        """Evict the pods after the cordon, and return whether any was evicted. A RunError names the obstacles."""
        pods = self._pods()
        # Pods may have come since the check.
        if losses := [finding for finding in self._foresee(pods) if not self._allowed.get(finding.code, True)]:
            raise RunError(*losses)
        deadline, pause = self._progress.now() + self._patience, _FIRST_PAUSE
        while pods:
            obstacles = {pod: self._request_eviction(pod) for pod in pods}
            self._progress.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE)
            pods = self._still_there(pods)
            if self._follow_migrations(pods) or len(pods) < len(obstacles):
                deadline = self._progress.now() + self._patience
            elif self._progress.now() >= deadline:
                raise RunError(*rules.failure(self._node, self._with_failed_migrations(obstacles)))
            self._remind(pods)
        return self.evicted

    def _pods(self) -> list[Pod]:
        listed = self._client.list(POD, Pod.read, fields=f"spec.nodeName={self._node}")
        return [pod for pod in listed if pod.must_leave]

    def _still_there(self, pods: list[Pod]) -> list[Pod]:
        """Return the pods that have not left.

        A replacement that tolerates the cordon is ignored, or the drain would never end.
        """
        uids = {pod.uid for pod in pods}
        return [pod for pod in self._pods() if pod.uid in uids]

    def _foresee(self, pods: list[Pod]) -> list[Finding]:
        migrating = self._migrations(pods)
        own = own_pods(pods)
        findings = check_own_pod(own)
        for pod in pods:
            if not (pod.is_terminating or pod in own):
                findings += rules.foresee(pod, self._evict(pod, dry_run=True), pod.vm in migrating)
        return findings

    def _request_eviction(self, pod: Pod) -> str:
        """Returns what keeps the pod, should it stay."""
        if pod.is_terminating:
            return _STILL_ENDING
        answer = self._migrate(pod) if pod.vm and not self._stop_vms else self._evict(pod)
        self.evicted |= answer.verdict in (Verdict.EVICTED, Verdict.MIGRATES)
        return answer.reason or _STILL_ENDING

    def _migrate(self, pod: Pod) -> Answer:
        """Evicts a VM only straight after a dry run that says it migrates. It can lose that ability at any time."""
        foreseen = self._evict(pod, dry_run=True)
        if foreseen.verdict is Verdict.EVICTED:
            return Answer(Verdict.NOT_NOW, "an eviction would now shut it down")
        if foreseen.verdict is not Verdict.MIGRATES:
            return foreseen
        try:
            return self._evict(pod, retries=False)
        except ApiError as error:
            if error.finding.code != "api-unreachable":
                raise
            return Answer(Verdict.NOT_NOW, error.message.rstrip("."))  # the next attempt gets a dry run of its own

    def _evict(self, pod: Pod, dry_run: bool = False, retries: bool = True) -> Answer:
        self._progress.watch()
        client = self._client if retries else self._client.with_patience(0)
        try:
            client.evict(pod.eviction(), dry_run)
        except ApiError as error:
            if not error.is_eviction_denied and error.finding.code != "write-rejected":
                raise  # the server is unreachable, or the user may not ask about this pod
            return rules.read_refusal(error.status, error.message)
        return Answer(Verdict.EVICTED)

    def _migrations(self, pods: list[Pod]) -> dict[str, str]:
        launchers: list[Pod] = []
        for namespace in sorted({pod.namespace for pod in pods if pod.vm}):
            launchers += self._client.list(POD, Pod.read, namespace, rules.LAUNCHER_SELECTOR)
        return rules.migrations(pods, launchers)

    def _follow_migrations(self, pods: list[Pod]) -> bool:
        """Return whether a migration is running that is worth waiting for."""
        running = self._migrations(pods)
        for vm, target in running.items():
            if target not in self._attempts[vm]:
                self._attempts[vm].add(target)
                self._progress.say(f"VM {vm} is migrating")
        return any(len(self._attempts[vm]) <= rules.MIGRATION_ATTEMPTS for vm in running)

    def _with_failed_migrations(self, obstacles: dict[Pod, str]) -> dict[Pod, str]:
        return {pod: "its migration failed" if self._attempts.get(pod.vm) else why for pod, why in obstacles.items()}

    def _remind(self, pods: list[Pod]) -> None:
        if pods:
            self._progress.remind(f"Waiting for {join_names((pod.title for pod in pods), 3)} to leave {self._node}")
