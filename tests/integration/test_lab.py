"""The lab must be as unkind as the real operators, or passing against it means nothing."""

import pytest
from scenario import one_worker

from lab import kube
from lab.admission import TIMESTAMP
from lab.handler_reports import FORCE_REFRESH
from lab.kube import ApiError, name_of, until
from lab.ovn import PRIMARY_LABEL
from lab.world import Timing

WORKERS = {"node-role.kubernetes.io/worker": ""}
ADDRESS = {"enabled": True, "address": [{"ip": "192.0.2.11", "prefix-length": 24}]}


def policy(lab, selector=None, **interface):
    spec = {
        "nodeSelector": selector or {kube.HOSTNAME: "wk-1"},
        "maxUnavailable": 1,
        "desiredState": {"interfaces": [{"name": "ens5", "type": "ethernet", "state": "up", **interface}]},
    }
    return lab.client.apply(kube.NNCP, kube.NNCP.new("uplink", spec=spec))


def true_conditions(obj):
    return {entry["type"]: entry.get("message") for entry in obj["status"]["conditions"] if entry["status"] == "True"}


def enactment(lab, node="wk-1"):
    lab.settle()
    return true_conditions(lab.client.get(kube.NNCE, f"{node}.uplink"))


def network(lab, cidr="10.10.0.0/16"):
    lab.add_namespace("apps")
    spec = {
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "apps"}},
        "network": {"topology": "Layer3", "layer3": {"role": "Primary", "subnets": [{"cidr": cidr, "hostSubnet": 24}]}},
    }
    lab.client.apply(kube.CUDN, kube.CUDN.new("amber", metadata={"labels": {"net": "amber"}}, spec=spec))
    lab.settle()


def peering(lab, selector, asn=64513):
    neighbor = {"address": "192.0.2.1", "asn": asn, "disableMP": True}
    routers = [{"asn": 64512, "vrf": "amber", "neighbors": [neighbor]}]
    spec = {"nodeSelector": {"matchLabels": selector}, "bgp": {"routers": routers}}
    lab.client.apply(kube.FRR_CONFIG, kube.FRR_CONFIG.new("amber", "openshift-frr-k8s", spec=spec))
    lab.settle()


@one_worker
@pytest.mark.parametrize(
    "attempts",
    [
        pytest.param(count, marks=pytest.mark.lab(handler=handler), id=handler)
        for handler, count in (("v0.84", 1), ("v0.85", 5), ("v0.86", 5))
    ],
)
def test_a_policy_that_beats_the_vrf_stays_failed_until_a_new_generation(lab, attempts):
    policy(lab, controller="amber")
    assert "desired controller amber not found" in enactment(lab)["Failing"]
    network(lab)
    policy(lab, controller="amber")
    assert "Failing" in enactment(lab)
    assert lab.attempts() == {"wk-1": attempts}
    policy(lab, controller="amber", description="again")
    assert "Available" in enactment(lab)
    assert lab.interfaces("wk-1")["amber"]["vrf"]["port"] == ["ens5", "ovn-k8s-mp1"]


@one_worker
@pytest.mark.lab(handler="v0.85", timing=Timing(stale=60))
def test_old_conditions_show_under_the_new_generation(lab):
    policy(lab)
    lab.settle()
    policy(lab, mtu=9000)
    assert "Available" in enactment(lab)
    assert lab.client.get(kube.NNCE, "wk-1.uplink")["status"]["policyGeneration"] == 2
    assert lab.interfaces("wk-1")["ens5"]["mtu"] == 1500


@one_worker
def test_every_write_is_stamped_and_edits_are_refused_during_a_rollout(lab):
    lab.slow("wk-1", 60)
    stamps = {policy(lab)["metadata"]["annotations"][TIMESTAMP] for _ in range(2)}
    assert len(stamps) == 2
    assert "Progressing" in enactment(lab)
    with pytest.raises(ApiError, match="policy uplink is still in progress"):
        policy(lab, mtu=9000)


