"""Addresses that two holders would have: on one segment, in one routing domain, or as a service's."""

import json

import pytest
from hosts import network, nm_address, nm_nic, nm_vlan, policy
from scenario import amber, finding, findings, uplink
from snapshots import offline, take
from tables import Site

from golden import situations as s
from golden.cluster import ADDRESS_POOL, WHEREABOUTS_POOL
from lab import kube

IN_USE, OVERLAP, USED = "address-in-use", "subnet-overlap", "localnet-hands-out-used-address"
UNSEEN, REPEATS = "addresses-not-checked", "addresses-repeat-on-each-node"
WORKERS = ["wk-1", "wk-2"]
SUBNET, MACHINES = "203.0.113.0/24", "10.250.0.0/22"


def whereabouts(**keys):
    return {"type": "whereabouts", "range": SUBNET, **keys}


CEPH = whereabouts(range_start="203.0.113.30", range_end="203.0.113.70", exclude=["203.0.113.48/29"])


def storage(first=30, last=39, vlan=None):
    ipv4 = {"subnet": SUBNET, "pool": f"203.0.113.{first}-203.0.113.{last}"}
    if vlan:
        return {"host_networks": [network(vlans=[{"parent": "ens6", "id": vlan, "ipv4": ipv4}])]}
    return {"host_networks": [network(ethernets=[{"name": "ens6", "ipv4": ipv4}])]}


def with_ceph(ipam=CEPH, master="ens6", workers=WORKERS):
    site = Site(workers=workers)
    site.add_attachment("ceph/public", master=master, ipam=ipam)
    return site


def media(ipam, master="ens6", **keys):
    cni = {"type": "macvlan", "master": master, "ipam": ipam}
    return {"pod_vrfs": [{"name": "media", "namespace": "cnf", "vrf": "red", "cni": cni, **keys}]}


def localnet(subnet, *excluded, **keys):
    entry = {"name": "prod", "namespaces": ["vms"], "localnet": "physnet", "subnets": [subnet], **keys}
    return {"secondary_networks": [{**entry, "exclude_subnets": list(excluded)}]}


def add_pool(*addresses):
    return s.add(ADDRESS_POOL, "public", "metallb-system", spec={"addresses": list(addresses)})


def overlay(name, subnet, role="Primary"):
    selector = {"matchLabels": {"kubernetes.io/metadata.name": name}}
    layer2 = {"role": role, "subnets": [subnet]}
    return {"name": name, "spec": {"namespaceSelector": selector, "network": {"topology": "Layer2", "layer2": layer2}}}


def errors(result):
    return [each["code"] for each in result["findings"] if each["severity"] == "error"]


# Our nodes' addresses in the ranges of others

HOLDING_30 = {
    "start and end": CEPH,
    "a whole subnet": whereabouts(),
    "first-last/length": whereabouts(range="203.0.113.30-203.0.113.35/24"),
    "ipRanges": {"type": "whereabouts", "ipRanges": [{"range": "2001:db8::/64"}, {"range": "203.0.113.0/26"}]},
    "host-local": {"type": "host-local", "subnet": SUBNET, "rangeStart": "203.0.113.30"},
    "host-local's ranges": {"type": "host-local", "ranges": [[{"subnet": SUBNET, "rangeEnd": "203.0.113.30"}]]},
    "static": {"type": "static", "addresses": [{"address": "203.0.113.30/24"}]},
}
SPARING_30_TO_39 = {
    "start": whereabouts(range_start="203.0.113.40"),
    "end": whereabouts(range_end="203.0.113.29"),
    "exclude": whereabouts(exclude=["203.0.113.30/31", "203.0.113.32/29"]),
    "first-last/length": whereabouts(range="203.0.113.40-203.0.113.70/24"),
    "host-local": {"type": "host-local", "subnet": SUBNET, "rangeStart": "203.0.113.40"},
    "static": {"type": "static", "addresses": [{"address": "203.0.113.40/24"}]},
    "dhcp": {"type": "dhcp"},
    "misshapen": {"type": "whereabouts", "range": ["x"], "ipRanges": 5, "exclude": "y", "addresses": [{}]},
}


@pytest.mark.parametrize("ipam", HOLDING_30.values(), ids=HOLDING_30)
def test_a_pool_may_not_lie_in_a_range_on_its_segment(ipam):
    result = with_ceph(ipam).refuses(IN_USE, **storage(), naming=["ceph/public", "203.0.113.30"])
    assert errors(result) == [IN_USE]


