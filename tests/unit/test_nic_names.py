"""An entry means the same NIC however it picks it."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.restore import earlier_state
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.state import read_current, read_desired
from hosts import nm_address, nm_bond, nm_nic, nm_route, nm_vlan, policy
from tables import Site

MAC = "00:00:5E:00:53:05"
PCI = "0000:3b:00.1"
BY_MAC = {"identifier": "mac-address", "mac-address": MAC.lower()}
BY_PCI = {"identifier": "pci-address", "pci-address": PCI}


def site_with(**keys):
    site = Site()
    with site.node("wk-1") as machine:
        machine.config.links["ens5"].update({"mac-address": MAC, "pci-address": PCI, **keys})
    return site


def nncp(*interfaces, **state):
    return {"module": "nncp", "nncps": [policy("storage", *interfaces, **state)]}


@pytest.mark.parametrize("selector", [BY_MAC, BY_PCI])
def test_checks_judge_the_nic_that_is_picked(selector):
    site = site_with()
    site.allows(**nncp(nm_nic("storage0", mtu=9000, **selector)))
    site.refuses("mtu-out-of-range", naming=["ens5", "9702"], **nncp(nm_nic("storage0", mtu=9800, **selector)))


def test_the_permanent_mac_comes_first():
    site = site_with()
    with site.node("wk-1") as machine:
        machine.config.links["ens6"].update({"permanent-mac-address": MAC, "max-mtu": 4000})
    site.refuses("mtu-out-of-range", naming=["ens6"], **nncp(nm_nic("storage0", mtu=9000, **BY_MAC)))


@pytest.mark.parametrize("name", ["storage0", "ens5"])
def test_a_mac_that_no_nic_has_is_named(name):
    Site().refuses("interface-missing", naming=[MAC.lower(), name], **nncp(nm_nic(name, **BY_MAC)))


def test_the_primary_nic_is_known_by_its_mac():
    site = Site()
    entry = nm_nic("ens5", mtu=9000, **{**BY_MAC, "mac-address": site.link("ens3")["mac-address"]})
    site.refuses("touches-primary-path", naming=["ens3"], **nncp(entry))


@pytest.mark.parametrize("keys", [{"profile-name": "storage0"}, {"alt-names": [{"name": "storage0"}]}])
def test_a_nic_goes_by_its_other_names(keys):
    site = site_with(**keys)
    site.allows(**nncp(nm_vlan("storage0", 7)))
    site.refuses("mtu-out-of-range", naming=["ens5"], **nncp(nm_bond("bond1", "storage0", mtu=9800)))


def test_one_policy_uses_the_name_that_another_gives():
    nic = policy("a-nic", nm_nic("storage0", **BY_MAC))
    site_with().allows(module="nncp", nncps=[nic, policy("b-bond", nm_bond("bond1", "storage0"))])


def test_a_route_follows_its_nic():
    nic = nm_nic("storage0", ipv4=nm_address("198.51.100.11"), **BY_MAC)
    routes = {"config": [nm_route("203.0.113.0/24", "192.0.2.1", "storage0")]}
    site_with().refuses("gateway-not-on-link", naming=["ens5"], **nncp(nic, routes=routes))


def test_what_rides_on_a_picked_nic_is_warned_of():
    site = site_with()
    site.edit_node("wk-1", nm_vlan("ens5", 7))
    site.warns("change-has-riders", naming=["ens5.7"], **nncp(nm_nic("storage0", mtu=9000, **BY_MAC)))


def test_the_way_back_names_the_nic_that_was_picked():
    before = read_current(site_with().machines["wk-1"].state())
    desired = read_desired({"interfaces": [nm_nic("storage0", mtu=9000, **BY_MAC)]})
    (entry,) = earlier_state([desired], before)["interfaces"]
    assert (entry["name"], entry["mtu"]) == ("ens5", 1500)
