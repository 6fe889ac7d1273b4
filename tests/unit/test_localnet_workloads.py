"""VMs on a localnet, against changes of its mapping, its bridge and the network itself."""

import pytest
from hosts import bond, network, nm_nic, policy
from scenario import finding, findings
from tables import Site
from workload_site import CUTS, FORBIDDEN, IN_USE, OVERLAY, bridge, localnet, mapping, nncp, store, without

from golden.cluster import VM
from lab import kube


@pytest.fixture
def site():
    site = Site(workers=["wk-1", "wk-2"])
    site.add_namespace("vms", primary=False)
    return site


@pytest.fixture
def mapped(site):
    site.changes(**nncp(ovn=mapping()))
    store(site, localnet())
    return site


OVS = bridge("ens5", name="br-vm", kind="ovs-bridge")


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(without("nncp", "links"), id="removed"),
        pytest.param(nncp(nm_nic("ens7")), id="dropped"),
        pytest.param(nncp(ovn=mapping(None, state="absent")), id="absent"),
        pytest.param(nncp(OVS, ovn=mapping("br-vm")), id="repointed"),
    ],
)
def test_a_mapping_stays_under_a_vm(mapped, change):
    mapped.add_vm("vms", "ledger", "vlan120")
    mapped.refuses(CUTS, **change, naming=["datacenter", "vlan120", "virt-launcher-ledger-x1"], nodes=["wk-1"])


@pytest.mark.parametrize("config", [{"physicalNetworkName": "datacenter"}, {"name": "datacenter"}])
def test_with_extra_state_and_an_attachment_made_by_hand(site, config):
    site.changes(host_networks=[network(bonds=[bond()], extra_state={"ovn": mapping()})])
    site.add_attachment("vms/old", OVERLAY, topology="localnet", **config)
    site.add_vm("vms", "ledger", "old")
    site.refuses(CUTS, host_networks=[network(bonds=[bond()])], naming=["datacenter", "vms/ledger"])


def test_a_mapped_bridge_keeps_its_uplink(site):
    site.edit_node("wk-1", ovn=mapping("br-vm"))
    site.edit_link("wk-1", "br-vm", OVS)
    site.add_attachment("vms/old", OVERLAY, topology="localnet", name="datacenter")
    site.add_vm("vms", "ledger", "old")
    site.refuses(CUTS, **nncp({"name": "br-vm", "type": "ovs-bridge", "state": "absent"}), naming=["br-vm is removed"])
    site.refuses(CUTS, **nncp({"name": "ens5", "type": "ethernet", "state": "absent"}), naming=["no uplink"])


def test_a_stopped_vm_needs_the_mapping_on_some_node(mapped):
    mapped.add_vm("vms", "ledger", "vlan120", node=None)
    mapped.refuses(CUTS, **without("nncp", "links"), naming=["stopped VM vms/ledger"])
    one_node = policy("other", selector={kube.HOSTNAME: "wk-1"}, ovn=mapping(None, state="absent"))
    assert findings(mapped.run("nncp", check_mode=True, nncps=[one_node]), CUTS) == []


@pytest.mark.parametrize("change", [without("cudn", "vlan120"), localnet(namespace="other")], ids=["removed", "moved"])
def test_a_secondary_network_stays_while_it_is_used(mapped, change):
    mapped.add_pod("vms", "bystander")
    mapped.allows(**change)
    mapped.add_vm("vms", "ledger", "vlan120")
    result = mapped.refuses(IN_USE, **change, accept=[IN_USE], naming=["vlan120", "virt-launcher-ledger-x1"])
    assert "stopped" not in finding(result, IN_USE)["message"]
    mapped.edit(kube.POD, "virt-launcher", None)
    mapped.refuses(IN_USE, **change, naming=["vlan120", "stopped VM vms/ledger"])
    mapped.allows(**change, accept=[IN_USE])


@pytest.mark.parametrize(
    ("code", "change"),
    [(IN_USE, without("cudn", "vlan120")), (IN_USE, localnet(namespace="other")), (CUTS, without("nncp", "links"))],
    ids=["removed", "moved", "unmapped"],
)
def test_a_running_vm_needs_a_network_that_only_its_template_names(mapped, code, change):
    mapped.add_vm("vms", "ledger")
    mapped.allows(**change, accept=["attachment-loses-link"])
    networks = [{"pod": {}}, {"multus": {"networkName": "vlan120"}}]
    mapped.edit(VM, "ledger", {"spec": {"template": {"spec": {"networks": networks}}}})
    mapped.refuses(code, **change, naming=["VM vms/ledger (at its next start)"])
    mapped.allows(**change, accept=[code])


def test_a_role_that_cannot_list_vms_is_refused(mapped):
    mapped.refusals["GET", VM] = FORBIDDEN
    mapped.refuses("workloads-not-checked", **without("cudn", "vlan120"), naming=["virtualmachines"])


def test_a_cluster_without_kubevirt(mapped):
    del mapped.objects[VM]
    assert mapped.allows(**without("cudn", "vlan120"))["findings"] == []


@pytest.mark.parametrize("kind", [kube.POD, kube.NAD], ids=lambda kind: kind.plural)
def test_a_role_that_cannot_see_pods_or_attachments_is_refused(mapped, kind):
    mapped.refusals["GET", kind] = FORBIDDEN
    mapped.refuses("workloads-not-checked", **without("nncp", "links"), naming=[kind.plural])


def test_a_localnet_that_no_node_maps(site):
    site.changes(**nncp(ovn=mapping()))
    misspelt = localnet("datacentre")
    site.refuses("localnet-not-mapped", **misspelt, naming=["vlan120", "datacentre", "datacenter"])
    store(site, {**misspelt, "accept": ["localnet-not-mapped"]})
    assert "no node maps" in finding(site.plans(**misspelt), "localnet-not-mapped")["message"]
    assert not site.succeeds(**misspelt)["changed"]
    verified = site.run("network_info")
    assert finding(verified, "localnet-not-mapped")["severity"] == "error"
    assert not verified["ready"]


def test_a_localnet_that_some_nodes_map(site):
    site.edit_node("wk-1", ovn=mapping())
    site.warns("localnet-missing-on-nodes", **localnet(), nodes=["wk-2"])
    site.edit_node("wk-2", ovn=mapping())
    assert site.allows(**localnet())["findings"] == []


def test_a_localnet_where_no_node_reports_mappings(site):
    site.edit(kube.NNS, "", {"status": {"currentState": {"ovn": None}}})
    site.refuses("localnet-not-checked", **localnet())
    store(site, {**localnet(), "accept": ["localnet-not-checked"]})
    site.warns("localnet-not-checked", **localnet())