@pytest.mark.parametrize("ipam", SPARING_30_TO_39.values(), ids=SPARING_30_TO_39)
def test_a_pool_may_lie_beside_a_range(ipam):
    with_ceph(ipam).allows(**storage())


def test_a_pool_may_lie_in_a_ranges_exclusion():
    with_ceph().allows(**storage(48, 55))


def test_a_route_may_use_a_gateway_that_others_have_failed_to_exclude():
    routed = storage()
    routed["host_networks"][0]["routes"] = [{"to": "10.9.0.0/16", "via": "203.0.113.254", "interface": "ens6"}]
    with_ceph(whereabouts(range_start="203.0.113.40")).allows(**routed)


def test_another_nic_or_vlan_is_another_segment():
    with_ceph(master="ens7").allows(**storage())
    with_ceph().allows(**storage(vlan=30))


def test_one_vlan_is_one_segment_on_any_nic():
    site = with_ceph(master="ens7.30")
    site.edit_node("wk-1", nm_vlan("ens7", 30))
    site.refuses(IN_USE, **storage(vlan=30), naming=["ceph/public"])
    site.allows(**storage(vlan=31))


def test_a_given_policy_and_a_tenants_uplink_are_judged_alike():
    site = with_ceph(workers=["wk-1"])
    given = policy("mine", nm_nic("ens6", ipv4=nm_address("203.0.113.31")), selector={kube.HOSTNAME: "wk-1"})
    site.refuses(IN_USE, module="nncp", nncps=[given], naming=["ceph/public", "203.0.113.31"], nodes=["wk-1"])
    site.add_attachment("ceph/public", "vlan", master="ens5", vlanId=110, ipam=whereabouts(range="192.0.2.0/24"))
    site.refuses(IN_USE, vrf_lite=[amber(uplink(vlan=110))], naming=["ceph/public"])


def test_a_vlan_may_not_move_onto_a_range():
    site = with_ceph(master="ens7.31")
    site.edit_node("wk-1", nm_vlan("ens7", 31))
    site.changes(**storage(vlan=30))
    site.refuses(IN_USE, **storage(vlan=31), naming=["ceph/public"])


def test_pods_keep_addresses_that_a_narrowed_range_has_lost():
    site = with_ceph(whereabouts(range_start="203.0.113.100"))
    spec = {"range": SUBNET, "allocations": {"33": {"id": "a", "podref": "ceph/osd-0"}}}
    site.add(WHEREABOUTS_POOL, "blue-203.0.113.0-24", "openshift-multus", spec=spec)
    site.allows(**storage())
    site.add(WHEREABOUTS_POOL, "203.0.113.0-24", "openshift-multus", spec=spec)
    site.refuses(IN_USE, **storage(), naming=["203.0.113.33 (network ceph/public)"])


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
@pytest.mark.parametrize("mode", ["apply", "heal"])
def test_a_new_node_gets_no_address_of_a_range_that_came_later(layout, mode):
    site = Site(workers=["wk-1"])
    site.changes(**storage(30, 33), layout=layout)
    site.add_attachment("ceph/public", master="ens6", ipam=whereabouts(range="203.0.113.31-203.0.113.32/24"))
    options = storage(30, 33) if mode == "apply" else {"mode": "heal"}
    site.add_node("wk-2")
    site.changes(**options)
    assert site.addresses("ens6", "wk-2") == ["203.0.113.33/24"]
    assert site.run("network_info", **storage(30, 33))["ready"]
    site.add_node("wk-3")
    site.fails(IN_USE, **options)
    assert site.addresses("ens6", "wk-3") == []


def test_an_old_overlap_stops_no_run_and_fails_verify():
    site = Site(workers=WORKERS)
    site.changes(**storage())
    site.add_attachment("ceph/public", master="ens6", ipam=CEPH)
    site.leaves_alone(**storage())
    edited = storage()
    edited["host_networks"][0]["ethernets"][0]["mtu"] = 1600
    site.changes(**edited)
    found = finding(site.run("network_info", **edited), IN_USE)
    assert (found["severity"], found["nodes"]) == ("error", WORKERS)
    assert "ceph/public" in found["message"]


# Our ranges over the addresses of nodes and of others


