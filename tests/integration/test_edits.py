"""Changes to a tenant that is already there."""

import pytest
from scenario import (
    PEER,
    POOL,
    WORKERS,
    amber,
    every_handler,
    finding,
    one_worker,
    second_leaf,
    two_workers,
    uplink,
    written,
)

from lab import kube

OTHER_PEER = {"address": "192.0.2.2", "asn": 64513}


def resources_written(net):
    return {resource for _, resource, _ in written(net.writes)}


def test_a_new_node_gets_a_free_address_and_no_other_is_touched(lab, net):
    net.changes(amber())
    addresses = net.addresses()
    lab.add_node("wk-0", vrf_delay=1)
    net.converges(amber())
    net.assert_routed(["wk-0", *WORKERS])
    assert net.addresses(nodes=["wk-0", *WORKERS]) == {"wk-0": ["192.0.2.13/24"], **addresses}
    assert lab.attempts() == dict.fromkeys(["wk-0", *WORKERS], 1)
    assert len(written(net.writes)) == 1


def test_a_departed_node_keeps_its_address_until_it_is_pruned(lab, net):
    net.changes(amber())
    lab.remove_node("wk-1")
    assert finding(net.leaves_alone(amber()), "node-departed")["nodes"] == ["wk-1"]
    lab.add_node("wk-4")
    net.changes(amber())
    assert lab.addresses("wk-4", "ens5.110") == ["192.0.2.13/24"]
    net.converges(amber(), prune=True)
    assert len(net.names(kube.NNCP)) == 3
    lab.add_node("wk-5")
    net.changes(amber())
    assert lab.addresses("wk-5", "ens5.110") == ["192.0.2.10/24"]


@every_handler
def test_a_node_that_leaves_the_selector_is_cleaned(lab, net, handler):
    net.changes(amber())
    lab.label_node("wk-3", {"node-role.kubernetes.io/worker": None})
    net.converges(amber())
    assert net.having("ens5.110") == ["wk-1", "wk-2"]
    assert len(net.names(kube.NNCP)) == 2
    net.assert_routed(["wk-1", "wk-2"])


def test_a_narrower_selector_keeps_the_routes_of_the_other_nodes(lab, net):
    for node in ("wk-1", "wk-2"):
        lab.label_node(node, {"rack": "a"})
    net.changes(amber())
    net.converges(amber(uplink(node_selector={"rack": "a"})))
    assert net.having("ens5.110") == ["wk-1", "wk-2"]
    net.assert_routed(["wk-1", "wk-2"])
    assert [verdict for _, verdict in lab.advertisements.verdicts if "pending" in verdict] == []


@two_workers
def test_add_and_drop_a_peer(lab, net):
    net.changes(amber())
    net.converges(amber(uplink(peers=[PEER, OTHER_PEER])))
    net.assert_routed(peer="192.0.2.2")
    assert resources_written(net) == {kube.FRR_CONFIG.plural}
    net.converges(amber(uplink(peers=[OTHER_PEER])))
    lab.settle()
    assert lab.sessions("wk-1") == {("amber", "192.0.2.2"): "Established"}
    assert lab.attempts() == dict.fromkeys(net.workers, 1)


@two_workers
@every_handler
def test_add_and_drop_an_uplink(lab, net, handler):
    net.changes(amber())
    net.converges(amber(uplink(), second_leaf()))
    net.assert_routed(interface="ens6.120", peer="198.51.100.1")
    addresses = net.addresses("ens6.120")
    net.converges(amber(second_leaf()))
    assert net.having("ens5.110") == []
    assert net.addresses("ens6.120") == addresses
    net.assert_routed(interface="ens6.120", peer="198.51.100.1")
    assert "ens5.110" not in str(net.policy_of("wk-1")["spec"])


@one_worker
def test_a_dropped_nic_is_only_released(lab, net):
    net.changes(amber(uplink(), second_leaf(vlan=None)))
    net.converges(amber())
    assert "controller" not in lab.interfaces("wk-1")["ens6"]
    assert lab.addresses("wk-1", "ens6") == []


