"""A run in a process of its own, which tasks attach to."""

import os
import stat

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import Finding, RunError, refusal
from ansible_collections.day2net.cluster.plugins.module_utils._commands import stepwise

from lab.kube import until

# The modules fork with one thread. pytest has more, none of which the child needs.
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
FILES = {"before_batch": "/before.yml", "after_batch": "/after.yml"}
BATCH = {"number": 2, "total": 4}


def work(progress, run_tasks):
    try:
        progress.say("first")
        answers = [run_tasks("before_batch", BATCH)]
        progress.say("second")
        return {"answers": [*answers, run_tasks("after_batch", BATCH)]}
    except RunError as error:
        return refusal(error.findings)


def test_each_task_hears_its_part_and_the_run_hears_how_the_hooks_went():
    lines = []
    paused = stepwise.start(work, FILES, lambda: None, 60, lines.append)["paused"]
    assert (lines, paused["file"], paused["batch"]) == (["first"], "/before.yml", BATCH)
    folder = os.path.dirname(paused["run"])
    assert stat.S_IMODE(os.stat(folder).st_mode) == 0o700
    assert stepwise.resume(paused["run"], None, lines.append)["paused"]["hook"] == "after_batch"
    assert stepwise.resume(paused["run"], "Ping", lines.append) == {"answers": [None, "Ping"]}
    assert (lines, os.path.exists(folder)) == (["first", "second"], False)


def ended():
    raise RunError(Finding("run-cancelled", "The playbook has ended"))


@pytest.mark.parametrize(("watch", "patience"), [(ended, None), (lambda: None, 0.1)])
def test_a_run_that_nobody_comes_back_to_ends(watch, patience):
    address = stepwise.start(work, FILES, watch, patience, print)["paused"]["run"]
    until(lambda: not os.path.exists(address), "the run to end")
    assert stepwise.resume(address, None, print)["findings"][0]["code"] == "run-cancelled"


def test_a_temporary_folder_too_deep_for_a_socket_is_refused_before_any_work(tmp_path, monkeypatch):
    (tmp_path / ("deep" * 30)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / ("deep" * 30)))
    assert "TMPDIR" in stepwise.start(work, FILES, lambda: None, 60, pytest.fail)["msg"]


@pytest.mark.parametrize(
    ("hook", "given", "steps"),
    [
        ("before_batch", FILES, 6),
        ("after_batch", FILES, 5),
        ("before_batch", ["before_batch"], 3),
        ("after_batch", ["after_batch"], 3),
    ],
)
def test_the_steps_that_a_stage_has_left(hook, given, steps):
    assert stepwise.steps_left(hook, BATCH, given) == steps
