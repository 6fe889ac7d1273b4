"""What runs against the real kubernetes-nmstate handlers brought to light. The lab's stand-in does the same."""

import pytest
from driver import Driver
from faults import Line, at_write
from hosts import bond, by_hand, network, nm_nic, policy, vlan
from rights import granted
from scenario import SHORT, amber, finding, findings, one_worker, teal, two_workers, uplink

from lab import kube
from lab.world import Timing

UNNUMBERED = {"ipv4": None, "peers": [{"unnumbered": True, "asn": 64513}], "shared": True}
STORAGE = policy("storage", nm_nic("ens8", mtu=9000))
LINKS = ("bond1.110", "bond1.111", "bond1")


def jumbo(mtu=9000, **keys):
    return network("jumbo", ethernets=[{"name": "ens7", "mtu": mtu}], **keys)


def states(lab, node, name=""):
    return [state for own, policy, state in list(lab.handlers.history) if own == node and name in policy]


def heal(lab):
    with granted(lab, "day2net-heal.yml") as healer:
        return Driver(healer).network(mode="heal", patience=SHORT + 3, session_settle=1)


@pytest.mark.lab(workers=["wk-1"], handler="v0.84", timing=Timing(probe=0.6, node_state=0.3))
def test_a_failed_ping_is_named_and_a_report_from_the_middle_of_the_attempt_is_not_believed(lab, hosts):
    lab.fail_probe("wk-1")
    with hosts.meanwhile(lambda: lab.handlers.reports.on_trial, lambda: lab.poll("wk-1")):
        result = hosts.run(jumbo())
    assert [each["code"] for each in result["findings"]] == ["policy-failed", "node-left-as-before"]
    assert finding(result, "policy-failed")["message"] == (
        "The policy of jumbo failed: the default gateway stopped answering after the change "
        "(the handler's probe 'ping')"
    )
    assert lab.attempts() == {"wk-1": 1}


@pytest.mark.lab(workers=["wk-1"], handler="v0.84")
def test_heal_mends_a_replaced_node_whose_handler_took_an_uplink_before_its_bond(lab, net):
    tenants = amber(uplink(interface="bond1")), teal(uplink(interface="bond1", vlan=111))
    net.changes(*tenants, host_networks=[network("trunk", bonds=[bond()])])
    for _ in range(5):
        # A blank machine that has its VRFs in time.
        lab.edit("wk-1", {"interfaces": [{"name": name, "state": "absent"} for name in LINKS]})
        lab.start_handler("wk-1")
        lab.settle()
        if lab.attempts(failed=True):
            break
    errors = [str(enactment["status"]) for enactment in lab.client.items(kube.NNCE)]
    assert any("Failed to find parent bond1" in error for error in errors), errors
    assert heal(lab)["ready"]
    net.assert_routed(interface="bond1.110")
    assert net.having("bond1.111") == ["wk-1"]


@pytest.mark.lab(workers=["wk-1", "wk-2"], handler="v0.84", timing=Timing(pending_look=0.25, blank=0.25))
def test_a_slot_that_a_deleted_node_has_taken_is_recovered_although_the_waiting_handler_flaps(lab, hosts):
    hosts.changes(jumbo(shared=True))
    lab.slow("wk-1", 60)
    with hosts.meanwhile(lambda: states(lab, "wk-1").count("applying") == 2, lambda: lab.remove_node("wk-1")):
        hosts.changes(jumbo(8000, shared=True), accept=["rollout-slot-leaked"], patience=6)
    assert hosts.link("ens7", "wk-2")["mtu"] == 8000


@pytest.mark.lab(workers=["wk-1"], handler="v0.84", nmstate="2.2.48")
def test_a_tenant_that_is_made_again_at_once_waits_for_its_new_vrf(lab, net):
    tenant = amber(uplink(routes=[{"to": "10.99.0.0/16", "via": "192.0.2.1"}]))
    net.changes(tenant)
    net.changes(tenant, state="absent")
    reported = lab.client.get(kube.NNS, "wk-1")["status"]["currentState"]["interfaces"]
    assert "amber" in [link["name"] for link in reported]
    lab.delay_vrf("wk-1", 1.5)
    net.converges(tenant)
    assert lab.attempts(failed=True) == {}
    net.assert_routed()


@two_workers
def test_a_labelled_node_is_done_only_when_it_is_through_with_all_its_policies(lab, net):
    lab.grant_labels()
    by_hand(lab, STORAGE)
    for node in net.workers:
        lab.slow(node, 0.8)
    start = len(lab.handlers.history)
    net.changes(amber(uplink(**UNNUMBERED)), batch=[1])
    at_work = [(node, state) for node, _, state in lab.handlers.history[start:] if state in ("applying", "done")]
    assert at_work == [(node, state) for node in net.workers for state in ("applying", "done") * 2]


@pytest.mark.lab(workers=["wk-1", "wk-2"], handler="v0.84")
def test_a_policy_that_fails_when_a_label_makes_a_node_apply_it_again_stops_the_run(lab, net):
    lab.grant_labels()
    by_hand(lab, STORAGE)
    lab.fail("wk-1", "The kernel refuses it", policy="storage")
    result = net.fails("policy-failed", amber(uplink(**UNNUMBERED)), batch=[1], naming=["storage", "kernel refuses"])
    assert finding(result, "policy-failed")["nodes"] == ["wk-1"]
    assert "wk-2" not in net.having("ens5.110")


