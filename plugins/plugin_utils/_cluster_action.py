"""What every cluster module needs on the controller: input read before Ansible converts it, and live progress."""

from __future__ import annotations

import os
from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils._cluster.connection import CONNECTION_OPTIONS
from ..module_utils._cluster.progress import CONTROLLER_DIRECTORY
from ..module_utils._intent.options import MODULES, NETWORKS
from ..module_utils._intent.schema import Reader, is_blank, unknown_option
from ..module_utils._model.resources import Json, dig
from ..module_utils._report.codes import WARNING
from ..module_utils._report.findings import Finding, RunError, describe, refusal
from ._relay import relay
from ._variables import check_names, plain, read_variables

_CLUSTER_FACT = "__day2net_cluster"  # where the roles register cluster_info


class ClusterAction(ActionBase):
    module: str

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        task_vars = task_vars or {}
        super().run(tmp, task_vars)
        try:
            arguments = self._arguments(task_vars)
        except RunError as error:
            return refusal(error.findings)
        result = self._run_module(arguments, task_vars)
        result.pop("invocation", None)
        for finding in result.get("findings", []) if "progress" in result else []:
            if finding["severity"] == WARNING:
                self._display.warning(describe(finding))
        return result

    def _arguments(self, task_vars: Json) -> Json:
        options, reader = MODULES[self.module], Reader()
        given = plain(self._task.args)
        if reader.mapping({"from_variables": given.get("from_variables")}, MODULES["cluster_info"])["from_variables"]:
            variables = read_variables(task_vars, self._templar.template, [*options, "connection"])
            reader.problems += [*check_names(task_vars), *_check_fleet(task_vars)]
            variables.update({"only": list(NETWORKS)} if "only" in options else {})
            given = {**_connection(variables.pop("connection", {}), reader), **variables, **given}
        connection = {key: given.pop(key) for key in CONNECTION_OPTIONS if key in given}
        clean = reader.mapping(given, options)
        if reader.problems:
            raise RunError(*reader.problems)
        return {**{key: value for key, value in connection.items() if not is_blank(value)}, **_stated(clean)}

    def _run_module(self, arguments: Json, task_vars: Json) -> Json:
        def execute() -> Json:
            name = f"day2net.cluster.{self.module}"
            return dict(self._execute_module(module_name=name, module_args=arguments, task_vars=task_vars))

        def show(line: str) -> None:
            self._display.display(f"[{task_vars.get('inventory_hostname')}] {line}")

        if self._connection.transport != "local" or self._task.become:
            result = execute()
            for line in result.get("progress", []):
                show(line)
            return result
        declared = self._task.environment
        with relay(show) as environment:
            if arguments.get("from_variables"):
                # A relative path means the user's directory, not that of the collection's playbook.
                environment[CONTROLLER_DIRECTORY] = os.getcwd()
            self._task.environment = [*(declared if isinstance(declared, list) else [declared]), environment]
            try:
                return execute()
            finally:
                self._task.environment = declared


def _stated(value: Any) -> Any:
    """Without the options that are unset, which Ansible would otherwise check against their choices."""
    return {key: item for key, item in value.items() if item is not None}


def _connection(given: Any, reader: Reader) -> Json:
    if not isinstance(given, dict):
        reader.problems.append(Finding("invalid-value", "day2net_connection is not a mapping of options"))
        return {}
    unknown = [key for key in given if key not in CONNECTION_OPTIONS]
    reader.problems += [unknown_option(f"day2net_connection.{key}", str(key), CONNECTION_OPTIONS) for key in unknown]
    return {key: value for key, value in given.items() if key not in unknown}


def _check_fleet(task_vars: Json) -> list[Finding]:
    ours = dig(task_vars.get(_CLUSTER_FACT), "cluster_id")
    hostvars = task_vars["hostvars"]
    twins = [
        host
        for host in (task_vars.get("ansible_play_hosts_all", []) if ours else [])
        if dig(plain(hostvars[host].get(_CLUSTER_FACT)), "cluster_id") == ours
    ]
    return [Finding("same-cluster-twice", f"The hosts {', '.join(twins)} reach one cluster")] if len(twins) > 1 else []
