"""Today's code on a cluster as release 1.0.0 left it. See tests/upgrade/README.md."""

import pytest
from faults import state_of
from scenario import findings
from upgraded import assert_left_alone, failing_hook, outcomes, restore, run

from lab import kube
from upgrade.trees import stored

CLUSTER, KILLED = stored("cluster", 2), stored("killed", 2)


@pytest.mark.lab(workers=["wk-1", "wk-2"], nmstate=CLUSTER["nmstate"])
def test_apply_touches_no_node_and_revert_and_rollback_read_the_revisions(lab, driver):
    lab.grant_labels()
    restore(lab, CLUSTER["objects"], CLUSTER["node_labels"])
    before, attempts = state_of(lab), lab.attempts()
    for variables in CLUSTER["variables"]:
        owner = variables.get("owner", "default")
        assert driver.network_info(**variables)["ready"]
        assert_left_alone(lab, driver, **variables)
        assert_left_alone(lab, driver, **{**variables, "layout": None})
        assert_left_alone(lab, driver, mode="heal", owner=owner)
        assert outcomes(driver, owner=owner) == ["green", "green"]
    assert lab.attempts() == attempts
    # A first run would give wk-1 the first address of the pool.
    assert lab.addresses("wk-1", "storage.200") == ["10.200.0.11/24"]

    for name in KILLED["deleted"]:
        lab.client.delete(kube.NNCP, name)
    restore(lab, [item for item in KILLED["written"] if item["kind"] != kube.LEASE.kind], KILLED["node_labels"])
    assert (outcomes(driver)[-1], lab.interfaces("wk-2")["storage.200"]["mtu"]) == ("running", 7000)
    reverting = {"on_failure": "revert", "after_batch": "check.yml", "run_tasks": failing_hook}
    result, _ = run(lab, driver, **KILLED["variables"], **reverting)
    assert (len(findings(result, "run-reverted")), outcomes(driver)[2:]) == (1, ["reverted"]), result["msg"]
    assert state_of(lab) == before
    assert_left_alone(lab, driver, **CLUSTER["variables"][0])

    result, _ = run(lab, driver, mode="rollback")
    assert result["ready"], result["msg"]
    # That revision names no layout, so the bundles stay.
    assert_left_alone(lab, driver, **CLUSTER["first"], layout="per_node")
