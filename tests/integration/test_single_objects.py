"""The modules nncp, cudn and frr_configuration, and their roles."""

import json

import pytest
from hosts import (
    Objects,
    by_hand,
    destinations,
    nm_address,
    nm_bond,
    nm_nic,
    nm_route,
    nm_vlan,
    policy,
    true_state,
)
from playbook import run_playbook
from scenario import SHORT, WORKER, WORKERS, every_handler, finding, findings, one_worker, two_workers, written

from lab import kube

FRR_NAMESPACE = "openshift-frr-k8s"
JUMBO = policy("jumbo", nm_nic("ens7", mtu=9000))
UPLINK = policy("amber-uplink", nm_nic("ens5", controller="amber"))
ADDRESSED = nm_nic("ens5", controller="amber", ipv4=nm_address("198.51.100.11", 26))


@pytest.fixture
def cudn(lab, driver):
    lab.add_namespace("amber-apps", labels={"tenant": "amber"})
    return Objects(lab, driver, "cudn")


@pytest.fixture
def frr(lab, driver):
    return Objects(lab, driver, "frr_configuration")


def tenant(name="amber", subnet="10.10.0.0/24"):
    layer2 = {"topology": "Layer2", "layer2": {"role": "Primary", "subnets": [subnet]}}
    return {"name": name, "spec": {"namespaceSelector": {"matchLabels": {"tenant": "amber"}}, "network": layer2}}


def peering(name="amber-peering", address="198.51.100.1", bfd=None):
    neighbor = {"address": address, "asn": 64501, **({"bfdProfile": bfd} if bfd else {})}
    bgp = {"routers": [{"asn": 64500, "vrf": "amber", "neighbors": [neighbor]}]}
    profiles = {"bfdProfiles": [{"name": bfd, "receiveInterval": 300}]} if bfd else {}
    return {"name": name, "spec": {"nodeSelector": {"matchLabels": WORKER}, "bgp": {**bgp, **profiles}}}


def give_amber(lab):
    lab.add_namespace("amber-apps", labels={"tenant": "amber"})
    lab.client.apply(kube.CUDN, kube.CUDN.new("amber", spec=tenant()["spec"]))
    lab.settle()


def give_uplink(lab):
    give_amber(lab)
    lab.edit("wk-1", {"interfaces": [ADDRESSED]})


def having(lab, name, **values):
    return [node for node in sorted(lab.world.sims) if values.items() <= lab.interfaces(node)[name].items()]


def table(lab, node="wk-1"):
    return lab.interfaces(node)["amber"]["vrf"]["route-table-id"]


@two_workers
@every_handler
def test_a_policy_is_stored_as_given_edited_and_removed(lab, nncp, handler):
    given = policy("backup", nm_vlan("ens6", 310, mtu=1400))
    assert nncp.succeeds(given, check_mode=True)["changed"]
    assert nncp.writes == []
    nncp.converges(given, labels={"team": "storage"})
    stored = lab.client.get(kube.NNCP, "backup")
    assert (stored["spec"], kube.labels_of(stored)["team"]) == ({**given["spec"], "maxUnavailable": 1}, "storage")

    lab.slow("wk-2", 0.5)  # The old generation's Available must not count.
    nncp.changes(policy("backup", nm_vlan("ens6", 310, mtu=1300)))
    assert [lab.interfaces(node)["ens6.310"]["mtu"] for node in ("wk-1", "wk-2")] == [1300, 1300]

    nncp.converges({"name": "backup", "state": "absent"})
    assert nncp.having("ens6.310") == []
    nncp.assert_nothing_left()


