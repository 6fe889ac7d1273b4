"""A new tenant, in each shape that day2net_vrf_lite offers."""

import json

import pytest
from scenario import (
    PEER,
    PEER6,
    POOL,
    POOL6,
    WORKERS,
    amber,
    every_handler,
    finding,
    one_worker,
    second_leaf,
    teal,
    two_workers,
    uplink,
    written,
)

from lab import kube
from lab.ovn import PRIMARY_LABEL
from lab.world import Timing


@every_handler
def test_a_tenant_converges_in_order_and_a_rerun_writes_nothing(lab, net, handler):
    lab.peer("192.0.2.1", vlan=110, asn=64513, node_asn=64512)
    result = net.converges(amber(), batch=None)
    net.assert_routed()
    assert net.addresses() == {"wk-1": ["192.0.2.10/24"], "wk-2": ["192.0.2.11/24"], "wk-3": ["192.0.2.12/24"]}
    assert lab.attempts() == dict.fromkeys(WORKERS, 1)
    assert PRIMARY_LABEL in kube.labels_of(lab.client.get(kube.NAMESPACE, "amber-apps"))
    stages = list(dict.fromkeys(resource for _, resource, _ in written(net.writes)))
    assert stages == [kind.plural for kind in (kube.NAMESPACE, kube.CUDN, kube.NNCP, kube.FRR_CONFIG, kube.RA)]
    assert [(network["name"], network["ready"]) for network in result["networks"]] == [("amber", True)]
    assert result["progress"]


@one_worker
@pytest.mark.lab(flavour="upstream")
def test_plain_ovn_kubernetes(lab, net):
    net.converges(amber())
    net.assert_routed()
    assert {kube.namespace_of(config) for config in lab.client.items(kube.FRR_CONFIG)} == {"frr-k8s-system"}


def test_check_mode_plans_a_new_tenant_and_writes_nothing(lab, net):
    result = net.succeeds(amber(), check_mode=True)
    assert result["changed"]
    assert net.writes == []
    plan = json.dumps(result["diff"])
    assert [text for text in ("amber-apps", "ens5.110", "192.0.2.12", "RouteAdvertisements") if text not in plan] == []
    assert lab.client.get(kube.LEASE, "day2net", "day2net") is None


@two_workers
def test_network_info_follows_the_cluster_and_only_reads(lab, net, driver):
    assert not driver.network_info(vrf_lite=[amber()])["ready"]
    net.changes(amber())
    mark = lab.server.audit.mark()
    assert driver.network_info(vrf_lite=[amber()], query="ready")["answer"] is True
    lab.peer("192.0.2.1", dead_for=("wk-2",))
    lab.settle()
    result = driver.network_info(vrf_lite=[amber()])
    assert not result["ready"]
    assert finding(result, "bgp-session-down")["nodes"] == ["wk-2"]
    assert lab.server.audit.writes_since(mark) == []


@two_workers
@pytest.mark.parametrize("topology", ["Layer2", "Layer3"])
@pytest.mark.parametrize("versions", [(6,), (4, 6)], ids=["ipv6", "dual-stack"])
def test_topologies_and_families(lab, net, topology, versions):
    subnets = [{4: "10.10.0.0/16", 6: "fd10:10::/48"}[version] for version in versions]
    peers = [{4: PEER, 6: PEER6}[version] for version in versions]
    link = uplink(ipv4=POOL if 4 in versions else None, ipv6=POOL6, peers=peers)
    net.converges(amber(link, topology=topology, subnets=subnets, mtu=1300))
    for peer in peers:
        net.assert_routed(peer=peer["address"])
    assert (net.router("wk-2").prefixes == set(subnets)) == (topology == "Layer2")
    assert lab.client.get(kube.CUDN, "amber")["spec"]["network"][topology.lower()]["mtu"] == 1300


@one_worker
def test_host_prefix_sets_each_nodes_share(net):
    net.changes(amber(subnets=[{"cidr": "10.10.0.0/24", "host_prefix": 26}]))
    assert net.router("wk-1").prefixes == {"10.10.0.64/26"}


@one_worker
def test_a_nic_itself_joins_the_vrf(net):
    net.converges(amber(uplink(vlan=None)))
    net.assert_routed(interface="ens5")


@one_worker
@pytest.mark.parametrize(("vlan", "interface"), [(None, "bond1"), (210, "bond1.210")])
def test_a_bond_as_the_uplink(lab, net, vlan, interface):
    bond = {"name": "bond1", "type": "bond", "link-aggregation": {"mode": "802.3ad", "port": ["ens7", "ens8"]}}
    for node in net.workers:
        lab.edit(node, {"interfaces": [bond]})
    net.converges(amber(uplink(interface="bond1", vlan=vlan)))
    net.assert_routed(interface=interface)
    assert lab.interfaces("wk-1")["bond1"]["link-aggregation"]["port"] == ["ens7", "ens8"]


@one_worker
def test_a_vlan_may_ride_on_the_primary_nic(lab, net):
    net.converges(amber(uplink(interface="ens3")))
    net.assert_routed(interface="ens3.110")
    assert lab.interfaces("wk-1")["ens3"]["controller"] == "br-ex"


def test_fixed_addresses_and_what_a_pool_never_hands_out(net):
    ipv4 = {"subnet": "192.0.2.0/24", "pool": "192.0.2.0/29", "nodes": {"wk-3": "192.0.2.3"}, "exclude": ["192.0.2.4"]}
    net.converges(amber(uplink(ipv4=ipv4, routes=[{"to": "203.0.113.0/24", "via": "192.0.2.2"}])))
    assert net.addresses() == {"wk-1": ["192.0.2.5/24"], "wk-2": ["192.0.2.6/24"], "wk-3": ["192.0.2.3/24"]}