def test_a_localnet_must_exclude_the_nodes_and_their_gateway():
    site = Site()
    nodes = [machine.address for machine in site.machines.values()]
    site.refuses(USED, **localnet(MACHINES, "10.250.0.1"), naming=["prod", *nodes])
    site.refuses(USED, **localnet(MACHINES, *nodes), naming=["10.250.0.1 (a gateway)"])
    site.refuses(USED, **localnet(MACHINES, "10.250.0.1", nodes[1]), skip="cp-1", naming=[nodes[0]])
    site.allows(**localnet(MACHINES, "10.250.0.1", *nodes))
    site.allows(**localnet(MACHINES, "10.250.0.1", vlan=130))


def test_a_node_that_does_not_report_has_its_address_too():
    site = Site(s.edit(kube.NNS, "cp-1", None))
    excluding = localnet(MACHINES, "10.250.0.1", site.machines["wk-1"].address)
    site.refuses(USED, **excluding, naming=[f"{site.machines['cp-1'].address} (node cp-1)"])


def test_a_given_localnet_is_judged_alike():
    block = {"role": "Secondary", "physicalNetworkName": "physnet", "subnets": [MACHINES]}
    given = overlay("prod", MACHINES)
    given["spec"]["network"] = {"topology": "Localnet", "localnet": {**block, "excludeSubnets": ["10.250.0.1/32"]}}
    Site().refuses(USED, module="cudn", cudns=[given], naming=["prod", "br-ex of wk-1"])


def test_two_localnets_of_one_vlan_share_no_address():
    site = Site()
    theirs = {"topology": "localnet", "physicalNetworkName": "physnet", "vlanID": 130, "subnets": SUBNET}
    site.add_attachment("erp/old", "ovn-k8s-cni-overlay", **theirs, excludeSubnets="203.0.113.0/26, 203.0.113.64/26")
    site.refuses(USED, **localnet(SUBNET, "203.0.113.1", vlan=130), naming=["erp/old", "203.0.113.128"])
    site.allows(**localnet(SUBNET, "203.0.113.128/25", vlan=130))
    site.allows(**localnet(SUBNET, "203.0.113.1", vlan=131))


def test_a_mapping_may_not_move_a_localnet_onto_the_nodes_addresses():
    site = Site()
    site.add_attachment("erp/old", "ovn-k8s-cni-overlay", topology="localnet", subnets=MACHINES)
    mapping = policy("map", ovn={"bridge-mappings": [{"localnet": "old", "bridge": "br-ex"}]})
    site.refuses(USED, module="nncp", nncps=[mapping], naming=["erp/old", "br-ex of wk-1", "(a gateway)"])


def test_a_range_may_not_cover_the_nodes_or_their_pool():
    site = Site(workers=WORKERS)
    site.changes(**storage())
    site.refuses(IN_USE, **media(whereabouts()), partial=True, naming=["cnf/media", "203.0.113.31 (ens6 of wk-2)"])
    site.refuses(IN_USE, **media(whereabouts(range_start="203.0.113.39")), **storage(), naming=["a pool of storage"])
    site.allows(**media(whereabouts(range_start="203.0.113.40")), **storage())


def test_a_range_may_not_cover_a_peer_or_a_next_hop_of_the_same_run():
    routed = storage()
    routed["host_networks"][0]["routes"] = [{"to": "10.9.0.0/16", "via": "203.0.113.254", "interface": "ens6"}]
    Site().refuses(IN_USE, **routed, **media(whereabouts(range_start="203.0.113.40")), naming=["254 (a gateway)"])
    low = whereabouts(range="192.0.2.0/24", range_end="192.0.2.5")
    tenant = amber(uplink(interface="ens6", vlan=None))
    Site().refuses(IN_USE, vrf_lite=[tenant], **media(low), naming=["192.0.2.1 (a BGP peer)"])


def test_whereabouts_keeps_apart_only_the_ranges_that_it_knows_as_one_network():
    site = with_ceph()
    site.allows(**media(whereabouts()))
    site.allows(**media(whereabouts(range="203.0.113.0/25")))
    site.allows(**media(whereabouts(enable_overlapping_ranges=False)))
    site.refuses(IN_USE, **media(whereabouts(range="203.0.113.0/25", enable_overlapping_ranges=False)))
    site.refuses(IN_USE, **media(whereabouts(network_name="blue")), naming=["ceph/public"])
    site.allows(**media(whereabouts(network_name="blue"), master="ens7"))


