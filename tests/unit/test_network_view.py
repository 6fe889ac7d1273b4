"""One rule for a network in any form: from the variables, as a given manifest, or made by others."""

import json

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._checks.workload_graph import WorkloadGraph
from hosts import bond, network, nm_bond, nm_nic, nm_vlan
from scenario import amber, finding, findings, uplink
from tables import Site
from tenants import red

from lab import kube

TOO_LARGE, NOT_CARRIED = "secondary-mtu-too-large", "secondary-vlan-not-carried"
TAKEN, LOSES_LINK, ABOVE_OVERLAY = "attachment-master-taken", "attachment-loses-link", "tenant-mtu-too-large"
OVN = "ovn-k8s-cni-overlay"
IN_VMS = {"matchLabels": {"kubernetes.io/metadata.name": "vms"}}


def hosts(mtu=9000, trunk=None, **more):
    """An OVS bridge on ens5 for the localnet datacenter, a Linux bridge on ens6, and ens7 on its own."""
    bridges = [
        {"name": "br-vm", "type": "ovs", "ports": ["ens5"]},
        {"name": "br-dmz", "type": "linux", "ports": ["ens6"], **({"vlans": trunk} if trunk else {})},
    ]
    ethernets = [{"name": name, "mtu": mtu} for name in ("ens5", "ens6", "ens7")]
    mappings = [{"localnet": "datacenter", "bridge": "br-vm"}]
    return {"host_networks": [network("site", ethernets=ethernets, bridges=bridges, bridge_mappings=mappings, **more)]}


def localnet_spec(vlan=120, **block):
    settings = {"role": "Secondary", "physicalNetworkName": "datacenter", "ipam": {"mode": "Disabled"}, **block}
    settings["vlan"] = {"mode": "Access", "access": {"id": vlan}}
    return {"namespaceSelector": IN_VMS, "network": {"topology": "Localnet", "localnet": settings}}


def nad(name="erp", **config):
    text = json.dumps({"cniVersion": "0.3.1", "name": name, **config})
    return {"name": name, "namespace": "vms", "spec": {"config": text}}


def theirs(site, config, name="erp"):
    """`config` is a CUDN's spec or a CNI configuration."""
    if "network" in config:
        site.add(kube.CUDN, name, spec=config, status={"conditions": [{"type": "NetworkCreated", "status": "True"}]})
    else:
        site.add(kube.NAD, name, "vms", spec=nad(name, **config)["spec"])


def given(config):
    return {"cudns": [{"name": "erp", "spec": config}]} if "network" in config else {"nads": [nad(**config)]}


@pytest.fixture
def site():
    site = Site()
    site.add_namespace("vms", primary=False)
    site.changes(**hosts())
    return site


LOCALNET = {"type": OVN, "topology": "localnet", "netAttachDefName": "vms/erp", "physicalNetworkName": "datacenter"}
BRIDGE = {"type": "bridge", "bridge": "br-dmz"}
TRUNK = {**BRIDGE, "vlanTrunk": [{"id": 100}, {"minID": 118, "maxID": 120}]}
MACVLAN, IPVLAN = {"type": "macvlan", "master": "ens7"}, {"type": "ipvlan", "master": "ens7"}

# MTUs

OF_4000 = {
    "CUDN": localnet_spec(mtu=4000),
    "localnet": {**LOCALNET, "vlanID": 120, "mtu": 4000},
    "bridge": {**BRIDGE, "vlan": 200, "mtu": 4000},
    "tuned": {"plugins": [{**BRIDGE, "type": "cnv-bridge"}, {"type": "tuning", "mtu": 4000}]},
    "ovs": {"type": "ovs", "bridge": "br-vm", "mtu": 4000},
    "macvlan": {**MACVLAN, "mtu": 4000},
    "vlan": {"type": "vlan", "master": "ens7", "vlanId": 9, "mtu": 4000},
}


@pytest.mark.parametrize("config", OF_4000.values(), ids=OF_4000)
def test_an_mtu_is_not_lowered_under_a_network_of_others(site, config):
    theirs(site, config)
    site.refuses(TOO_LARGE, **hosts(1500), naming=["erp", "4000", "1500"], nodes=["wk-1"])
    site.allows(**hosts(4000), sparing=[TOO_LARGE])