@one_worker
def test_dhcp_brings_no_default_route(lab, net):
    lab.serve_dhcp("192.0.2.0/24", vlan=110)
    net.converges(amber(uplink(ipv4={"dhcp": True})))
    net.assert_routed()
    assert {route["next-hop-interface"] for route in lab.routes("wk-1")} == {"br-ex"}


@one_worker
def test_two_leaves(net):
    net.converges(amber(uplink(), second_leaf()))
    net.assert_routed()
    net.assert_routed(interface="ens6.120", peer="198.51.100.1")


def test_one_uplink_for_each_rack(lab, net):
    for node, rack in zip(WORKERS, "aab"):
        lab.label_node(node, {"rack": rack})
    net.converges(amber(uplink(node_selector={"rack": "a"}), second_leaf(node_selector={"rack": "b"})))
    net.assert_routed(["wk-1", "wk-2"])
    net.assert_routed(["wk-3"], interface="ens6.120", peer="198.51.100.1")
    assert list(lab.sessions("wk-3")) == [("amber", "198.51.100.1")]
    assert net.having("ens5.110") == ["wk-1", "wk-2"]


def test_every_node_by_default(net):
    net.converges(amber(uplink(node_selector=None)))
    net.assert_routed(["cp-1", *WORKERS])


@one_worker
def test_bfd_password_timers_and_filters(lab, net):
    lab.add_bgp_secret("leaf", "open-sesame")
    lab.peer("192.0.2.1", password="open-sesame")
    peer = {**PEER, "bfd": True, "password_secret": "leaf", "hold_time": 9, "keepalive_time": 3}
    result = net.converges(amber(uplink(peers=[peer]), receive=["203.0.113.0/24"]))
    net.assert_routed()
    neighbor = net.router("wk-1").neighbors["192.0.2.1"]
    assert neighbor.bfd_profile
    assert (neighbor.settings["hold times"], neighbor.settings["keepalive times"]) == (9, 3)
    assert neighbor.received == {"203.0.113.0/24"}
    assert "open-sesame" not in json.dumps(result)


@one_worker
def test_a_multihop_peer_behind_a_static_route(net):
    peer = {"address": "203.0.113.1", "asn": 64513, "multihop": True}
    net.converges(amber(uplink(peers=[peer], routes=[{"to": "203.0.113.1/32", "via": "192.0.2.1"}])))
    net.assert_routed(peer="203.0.113.1")
    assert net.router("wk-1").neighbors["203.0.113.1"].received == {"any"}


@one_worker
def test_two_tenants_may_use_the_same_link_addresses(net):
    net.converges(amber(), teal(uplink(vlan=111)))
    net.assert_routed()
    net.assert_routed(interface="ens5.111", vrf="teal")


def test_nodes_without_an_uplink_keep_the_advertisement_accepted(lab, net):
    lab.add_node("infra-1", role="infra")
    result = net.converges(amber())
    # The control plane is tainted, so tenant pods cannot land there.
    assert finding(result, "pods-without-uplink")["nodes"] == ["infra-1"]
    lab.add_node("infra-2", role="infra")
    lab.add_node("wk-4")
    net.assert_routed()
    assert net.having("ens5.110") == WORKERS


@pytest.mark.lab(timing=Timing(node_state=0.7, session_poll=1))
def test_green_only_once_the_late_reports_show_it(lab, net):
    net.changes(amber())
    states = [state["status"]["currentState"] for state in lab.client.items(kube.NNS)]
    assert sum(link["name"] == "ens5.110" for state in states for link in state["interfaces"]) == 3
    assert [session["status"]["bgpStatus"] for session in lab.client.items(kube.BGP_SESSION)].count("Established") == 3
    assert lab.attempts() == dict.fromkeys(WORKERS, 1)


@pytest.mark.lab(workers=["wk-1." + "rack-twelve." * 4 + "example"])
def test_policy_names_fit_with_a_long_dotted_node_name(lab, net):
    net.converges(amber())
    net.assert_routed([node for node in lab.world.sims if node != "cp-1"])


@pytest.mark.lab(workers=[])
def test_a_long_vlan_name_is_shortened_once_and_for_all(lab, net):
    nics = ["enp175s0f1np0", "enp175s0f1np1"]
    lab.add_node("gpu-1", nics=nics)
    net.converges(amber(uplink(interface=nics[0], vlan=3104), second_leaf(interface=nics[1], vlan=3104)))
    vlans = [link for link in lab.interfaces("gpu-1").values() if link["type"] == "vlan"]
    assert sorted(link["vlan"]["base-iface"] for link in vlans) == nics
    assert {link["controller"] for link in vlans} == {"amber"}


@one_worker
def test_numbers_given_as_text_are_the_same_numbers(lab, net):
    as_text = uplink(vlan="110", mtu="1400", ipv4={**POOL, "dhcp": "false"}, peers=[{**PEER, "asn": "64513"}])
    net.changes(amber(as_text, asn="64512"))
    (entry,) = net.policy_of("wk-1")["spec"]["desiredState"]["interfaces"]
    assert (entry["vlan"]["id"], entry["mtu"], entry["ipv4"]["dhcp"]) == (110, 1400, False)
    net.leaves_alone(amber(uplink(mtu=1400)))
