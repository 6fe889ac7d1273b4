"""VRFs inside pods: the definitions that are written, and those that are refused."""

import json

import pytest
from scenario import finding, written
from tenants import example, stated

from lab import kube

pytestmark = pytest.mark.lab(workers=["wk-1"])
MACVLAN = {"type": "macvlan", "master": "ens6", "ipam": {"type": "static"}}
NETWORKS = "k8s.v1.cni.cncf.io/networks"
THEIRS = {"name": "theirs", "namespace": "default", "type": "Raw", "rawCNIConfig": '{"type": "bridge"}'}


def red(**changes):
    return stated({"name": "signalling", "namespace": "cnf-a", "vrf": "red", "table": 101, "cni": MACVLAN, **changes})


def blue(**changes):
    return red(**{"name": "media", "vrf": "blue", "table": 102, **changes})


def sriov(device_type):
    return red(cni={"type": "sriov"}, resource_name="openshift.io/fast", device_type=device_type)


def chain(lab, name="signalling", namespace="cnf-a"):
    config = json.loads(lab.client.get(kube.NAD, name, namespace)["spec"]["config"])
    assert tuple(map(int, config["cniVersion"].split("."))) >= (0, 3, 1)
    assert config["name"]
    return config["plugins"]


def entries(lab):
    return lab.client.get(kube.NETWORK_OPERATOR, "cluster")["spec"].get("additionalNetworks", [])


def add_their_entry(lab):
    lab.client.patch(kube.NETWORK_OPERATOR, "cluster", {"spec": {"additionalNetworks": [THEIRS]}})
    lab.settle()


def test_the_example_converges_takes_a_new_node_and_goes(lab, tenants):
    variables = example("pod-vrfs.yml")
    tenants.converges(**variables)
    assert variables["pod_vrfs"]
    for entry in variables["pod_vrfs"]:
        vrf = {"type": "vrf", "vrfname": entry["vrf"], "table": entry["table"]}
        assert chain(lab, entry["name"], entry["namespace"]) == [entry["cni"], vrf]
        assert "k8s.ovn.org/primary-user-defined-network" not in kube.labels_of(
            lab.client.get(kube.NAMESPACE, entry["namespace"])
        )
    lab.add_node("wk-2")
    assert tenants.leaves_alone(**variables)["ready"]
    tenants.converges(**variables, state="absent")
    tenants.assert_bare()
    assert lab.attempts() == {}


def test_drift_is_repaired_and_an_unused_definition_goes(lab, tenants):
    tenants.changes(pod_vrfs=[red(), blue()])
    lab.client.patch(kube.NAD, "signalling", {"spec": {"config": "{}"}}, "cnf-a")
    tenants.changes(pod_vrfs=[red(), blue()])
    assert written(tenants.writes) == [("patch", kube.NAD.plural, "signalling")]
    assert chain(lab)[1]["vrfname"] == "red"
    tenants.refuses("vrf-table-conflict", pod_vrfs=[red(name="third", table=103)], naming=["red"])

    lab.add_pod("default", "namesake", annotations={NETWORKS: "signalling"})
    lab.add_pod("cnf-a", "other", annotations={NETWORKS: "media"})
    lab.add_pod("cnf-a", "finished", phase="Succeeded", annotations={NETWORKS: "signalling"})
    tenants.converges(pod_vrfs=[red(state="absent"), blue()])
    assert tenants.names(kube.NAD) == ["media"]


@pytest.mark.parametrize(
    ("namespace", "annotation"),
    [
        pytest.param("cnf-a", "media, signalling@net2", id="list"),
        pytest.param("default", "cnf-a/signalling", id="another-namespace"),
        pytest.param("cnf-a", json.dumps([{"name": "signalling", "ips": ["192.0.2.5/24"]}]), id="json"),
    ],
)
def test_a_definition_that_a_pod_names_stays(lab, tenants, namespace, annotation):
    tenants.changes(pod_vrfs=[red()])
    lab.add_pod(namespace, "user", annotations={NETWORKS: annotation})
    tenants.refuses("network-still-in-use", pod_vrfs=[red(state="absent")], naming=["user"])


