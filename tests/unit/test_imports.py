"""Ansible compiles every file that a process imports, so a rerun leaves out what it does not use."""

import re
from pathlib import Path

from ansible_collections.day2net.cluster.plugins.module_utils._commands import entry, rounds
from ansible_collections.day2net.cluster.plugins.module_utils._commands.watch import service
from steering import Hooks, wanted
from tables import Site

PLUGINS = Path(__file__).resolve().parents[2] / "plugins"
UTILS = PLUGINS / "module_utils"
RERUN = ("action/network.py", "action/cluster_info.py", "action/publish.py", "lookup/play_hosts.py")
NOT_IN_A_RERUN = (
    *("_commands/export", "_commands/fabric", "_commands/snapshot", "_commands/inspection", "_commands/rendering"),
    *("_commands/bonding/", "_commands/watch/service", "_commands/prepare", "_commands/history", "_node/"),
    *("_kube/drain", "_kube/focus", "_kube/mirror", "_kube/node_pods", "_kube/snapshot/folder", "_probe/prober"),
    *("_networks/export/", "_checks/policies", "_plan/adoption", "_topology/builder", "_topology/describe"),
    *("_output/metrics", "plugin_utils/_junit", "plugin_utils/_html_report", "plugin_utils/_csv_report"),
)
NOT_IN_A_LIVE_RUN = ("_networks/export/", "_kube/snapshot/")


def imported_by(path, indent):
    """Read as text, because parsing every file takes seconds."""
    text = re.sub(r"^if TYPE_CHECKING:\n(    .*\n)+", "", path.read_text(), flags=re.MULTILINE)
    for dots, module, names in re.findall(rf"^{indent}from (\.+)(\S*) import (\([^)]*|.*)", text, re.MULTILINE):
        package = path.parents[len(dots) - 1].joinpath(*module.split("."))
        if package.is_dir():
            yield from (package / f"{name}.py" for name in re.findall(r"(\w+)(?: as \w+)?", names))
        else:
            yield package.with_suffix(".py")


def imported_on_use(path):
    return imported_by(path, indent=" +")


def imported_with(paths):
    found, waiting = set(), list(paths)
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += imported_by(path, indent="")
    return found


def among(paths, parts):
    starts = tuple(f"{folder}/{part}" for folder in (PLUGINS, UTILS) for part in parts)
    return {path for path in paths if str(path).startswith(starts)}


def test_a_rerun_imports_no_other_job():
    imported = imported_with(PLUGINS / name for name in RERUN)
    assert UTILS / "_plan/planner.py" in imported  # or each worker would compile the run again
    assert among(imported, NOT_IN_A_RERUN) == set()


def test_each_name_of_the_list_is_a_file():
    files = list(PLUGINS.rglob("*.py"))
    assert [part for part in NOT_IN_A_RERUN if not among(files, [part])] == []


def test_the_rest_of_a_run_is_all_that_it_can_import_later():
    dispatcher = UTILS / "_commands/entry.py"  # its own late imports are the other jobs
    imported = imported_with([dispatcher, *imported_on_use(UTILS / "_commands/late_imports.py")])
    later = {file for path in imported - {dispatcher} for file in imported_on_use(path)} - imported
    assert later
    assert later == among(later, NOT_IN_A_LIVE_RUN)


def test_a_run_imports_its_rest_before_the_first_write_or_hook_and_a_rerun_never(monkeypatch):
    site, hooks, done_before = Site(), Hooks(), []
    monkeypatch.setattr(rounds, "import_rest_of_run", lambda: done_before.append([*site.writes, *hooks.calls]))
    site.succeeds(**wanted(), **hooks.options)
    assert hooks.calls
    site.succeeds(**wanted(), **hooks.options)
    assert done_before == [[]]


def test_watch_imports_the_rest_of_a_run_when_it_starts(monkeypatch):
    calls = []
    monkeypatch.setattr(entry, "import_rest_of_run", lambda: calls.append("import"))
    monkeypatch.setattr(service, "watch", lambda *_: calls.append("watch") or {"failed": False})
    Site().run("watch")
    assert calls == ["import", "watch"]
