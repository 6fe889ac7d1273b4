"""Late VRFs, failing nodes, retries, batches and sessions."""

import pytest
from scenario import SHORT, WORKERS, amber, every_handler, finding, findings, one_worker, two_workers, uplink, written

from lab import kube
from lab.world import Timing

CARRIER = "VerificationError: Verification failure: ens5.110.interface.state desire 'up', current 'down'"


def policies_written(net):
    return [name for _, resource, name in written(net.writes) if resource == kube.NNCP.plural]


def done(lab):
    return [node for node, _, state in list(lab.handlers.history) if state == "done"]


@every_handler
def test_a_late_vrf_causes_no_failed_attempt_and_holds_up_no_other_node(lab, net, handler):
    lab.hold_vrf("wk-2")
    with net.meanwhile(lambda: len(done(lab)) == 2, lambda: lab.release_vrf("wk-2")):
        net.converges(amber())
    net.assert_routed()
    assert lab.attempts() == dict.fromkeys(WORKERS, 1)


@two_workers
def test_a_vrf_that_never_comes_fails_by_name(lab, net):
    lab.hold_vrf("wk-2")
    result = net.fails("vrf-not-yet-on-node", amber(), naming=["wk-2", "amber"], patience=SHORT)
    assert result["changed"]
    assert "wk-2" not in lab.attempts()
    assert "amber" not in lab.interfaces("wk-2")
    assert net.names(kube.RA) == []
    lab.release_vrf("wk-2")
    net.converges(amber())
    net.assert_routed()


@two_workers
@every_handler
def test_a_replaced_node_is_healed_and_no_other_is_touched(lab, net, handler):
    net.changes(amber())
    addresses = net.addresses()
    lab.replace_node("wk-2", vrf_held=True)
    before = lab.attempts()
    assert lab.attempts(failed=True) == {"wk-2": 1 if handler == "v0.84" else 5}

    lab.delay_vrf("wk-2", 1)
    lab.release_vrf("wk-2")
    net.converges(amber())
    net.assert_routed()
    assert net.addresses() == addresses
    assert lab.attempts() == {**before, "wk-2": before["wk-2"] + 1}
    assert {name for _, _, name in written(net.writes)} == {kube.name_of(net.policy_of("wk-2"))}


@two_workers
@every_handler
def test_a_reboot_that_loses_the_race_leaves_a_failed_enactment_that_the_next_run_mends(lab, net, handler):
    net.changes(amber())
    lab.reboot("wk-1", vrf_first=False)
    assert list(lab.attempts(failed=True)) == ["wk-1"]
    net.converges(amber())
    assert done(lab).count("wk-1") == 2
    net.assert_routed()


@every_handler
def test_a_passing_failure_is_retried_and_its_error_kept(lab, net, handler):
    lab.fail("wk-2", CARRIER, once=True)
    result = net.converges(amber())
    net.assert_routed()
    retried = finding(result, "policy-retried")
    assert retried["nodes"] == ["wk-2"]
    assert "desire 'up', current 'down'" in retried["message"]
    assert lab.attempts() == {"wk-1": 1, "wk-2": 2 if handler == "v0.84" else 6, "wk-3": 1}


@pytest.mark.lab(handler="v0.84")
def test_a_rerun_does_not_take_an_equal_but_failed_policy_for_done(lab, net):
    lab.fail("wk-2", CARRIER, once=True)
    result = net.fails("policy-failed", amber(), naming=["wk-2"], retries=0, batch=[1])
    assert finding(result, "policy-failed")["nodes"] == ["wk-2"]
    assert lab.attempts() == {"wk-1": 1, "wk-2": 1}
    net.converges(amber())
    net.assert_routed()


@two_workers
@every_handler
def test_a_change_that_fails_stops_at_the_first_node_with_its_error(lab, net, handler):
    net.changes(amber())
    for node in net.workers:
        lab.fail(node, CARRIER)
    naming = ["wk-1", "desire 'up', current 'down'"]
    result = net.fails("policy-failed", amber(uplink(mtu=1400)), naming=naming, batch=None)
    assert finding(result, "policy-failed")["nodes"] == ["wk-1"]
    # The first try and the two retries of the default, each with the handler's own attempts.
    assert lab.attempts(failed=True) == {"wk-1": 3 if handler == "v0.84" else 15}
    assert set(policies_written(net)) == {kube.name_of(net.policy_of("wk-1"))}
    net.assert_routed()


@two_workers
@pytest.mark.lab(handler="v0.84")
def test_an_error_in_the_input_is_never_retried(lab, net):
    lab.fail("wk-1", "InvalidArgument: Invalid YAML string: interfaces: unknown field `mtu`")
    net.fails("policy-failed", amber(), naming=["wk-1", "unknown field"], retries=5, batch=None)
    assert lab.attempts() == {"wk-1": 1}


@pytest.mark.lab(handler="v0.85", timing=Timing(stale=1.5), workers=["wk-1", "wk-2"])
def test_a_stale_available_is_not_believed(lab, net):
    net.changes(amber())
    lab.fail("wk-1", CARRIER)
    net.fails("policy-failed", amber(uplink(mtu=1400)), naming=["wk-1"], retries=0, batch=None)
    assert len(policies_written(net)) == 1


