"""verify, export and adoption, and GitOps, against the lab."""

import copy

import pytest
from ansible_collections.day2net.cluster.plugins.filter.manifests import manifests
from driver import Driver
from scenario import WORKER, WORKERS, amber, finding, one_worker, two_workers, written
from tenants import example

from lab import kube

QUICK = {"patience": 20, "session_settle": 1, "batch": "100%"}


def errors(result):
    return {(each["code"], *each["nodes"]) for each in result["findings"] if each["severity"] == "error"}


def applied(driver, **options):
    result = driver.network(**QUICK, **options)
    assert not result["failed"], result["msg"]
    return result


def test_drift_is_found_and_repaired_and_a_departed_node_keeps_its_address(lab, net, reader):
    net.changes(amber(), batch="100%")
    addresses, verify = net.addresses(), Driver(reader).network_info
    assert verify(vrf_lite=[amber()])["ready"]

    policy = net.policy_of("wk-1")
    edited = copy.deepcopy(policy["spec"])
    edited["desiredState"]["interfaces"][0]["ipv4"]["address"][0]["ip"] = "192.0.2.99"
    lab.client.patch(kube.NNCP, policy["metadata"]["name"], {"spec": edited})
    lab.edit("wk-2", {"interfaces": [{"name": "ens5.110", "type": "vlan", "state": "absent"}]})
    lab.remove_node("wk-3")
    lab.add_node("wk-4")
    drifted = verify(vrf_lite=[amber()])
    assert errors(drifted) >= {("object-differs", "wk-1"), ("node-state-differs", "wk-2"), ("object-differs", "wk-4")}
    assert finding(drifted, "node-departed")["nodes"] == ["wk-3"]

    net.changes(amber(), batch="100%")
    assert verify(vrf_lite=[amber()])["ready"]
    assert net.addresses(nodes=["wk-1", "wk-2"]) == {name: addresses[name] for name in ("wk-1", "wk-2")}
    assert lab.addresses("wk-4", "ens5.110") != addresses["wk-3"]


def hand_made(lab):
    """A tenant on a VLAN of a bond, as someone would write it: a shared policy for the bond, and one for each node."""
    lab.add_namespace("red-apps", labels={"tenant": "red"})
    network = {"topology": "Layer3", "layer3": {"role": "Primary", "subnets": [{"cidr": "10.50.0.0/16"}]}}
    spec = {"namespaceSelector": {"matchLabels": {"tenant": "red"}}, "network": network}
    lab.client.apply(kube.CUDN, kube.CUDN.new("red", metadata={"labels": {"bgp": "red"}}, spec=spec))
    aggregation = {"mode": "802.3ad", "port": ["ens7", "ens8"], "options": {"miimon": 100, "lacp_rate": "fast"}}
    bond = {"name": "bond1", "type": "bond", "state": "up", "mtu": 9000, "link-aggregation": aggregation}
    lab.client.apply(
        kube.NNCP, kube.NNCP.new("a-bond", spec={"nodeSelector": WORKER, "desiredState": {"interfaces": [bond]}})
    )
    lab.settle()
    for number, node in enumerate(WORKERS):
        ipv4 = {"enabled": True, "address": [{"ip": f"192.0.2.{70 - number}", "prefix-length": 24}]}
        vlan = {"name": "red0", "type": "vlan", "state": "up", "vlan": {"base-iface": "bond1", "id": 150}}
        route = {"destination": "203.0.113.0/24", "next-hop-address": "192.0.2.1", "next-hop-interface": "red0"}
        state = {
            "interfaces": [{**vlan, "controller": "red", "ipv4": ipv4}],
            "routes": {"config": [{**route, "vrf-name": "red"}]},
        }
        lab.client.apply(
            kube.NNCP, kube.NNCP.new(f"red-{node}", spec={"nodeSelector": {kube.HOSTNAME: node}, "desiredState": state})
        )
    neighbor = {"address": "192.0.2.1", "asn": 64513, "disableMP": True, "toReceive": {"allowed": {"mode": "all"}}}
    routers = [{"asn": 64512, "vrf": "red", "neighbors": [{**neighbor, "enableGracefulRestart": True}]}]
    namespace, labelled = lab.world.settings.frr_namespace, {"labels": {"bgp": "red"}}
    lab.client.apply(
        kube.FRR_CONFIG, kube.FRR_CONFIG.new("red", namespace, metadata=labelled, spec={"bgp": {"routers": routers}})
    )
    selector = {"matchLabels": {"bgp": "red"}}
    networks = [
        {
            "networkSelectionType": "ClusterUserDefinedNetworks",
            "clusterUserDefinedNetworkSelector": {"networkSelector": selector},
        }
    ]
    spec = {
        "advertisements": ["PodNetwork"],
        "targetVRF": "auto",
        "nodeSelector": {},
        "frrConfigurationSelector": selector,
    }
    lab.client.apply(kube.RA, kube.RA.new("red", spec={**spec, "networkSelectors": networks}))
    lab.settle()
    lab.poll("cp-1")  # it has no policy, so nothing else makes it report the VRF
    lab.settle()


