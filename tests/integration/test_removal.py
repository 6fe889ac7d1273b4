"""Removal, pruning, and whose objects a run may touch."""

import pytest
from scenario import amber, every_handler, finding, findings, one_worker, teal, two_workers, uplink, written

from lab import kube
from lab.world import Timing


def steps(net):
    """The run's writes, with repeats of one verb on one resource folded."""
    writes = [(verb, resource) for verb, resource, _ in written(net.writes)]
    return [write for write, previous in zip(writes, [None, *writes]) if write != previous]


@two_workers
@every_handler
def test_removal_reaches_the_nodes_and_spares_other_tenants(lab, net, handler):
    net.changes(amber(uplink(routes=[{"to": "203.0.113.0/24", "via": "192.0.2.1"}])), teal())
    assert net.succeeds(amber(), state="absent", check_mode=True)["changed"]
    assert net.writes == []
    net.converges(amber(), state="absent")
    assert net.having("ens5.110") == []
    assert net.names(kube.CUDN) == ["teal"]
    assert not kube.is_deleting(lab.client.get(kube.NAMESPACE, "amber-apps"))
    net.assert_routed(interface="ens5.111", peer="198.51.100.1", vrf="teal")
    net.leaves_alone(teal())
    assert lab.attempts(failed=True) == {}


@two_workers
@pytest.mark.lab(timing=Timing(node_state=0.7))
def test_the_vlan_is_seen_gone_before_policies_and_network_are_deleted(lab, net):
    def reporting_the_vlan():
        seen.extend(kube.name_of(state) for state in lab.client.items(kube.NNS) if "ens5.110" in str(state["status"]))

    seen = []
    net.changes(amber())
    with net.meanwhile(lambda: not net.names(kube.NNCP), reporting_the_vlan):
        net.changes({"name": "amber", "state": "absent"})
    assert seen == []
    net.assert_nothing_left()


@two_workers
def test_refused_while_in_use_then_removed_in_order(lab, net):
    bond = {"name": "bond1", "type": "bond", "link-aggregation": {"mode": "802.3ad", "port": ["ens7", "ens8"]}}
    for node in net.workers:
        lab.edit(node, {"interfaces": [bond]})
    tenant = amber(uplink(interface="bond1", vlan=210), namespaces=["amber-apps", "amber-old"])
    net.changes(tenant, teal(uplink(interface="bond1", vlan=211)))
    lab.add_pod("amber-apps", "virt-launcher-ledger-x1")
    lab.add_pod("amber-apps", "finished-job", phase="Succeeded")
    lab.client.delete(kube.NAMESPACE, "amber-old")
    lab.settle()
    spared = {name: link for name, link in lab.interfaces("wk-1").items() if name in ("bond1", "bond1.211")}

    result = net.refuses(
        "network-still-in-use", tenant, state="absent", naming=["amber-apps", "virt-launcher-ledger-x1"]
    )
    assert "finished-job" not in result["msg"]
    assert "amber-old" in finding(result, "namespace-held-by-network")["message"]

    lab.remove_pod("amber-apps", "virt-launcher-ledger-x1")
    net.converges(tenant, state="absent")
    order = steps(net)
    assert order[:3] == [("delete", kube.RA.plural), ("delete", kube.FRR_CONFIG.plural), ("patch", kube.NNCP.plural)]
    assert order[-2:] == [("delete", kube.NNCP.plural), ("delete", kube.CUDN.plural)]
    assert net.having("bond1.210") == []
    assert spared.items() <= lab.interfaces("wk-1").items()
    lab.settle()
    assert lab.client.get(kube.NAMESPACE, "amber-old") is None


@one_worker
def test_a_nic_is_released_and_the_tenant_can_return(lab, net):
    tenant = amber(uplink(vlan=None))
    net.changes(tenant)
    net.changes(tenant, state="absent")
    net.assert_nothing_left()
    with lab.node("wk-1") as node:
        assert "controller" not in node.config.links["ens5"]
        assert not node.config.links["ens5"]["ipv4"]["enabled"]
    net.converges(tenant)
    net.assert_routed(interface="ens5")


