"""A node's links change together, and no rerun carries a bad change further."""

import pytest
from hosts import NFS, bond, network, vlan
from scenario import SHORT, WORKERS, amber, second_leaf, uplink

from lab import kube

TRUNK = network("trunk", bonds=[bond(mode="active-backup")])
ON_NIC = amber(uplink(vlan=None))
ON_BOND = amber(uplink(vlan=None, interface="bond1"))


def test_an_untagged_uplink_moves_onto_a_new_bond_and_back_node_by_node(lab, net):
    net.changes(ON_NIC)
    addresses, start = net.addresses("ens5"), len(lab.handlers.history)
    net.converges(ON_BOND, host_networks=[TRUNK], batch=[1], patience=8)
    net.assert_routed(interface="bond1")
    assert net.addresses("bond1") == addresses
    order = [node for node, _, state in lab.handlers.history[start:] if state == "done"]
    assert order == sorted(order)

    net.converges(ON_NIC, host_networks=[{**TRUNK, "state": "absent"}], patience=8)
    net.assert_routed(interface="ens5")
    assert net.having("bond1") == []


@pytest.mark.lab(workers=WORKERS[:2])
def test_reruns_of_a_move_that_cuts_a_node_off_reach_no_other(lab, net):
    lab.peer("192.0.2.1", vlan=110)
    net.changes(amber())
    wrong = amber(uplink(interface="bond1", vlan=999))
    for _ in range(2):
        net.fails("bgp-session-down", wrong, host_networks=[TRUNK], naming=["wk-1"], patience=SHORT, batch=None)
        assert net.having("bond1") == ["wk-1"]
    net.assert_routed(["wk-2"])
    net.converges(amber(uplink(interface="bond1")), host_networks=[TRUNK])
    net.assert_routed(WORKERS[:2], interface="bond1.110")


@pytest.mark.lab(workers=WORKERS[:2])
def test_a_new_host_network_goes_no_further_while_a_node_that_has_it_is_cut_off(lab, net):
    first, second = ({kube.HOSTNAME: node} for node in WORKERS[:2])
    tenant = amber(uplink(node_selector=first), second_leaf(node_selector=second, interface="ens5"))
    jumbo = network("jumbo", ethernets=[{"name": "ens5", "mtu": 9000}], vlans=[vlan(parent="ens5", ipv4=NFS)])
    net.changes(tenant, host_networks=[{**jumbo, "node_selector": first}])
    lab.peer("192.0.2.1", dead=True)
    lab.settle()
    net.fails("bgp-session-down", tenant, host_networks=[jumbo], naming=["wk-1"], patience=SHORT)
    assert net.having("storage.200") == ["wk-1"]
    net.succeeds(tenant, host_networks=[jumbo], accept=["bgp-session-down"])
    assert net.having("storage.200") == WORKERS[:2]


@pytest.mark.lab(workers=WORKERS[:2])
def test_a_node_that_loses_its_label_gives_up_its_uplink_and_the_bond_under_it(lab, net):
    rack = {"rack": "a"}
    for node in WORKERS[:2]:
        lab.label_node(node, rack)
    tenant, trunk = amber(uplink(interface="bond1", node_selector=rack)), {**TRUNK, "node_selector": rack}
    net.changes(tenant, host_networks=[trunk])
    lab.label_node("wk-2", {"rack": "b"})
    net.converges(tenant, host_networks=[trunk])
    assert net.having("bond1") == net.having("bond1.110") == ["wk-1"]
    net.assert_routed(["wk-1"], interface="bond1.110")
