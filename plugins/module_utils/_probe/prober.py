"""Runs the probes on many nodes at once."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from .._base.findings import Finding, RunError
from .._base.progress import Progress
from .._kube.client import Client
from .._kube.node_pods import NodePods, access_failure
from .._kube.node_ssh import NodeSsh
from .._objects.cluster import Cluster
from .._objects.status import Session
from .._plan.changes import Change, Plan
from .._readiness.blockers import Blocker, Persistence
from . import runner
from .options import ProbeOptions
from .probes import Answers, Command, probe
from .targets import Targets, add_routing, link_targets

_NODES_AT_ONCE = 16
_LONGEST_GRACE = 120  # slow LACP takes up to 90 s, and a reload of FRR has taken as long
_LONGEST_POD_START = 180
_ACCESS_FAULTS = ("node-access-failed", "missing-permission", "write-rejected")


class Prober:
    def __init__(
        self, options: ProbeOptions, client: Client, progress: Progress, cluster: Callable[[], Cluster]
    ) -> None:
        self._accept = options.accept
        self._grace = min(_LONGEST_GRACE, options.patience / 3)
        self._progress = progress
        self._cluster = cluster
        self._access: NodePods | NodeSsh
        if options.node_access == "ssh":
            self._access = NodeSsh(self._address_of, list(options.ssh_args))
        else:
            self._access = NodePods(client, progress, options.namespace, options.node_image, _LONGEST_POD_START)
        self.accepted: list[Finding] = []

    def _address_of(self, name: str) -> str:
        return next(iter(self._cluster().nodes[name].addresses), name)

    def missing_permissions(self) -> list[Finding]:
        return self._access.missing_permissions()

    def dry_run(self, node: str) -> list[Finding]:
        """Return why the API server would refuse the node's pod."""
        try:
            self._access.dry_run(node)
        except RunError as error:
            return [_as_unavailable(finding) for finding in error.findings]
        return []

    def close(self) -> None:
        self._access.close()

    def targets(
        self, plan: Plan, changes: Sequence[Change] | None = None, sessions: Sequence[Session] = ()
    ) -> dict[str, Targets]:
        """Everything, or what a batch's changes bear on. Routing counts for a batch only where it was up before."""
        targets = link_targets(plan, plan.changes if changes is None else changes, self._cluster())
        nodes = None if changes is None else {session.node for session in sessions}
        add_routing(targets, plan, self._cluster(), nodes)
        return {node: on_node for node, on_node in targets.items() if on_node != Targets()}

    def look(self, targets: dict[str, Targets]) -> list[Finding]:
        if not targets:
            return []
        self._access.prepare()
        with ThreadPoolExecutor(_NODES_AT_ONCE) as pool:
            return [finding for found in pool.map(self._probe_node, targets, targets.values()) for finding in found]

    def test(self, targets: dict[str, Targets]) -> Callable[[], list[Blocker]]:
        """Return a readiness test that probes again only the nodes that have not passed. LACP and BGP take a moment."""
        return self._until_passed(targets, lambda nodes: self.look({node: targets[node] for node in nodes}))

    def access_test(self, nodes: Sequence[str]) -> Callable[[], list[Blocker]]:
        """Return a readiness test that runs a command on each node, in the way that the probes will."""
        return self._until_passed(nodes, self.reach)

    def reach(self, nodes: Sequence[str]) -> list[Finding]:
        if not nodes:
            return []
        try:
            self._access.prepare()
        except RunError as error:
            return [_as_unavailable(finding, node) for finding in error.findings for node in nodes]
        with ThreadPoolExecutor(_NODES_AT_ONCE) as pool:
            return [finding for found in pool.map(self._reach_node, nodes) for finding in found]

    def _until_passed(
        self, nodes: Iterable[str], look: Callable[[Sequence[str]], list[Finding]]
    ) -> Callable[[], list[Blocker]]:
        left, deadline = list(nodes), self._progress.now() + self._grace

        def blockers() -> list[Blocker]:
            findings = look(left)
            blocking = [finding for finding in findings if finding.blocks(self._accept)]
            for node in set(left) - {finding.node for finding in blocking}:
                self.accepted += [finding for finding in findings if finding.node == node]
                left.remove(node)
            persistence = Persistence.TRANSIENT if self._progress.now() < deadline else Persistence.PERMANENT
            return [Blocker(f"the probe for {finding.code}", finding, persistence=persistence) for finding in blocking]

        return blockers

    def _reach_node(self, node: str) -> list[Finding]:
        try:
            self._run(node, [])
        except RunError as error:
            return [_as_unavailable(finding, node) for finding in error.findings]
        return []

    def _probe_node(self, node: str, targets: Targets) -> list[Finding]:
        try:
            return probe(node, targets, partial(self._run, node))
        except RunError as error:
            return [replace(finding, node=node, is_fatal=False) for finding in error.findings]

    def _run(self, node: str, commands: list[Command]) -> Answers:
        done = self._access.run(node, ["python3", "-I", "-c", inspect.getsource(runner)], json.dumps(commands).encode())
        if done.status:
            raise access_failure(node, " ".join(done.stderr.decode(errors="replace").split())[-300:])
        return {command: (status, output) for command, (status, output) in zip(commands, json.loads(done.stdout))}


def _as_unavailable(finding: Finding, node: str = "") -> Finding:
    """Give a fault of access the code that says it came before the change. An API outage keeps its own."""
    if finding.code not in _ACCESS_FAULTS:
        return replace(finding, node=node)
    cause = finding.detail or finding.message
    message = "The probes cannot run a command on the node, even before the change"
    if not node:
        return Finding("node-access-unavailable", f"The pod that the probes need would be refused: {cause}")
    return Finding("node-access-unavailable", message, finding.fix, node, cause)
