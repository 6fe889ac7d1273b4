"""EVPN networks and their underlay, judged by the lab's truth."""

import ipaddress
import json

import pytest
from playbook import run_playbook
from scenario import WORKER, amber, finding, findings, written
from tenants import GATEWAY_MAC, LEAF, NODES, UPLINK, evpn, example, jade, on_their_underlay, onyx, underlay_by_hand

from lab import kube

pytestmark = pytest.mark.lab(workers=["wk-1"])


def fabric_side(result, name="jade"):
    return next(network["fabric"] for network in result["networks"] if network["name"] == name)


def stored(lab, name="jade"):
    return lab.client.get(kube.CUDN, name)["spec"]["network"]


def test_the_example_converges_takes_a_new_node_and_goes(lab, tenants):
    variables = example("evpn.yml")
    assert tenants.succeeds(**variables, check_mode=True)["changed"]
    assert tenants.writes == []

    result = tenants.converges(**variables)
    tenants.assert_joined()
    addresses = tenants.vtep_addresses()
    assert fabric_side(result) == {
        "gateway": "10.30.0.1",
        "gateways": ["10.30.0.1"],
        "gateway_mac": GATEWAY_MAC,
        "vteps": addresses,
        "l2_vni": 10300,
        "l3_vni": 50300,
        "l2_route_target": "59905:10300",
        "l3_route_target": "59905:50300",
    }
    assert findings(result, "gateway-mac-unchecked") == []
    assert stored(lab)["evpn"] == {
        "vtep": "fabric",
        "macVRF": {"vni": 10300, "routeTarget": "59905:10300"},
        "ipVRF": {"vni": 50300, "routeTarget": "59905:50300"},
    }
    layer2 = stored(lab)["layer2"]
    assert layer2["ipam"]["lifecycle"] == "Persistent"
    reserved = {int(ip) % 256 for cidr in layer2["reservedSubnets"] for ip in ipaddress.ip_network(cidr)}
    assert reserved - {255} == set(range(128, 255))
    assert lab.frr.routers["wk-1"][""].neighbors[LEAF["address"]].received == {
        "192.0.2.0/28 le 32",
        "198.51.100.0/24 ge 32 le 32",
    }

    attempts = lab.attempts()
    lab.add_node("wk-0")
    assert not tenants.driver.network_info(**variables)["ready"]
    result = tenants.converges(**variables)
    tenants.assert_joined([*NODES, "wk-0"])
    assert fabric_side(result)["vteps"] == tenants.vtep_addresses()
    assert addresses.items() < tenants.vtep_addresses().items()
    assert attempts.items() < lab.attempts().items()

    result = tenants.converges(**variables, state="absent")
    assert finding(result, "underlay-kept")["severity"] == "warning"
    assert (tenants.names(kube.CUDN), tenants.names(kube.RA), tenants.names(kube.VTEP)) == ([], [], ["fabric"])
    assert lab.sessions("wk-1") == {("", LEAF["address"]): "Established"}
    tenants.converges(evpn={**variables["evpn"], "networks": [], "state": "absent"})
    tenants.assert_bare()
    assert lab.attempts(failed=True) == {}


def test_all_four_kinds_in_one_file(lab, tenants):
    variables = example("all-networks.yml")
    assert {"vrf_lite", "host_networks", "evpn", "pod_vrfs"} <= variables.keys()
    tenants.converges(**variables)
    lab.add_node("wk-2")
    tenants.converges(**variables)
    assert lab.interfaces("wk-2").keys() == lab.interfaces("wk-1").keys()
    assert len(lab.sessions("wk-2")) >= 2
    assert set(lab.sessions("wk-2").values()) == {"Established"}
    assert {ra["status"]["status"] for ra in lab.client.items(kube.RA)} == {"Accepted"}
    tenants.changes(**variables, state="absent")
    tenants.converges(evpn={**variables["evpn"], "networks": [], "state": "absent"})
    tenants.assert_bare()
    assert lab.attempts(failed=True) == {}


def test_each_shape_of_network_over_the_node_network(lab, tenants):
    networks = (
        jade(l3_vni=None, l2_route_target="65000:7", subnets=["10.30.0.0/24", "2001:db8:30::/64"]),
        onyx(topology="Layer3", subnets=["10.40.0.0/16"], l2_vni=None, l3_route_target="192.0.2.9:8"),
    )
    uplinks = [{"peers": [{"address": "10.250.0.1", "asn": 64513}]}]
    result = tenants.converges(evpn=evpn(*networks, uplinks=uplinks, fabric_asn=None))
    for name in ("jade", "onyx"):
        tenants.assert_joined(network=name, peer="10.250.0.1")
    assert stored(lab)["evpn"] == {"vtep": "fabric", "macVRF": {"vni": 10300, "routeTarget": "65000:7"}}
    assert stored(lab, "onyx")["evpn"] == {"vtep": "fabric", "ipVRF": {"vni": 50301, "routeTarget": "192.0.2.9:8"}}
    assert finding(result, "ipv6-untested")["severity"] == "warning"
    assert GATEWAY_MAC in str(finding(result, "gateway-mac-unchecked"))
    assert "any" not in lab.frr.routers["wk-1"][""].neighbors["10.250.0.1"].received


