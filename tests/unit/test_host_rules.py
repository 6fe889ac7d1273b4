"""Refusals of host networks. Each precedes any write, and has a neighbouring input that the node takes."""

import re

import pytest
from hosts import (
    NFS,
    ROUTE,
    bond,
    network,
    nm_address,
    nm_bond,
    nm_nic,
    nm_vlan,
    policy,
    storage,
    vlan,
)
from scenario import finding, findings
from tables import Site

from lab.nmstate_merge import new_link

V6 = {"subnet": "2001:db8:200::/64", "pool": "2001:db8:200::10-2001:db8:200::ff"}


@pytest.fixture
def site():
    return Site()


def refused(site, code, wrong, *naming):
    result = site.refuses(code, host_networks=[wrong], naming=naming)
    assert all(found["fix"] and found["fix"] in result["msg"] for found in findings(result, code)), result["msg"]
    return result


def bonded(**changes):
    return network(bonds=[bond(**changes)])


def nic(name, **keys):
    return network(ethernets=[{"name": name, **keys}])


def fixed(*addresses):
    nodes = {f"wk-{number}": address for number, address in enumerate(addresses, 1)}
    return storage(vlans=[vlan(ipv4={"subnet": NFS["subnet"], "nodes": nodes})])


def tagged(*vlans, **bond_keys):
    return network(bonds=[bond(**bond_keys)], vlans=list(vlans))


