"""Each way in which a network for VMs would be green and dead."""

import pytest
from hosts import nm_nic, nm_vlan, policy
from scenario import finding, findings, stated
from secondary_site import (
    BOTH,
    FIRST,
    MISSING,
    NO_UPLINK,
    NOT_CARRIED,
    TAGGED,
    TOO_LARGE,
    TRUNK,
    WORKER,
    Served,
    access,
    dmz,
    given,
    linux,
    nm_bridge,
    on,
    ovs,
    prod,
)

from lab import kube


@pytest.fixture
def site():
    return Served(workers=BOTH)


# From the attachment down to the NIC

DEAD = {
    "no bridge": (MISSING, on([], dmz()), ["no node has", "br-dmz"]),
    "misspelt": (MISSING, on([linux()], dmz(bridge="br-dnz")), ["nearest name is br-dmz"]),
    "an OVS bridge": (MISSING, on([ovs()], dmz(bridge="br-vm")), ["needs a localnet"]),
    "br-ex": (MISSING, on([], dmz(bridge="br-ex")), ["needs a localnet"]),
    "a bond": (MISSING, on([linux()], dmz(bridge="bond1")), ["bond1"]),
    "no port": (NO_UPLINK, on([linux(ports=[])], dmz()), ["br-dmz is connected to no NIC"]),
    "no OVS port": (NO_UPLINK, on([ovs(ports=[])], prod()), ["br-vm is connected to no NIC"]),
    "a dummy": (NO_UPLINK, given({"name": "d0", "type": "dummy"}, nm_bridge({"name": "d0"})), ["no NIC"]),
    "mapped to nothing": (NO_UPLINK, on([ovs(to="br-gone")], prod()), ["maps to br-gone"]),
    "not in the trunk": (NOT_CARRIED, on([linux(vlans=[100, "201-210"])], dmz()), ["VLAN 200", "bond1"]),
    "no filter": (NOT_CARRIED, on([linux(vlan_filtering=False)], dmz()), ["does not filter"]),
    "no default trunk": (NOT_CARRIED, given(stated(nm_bridge({"name": "ens5"}, state=None))), ["does not filter"]),
    "another access VLAN": (NOT_CARRIED, given(nm_bridge(access("ens5", 7))), ["VLAN 200"]),
    "untagged": (NOT_CARRIED, given(nm_bridge(access("ens5", 7)), network=dmz(vlan=None)), ["untagged"]),
    "two tags": (NOT_CARRIED, on([linux(ports=["bond1.200"], host=TAGGED)], dmz()), ["two tags"]),
    "a VLAN device": (NOT_CARRIED, on([linux(host=TAGGED)], dmz()), ["bond1.200 takes"]),
    "MTU": (TOO_LARGE, on([linux(mtu=1500)], dmz(mtu=9000)), ["9000", "1500 of bond1"]),
    "localnet's MTU": (TOO_LARGE, on([ovs(mtu=1500)], prod(mtu=1501)), ["1501", "1500 of bond2"]),
}


@pytest.mark.parametrize(("code", "variables", "naming"), DEAD.values(), ids=DEAD)
def test_a_network_that_would_be_dead(site, code, variables, naming):
    site.refuses(code, **variables, naming=naming, nodes=BOTH)


ALIVE = {
    "in a range": (on([linux(vlans=["190-210"])], dmz()), 9000),
    "untagged": (on([linux(vlans=[100])], dmz(vlan=None)), 9000),
    "untagged with no filter": (on([linux(vlan_filtering=False)], dmz(vlan=None)), 9000),
    "untagged on a VLAN": (on([linux(ports=["bond1.200"], host=TAGGED)], dmz(vlan=None)), 9000),
    "beside another VLAN device": (on([linux(host=TAGGED)], dmz(vlan=201)), 9000),
    "a lower MTU": (on([linux()], dmz(mtu=1400)), 1400),
    "the handler's trunk": (given(nm_nic("ens5", mtu=4000), nm_bridge({"name": "ens5"})), 4000),
    "an access port": (given(nm_vlan("ens5", 9), nm_bridge(access("ens5.9", 200))), 1500),
    "one port of two": (given(nm_nic("ens5", mtu=4000), nm_bridge(access("ens5", 200), access("ens6", 7))), 4000),
}


@pytest.mark.parametrize(("variables", "mtu"), ALIVE.values(), ids=ALIVE)
def test_a_network_that_works(site, variables, mtu):
    assert site.converges(**variables)["findings"] == []
    assert site.config()["mtu"] == mtu
    assert site.run("network_info")["ready"]


def test_a_localnet_on_br_ex_has_the_mtu_of_its_nic(site):
    assert site.converges(secondary_networks=[prod(localnet="physnet")])["findings"] == []
    assert site.localnet()["mtu"] == 1500


def test_a_localnet_that_no_node_maps(site):
    site.refuses("localnet-not-mapped", **on([ovs()], prod(localnet="datacentre")), naming=["datacenter"])


