"""Calls the modules in process, which saves the seconds that Ansible takes to start."""

import copy
import json
from functools import partial

from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._commands.entry import execute
from ansible_collections.day2net.cluster.plugins.module_utils._kube.connection import connect
from ansible_collections.day2net.cluster.plugins.plugin_utils._fabric_files import fabric_files


class Driver:
    def __init__(self, kubeconfig):
        self.transport = partial(connect, kubeconfig=str(kubeconfig))
        self.progress = partial(Progress, print)

    def run(self, module, check_mode=False, run_tasks=None, **options):
        result = execute(module, copy.deepcopy(options), self.transport, self.progress(), check_mode, True, run_tasks)
        return json.loads(json.dumps(result))

    def network(self, **options):
        return self.run("network", **options)

    def fabric(self, **options):
        """The text of each file that the playbook fabric would write, whole or not."""
        result = self.run("fabric", **options)
        assert not result["failed"], result["msg"]
        files, findings = fabric_files(result, ["switch-file-incomplete"])
        assert files, findings
        return files

    def network_info(self, **options):
        return self.run("network_info", **options)
