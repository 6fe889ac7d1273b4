from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ansible.plugins.action import ActionBase

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import Finding, RunError, refusal
from ..module_utils._base.masking import censored_report
from ..module_utils._base.names import repeated
from ..module_utils._base.progress import Progress
from ..module_utils._base.result import Outcome, Result
from ..module_utils._commands.bonding.cluster_side import ClusterSide
from ..module_utils._commands.bonding.options import bond_options
from ..module_utils._commands.bonding.procedure import Procedure
from ..module_utils._commands.options import MODULES
from ..module_utils._kube.client import Client
from ..module_utils._kube.connection import connect
from ..plugin_utils._arguments import read_arguments, warn
from ..plugin_utils._node_access import NodeAccess


class ActionModule(ActionBase):
    _supports_check_mode = True
    _secrets: set[str]

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        task_vars = task_vars or {}
        super().run(tmp, task_vars)
        host = task_vars["inventory_hostname"]
        progress = Progress(lambda line: self._display.display(f"[{host}] {line}"))
        self._secrets = progress.secrets  # filled in by the connection
        try:
            connection, params = read_arguments(self, MODULES["primary_bond"], task_vars)
            _check_request(params["primary_bond"])
            client = Client(connect(progress, **connection), progress, params["patience"])
        except RunError as error:
            return censored_report(refusal(error.findings), progress.secrets)
        cluster = ClusterSide(client, params["node_name"] or host)
        procedure = Procedure(bond_options(params), host, NodeAccess(self, task_vars), cluster, progress)
        answer: Json = {}
        try:
            if params["stage"] == "check":
                answer = procedure.check(self._task.check_mode)
            elif params["stage"] == "drain" and not self._task.check_mode:
                procedure.drain()
                answer = {"drained": True}
            elif not self._task.check_mode:
                procedure.convert(params["paths"] or [])
        except RunError as error:
            procedure.findings += procedure.left_behind()
            return self._report(procedure, params, cluster.name, {}, error)
        return self._report(procedure, params, cluster.name, answer)

    def _report(
        self, procedure: Procedure, params: Json, name: str, answer: Json, error: RunError | None = None
    ) -> Json:
        result = Result(
            Outcome.PLANNED,
            _on_node(procedure.findings, name),
            params["accept"],
            changed=procedure.changed or bool(self._task.check_mode and answer.get("work")),
            has_work_left=params["stage"] == "drain" or bool(answer.get("work")),
            causes=_on_node(error.findings, name) if error else (),
        )
        if error or result.is_blocked:
            result = replace(result, outcome=Outcome.ABORTED)
        result = replace(result, networks=[_network_entry(params["primary_bond"], name, result)])
        report = censored_report(result.as_dict(), self._secrets)
        warn(self, report["findings"])
        return {"work": False, "drain": False, "paths": [], **answer, **report}


def _on_node(findings: Iterable[Finding], name: str) -> list[Finding]:
    return [replace(finding, node=finding.node or name) for finding in findings]


def _network_entry(bond: Json, node: str, result: Result) -> Json:
    state = "ready" if result.ready else "pending"
    nodes = {node: {"state": "failed" if result.failed else state}}
    return {"name": bond["name"], "kind": "primary-bond", "state": bond["state"], "ready": result.ready, "nodes": nodes}


def _check_request(bond: Json | None) -> None:
    if bond is None:
        raise RunError(Finding("invalid-value", "day2net_primary_bond is missing", "Give its name, mode and ports."))
    for port in repeated(bond["ports"] or []):
        raise RunError(Finding("duplicate-name", f"day2net_primary_bond.ports: {port} is given more than once"))
