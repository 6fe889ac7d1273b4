"""Edits that restore what a node had from its install."""

import pytest
from hosts import bond, network, nm_address, nm_bond, nm_nic, vlan
from tables import Site

LAYOUTS = pytest.mark.parametrize("layout", ["per_network", "per_node"])
INSTALLED = bond(mode="active-backup", ports=["ens5", "ens7"])
SECOND = bond(name="bond2", ports=["ens6"])


def site_with_bond_taken_over(layout):
    site = Site()
    site.edit_node("wk-1", nm_bond("bond1", "ens5", "ens6"))
    site.changes(host_networks=[network(bonds=[INSTALLED])], layout=layout)
    return site


@LAYOUTS
def test_a_restored_bond_does_not_share_a_port_with_a_new_bond(layout):
    site = site_with_bond_taken_over(layout)
    site.refuses("interface-in-use", naming=["bond1", "ens6", "bond2"], host_networks=[network(bonds=[SECOND])])
    site.converges(host_networks=[network(bonds=[INSTALLED, SECOND])])


@LAYOUTS
def test_a_restored_bond_takes_no_port_from_another_network(layout):
    site = site_with_bond_taken_over(layout)
    other, gone = network("backup", bonds=[SECOND]), {"name": "storage", "state": "absent"}
    site.changes(host_networks=[network(bonds=[INSTALLED]), other])
    site.refuses("interface-in-use", naming=["bond1", "ens6", "bond2"], host_networks=[gone, other])
    site.refuses("interface-in-use", naming=["bond1", "ens6", "bond2"], host_networks=[gone])
    site.succeeds(host_networks=[gone, {"name": "backup", "state": "absent"}])
    assert site.link("bond1")["link-aggregation"]["port"] == ["ens5", "ens6"]


def shared_vlans(*vlans):
    return [network(shared=True, ethernets=[{"name": "ens7"}], vlans=list(vlans))]


@LAYOUTS
@pytest.mark.parametrize("tags", [[], [10], [30]])
def test_the_next_edit_owns_what_a_failed_edit_of_a_shared_network_made(layout, tags):
    site = Site(workers=("wk-1", "wk-2"))
    # The nodes differ, so each gets a policy of its own that restores ens5.
    site.edit_node("wk-1", nm_nic("ens5", ipv4=nm_address("10.7.0.10")))
    first = network(shared=True, bonds=[bond()])
    site.changes(host_networks=[first], accept=["interface-has-address"], layout=layout)
    site.failures = {"wk-2": "no carrier"}
    site.fails("policy-failed", host_networks=shared_vlans(vlan(name="red", parent="ens7", id=30)), retries=0)
    assert site.having("red") == ["wk-1"]

    site.failures = {}
    site.converges(host_networks=shared_vlans(*(vlan(name="red", parent="ens7", id=tag) for tag in tags)))
    assert [site.link("red", node)["vlan"]["id"] for node in site.having("red")] == tags * 2
    assert site.addresses("ens5") == ["10.7.0.10/24"]