@pytest.mark.parametrize(
    ("host", "entry", "warning", "error"),
    [(linux, dmz, f"{MISSING}-on-nodes", MISSING), (ovs, prod, "localnet-missing-on-nodes", "localnet-not-mapped")],
)
def test_some_nodes_have_it(site, host, entry, warning, error):
    hosts = [host(host={"node_selector": FIRST})]
    assert site.warns(warning, **on(hosts, entry()), nodes=["wk-2"])
    site.refuses(error, **on(hosts, entry(node_selector=WORKER)), nodes=["wk-2"])
    site.refuses("selector-matches-nothing", **on(hosts, entry(node_selector={"a": "b"})))
    assert site.converges(**on(hosts, entry(node_selector=FIRST)))["findings"] == []
    assert site.run("network_info")["findings"] == []
    site.changes(**on(hosts, entry()))
    assert finding(site.run("network_info"), warning)["nodes"] == ["wk-2"]


def test_a_tainted_node_counts_only_where_no_other_has_the_bridge(site):
    site.edit_node("cp-1", nm_bridge())
    site.refuses(NO_UPLINK, secondary_networks=[dmz()], nodes=["cp-1"])
    assert site.allows(**on([linux()], dmz()))["findings"] == []


def test_the_smallest_node_sets_the_mtu(site):
    for node, mtu in (("wk-1", 9000), ("wk-2", 4000)):
        site.edit_node(node, nm_nic("ens5", mtu=mtu), nm_bridge(TRUNK))
    site.converges(secondary_networks=[dmz()])
    assert site.config()["mtu"] == 4000


@pytest.mark.parametrize("entry", [dmz(), prod()], ids=["bridge", "localnet"])
def test_nodes_that_do_not_report(site, entry):
    del site.objects[kube.NNS]
    site.refuses("secondary-not-checked", secondary_networks=[entry])
    result = site.allows(secondary_networks=[entry], accept=["secondary-not-checked"])
    assert {each["code"] for each in result["findings"]} == {"secondary-not-checked", "secondary-mtu-assumed"}


def test_a_bridge_that_no_marker_offers(site):
    site.edit(kube.NODE, "wk-", {"metadata": {"labels": {"kubevirt.io/schedulable": "true"}}})
    assert site.allows(**on([linux()], dmz()))["findings"] == []
    assert finding(site.changes(**on([linux()], dmz())), "bridge-not-marked")["severity"] == "warning"
    site.warns("bridge-not-marked", **on([linux()], dmz()))
    assert site.allows(**on([linux()], dmz(bridge_marker=False)))["findings"] == []
    site.edit(kube.NODE, "wk-1", {"status": {"capacity": {"bridge.network.kubevirt.io/br-dmz": "1k"}}})
    assert site.plans(**on([linux()], dmz()))["findings"] == []


# Since it was applied

SINCE = {
    "bridge deleted": (MISSING, {"interfaces": [{"name": "br-dmz", "state": "absent"}]}),
    "port released": (NO_UPLINK, {"interfaces": [nm_bridge()]}),
    "trunk trimmed": (NOT_CARRIED, {"interfaces": [nm_bridge(access("ens5", 7))]}),
    "VLAN taken": (NOT_CARRIED, {"interfaces": [nm_vlan("ens5", 200)]}),
    "MTU lowered": (TOO_LARGE, {"interfaces": [nm_nic("ens5", mtu=1400)]}),
    "mapping gone": (
        "localnet-not-mapped",
        {"ovn": {"bridge-mappings": [{"localnet": "datacenter", "state": "absent"}]}},
    ),
    "mapping moved": (NO_UPLINK, {"ovn": {"bridge-mappings": [{"localnet": "datacenter", "bridge": "br-gone"}]}}),
}
BY_HAND = {"secondary_networks": [dmz(node_selector=WORKER), prod(node_selector=WORKER)]}


@pytest.fixture
def on_their_links(site):
    """No policy is there to show any drift."""
    for node in BOTH:
        mapping = {"bridge-mappings": [{"localnet": "datacenter", "bridge": "br-ex"}]}
        site.edit_node(node, nm_bridge(TRUNK), ovn=mapping)
    site.converges(**BY_HAND)
    assert site.run("network_info")["ready"]
    return site


@pytest.mark.parametrize(("code", "state"), SINCE.values(), ids=SINCE)
def test_no_run_is_green_on_a_network_that_has_gone_dead(on_their_links, code, state):
    site = on_their_links
    with site.node("wk-2") as machine:
        machine.apply(state)
    for variables in ({}, BY_HAND):
        result = site.run("network_info", **variables)
        found = finding(result, code)
        assert (result["ready"], found["severity"], found["nodes"]) == (False, "error", ["wk-2"])
        (dead,) = [each for each in result["networks"] if not each["ready"]]
    assert {name: node["state"] for name, node in dead["nodes"].items()} == {"wk-1": "ready", "wk-2": "not-ready"}
    site.fails(code, **BY_HAND)
    assert site.writes == []
    assert site.fails(code, **BY_HAND, host_networks=[{"name": "other", "vlans": [{"parent": "ens8", "id": 7}]}])[
        "changed"
    ]
    site.only_records(**BY_HAND, accept=[code])


@pytest.mark.parametrize("link", ["ens5", "br-dmz"])
def test_a_link_that_is_down(on_their_links, link):
    on_their_links.edit_link("wk-2", link, {"state": "down"})
    assert finding(on_their_links.run("network_info"), NO_UPLINK)["nodes"] == ["wk-2"]
    mended = {**BY_HAND, "nncps": [policy("links", nm_bridge({"name": "ens5"}))]}
    assert findings(on_their_links.run(check_mode=True, **mended), NO_UPLINK) == []
