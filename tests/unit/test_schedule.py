"""The schedule that check mode shows is what a run sends."""

import pytest
import rollouts
from schedules import assert_sent_as_scheduled, scheduled_writes
from steering import storage, zoned_site

from golden import product
from golden import variables as v
from golden.cluster import Cluster

QUICK = {"patience": 30, "session_settle": 2}
THREE = [storage(name=f"net-{tag}", tag=tag) for tag in (8, 9, 10)]


@pytest.mark.parametrize("step", v.STEPS)
@pytest.mark.parametrize("module", v.APPLIED)
def test_each_golden_run(module, step):
    variables, start = v.STEPS[step]
    shown = product.run(module, variables[module], Cluster(start), check_mode=True)
    cluster = Cluster(start, step)
    ran = product.run(module, {**variables[module], **QUICK}, cluster)
    assert ran["schedule"] == shown["schedule"]
    assert_sent_as_scheduled(cluster.log, shown)
    assert shown["summary"].startswith(f"{len(scheduled_writes(shown))} write")


@pytest.mark.parametrize("story", rollouts.SUCCEEDING)
def test_each_golden_rollout(story):
    site, options = story()
    shown = site.run(check_mode=True, **{"batch": [1], **options})
    site.log.clear()
    assert site.run(**{"batch": [1], **options})["schedule"] == shown["schedule"]
    assert_sent_as_scheduled(site.log, shown)


def test_networks_that_share_a_bundle_count_as_one_write_a_node():
    result = zoned_site().plans(host_networks=THREE, layout="per_node")
    assert result["summary"].startswith("4 writes for 3 networks")


def test_a_bundle_that_stays_is_updated_and_not_deleted():
    site = zoned_site()
    site.changes(host_networks=THREE, layout="per_node")
    result = site.plans(host_networks=THREE[:1], state="absent")
    assert {entry["action"] for entry in result["plan"]} == {"update"}
    assert result["summary"].startswith("12 writes for 1 network")


def test_an_advertisement_that_is_deleted_and_made_again_says_so():
    variables, start = v.STEPS["edited"]
    result = product.run("network", variables["network"], Cluster(start), check_mode=True)
    assert "recreate" in {entry["action"] for entry in result["plan"] if entry["kind"] == "RouteAdvertisements"}


def test_the_safeguards_are_steps_of_each_batch():
    site, options = rollouts.hooks_and_a_pause()
    batches = site.plans(**options, probe=False)["schedule"]["batches"]
    assert [batch["nodes"] for batch in batches] == [["wk-1"], ["wk-2", "wk-3"]]
    assert [step["step"] for step in batches[0]["steps"]] == ["before_batch", "update", "pause", "wait", "after_batch"]


def test_a_rerun_has_no_batch():
    site = zoned_site()
    site.changes(host_networks=THREE)
    assert site.leaves_alone(host_networks=THREE)["schedule"]["batches"] == []