def test_an_old_fault_blocks_only_the_write_that_makes_it_worse(site):
    theirs(site, OF_4000["bridge"])
    site.changes(**hosts(2000), accept=[TOO_LARGE])
    site.leaves_alone(**hosts(2000))
    site.allows(**hosts(3000), sparing=[TOO_LARGE])
    site.refuses(TOO_LARGE, **hosts(1500))
    assert findings(site.run("network_info", **hosts(2000)), TOO_LARGE) == []
    verified = site.run("network_info")
    assert (verified["ready"], finding(verified, TOO_LARGE)["severity"]) == (False, "error")


def test_a_revert_may_put_an_old_fault_back(site):
    site.changes(**hosts(1500))
    theirs(site, OF_4000["bridge"])
    failing = {"after_batch": "after.yml", "run_tasks": lambda hook, batch: "Ping the array"}
    assert site.run(**hosts(9000), on_failure="revert", **failing)["failed"]
    assert site.link("ens6")["mtu"] == 1500


def test_a_macvlan_with_no_mtu_follows_its_master(site):
    theirs(site, MACVLAN)
    site.allows(**hosts(1400), sparing=[TOO_LARGE])


@pytest.mark.parametrize("config", OF_4000.values(), ids=OF_4000)
def test_a_given_manifest_must_fit_its_link(site, config):
    site.allows(**given(config), sparing=[TOO_LARGE])
    site.refuses(TOO_LARGE, **given(config), **hosts(1500), naming=["erp"])


def overlay(topology, mtu, role="Secondary"):
    subnet = {"cidr": "10.40.0.0/16"} if topology == "Layer3" else "10.40.0.0/16"
    return {"topology": topology, topology.lower(): {"role": role, "subnets": [subnet], "mtu": mtu}}


def overlays(mtu):
    flat = {"type": OVN, "topology": "layer2", "netAttachDefName": "vms/erp", "mtu": mtu}
    return {
        "tenant": {**hosts(), "vrf_lite": [amber(uplink(interface="ens7", mtu=9000), mtu=mtu)]},
        "Layer2": given({"namespaceSelector": IN_VMS, "network": overlay("Layer2", mtu)}),
        "Layer3": given({"namespaceSelector": IN_VMS, "network": overlay("Layer3", mtu)}),
        "UDN": {"udns": [{"name": "erp", "namespace": "vms", "spec": overlay("Layer2", mtu)}]},
        "definition": given(flat),
    }


@pytest.mark.parametrize("form", overlays(0))
def test_no_overlay_is_larger_than_the_clusters(site, form):
    site.refuses(ABOVE_OVERLAY, **overlays(9000)[form], naming=["9000", "1400"])
    site.allows(**overlays(1400)[form], sparing=[ABOVE_OVERLAY])


def test_verify_reports_an_overlay_of_others_that_is_too_large(site):
    theirs(site, {"type": OVN, "topology": "layer2", "netAttachDefName": "vms/erp", "mtu": 9000})
    site.allows(**hosts(1500), sparing=[ABOVE_OVERLAY])
    assert finding(site.run("network_info"), ABOVE_OVERLAY)["severity"] == "error"


def test_a_bridge_with_an_address_is_no_larger_than_its_port():
    site, code = Site(), "bridge-mtu-above-port"
    bridge = {"name": "br-dmz", "type": "linux", "ports": ["ens6"], "mtu": 9000, "ipv4": {"dhcp": True}}

    def on_port_of(mtu):
        return {"host_networks": [network(ethernets=[{"name": "ens6", "mtu": mtu}], bridges=[bridge])]}

    site.refuses(code, **on_port_of(1500), naming=["br-dmz", "ens6"])
    site.allows(**on_port_of(9000), sparing=[code])
    site.changes(**on_port_of(1500), accept=[code])
    site.warns(code, **on_port_of(4000))


# VLANs

ON_120 = {
    "CUDN": (localnet_spec(), "ens5"),
    "localnet": ({**LOCALNET, "vlanID": 120}, "ens5"),
    "bridge": ({**BRIDGE, "vlan": 120}, "ens6"),
    "trunk": (TRUNK, "ens6"),
    "vlan": ({"type": "vlan", "master": "ens7", "vlanId": 120}, "ens7"),
}


@pytest.mark.parametrize(("config", "port"), ON_120.values(), ids=ON_120)
def test_a_vlan_is_not_taken_from_a_network_of_others(site, config, port):
    theirs(site, config)
    site.add_vm("vms", "ledger", "erp")
    site.refuses(NOT_CARRIED, **hosts(vlans=[{"parent": port, "id": 120}]), naming=["erp", f"{port}.120"])
    site.allows(**hosts(vlans=[{"parent": port, "id": 121}]), sparing=[NOT_CARRIED])


