"""The drain through the real client, on a scripted server whose clock only pauses move."""

import json
import socket
from urllib.parse import parse_qs, urlsplit

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._kube import own_pod
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Client, Response
from ansible_collections.day2net.cluster.plugins.module_utils._kube.drain import Drain

PATIENCE = 60
HOOK = 'admission webhook "virt-launcher-eviction-interceptor.kubevirt.io" denied the request: '


def refusal(code, message, **more):
    return Response(code, json.dumps({"message": message, **more}).encode(), "10")


GRANTED = Response(201, b"{}")
SPENT = "Cannot evict pod as it would violate the pod's disruption budget."
CAUSE = "The disruption budget strict needs 1 healthy pods and has 1 currently"
BUDGET = refusal(429, SPENT, details={"causes": [{"message": CAUSE}]})
TWO_BUDGETS = refusal(500, "This pod has more than one PodDisruptionBudget, which eviction does not support.")
EVACUATION = refusal(429, HOOK + 'Eviction triggered evacuation of VMI "shop/db"')
UNMOVABLE = refusal(429, HOOK + "VMI db is configured with an eviction strategy but is not live-migratable")
THROTTLED = Response(429, b"Too many requests, please try again later.\n", "1")
CLOSING = refusal(403, "unable to create new content in namespace shop because it is being terminated")
FORBIDDEN = refusal(403, 'pods "web" is forbidden: User "ops" cannot create resource "pods/eviction"')


def pod(name="web", owner="ReplicaSet", node="wk-1", phase="Running", namespace="shop", **metadata):
    owners = [{"kind": owner, "name": name.split(".")[0]}] if owner else []
    return {
        "metadata": {"name": name, "namespace": namespace, "uid": name, "ownerReferences": owners, **metadata},
        "spec": {"nodeName": node},
        "status": {"phase": phase},
    }


def vm(name="db", **fields):
    """What follows a dot in the name tells one VM's pods apart."""
    return pod(name, "VirtualMachineInstance", labels={"kubevirt.io": "virt-launcher"}, **fields)


def with_sidecar_alone(launcher):
    launcher["status"]["containerStatuses"] = [{"name": "compute", "state": {"terminated": {"exitCode": 0}}}]
    return launcher


class Server:
    """`answers` are to evictions, by the pod's name. A granted one removes the pod at once."""

    def __init__(self, *pods, **answers):
        self.pods, self.answers = {entry["metadata"]["name"]: entry for entry in pods}, answers
        self.time, self.events, self.asked = 0.0, [], []
        self.next_answers = {"dry": [], "real": []}  # given first, whatever the pod
        self.progress = Progress(now=lambda: self.time, sleep=self.sleep)

    def drain(self, force=False, stop_vms=False):
        return Drain(Client(self.send, self.progress, 300), self.progress, "wk-1", PATIENCE, force, stop_vms)

    def at(self, time, *changed, **answers):
        self.events.append((time, {entry["metadata"]["name"]: entry for entry in changed}, answers))

    def sleep(self, seconds):
        self.time += seconds
        assert self.time < 100_000, "the drain never ends"
        while self.events and self.events[0][0] <= self.time:
            _, pods, answers = self.events.pop(0)
            self.pods.update(pods)
            self.answers.update(answers)

    def send(self, method, url, headers, body):
        query = parse_qs(urlsplit(url).query)
        if method == "GET":
            node = query.get("fieldSelector", [""])[0].partition("=")[2]
            items = [entry for entry in self.pods.values() if node in ("", entry["spec"]["nodeName"])]
            return Response(200, json.dumps({"items": items}).encode())
        name = json.loads(body)["metadata"]["name"]
        assert json.loads(body)["deleteOptions"] == {"preconditions": {"uid": self.pods[name]["metadata"]["uid"]}}
        answer = self.answers.get(name, GRANTED)
        if scripted := self.next_answers["dry" if "dryRun" in query else "real"]:
            answer = scripted.pop(0)
        if "dryRun" not in query:
            self.asked.append((self.time, name))
            if answer.status in (201, 404):
                del self.pods[name]
        return answer

    def failure(self, **accepted):
        with pytest.raises(RunError) as raised:
            self.drain(**accepted).run()
        return [(finding.code, finding.message) for finding in raised.value.findings]


def guard(namespace):
    return pod(owner="", namespace=namespace, labels={"app": "guard"})


