"""What is refused of VRFs inside pods, and the nearest input that is not."""

import json

import pytest
from tables import Site
from tenants import MACVLAN, NETWORKS, blue, red, sriov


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
def test_refused(code, pod_vrfs, naming):
    Site().refuses(code, pod_vrfs=pod_vrfs, naming=naming)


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
def test_allowed(variables):
    Site().allows(**variables)


@pytest.mark.parametrize(
    ("namespace", "annotation"),
    [
        pytest.param("cnf-a", "media, signalling@net2", id="list"),
        pytest.param("default", "cnf-a/signalling", id="another-namespace"),
        pytest.param("cnf-a", json.dumps([{"name": "signalling", "ips": ["192.0.2.5/24"]}]), id="json"),
    ],
)
def test_a_definition_that_a_pod_names_stays(namespace, annotation):
    site = Site()
    site.changes(pod_vrfs=[red()])
    site.add_pod(namespace, "user", annotations={NETWORKS: annotation})
    site.refuses("network-still-in-use", pod_vrfs=[red(state="absent")], naming=["user"])


def test_a_master_on_some_nodes():
    site = Site()
    site.add_node("wk-2", nics=["ens9"], labels={"fast": "yes"})
    cni = {**MACVLAN, "master": "ens9"}
    site.warns("master-missing-on-some-nodes", pod_vrfs=[red(cni=cni)], nodes=["wk-1"])
    assert site.plans(pod_vrfs=[red(cni=cni, node_selector={"fast": "yes"})])["findings"] == []


def test_where_every_node_is_tainted_the_master_is_looked_for_on_all():
    site = Site(workers=())
    site.refuses("interface-missing", pod_vrfs=[red(cni={**MACVLAN, "master": "ens9"})], naming=["ens9"])
    assert site.plans(pod_vrfs=[red()])["findings"] == []