@two_workers
def test_the_vrf_comes_after_the_handler_gave_up(lab, nncp):
    lab.hold_vrf("wk-2")
    give_amber(lab)
    by_hand(lab, {**UPLINK, "spec": {**UPLINK["spec"], "maxUnavailable": 2}})
    assert lab.attempts(failed=True) == {"wk-2": 5}
    nncp.refuses("not-owned", UPLINK, naming=["amber-uplink"])
    nncp.fails("vrf-not-yet-on-node", UPLINK, naming=["wk-2", "amber"], adopt=True, patience=SHORT)

    lab.delay_vrf("wk-2", 1)
    lab.release_vrf("wk-2")
    nncp.converges(UPLINK, adopt=True)
    assert having(lab, "ens5", controller="amber") == ["wk-1", "wk-2"]
    assert lab.attempts(failed=True) == {"wk-2": 5}


@pytest.mark.lab(handler="v0.84")
def test_an_identical_policy_that_failed_once(lab, nncp):
    given = policy("backup-vlan", nm_vlan("ens6", 310))
    lab.fail("wk-2", "the device is busy")
    result = nncp.fails("policy-failed", given, naming=["wk-2", "the device is busy"], retries=0)
    assert finding(result, "policy-failed")["nodes"] == ["wk-2"]
    # Which handler gets the next slot is a race, in the lab as on a cluster.
    passed_over = sorted({*WORKERS} - {"wk-2", *nncp.having("ens6.310")})
    assert [
        node for each in result["findings"] if each["code"] == "policy-not-attempted" for node in each["nodes"]
    ] == passed_over

    lab.mend("wk-2")
    result = nncp.converges(given)
    assert "the device is busy" in finding(result, "policy-retried")["message"]
    assert nncp.having("ens6.310") == WORKERS


@two_workers
def test_a_slot_that_nobody_holds(lab, nncp):
    lab.leak_slot("wk-1")
    nncp.fails("rollout-slot-leaked", JUMBO, naming=["jumbo", "wk-1", "wk-2", "slot"], patience=SHORT)
    nncp.changes(JUMBO, accept=["rollout-slot-leaked"], patience=SHORT)
    assert having(lab, "ens7", mtu=9000) == ["wk-1", "wk-2"]
    assert lab.client.get(kube.NNCP, "jumbo")["spec"]["maxUnavailable"] == 1


@two_workers
def test_available_with_nodes_left_out(lab, nncp):
    lab.power_off("wk-2")
    lab.add_node("wk-3", handler=False)
    result = nncp.refuses("node-not-ready", JUMBO, naming=["wk-2", "wk-3"])
    assert finding(result, "no-handler-on-node")["nodes"] == ["wk-3"]

    result = nncp.succeeds(JUMBO, accept=["node-not-ready", "no-handler-on-node"])
    states = {node: entry["state"] for node, entry in result["networks"][0]["nodes"].items()}
    assert states == {"wk-1": "ready", "wk-2": "skipped", "wk-3": "skipped"}


def resolvers(lab, node):
    return true_state(lab, node)["dns-resolver"]["running"]["server"]


@pytest.mark.lab(workers=["wk-1", "wk-2"], handler="v0.84")
def test_resolvers_that_the_rollback_leaves(lab, nncp):
    lab.kill_resolver("198.51.100.35")
    before = resolvers(lab, "wk-1")
    wrong = policy("resolvers", **{"dns-resolver": {"config": {"server": ["198.51.100.35"]}}})
    assert finding(nncp.succeeds(wrong, check_mode=True), "resolvers-replaced")["severity"] == "warning"

    result = nncp.fails("dns-probe-failed", wrong, naming=["wk-1"])
    assert lab.attempts() == {"wk-1": 1}
    assert (resolvers(lab, "wk-1"), resolvers(lab, "wk-2")) == (["198.51.100.35"], before)
    assert "198.51.100.35" in finding(result, "node-left-changed")["message"]
    assert "wk-1" not in [node for found in findings(result, "node-left-as-before") for node in found["nodes"]]

    nncp.changes({"name": "restore", "spec": result["previous_state"]["wk-1"]}, accept=["policy-conflict"])
    assert resolvers(lab, "wk-1") == before


