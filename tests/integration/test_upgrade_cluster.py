"""Today's code on a cluster as the first release left it. See tests/upgrade/README.md."""

import json

import pytest
from scenario import findings, written

from golden.machines import furnish
from lab import kube
from upgrade.trees import stored

CLUSTER = stored("cluster")
VARIABLES = CLUSTER["variables"]
EVERYTHING = {name: value for options in VARIABLES.values() for name, value in options.items()}
KINDS = (kube.NAMESPACE, kube.LEASE, kube.CUDN, kube.VTEP, kube.NNCP, kube.FRR_CONFIG, kube.RA, kube.NAD)
NODES = ("cp-1", "wk-1", "wk-2")
# That release's routes name no table. Up to this nmstate they follow their VRF, and later they land in the main table.
FOLLOWS_THE_VRF = "2.2.38"
NEEDS_A_NUMBER, TAKES_A_NAME = "2.2.45", "2.2.55"
MAIN_TABLE = 254
STATIC_ROUTES = {
    ("wk-1", "172.20.0.0/16"): "amber",
    ("wk-2", "172.20.0.0/16"): "amber",
    ("wk-1", "10.122.0.1/32"): "teal",
}


def restore(lab):
    """Kind by kind and rank by rank, as the release wrote them, so that no handler loses a race."""
    furnish(lab)
    for kind in KINDS:
        ranks = {}
        for item in (item for item in CLUSTER["objects"] if item["kind"] == kind.kind):
            ranks.setdefault(kube.name_of(item)[:10] if kind == kube.NNCP else "", []).append(item)
        for items in ranks.values():
            for item in items:
                lab.client.apply(kind, item, manager="day2net")
            lab.settle()
    lab.client.patch(kube.NETWORK_OPERATOR, "cluster", CLUSTER["operator"])
    lab.settle()
    lab.poll("cp-1")  # it has no policy after the networks, so nothing else makes it report their VRFs
    lab.settle()


def run(lab, driver, module, **options):
    """The writes of a run that succeeds."""
    mark = lab.server.audit.mark()
    pace = {"batch": "100%"} if module == "network" else {}
    result = driver.run(module, **options, **pace, patience=60, session_settle=1)
    assert (result["failed"], result["ready"]) == (False, True), result["msg"]
    return written(lab.server.audit.writes_since(mark))


def assert_green_and_left_alone(lab, driver):
    attempts = lab.attempts()
    result = driver.network_info(**EVERYTHING)
    assert result["ready"], result["msg"]
    assert {module: run(lab, driver, module, **options) for module, options in VARIABLES.items()} == {
        module: [] for module in VARIABLES
    }
    assert lab.attempts() == attempts


def assert_addresses_kept(lab):
    records = [item["metadata"].get("annotations", {}) for item in CLUSTER["objects"]]
    expected = {
        (record["day2net.cluster/node"], interface): sorted(address.split("/")[0] for address in addresses)
        for record in records
        for interface, addresses in json.loads(record.get("day2net.cluster/addresses", "{}")).items()
        if record["day2net.cluster/node"] in NODES
    }
    # A first run would give wk-1 the first address of the pool.
    assert expected["wk-1", "bond1.110"] == ["192.0.2.12"]
    assert {key: sorted(address.split("/")[0] for address in lab.addresses(*key)) for key in expected} == expected


def tables(lab):
    return {
        (node, destination): [route["table-id"] for route in lab.routes(node) if route["destination"] == destination]
        for node, destination in STATIC_ROUTES
    }


def vrf_tables(lab):
    return {key: [lab.interfaces(key[0])[vrf]["vrf"]["route-table-id"]] for key, vrf in STATIC_ROUTES.items()}


def assert_removal_cleans_up(lab, driver, tenants):
    for module, options in reversed(VARIABLES.items()):
        underlay = {}
        if "evpn" in options:
            underlay = {"evpn": {**options["evpn"], "state": "absent"}}
        assert run(lab, driver, module, **{**options, **underlay}, state="absent")
    tenants.assert_bare()
    operator = lab.client.get(kube.NETWORK_OPERATOR, "cluster")
    assert "additionalNetworks" not in operator["spec"]
    assert "day2net.cluster/additional-networks" not in operator["metadata"].get("annotations", {})
    assert {route["next-hop-interface"] for node in NODES for route in lab.routes(node)} == {"br-ex"}


@pytest.mark.lab(workers=[], nmstate=FOLLOWS_THE_VRF)
def test_verify_is_green_apply_touches_no_node_and_remove_cleans_up(lab, driver, tenants):
    restore(lab)
    assert tables(lab) == vrf_tables(lab)
    assert_green_and_left_alone(lab, driver)
    assert_addresses_kept(lab)
    assert_removal_cleans_up(lab, driver, tenants)


@pytest.mark.parametrize(
    "nmstate", [pytest.param(v, marks=pytest.mark.lab(nmstate=v)) for v in (NEEDS_A_NUMBER, TAKES_A_NAME)]
)
@pytest.mark.lab(workers=[])
def test_routes_in_the_main_table_are_moved_and_nothing_else_is_touched(lab, driver, tenants, nmstate):
    restore(lab)
    assert tables(lab) == {key: [MAIN_TABLE] for key in STATIC_ROUTES}
    result = driver.network_info(**EVERYTHING)
    # One of teal's peers is reached by such a route.
    errors = {each["code"] for each in result["findings"] if each["severity"] == "error"}
    assert errors == {"route-not-in-vrf-table", "bgp-session-down", "object-differs"}
    assert {node for each in findings(result, "route-not-in-vrf-table") for node in each["nodes"]} == {"wk-1", "wk-2"}

    writes = run(lab, driver, "network", **VARIABLES["network"])
    mended = {name.rpartition("-")[0] for _, _, name in writes}
    policies = {f"day2net-70-{vrf}-{node}" for (node, _), vrf in STATIC_ROUTES.items()}
    assert mended == policies | {f"day2net-{vrf}-routes-{node}" for (node, _), vrf in STATIC_ROUTES.items()}
    assert tables(lab) == {key: [] for key in STATIC_ROUTES}
    held = {(node, route.destination): route.vrf for node in NODES for route in lab.frr.static_routes[node]}
    assert held == STATIC_ROUTES
    assert_addresses_kept(lab)
    assert_green_and_left_alone(lab, driver)
