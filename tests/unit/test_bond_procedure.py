"""The controller's side, against a node in a folder and a cluster in memory."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import Finding, RunError
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding import cluster_checks as checks
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.cluster_checks import Member
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.options import bond_options
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.procedure import (
    Procedure,
    UnreachableError,
)
from ansible_collections.day2net.cluster.plugins.module_utils._objects.nodes import Node
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import (
    CORDON_ANNOTATION,
    ETCD,
    Resource,
)
from ansible_collections.day2net.cluster.plugins.modules.primary_bond_step import read_request
from fake_node import BOND, FakeNode


class Killed(BaseException):
    pass


class Site:
    """Plays both the node's connection and the cluster."""

    name = "wk-1"

    def __init__(self, root):
        self.node, self.time, self.events = FakeNode(root), 0.0, []
        self.cordoned = self.ours = self.alone = self.bond_cuts_off = False
        self.left, self.stuck, self.api_down_until, self.steps_to_live = ["apps/web"], False, 0, None

    def sleep(self, seconds):
        self.time += seconds
        if self.is_cut_off() and self.time > 900:
            self.node.guard.roll_back("it was not confirmed", reboot=True)
            self.node.boot()

    def is_cut_off(self):
        return self.bond_cuts_off and self.node.uplink == "bond0"

    def boot_id(self):
        if self.is_cut_off():
            raise UnreachableError("timed out")
        return self.node.guard.boot_id()

    def step(self, name, request):
        self.boot_id()
        answer = self.node.steps.take(name, read_request(request))
        if name == "reboot" or request.get("reboot"):
            self.events.append("reboot")
            self.node.boot()
            self.api_down_until = self.time + 200 * self.alone
        if self.steps_to_live is not None:
            self.steps_to_live -= 1
            if self.steps_to_live < 0:
                raise Killed
        return {**answer, **({"seconds_left": 800} if name == "status" else {})}

    def member(self):
        if self.time < self.api_down_until:
            raise RunError(Finding("api-unreachable", "refused"))
        node = Node(self.name, ready=not self.is_cut_off(), addresses=("192.0.2.21",))
        return Member(node, self.node.guard.boot_id(), self.cordoned, {CORDON_ANNOTATION: "true"} if self.ours else {})

    def is_alone(self):
        return self.alone

    def check(self, *arguments):
        return []

    def pods(self, *standings):
        return self.left

    def evict(self, force):
        self.events.append("evict")
        self.left = self.left if self.stuck else []
        return "a PodDisruptionBudget forbids it" * self.stuck

    def cordon(self):
        changed = not self.cordoned
        self.cordoned, self.ours = True, self.ours or changed
        return changed

    def uncordon(self):
        changed = self.ours
        self.cordoned, self.ours = self.cordoned and not self.ours, False
        return changed

    def run(self, check_mode=False, **changes):
        """As the role does. Returns whether anything changed, and the codes of the findings."""
        params = {"primary_bond": BOND, "allow_reboot": True, "accept": [], "patience": 300, "confirm_timeout": 900}
        progress = Progress(now=lambda: self.time, sleep=self.sleep)
        procedure = Procedure(bond_options({**params, **changes}), "host-1", self, self, progress)
        try:
            answer = procedure.check(check_mode)
            if answer["drain"] and not check_mode:
                procedure.drain(self.evict)
            if answer["work"] and not check_mode:
                procedure.convert(answer.get("paths", []))
        except RunError as error:
            procedure.findings += error.findings
        return procedure.changed, [finding.code for finding in procedure.findings]


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def test_a_conversion_drains_and_reboots_once_and_a_rerun_does_neither(site):
    assert site.run() == (True, [])
    assert site.run(allow_reboot=False) == (False, [])
    assert (site.events, site.node.uplink, site.cordoned) == (["evict", "reboot"], "bond0", False)


def test_nothing_happens_without_consent_or_in_check_mode(site):
    original = site.node.files()
    assert site.run(allow_reboot=False) == (False, ["reboot-not-allowed"])
    assert site.run(check_mode=True, allow_reboot=False) == (False, [])
    assert (site.events, site.cordoned, site.node.files()) == ([], False, original)


def test_a_host_that_is_another_node_is_refused(site):
    site.node.links["br-ex"]["addr_info"][0]["local"] = "192.0.2.22"
    assert site.run() == (False, ["host-is-not-the-node"])


def test_a_node_that_was_cordoned_stays_so(site):
    site.cordoned = True
    assert site.run() == (True, [])
    assert site.cordoned


def test_a_single_node_is_not_drained_and_its_api_may_be_down(site):
    site.alone = True
    assert site.run() == (True, [])
    assert (site.events, site.node.uplink, site.time >= 200) == (["reboot"], "bond0", True)


def test_a_drain_that_cannot_finish_leaves_the_node_as_it_was(site):
    site.stuck, original = True, site.node.files()
    assert site.run()[1] == ["drain-failed"]
    assert (site.cordoned, site.node.files(), "reboot" in site.events) == (False, original, False)


@pytest.mark.parametrize("cut_off", [False, True])
def test_a_bond_that_does_not_work_ends_on_the_old_files(site, cut_off):
    site.bond_cuts_off, original = cut_off, site.node.files()
    assert site.run(primary_bond={**BOND, "mode": "802.3ad"})[1] == ["bond-rolled-back"]
    assert (site.node.files(), site.node.uplink, site.cordoned) == (original, "eno1", False)
    assert not site.node.guard.is_installed()


def test_a_finished_node_with_a_dead_port_is_not_green(site):
    site.run()
    site.node.links["eno2"]["flags"] = ["UP"]
    assert site.run() == (False, ["bond-not-healthy"])


@pytest.mark.parametrize("steps", range(8))
def test_a_run_that_is_killed_after_any_step_resumes_with_no_extra_reboot(site, steps):
    site.steps_to_live = steps
    with pytest.raises(Killed):
        site.run()
    site.steps_to_live = None
    assert site.run()[1] == []
    assert (site.events.count("reboot"), site.node.uplink, site.cordoned) == (1, "bond0", False)
    assert not site.node.guard.is_installed()


DEGRADED = Resource(ETCD, "cluster", status={"conditions": [{"type": "EtcdMembersDegraded", "status": "True"}]})


@pytest.mark.parametrize(
    ("ready", "etcd", "safe"),
    [
        ([1], None, True),
        ([1, 1], None, False),
        ([1, 1, 1], None, True),
        ([1, 1, 0], None, False),
        ([1, 1, 1], DEGRADED, False),
    ],
)
def test_etcd_keeps_its_quorum(ready, etcd, safe):
    role = {"node-role.kubernetes.io/master": ""}
    members = [Member(Node(f"cp-{number}", role, bool(up))) for number, up in enumerate(ready)]
    codes = [finding.code for finding in checks.check_health("cp-0", members, [], etcd)]
    assert ("etcd-quorum-at-risk" not in codes) == safe
