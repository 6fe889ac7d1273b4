"""The only file of the golden tests that imports the collection."""

import copy
import json
from datetime import datetime
from types import SimpleNamespace
from unittest import mock

from ansible.parsing.dataloader import DataLoader
from ansible.playbook.task import Task
from ansible.template import Templar
from ansible_collections.day2net.cluster.plugins.action import export, publish, render
from ansible_collections.day2net.cluster.plugins.filter.manifests import FilterModule
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._commands.entry import execute

manifests = FilterModule().filters()["manifests"]

_HOST = {"inventory_hostname": "localhost"}


def run(module, options, cluster, check_mode=False, diff=False, run_tasks=None):
    """A module's result on a cluster in memory, which also keeps the clock and hears the progress lines."""
    progress = Progress(show=cluster.log.append, now=cluster.now, sleep=cluster.sleep)
    result = execute(module, copy.deepcopy(options), lambda: cluster, progress, check_mode, diff, run_tasks)
    return json.loads(json.dumps(result))


def render_folder(folder, options):
    return _action(render, {**options, "output_dir": str(folder)}).run(task_vars=_HOST)


def export_folder(folder, result):
    _action(export, {}).finish(result, {"output_dir": str(folder)}, _HOST)


def publish_files(folder, *results, job="apply", check_mode=False):
    paths = {"day2net_result_file": str(folder / "result.json"), "day2net_report_file": str(folder / "report.html")}
    registered = {f"task_{number}": result for number, result in enumerate(results)}
    arguments = {"registered": list(registered), "job": job, "set_stats": True}
    with mock.patch.object(publish, "datetime", SimpleNamespace(now=lambda zone: datetime(2027, 3, 1, tzinfo=zone))):
        return _action(publish, arguments, check_mode).run(task_vars={**_HOST, **paths, **registered})


def _action(plugin, arguments, check_mode=False):
    task, loader = Task(), DataLoader()
    task.args, task.check_mode, task.diff = copy.deepcopy(arguments), check_mode, False
    connection = SimpleNamespace(_shell=SimpleNamespace(tmpdir=None))
    return plugin.ActionModule(task, connection, None, loader, Templar(loader), None)