def test_with_no_variables_every_fault_is_explained_whoever_made_it(lab, reader):
    hand_made(lab)
    healthy = Driver(reader).network_info()
    assert healthy["ready"], healthy["msg"]
    lab.peer("192.0.2.1", dead=True)
    missing = {"name": "ens9.5", "type": "vlan", "state": "up", "vlan": {"base-iface": "ens9", "id": 5}}
    spec = {"nodeSelector": {kube.HOSTNAME: "wk-2"}, "desiredState": {"interfaces": [missing]}}
    lab.client.apply(kube.NNCP, kube.NNCP.new("typo", spec=spec))
    lab.add_namespace("plain", primary=False, labels={"tenant": "red"})
    lab.settle()
    result = Driver(reader).network_info()
    assert errors(result) == {("bgp-session-down", *WORKERS), ("policy-failed", "wk-2"), ("network-not-created",)}
    assert "ens9" in finding(result, "policy-failed")["message"]


def routes_but_the_tenants(lab, node):
    """An adoption hands that one over to FRR."""
    return [route for route in lab.routes(node) if route["destination"] != "203.0.113.0/24"]


def test_a_hand_made_cluster_is_exported_and_adopted_with_no_change_on_any_node(lab, net, driver, reader):
    hand_made(lab)
    before = {node: (lab.interfaces(node), routes_but_the_tenants(lab, node)) for node in WORKERS}
    uid = lab.client.get(kube.CUDN, "red")["metadata"]["uid"]
    exported = Driver(reader).run("export")
    variables = exported["variables"]
    assert variables["vrf_lite"][0]["uplinks"][0]["node_selector"] == WORKER
    assert variables["host_networks"][0]["bonds"][0]["ports"] == ["ens7", "ens8"]
    poorer = copy.deepcopy(variables)
    assert poorer["vrf_lite"][0]["uplinks"][0]["peers"][0].pop("graceful_restart") is True

    assert {code for code, *_ in errors(driver.network(**variables))} >= {"not-owned", "policy-conflict"}
    loss = "adoption-loses-settings"
    refused = driver.network(**poorer, adopt=True)
    assert refused["failed"]
    assert finding(refused, loss)["message"].endswith(": VRF red neighbor 192.0.2.1 enableGracefulRestart")
    applied(driver, **variables, adopt=True)
    lab.settle()
    peerings = [each["spec"]["bgp"] for each in lab.client.items(kube.FRR_CONFIG) if "bgp" in each["spec"]]
    routers = [router for peering in peerings for router in peering["routers"]]
    peers = [peer for router in routers for peer in router.get("neighbors", []) if peer["address"] == "192.0.2.1"]
    assert {peer.get("enableGracefulRestart") for peer in peers} == {True}
    assert {node: (lab.interfaces(node), routes_but_the_tenants(lab, node)) for node in WORKERS} == before
    assert all("203.0.113.0/24" in str(lab.frr.static_routes[node]) for node in WORKERS)
    assert lab.client.get(kube.CUDN, "red")["metadata"]["uid"] == uid
    assert all(
        name.startswith("day2net-") for kind in (kube.NNCP, kube.FRR_CONFIG, kube.RA) for name in net.names(kind)
    )
    net.assert_routed(interface="red0", vrf="red")
    assert not applied(driver, **variables)["changed"]


@one_worker
def test_a_policy_that_says_more_than_the_variables_is_not_retired(lab, net, driver):
    interfaces = [{"name": name, "type": "ethernet", "state": "up", "mtu": 9000} for name in ("ens6", "ens7")]
    lab.client.apply(
        kube.NNCP, kube.NNCP.new("jumbo", spec={"nodeSelector": WORKER, "desiredState": {"interfaces": interfaces}})
    )
    lab.settle()
    half = {"name": "half", "node_selector": WORKER, "ethernets": [{"name": "ens6", "mtu": 9000}]}
    applied(driver, host_networks=[half], adopt=True)
    assert "jumbo" in net.names(kube.NNCP)


MATCHED = {
    "host_networks": [
        {
            "name": "rails",
            "node_selector": WORKER,
            "ethernets": [{"match": "name == 'ens5' || name == 'ens6'", "mtu": 9000}],
        },
        {
            "name": "backup",
            "shared": True,
            "bonds": [{"name": "bond2", "mode": 1, "ports": ["ens7", "ens8"]}],
            "extra_state": {"interfaces": [{"name": "ens7", "lldp": {"enabled": True}}]},
        },
    ]
}


@two_workers
@pytest.mark.parametrize(
    "variables",
    [example("all-networks.yml"), example("vrf-lite-two-leaves.yml"), MATCHED],
    ids=["all", "leaves", "matched"],
)
def test_an_export_of_our_own_cluster_applies_with_no_change(lab, driver, variables):
    applied(driver, **variables)
    exported = driver.run("export")
    assert exported["findings"] == []
    mark = lab.server.audit.mark()
    assert not applied(driver, **exported["variables"])["changed"]
    assert written(lab.server.audit.writes_since(mark)) == []


def test_rendered_manifests_pass_a_strict_dry_run_and_are_what_apply_writes(lab, driver):
    variables = example("all-networks.yml")
    nodes = {node["metadata"]["name"]: node["metadata"]["labels"] for node in lab.client.items(kube.NODE)}
    applied(driver, **variables)
    rendered = manifests(variables, nodes)
    assert len(rendered) > 20
    for manifest in rendered:
        kind = next(
            each for each in vars(kube).values() if isinstance(each, kube.Kind) and each.kind == manifest["kind"]
        )
        path = kind.path(manifest["metadata"]["name"], manifest["metadata"].get("namespace", ""))
        stored = lab.client.request("GET", path)
        body = {**manifest, "metadata": {**stored["metadata"], **manifest["metadata"]}}
        answer = lab.client.request("PUT", f"{path}?dryRun=All&fieldValidation=Strict", body)
        assert answer.get("spec") == stored.get("spec"), path
