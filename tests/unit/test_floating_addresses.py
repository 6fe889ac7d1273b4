"""A /32 or /128 of another tool's, such as a VIP or an egress IP, outlasts every write, or the write is refused."""

import json

import pytest
import rollouts
from hosts import NFS, ROUTE, network, nm_address, nm_route, nm_vlan, policy, storage, vlan
from hosts import bond as bond_of
from scenario import finding
from tables import Site

from lab import kube

CODE = "floating-address-at-risk"
LINK = "storage.200"
VIP, VIP6 = "10.200.0.50/32", "fd00:200::50/128"
OMITTED = "day2net.cluster/omitted"
V6 = {"subnet": "fd00:200::/64", "pool": "fd00:200::101-fd00:200::200"}
LAYOUTS = ("per_network", "per_node")


def nfs(**changes):
    return storage(**{"vlans": [vlan(ipv4=NFS, ipv6=V6)], **changes})


def backup(mtu=1500):
    return network("backup", ethernets=[{"name": "ens7", "mtu": mtu}])


def float_on(site, interface=LINK, addresses=(VIP, VIP6)):
    with site.node("wk-1") as machine:
        for address in addresses:
            machine.add_floating(interface, address)


def assert_floats(site):
    assert {VIP, VIP6} <= set(site.addresses(LINK))
    saved = json.dumps([site.machines["wk-1"].config.links[LINK], list(site.objects[kube.NNCP].values())])
    assert "10.200.0.50" not in saved
    assert "fd00:200::50" not in saved


def site_with_vip(layout="per_node", networks=None, workers=("wk-1",)):
    site = Site(workers=workers)
    site.changes(host_networks=networks or [nfs(), backup()], layout=layout)
    float_on(site)
    return site


def after_applying(site, node, fail_over):
    apply = site.machines[node].apply

    def apply_and_fail_over(desired):
        apply(desired)
        with site.node("wk-2"):
            fail_over()

    site.machines[node].apply = apply_and_fail_over


def test_the_stand_in_drops_it_or_saves_it_as_nmstate_does():
    site = site_with_vip()
    site.edit_node("wk-1", routes={"config": [nm_route("10.9.0.0/16", "10.200.0.1", LINK)]})
    assert "10.200.0.50" in json.dumps(site.machines["wk-1"].config.links[LINK])

    site = site_with_vip()
    site.edit_node("wk-1", {"name": LINK, "state": "up"})
    assert not {VIP, VIP6} & set(site.addresses(LINK))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_edit_of_the_same_network_keeps_it(layout):
    site = site_with_vip(layout)
    edited = nfs(vlans=[vlan(ipv4=NFS, ipv6=V6), vlan(name="bond1.300", id=300)])
    site.converges(host_networks=[edited, backup()], layout=layout)
    assert site.having("bond1.300") == ["wk-1"]
    assert_floats(site)

    site.converges(host_networks=[nfs(), backup()], layout=layout)
    assert site.having("bond1.300") == []
    assert_floats(site)


def test_an_edit_and_a_removal_of_another_member_of_the_bundle_keep_it():
    site = site_with_vip()
    site.converges(host_networks=[backup(9000)], layout="per_node", partial=True)
    assert site.link("ens7")["mtu"] == 9000
    assert_floats(site)

    site.succeeds(state="absent", remove=["backup"])
    assert site.link("ens7")["mtu"] == 1500
    assert_floats(site)
    site.leaves_alone(host_networks=[nfs()], layout="per_node")
    assert site.succeeds(module="network_info", host_networks=[nfs()], layout="per_node")["ready"]


@pytest.mark.parametrize(("first", "second"), [LAYOUTS, LAYOUTS[::-1]])
def test_a_change_of_layout_keeps_it(first, second):
    site = site_with_vip(first)
    site.converges(host_networks=[nfs(), backup()], layout=second)
    assert len(site.objects[kube.NNCP]) == (1 if second == "per_node" else 2)
    assert_floats(site)


def test_a_rollback_keeps_it():
    site = site_with_vip()
    site.changes(host_networks=[nfs(), backup(9000)], layout="per_node")
    site.changes(mode="rollback")
    assert site.link("ens7")["mtu"] == 1500
    assert_floats(site)


@pytest.mark.parametrize("options", [{"mode": "heal"}, {"host_networks": [nfs(), backup()], "layout": "per_node"}])
def test_a_new_attempt_after_drift_elsewhere_keeps_it(options):
    site = site_with_vip()
    site.edit_node("wk-1", {"name": "ens7", "mtu": 1400})
    site.changes(**options)
    assert site.link("ens7")["mtu"] == 1500
    assert_floats(site)


