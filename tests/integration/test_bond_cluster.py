"""bond_primary's checks and its cordon, against a real API server and with the shipped role alone."""

import json

import pytest
import yaml
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.cluster_side import (
    ClusterSide,
    NodeChange,
)
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.turn import Turn
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Client
from ansible_collections.day2net.cluster.plugins.module_utils._kube.connection import connect
from ansible_collections.day2net.cluster.plugins.module_utils._objects.scope import Scope
from playbook import run_playbook
from rights import granted
from scenario import two_workers

from lab import kube

pytestmark = two_workers
CONFIGS = "/apis/machineconfiguration.openshift.io/v1"
PATH = "/etc/NetworkManager/system-connections/ens3.nmconnection"


def create(lab, cleanup, path, body):
    lab.client.request("POST", path, body)
    cleanup.append(f"{path}/{body['metadata']['name']}")


@pytest.fixture
def cleanup(lab):
    paths = []
    yield paths
    for path in paths:
        lab.client.request("DELETE", path)


@pytest.fixture
def side(lab):
    with granted(lab, "day2net-bond-primary.yml") as kubeconfig:
        yield ClusterSide(Client(connect(kubeconfig=str(kubeconfig)), Progress(), patience=10), "wk-1")


def codes(side):
    findings = side.check(NodeChange([PATH], ["bond0", "ens3", "ens5"], "bond0", ["ens3", "ens5"]))
    return sorted({finding.code for finding in findings})


def policy(name, parent):
    vlan = {"name": f"{parent}.7", "type": "vlan", "vlan": {"base-iface": parent, "id": 7}}
    return kube.NNCP.new(name, spec={"desiredState": {"interfaces": [vlan]}})


def test_a_policy_on_a_port_is_in_the_way_and_one_on_the_bond_is_not(lab, side):
    lab.client.apply(kube.NNCP, policy("beside", "bond0"))
    assert codes(side) == []
    lab.client.apply(kube.NNCP, policy("on-the-nic", "ens3"))
    assert codes(side) == ["old-nic-still-claimed"]


def test_only_the_nodes_current_machine_config_owns_files(lab, side, cleanup):
    for name, path in (("rendered-a", PATH), ("rendered-b", "/etc/other")):
        body = {"apiVersion": CONFIGS[6:], "kind": "MachineConfig", "metadata": {"name": name}}
        spec = {"config": {"ignition": {"version": "3.4.0"}, "storage": {"files": [{"path": path}]}}}
        create(lab, cleanup, f"{CONFIGS}/machineconfigs", {**body, "spec": spec})

    def configs(current, desired):
        marks = {"currentConfig": current, "desiredConfig": desired, "state": "Done"}
        annotations = {f"machineconfiguration.openshift.io/{key}": value for key, value in marks.items()}
        lab.client.patch(kube.NODE, "wk-1", {"metadata": {"annotations": annotations}})
        return codes(side)

    assert configs("rendered-b", "rendered-b") == []
    assert configs("rendered-a", "rendered-a") == ["file-owned-by-machine-config"]
    assert configs("rendered-b", "rendered-a") == ["machine-config-updating"]


def test_an_attachment_on_a_new_port_and_an_unready_node_are_refused(lab, side):
    config = '{"type": "macvlan", "master": "ens5"}'
    lab.client.apply(kube.NAD, kube.NAD.new("storage", "default", spec={"config": config}))
    lab.set_ready("wk-2", False)
    assert codes(side) == ["attachment-master-taken", "node-not-ready"]


def test_only_our_own_cordon_is_lifted(lab, side):
    assert (side.cordon(), side.cordon(), side.member().node.is_cordoned) == (True, False, True)
    assert (side.uncordon(), side.member().node.is_cordoned, side.member().cordoned_by_us) == (True, False, False)
    lab.client.patch(kube.NODE, "wk-1", {"spec": {"unschedulable": True}})
    assert (side.cordon(), side.uncordon(), side.member().node.is_cordoned) == (False, False, True)


