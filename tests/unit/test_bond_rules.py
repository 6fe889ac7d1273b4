"""Whether the cluster can spare a node, and what is paused meanwhile."""

import json

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding import (
    cluster_checks,
    control_plane,
    health_checks,
)
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.member import Member
from ansible_collections.day2net.cluster.plugins.module_utils._objects import resources as kinds
from ansible_collections.day2net.cluster.plugins.module_utils._objects.nodes import Node
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import Resource

ROLES = {"c": "control-plane", "m": "master", "a": "arbiter", "w": "worker"}
QUORUM = ["etcd-quorum-at-risk"]


def cluster(letters):
    """A letter for each node's role, in capitals if it is down. The first is the one to convert."""
    return [
        Member(Node(f"node-{number}", {f"node-role.kubernetes.io/{ROLES[letter.lower()]}": ""}, letter.islower()))
        for number, letter in enumerate(letters)
    ]


def codes(findings):
    return [finding.code for finding in findings]


def conditions(**states):
    return {"conditions": [{"type": name, "status": str(state)} for name, state in states.items()]}


@pytest.mark.parametrize(
    ("letters", "topology", "refused", "is_drained"),
    [
        ("c", "SingleReplica", [], False),
        ("cww", "SingleReplica", [], False),
        ("cww", "", [], False),
        ("wc", "SingleReplica", [], True),
        ("w", "External", [], False),
        ("ww", "External", [], True),
        ("cmc", "HighlyAvailable", [], True),
        ("ccC", "HighlyAvailable", QUORUM, True),
        ("ccccC", "HighlyAvailable", [], True),
        ("wccC", "HighlyAvailable", [], True),
        ("cca", "HighlyAvailableArbiter", [], True),
        ("acc", "HighlyAvailableArbiter", [], True),
        ("ccA", "HighlyAvailableArbiter", QUORUM, True),
        ("acC", "HighlyAvailableArbiter", QUORUM, True),
        ("cc", "DualReplica", ["two-node-cluster"], True),
        ("cc", "", QUORUM, True),
    ],
)
def test_each_topology(letters, topology, refused, is_drained):
    members = cluster(letters)
    assert codes(control_plane.check_quorum(members[0], members, topology)) == refused
    assert control_plane.needs_drain(members[0], members) == is_drained


@pytest.mark.parametrize(
    ("states", "refused"),
    [
        ({"EtcdMembersAvailable": True, "EtcdMembersDegraded": False, "EtcdMembersProgressing": False}, []),
        ({"EtcdMembersAvailable": False}, QUORUM),
        ({"EtcdMembersDegraded": True}, QUORUM),
        ({"EtcdMembersDegraded": "Unknown"}, QUORUM),
        ({"EtcdMembersProgressing": True}, QUORUM),
    ],
)
def test_etcd_has_settled_when_its_three_conditions_say_so(states, refused):
    etcd = Resource(kinds.ETCD, "cluster", status=conditions(**states))
    assert codes(control_plane.check_settled(cluster("c")[0], [etcd], [])) == refused


@pytest.mark.parametrize(
    ("namespace", "healthy", "is_cordoned", "refused"),
    [
        ("openshift-etcd", 3, False, []),
        ("openshift-etcd", 2, False, QUORUM),
        ("openshift-kube-scheduler", 2, False, QUORUM),
        ("openshift-etcd", 2, True, []),
        ("openshift-etcd", 1, True, QUORUM),
        ("shop", 1, False, []),
    ],
)
def test_a_guard_budget_must_spare_the_node(namespace, healthy, is_cordoned, refused):
    status = {"desiredHealthy": 2, "currentHealthy": healthy, "disruptionsAllowed": max(0, healthy - 2)}
    budget = Resource(kinds.DISRUPTION_BUDGET, "some-guard-pdb", namespace=namespace, status=status)
    member = Member(Node("cp-1", is_cordoned=is_cordoned))
    assert codes(control_plane.check_settled(member, [], [budget])) == refused


@pytest.mark.parametrize(
    ("states", "updated", "is_refused"),
    [
        ({"Updating": True}, 3, False),  # a cordon
        ({"Updating": True}, 2, True),
        ({"Updating": False}, 2, False),  # paused
        ({"Updating": True, "Degraded": True}, 3, True),
    ],
)
def test_a_pool_is_refused_only_for_a_real_rollout(states, updated, is_refused):
    status = {**conditions(**states), "machineCount": 3, "updatedMachineCount": updated}
    pool = Resource(kinds.MACHINE_CONFIG_POOL, "worker", status=status)
    assert ("machine-config-updating" in codes(cluster_checks.check_health("wk-1", [], [pool]))) == is_refused


