"""Networks for VMs: their input, what is written, edits and removal."""

import json

import pytest
import yaml
from clusters import cluster_of, compiled, input_findings, tenant
from scenario import finding
from secondary_site import BOTH, NOT_CARRIED, RESOURCE, TAGGED, TOO_LARGE, Served, dmz, linux, on, ovs, prod

from lab import kube


@pytest.fixture
def site():
    return Served(workers=BOTH)


@pytest.fixture
def applied(site):
    assert site.converges(**on([linux(), ovs()], dmz(), prod()))["findings"] == []
    return site


# Input


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (dmz(bridge=None), "exactly one type"),
        (dmz(localnet="a"), "exactly one type"),
        (dmz(namespaces=None), "namespaces is missing"),
        (dmz(vlan=4095), "vlan: 4095 is out of range"),
        (dmz(vlan=[100, 200]), "vlan: a list is not a whole number"),
        (dmz(subnets="10.0.0.0/24"), "subnets: a bridge network assigns no addresses"),
        (prod(localnet="dc:br-vm"), 'localnet: "dc:br-vm" is not the name'),
        (prod(mac_spoof_check=True), "because OVN always checks the MAC"),
        (prod(subnets=["10.0.0.0/24", "10.1.0.0/24"]), "the same IP family"),
        (prod(subnets="fd00::/64", mtu=1000), "IPv6 needs 1280"),
        (prod(exclude_subnets="10.0.0.1"), "10.0.0.1/32 is outside"),
        (prod(subnets="10.0.0.0/24", exclude_subnets="10.0.0.0/23"), "10.0.0.0/23 is outside"),
        (prod(subnets="10.0.0.0/24", exclude_subnets="fd00::1"), "fd00::1/128 is outside"),
        (prod(subnets="10.0.0.0/24", exclude_subnets=[f"10.0.0.{host}" for host in range(26)]), "the limit is 25"),
    ],
)
def test_bad_input(entry, words):
    (found,) = input_findings(secondary_networks=[entry])
    assert found.message.startswith("secondary_networks[0]")
    assert words in found.message


def test_a_tenant_has_the_name():
    found = input_findings(vrf_lite=[tenant()], secondary_networks=[prod(name="amber")])
    assert [each.code for each in found] == ["duplicate-name"]


def test_input_as_people_type_it():
    typed = """
        - {name: " prod", namespaces: "b, a,b", localnet: "datacenter ", bridge: "", vlan: "100", mtu: " 9000",
           subnets: "FD00:0::/64, 10.0.0.0/24", exclude_subnets: "10.0.0.1, 10.0.0.1/32", state: Present}
        - {name: dmz, namespaces: vms, bridge: br-dmz, localnet: ~, vlan: "", subnets: [], mac_spoof_check: "Yes"}
    """
    subnets = {"subnets": ["fd00::/64", "10.0.0.0/24"], "exclude_subnets": ["10.0.0.1/32"]}
    clean = [prod(namespaces=["a", "b"], mtu=9000, **subnets), dmz(vlan=None, mac_spoof_check=True)]
    results = [compiled(cluster_of("wk-1"), secondary_networks=each) for each in (yaml.safe_load(typed), typed, clean)]
    assert results[0] == results[1] == results[2]


# What is written


def test_the_objects(applied):
    assert applied.config() == {
        "cniVersion": "0.3.1",
        "name": "dmz",
        "type": "bridge",
        "bridge": "br-dmz",
        "vlan": 200,
        "mtu": 9000,
        "preserveDefaultVlan": False,
        "ipam": {},
    }
    annotations = applied.objects[kube.NAD]["vms", "dmz"]["metadata"]["annotations"]
    assert annotations[RESOURCE] == "bridge.network.kubevirt.io/br-dmz"
    assert applied.localnet() == {
        "role": "Secondary",
        "physicalNetworkName": "datacenter",
        "mtu": 9000,
        "ipam": {"mode": "Disabled"},
        "vlan": {"mode": "Access", "access": {"id": 100}},
    }
    result = applied.run("network_info", **on([linux(), ovs()], dmz(), prod()))
    assert (result["ready"], result["findings"]) == (True, [])
    assert [list(each["nodes"]) for each in result["networks"]] == [BOTH] * 4


def test_a_localnet_that_hands_out_addresses(site):
    site.refuses("localnet-excludes-nothing", **on([ovs()], prod(subnets="10.0.0.0/24")), naming=["10.0.0.0/24"])
    assert site.converges(**on([ovs()], prod(subnets="10.0.0.0/24", exclude_subnets="10.0.0.1")))["findings"] == []
    block = site.localnet()
    assert (block["ipam"]["lifecycle"], block["excludeSubnets"]) == ("Persistent", ["10.0.0.1/32"])


def test_a_localnet_that_excludes_nothing_needs_consent_only_once(site):
    code, whole = "localnet-excludes-nothing", prod(subnets="10.0.0.0/24")
    site.changes(**on([ovs()], whole), accept=[code])
    site.allows(**on([ovs()], {**whole, "namespaces": ["vms-a", "more"]}), sparing=[code])


def test_a_namespace_that_a_tenant_has_too_gets_its_label():
    networks, _ = compiled(cluster_of("wk-1"), vrf_lite=[tenant()], secondary_networks=[dmz(namespaces="amber-apps,b")])
    labelled = {each.name: bool(each.labels) for each in networks[-1].resources if each.kind.name == "Namespace"}
    assert labelled == {"amber-apps": True, "b": False}