def test_an_edit_may_keep_an_old_overlap_but_not_widen_it():
    site = Site()
    site.changes(**media(whereabouts(network_name="blue", range_end="203.0.113.40")))
    site.add_attachment("ceph/public", master="ens6", ipam=CEPH)
    site.allows(**media(whereabouts(network_name="blue", range_end="203.0.113.35")))
    site.refuses(IN_USE, **media(whereabouts(network_name="blue", range_end="203.0.113.41")), naming=["113.41 "])


def test_host_local_repeats_its_addresses_on_a_shared_segment():
    site, ipam = Site(workers=WORKERS), {"type": "host-local", "subnet": SUBNET}
    assert "whereabouts" in site.warns(REPEATS, **media(ipam), naming=["media", "host-local"])["fix"]
    site.allows(**media(whereabouts()), sparing=[REPEATS])
    site.edit_node("wk-1", nm_vlan("ens6", 9))
    site.allows(**media(ipam, master="ens6.9"), sparing=[REPEATS])


def test_host_local_suits_a_bridge_that_stays_on_the_node():
    site = Site(workers=WORKERS)
    bridge = {"name": "br-pods", "type": "linux-bridge", "state": "up", "ipv4": nm_address("203.0.113.1")}
    for node in WORKERS:
        site.edit_node(node, {**bridge, "bridge": {"port": []}})
    given = media({"type": "host-local", "subnet": SUBNET})
    given["pod_vrfs"][0]["cni"] = {"type": "bridge", "bridge": "br-pods", "ipam": given["pod_vrfs"][0]["cni"]["ipam"]}
    site.allows(**given, accept=["secondary-no-uplink"], sparing=[REPEATS])


# Routing domains


def test_isolated_overlays_may_overlap_each_other_but_not_the_clusters_ranges():
    site = Site(s.foreign(kube.CUDN, overlay("theirs", "10.10.0.0/16")))
    site.allows(vrf_lite=[amber(subnets=["10.10.0.0/16"])])
    site.allows(module="cudn", cudns=[overlay("side", MACHINES, "Secondary")])
    site.refuses(OVERLAP, module="cudn", cudns=[overlay("side", "172.30.0.0/24", "Secondary")], naming=["service"])


@pytest.mark.parametrize(("target", "is_refused"), [({}, True), ({"targetVRF": "auto"}, False)])
def test_networks_that_are_advertised_in_one_vrf_may_not_overlap(target, is_refused):
    every = {"networkSelectionType": "ClusterUserDefinedNetworks"}
    every["clusterUserDefinedNetworkSelector"] = {"networkSelector": {}}
    spec = {"advertisements": ["PodNetwork"], "networkSelectors": [every], **target}
    site = Site(s.foreign(kube.CUDN, overlay("theirs", "10.10.0.0/16")), s.add(kube.RA, "all", spec=spec))
    result = site.run("cudn", check_mode=True, cudns=[overlay("ours", "10.10.5.0/24")])
    assert bool(findings(result, OVERLAP)) == is_refused


# MetalLB's pools

OVER_THE_POOL = {
    "a node's pool": (IN_USE, storage()),
    "a range": (IN_USE, media(whereabouts())),
    "a localnet": (USED, localnet(SUBNET, "203.0.113.1", vlan=130)),
    "a tenant": (OVERLAP, {"vrf_lite": [amber(subnets=["203.0.0.0/16"])]}),
}


@pytest.mark.parametrize(("code", "options"), OVER_THE_POOL.values(), ids=OVER_THE_POOL)
def test_nothing_may_overlap_a_pool_of_metallb(code, options):
    naming = ["IPAddressPool metallb-system/public", "203.0.113.32"]
    Site(add_pool("2001:db8::/120", "203.0.113.32-203.0.113.35")).refuses(code, **options, naming=naming)
    Site(add_pool("198.18.0.0/28")).allows(**options)


def test_a_pool_of_metallb_may_share_the_nodes_subnet():
    Site(add_pool("203.0.113.64/28")).allows(**storage())


# What cannot be read


@pytest.mark.parametrize("kind", [ADDRESS_POOL, WHEREABOUTS_POOL, kube.NAD], ids=lambda kind: kind.plural)
def test_new_addresses_are_refused_if_others_cannot_be_read(kind):
    site = with_ceph(master="ens7").given(s.forbid("GET", kind))
    site.refuses(UNSEEN, **storage(), naming=[kind.plural])
    site.changes(**storage(), accept=[UNSEEN])
    assert not findings(site.leaves_alone(**storage()), UNSEEN)
    edited = storage()
    edited["host_networks"][0]["ethernets"][0]["description"] = "storage"
    site.allows(**edited, accept=["workloads-not-checked"], sparing=[UNSEEN])


