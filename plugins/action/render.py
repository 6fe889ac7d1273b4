from __future__ import annotations

from pathlib import Path

import yaml
from ansible.plugins.action import ActionBase

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import Finding, RunError, refusal
from ..module_utils._base.result import Outcome, Result
from ..module_utils._commands.options import MODULES
from ..module_utils._commands.rendering import render
from ..plugin_utils._arguments import read_arguments, warn
from ..plugin_utils._files import as_manifests, for_host, update_folder

_HEADER = "# Rendered by day2net.cluster. The next render reads the nodes' addresses from here.\n"


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        task_vars = task_vars or {}
        super().run(tmp, task_vars)
        try:
            _, params = read_arguments(self, MODULES["render"], task_vars)
            folder = for_host(params["output_dir"], task_vars, is_folder=True)
            earlier = _earlier_files(folder)
            manifests, findings = render(params, [document for documents in earlier.values() for document in documents])
            files: dict[str, str | None] = {
                f"{name}.yml": _HEADER + as_manifests(documents) for name, documents in manifests.items()
            }
            index = {"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": list(files)}
            files = {**dict.fromkeys(earlier), **files, "kustomization.yaml": _HEADER + as_manifests([index])}
            diff = update_folder(folder, files, _HEADER, self._task.check_mode)
        except RunError as error:
            return refusal(error.findings)
        report = Result(Outcome.CONVERGED, findings, params["accept"], changed=bool(diff)).as_dict()
        warn(self, report["findings"])
        return {**report, "msg": f"The manifests are in {folder}", "diff": diff if self._task.diff else []}


def _earlier_files(folder: Path) -> dict[str, list[Json]]:
    found = {}
    for path in sorted(folder.glob("*.yml")):
        text = path.read_text(errors="replace")
        try:
            if text.startswith(_HEADER):
                found[path.name] = [document for document in yaml.safe_load_all(text) if isinstance(document, dict)]
        except yaml.YAMLError:
            # Going on without it could renumber nodes.
            raise RunError(Finding("invalid-value", f"{path} is not valid YAML", "Restore it.")) from None
    return found