def reported(lab, name):
    lab.settle()
    links = lab.client.get(kube.NNS, "wk-1")["status"]["currentState"]["interfaces"]
    return next((link for link in links if link["name"] == name), None)


@one_worker
def test_a_handler_reports_only_on_request_or_after_a_success_and_does_not_acknowledge(lab):
    def ask(value):
        lab.client.patch(kube.NNS, "wk-1", {"metadata": {"labels": {FORCE_REFRESH: value}}})
        asked = lab.client.get(kube.NNS, "wk-1")["metadata"]["resourceVersion"]
        lab.settle()
        return lab.client.get(kube.NNS, "wk-1")["metadata"]["resourceVersion"] != asked

    network(lab)
    assert reported(lab, "amber") is None
    ask("1")
    assert reported(lab, "amber")
    assert not ask("2")
    policy(lab, mtu=9000)
    assert reported(lab, "ens5")["mtu"] == 9000


@pytest.mark.lab(workers=["wk-1"], timing=Timing(node_state_poll=0.3))
def test_a_poll_shows_what_nobody_has_asked_for(lab):
    network(lab)
    until(lambda: reported(lab, "amber"), "the poll", timeout=10)


@one_worker
def test_a_handler_takes_its_policies_by_name_after_a_label_and_in_another_order_at_a_start(lab):
    def order_after(event):
        start = len(lab.handlers.history)
        event()
        lab.settle()
        return [name for _, name, state in lab.handlers.history[start:] if state == "done"]

    for name in "abcd":
        spec = {"nodeSelector": {kube.HOSTNAME: "wk-1"}, "desiredState": {"interfaces": []}}
        lab.client.apply(kube.NNCP, kube.NNCP.new(name, spec=spec))
    lab.settle()
    assert order_after(lambda: lab.label_node("wk-1", {"rack": "a"})) == list("abcd")
    at_start = order_after(lambda: lab.start_handler("wk-1"))
    assert at_start != sorted(at_start) == list("abcd")
    assert order_after(lambda: [lab.set_ready("wk-1", ready) for ready in (False, True)]) == []


@one_worker
def test_a_live_handler_applies_on_a_node_that_is_not_ready_and_finishes_when_it_is(lab):
    lab.set_ready("wk-1", False)
    policy(lab, mtu=9000)
    assert "Progressing" in enactment(lab)
    assert lab.interfaces("wk-1")["ens5"]["mtu"] == 9000
    lab.set_ready("wk-1", True)
    assert "Available" in enactment(lab)


@one_worker
@pytest.mark.parametrize(
    ("attempts", "state"),
    [
        pytest.param(count, state, marks=pytest.mark.lab(handler=handler), id=handler)
        for handler, count, state in (
            ("v0.84", 3, "failed"),
            ("v0.85", 5, "pending"),
            ("v0.86", 5, "failed"),
            ("main", 10, "failed"),
        )
    ],
)
def test_a_failed_policy_after_a_label_and_a_restart(lab, attempts, state):
    policy(lab, controller="amber")
    lab.settle()
    lab.label_node("wk-1", {"rack": "a"})
    lab.start_handler("wk-1")
    lab.settle()
    assert (lab.attempts(), lab.handlers.history[-1][2]) == ({"wk-1": attempts}, state)


def test_a_misspelt_key_fails_on_one_node_and_aborts_the_rest(lab):
    policy(lab, WORKERS, mut=9000)
    assert "unknown field `mut`" in enactment(lab)["Failing"]
    assert "Aborted" in enactment(lab, "wk-3")
    assert "Degraded" in true_conditions(lab.client.get(kube.NNCP, "uplink"))


def test_a_policy_is_available_without_its_unready_nodes_and_outlives_its_deletion(lab):
    lab.power_off("wk-3")
    policy(lab, WORKERS, mtu=9000)
    lab.settle()
    assert true_conditions(lab.client.get(kube.NNCP, "uplink")) == {"Available": "2/3 nodes successfully configured"}
    lab.client.delete(kube.NNCP, "uplink")
    lab.settle()
    assert lab.client.items(kube.NNCE) == []
    assert lab.interfaces("wk-1")["ens5"]["mtu"] == 9000


