"""Edits that leave a bridge's links in place, and still cut its VMs off."""

import pytest
from hosts import nm_bond, nm_vlan, policy
from tables import Site

from golden.cluster import VM
from lab import kube

CUTS = "cuts-workloads"


def nncp(*interfaces, **keys):
    return {"module": "nncp", "nncps": [policy("links", *interfaces, **keys)]}


def bridge(port, name="br-dmz", **keys):
    ports = [port if isinstance(port, dict) else {"name": port}]
    return {"name": name, "type": "linux-bridge", "state": "up", "bridge": {"port": ports}, **keys}


def site_with_a_vm(*interfaces, on="br-dmz"):
    site = Site()
    site.changes(**nncp(*interfaces))
    site.add_namespace("vms", primary=False)
    site.add_attachment("vms/dmz", "bridge", bridge=on)
    site.add_vm("vms", "erp", "dmz")
    return site


def stop_the_vm(site):
    site.edit(kube.POD, "virt-launcher-erp-x1", None)


def bridged_bond(mode, **keys):
    return [nm_bond("bond1", "ens5", "ens6", mode=mode, **keys), bridge("bond1")]


@pytest.mark.parametrize("mode", ["balance-rr", "balance-tlb", "balance-alb"])
def test_a_bond_under_a_running_vm_keeps_a_mode_that_carries_it(mode):
    site = site_with_a_vm(*bridged_bond("active-backup"))
    site.refuses(CUTS, **nncp(*bridged_bond(mode)), naming=["bond1", mode, "VM vms/erp"])
    site.allows(**nncp(*bridged_bond("802.3ad")), sparing=[CUTS])


def test_a_bond_that_has_such_a_mode_already_can_be_edited():
    site = site_with_a_vm(*bridged_bond("balance-alb"))
    site.allows(**nncp(*bridged_bond("balance-alb", mtu=9000)), sparing=[CUTS])


def test_a_bridge_does_not_start_to_filter_under_a_vlan_in_use():
    def links(port, **keys):
        return [bridge(port, "br-trunk", **keys), nm_vlan("br-trunk", 40), bridge("br-trunk.40", "br40")]

    unfiltered = {"name": "ens5", "vlan": {}}
    site = site_with_a_vm(*links(unfiltered), on="br40")
    site.refuses(CUTS, **nncp(*links("ens5")), naming=["br-trunk.40", "filter", "VM vms/erp"])
    site.allows(**nncp(*links(unfiltered, description="trunk")), sparing=[CUTS])


def test_a_linux_bridge_that_may_be_reactivated_counts_as_one_that_is():
    site = site_with_a_vm(bridge("ens5"))
    unknown_effect = nncp(bridge("ens5", **{"accept-all-mac-addresses": True}))
    site.refuses(CUTS, **unknown_effect, naming=["may reactivate br-dmz", "VM vms/erp"])
    site.allows(**nncp(bridge("ens5", description="dmz")), sparing=[CUTS])
    stop_the_vm(site)
    site.edit(VM, "erp", None)
    site.allows(**unknown_effect, sparing=[CUTS])


def test_a_setting_of_a_port_does_not_count_against_its_bridge():
    site = site_with_a_vm(bridge("ens5"))
    site.allows(**nncp(bridge({"name": "ens5", "stp-priority": 16})), sparing=[CUTS])


def test_a_bridge_that_has_not_changed_is_applied_again_under_its_vm():
    promiscuous = bridge("ens5", **{"accept-all-mac-addresses": True})
    site = site_with_a_vm(promiscuous, nm_vlan("ens6", 40))
    site.edit_node("wk-1", {"name": "ens6.40", "type": "vlan", "state": "absent"})
    site.allows(**nncp(promiscuous, nm_vlan("ens6", 40)), sparing=[CUTS])