def test_the_network_operator_gets_an_entry_and_keeps_the_others(lab, tenants):
    def managed(make, **changes):
        return make(managed_by="network_operator", **changes)

    def converges(*pod_vrfs, **options):
        tenants.converges(pod_vrfs=list(pod_vrfs), **options)
        assert kube.NAD.plural not in [resource for _, resource, _ in written(tenants.writes)]
        assert THEIRS in entries(lab)

    lab.grant_prepare()
    add_their_entry(lab)
    converges(managed(red))
    assert chain(lab) == [MACVLAN, {"type": "vrf", "vrfname": "red", "table": 101}]
    converges(managed(blue))
    converges(managed(red, table=105))
    assert (chain(lab)[1]["table"], chain(lab, "media")[1]["table"]) == (105, 102)
    converges(managed(red, table=105), state="absent")
    assert sorted(entry["name"] for entry in entries(lab)) == ["media", "theirs"]
    assert tenants.names(kube.NAD) == ["media", "theirs"]
    assert lab.operator.rollouts == []


def test_other_peoples_definitions_are_not_touched(lab, tenants):
    lab.grant_prepare()
    add_their_entry(lab)
    generated = red(name="theirs", namespace="default")
    tenants.refuses("definition-is-generated", pod_vrfs=[generated], adopt=True, naming=["theirs"])
    # The operator's list is keyed by name alone, so the namespace does not keep these two apart.
    tenants.refuses("not-owned", pod_vrfs=[red(name="theirs", managed_by="network_operator")], naming=["theirs"])

    lab.client.apply(kube.NAD, kube.NAD.new("by-hand", "default", spec={"config": "{}"}))
    by_hand = red(name="by-hand", namespace="default")
    tenants.refuses("not-owned", pod_vrfs=[by_hand])
    tenants.converges(pod_vrfs=[by_hand], adopt=True)
    assert entries(lab) == [THEIRS]


def test_a_master_on_some_nodes_and_a_netdevice(lab, tenants):
    lab.add_node("wk-2", nics=["ens9"], labels={"fast": "yes"})
    cni = {**MACVLAN, "master": "ens9"}
    result = tenants.succeeds(pod_vrfs=[red(cni=cni)], check_mode=True)
    assert finding(result, "master-missing-on-some-nodes")["nodes"] == ["wk-1"]
    assert tenants.succeeds(pod_vrfs=[red(cni=cni, node_selector={"fast": "yes"})], check_mode=True)["findings"] == []

    tenants.converges(pod_vrfs=[sriov("netdevice")])
    annotations = lab.client.get(kube.NAD, "signalling", "cnf-a")["metadata"]["annotations"]
    assert annotations["k8s.v1.cni.cncf.io/resourceName"] == "openshift.io/fast"


@pytest.mark.lab(flavour="upstream")
def test_without_openshift_there_is_no_operator_to_ask(tenants):
    tenants.refuses("operator-missing", pod_vrfs=[red(managed_by="network_operator")])
    tenants.converges(pod_vrfs=[red()])


class TestInput:
    @pytest.mark.parametrize(
        ("code", "pod_vrfs", "naming"),
        [
            pytest.param("vrf-table-conflict", [red(), blue(vrf="red")], ["red", "101", "102"], id="two-tables"),
            pytest.param("vrf-table-conflict", [red(), blue(table=101)], ["red", "blue", "101"], id="two-vrfs"),
            pytest.param("not-a-netdevice", [sriov("vfio-pci")], ["signalling"], id="vfio"),
            pytest.param("interface-missing", [red(cni={**MACVLAN, "master": "ens9"})], ["ens9"], id="no-master"),
            pytest.param("interface-name-too-long", [red(vrf="r" * 16)], [], id="long-vrf"),
            pytest.param("duplicate-name", [red(), red()], ["signalling"], id="twice"),
            pytest.param("invalid-value", [red(table=254)], ["table"], id="main-table-would-leak"),
        ],
    )
    def test_refused(self, untouched, code, pod_vrfs, naming):
        untouched.refuses(code, pod_vrfs=pod_vrfs, naming=naming)

    @pytest.mark.parametrize(
        "variables",
        [
            pytest.param({"pod_vrfs": [red(), red(name="media")]}, id="two-attachments-in-one-vrf"),
            pytest.param({"pod_vrfs": [red(), red(namespace="cnf-b", table=102)]}, id="another-namespace"),
            pytest.param({"pod_vrfs": [red(vrf="r" * 15)]}, id="longest-vrf"),
            pytest.param(
                {
                    "pod_vrfs": [red(cni={**MACVLAN, "master": "ens6.7"})],
                    "host_networks": [{"name": "cnf", "vlans": [{"parent": "ens6", "id": 7}]}],
                },
                id="master-made-by-the-same-run",
            ),
        ],
    )
    def test_allowed(self, untouched, variables):
        assert untouched.succeeds(**variables, check_mode=True)["changed"]
