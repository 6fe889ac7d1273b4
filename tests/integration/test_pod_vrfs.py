"""VRFs inside pods: the definitions that are written."""

import json

import pytest
from scenario import written
from tenants import MACVLAN, NETWORKS, blue, example, red, sriov

from lab import kube

pytestmark = pytest.mark.lab(workers=["wk-1"])
THEIRS = {"name": "theirs", "namespace": "default", "type": "Raw", "rawCNIConfig": '{"type": "bridge"}'}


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


def test_a_netdevice_names_its_resource(lab, tenants):
    tenants.converges(pod_vrfs=[sriov("netdevice")])
    annotations = lab.client.get(kube.NAD, "signalling", "cnf-a")["metadata"]["annotations"]
    assert annotations["k8s.v1.cni.cncf.io/resourceName"] == "openshift.io/fast"


@pytest.mark.lab(flavour="upstream")
def test_without_openshift_there_is_no_operator_to_ask(tenants):
    tenants.refuses("operator-missing", pod_vrfs=[red(managed_by="network_operator")])
    tenants.converges(pod_vrfs=[red()])
