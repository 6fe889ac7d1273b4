"""`drain`, for a change of the bond that pods and VMs are attached to."""

import itertools
import json
import socket

import pytest
from faults import Killed, Line, at_write, kill
from hosts import bond, network
from scenario import finding, findings, two_workers

from lab import kube
from lab.kubevirt import KubeVirt
from lab.pods import Pods

pytestmark = two_workers
WORKERS = ["wk-1", "wk-2"]
BEFORE = network(bonds=[bond()])
AFTER = network(bonds=[bond(mode="active-backup")])


@pytest.fixture
def pods(lab, hosts):
    hosts.changes(BEFORE)
    with Pods(lab) as running:
        running.add("shop", "web", WORKERS, networks="fast")
        config = json.dumps({"cniVersion": "0.3.1", "type": "macvlan", "master": "bond1"})
        lab.client.apply(kube.NAD, kube.NAD.new("fast", "shop", spec={"config": config}))
        yield running


def cordoned(lab):
    return [kube.name_of(node) for node in lab.client.items(kube.NODE) if node["spec"].get("unschedulable")]


def modes(lab):
    return [lab.interfaces(node)["bond1"]["link-aggregation"]["mode"] for node in WORKERS]


def riders_at_each_write(lab, pods):
    """Filled in as each node's policy changes."""
    riders = {}

    def note(old, new):
        if old and new and old["spec"] != new["spec"]:
            node = new["metadata"]["annotations"]["day2net.cluster/node"]
            riders.setdefault(node, [name for name in pods.on(node) if name.startswith("shop/")])

    lab.world.stores[kube.NNCP].listeners.append(note)
    return riders


def test_each_node_is_empty_when_its_bond_changes(lab, hosts, pods):
    lab.grant_drain()
    with KubeVirt(pods) as virt:
        virt.add_vm("shop", "db", "wk-1", networks="fast")
        summary = hosts.succeeds(AFTER, drain=True, check_mode=True)["summary"]
        assert "Drained first: wk-1, wk-2" in summary
        assert "Moved: VM shop/db, pod shop/web-0, pod shop/web-1" in summary
        assert (pods.ended, cordoned(lab)) == ([], [])

        riders = riders_at_each_write(lab, pods)
        hosts.converges(AFTER, drain=True, batch=[1])
        assert (riders, virt.shut_down, cordoned(lab)) == ({"wk-1": [], "wk-2": []}, [], [])


def test_what_would_stop_a_drain_is_refused_before_any_write(lab, hosts, pods):
    hosts.refuses("missing-permission", AFTER, drain=True)
    lab.grant_drain()
    with KubeVirt(pods) as virt:
        virt.add_vm("shop", "gpu", "wk-2", migratable=False)
        hosts.refuses("vm-cannot-migrate", AFTER, drain=True, naming=["shop/gpu"])


def test_a_node_that_cannot_be_emptied_keeps_its_bond_and_takes_pods_again(lab, hosts, pods):
    lab.grant_drain()
    pods.add_budget("shop", "strict", {"app": "web"}, minAvailable=2)
    hosts.fails("drain-failed", AFTER, drain=True, patience=2, naming=["strict"])
    assert (modes(lab), cordoned(lab)) == (["802.3ad"] * 2, [])


def test_a_failed_node_stays_cordoned_until_a_green_run_which_spares_the_sites_own_cordon(lab, hosts, pods):
    lab.grant_drain()
    lab.client.patch(kube.NODE, "wk-2", {"spec": {"unschedulable": True}})
    lab.add_node("spare", role="infra")
    lab.fail("wk-1", "InvalidArgument: no", once=True)
    failed = hosts.fails("policy-failed", AFTER, drain=True, batch=[1])
    assert finding(failed, "node-left-cordoned")["nodes"] == ["wk-1"]
    assert findings(hosts.converges(AFTER, drain=True, batch=[1]), "node-left-cordoned") == []
    assert cordoned(lab) == ["wk-2"]


def test_killed_after_every_write_it_gets_there_and_leaves_no_cordon(lab, pods):
    lab.grant_drain()
    riders = riders_at_each_write(lab, pods)
    for kills in itertools.count():
        try:
            result = Line(lab, at_write(1, kill)).run({"host_networks": [AFTER]}, drain=True, batch=[1])
            break
        except Killed:
            assert kills < 20
            lab.client.patch(kube.LEASE, "day2net", {"spec": {"renewTime": "2020-01-01T00:00:00.000000Z"}}, "day2net")
    assert (result["ready"], kills > 5, cordoned(lab)) == (True, True, [])
    assert (modes(lab), riders) == (["active-backup"] * 2, {"wk-1": [], "wk-2": []})


def test_the_node_of_the_runs_own_pod_is_refused_and_can_be_skipped(lab, hosts, pods, monkeypatch):
    lab.grant_drain()
    pods.add("aap", "job", ["wk-2"])
    monkeypatch.setattr(socket, "gethostname", lambda: "job-0")
    hosts.refuses("run-would-end-itself", AFTER, drain=True, naming=["aap/job-0", "wk-2"])
    hosts.succeeds(AFTER, drain=True, skip=["wk-2"])
    assert ("aap/job-0" in pods.on("wk-2"), cordoned(lab), modes(lab)[0]) == (True, [], "active-backup")