@pytest.mark.parametrize(
    ("given", "answer", "codes"),
    [
        (pod(), GRANTED, []),
        (pod(), BUDGET, []),
        (pod(), TWO_BUDGETS, ["pod-cannot-be-evicted"]),
        (pod(owner=""), GRANTED, ["pod-would-be-lost"]),
        (pod(owner=""), BUDGET, ["pod-would-be-lost"]),
        (pod(owner=""), refusal(404, "not found"), []),
        (pod(owner="", phase="Succeeded"), GRANTED, []),
        (pod(owner="", deletionTimestamp="2026-01-01T00:00:00Z"), GRANTED, []),
        (guard("openshift-etcd"), BUDGET, []),
        (guard("openshift-kube-apiserver"), GRANTED, []),
        (guard("openshift-kube-controller-manager"), GRANTED, []),
        (guard("openshift-kube-scheduler"), GRANTED, []),
        (guard("shop"), GRANTED, ["pod-would-be-lost"]),
        (pod(owner="", namespace="openshift-etcd"), GRANTED, ["pod-would-be-lost"]),
        (vm(), EVACUATION, []),
        (vm(), BUDGET, []),
        (vm(), UNMOVABLE, ["vm-cannot-migrate"]),
        (vm(), GRANTED, ["vm-would-shut-down"]),
        (with_sidecar_alone(vm()), GRANTED, []),
    ],
)
def test_what_the_check_finds_without_evicting(given, answer, codes):
    server = Server(given, **{given["metadata"]["name"]: answer})
    assert [finding.code for finding in server.drain(force=True, stop_vms=True).check()] == codes
    assert (server.asked, server.time) == ([], 0)


@pytest.mark.parametrize(
    "staying",
    [
        pod(owner="DaemonSet"),
        pod(owner="Node", annotations={"kubernetes.io/config.mirror": "abc"}),
        pod(owner="", labels={"day2net.cluster/node-access": "true"}),
        pod(phase="Failed"),
        pod(node="wk-2"),
    ],
)
def test_what_is_left_alone(staying):
    server = Server(staying)
    assert (server.drain().check(), server.drain().run(), server.asked) == ([], False, [])


@pytest.mark.parametrize("answer", [BUDGET, TWO_BUDGETS, CLOSING, refusal(409, "conflict")])
def test_a_refusal_holds_up_no_other_pod_and_is_tried_again(answer):
    server = Server(pod("a"), pod("b"), a=answer)
    server.at(30, a=GRANTED)
    assert server.drain().run() is True
    assert (server.asked[:2], server.pods) == ([(0, "a"), (0, "b")], {})


def test_a_pod_that_is_gone_already_is_no_change():
    assert Server(pod(), web=refusal(404, "not found")).drain().run() is False


def test_a_replacement_on_the_same_node_is_left_alone():
    server = Server(pod("a"), pod("b"), b=BUDGET)
    server.at(0.1, pod("a", uid="second"), b=GRANTED)
    assert (server.drain().run(), list(server.pods)) == (True, ["a"])


def test_patience_starts_again_with_each_pod_that_leaves():
    server = Server(pod("a"), pod("b"), pod("c"), a=BUDGET, b=BUDGET, c=BUDGET)
    for turn, name in enumerate("abc", 1):
        server.at(turn * (PATIENCE - 15), **{name: GRANTED})
    assert server.drain().run() is True


@pytest.mark.parametrize(
    ("given", "answer", "obstacle"),
    [
        (pod(), BUDGET, f"pod shop/web: {SPENT} {CAUSE}"),
        (
            pod(deletionTimestamp="2026-01-01T00:00:00Z"),
            GRANTED,
            "pod shop/web: it is terminating, and has not stopped yet",
        ),
        (vm(), UNMOVABLE, "VM shop/db: it cannot migrate"),
        (vm(), EVACUATION, "VM shop/db: it was asked to migrate, and no migration runs"),
    ],
)
def test_a_drain_that_stands_still_names_the_obstacle(given, answer, obstacle):
    server = Server(given, **{given["metadata"]["name"]: answer})
    assert server.failure() == [("drain-failed", f"wk-1 still has {obstacle}")]
    assert PATIENCE <= server.time <= PATIENCE + 5


@pytest.mark.parametrize(
    ("given", "code", "accepted"),
    [(pod("z", owner=""), "pod-would-be-lost", "force"), (vm("z"), "vm-would-shut-down", "stop_vms")],
)
def test_a_loss_that_came_after_the_check_needs_its_own_consent(given, code, accepted):
    server = Server(pod("a"), given)
    consent = {"force": True, "stop_vms": True, accepted: False}
    assert ([found for found, _ in server.failure(**consent)], server.asked) == ([code], [])
    assert (server.drain(**{accepted: True}).run(), server.pods) == (True, {})


def test_a_vm_that_can_no_longer_migrate_is_not_shut_down():
    server = Server(vm(), db=EVACUATION)
    server.at(10, db=GRANTED)
    assert server.failure() == [("drain-failed", "wk-1 still has VM shop/db: an eviction would now shut it down")]


@pytest.mark.parametrize("unclear", [BUDGET, TWO_BUDGETS, CLOSING, UNMOVABLE, refusal(409, "conflict")])
def test_a_vm_is_evicted_only_after_a_dry_run_that_says_it_migrates(unclear):
    server = Server(vm(), db=GRANTED)
    server.next_answers["dry"] = [unclear] * 3
    assert server.failure() == [("drain-failed", "wk-1 still has VM shop/db: an eviction would now shut it down")]
    assert server.asked == []