def test_a_rollout_longer_than_the_patience(lab, nncp):
    for node in WORKERS:
        lab.slow(node, SHORT / 2)
    nncp.changes(JUMBO, patience=SHORT)
    assert lab.attempts() == dict.fromkeys(WORKERS, 1)
    assert lab.client.get(kube.NNCP, "jumbo")["metadata"]["generation"] == 1


@one_worker
def test_names_that_sort_against_the_dependency(lab, nncp):
    archive = policy("archive-vlan", nm_vlan("bond2", 77))
    trunk = policy("trunk-bond", nm_bond("bond2", "ens5", "ens6", mode="802.3ad"))
    nncp.refuses("interface-missing", archive, naming=["wk-1", "bond2"])

    warning = finding(nncp.converges(archive, trunk), "depends-on-later-policy")
    assert [name in warning["message"] for name in ("archive-vlan", "trunk-bond")] == [True, True]
    assert (nncp.having("bond2.77"), lab.attempts(failed=True)) == (["wk-1"], {})

    nncp.converges({**trunk, "state": "absent"}, {**archive, "state": "absent"})
    assert nncp.having("bond2") == []


@one_worker
def test_what_is_dropped_leaves_the_node(lab, nncp):
    kept = nm_vlan("ens6", 50, ipv4=nm_address("198.51.100.11"))
    routes = [nm_route(to, "198.51.100.1", "ens6.50") for to in ("203.0.113.0/25", "203.0.113.128/25", "192.0.2.0/24")]
    by_hand(lab, policy("partner-net", kept, nm_vlan("ens6", 51), routes={"config": routes[:2]}))
    lab.edit("wk-1", {"interfaces": [nm_vlan("ens6", 52)], "routes": {"config": routes[2:]}})

    after = policy("partner-net", kept, routes={"config": routes[:1]})
    diff = json.dumps(nncp.converges(after, adopt=True)["diff"])
    assert ["ens6.51" in diff, "203.0.113.128/25" in diff] == [True, True]
    assert (nncp.having("ens6.51"), nncp.having("ens6.52")) == ([], ["wk-1"])
    assert destinations(lab) == ["192.0.2.0/24", "203.0.113.0/25"]
    assert lab.client.get(kube.NNCP, "partner-net")["spec"] == {**after["spec"], "maxUnavailable": 1}


@one_worker
def test_types_that_yaml_and_surveys_change(lab, nncp):
    wrong = policy("typed", nm_vlan("ens6", 100, name=40.100), nm_bond("bond1", "ens5", **{"mac-address": 9331237230}))
    nncp.refuses("value-needs-quotes", wrong, naming=["name", "mac-address", "uote"])

    nncp.changes(policy("typed", nm_vlan("ens6", "310", mtu="1400", ipv4={"enabled": "true", "dhcp": "false"})))
    typed = policy("typed", nm_vlan("ens6", 310, mtu=1400, ipv4={"enabled": True, "dhcp": False}))
    assert lab.client.get(kube.NNCP, "typed")["spec"]["desiredState"] == typed["spec"]["desiredState"]
    nncp.leaves_alone(typed)


@two_workers
def test_a_vrf_of_ovn_is_not_restated(lab, nncp):
    give_amber(lab)
    nncp.changes(UPLINK)
    vrf = {"name": "amber", "type": "vrf", "state": "up", "vrf": {"route-table-id": table(lab), "port": ["ens6"]}}
    naming = ["amber", "ens5", "wk-2", str(table(lab, "wk-2")), "controller: amber", "ens6"]
    nncp.refuses("vrf-owned-by-ovn", policy("second", vrf), naming=naming)

    nncp.converges(policy("second", nm_nic("ens6", controller="amber")))
    assert {"ens5", "ens6"} < set(lab.interfaces("wk-2")["amber"]["vrf"]["port"])