@one_worker
def test_a_network_is_immutable_and_held_by_its_pods(lab):
    network(lab)
    with pytest.raises(ApiError, match=r"immutable|cannot be|Invalid"):
        network(lab, "10.20.0.0/16")
    with pytest.raises(ApiError, match="cannot be added/removed"):
        lab.client.patch(kube.NAMESPACE, "apps", {"metadata": {"labels": {PRIMARY_LABEL: None}}})
    lab.add_pod("apps", "ledger")
    lab.client.delete(kube.CUDN, "amber")
    lab.settle()
    assert "apps/ledger" in lab.client.get(kube.CUDN, "amber")["status"]["conditions"][0]["message"]
    lab.remove_pod("apps", "ledger")
    assert lab.client.get(kube.CUDN, "amber") is None
    assert "amber" not in lab.interfaces("wk-1")


def test_tables_differ_between_nodes_and_boots(lab):
    network(lab)
    tables = [lab.interfaces(node)["amber"]["vrf"]["route-table-id"] for node in ("wk-1", "wk-2")]
    lab.reboot("wk-1")
    assert len({*tables, lab.interfaces("wk-1")["amber"]["vrf"]["route-table-id"]}) == 3


def test_an_advertisement_needs_every_node_and_its_copies_block_edits(lab):
    network(lab)
    peering(lab, WORKERS)
    selector = {"networkSelector": {"matchLabels": {"net": "amber"}}}
    spec = {
        "advertisements": ["PodNetwork"],
        "targetVRF": "auto",
        "nodeSelector": {},
        "frrConfigurationSelector": {},
        "networkSelectors": [
            {"networkSelectionType": "ClusterUserDefinedNetworks", "clusterUserDefinedNetworkSelector": selector}
        ],
    }
    lab.client.apply(kube.RA, kube.RA.new("amber", spec=spec))
    lab.settle()
    assert '"cp-1" don\'t match all selected networks' in lab.client.get(kube.RA, "amber")["status"]["status"]
    peering(lab, {})
    assert lab.client.get(kube.RA, "amber")["status"]["status"] == "Accepted"
    assert sum(name_of(config).startswith("ovnk-generated-") for config in lab.client.items(kube.FRR_CONFIG)) == 4
    with pytest.raises(ApiError, match="resource is invalid for node cp-1: multiple asns"):
        peering(lab, {}, asn=64514)


@one_worker
def test_a_session_needs_an_address_in_the_vrf_and_the_right_vlan(lab):
    def sessions():
        lab.settle()
        return [session["status"]["bgpStatus"] for session in lab.client.items(kube.BGP_SESSION)]

    network(lab)
    peering(lab, {kube.HOSTNAME: "wk-1"})
    policy(lab, ipv4=ADDRESS)
    assert sessions() == ["Active"]
    policy(lab, ipv4=ADDRESS, controller="amber")
    assert sessions() == ["Established"]
    lab.peer("192.0.2.1", vlan=110)
    assert sessions() == ["Active"]


@one_worker
def test_a_crash_in_a_stand_in_is_reported(lab):
    lab.loop.later(0, lambda: 1 / 0)
    until(lambda: lab.loop.crashes, "the crash")
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        lab.check()


@pytest.mark.lab(workers=[])
def test_a_policy_that_nmstate_cannot_parse_fails_the_test_that_wrote_it(lab, monkeypatch, tmp_path):
    program = tmp_path / "nmstatectl"
    program.write_text('#!/bin/sh\necho nmstatectl 2.2.62\necho "not valid" >&2\nexit 1\n')
    program.chmod(0o755)
    monkeypatch.setenv("LAB_NMSTATECTL", str(program))
    lab.client.apply(kube.NNCP, kube.NNCP.new("jumbo", spec={"desiredState": {"interfaces": []}}))
    with pytest.raises(AssertionError, match="nmstate cannot parse a state that the lab accepts: not valid"):
        lab.settle()