def test_nor_by_a_tenants_uplink(site):
    theirs(site, localnet_spec())
    site.refuses(NOT_CARRIED, vrf_lite=[amber(uplink(interface="ens5", vlan=120))], naming=["erp", "ens5.120"])


def test_nor_by_a_pods_own_vlan(site):
    theirs(site, localnet_spec(), "old")
    site.refuses(NOT_CARRIED, **given({"type": "vlan", "master": "ens5", "vlanId": 120}), naming=["old", "vms/erp"])
    site.allows(**given({"type": "vlan", "master": "ens5", "vlanId": 121}))


def test_a_trunk_needs_each_of_its_vlans(site):
    site.refuses(NOT_CARRIED, **given(TRUNK), **hosts(trunk=[100, 119]), naming=["VLAN 118, 120"])
    theirs(site, TRUNK)
    site.allows(**hosts(trunk=[100, "110-120"]), sparing=[NOT_CARRIED])
    site.changes(**hosts(trunk=[100, 118, 119]), accept=[NOT_CARRIED])
    site.allows(**hosts(trunk=[7, 100, 118, 119]), sparing=[NOT_CARRIED])
    site.refuses(NOT_CARRIED, **hosts(trunk=[100, 118, 120]), naming=["VLAN 119"])


# Links

SLOT = "0000:3b:00.1"


@pytest.mark.parametrize("way", ["pciBusID", "kernelpath", "hwaddr", "HWADDR", "bond"])
def test_a_host_device_is_found_by_any_of_its_names(way):
    site = Site()
    site.edit_link("wk-1", "ens6", {"pci-address": SLOT})
    mac = site.link("ens6")["mac-address"]
    names = {
        "pciBusID": {"pciBusID": SLOT},
        "kernelpath": {"kernelpath": f"/sys/devices/pci0000:3a/0000:3a:00.0/{SLOT}"},
        "hwaddr": {"hwaddr": mac.lower()},
        "HWADDR": {"hwaddr": mac.upper()},
        "bond": {"type": "bond", "links": [{"name": "ens8"}, {"name": "ens6"}]},
    }
    theirs(site, {"type": "host-device", **names[way]})
    site.refuses(TAKEN, host_networks=[network(bonds=[bond(ports=["ens5", "ens6"])])], naming=["erp", "ens6"])
    site.allows(host_networks=[network(bonds=[bond(ports=["ens5", "ens7"])])], sparing=[TAKEN])


def test_a_nic_serves_macvlan_or_ipvlan(site):
    theirs(site, IPVLAN, "n6")
    media = {"pod_vrfs": [red(cni={**MACVLAN, "ipam": {"type": "static"}})]}
    site.refuses(TAKEN, **media, naming=["n6", "ens7"])
    site.allows(**given(IPVLAN), sparing=[TAKEN])
    site.allows(**given({**MACVLAN, "master": "ens7.9"}), **hosts(vlans=[{"parent": "ens7", "id": 9}]), sparing=[TAKEN])
    site.changes(**media, accept=[TAKEN])
    site.leaves_alone(**media)
    assert finding(site.run("network_info"), TAKEN)["severity"] == "warning"


def test_a_host_device_is_not_a_nic_that_others_depend_on(site):
    site.edit_node("wk-1", nm_vlan("ens7", 9))
    theirs(site, {**MACVLAN, "master": "ens7.9"}, "old")
    site.refuses(TAKEN, **given({"type": "host-device", "device": "ens7"}), naming=["vms/old", "ens7"])
    site.allows(**given({"type": "host-device", "device": "ens8"}))


DEAD = {
    "no master": ("interface-missing", {**MACVLAN, "master": "ens9"}),
    "a port": (TAKEN, {**MACVLAN, "master": "ens6"}),
    "no bridge": ("secondary-bridge-missing", {**BRIDGE, "bridge": "br-dnz", "vlan": 7}),
    "no OVS bridge": ("secondary-bridge-missing", {"type": "ovs", "bridge": "br-dmz"}),
    "no mapping": ("localnet-not-mapped", {**LOCALNET, "physicalNetworkName": "datacentre"}),
}


@pytest.mark.parametrize(("code", "config"), DEAD.values(), ids=DEAD)
def test_a_dead_definition_is_not_written_and_fails_verify_whoever_made_it(site, code, config):
    site.refuses(code, **given(config), naming=["vms/erp"])
    theirs(site, config)
    assert site.allows(**hosts(8000))["findings"] == []
    assert finding(site.run("network_info"), code)["severity"] == "error"


