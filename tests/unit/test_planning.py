import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.state import read_current
from ansible_collections.day2net.cluster.plugins.module_utils._objects.compare import same_spec, with_marker
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import POLICY, Resource
from ansible_collections.day2net.cluster.plugins.module_utils._objects.status import Enactment, Phase
from ansible_collections.day2net.cluster.plugins.module_utils._readiness import failures
from ansible_collections.day2net.cluster.plugins.module_utils._readiness.policies import policy_blockers
from ansible_collections.day2net.cluster.plugins.module_utils._schedule.sizes import split
from clusters import cluster_of, nic, removal_state

OFF = {"ipv4": {"enabled": False}}
VLAN = {"name": "ens5.110", "type": "vlan", "state": "up", "vlan": {"base-iface": "ens5", "id": 110}}
PORT = {
    "name": "ens5",
    "type": "ethernet",
    "state": "up",
    "controller": "amber",
    "ipv4": {"enabled": True, "dhcp": True},
}
ROUTE = {"destination": "10.0.0.0/8", "next-hop-interface": "ens5"}
NODE = read_current({"interfaces": [nic("ens5", mtu=9000)]})


@pytest.mark.parametrize(
    ("sizes", "lengths"),
    [
        ([1, "25%"], [1, 2, 2, 2, 2, 1]),
        ([3], [3, 3, 3, 1]),
        (["1%"], [1] * 10),
        ([0], [10]),
        (["100%"], [10]),
        ([], [10]),
    ],
)
def test_batches_read_like_serial(sizes, lengths):
    assert [len(batch) for batch in split(list("abcdefghij"), sizes)] == lengths


@pytest.mark.parametrize(
    ("before", "after", "removal"),
    [
        ({"interfaces": [VLAN]}, {}, {"interfaces": [{"name": "ens5.110", "type": "vlan", "state": "absent"}]}),
        ({"interfaces": [PORT]}, {}, {"interfaces": [{**PORT, "controller": "", **OFF}]}),
        ({"routes": {"config": [ROUTE]}}, {}, {"routes": {"config": [{**ROUTE, "state": "absent"}]}}),
        ({"interfaces": [{**VLAN, "mtu": 1400}]}, {"interfaces": [VLAN]}, {"interfaces": [{**VLAN, "mtu": 9000}]}),
    ],
)
def test_what_is_dropped_is_undone_and_a_killed_run_resumes(before, after, removal):
    assert removal_state(before, after, [], [NODE]) == removal
    assert removal_state(removal, after, [], [NODE]) == removal


def test_what_another_policy_takes_over_stays():
    assert removal_state({"interfaces": [VLAN]}, {}, [{"interfaces": [VLAN]}], [NODE]) is None


@pytest.mark.parametrize("interfaces", [[], [nic("ens5", controller="bond0"), {"name": "bond0", "type": "bond"}]])
def test_a_nic_that_is_gone_or_taken_is_not_released(interfaces):
    assert removal_state({"interfaces": [PORT]}, {}, [], [read_current({"interfaces": interfaces})]) is None


@pytest.mark.parametrize(("version", "on_top"), [((2, 2, 33), True), ((), True), ((2, 2, 12), False)])
@pytest.mark.parametrize("own_words", [{}, {"description": "ours"}])
def test_a_retry_changes_the_spec_and_leaves_no_difference(version, on_top, own_words):
    policy = Resource(POLICY, "p", {"desiredState": {"interfaces": [{**VLAN, **own_words}]}})
    first, second = with_marker(policy, 1, version), with_marker(policy, 2, version)
    assert policy.spec != first.spec != second.spec
    assert ("description" in first.spec["desiredState"]) == on_top
    assert same_spec(policy, second)


@pytest.mark.parametrize(
    ("message", "again"),
    [
        ("InvalidArgument: Interface ens5 desired controller amber not found", True),
        ("Bug: Connection activation timed out", True),
        ("InvalidArgument: unknown field `mtuu`", False),
        ("InvalidArgument: MTU 9999 is bigger than maximum", False),
        ("rolling back desired state configuration: failed runnig probes: failed running probe 'dns'", False),
    ],
)
def test_only_passing_errors_are_tried_again(message, again):
    assert failures.is_transient(message) == again


def test_a_node_that_still_waits_behind_a_failure_is_not_attempted_and_its_slot_has_not_leaked():
    policy = Resource(POLICY, "p", {"desiredState": {}}, generation=1, status={"unavailableNodeCountMap": {"1": 1}})
    cluster = cluster_of("wk-1", "wk-2")
    phases = {"wk-1": Phase.FAILED, "wk-2": Phase.PENDING}
    cluster.enactments["p"] = {node: Enactment("p", node, 1, phase, "busy", "", None) for node, phase in phases.items()}
    assert [gap.finding.code for gap in policy_blockers(policy, phases, cluster)] == [
        "policy-failed",
        "policy-not-attempted",
    ]
