"""A bridge, a mapping and their networks in one run, on a real API server. The rules have table tests."""

import pytest
from driver import Driver
from scenario import finding, written
from tenants import NETWORKS, example

from lab import kube
from lab.crds.schema import ANY_OBJECT, crd, record

VM = kube.Kind("kubevirt.io/v1", "VirtualMachine", "virtualmachines")
LOCALNET = {
    "name": "lab-300",
    "namespaces": ["vms-b"],
    "localnet": "datacenter",
    "vlan": 300,
    "subnets": ["10.3.0.0/24"],
    "exclude_subnets": ["10.3.0.1"],
}


@pytest.fixture
def add_stopped_vm(lab):
    def is_served():
        try:
            return lab.client.request("GET", VM.path())
        except kube.ApiError:
            return None

    def add(namespace, name, network):
        template = {"spec": {"networks": [{"multus": {"networkName": network}}]}}
        lab.client.apply(VM, VM.new(name, namespace, spec={"template": template}))

    lab.client.apply(kube.CRD, crd(VM.kind, VM.crd, record(spec=ANY_OBJECT), namespaced=True))
    kube.until(is_served, "VirtualMachines to be served")
    yield add
    lab.client.delete(kube.CRD, VM.crd)
    kube.until(lambda: not lab.client.get(kube.CRD, VM.crd), "the kind to go")


@pytest.mark.lab(workers=["wk-1"])
def test_from_the_first_run_to_removal(lab, tenants, reader, add_stopped_vm):
    variables = example("vm-networks.yml")
    del variables["batch"]  # network_info takes no such option
    (trunk,) = variables["host_networks"]
    trunk["bridges"].append({"name": "br-lab", "type": "ovs", "ports": ["ens5"]})
    trunk["extra_state"] = {"ovn": {"bridge-mappings": [{"localnet": "datacenter", "bridge": "br-lab"}]}}
    variables["secondary_networks"].append(LOCALNET)

    assert tenants.converges(**variables)["findings"] == []
    order = list(dict.fromkeys(resource for _, resource, name in written(tenants.writes) if name != "day2net"))
    assert order == [kind.plural for kind in (kube.NNCP, kube.NAMESPACE, kube.CUDN, kube.NAD)]
    assert tenants.names(kube.NAD) == ["dmz-200", "prod-100", "lab-300", "prod-100"]
    verify = Driver(reader)
    assert verify.network_info(**variables)["ready"]
    assert [each["name"] for each in verify.run("export")["variables"]["secondary_networks"]] == [
        *("dmz-200", "lab-300", "prod-100")
    ]

    # No policy of ours drifts, and no status changes.
    taker = {"name": "bond1.200", "type": "vlan", "vlan": {"base-iface": "bond1", "id": 200}}
    lab.edit("wk-1", {"interfaces": [taker]})
    lab.settle()
    dead = verify.network_info()
    assert [each["name"] for each in dead["networks"] if not each["ready"]] == ["dmz-200"]
    assert finding(dead, "secondary-vlan-not-carried")["nodes"] == ["wk-1"]
    lab.edit("wk-1", {"interfaces": [{"name": "bond1.200", "state": "absent"}]})
    lab.settle()

    lab.add_pod("vms-a", "virt-launcher-web-x1", annotations={NETWORKS: "dmz-200", "kubevirt.io/domain": "web"})
    add_stopped_vm("vms-b", "ledger", "lab-300")
    users = ["VM vms-a/web", "stopped VM vms-b/ledger"]
    tenants.refuses("network-still-in-use", **variables, state="absent", naming=users)
    lab.remove_pod("vms-a", "virt-launcher-web-x1")
    lab.client.delete(VM, "ledger", "vms-b")

    tenants.converges(**variables, state="absent")
    tenants.assert_bare()
    assert tenants.having("br-vm") == []