def test_a_revert_keeps_it():
    site = site_with_vip(workers=("wk-1", "wk-2"))
    after_applying(site, "wk-1", lambda: site.machines["wk-2"].add_floating("ens7", "192.0.2.50/32"))
    result = site.fails(CODE, host_networks=[nfs(), backup(9000)], layout="per_node", on_failure="revert", batch=[1])
    assert finding(result, "run-reverted")
    assert site.link("ens7")["mtu"] == 1500
    assert_floats(site)


def test_an_omitted_interface_is_still_watched_and_is_written_again_once_the_address_has_gone():
    site = site_with_vip()
    variables = {"host_networks": [nfs(), backup(9000)], "layout": "per_node"}
    site.changes(**variables)
    (bundle,) = site.objects[kube.NNCP].values()
    assert LINK not in json.dumps(bundle["spec"])

    site.edit_node("wk-1", {"name": LINK, "state": "absent"})
    assert site.run(module="network_info", **variables)["ready"] is False
    site.changes(mode="heal")
    assert site.addresses(LINK) == ["10.200.0.101/24", "fd00:200::101/64"]
    (bundle,) = site.objects[kube.NNCP].values()
    assert LINK in json.dumps(bundle["spec"])


def test_a_damaged_record_of_the_omission_is_mended():
    site = site_with_vip("per_network")
    variables = {"host_networks": [nfs(vlans=[vlan(ipv4=NFS, ipv6=V6), vlan(name="bond1.300", id=300)])]}
    site.changes(**variables)
    site.edit(kube.NNCP, "day2net-20-storage", {"metadata": {"annotations": {OMITTED: "{"}}})
    site.refuses(CODE, **variables)


