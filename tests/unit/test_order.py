"""A policy's parent is there when the policy is sent, and at most a batch of nodes is without a network."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._schedule.precedence import Precedence
from hosts import bond, network
from scenario import PEER, POOL, WORKER, WORKERS, amber, finding, uplink
from schedules import scheduled_writes
from stacks import Watched, unshared

from lab import kube

OUTAGE = "outage-exceeds-batch"
LAYOUTS = pytest.mark.parametrize("layout", ["per_network", "per_node"])


def trunk(name="bond1", ports=("ens5", "ens6"), called="trunk", shared=False):
    return network(called, bonds=[bond(name=name, ports=list(ports))], shared=shared)


def storage(parent, shared=False):
    return network("storage", vlans=[{"parent": parent, "id": 200}], shared=shared)


def tenant(parent, shared=False, **keys):
    return amber(uplink(interface=parent, shared=shared, ipv4={"dhcp": True} if shared else POOL, peers=[PEER], **keys))


def variables(*networks):
    hosts = [entry for entry in networks if "uplinks" not in entry]
    return {"host_networks": hosts, "vrf_lite": [entry for entry in networks if "uplinks" in entry]}


def dhcp_site():
    site = Watched()
    site.fabric.dhcp_subnets[110, 4] = site.fabric.dhcp_subnets[111, 4] = POOL["subnet"]
    return site


def having(*networks, **options):
    site = dhcp_site()
    site.reaches(variables(*networks), batch=["100%"], **options)
    return site


@LAYOUTS
@pytest.mark.parametrize("upper", [storage, tenant])
@pytest.mark.parametrize(("is_bond_shared", "is_upper_shared"), [(False, False), (True, False), (False, True)])
def test_a_network_moves_to_a_new_bond_and_back(layout, upper, is_bond_shared, is_upper_shared):
    before = variables(trunk(shared=is_bond_shared), upper("bond1", is_upper_shared))
    site = having(*before["host_networks"], *before["vrf_lite"], layout=layout)
    new = trunk("bond2", ("ens7", "ens8"), "new-trunk", is_bond_shared)
    site.reaches(variables(new, upper("bond2", is_upper_shared)))
    assert site.having("bond1") == []
    site.reaches(before, mode="rollback")
    assert site.having("bond2") == []


@pytest.mark.parametrize("layout", [None, "per_node"])
def test_a_vlan_moves_to_a_bond_that_takes_its_nic_while_the_layout_may_change(layout):
    site = having(storage("ens5"), layout="per_network")
    site.reaches(variables(storage("bond1"), trunk()), layout=layout)


@LAYOUTS
@pytest.mark.parametrize("later_layout", ["per_network", "per_node"])
def test_a_bond_is_renamed_under_a_vlan_and_an_uplink(layout, later_layout):
    site = having(trunk(), storage("bond1"), tenant("bond1"), layout=layout)
    site.reaches(variables(trunk("bond2"), storage("bond2"), tenant("bond2")), layout=later_layout)


def test_a_bundle_takes_a_removal_with_the_move_off_what_it_deletes():
    site = having(trunk(), storage("bond1"), layout="per_node")
    result = site.reaches(variables(trunk("bond2", called="new-trunk"), storage("bond2")))
    # The change, the same without its removals, and the record without the old network.
    assert len(scheduled_writes(result)) == 3 * len(WORKERS)


@LAYOUTS
def test_a_revert_takes_a_vlan_off_the_new_bond(layout):
    site = having(storage("ens5"), layout=layout)

    def run_tasks(_hook, batch):
        return "Ping the array" if "wk-2" in batch["nodes"] and not batch["reverting"] else None

    hook = {"after_batch": "after.yml", "run_tasks": run_tasks}
    result = site.go_to(variables(trunk(), storage("bond1")), on_failure="revert", **hook)
    assert finding(result, "hook-failed")
    assert (site.having("bond1"), site.having("ens5.200")) == ([], WORKERS)


NEEDING_TWO_RUNS = {
    "shared bond added under a VLAN": ([storage("ens5")], [trunk(shared=True), storage("bond1")]),
    "shared bond added under an uplink": ([tenant("ens5")], [trunk(shared=True), tenant("bond1")]),
    "shared bond renamed": ([trunk(shared=True), tenant("bond1")], [trunk("bond2", shared=True), tenant("bond2")]),
    "under a shared VLAN": ([trunk(), storage("bond1", True)], [trunk("bond2"), storage("bond2", True)]),
    "under a shared uplink": ([trunk(), tenant("bond1", True)], [trunk("bond2"), tenant("bond2", True)]),
    "both shared": (
        [trunk(shared=True), tenant("bond1", True)],
        [trunk("bond2", shared=True), tenant("bond2", True)],
    ),
}


@LAYOUTS
@pytest.mark.parametrize(("before", "after"), NEEDING_TWO_RUNS.values(), ids=NEEDING_TWO_RUNS)
def test_what_would_cut_all_nodes_off_is_refused_and_works_in_two_runs(layout, before, after):
    site, wanted = having(*before, layout=layout), variables(*after)
    site.refuses(OUTAGE, nodes=WORKERS, naming=["trunk", "shared: false"], batch=[1], **wanted)
    site.reaches(unshared(wanted), layout=layout)
    site.reaches(wanted)
    site.leaves_alone(batch=[1], **wanted)


@pytest.mark.parametrize("consent", [{"batch": ["100%"]}, {"accept": [OUTAGE]}])
def test_all_nodes_may_be_cut_off_with_consent(consent):
    site = having(trunk(shared=True), tenant("bond1"))
    site.reaches(variables(trunk("bond2", shared=True), tenant("bond2")), at_once=3, **consent)
    assert len(site.worst) == 3


def test_a_node_joins_a_shared_uplink_that_the_same_run_edits():
    def racks(shared_vlan):
        shared = tenant("ens5", True, vlan=shared_vlan, node_selector={**WORKER, "rack": "a"})
        own = tenant("ens6", node_selector={**WORKER, "rack": "b"})
        return {"vrf_lite": [amber(*shared["uplinks"], *own["uplinks"])], "batch": [1]}

    site = dhcp_site()
    for node, rack in zip(WORKERS, "aab", strict=True):
        site.edit(kube.NODE, node, {"metadata": {"labels": {"rack": rack}}})
    site.changes(**racks(110))
    site.edit(kube.NODE, "wk-3", {"metadata": {"labels": {"rack": "a"}}})
    site.converges(**racks(111), accept=["selector-matches-nothing"])
    assert (site.having("ens5.111"), site.having("ens6.110")) == (WORKERS, [])


def lane(parent):
    return network("lane", vlans=[{"name": "lane", "parent": parent, "id": 200}])


VMS = network("vms", bridges=[{"name": "br-vms", "type": "linux", "ports": ["lane"]}])


@LAYOUTS
def test_a_bridge_keeps_a_port_that_is_deleted_with_its_parent_and_made_again(layout):
    site = having(trunk(), lane("bond1"), VMS, layout=layout)
    wanted = variables(trunk("bond2"), lane("bond2"), VMS)
    site.reaches(wanted)
    site.leaves_alone(**wanted)


def test_an_uplink_goes_node_by_node_with_a_vlan_that_is_made_again():
    site = having(trunk(), lane("bond1"), tenant("lane"))
    site.reaches(variables(trunk("bond2"), lane("bond2"), tenant("lane")))


def test_a_bridge_that_the_run_does_not_name_is_not_robbed_of_its_port():
    site = having(trunk(), lane("bond1"), VMS)
    site.refuses("interface-in-use", naming=["bond1", "vms"], host_networks=[trunk("bond2"), lane("bond2")])


def test_the_rehearsal_refuses_an_order_that_sends_a_vlan_before_its_bond(monkeypatch):
    site = having(storage("ens5"), layout="per_network")
    ordered = Precedence.ordered
    monkeypatch.setattr(Precedence, "ordered", lambda *arguments: ordered(*arguments)[::-1])
    site.refuses("parent-not-there", **variables(storage("bond1"), trunk()), naming=["storage", "bond1"])
