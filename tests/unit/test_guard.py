import itertools
import subprocess
import sys

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._node import guard
from fake_node import FakeNode

REBOOT = ["systemctl", "reboot"]


class PowerCut(BaseException):
    pass


def cut_power_at(monkeypatch, number):
    """Every step that reaches the disk ends in a sync."""
    count, sync = itertools.count(), guard._sync

    def failing(directory):
        if next(count) == number:
            raise PowerCut
        sync(directory)

    monkeypatch.setattr(guard, "_sync", failing)


def let_time_pass(node):
    clock = itertools.count(step=100)
    if node.guard.is_installed():
        node.guard.watch(now=lambda: next(clock), sleep=lambda seconds: None)


def left_alone(node):
    """Boots the node, and again for as long as the guard asks. Returns the number of reboots that it asked for."""
    for reboots in range(5):
        node.commands.clear()
        node.boot()
        let_time_pass(node)
        if REBOOT not in node.commands:
            return reboots
    raise AssertionError("the node reboots for ever")


@pytest.fixture
def node(tmp_path):
    return FakeNode(tmp_path)


def test_an_unconfirmed_node_restores_its_files_and_reboots_once(node):
    original = node.files()
    node.swap()
    assert left_alone(node) == 1
    assert node.files() == original
    assert "900 s" in node.step("status")["guard"]["reason"]
    assert list(node.root.glob("etc/systemd/**/day2net*")) == []
    assert not node.step("confirm")["confirmed"]


def test_a_node_that_is_never_rebooted_rolls_back_too(node):
    original = node.files()
    node.swap()
    let_time_pass(node)
    assert (node.files(), node.commands.count(REBOOT)) == (original, 1)


def test_a_second_boot_on_trial_starts_on_the_old_files(node):
    original = node.files()
    node.swap()
    node.boot()
    assert node.files() != original
    assert left_alone(node) == 0
    assert (node.files(), node.uplink) == (original, "eno1")


def test_the_guard_is_gone_after_confirmation_and_nothing_is_lost(node):
    original = node.files()["eno1.nmconnection"][0]
    node.convert()
    assert not node.guard.is_installed()
    assert left_alone(node) == 0
    assert node.uplink == "bond0"
    assert [path.read_text() for path in node.root.glob("var/lib/day2net/backups/*/*/eno1*")] == [original]


def test_no_file_changes_unless_the_guard_runs(node):
    original, run = node.files(), node.run
    node.steps = type(node.steps)(
        str(node.root), lambda command, given: (1, "") if "start" in command else run(command)
    )
    answer = node.step("swap", paths=node.step("plan")["paths"], node_addresses=[])
    assert "did not start" in answer["findings"][0]["message"]
    assert (node.files(), node.guard.is_installed()) == (original, False)


@pytest.mark.parametrize("ending", ["confirm", "time out"])
def test_a_power_cut_at_any_step_leaves_one_whole_set_of_files(tmp_path, monkeypatch, ending):
    done = FakeNode(tmp_path / "done")
    original = done.files()
    done.convert()
    for number in itertools.count():
        node, proved = FakeNode(tmp_path / str(number)), False
        try:
            with monkeypatch.context() as patch:
                cut_power_at(patch, number)
                node.swap()
                node.boot()
                proved = ending == "confirm"
                node.step("confirm") if proved else let_time_pass(node)
        except PowerCut:
            pass
        else:
            break
        assert left_alone(node) <= 1
        assert node.files() in ([original, done.files()] if proved else [original]), number
        node.step("dismiss")
        if node.step("plan")["paths"]:
            node.convert()
        assert (node.files(), node.guard.is_installed()) == (done.files(), False), number
    assert number > 20


def test_the_copy_on_the_node_runs_alone(node):
    node.swap()
    script = node.root / "var/lib/day2net/guard/guard.py"
    done = subprocess.run([sys.executable, "-I", "-S", script], capture_output=True, text=True, check=False)
    assert done.stderr.startswith("usage:")