def test_a_localnet_is_an_attachment_where_the_cluster_has_no_cudn(site):
    del site.objects[kube.CUDN]
    site.refuses("feature-missing", **on([ovs()], prod(form="cudn")))
    site.converges(**on([linux(), ovs()], dmz(), prod()))
    assert [site.config("prod")[key] for key in ("name", "vlanID", "mtu")] == ["datacenter", 100, 9000]
    site.objects[kube.CUDN] = {}
    site.leaves_alone(**on([linux(), ovs()], dmz(), prod()))


def test_the_attachment_that_ovn_generates_does_not_change_the_form(applied):
    labels = applied.objects[kube.CUDN]["", "prod"]["metadata"]["labels"]
    config = json.dumps({"type": "ovn-k8s-cni-overlay", "topology": "localnet"})
    applied.add(
        kube.NAD, "prod", "vms", labels={**labels, "k8s.ovn.org/user-defined-network": ""}, spec={"config": config}
    )
    applied.leaves_alone(secondary_networks=[dmz(), prod()])


# Edits


@pytest.mark.parametrize(
    "edit", [{"vlan": 101}, {"vlan": None}, {"mtu": 1500}, {"localnet": "physnet"}, {"subnets": "10.0.0.0/24"}], ids=str
)
def test_a_localnet_is_immutable(applied, edit):
    applied.refuses("cudn-immutable", secondary_networks=[dmz(), prod(**edit)], naming=["prod"])


def test_a_network_keeps_its_type(applied):
    applied.refuses("cudn-immutable", secondary_networks=[dmz(), dmz(name="prod")], naming=["to a bridge"])
    applied.refuses("namespace-has-network", secondary_networks=[prod(name="dmz"), prod()], naming=["vms", "dmz"])


def test_an_edit_of_a_bridge_network_waits_for_a_restart(applied):
    result = applied.converges(secondary_networks=[dmz(vlan=201), prod()])
    assert "VLAN 200" in finding(result, "secondary-edit-needs-restart")["message"]
    assert applied.config()["vlan"] == 201


def test_a_raised_link_raises_only_the_bridge_network(applied):
    applied.converges(**on([linux(mtu=9100), ovs(mtu=9100)], dmz(), prod()))
    assert (applied.config()["mtu"], applied.localnet()["mtu"]) == (9100, 9000)


@pytest.mark.parametrize("named", [{"secondary_networks": [dmz(), prod()]}, {}], ids=["named", "not named"])
def test_a_link_keeps_what_its_networks_need(applied, named):
    for code, hosts in (
        (TOO_LARGE, [linux(mtu=1500), ovs()]),
        (TOO_LARGE, [linux(), ovs(mtu=1500)]),
        (NOT_CARRIED, [linux(vlan_filtering=False), ovs()]),
        (NOT_CARRIED, [linux(host=TAGGED), ovs()]),
    ):
        applied.refuses(code, host_networks=hosts, **named, nodes=BOTH)
    applied.allows(host_networks=[linux(mtu=1500), ovs()], **named, accept=[TOO_LARGE])


def test_a_trunk_keeps_the_vlan_of_a_network(applied):
    trimmed = [linux(vlans=[100]), ovs()]
    applied.refuses(NOT_CARRIED, **on(trimmed, dmz(), prod()))
    applied.refuses("attachment-loses-link", host_networks=trimmed)
    applied.allows(**on(trimmed, dmz(state="absent"), prod()))


def test_namespaces_come_and_go(applied):
    applied.converges(secondary_networks=[dmz(namespaces=["vms", "new"]), prod(namespaces=["vms", "new"])])
    applied.converges(secondary_networks=[dmz(namespaces=["new"]), prod(namespaces=["new"])])
    assert ("vms", "dmz") not in applied.objects[kube.NAD]
    assert applied.config(namespace="new")["mtu"] == 9000


@pytest.mark.parametrize("namespace", ["default", "openshift-cnv"])
def test_only_a_bridge_network_goes_in_a_system_namespace(site, namespace):
    site.refuses("localnet-in-system-namespace", **on([ovs()], prod(namespaces=[namespace])), naming=[namespace])
    site.allows(**on([linux()], dmz(namespaces=[namespace])))


# Removal


@pytest.mark.parametrize("name", ["dmz", "prod"])
@pytest.mark.parametrize(("node", "user"), [("wk-1", "VM vms/ledger (pod"), (None, "stopped VM vms/ledger")])
def test_a_network_stays_under_a_vm(applied, name, node, user):
    applied.add_vm("vms", "ledger", name, node=node)
    for variables in (
        {"secondary_networks": [{"name": name, "state": "absent"}]},
        {"secondary_networks": [dmz(namespaces=["other"]), prod(namespaces=["other"])]},
        {"secondary_networks": [each for each in (dmz(), prod()) if each["name"] != name], "prune": True},
    ):
        applied.refuses("network-still-in-use", **variables, naming=[user])


def test_networks_go_before_their_links(applied):
    applied.converges(**on([linux(), ovs()], dmz(), prod()), state="absent")
    kinds = [write.split("/")[-2] for write in applied.writes if "/day2net/" not in write]
    assert kinds[:3] == [kube.NAD.plural, kube.CUDN.plural, kube.NNCP.plural]
    assert applied.having("br-dmz") == []


def test_a_namesake_of_another_sort_is_not_removed(site):
    site.add_attachment("vms/dmz", master="ens5")
    site.add(kube.CUDN, "dmz", spec={"network": {"topology": "Layer2", "layer2": {"role": "Secondary"}}})
    site.leaves_alone(secondary_networks=[{"name": "dmz", "namespaces": "vms", "state": "absent"}], adopt=True)
