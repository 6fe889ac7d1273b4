"""Handlers that work through the policies of other nodes, as the real ones do."""

import time

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._schedule import handler_costs
from faults import Line
from hosts import network, vlan
from scenario import amber, teal, uplink

from lab import kube
from lab.bystanders import Bystanders

OWN_REQUESTS = 30  # of the handler that applies a policy, which the lab does not make in full


@pytest.fixture(autouse=True)
def no_conflicts(monkeypatch):
    """The stand-ins take turns. tests/unit/test_handler_load.py holds the rest against real handlers' figures."""
    for name in ("_MOST_AT_A_MEETING", "_TO_AWAIT_A_TURN"):
        monkeypatch.setattr(handler_costs, name, 0)


def vlans(*tags, mtu=1500):
    return [network(f"net-{tag}", vlans=[vlan(name=None, parent="ens5", id=tag, mtu=mtu)]) for tag in tags]


def test_the_estimate_against_the_audit_log(lab, hosts):
    audit = lab.server.audit
    with Bystanders(lab) as bystanders:
        mark = audit.mark()
        load = hosts.changes(*vlans(7, 8))["handler_load"]
        lab.settle()
        assert (load["handlers"], load["policies"]) == (4, 6)
        estimate = load["run_requests"] - 6 * OWN_REQUESTS
        # One request in six is left out while a policy is Progressing.
        assert estimate * 5 / 6 <= len(audit.since(mark, "handler")) <= estimate

        mark = audit.mark()
        for node in lab.world.sims:
            bystanders.restart(node)
        lab.settle()
        assert len(audit.since(mark, "handler")) == load["upgrade_requests"] - 6 * OWN_REQUESTS


def test_the_estimate_for_bundles(lab, hosts):
    with Bystanders(lab):
        mark = lab.server.audit.mark()
        load = hosts.changes(*vlans(7, 8), layout="per_node")["handler_load"]
        lab.settle()
        estimate = load["run_requests"] - 3 * OWN_REQUESTS
        assert load["policies"] == 3
        assert estimate * 5 / 6 <= len(lab.server.audit.since(mark, "handler")) <= estimate


def test_the_estimate_for_shared_uplinks(lab):
    """Each worker passes over both policies when they are made, and applies both when it gets their labels."""
    lab.grant_labels()
    peers = [{"unnumbered": True, "asn": 64513}]
    tenants = [make(uplink(shared=True, vlan=tag, ipv4=None, peers=peers)) for make, tag in ((amber, 110), (teal, 111))]
    with Bystanders(lab):
        mark = lab.server.audit.mark()
        # Handlers that lag behind the writes find the label already, and so have less to pass over.
        in_step = Line(lab, after_write=lambda count: lab.settle(horizon=0))
        load = in_step.run({"vrf_lite": tenants})["handler_load"]
        lab.settle()
        assert sum(lab.attempts().values()) == 6
        estimate = load["run_requests"] - 6 * OWN_REQUESTS
        assert estimate * 5 / 6 <= len(lab.server.audit.since(mark, "handler")) <= estimate


@pytest.mark.lab(workers=["wk-1"])
def test_a_status_that_other_handlers_keep_blank_is_no_leaked_slot(lab, hosts):
    """For longer than a leaked slot is given, which is a third of the patience."""
    hosts.changes(*vlans(7))
    uid = hosts.policy_of("wk-1")["metadata"]["uid"]
    with Bystanders(lab, seconds=0.3) as bystanders:
        for _ in range(25):
            bystanders.restart("cp-1")
        time.sleep(0.2)
        hosts.changes(*vlans(7, mtu=1400), patience=15)
    assert hosts.policy_of("wk-1")["metadata"]["uid"] == uid


@pytest.mark.lab(workers=["wk-1"])
def test_a_status_that_stays_blank_is_got_past(lab, hosts):
    """The handler that blanked it has died."""
    hosts.changes(*vlans(7))
    lab.settle()
    policy = hosts.policy_of("wk-1")
    lab.client.set_status(kube.NNCP, kube.name_of(policy), lab.handlers.statuses.blank_status_of(policy))
    hosts.changes(*vlans(7, mtu=1400), patience=6)
    assert hosts.policy_of("wk-1")["metadata"]["uid"] != policy["metadata"]["uid"]