HARMFUL = {
    "its MTU": nfs(vlans=[vlan(ipv4=NFS, ipv6=V6, mtu=1400)]),
    "a new route on it": nfs(routes=[ROUTE, {**ROUTE, "to": "10.202.0.0/16"}]),
    "a dropped route on it": nfs(routes=[]),
    "the mode of the bond under it": nfs(bonds=[bond_of(mode="active-backup")]),
    "the MTU of the bond under it": nfs(bonds=[bond_of(mtu=9000)]),
    "its removal": nfs(vlans=[], routes=[]),
    "the removal of its network": nfs(state="absent"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("edit", HARMFUL)
def test_an_edit_that_nmstate_cannot_make_without_it_is_refused(edit, layout):
    site = site_with_vip(layout, workers=("wk-1", "wk-2"))
    variables = {"host_networks": [HARMFUL[edit], backup()], "layout": layout}
    site.refuses(CODE, naming=[VIP, VIP6, LINK], nodes=["wk-1"], **variables)
    site.succeeds(skip=["wk-1"], **variables)
    assert_floats(site)


def test_removing_a_rule_is_refused_since_its_profile_would_take_the_address():
    rule = {"from": NFS["subnet"], "table": 200, "priority": 900}
    site = site_with_vip(networks=[nfs(route_rules=[rule])])
    site.refuses(CODE, naming=[VIP], host_networks=[nfs()], layout="per_node")


def test_accepted_the_summary_names_the_address():
    site = site_with_vip()
    result = site.changes(host_networks=[HARMFUL["its MTU"]], layout="per_node", partial=True, accept=[CODE])
    assert f"{LINK} on wk-1 loses {VIP}" in result["summary"]
    assert finding(result, CODE)["severity"] == "warning"
    assert VIP not in site.addresses(LINK)


def test_drift_on_its_own_interface_is_not_healed_at_its_cost():
    site = Site()
    site.changes(host_networks=[nfs()])
    site.edit_node("wk-1", routes={"config": [{"destination": ROUTE["to"], "state": "absent"}]})
    float_on(site)
    site.fails(CODE, naming=[VIP], mode="heal")
    assert_floats(site)


def beside_a_shared_uplink():
    """Returns a site, and a host network with a VIP that has nothing to do with the tenant."""
    site = rollouts.tenant_site()
    return site, nfs(bonds=[bond_of(ports=["ens7", "ens8"])])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_giving_a_node_the_label_of_a_shared_uplink_keeps_it(layout):
    site, hosts = beside_a_shared_uplink()
    site.changes(host_networks=[hosts], layout=layout)
    float_on(site)
    assert "wk-1 first gets day2net-" in site.changes(**rollouts.shared_amber())["summary"]
    apply_every_policy(site)
    assert site.having("ens5.110") == ["wk-1", "wk-2"]
    assert_floats(site)


def test_taking_that_label_away_keeps_it():
    site, hosts = beside_a_shared_uplink()
    site.changes(host_networks=[hosts], **rollouts.shared_amber())
    float_on(site)
    site.succeeds(state="absent", remove=["amber"])
    apply_every_policy(site)
    assert site.having("ens5.110") == []
    assert_floats(site)


def test_the_label_is_refused_where_anothers_policy_would_be_applied_again():
    site = rollouts.tenant_site()
    site.by_hand(policy("theirs", nm_vlan("ens7", 40, ipv4=nm_address("10.200.0.5"))))
    float_on(site, "ens7.40", [VIP])
    site.refuses(CODE, naming=[VIP, "ens7.40"], nodes=["wk-1"], **rollouts.shared_amber())


def apply_every_policy(site):
    """As wk-1's handler does when the node's labels change."""
    labels = kube.labels_of(site.objects[kube.NODE]["", "wk-1"])
    for _key, stored in sorted(site.objects[kube.NNCP].items()):
        if kube.selects({"matchLabels": stored["spec"]["nodeSelector"]}, labels):
            site.machines["wk-1"].apply(stored["spec"]["desiredState"])


def test_a_shared_policy_is_refused_since_its_other_nodes_need_all_of_it():
    site = Site(workers=("wk-1", "wk-2"))
    edge = network("edge", shared=True, vlans=[vlan(parent="ens5", ipv4={"dhcp": True})])
    site.changes(host_networks=[edge])
    float_on(site, addresses=[VIP])
    site.leaves_alone(host_networks=[edge])
    site.refuses(
        CODE, naming=[VIP], nodes=["wk-1"], host_networks=[{**edge, "ethernets": [{"name": "ens7", "mtu": 9000}]}]
    )


def test_an_address_that_arrives_during_the_run_stops_it_before_that_node():
    site = Site(workers=("wk-1", "wk-2"))
    site.changes(host_networks=[nfs()])
    after_applying(site, "wk-1", lambda: site.machines["wk-2"].add_floating(LINK, VIP))
    site.fails(CODE, naming=[VIP], host_networks=[HARMFUL["its MTU"]], batch=[1])
    assert VIP in site.addresses(LINK, "wk-2")


@pytest.mark.parametrize(
    ("interface", "keys"),
    [
        ("br-ex", {"routes": [{"to": "10.9.0.0/16", "via": "10.250.0.9", "interface": "br-ex"}]}),
        ("br-ex", {"dns": {"servers": [], "search": ["example.com"]}}),
        ("lo", {"route_rules": [{"from": "10.9.0.0/16", "table": 200, "priority": 900}]}),
        ("lo", {"routes": [{"to": "10.9.0.0/16", "type": "blackhole"}]}),
    ],
)
def test_an_interface_that_only_holds_a_route_a_rule_or_the_resolvers_counts(interface, keys):
    site = Site()
    variables = {
        "host_networks": [network("extra", **keys)],
        "accept": ["route-on-generated-br-ex", "resolvers-removed"],
    }
    site.allows(**variables)
    float_on(site, interface, ["10.250.0.200/32"])
    site.refuses(CODE, naming=["10.250.0.200/32", interface], **variables)


def test_an_egress_ip_on_br_ex_is_in_nobodys_way():
    site = Site()
    float_on(site, "br-ex", ["10.250.0.200/32"])
    site.converges(host_networks=[nfs(dns={"servers": ["10.250.0.2", "10.250.0.3"]})])
    site.succeeds(state="absent", remove=["storage"])
    assert "10.250.0.200/32" in site.addresses("br-ex")


def test_a_host_address_of_our_own_can_be_replaced():
    site = Site()
    for address in ("198.51.100.1", "198.51.100.2"):
        site.changes(module="nncp", nncps=[policy("edge", nm_vlan("ens5", 40, ipv4=nm_address(address, 32)))])
    assert site.addresses("ens5.40") == ["198.51.100.2/32"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_host_address_of_our_own_is_still_known_as_ours_while_its_removal_is_under_way(layout):
    site = Site()
    state = {"interfaces": [nm_vlan("ens5", 40, ipv4=nm_address("198.51.100.1", 32))]}
    networks = {"host_networks": [network(extra_state=state)], "layout": layout}
    site.changes(**networks)
    site.failures["wk-1"] = "InvalidArgument: not now"
    site.fails("policy-failed", **networks, state="absent")
    del site.failures["wk-1"]
    site.converges(**networks, state="absent")
    assert site.having("ens5.40") == []
