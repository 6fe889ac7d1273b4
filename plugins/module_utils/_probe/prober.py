"""Runs the probes on many nodes at once."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Sequence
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

    def missing_rights(self) -> list[Finding]:
        return self._access.missing_rights()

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
        """A readiness test that probes again only the nodes that have not passed. LACP and BGP take a moment."""
        left, deadline = dict(targets), self._progress.now() + self._grace

        def blockers() -> list[Blocker]:
            findings = self.look(left)
            blocking = [finding for finding in findings if finding.blocks(self._accept)]
            for node in set(left) - {finding.node for finding in blocking}:
                self.accepted += [finding for finding in findings if finding.node == node]
                del left[node]
            persistence = Persistence.TRANSIENT if self._progress.now() < deadline else Persistence.PERMANENT
            return [Blocker(f"the probe for {finding.code}", finding, persistence=persistence) for finding in blocking]

        return blockers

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
