"""Today's code on a cluster as release 2.0.0 left it. See tests/upgrade/README.md."""

import pytest
from scenario import findings
from upgraded import assert_left_alone, failing_hook, outcomes, restore, run

from lab import kube
from lab.metallb import MetalLb
from lab.metallb_model import ADDRESS_POOL
from upgrade.trees import stored

CLUSTER, KILLED = stored("cluster", 3), stored("killed", 3)
DEFAULT, TEAM_B = CLUSTER["variables"]

pytestmark = [pytest.mark.slow, pytest.mark.lab(workers=[])]


@pytest.fixture
def upgraded(lab):
    with MetalLb(lab):
        lab.grant_labels()
        for name, labels in CLUSTER["namespaces"].items():
            lab.add_namespace(name, primary=False, labels=labels)
        # The nodes come and go as they did then, so that OVN gives each the same subnet, which the communities name.
        for name in ("wk-2", "wk-3"):
            lab.add_node(name, labels=CLUSTER["labels"][name])
        restore(lab, [item for item in CLUSTER["objects"] if item["kind"] in (kube.NAMESPACE.kind, kube.CUDN.kind)], {})
        lab.add_node("wk-1", labels=CLUSTER["labels"]["wk-1"])
        lab.remove_node("wk-3")
        restore(lab, CLUSTER["objects"], CLUSTER["node_labels"])
        lab.poll("cp-1")  # it has no policy, so nothing else makes it report the VRFs
        lab.settle()
        yield


def succeeds(lab, driver, **options):
    result, _ = run(lab, driver, **options)
    assert not result["failed"], result["msg"]


def assert_nothing_to_do(lab, driver):
    attempts = lab.attempts()
    for variables in CLUSTER["variables"]:
        owner = variables.get("owner", "default")
        verified = driver.network_info(owner=owner)
        assert verified["ready"], verified["msg"]
        assert_left_alone(lab, driver, **variables)
        assert_left_alone(lab, driver, mode="heal", owner=owner)
        revisions = driver.run("history_info", owner=owner)["revisions"]
        assert [(each["outcome"], each["reason"]) for each in revisions] == [("green", "CHG-1"), ("green", "CHG-2")]
    assert lab.attempts() == attempts


def assert_killed_run_is_reverted(lab, driver):
    vip = KILLED["floating"]
    with lab.node(vip["node"]) as machine:
        machine.add_floating(vip["interface"], vip["address"])
    restore(lab, [item for item in KILLED["written"] if item["kind"] != kube.LEASE.kind], KILLED["node_labels"])
    assert outcomes(driver)[-1] == "running"
    assert "ens5.121" in lab.interfaces("wk-1")

    reverting = {"on_failure": "revert", "after_batch": "check.yml", "run_tasks": failing_hook}
    result, _ = run(lab, driver, **KILLED["variables"], **reverting)
    assert (len(findings(result, "run-reverted")), outcomes(driver)[2:]) == (1, ["reverted"]), result["msg"]
    assert {"ens5.120", "ens5.121"} & set(lab.interfaces("wk-1")) == {"ens5.120"}
    # A first run would give wk-1 the first address of the pool.
    assert set(lab.addresses("wk-1", "storage.200")) == {"10.200.0.12/24", vip["address"]}
    assert_left_alone(lab, driver, **DEFAULT)
    lab.edit(vip["node"], {"interfaces": [{"name": vip["interface"], "state": "up"}]})  # the address moves away


# One test, because the restore takes as long as any of its steps.
@pytest.mark.usefixtures("upgraded")
def test_a_rerun_touches_no_node_and_revert_rollback_heal_and_removal_read_what_is_stored(lab, driver):
    assert_nothing_to_do(lab, driver)
    assert_killed_run_is_reverted(lab, driver)

    succeeds(lab, driver, mode="rollback", owner="team-b")
    assert lab.addresses("wk-2", "ens5.210") == ["10.210.0.10/24"]

    # The suspended policies wait for the VRFs of the deleted node's replacement.
    lab.add_node("wk-3", labels=CLUSTER["labels"]["wk-3"], vrf_delay=1)
    succeeds(lab, driver, mode="heal", owner="team-b")
    assert lab.addresses("wk-3", "ens5.130") == ["10.113.0.11/24"]

    for variables in (TEAM_B, {**DEFAULT, "routed": {**DEFAULT["routed"], "state": "absent"}}):
        succeeds(lab, driver, **variables, state="absent", remove=["all"])
    kinds = (kube.NNCP, kube.CUDN, kube.UDN, kube.NAD, kube.FRR_CONFIG, kube.RA, kube.EGRESS_IP, ADDRESS_POOL)
    lab.settle()
    assert [kube.name_of(item) for kind in kinds for item in lab.client.items(kind)] == []
    assert {"bond1", "br-vm", "ens5.120", "ens5.210"} & set(lab.interfaces("wk-1")) == set()