def test_a_throttled_dry_run_is_asked_again():
    server = Server(vm(), db=GRANTED)
    server.next_answers["dry"] = [THROTTLED] * 3
    assert [finding.code for finding in server.drain().check()] == ["vm-would-shut-down"]


def test_dry_runs_that_stay_throttled_cost_no_vm():
    server = Server(vm(), db=GRANTED)
    server.next_answers["dry"] = [THROTTLED] * 1000
    assert ([code for code, _ in server.failure()], server.asked) == (["api-unreachable"], [])


@pytest.mark.parametrize("transient", [THROTTLED, refusal(503, "unavailable")])
def test_a_vms_eviction_is_not_repeated_on_the_word_of_an_earlier_dry_run(transient):
    server = Server(vm(), db=EVACUATION)
    server.next_answers["real"] = [transient]
    server.at(0.1, db=GRANTED)
    assert server.failure() == [("drain-failed", "wk-1 still has VM shop/db: an eviction would now shut it down")]
    assert list(server.pods) == ["db"]


@pytest.mark.parametrize("repeated", [EVACUATION, BUDGET])
@pytest.mark.parametrize("end", [vm(phase="Succeeded"), with_sidecar_alone(vm())])
def test_a_running_migration_is_progress_however_long(repeated, end):
    server = Server(vm(), db=EVACUATION)
    server.at(1, vm("db.1", node="wk-2"), db=repeated)
    server.at(1800, end, db=GRANTED)
    assert (server.drain().run(), server.time >= 1800) == (True, True)
    assert server.progress.lines[:2] == ["VM shop/db is migrating", "Waiting for VM shop/db to leave wk-1"]
    assert len(server.progress.lines) > 1800 / 30


@pytest.mark.parametrize(
    "other",
    [
        vm("db.1", node="", phase="Pending"),
        vm("db.1", node="wk-2", phase="Failed"),
        with_sidecar_alone(vm("db.1", node="wk-2")),
        vm("other.1", node="wk-2"),
    ],
)
def test_what_is_no_running_migration(other):
    server = Server(vm(), other, db=EVACUATION)
    assert "no migration runs" in server.failure()[0][1]


def test_migrations_that_keep_failing_are_no_progress():
    server = Server(vm(), db=EVACUATION)
    for attempt in range(50):
        server.at(attempt * 100, vm("db.1", node="wk-2", uid=f"attempt-{attempt}"))
    assert server.failure() == [("drain-failed", "wk-1 still has VM shop/db: its migration failed")]
    assert 300 < server.time < 400


@pytest.mark.parametrize(
    ("answer", "code"), [(FORBIDDEN, "missing-permission"), (refusal(503, "unavailable"), "api-unreachable")]
)
def test_no_answer_is_not_taken_for_a_pod_that_may_leave(answer, code):
    with pytest.raises(RunError) as raised:
        Server(vm(), db=answer).drain().check()
    assert [finding.code for finding in raised.value.findings] == [code]


def with_spec(entry, **spec):
    return {**entry, "spec": {**entry["spec"], **spec}}


@pytest.mark.parametrize(
    ("hostname", "own"),
    [
        ("automation-job-7", pod("automation-job-7", owner="")),
        ("heal-x1", pod("heal-x1", owner="Job")),
        ("j" * 62, pod("j" * 62 + "-x1", owner="Job")),
        ("runner", with_spec(pod("job-x1", owner="Job"), hostname="runner")),
        ("wk-1", with_spec(pod("job-x1", owner="Job", uid="0c7e-41"), hostNetwork=True)),
    ],
    ids=["AAP", "Job", "long name", "own host name", "host network"],
)
def test_the_runs_own_pod_is_refused_whatever_is_accepted(monkeypatch, tmp_path, hostname, own):
    monkeypatch.setattr(socket, "gethostname", lambda: hostname)
    mounts = tmp_path / "mountinfo"
    mounts.write_text("812 790 8:4 /var/lib/kubelet/pods/0c7e-41/etc-hosts /etc/hosts rw,relatime - xfs /dev/sda4 rw\n")
    monkeypatch.setattr(own_pod, "_MOUNTS", mounts)
    server = Server(pod("a"), own)
    (found,) = server.drain().check()
    assert (found.code, found.blocks([found.code])) == ("run-would-end-itself", True)
    assert own["metadata"]["name"] in found.message
    assert (server.failure(force=True, stop_vms=True), server.asked) == ([(found.code, found.message)], [])


@pytest.mark.parametrize(
    "given",
    [pod("db", node="wk-2"), pod("db", owner="DaemonSet"), with_spec(pod("db"), hostNetwork=True), vm("db")],
    ids=["elsewhere", "not evicted", "only a namesake", "in a VM that migrates"],
)
def test_a_run_that_outlives_the_drain_is_not_refused(monkeypatch, given):
    monkeypatch.setattr(socket, "gethostname", lambda: "db")
    assert Server(given, db=EVACUATION).drain().check() == []