@two_workers
@pytest.mark.lab(handler="v0.84")
def test_a_removal_that_fails_on_a_node_keeps_its_policy_and_can_be_finished(lab, net):
    net.changes(amber())
    lab.fail("wk-2", "Bug: device is busy")
    net.fails("policy-failed", amber(), state="absent", naming=["wk-2", "device is busy"], retries=0)
    assert net.policy_of("wk-2")
    assert net.names(kube.CUDN) == ["amber"]
    lab.mend("wk-2")
    net.converges(amber(), state="absent")
    assert net.having("ens5.110") == []
    net.assert_nothing_left()


@two_workers
def test_removal_does_not_wait_for_a_departed_node(lab, net):
    net.changes(amber())
    lab.remove_node("wk-2")
    net.converges(amber(), state="absent")
    net.assert_nothing_left()


@one_worker
def test_an_unnamed_tenant_is_reported_and_only_pruned_when_asked(net):
    net.changes(amber(), teal())
    assert "teal" in finding(net.leaves_alone(amber()), "network-not-in-variables")["message"]
    net.leaves_alone(vrf_lite=None, prune=True)
    net.refuses("prune-everything", prune=True)
    net.converges(amber(), prune=True)
    assert net.names(kube.CUDN) == ["amber"]
    assert net.having("ens5.111") == []
    net.assert_routed()


@one_worker
def test_a_run_keeps_off_another_owners_tenant(net):
    net.changes(amber(), owner="blue-team")
    assert findings(net.converges(teal(), prune=True), "network-not-in-variables") == []
    net.refuses("not-owned", amber(), naming=["amber", "blue-team"])
    net.run(amber(), state="absent")
    assert net.writes == []
    net.assert_routed()


@two_workers
def test_adopting_another_owners_tenant_touches_no_node(lab, net):
    net.changes(amber(), owner="blue-team")
    net.converges(amber(), adopt=True)
    net.leaves_alone(amber())
    net.assert_routed()
    assert lab.attempts() == dict.fromkeys(net.workers, 1)


@one_worker
def test_adopting_a_hand_made_network_keeps_it_and_its_labels(lab, net):
    lab.add_namespace("amber-apps", labels={"tenant": "amber"})
    layer3 = {"role": "Primary", "subnets": [{"cidr": "10.10.0.0/16", "hostSubnet": 24}]}
    spec = {
        "namespaceSelector": {"matchLabels": {"tenant": "amber"}},
        "network": {"topology": "Layer3", "layer3": layer3},
    }
    made = lab.client.apply(kube.CUDN, kube.CUDN.new("amber", metadata={"labels": {"team": "net"}}, spec=spec))
    lab.settle()
    net.refuses("not-owned", amber(), naming=["amber", "day2net_adopt"])
    net.converges(amber(), adopt=True)
    adopted = lab.client.get(kube.CUDN, "amber")
    assert adopted["metadata"]["uid"] == made["metadata"]["uid"]
    assert kube.labels_of(adopted)["team"] == "net"
    assert "tenant" not in adopted["spec"]["namespaceSelector"].get("matchLabels", {})
    net.assert_routed()


@one_worker
def test_a_second_run_is_kept_out_while_the_first_writes(lab, net, driver):
    def intrude():
        results.append(type(driver)(lab.kubeconfig).network(vrf_lite=[teal()], patience=1))
        lab.release_vrf("wk-1")

    results = []
    lab.hold_vrf("wk-1")
    with net.meanwhile(lambda: net.names(kube.CUDN), intrude):
        net.changes(amber())
    assert findings(results[0], "run-in-progress")
    assert net.names(kube.CUDN) == ["amber"]
