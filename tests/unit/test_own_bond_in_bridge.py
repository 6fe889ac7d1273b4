"""A node whose br-ex is on bond0.55, while bond0 is also the port of a bridge for VMs."""

import pytest
from hosts import network, nm_bond, nm_vlan, policy
from real_states import site_reporting
from tables import Site

from lab import kube

TOUCHES = "touches-primary-path"
ONE_NODE = {kube.HOSTNAME: "wk-1"}


def vm_bridge(*ports, **keys):
    listed = [port if isinstance(port, dict) else {"name": port} for port in ports]
    section = {"allow-extra-patch-ports": True, "port": listed}
    return {"name": "br-vmdata", "type": "ovs-bridge", "state": "up", "bridge": section, **keys}


def nncp(*interfaces):
    return {"module": "nncp", "nncps": [policy("vms", *interfaces, selector=ONE_NODE)]}


def in_the_lab():
    site = Site()
    site.edit_node("wk-1", nm_bond("bond0", "ens5", "ens6"), nm_vlan("bond0", 55), vm_bridge("bond0"))
    site.edit_link("wk-1", "ens3", {"controller": None})
    site.edit_link("wk-1", "bond0.55", {"controller": "br-ex"})
    for link in site.state("wk-1")["interfaces"]:
        if (link["name"], link["type"]) == ("br-ex", "ovs-bridge"):
            link["bridge"]["port"] = [{"name": "br-ex"}, {"name": "bond0.55"}]
    return site


@pytest.fixture(params=["lab", "real"])
def site(request):
    return in_the_lab() if request.param == "lab" else site_reporting("ovn-recon/host-lldp.json", "192.168.55.11")


@pytest.mark.parametrize(
    "entries",
    [
        [{"name": "br-vmdata", "type": "ovs-bridge", "state": "absent"}],
        [{"name": "br-vmdata", "type": "ovs-bridge", "state": "down"}],
        [vm_bridge()],
        [vm_bridge(), vm_bridge("bond0", name="br-other")],
        [vm_bridge("bond0", "bond0.55")],
    ],
    ids=["absent", "down", "no ports", "moved", "another joins"],
)
def test_a_write_that_reactivates_the_nodes_own_link_is_refused(site, entries):
    site.refuses(TOUCHES, **nncp(*entries), naming=["would change bond0"], nodes=["wk-1"])


def test_the_bridge_may_be_restated(site):
    assert site.allows(**nncp(vm_bridge("bond0")))["findings"] == []
    bridges = [{"name": "br-vmdata", "type": "ovs", "ports": ["bond0"]}]
    site.allows(host_networks=[network("vms", node_selector=ONE_NODE, bridges=bridges)])


def test_another_port_may_join_the_bridge(site):
    site.allows(**nncp(vm_bridge("bond0", "vm0"), {"name": "vm0", "type": "ovs-interface", "state": "up"}))


def test_what_export_writes_can_be_adopted(site):
    (given,) = nncp(vm_bridge("bond0"))["nncps"]
    site.report(site.add(kube.NNCP, given["name"], spec=given["spec"]), "wk-1", "Available")
    site.allows(**site.run("export")["variables"], adopt=True)


@pytest.mark.parametrize(
    "edit",
    [
        vm_bridge({"name": "bond0", "vlan": {"mode": "trunk", "trunk-tags": [{"id": 7}]}}),
        vm_bridge(bridge={"options": {"stp": True}}),
    ],
    ids=["the port's VLANs", "an option"],
)
def test_an_edit_passes_only_where_network_manager_leaves_the_bond_up(site, edit):
    site.edit(kube.NNS, "wk-1", {"status": {"hostNetworkManagerVersion": "1.54.0"}})
    site.allows(**nncp(edit))
    site.edit(kube.NNS, "wk-1", {"status": {"hostNetworkManagerVersion": "1.52.0"}})
    site.refuses(TOUCHES, **nncp(edit), naming=["would change bond0"])
