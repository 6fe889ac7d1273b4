"""Nodes, other people and other runs change the cluster during a run. The seed picks the moment."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from faults import (
    STORAGE,
    WORKERS,
    Killed,
    Line,
    assert_clear_error,
    assert_settled,
    at_write,
    kill,
    routed,
    state_of,
    succeeds,
)
from scenario import SHORT
from tenants import example

from lab import kube

pytestmark = [pytest.mark.slow, pytest.mark.lab(workers=WORKERS)]
# Of the nine writes, these seeds pick one in each stage: host networks, uplinks, and the advertisement.
moments = pytest.mark.parametrize("moment", [random.Random(seed).randint(1, 9) for seed in (2, 13, 17)])


@moments
def test_a_node_is_deleted(lab, routed_state, moment):
    result = Line(lab, at_write(moment, lambda: lab.remove_node("wk-2"))).run(routed())
    assert result["ready"], result["msg"]
    assert state_of(lab)["wk-1"] == routed_state["wk-1"]
    assert "ready" not in [network["nodes"].get("wk-2", {}).get("state") for network in result["networks"]]

    lab.add_node("wk-2")
    succeeds(lab, routed())
    assert state_of(lab) == routed_state


@moments
def test_a_node_goes_not_ready(lab, routed_state, moment):
    result = Line(lab, at_write(moment, lambda: lab.set_ready("wk-1", False))).run(routed(), patience=SHORT + 2)
    assert_clear_error(result, "node-not-ready", "wk-1")

    lab.set_ready("wk-1", True)
    succeeds(lab, routed())
    assert state_of(lab) == routed_state


def test_a_change_stops_once_a_node_that_has_it_goes_not_ready(lab):
    class Late(Line):
        """wk-1 drops out just after it has reported success."""

        def send(self, method, url, headers, body):
            response = self.forward(method, url, headers, body)
            if url.endswith("nodenetworkstates/wk-1") and b"bond1.400" in response.body:
                lab.set_ready("wk-1", False)
            return response

    result = Late(lab).run({"host_networks": routed()["host_networks"]}, batch=[1], patience=SHORT + 2)
    assert_clear_error(result, "node-not-ready", "wk-1")
    assert "bond1" not in lab.interfaces("wk-2")


def without_record(state, policy):
    """Also returns the links that this policy's record has as there before it, which no removal takes off."""
    key = f"{kube.NNCP.kind} {policy}"
    labels, annotations, spec = state[key]
    others = dict(annotations)
    groups = json.loads(others.pop("day2net.cluster/original", '{"groups": []}'))["groups"]
    spared = {link["name"] for group in groups for link in group["state"].get("interfaces", []) if "state" in link}
    return {**state, key: (labels, others, spec)}, spared


@moments
def test_someone_deletes_a_policy(lab, routed_state, moment):
    deleted = []

    def delete():
        deleted.append(kube.name_of(lab.client.items(kube.NNCP)[-1]))
        lab.client.delete(kube.NNCP, deleted[0])

    result = Line(lab, at_write(moment, delete)).run(routed())
    if not result["ready"]:  # a policy that is still awaited is written again
        assert_clear_error(result, "object-differs", "wk-")
        succeeds(lab, routed())

    # The record went with the policy. The new one may spare more links than the old one did, and never fewer.
    state, spared = without_record(state_of(lab), deleted[0])
    undisturbed, spared_before = without_record(routed_state, deleted[0])
    assert state == undisturbed
    assert spared >= spared_before


def rivals():
    """Each owner has a node of its own on one VLAN, and so would take the pool's first address."""
    networks = {node: {"name": node, "node_selector": {kube.HOSTNAME: node}} for node in WORKERS}
    vlans = [{**STORAGE, "parent": "ens5"}]
    return [{"owner": node, "host_networks": [{**network, "vlans": vlans}]} for node, network in networks.items()]


def assert_addresses_differ(lab):
    assert sorted(lab.addresses(node, "ens5.400") for node in WORKERS) == [["10.40.0.10/24"], ["10.40.0.11/24"]]


@pytest.mark.parametrize("seed", range(3))
def test_two_runs_at_once_never_give_an_address_twice(lab, seed):
    def run(variables, delay):
        time.sleep(delay)
        return Line(lab).run(variables)

    with ThreadPoolExecutor() as pool:
        results = list(pool.map(run, rivals(), (0, random.Random(seed).uniform(0, 0.1) * seed)))
    assert [result["ready"] for result in results] == [True, True]
    assert_addresses_differ(lab)


def test_a_run_that_planned_before_another_wrote_plans_again(lab):
    class Overtaken(Line):
        def send(self, method, url, headers, body):
            if "dryRun" in url and "ens5.400" not in lab.interfaces("wk-2"):
                succeeds(lab, second)
            return self.forward(method, url, headers, body)

    first, second = rivals()
    assert Overtaken(lab).run(first)["ready"]
    assert_addresses_differ(lab)


def test_the_lease_of_a_killed_run_lapses_and_its_address_stays_its_own(lab):
    first, second = rivals()
    with pytest.raises(Killed):
        Line(lab, at_write(1, kill)).run(first, patience=15)

    assert "belongs to another run" in "\n".join(succeeds(lab, second)["progress"])
    succeeds(lab, first)
    assert_addresses_differ(lab)


def test_a_run_that_stalls_beyond_its_lease_writes_no_more(lab, routed_state):
    stalled = Line(lab, at_write(1, lambda: succeeds(lab, routed())))
    assert_clear_error(stalled.run(routed(vlan=111), patience=15), "run-in-progress")
    assert stalled.writes == 1
    assert state_of(lab) == routed_state


def test_empty_variables_prune_nothing_without_consent(lab):
    everything = example("all-networks.yml")
    succeeds(lab, everything)
    before = state_of(lab)

    for option in ("host_networks", "vrf_lite", "pod_vrfs", "evpn"):
        for empty in (None, "", " ", [], [None], "[]"):
            given = {**everything["evpn"], "networks": empty} if option == "evpn" else empty
            line = Line(lab)
            result = line.run({option: given}, prune=True)
            assert line.writes == 0, (option, empty)
            if empty == []:
                assert_clear_error(result, "prune-everything", option)
    assert state_of(lab) == before

    succeeds(lab, {"pod_vrfs": []}, prune=True, accept=["prune-everything"])
    assert before.keys() - state_of(lab).keys() == {"NetworkAttachmentDefinition signalling"}
    assert_settled(lab, {"evpn": everything["evpn"]})