def test_a_live_network_guards_its_vnis_its_underlay_and_its_routes(lab, tenants):
    tenants.changes(evpn=evpn())
    tenants.refuses("vni-in-use", evpn=evpn(onyx(l2_vni=10300)), naming=["10300", "jade"])
    tenants.refuses("second-subnet-in-vpc", evpn=evpn(onyx(l3_vni=50300)), naming=["50300", "jade"])
    tenants.refuses("cudn-immutable", evpn=evpn(jade(l2_vni=10999)))
    tenants.refuses("underlay-in-use", evpn=evpn(state="absent"), naming=["jade"])
    tenants.refuses("underlay-in-use", evpn=evpn(networks=[], state="absent"), naming=["jade"])

    tenants.fails("routes-withdrawn", evpn=evpn(asn=64600), naming=["day2net_accept"])
    assert tenants.writes == []
    attempts = lab.attempts()
    tenants.converges(evpn=evpn(asn=64600), accept=["routes-withdrawn"])
    tenants.assert_joined()
    assert {lab.frr.routers[node][""].asn for node in NODES} == {64600}
    assert lab.attempts() == attempts

    lab.add_pod("jade-vms", "vm")
    gone = evpn(jade(state="absent"), asn=64600, state="absent")
    tenants.refuses("network-still-in-use", evpn=gone, naming=["jade-vms"])
    lab.remove_pod("jade-vms", "vm")
    tenants.converges(evpn=gone)
    tenants.assert_bare()


def test_an_underlay_that_exists_is_checked_before_any_write(lab, tenants):
    variables = on_their_underlay()
    underlay_by_hand(lab, ["wk-1"], mode="Managed")
    tenants.refuses("vtep-not-accepted", evpn=variables, naming=["theirs", "Managed"])
    underlay_by_hand(lab, ["wk-1"])
    tenants.refuses("vtep-not-accepted", evpn=variables, naming=["cp-1"])
    underlay_by_hand(lab)
    tenants.refuses("underlay-missing", evpn={**variables, "peering_labels": {"fabric": "nobody"}})


def test_an_underlay_that_exists_is_used_and_left_alone(lab, tenants):
    variables = on_their_underlay()
    underlay_by_hand(lab)
    result = tenants.converges(evpn=variables)
    tenants.assert_joined(peer="10.250.0.1")
    assert fabric_side(result)["vteps"] == {"cp-1": "198.18.0.1", "wk-1": "198.18.0.2"}
    assert {resource for _, resource, _ in written(tenants.writes)} == {
        "namespaces",
        kube.CUDN.plural,
        kube.RA.plural,
    }
    tenants.changes(evpn=on_their_underlay(jade(state="absent")))
    assert [tenants.names(kind) for kind in (kube.CUDN, kube.VTEP, kube.FRR_CONFIG)] == [[], ["theirs"], ["theirs"]]


def test_a_dead_leaf_is_not_green(lab, tenants):
    lab.peer(LEAF["address"], dead_for=("wk-1",))
    result = tenants.fails("bgp-session-down", evpn=evpn(), patience=3, naming=[LEAF["address"]])
    assert finding(result, "bgp-session-down")["nodes"] == ["wk-1"]


@pytest.mark.lab(evpn_schema=False)
def test_a_schema_that_would_drop_the_evpn_fields(tenants):
    tenants.refuses("schema-lacks-field", evpn=evpn())
    assert tenants.succeeds(vrf_lite=[amber()], check_mode=True)["changed"]


def test_a_control_plane_without_an_uplink_does_not_reject_the_advertisement(lab, tenants):
    result = tenants.run(evpn=evpn(uplinks=[{**UPLINK, "node_selector": WORKER}]), patience=3)
    if result.get("failed"):
        assert tenants.writes == [], result["msg"]
        assert "cp-1" in result["msg"]
    else:
        assert {ra["status"]["status"] for ra in lab.client.items(kube.RA)} == {"Accepted"}


def test_the_role_registers_creates_and_deletes(lab, tenants, tmp_path):
    def entry(name):
        return {"ansible.builtin.include_role": {"name": "day2net.cluster.cudn_evpn", "tasks_from": name}}

    tasks = [
        entry("register"),
        entry("create_subnet"),
        {"ansible.builtin.copy": {"content": "{{ day2net_result | to_json }}", "dest": str(tmp_path / "created.json")}},
        entry("delete_subnet"),
    ]
    interpreter = {"ansible_python_interpreter": "{{ ansible_playbook_python }}", "ansible_pipelining": True}
    playbook = tmp_path / "manager.yml"
    playbook.write_text(
        json.dumps([{"hosts": "localhost", "gather_facts": False, "vars": interpreter, "tasks": tasks}])
    )
    lab.add_namespace("osac", primary=False)
    variables = {
        "day2net_manager_namespace": "osac",
        "day2net_evpn": {key: value for key, value in evpn().items() if key != "networks"},
        "day2net_subnet": jade(),
        "day2net_batch": ["100%"],
        "day2net_session_settle": 1,
    }
    env = {"KUBECONFIG": lab.admin_kubeconfig, "ANSIBLE_SHOW_CUSTOM_STATS": "1"}
    run = run_playbook(playbook, workdir=tmp_path, variables=variables, env=env)

    registration = lab.client.get(kube.CONFIG_MAP, "osac-network-k8s-manager-cudn-evpn", "osac")
    assert kube.labels_of(registration)["osac.openshift.io/network-k8s-manager"] == "true"
    assert registration["data"]["name"] == "cudn_evpn"
    assert {"ipv4"} <= set(registration["data"]["capabilities"].split(",")) <= {"ipv4", "ipv6", "dualStack"}
    created = json.loads((tmp_path / "created.json").read_text())
    assert created["ready"]
    assert (fabric_side(created)["gateway_mac"], fabric_side(created)["vteps"]) == (
        GATEWAY_MAC,
        tenants.vtep_addresses(),
    )
    assert "day2net_results" in run.output.partition("CUSTOM STATS")[2]
    assert (tenants.names(kube.CUDN), tenants.names(kube.VTEP)) == ([], ["fabric"])