@one_worker
def test_two_bfd_profiles_for_one_neighbor(lab, frr):
    give_uplink(lab)
    theirs = kube.FRR_CONFIG.new("lb-wk-1", FRR_NAMESPACE, spec=peering(bfd="slow")["spec"])
    theirs = lab.client.apply(kube.FRR_CONFIG, theirs)
    frr.refuses("frr-merge-conflict", peering(bfd="quick"), naming=["lb-wk-1", "wk-1", "198.51.100.1", "bfdProfile"])
    frr.refuses("frr-merge-conflict", peering(), naming=["lb-wk-1", "unset against slow"])

    lab.frr.merges_unset_bfd = True
    frr.converges(peering())
    assert lab.client.get(kube.FRR_CONFIG, "amber-peering", FRR_NAMESPACE)["spec"]["nodeSelector"]

    frr.converges({"name": "amber-peering", "state": "absent"})
    assert lab.client.items(kube.FRR_CONFIG) == [theirs]


@one_worker
def test_a_peer_off_the_subnet(lab, frr):
    give_uplink(lab)
    wrong = peering(address="198.51.100.129")
    frr.refuses("ebgp-peer-not-on-link", wrong, naming=["198.51.100.129", "198.51.100.0/26", "ebgpMultiHop"])

    lab.client.apply(kube.FRR_CONFIG, kube.FRR_CONFIG.new(wrong["name"], FRR_NAMESPACE, spec=wrong["spec"]))
    lab.settle()
    result = frr.run(wrong, adopt=True, patience=SHORT)
    assert result["failed"]
    assert [word for word in ("wk-1", "amber", "198.51.100.129", "Active") if word not in result["msg"]] == []


@one_worker
def test_a_session_that_stays_down(lab, frr):
    give_uplink(lab)
    lab.peer("198.51.100.1", dead=True)
    frr.fails("bgp-session-down", peering(), naming=["wk-1", "amber", "198.51.100.1"], patience=SHORT)


@two_workers
def test_a_network_from_creation_to_removal(lab, cudn):
    lab.delay_vrf("wk-2", 1)
    cudn.changes(tenant())
    assert cudn.having("amber") == ["cp-1", "wk-1", "wk-2"]
    assert lab.client.get(kube.CUDN, "amber")["spec"] == tenant()["spec"]
    cudn.leaves_alone(tenant())
    cudn.refuses("cudn-immutable", tenant(subnet="10.11.0.0/24"), naming=["amber"])

    absent = {"name": "amber", "state": "absent"}
    lab.add_pod("amber-apps", "virt-launcher-ledger-x1")
    cudn.refuses("network-still-in-use", absent, naming=["amber-apps", "virt-launcher-ledger-x1"])
    lab.remove_pod("amber-apps", "virt-launcher-ledger-x1")
    cudn.converges(absent)
    assert written(cudn.writes) == [("delete", kube.CUDN.plural, "amber")]
    cudn.assert_nothing_left()


@one_worker
def test_the_three_roles_in_one_play(lab, tmp_path):
    lab.add_namespace("amber-apps", labels={"tenant": "amber"})
    lab.delay_vrf("wk-1", 1)
    roles = [f"day2net.cluster.{name}" for name in ("cudn", "nncp", "frr_configuration")]
    playbook = tmp_path / "site.yml"
    playbook.write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "roles": roles}]))
    variables = {
        "day2net_cudns": [tenant()],
        "day2net_nncps": [kube.NNCP.new("uplink", spec=policy("uplink", ADDRESSED)["spec"]), JUMBO],
        "day2net_frr_configurations": [peering()],
    }
    run = run_playbook(playbook, workdir=tmp_path, variables=variables, env={"KUBECONFIG": lab.kubeconfig})

    assert run.recap()["changed"] == 3
    assert having(lab, "ens7", mtu=9000) == ["wk-1"]
    assert lab.sessions("wk-1") == {("amber", "198.51.100.1"): "Established"}
    assert lab.attempts(failed=True) == {}
