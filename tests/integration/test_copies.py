"""What OVN-Kubernetes generates from a tenant, and what frr-k8s makes of it. The rules are in tests/unit."""

import pytest
from scenario import PEER, SHORT, amber, finding, one_worker, uplink, written

from lab import kube
from lab.kube import name_of

pytestmark = one_worker

WITH_BFD = amber(uplink(peers=[{**PEER, "bfd": True}]))


def test_an_accepted_advertisement_is_not_enough(lab, net):
    lab.advertisements.held = True
    result = net.fails("routes-not-advertised", amber(), patience=SHORT)
    assert finding(result, "routes-not-advertised")["nodes"] == ["wk-1"]
    assert lab.client.get(kube.RA, "day2net-amber")["status"]["status"] == "Accepted"

    lab.advertisements.held = False
    lab.loop.later(0.5, lab.advertisements.resync)
    net.only_records(amber())
    assert lab.frr.routers["wk-1"]["amber"].prefixes

    lab.frr.fail_reloads("wk-1", "line 12: % Unknown command")
    net.fails("frr-config-failed", amber(receive=["10.0.0.0/8"]), naming=["Unknown command"], patience=SHORT)


def test_bfd_goes_on_and_off_by_a_withdrawal_where_the_webhook_asks_for_one(lab, net):
    net.changes(amber())
    net.refuses("routes-withdrawn", WITH_BFD, naming=["bfdProfile"])
    for tenant, has_bfd in ((WITH_BFD, True), (amber(), False)):
        net.changes(tenant, accept=["routes-withdrawn"])
        assert bool(net.router("wk-1").neighbors["192.0.2.1"].bfd_profile) == has_bfd
        net.assert_routed()


def test_swapping_the_only_namespace_keeps_the_vrf_and_its_routes(lab, net):
    net.changes(amber())
    vrf = lab.interfaces("wk-1")["amber"]
    lab.advertisements.verdicts.clear()
    net.converges(amber(namespaces=["amber-db"]))
    net.assert_routed()
    assert list(map(kube.namespace_of, lab.client.items(kube.NAD))) == ["amber-db"]
    assert lab.interfaces("wk-1")["amber"] == vrf
    assert lab.advertisements.verdicts == []


@pytest.fixture
def racks(lab, net):
    """wk-2 joins with no rack, and so gets a copy with rack a's ASN. Then it is put in rack b."""
    lab.label_node("wk-1", {"rack": "a"})
    lab.add_node("wk-3", labels={"rack": "b"})
    pool = {"subnet": "192.0.2.0/24", "pool": "192.0.2.210-192.0.2.220"}
    rack_b = uplink(node_selector={"rack": "b"}, ipv4=pool, peers=[{**PEER, "asn": 64514}])
    tenant = amber(uplink(node_selector={"rack": "a"}), rack_b)
    net.changes(tenant)
    lab.add_node("wk-2")
    lab.label_node("wk-2", {"rack": "b"})
    return tenant


def test_a_node_that_is_labelled_late_converges(lab, net, racks):
    assert "multiple asns" in lab.client.get(kube.FRR_STATE, "wk-2")["status"]["lastConversionResult"]
    assert lab.client.get(kube.RA, "day2net-amber")["status"]["status"] == "Accepted"
    before = set(map(name_of, lab.client.items(kube.FRR_CONFIG)))
    net.converges(racks, patience=10)
    net.assert_routed(["wk-1", "wk-2", "wk-3"])
    (gone,) = before - set(map(name_of, lab.client.items(kube.FRR_CONFIG)))
    assert [name for verb, _, name in written(net.writes) if verb == "delete"] == [gone]
