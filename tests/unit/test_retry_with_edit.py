"""An edit that changes only a failed policy's labels or annotations makes no new generation by itself."""

import pytest
from hosts import network
from steering import POOL, WORKERS, zoned_site


def on_vlan(tag):
    return {"host_networks": [network("storage", vlans=[{"parent": "ens5", "id": tag, "ipv4": POOL}])]}


@pytest.fixture
def site():
    """The policy of wk-1 has the new VLAN, and still the annotation with the old one's address."""
    site = zoned_site()
    site.changes(**on_vlan(7))
    site.failures["wk-1"] = "InvalidArgument: no"
    site.fails("policy-failed", **on_vlan(8), layout="per_node", batch=[1])
    site.failures.clear()
    return site


def test_the_next_run_tries_the_node_again(site):
    site.converges(**on_vlan(8))
    assert (site.having("ens5.7"), site.having("ens5.8")) == ([], WORKERS)


def test_that_attempt_cuts_no_pod_off(site):
    site.add_attachment("apps/fast", master="ens5.7")
    site.add_pod("apps", "db", networks="fast")
    site.refuses("cuts-workloads", **on_vlan(8))