def test_a_bridge_may_be_local_to_its_node(site):
    local = {"type": "bridge", "bridge": "br-pods"}
    site.allows(**given({**local, "isGateway": True}))
    site.refuses("secondary-bridge-missing", **given(local))
    theirs(site, local)
    assert site.run("network_info")["findings"] == []


def test_so_is_one_that_has_the_nodes_address_and_no_port(site):
    bridge, local = {"name": "br-pods", "type": "linux-bridge", "state": "up"}, {"type": "bridge", "bridge": "br-pods"}
    site.edit_node("wk-1", bridge)
    site.refuses("secondary-no-uplink", **given(local))
    address = {"enabled": True, "address": [{"ip": "198.51.100.1", "prefix-length": 24}]}
    site.edit_node("wk-1", {**bridge, "ipv4": address})
    site.allows(**given(local))


def test_an_unused_network_keeps_its_last_link():
    site = Site(workers=["wk-1", "wk-2"])
    storage = {"vlans": [{"parent": "ens5", "id": 7}]}
    site.changes(host_networks=[network(**storage)])
    theirs(site, {**MACVLAN, "master": "ens5.7"})
    site.refuses(LOSES_LINK, host_networks=[network(state="absent")], naming=["vms/erp", "ens5.7"])
    site.allows(host_networks=[network(**storage, node_selector={kube.HOSTNAME: "wk-1"})], sparing=[LOSES_LINK])


def test_an_ovn_definition_is_not_rebuilt_under_its_pods(site):
    site.changes(**given({**LOCALNET, "vlanID": 120}))
    site.allows(**given({**LOCALNET, "vlanID": 121}))
    site.add_pod("vms", "web", networks="erp")
    site.refuses("network-still-in-use", **given({**LOCALNET, "vlanID": 121}), naming=["vms/web"])


# A localnet's own settings


def addressed(*excluded):
    block = {"subnets": ["10.4.0.0/24"], "ipam": {"mode": "Enabled"}}
    return [
        localnet_spec(**block, **({"excludeSubnets": list(excluded)} if excluded else {})),
        {**LOCALNET, "vlanID": 120, "subnets": "10.4.0.0/24", "excludeSubnets": ", ".join(excluded)},
    ]


@pytest.mark.parametrize("form", [0, 1], ids=["CUDN", "definition"])
def test_a_given_localnet_needs_its_exclusions(site, form):
    site.refuses("invalid-value", **given(addressed("10.4.0.1/32", "10.5.0.0/28")[form]), naming=["10.5.0.0/28"])
    site.refuses("localnet-excludes-nothing", **given(addressed()[form]))
    site.allows(**given(addressed("10.4.0.1/32")[form]))


def test_a_given_localnet_selects_no_system_namespace(site):
    site.add_namespace("openshift-cnv", primary=False)
    site.refuses("localnet-in-system-namespace", **given({**localnet_spec(), "namespaceSelector": {}}))


# Cost


def walks_for(workers, monkeypatch):
    site = Site(workers=[f"wk-{number}" for number in range(workers)])
    site.changes(**hosts())
    for vlan in range(100, 110):
        theirs(site, {**BRIDGE, "vlan": vlan}, f"vlan-{vlan}")
    ours = [{"name": f"ours-{vlan}", "namespaces": ["vms"], "localnet": "datacenter", "vlan": vlan} for vlan in (7, 8)]
    walked, path = [], WorkloadGraph.path
    with monkeypatch.context() as patch:
        patch.setattr(WorkloadGraph, "path", lambda graph, anchor: walked.append(anchor) or path(graph, anchor))
        site.allows(**hosts(4000), secondary_networks=ours)
    return len(walked)


def test_nodes_that_are_alike_are_walked_once(monkeypatch):
    assert 0 < walks_for(2, monkeypatch) == walks_for(6, monkeypatch)


@pytest.mark.parametrize("difference", [nm_nic("ens7", mtu=1500), nm_bond("bond9", "ens7")], ids=["mtu", "port"])
def test_a_node_that_differs_is_judged_on_its_own(difference):
    site = Site(workers=["wk-1", "wk-2", "wk-3"])
    for name in site.machines:
        site.edit_node(name, nm_nic("ens7", mtu=9000))
    site.edit_node("wk-2", difference)
    fast = red(cni={**MACVLAN, "mtu": 4000, "ipam": {"type": "static"}}, node_selector={"kubernetes.io/os": "linux"})
    result = site.run(check_mode=True, pod_vrfs=[fast])
    assert {node for each in result["findings"] for node in each["nodes"]} == {"wk-2"}