# The code, the wrong input, its valid neighbour, and what the message must name.
REFUSALS = {
    "port-missing": ("interface-missing", bonded(ports=["ens5", "ens9"]), bonded(), "wk-1 ens9"),
    "parent-missing": ("interface-missing", tagged(vlan(parent="bond2")), tagged(vlan()), "wk-1 bond2"),
    "port-in-two-bonds": (
        "interface-in-use",
        network(bonds=[bond(), bond(name="bond2", ports=["ens6", "ens7"])]),
        network(bonds=[bond(), bond(name="bond2", ports=["ens7", "ens8"])]),
        "wk-1 ens6",
    ),
    "above-max-mtu": ("mtu-out-of-range", nic("ens5", mtu=9703), nic("ens5", mtu=9702), "wk-1 ens5 9702"),
    "bond-above-max-mtu": ("mtu-out-of-range", bonded(mtu=9703), bonded(mtu=9702), "wk-1 ens5 9702"),
    "vlan-above-parent": (
        "mtu-out-of-range",
        tagged(vlan(mtu=9000), mtu=8999),
        tagged(vlan(mtu=9000), mtu=9000),
        "wk-1 storage.200 bond1",
    ),
    "bond-against-port": (
        "mtu-out-of-range",
        network(bonds=[bond(mtu=9000)], ethernets=[{"name": "ens5", "mtu": 1500}]),
        network(bonds=[bond(mtu=9000)], ethernets=[{"name": "ens5", "mtu": 9000}]),
        "ens5 bond1",
    ),
    "too-small-for-ipv6": (
        "mtu-out-of-range",
        nic("ens5", mtu=1279, ipv6=V6),
        nic("ens5", mtu=1280, ipv6=V6),
        "ens5 1280",
    ),
    "vlan-id-twice": (
        "vlan-in-use",
        tagged(vlan(), vlan(name="again")),
        tagged(vlan(), vlan(name="again", id=201)),
        "wk-1 bond1 200",
    ),
    "network-address": ("address-not-usable", fixed("10.200.0.0"), fixed("10.200.0.2"), "wk-1 storage.200 10.200.0.0"),
    "broadcast": ("address-not-usable", fixed("10.200.0.255"), fixed("10.200.0.254"), "wk-1 storage.200 10.200.0.255"),
    "gateway-off-link": (
        "gateway-not-on-link",
        storage(routes=[{**ROUTE, "via": "10.200.1.1"}]),
        storage(routes=[{**ROUTE, "via": "10.200.0.254"}]),
        "storage.200 10.200.1.1",
    ),
    "shared-with-addresses": (
        "invalid-value",
        storage(shared=True),
        storage(shared=True, vlans=[vlan(ipv4={"dhcp": True})], routes=[]),
        "shared",
    ),
    "misspelt-option": (
        "unknown-option",
        bonded(options={"lacp_rat": "fast"}),
        bonded(options={"lacp_rate": "fast"}),
        "lacp_rate",
    ),
    "unknown-mode": ("invalid-value", bonded(mode=7), bonded(mode=6), "mode"),
    "broken-match": (
        "invalid-value",
        bonded(ports=None, match="name =="),
        bonded(ports=None, match="name == 'ens5'"),
        "match",
    ),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_and_its_valid_neighbour(site, name):
    code, wrong, right, naming = REFUSALS[name]
    refused(site, code, wrong, *naming.split())
    site.changes(host_networks=[right])


ARP = {"arp_interval": 100, "arp_ip_target": "10.200.0.1"}
# The option at fault, then a wrong and a valid pair of mode and options.
OPTIONS = [
    ("lacp_rate", ("active-backup", {"lacp_rate": "fast"}), ("802.3ad", {"lacp_rate": "fast"})),
    ("primary", ("802.3ad", {"primary": "eth1"}), ("balance-alb", {"primary": "eth1"})),
    ("primary", ("active-backup", {"primary": "ens8"}), ("active-backup", {"primary": "eth2"})),
    ("arp_interval", ("802.3ad", ARP), ("balance-xor", ARP)),
    ("arp_ip_target", ("active-backup", {"arp_interval": 100}), ("active-backup", ARP)),
    ("miimon", ("active-backup", {**ARP, "miimon": 100}), ("active-backup", {**ARP, "miimon": 0})),
    ("updelay", ("802.3ad", {"miimon": 0, "updelay": 200}), ("802.3ad", {"updelay": 200})),
    ("packets_per_slave", ("broadcast", {"packets_per_slave": 2}), ("balance-rr", {"packets_per_slave": 2})),
    ("tlb_dynamic_lb", ("balance-rr", {"tlb_dynamic_lb": True}), ("balance-tlb", {"tlb_dynamic_lb": True})),
    (
        "balance-slb",
        ("balance-xor", {"balance-slb": True}),
        ("balance-xor", {"balance-slb": True, "xmit_hash_policy": "vlan+srcmac"}),
    ),
    ("xmit_hash_policy", ("802.3ad", {"xmit_hash_policy": "layer4"}), ("802.3ad", {"xmit_hash_policy": "encap3+4"})),
    (
        "ad_actor_system",
        ("802.3ad", {"ad_actor_system": "01:00:5e:00:00:01"}),
        ("802.3ad", {"ad_actor_system": "02:00:5E:00:00:01"}),
    ),
]


def test_bond_options_against_the_mode_and_each_other():
    site = Site(workers=[])
    site.add_node("wk-1", nics=["ens8", *(f"eth{index}" for index in range(len(OPTIONS)))])
    valid, unnamed = [], []
    for index, (option, *pairs) in enumerate(OPTIONS):
        wrong, right = (bond(name=f"bond{index}", ports=[f"eth{index}"], mode=m, options=o) for m, o in pairs)
        if wrong["name"] not in refused(site, "bond-option-invalid", network(bonds=[wrong]), option)["msg"]:
            unnamed.append(option)
        valid.append(right)
    site.converges(host_networks=[network(bonds=valid)])
    assert unnamed == [], "these refusals do not name their bond"


def test_a_fixed_mac_against_fail_over_mac(site):
    def pinned(policy_name):
        extra = {"interfaces": [{"name": "bond1", "mac-address": "02:00:00:AA:00:01"}]}
        return network(bonds=[bond(mode=1, options={"fail_over_mac": policy_name})], extra_state=extra)

    refused(site, "bond-option-invalid", pinned("active"), "bond1", "fail_over_mac")
    site.changes(host_networks=[pinned("none")])
    assert site.link("bond1")["mac-address"] == "02:00:00:AA:00:01"


def test_the_popular_name_is_refused_with_one_that_fits(site):
    def named(name):
        return tagged(vlan(name=name, parent="bond-storage"), name="bond-storage")

    result = refused(site, "interface-name-too-long", named("bond-storage.200"), "bond-storage.200", "15")
    (offer,) = set(re.findall(r"[\w-]+\.200", result["msg"])) - {"bond-storage.200"}
    site.changes(host_networks=[named(offer)])
    assert site.having(offer) == ["wk-1"]


def test_the_nic_under_the_node_address(site):
    address = site.machines["wk-1"].address
    for wrong in (bonded(ports=["ens3", "ens5"]), nic("ens3", mtu=9000), nic("ens3", ipv4=NFS)):
        refused(site, "touches-primary-path", wrong, "wk-1", "ens3", "br-ex", address, "bond_primary")

    mapping = {"ovn": {"bridge-mappings": [{"localnet": "datacenter", "bridge": "br-ex"}]}}
    beside = network(vlans=[vlan(parent="ens3", ipv4=NFS)], extra_state=mapping)
    before = site.link("ens3")
    site.converges(host_networks=[beside])
    assert site.having("storage.200") == ["wk-1"]
    site.converges(host_networks=[{**beside, "state": "absent"}])
    assert site.link("ens3") == before


def test_the_path_is_followed_through_vlan_and_bond(site):
    with site.node("wk-1") as sim:
        links, aggregation = sim.config.links, {"link-aggregation": {"mode": "802.3ad", "options": {}}}
        links["bond0"] = new_link("bond0", "bond", **aggregation)
        links["bond0.10"] = new_link("bond0.10", "vlan", controller="br-ex", vlan={"base-iface": "bond0", "id": 10})
        links["ens3"]["controller"] = links["ens5"]["controller"] = "bond0"

    for name, wrong in {
        "ens5": bonded(),
        "ens3": nic("ens3", mtu=9000),
        "bond0": bonded(name="bond0", mode="active-backup", ports=["ens3", "ens5"]),
        "bond0.10": network(vlans=[vlan(name="bond0.10", parent="bond0", id=10, mtu=1400)]),
    }.items():
        refused(site, "touches-primary-path", wrong, "wk-1", name, "bond_primary")
    site.converges(host_networks=[network(bonds=[bond(ports=["ens6", "ens7"])], vlans=[vlan(parent="bond0")])])
    assert site.link("bond0")["link-aggregation"]["port"] == ["ens3", "ens5"]


def test_ports_that_are_taken(site):
    theirs = [nm_bond("bond9", "ens5"), nm_vlan("ens6", 60), nm_nic("ens7", ipv4=nm_address("198.51.100.7"))]
    site.edit_node("wk-1", *theirs)
    refused(site, "interface-in-use", bonded(ports=["ens5"]), "wk-1", "ens5", "bond9")
    refused(site, "interface-in-use", bonded(ports=["ens6"]), "wk-1", "ens6", "ens6.60")
    refused(site, "interface-has-address", bonded(ports=["ens7"]), "wk-1", "ens7")
    site.changes(host_networks=[bonded(ports=["ens7", "ens8"])], accept=["interface-has-address"])
    assert site.link("bond1")["link-aggregation"]["port"] == ["ens7", "ens8"]


def test_lowering_an_mtu_under_a_vlan_of_someone_else(site):
    site.changes(host_networks=[bonded(mtu=9000)])
    site.by_hand(policy("their-vlan", nm_vlan("bond1", 999, mtu=4000)))
    refused(site, "mtu-out-of-range", bonded(mtu=1500), "wk-1", "bond1.999")
    site.changes(host_networks=[bonded(mtu=4000)])


def test_each_node_is_judged_by_its_own_nics():
    site = Site(workers=["wk-1", "wk-2"])
    for name, limit in (("wk-1", 9702), ("wk-2", 9000)):
        with site.node(name) as machine:
            machine.add_nic("rail0", max_mtu=limit)
    result = refused(site, "mtu-out-of-range", nic("rail0", mtu=9216), "wk-2", "rail0", "9000")
    assert finding(result, "mtu-out-of-range")["nodes"] == ["wk-2"]
    site.changes(host_networks=[nic("rail0", mtu=9000)])


def test_one_address_on_several_nodes():
    site = Site(workers=["wk-1", "wk-2"])
    refused(site, "address-in-use", fixed("10.200.0.7", "10.200.0.7"), "wk-1", "wk-2", "storage.200", "10.200.0.7")
    site.changes(host_networks=[fixed("10.200.0.7", "10.200.0.8")])
    assert [site.addresses("storage.200", node) for node in ("wk-1", "wk-2")] == [["10.200.0.7/24"], ["10.200.0.8/24"]]


def test_a_clash_with_the_policy_of_someone_else(site):
    site.by_hand(policy("their-jumbo", nm_nic("ens5", mtu=9000)))
    refused(site, "policy-conflict", nic("ens5", mtu=1500), "wk-1", "ens5", "their-jumbo")
    refused(site, "policy-conflict", bonded(), "wk-1", "ens5", "their-jumbo")
    site.changes(host_networks=[network(bonds=[bond(ports=["ens6", "ens7"])], vlans=[vlan(parent="ens5")])])
    assert site.link("ens5")["mtu"] == 9000


def test_a_second_default_route_is_a_warning(site):
    site.warns("second-default-route", host_networks=[storage(routes=[{**ROUTE, "to": "0.0.0.0/0"}])], nodes=["wk-1"])
    site.allows(host_networks=[storage()], sparing=["second-default-route"])
