"""A change reaches the nodes with the fewest affected workloads first."""

import pytest
from hosts import bond, network
from steering import ZONE, zoned_site

from lab import kube

EDIT = {"host_networks": [network(bonds=[bond(mode="active-backup")])], "batch": [1]}


def busy_site(layout=None, **pods):
    site = zoned_site()
    site.changes(host_networks=[network(bonds=[bond()])], layout=layout)
    site.add_namespace("shop", primary=False)
    site.add_attachment("shop/fast", master="bond1")
    add_pods(site, **pods)
    return site


def add_pods(site, **counts):
    for node, count in counts.items():
        for _pod in range(count):
            site.add_pod("shop", f"web-{len(site.objects[kube.POD])}", node.replace("_", "-"), networks="fast")


def order(result):
    return [node for batch in result["schedule"]["batches"] for node in batch["nodes"]]


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_the_least_busy_node_goes_first(layout):
    site = busy_site(layout, wk_1=3, wk_2=1, wk_4=1)
    for number in range(5):
        site.add_pod("shop", f"unaffected-{number}", "wk-3")
    assert order(site.changes(**EDIT)) == ["wk-3", "wk-2", "wk-4", "wk-1"]


def test_zones_stay_together_and_the_one_with_that_node_goes_first():
    site = busy_site(wk_1=2, wk_2=1, wk_3=3)
    assert order(site.plans(**EDIT, batch_by=ZONE)) == ["wk-4", "wk-3", "wk-2", "wk-1"]


def test_an_approved_order_holds_when_the_workloads_have_moved():
    site = busy_site(wk_1=2, wk_2=1)
    approved = site.plans(**EDIT)
    add_pods(site, wk_3=5)
    assert order(site.changes(**EDIT, approved=approved)) == order(approved) == ["wk-3", "wk-4", "wk-2", "wk-1"]


def test_a_failed_node_is_retried_before_an_idle_one():
    site = busy_site(wk_1=1)
    site.failures["wk-1"] = "InvalidArgument: no"
    site.fails("policy-failed", **EDIT, limit="wk-1", retries=0)
    del site.failures["wk-1"]
    assert order(site.plans(**EDIT))[0] == "wk-1"


def test_an_idle_control_plane_node_still_goes_last():
    site = busy_site(wk_1=2, wk_2=1, wk_3=1, wk_4=1)
    everywhere = {**EDIT["host_networks"][0], "node_selector": {"kubernetes.io/os": "linux"}}
    assert order(site.plans(host_networks=[everywhere], batch=[1]))[-2:] == ["wk-1", "cp-1"]
