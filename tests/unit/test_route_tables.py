import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._checks.policies import check_policies
from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import MODULES
from ansible_collections.day2net.cluster.plugins.module_utils._commands.rendering import render
from ansible_collections.day2net.cluster.plugins.module_utils._networks.single_objects import NNCPS
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.restore import earlier_state
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.state import read_desired
from ansible_collections.day2net.cluster.plugins.module_utils._objects.network import Network
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import POLICY, Resource
from ansible_collections.day2net.cluster.plugins.module_utils._objects.route_tables import plain_routes
from ansible_collections.day2net.cluster.plugins.module_utils._plan.planner import make_plan
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options
from clusters import cluster_of, nic

HOP = {"destination": "203.0.113.0/24", "next-hop-address": "192.0.2.1", "next-hop-interface": "ens5.110"}
SWEEP = {**HOP, "state": "absent"}
MISPLACED, STALE = "route-not-in-vrf-table", "route-table-may-go-stale"
NAMINGS = [
    ("2.2.38", {}),
    ("2.2.39", {"table-id": 1011}),
    ("2.2.54", {"table-id": 1011}),
    ("2.2.55", {"vrf-name": "amber"}),
    ("3.0.0", {"vrf-name": "amber"}),
    ("", {}),
]


def cluster_on(version, *interfaces, routes=()):
    vrfs = [
        {"name": "amber", "type": "vrf", "vrf": {"route-table-id": 1011, "port": ["ovn-k8s-mp1"]}},
        {"name": "own", "type": "vrf", "vrf": {"route-table-id": 100}},
    ]
    state = {"interfaces": [nic("ens5"), *vrfs, *interfaces], "routes": {"config": list(routes)}}
    cluster = cluster_of("wk-1")
    cluster.nodes["wk-1"].take_state({"status": {"currentState": state, "handlerNmstateVersion": version}})
    return cluster


@pytest.mark.parametrize(("version", "keys"), NAMINGS)
def test_the_earlier_state_puts_a_route_back_into_its_vrf(version, keys):
    cluster = cluster_on(version, nic("ens5.110", controller="amber"), routes=[{**HOP, "table-id": 1011}])
    state = earlier_state([read_desired({"routes": {"config": [SWEEP]}})], cluster.nodes["wk-1"].state)
    assert state["routes"]["config"] == [{**HOP, **keys}]


@pytest.mark.parametrize("keys", [{"table-id": 254}, {"table-id": 100}, {"vrf-name": "teal"}])
def test_another_table_than_the_vrfs_is_not_overlooked(keys):
    assert plain_routes([{**HOP, **keys}], {"ens5.110": "amber"}) == [{**HOP, **keys}]


@pytest.mark.parametrize(
    ("version", "vrf", "keys", "code", "fix"),
    [
        ("2.2.38", "amber", {}, None, ""),
        ("2.2.38", "amber", {"table-id": 1011}, MISPLACED, "neither"),
        ("2.2.38", "amber", {"vrf-name": "amber"}, MISPLACED, "neither"),
        ("2.2.39", "amber", {}, MISPLACED, "table-id: 1011"),
        ("2.2.39", "amber", {"table-id": 1006}, MISPLACED, "table-id: 1011"),
        ("2.2.39", "amber", {"table-id": 1011}, STALE, ""),
        ("2.2.54", "amber", {"vrf-name": "amber"}, MISPLACED, "table-id: 1011"),
        ("2.2.55", "amber", {}, MISPLACED, "vrf-name: amber"),
        ("2.2.55", "amber", {"table-id": 254}, MISPLACED, "vrf-name: amber"),
        ("2.2.55", "amber", {"table-id": 1011}, MISPLACED, "vrf-name: amber"),
        ("2.2.55", "amber", {"vrf-name": "own"}, MISPLACED, "vrf-name: amber"),
        ("2.2.55", "amber", {"vrf-name": "amber"}, STALE, ""),
        ("2.2.39", "own", {}, MISPLACED, "table-id: 100"),
        ("2.2.39", "own", {"table-id": 100}, None, ""),
        ("2.2.55", "own", {"table-id": 100}, None, ""),
        ("2.2.55", "own", {"vrf-name": "own"}, None, ""),
    ],
)
def test_a_given_route_must_name_its_table_as_the_nodes_nmstate_needs(version, vrf, keys, code, fix):
    cluster = cluster_on(version)
    route = {**HOP, "next-hop-interface": "ens5", **keys}
    state = {"interfaces": [nic("ens5", controller=vrf)], "routes": {"config": [route]}}
    policy = Resource(POLICY, "p", {"desiredState": state})
    networks = [Network(NNCPS.label, "p", "default", resources=[policy], handling=NNCPS.handling)]
    found = list(check_policies(make_plan(networks, cluster, adopt=False), cluster))
    assert [each.code for each in found] == ([code] if code else [])
    assert all(fix in each.fix for each in found)


@pytest.mark.parametrize("keys", [{"table-id": 1011}, {"vrf-name": "amber"}])
def test_a_given_route_with_no_interface_is_refused_in_a_tenants_table_too(keys):
    cluster = cluster_on("2.2.55")
    route = {"destination": "203.0.113.0/24", "route-type": "blackhole", **keys}
    policy = Resource(POLICY, "p", {"desiredState": {"routes": {"config": [route]}}})
    networks = [Network(NNCPS.label, "p", "default", resources=[policy], handling=NNCPS.handling)]
    assert STALE in [each.code for each in check_policies(make_plan(networks, cluster, adopt=False), cluster)]


def rendered(keys, earlier=(), **more):
    state = {"interfaces": [nic("ens5.110", controller="amber")], "routes": {"config": [{**HOP, **keys}]}}
    given = {"nncps": [{"name": "p", "spec": {"desiredState": state}}], "nodes": {"wk-1": {}}, "output_dir": "out"}
    files, _found = render(read_options({**given, **more}, MODULES["render"]), earlier)
    return [manifest for manifests in files.values() for manifest in manifests]


@pytest.mark.parametrize(
    ("keys", "version", "code"),
    [
        ({}, None, MISPLACED),
        ({}, "2.2.39", MISPLACED),
        ({"table-id": 1011}, "2.2.45", STALE),
        ({"vrf-name": "amber"}, "2.2.55", STALE),
        ({"table-id": 100}, "new", "invalid-value"),
    ],
)
def test_a_render_refuses_a_given_route_that_would_not_stay_in_its_vrf(keys, version, code):
    with pytest.raises(RunError) as refusal:
        rendered(keys, nmstate_version=version)
    assert [each.code for each in refusal.value.findings] == [code]


def test_a_render_allows_a_given_route_that_holds_or_was_rendered_before():
    assert rendered({}, nmstate_version="2.2.38")
    assert rendered({"table-id": 100})
    accepted = rendered({"vrf-name": "amber"}, accept=[STALE])
    assert rendered({"vrf-name": "amber"}, earlier=accepted) == accepted