@pytest.mark.parametrize(
    ("config", "is_refused"),
    [
        ({"type": "macvlan", "master": "eno2"}, True),
        ({"plugins": [{"type": "ipvlan", "master": "eno2"}, {"type": "vrf"}]}, True),
        ({"type": "host-device", "device": "eno2"}, True),
        ({"type": "macvlan", "master": "eno3"}, False),
        ({"type": "macvlan", "master": "bond0"}, False),
        ({"type": "macvlan"}, False),
        ({"type": "macvlan", "master": "eno2", "linkInContainer": True}, False),
        (None, False),
    ],
)
def test_an_attachment_on_a_new_port_is_refused_by_name(config, is_refused):
    definition = Resource(kinds.ATTACHMENT, "storage", {"config": json.dumps(config)}, "shop")
    found = cluster_checks.check_attachments(Node("wk-1"), [definition], "bond0", ["eno1", "eno2"])
    refusal = ("attachment-master-taken", "No pod can start on shop/storage where eno2 is a port of bond0")
    assert [(finding.code, finding.message) for finding in found] == ([refusal] if is_refused else [])


NODE_CHECK, MACHINE_CHECK = kinds.NODE_HEALTH_CHECK, kinds.MACHINE_HEALTH_CHECK
ON_NODE, ON_MACHINE = {"on": "node"}, {"on": "machine"}


@pytest.mark.parametrize(
    ("kind", "selector", "condition", "machine", "labels", "is_covered"),
    [
        (NODE_CHECK, ON_NODE, "Ready=False", "", None, True),
        (NODE_CHECK, {}, "DiskPressure=Unknown", "", None, True),
        (NODE_CHECK, {}, "DiskPressure=True", "", None, False),
        (NODE_CHECK, ON_MACHINE, "Ready=Unknown", "api/m", ON_MACHINE, False),
        (MACHINE_CHECK, ON_MACHINE, "Ready=Unknown", "api/m", ON_MACHINE, True),
        (MACHINE_CHECK, ON_NODE, "Ready=Unknown", "api/m", ON_MACHINE, False),
        (MACHINE_CHECK, ON_MACHINE, "Ready=Unknown", "api/m", None, True),
        (MACHINE_CHECK, {}, "Ready=Unknown", "", None, False),
        (MACHINE_CHECK, {}, "Ready=Unknown", "other/m", ON_MACHINE, False),
        (MACHINE_CHECK, {}, "Terminating=True", "api/m", ON_MACHINE, False),
    ],
)
def test_which_checks_cover_a_node(kind, selector, condition, machine, labels, is_covered):
    watched = dict(zip(("type", "status"), condition.split("=")))
    check = Resource(kind, "check", {"selector": {"matchLabels": selector}, "unhealthyConditions": [watched]}, "api")
    member = Member(Node("wk-1", ON_NODE), annotations={"machine.openshift.io/machine": machine})
    assert health_checks.covers(check, member, labels) == is_covered


OURS, SIBLING = "day2net.cluster/paused-for/wk-1", "day2net.cluster/paused-for/wk-10"
PAUSED = "cluster.x-k8s.io/paused"


def paused_by(kind, value):
    if kind == NODE_CHECK:
        return Resource(kind, "check", {"pauseRequests": value}, version="7")
    return Resource(kind, "check", annotations={} if value is None else {PAUSED: value}, version="7")


def writing(kind, value):
    if kind == NODE_CHECK:
        return {"metadata": {"resourceVersion": "7"}, "spec": {"pauseRequests": value}}
    return {"metadata": {"resourceVersion": "7", "annotations": {PAUSED: value}}}


@pytest.mark.parametrize(
    ("kind", "before", "during"),
    [
        (NODE_CHECK, None, [OURS]),
        (NODE_CHECK, ["upgrade", SIBLING], ["upgrade", SIBLING, OURS]),
        (MACHINE_CHECK, None, OURS),
        (MACHINE_CHECK, SIBLING, f"{SIBLING},{OURS}"),
    ],
)
def test_exactly_our_pause_is_undone(kind, before, during):
    assert health_checks.pausing(paused_by(kind, before), "wk-1") == writing(kind, during)
    assert health_checks.pausing(paused_by(kind, during), "wk-1") is None
    assert health_checks.resuming(paused_by(kind, during), "wk-1") == writing(kind, before)
    assert health_checks.resuming(paused_by(kind, before), "wk-1") is None


@pytest.mark.parametrize("value", ["", "true"])
def test_anothers_annotation_is_left_alone(value):
    check = paused_by(MACHINE_CHECK, value)
    assert (health_checks.pausing(check, "wk-1"), health_checks.resuming(check, "wk-1")) == (None, None)
