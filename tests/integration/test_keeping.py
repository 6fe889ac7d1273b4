"""Floating addresses and policies deleted by hand, with handlers that apply every policy when a label changes."""

import pytest
from hosts import NFS, bond, network, storage, vlan
from scenario import amber, one_worker, two_workers, uplink

from lab import kube

VIP = "10.200.0.50/32"
OMITTED = "day2net.cluster/omitted"
STORAGE = storage(bonds=[bond(ports=["ens7", "ens8"])])
UNNUMBERED = {"ipv4": None, "peers": [{"unnumbered": True, "asn": 64513}]}
SHARED = amber(uplink(shared=True, **UNNUMBERED))


def float_on(lab, interface, address=VIP):
    with lab.node("wk-1") as machine:
        machine.add_floating(interface, address)
    lab.settle()


def floating(lab):
    lab.settle()
    with lab.node("wk-1") as machine:
        return dict(machine.floating)


@one_worker
@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_a_vip_outlasts_the_label_of_a_shared_uplink(lab, net, layout):
    lab.grant_labels()
    net.changes(host_networks=[STORAGE], layout=layout)
    float_on(lab, "storage.200")
    net.converges(SHARED, host_networks=[STORAGE], layout=layout)
    net.assert_routed(peer="ens5.110")
    assert floating(lab) == {"storage.200": [VIP]}

    lab.edit("wk-1", {"interfaces": [{"name": "storage.200", "state": "up"}]})  # the VIP moves away
    edited = {**STORAGE, "vlans": [vlan(ipv4=NFS, mtu=1400)]}
    net.converges(SHARED, host_networks=[edited], layout=layout)
    assert [policy for policy in lab.client.items(kube.NNCP) if OMITTED in policy["metadata"]["annotations"]] == []

    float_on(lab, "storage.200")
    net.succeeds(state="absent", remove=["amber"])
    assert (net.having("ens5.110"), floating(lab)) == ([], {"storage.200": [VIP]})


@one_worker
def test_an_egress_ip_on_an_uplink_outlasts_another_tenant_and_a_change_of_layout(lab, net):
    other = amber(uplink(vlan=111, **UNNUMBERED), name="teal", namespaces=["teal-apps"], subnets=["10.20.0.0/16"])
    net.changes(amber(), layout="per_network")
    float_on(lab, "ens5.110", "192.0.2.250/32")
    net.converges(amber(), other, layout="per_node")
    net.succeeds(state="absent", remove=["teal"])
    net.assert_routed()
    assert floating(lab) == {"ens5.110": ["192.0.2.250/32"]}


@two_workers
@pytest.mark.parametrize("applies_again", [True, False])
@pytest.mark.parametrize(
    ("tenant", "layout"), [(SHARED, "per_network"), (amber(), "per_node")], ids=["shared", "bundle"]
)
def test_a_removal_after_a_deletion_by_hand_cleans_the_nodes(lab, net, tenant, layout, applies_again):
    lab.grant_labels()
    variables = {"host_networks": [network(bonds=[bond(ports=["ens7", "ens8"])])], "layout": layout}
    net.changes(tenant, **variables)
    for name in net.names(kube.NNCP):
        lab.client.delete(kube.NNCP, name)
    lab.settle()
    if applies_again:
        net.converges(tenant, **variables)
    net.succeeds(state="absent", remove=["amber", "storage"])
    assert (net.having("bond1"), net.having("ens5.110")) == ([], [])
    net.assert_nothing_left()
    assert not [key for node in lab.client.items(kube.NODE) for key in kube.labels_of(node) if "day2net" in key]