@pytest.mark.lab(handler="v0.85", timing=Timing(stale=1.5), workers=["wk-1"])
def test_a_stale_failure_is_not_believed(lab, net):
    lab.fail("wk-1", CARRIER, once=True)
    net.changes(amber(), retries=1)
    assert net.policy_of("wk-1")["metadata"]["generation"] == 2


@pytest.mark.lab(timing=Timing(retry_pause=0.5), workers=["wk-1"])
def test_the_handlers_own_retries_are_waited_for(lab, net):
    lab.fail("wk-1", CARRIER)
    with net.meanwhile(lambda: lab.attempts(failed=True).get("wk-1", 0) >= 2, lambda: lab.mend("wk-1")):
        net.changes(amber(), retries=0)
    assert len(policies_written(net)) == 1


@two_workers
@every_handler
def test_a_leaked_slot_is_named_and_freed_by_a_retry(lab, net, handler):
    lab.leak_slot("wk-2")
    net.fails("rollout-slot-leaked", amber(), naming=["wk-2", "slot"], patience=SHORT, retries=0)
    result = net.converges(amber(), patience=SHORT)
    assert "slot" in finding(result, "policy-retried")["message"]
    # The waiting handler's next look is still due, and can apply the new policy a second time.
    assert lab.attempts() in ({"wk-1": 1, "wk-2": 1}, {"wk-1": 1, "wk-2": 2})
    net.assert_routed()
    assert net.policy_of("wk-2")["spec"].get("maxUnavailable", 1) == 1


def test_patience_runs_from_the_last_progress(lab, net):
    for node in WORKERS:
        lab.slow(node, SHORT / 2)
    net.changes(amber(), batch=[1], patience=SHORT)
    assert len(policies_written(net)) == 3
    assert lab.attempts() == dict.fromkeys(WORKERS, 1)


@pytest.mark.lab(workers=["wk-1"])
def test_an_edit_waits_for_a_rollout_that_is_under_way(lab, net):
    net.changes(amber())
    lab.slow("wk-1", 1.5)
    lab.label_node("wk-1", {"poked": "yes"})
    net.converges(amber(uplink(mtu=1400)))
    assert lab.interfaces("wk-1")["ens5.110"]["mtu"] == 1400


@pytest.mark.lab(workers=[f"wk-{number}" for number in range(1, 9)], handler="v0.84")
def test_batches_grow_like_serial_and_a_failed_one_is_the_last(lab, net):
    lab.fail("wk-4", CARRIER)
    net.fails("policy-failed", amber(), naming=["wk-4"], retries=0, batch=None)
    lab.settle()
    assert sorted(lab.attempts()) == ["wk-1", "wk-2", "wk-3", "wk-4", "wk-5"]
    order = [(node, state) for node, _, state in lab.handlers.history]
    assert order.index(("wk-1", "done")) < order.index(("wk-2", "new"))
    assert order.index(("wk-3", "done")) < order.index(("wk-4", "new"))
    assert net.names(kube.RA) == []


def test_a_dead_peer_fails_the_run_by_name(lab, net):
    lab.peer("192.0.2.1", dead=True)
    for _ in ("the first run", "a rerun with nothing to write"):
        result = net.fails("bgp-session-down", amber(), naming=["192.0.2.1", "amber", "Active"], patience=SHORT)
        assert finding(result, "bgp-session-down")["nodes"] == WORKERS
    assert net.writes == []
    assert findings(net.only_records(amber(), accept=["bgp-session-down"], patience=SHORT), "bgp-session-down")


@pytest.mark.lab(timing=Timing(session_poll=0.6))
def test_a_change_that_breaks_a_session_stops_at_the_first_node(lab, net):
    lab.peer("192.0.2.1", vlan=110)
    net.changes(amber())
    wrong = amber(uplink(vlan=999))
    net.fails("bgp-session-down", wrong, naming=["wk-1"], patience=SHORT, session_settle=2, batch=None)
    assert net.having("ens5.999") == ["wk-1"]
    net.assert_routed(["wk-2", "wk-3"])
    net.converges(amber())
    net.assert_routed()
    assert net.having("ens5.999") == []


@one_worker
def test_a_missing_dhcp_lease_fails_by_name(lab, net):
    lab.serve_dhcp("192.0.2.0/24", vlan=110)
    lab.withhold_dhcp("wk-1")
    net.fails("no-dhcp-lease", amber(uplink(ipv4={"dhcp": True})), naming=["wk-1", "ens5.110"], patience=SHORT)


@every_handler
def test_a_hand_edit_on_a_node_is_repaired(lab, net, handler):
    net.changes(amber())
    lab.edit("wk-3", {"interfaces": [{"name": "ens5.110", "state": "absent"}]})
    assert net.succeeds(amber(), check_mode=True)["changed"]
    net.converges(amber())
    net.assert_routed()
    assert lab.attempts() == {"wk-1": 1, "wk-2": 1, "wk-3": 2}
