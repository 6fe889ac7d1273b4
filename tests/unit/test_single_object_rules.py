"""Refusals and warnings of the modules nncp and cudn."""

from hosts import nm_address, nm_bond, nm_nic, nm_vlan, policy
from scenario import WORKER, finding, findings
from tables import Site

from golden import situations as s
from lab import kube

ONE_NODE = {kube.HOSTNAME: "wk-1"}


def nncp(*arguments, **keys):
    return {"module": "nncp", **policy(*arguments, **keys)}


def test_a_node_that_leaves_the_selector_keeps_its_settings():
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(**nncp("jumbo", nm_nic("ens7", mtu=9000)))
    result = site.converges(**nncp("jumbo", nm_nic("ens7", mtu=9000), selector=ONE_NODE))
    assert finding(result, "node-left-selector")["nodes"] == ["wk-2"]
    assert [site.link("ens7", node)["mtu"] for node in ("cp-1", "wk-1", "wk-2")] == [1500, 9000, 9000]


def site_whose_node_lost_its_label():
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(**nncp("links", nm_vlan("ens5", 40), nm_nic("ens7", mtu=9000)))
    site.edit(kube.NODE, "wk-2", {"metadata": {"labels": dict.fromkeys(WORKER)}})
    return site


def test_removing_a_policy_reaches_a_node_that_lost_its_label():
    site = site_whose_node_lost_its_label()
    site.converges(module="nncp", name="links", state="absent")
    assert (site.having("ens5.40"), site.objects[kube.NNCP]) == ([], {})
    assert site.link("ens7", "wk-2")["mtu"] == site.link("ens7", "wk-1")["mtu"]


def test_a_removal_that_failed_on_such_a_node_is_finished_by_the_next_run():
    site = site_whose_node_lost_its_label()
    site.failures["wk-2"] = "InvalidArgument: no"
    site.fails("policy-failed", module="nncp", name="links", state="absent")
    site.failures.clear()
    site.converges(module="nncp", name="links", state="absent")
    assert (site.having("ens5.40"), site.objects[kube.NNCP]) == ([], {})


def test_a_static_address_needs_a_policy_of_one_node():
    def addressed(address, **options):
        return nncp("nfs", nm_nic("ens5", ipv4=nm_address(address)), **options)

    site = Site(workers=["wk-1", "wk-2"])
    site.refuses("address-in-use", **addressed("198.51.100.7"), naming=["wk-1", "wk-2", "ens5", "198.51.100.7"])
    site.refuses("address-not-usable", **addressed("198.51.100.0", selector=ONE_NODE), naming=["wk-1", "ens5"])
    site.changes(**addressed("198.51.100.7", selector=ONE_NODE))
    assert site.addresses("ens5") == ["198.51.100.7/24"]


def test_a_bond_over_the_primary_nic():
    site = Site()
    wrong = nncp("mgmt-bond", nm_bond("bond0", "ens3", "ens5", ipv4={"enabled": True, "dhcp": True}), selector=None)
    naming = ["wk-1", "ens3", "br-ex", site.machines["wk-1"].address, "bond_primary", "keyfile", "control plane"]
    site.refuses("touches-primary-path", **wrong, naming=naming)
    site.refuses("touches-primary-path", **nncp("off", nm_nic("ens3", state="down")), naming=["wk-1", "ens3"])
    site.changes(**nncp("mgmt-bond", nm_bond("bond0", "ens5", "ens6"), selector=None))
    assert site.having("bond0") == ["cp-1", "wk-1"]


def test_a_name_that_is_too_long():
    site = Site(workers=[])
    site.add_node("wk-1", nics=["enp175s0f1np1"])
    wrong = nncp("rail-vlan", nm_vlan("enp175s0f1np1", 3104))
    site.refuses("interface-name-too-long", **wrong, naming=["enp175s0f1np1.3104", "15"])


def test_a_network_whose_vrf_gets_another_name():
    site, name = Site(s.namespace("amber-apps")), "billing-east-prod"
    assert findings(site.plans(module="cudn", **s.cudn(name, s.PRIMARY_L2)), "vrf-name-generated")
    site.refuses("vrf-name-not-predictable", **nncp("uplink", nm_nic("ens5", controller=name)), naming=[name, "15"])
