"""A node's links change together, and no rerun carries a bad change further."""

import pytest
from hosts import bond, network
from scenario import SHORT, WORKERS, amber, uplink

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
