"""Each shipped example through the real nmstate: apply, rerun, edit, remove. BGP is simulated here."""

import pytest

from guestlab import nmstate
from guestlab.site import NODE

from .operating import Kernel, example

GPU_NICS = ("ens1f0np0", "ens2f0np0", "ens3f0np0", "ens3f1np1")


@pytest.fixture
def shipped(site, operator):
    """Applies an example. After the test it is removed as the test has edited it, and must leave nothing."""
    applied = []

    def apply(name):
        variables = example(name)
        applied.append((variables, Kernel(site).outline()))
        operator.converge(variables)
        return variables

    yield apply
    for variables, as_it_was in applied:
        if "evpn" in variables:
            variables["evpn"]["state"] = "absent"  # or the underlay stays, for other networks
        operator.remove(variables)
        site.settle()
        assert Kernel(site).outline() == as_it_was


def test_vrf_lite(site, operator, shipped):
    site.reset(nmstate.VERSIONS[-1], handler="v0.84")
    variables = shipped("vrf-lite")
    kernel = Kernel(site)
    assert (kernel.links["ens5.110"]["master"], kernel.addresses("ens5.110")) == ("amber", ["192.0.2.10/24"])

    variables["vrf_lite"][0]["uplinks"][0]["vlan"] = 111
    operator.converge(variables)
    kernel = Kernel(site)
    assert "ens5.110" not in kernel.links
    assert (kernel.links["ens5.111"]["master"], kernel.addresses("ens5.111")) == ("amber", ["192.0.2.10/24"])


def test_vrf_lite_two_leaves(site, operator, shipped):
    """Only FRR puts a tenant's static routes into the kernel, and the guest's switch has no such peers."""
    site.reset()
    variables = shipped("vrf-lite-two-leaves")
    kernel = Kernel(site)
    assert {"ens5.120", "ens6.121"} < set(kernel.ports("teal"))
    assert kernel.addresses("ens5.120") == ["198.51.100.10/25", "2001:db8:120::10/64"]
    assert [route.destination for route in site.lab.frr.static_routes[NODE]] == ["203.0.113.0/24"]

    variables["vrf_lite"][0]["uplinks"][0]["routes"] = [{"to": "2001:db8:99::/64", "via": "2001:db8:120::1"}]
    operator.converge(variables)
    assert [route.destination for route in site.lab.frr.static_routes[NODE]] == ["2001:db8:99::/64"]


def test_evpn(site, operator, shipped):
    site.reset()
    variables = shipped("evpn")
    kernel = Kernel(site)
    assert kernel.addresses("ens6") == ["203.0.113.10/24"]
    assert ["198.51.100.10/32"] in map(kernel.addresses, kernel.links)

    variables["evpn"]["uplinks"][0]["mtu"] = 9000
    operator.converge(variables)
    assert Kernel(site).links["ens6"]["mtu"] == 9000


def test_gpu_workers(site, operator, shipped):
    site.reset(nmstate.VERSIONS[-1], nics=GPU_NICS)
    site.lab.label_node(NODE, {"node-role.kubernetes.io/gpu-worker": ""})
    site.leaf.serve_dhcp("po1.300", "10.30.0")
    variables = shipped("gpu-workers")
    kernel = Kernel(site)
    assert {kernel.links[name]["mtu"] for name in (*GPU_NICS, "bond-storage", "storage.200")} == {9000}
    assert kernel.details("bond-storage")["xmit_hash_policy"] == "layer3+4"
    assert (kernel.addresses("storage.200"), kernel.addresses("storage.300")) == (
        ["10.200.0.101/24"],
        ["10.30.0.100/24"],
    )
    assert kernel.tables_with("10.200.0.0/16") == [254]

    storage = variables["host_networks"][1]
    del storage["bonds"][0]["options"]["xmit_hash_policy"], storage["vlans"][1], storage["routes"]
    operator.converge(variables)
    kernel = Kernel(site)
    assert kernel.details("bond-storage")["xmit_hash_policy"] == "layer2"
    assert ("storage.300" in kernel.links, kernel.tables_with("10.200.0.0/16")) == (False, [])


def test_all_networks(site, operator, shipped):
    site.reset()
    variables = shipped("all-networks")
    kernel = Kernel(site)
    assert (kernel.ports("bond1"), kernel.links["bond1.110"]["master"]) == (["ens7", "ens8"], "amber")
    assert (kernel.links["bond1.400"]["mtu"], kernel.addresses("ens6")) == (9000, ["203.0.113.10/24"])

    variables["host_networks"][0]["bonds"][0]["ports"] = ["ens5", "ens7"]
    operator.converge(variables)
    kernel = Kernel(site)
    assert (kernel.ports("bond1"), kernel.links["bond1.110"]["master"]) == (["ens5", "ens7"], "amber")