def test_heal_works_with_a_role_from_before_the_pools():
    site = Site()
    site.changes(**storage())
    site.given(s.forbid("GET", ADDRESS_POOL)).add_node("wk-2")
    assert finding(site.changes(mode="heal"), UNSEEN)["severity"] == "warning"


def test_an_api_that_the_cluster_lacks_hides_nothing():
    site = with_ceph(master="ens7").given(s.forbid("GET", ADDRESS_POOL), s.without(ADDRESS_POOL, WHEREABOUTS_POOL))
    site.allows(**storage(), sparing=[UNSEEN])


def test_a_snapshot_has_the_pools_and_an_older_one_cannot_tell(tmp_path):
    take(Site(add_pool("203.0.113.32/30")), tmp_path)
    assert errors(offline(tmp_path, "network", True, **storage())) == [IN_USE]
    index = json.loads((tmp_path / "day2net-snapshot.json").read_text())
    del index["files"]["ipaddresspools.metallb.io.jsonl"]
    (tmp_path / "day2net-snapshot.json").write_text(json.dumps(index))
    (tmp_path / "ipaddresspools.metallb.io.jsonl").unlink()
    result = offline(tmp_path, "network", True, **storage())
    assert (errors(result), finding(result, UNSEEN)["severity"]) == ([], "warning")
    assert "IPAddressPool" in finding(offline(tmp_path), "snapshot-incomplete")["message"]


# Leases

LEASED = {"host_networks": [network(ethernets=[{"name": "ens6", "ipv4": {"dhcp": True}}])]}


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_a_lease_in_the_machine_network_stops_the_rollout_at_its_first_node(layout):
    site = Site(workers=WORKERS)
    site.fabric.dhcp_subnets[0, 4] = MACHINES
    for _run in range(2):
        result = site.fails(OVERLAP, **LEASED, batch=[1], layout=layout)
        assert not findings(result, "policy-retried")
        assert site.addresses("ens6", "wk-2") == []
    (lease,) = site.addresses("ens6")
    for found in (finding(result, OVERLAP), finding(site.run("network_info", **LEASED), OVERLAP)):
        assert (found["severity"], found["nodes"]) == ("error", ["wk-1"])
        assert "ens6" in found["message"]
        assert lease in found["message"]
    site.converges(**storage(), layout=layout)


def test_a_lease_in_another_subnet_passes():
    assert not findings(Site(workers=WORKERS).converges(**LEASED), OVERLAP)


# The masquerade subnet

SMALL, WIDE, TOO_SMALL = "169.254.169.0/29", "169.254.0.0/17", "masquerade-subnet-too-small"


def installed_before_4_17(site):
    for name, machine in site.machines.items():
        addresses = [{"ip": machine.address, "prefix-length": 22}, {"ip": "169.254.169.2", "prefix-length": 29}]
        for link in site.state(name)["interfaces"]:
            if (link["name"], link["type"]) == ("br-ex", "ovs-interface"):
                link["ipv4"] = {"enabled": True, "address": addresses}


def masquerade(subnet):
    return s.ovn_config(gatewayConfig={"ipv4": {"internalMasqueradeSubnet": subnet}})


@pytest.mark.parametrize("arrangement", [installed_before_4_17, masquerade(SMALL)], ids=["br-ex", "operator"])
def test_a_primary_network_needs_room_in_the_masquerade_subnet(arrangement):
    site = Site(arrangement)
    result = site.refuses(TOO_SMALL, vrf_lite=[amber()], naming=[SMALL])
    assert "Widen the masquerade subnet first" in finding(result, TOO_SMALL)["fix"]
    site.refuses(TOO_SMALL, module="cudn", cudns=[overlay("ours", "10.10.0.0/24")])
    site.allows(module="cudn", cudns=[overlay("side", "10.10.0.0/24", "Secondary")])
    site.given(masquerade(WIDE)).allows(vrf_lite=[amber()])


def test_each_network_takes_two_more_masquerade_addresses():
    site = Site(masquerade("169.254.169.0/28"), s.foreign(kube.CUDN, overlay("one", "10.1.0.0/24")))
    site.allows(vrf_lite=[amber()])
    site.given(s.foreign(kube.CUDN, overlay("two", "10.2.0.0/24"))).refuses(TOO_SMALL, vrf_lite=[amber()])