@two_workers
@pytest.mark.parametrize(("before", "after"), [(110, 120), (110, None), (None, 110)])
def test_a_vlan_change_keeps_the_addresses(lab, net, before, after):
    old, new = (f"ens5.{vlan}" if vlan else "ens5" for vlan in (before, after))
    net.changes(amber(uplink(vlan=before)))
    addresses = net.addresses(old)
    net.converges(amber(uplink(vlan=after)))
    net.assert_routed(interface=new)
    assert net.addresses(new) == addresses
    assert lab.interfaces("wk-1")["amber"]["vrf"]["port"] == [new, "ovn-k8s-mp1"]
    assert lab.attempts(failed=True) == {}


@two_workers
def test_a_new_id_for_a_named_vlan(lab, net):
    net.changes(amber(uplink(name="amber-up")))
    net.converges(amber(uplink(name="amber-up", vlan=120)))
    assert lab.interfaces("wk-2")["amber-up"]["vlan"]["id"] == 120


@two_workers
def test_a_wider_pool_renumbers_nobody(net):
    net.changes(amber())
    net.only_records(amber(uplink(ipv4={**POOL, "pool": "192.0.2.2-192.0.2.250"})))


@two_workers
def test_a_dropped_route_leaves_the_node(lab, net):
    routes = [{"to": to, "via": "192.0.2.1"} for to in ("203.0.113.0/25", "203.0.113.128/25")]
    net.changes(amber(uplink(routes=routes)))
    net.converges(amber(uplink(routes=[{**routes[0], "via": "192.0.2.2"}])))
    held = [(route.destination, route.via) for route in lab.frr.static_routes["wk-2"]]
    assert held == [("203.0.113.0/25", "192.0.2.2")]


@one_worker
def test_add_and_drop_a_namespace(lab, net):
    def attached():
        lab.settle()
        return sorted(map(kube.namespace_of, lab.client.items(kube.NAD)))

    net.changes(amber())
    net.converges(amber(namespaces=["amber-apps", "amber-db"]))
    assert attached() == ["amber-apps", "amber-db"]
    lab.add_pod("amber-apps", "ledger")
    net.refuses("network-still-in-use", amber(namespaces=["amber-db"]), naming=["amber-apps", "ledger"])
    lab.remove_pod("amber-apps", "ledger")
    net.converges(amber(namespaces=["amber-db"]))
    assert attached() == ["amber-db"]
    assert not kube.is_deleting(lab.client.get(kube.NAMESPACE, "amber-apps"))
    assert lab.attempts() == dict.fromkeys(net.workers, 1)


@two_workers
@pytest.mark.parametrize(
    ("tenant", "running"),
    [
        pytest.param(amber(asn=64600), "router bgp 64600 vrf amber", id="own-asn"),
        pytest.param(amber(uplink(peers=[{**PEER, "asn": 64700}])), "remote-as 64700", id="peer-asn"),
        pytest.param(amber(uplink(peers=[{**PEER, "hold_time": 9, "keepalive_time": 3}])), "timers 3 9", id="timers"),
    ],
)
def test_an_edit_that_conflicts_with_ovns_copies_needs_accepting(lab, net, tenant, running):
    net.changes(amber())
    net.fails("routes-withdrawn", tenant, naming=["day2net_accept"])
    assert net.writes == []
    net.converges(tenant, accept=["routes-withdrawn"])
    assert running in lab.client.get(kube.FRR_STATE, "wk-1")["status"]["runningConfig"]
    net.assert_routed()
    assert lab.attempts() == dict.fromkeys(net.workers, 1)


@one_worker
def test_filters_and_bfd_change_without_withdrawing_routes(lab, net):
    lab.frr.merges_unset_bfd = True
    net.changes(amber())
    net.converges(amber(uplink(peers=[{**PEER, "bfd": True}]), receive=["0.0.0.0/0"]))
    assert resources_written(net) == {kube.FRR_CONFIG.plural}
    assert net.router("wk-1").neighbors["192.0.2.1"].received == {"0.0.0.0/0"}


@two_workers
def test_objects_that_someone_changed_or_deleted_are_restored(lab, net):
    net.changes(amber())
    policy = net.policy_of("wk-1")
    change = {"metadata": {"labels": {"team": "net"}}, "spec": {"desiredState": {"dns-resolver": {"config": {}}}}}
    lab.client.patch(kube.NNCP, kube.name_of(policy), change)
    lab.client.delete(kube.RA)
    lab.settle()
    net.converges(amber())
    net.assert_routed()
    assert net.policy_of("wk-1")["spec"] == policy["spec"]
    assert kube.labels_of(net.policy_of("wk-1"))["team"] == "net"