def test_a_nodes_last_hook_stays_due_until_it_has_passed(side):
    turn = Turn(side, Scope(), {"before_batch": "/before.yml", "after_batch": "/after.yml"})
    converted = {"work": False}

    assert turn.hooks_due(converted, 1, 2) == {}
    assert list(turn.hooks_due({"work": True, "paths": [PATH]}, 1, 2)) == ["before_batch", "after_batch"]
    assert list(turn.hooks_due({"work": True}, 1, 2)) == ["after_batch"]  # on trial
    with pytest.raises(RunError, match="before_batch failed at the task: Ask the team"):
        turn.start("Ask the team")
    assert turn.hooks_due(converted, 1, 2) == {}

    assert turn.start(None)
    with pytest.raises(RunError, match="after_batch failed at the task: Ping"):
        turn.finish("Ping")
    assert turn.hooks_due(converted, 1, 2)["after_batch"]["batch"]["nodes"] == ["wk-1"]
    assert turn.finish(None)
    assert turn.hooks_due(converted, 1, 2) == {}


def test_nodes_that_are_left_out_are_never_dialled(lab, tmp_path):
    # Any connection fails at once.
    hosts = {node: {"ansible_ssh_executable": "false"} for node in ("wk-1", "wk-2")}
    (tmp_path / "hosts.yml").write_text(yaml.safe_dump({"workers": {"hosts": hosts}}))
    bond = {"name": "bond0", "mode": "active-backup", "ports": ["ens3", "ens5"]}

    def play(fails=False, **scope):
        variables = {"day2net_node_hosts": "workers", "day2net_primary_bond": bond, **scope}
        given = {"workdir": tmp_path, "variables": variables, "env": {"KUBECONFIG": kubeconfig}, "fails": fails}
        return run_playbook("day2net.cluster.bond_primary", "-i", tmp_path / "hosts.yml", **given)

    with granted(lab, "day2net-bond-primary.yml") as kubeconfig:
        folder = play(day2net_limit="cp-1, wk-2", day2net_skip="wk-2").folder
        assert "Did you mean wk-" in play(day2net_skip="wk1", fails=True).output
    for node in hosts:
        result = json.loads((folder / f"result-{node}.json").read_text())
        assert result["networks"][0]["nodes"] == {node: {"state": "skipped"}}
        assert (result["failed"], result["changed"], result["ready"]) == (False, False, False)


def test_the_hosts_have_no_default(tmp_path):
    run = run_playbook("day2net.cluster.bond_primary", workdir=tmp_path, fails=True)
    assert "Set day2net_node_hosts" in run.output


def test_the_role_keyfiles_writes_once_and_shows_no_secret(tmp_path):
    settings = {"connection": {"type": "dummy", "interface-name": "d0"}, "user": {"org.example.password": "hunter2"}}
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/ip").write_text("#!/bin/sh\necho '[]'\n")
    (tmp_path / "bin/ip").chmod(0o755)
    play = {
        "hosts": "localhost",
        "gather_facts": False,
        "environment": {"PATH": f"{tmp_path}/bin:/usr/bin:/bin"},
        "module_defaults": {"day2net.cluster.nm_keyfiles": {"root": str(tmp_path / "root")}},
        "tasks": [{"ansible.builtin.include_role": {"name": "day2net.cluster.keyfiles"}}] * 2,
    }
    (tmp_path / "play.yml").write_text(yaml.safe_dump([play]))
    variables = {"day2net_keyfiles": [{"name": "d0.nmconnection", "settings": settings}]}
    run = run_playbook(tmp_path / "play.yml", "--diff", "-vvv", workdir=tmp_path, variables=variables)
    assert "hunter2" in (tmp_path / "root/etc/NetworkManager/system-connections/d0.nmconnection").read_text()
    assert "hunter2" not in run.output
    assert (run.recap()["changed"], run.result["ready"]) == (1, True)