@two_workers
def test_nodes_that_get_several_shared_uplinks_do_not_meet_at_one(lab, net):
    lab.grant_labels()
    for node in net.workers:
        lab.slow(node, 0.4)
    net.changes(amber(uplink(**UNNUMBERED)), teal(uplink(vlan=111, **UNNUMBERED)))
    assert "pending" not in states(lab, "wk-1") + states(lab, "wk-2")


@one_worker
def test_a_shared_uplink_that_goes_with_its_bond_does_not_make_the_node_apply_the_bond_again(lab, net):
    lab.grant_labels()
    tenant, trunk = amber(uplink(interface="bond1", **UNNUMBERED)), [network("trunk", bonds=[bond()])]
    net.changes(tenant, host_networks=trunk)
    before = states(lab, "wk-1", "trunk").count("done")
    net.converges(tenant, host_networks=trunk, state="absent")
    assert states(lab, "wk-1", "trunk").count("done") == before + 1
    net.assert_nothing_left()
    assert net.having("bond1") == []
    assert not [key for key in kube.labels_of(lab.client.get(kube.NODE, "wk-1")) if "day2net" in key]


@pytest.mark.lab(workers=["wk-1"], handler="v0.85")
def test_heal_mends_a_failed_node_that_waits_for_its_own_slot_beside_other_work(lab, net):
    net.changes(amber())
    lab.replace_node("wk-1", vrf_held=True)
    lab.label_node("wk-1", {"rack": "a"})
    assert states(lab, "wk-1")[-1] == "pending"
    lab.release_vrf("wk-1")
    lab.add_node("wk-2")
    result = heal(lab)
    assert (result["ready"], findings(result, "node-set-aside")) == (True, []), result["msg"]
    net.assert_routed(["wk-1", "wk-2"])


@pytest.mark.lab(workers=["wk-1"], handler="v0.85")
def test_a_user_who_may_not_make_such_a_policy_anew_is_told_to_run_apply(lab, hosts):
    hosts.changes(jumbo())
    lab.leak_slot("wk-1")
    lab.label_node("wk-1", {"rack": "a"})
    lab.revoke("delete", kube.NNCP.plural)
    hosts.fails("rollout-slot-leaked", mode="heal", host_networks=None, patience=SHORT, naming=["wk-1", "Run apply"])


@pytest.mark.lab(workers=["wk-1", "wk-2"], handler="main")
def test_heal_mends_a_healthy_node_that_a_failed_one_has_kept_from_a_shared_uplink(lab, net):
    lab.grant_labels()
    net.changes(amber(uplink(**UNNUMBERED)))
    lab.reboot("wk-1", vrf_first=False)
    lab.reboot("wk-2")
    assert (states(lab, "wk-1")[-1], states(lab, "wk-2")[-1]) == ("failed", "aborted")
    assert net.changes(mode="heal", vrf_lite=None)
    assert (states(lab, "wk-1")[-1], states(lab, "wk-2")[-1]) == ("done", "done")


@pytest.mark.lab(workers=["wk-1", "wk-2"], timing=Timing(retry_pause=4))
def test_an_edit_does_not_take_the_idle_time_of_a_shared_rollout_for_a_leaked_slot(lab, nncp):
    """The second node looks again only after more than the third of the patience that a leak is given."""
    lab.slow("wk-1", 0.3)
    by_hand(lab, {**STORAGE, "spec": {**STORAGE["spec"], "maxUnavailable": 1}}, settle=False)
    kube.until(lambda: "done" in states(lab, "wk-1"), "the first node")
    lab.world.timing.retry_pause = 0.01
    nncp.changes(policy("storage", nm_nic("ens8", mtu=8000)), adopt=True, patience=6)


@one_worker
def test_verify_waits_for_a_healthy_node_that_applies_again(lab, hosts, reader):
    hosts.changes(jumbo())
    lab.slow("wk-1", 1.5)
    lab.label_node("wk-1", {"rack": "a"})
    assert states(lab, "wk-1")[-1] == "applying"
    result = Driver(reader).network_info(host_networks=[jumbo()])
    assert (result["ready"], result["findings"]) == (True, [])


@one_worker
def test_the_report_of_a_dead_handler_is_not_believed(lab, hosts, reader):
    storage = network(vlans=[vlan(parent="ens5")])
    hosts.changes(storage)
    lab.kill_handler("wk-1")
    lab.edit("wk-1", {"interfaces": [{"name": "storage.200", "state": "absent"}]})
    result = Driver(reader).network_info(host_networks=[storage])
    assert not result["ready"]
    assert finding(result, "no-handler-on-node")["nodes"] == ["wk-1"]
    hosts.fails("no-handler-on-node", storage, naming=["wk-1", "not running"], patience=SHORT)


@one_worker
def test_a_handler_that_dies_during_a_run_is_named_and_one_that_returns_is_waited_for(lab, hosts):
    dying = Line(lab, at_write(1, lambda: lab.kill_handler("wk-1")))
    lab.slow("wk-1", 0.5)
    result = dying.run({"host_networks": [jumbo()]}, patience=SHORT)
    assert "not running" in finding(result, "no-handler-on-node")["message"]
    lab.loop.later(1, lambda: lab.start_handler("wk-1"))
    assert hosts.succeeds(jumbo())["ready"]
