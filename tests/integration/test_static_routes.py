"""A tenant's static routes: FRR holds them, and those that an earlier release put into policies move there."""

import pytest
from hosts import nm_address, nm_nic, nm_route, policy
from scenario import QUICK, amber, finding, findings, one_worker, teal, two_workers, uplink

from lab import kube

ROUTE = {"to": "203.0.113.0/24", "via": "192.0.2.1"}
ROUTED = amber(uplink(routes=[ROUTE]))
BEYOND_THE_LINK = {"address": "203.0.113.1", "asn": 64513, "multihop": True}
HELD = [("amber", "203.0.113.0/24", "192.0.2.1", "ens5.110", 1)]
STALE, NOT_MOVED = "route-table-may-go-stale", "static-routes-not-moved"


def on(*versions):
    return pytest.mark.parametrize("version", [pytest.param(v, marks=pytest.mark.lab(nmstate=v)) for v in versions])


def held(lab, node="wk-1"):
    return lab.frr.static_routes[node]


def tables(lab):
    """Those in which NetworkManager has put the route."""
    return [route["table-id"] for route in lab.routes("wk-1") if route["destination"] == ROUTE["to"]]


def table(lab, vrf="amber"):
    return lab.interfaces("wk-1")[vrf]["vrf"]["route-table-id"]


def swap_tables(lab, **options):
    lab.reboot("wk-1", tables={"amber": table(lab, "teal"), "teal": table(lab)}, **options)


def configurations(lab):
    return [item for item in lab.client.items(kube.FRR_CONFIG) if "bgp" not in item["spec"]]


def as_release_1_left_it(lab, keys):
    """The route is in the policy, and not in FRR."""
    hop = nm_route(ROUTE["to"], ROUTE["via"], "ens5.110")
    routes = [{**hop, "state": "absent"}, {**hop, **keys}]
    (stored,) = [item for item in lab.client.items(kube.NNCP) if "amber" in kube.name_of(item)]
    stored["spec"]["desiredState"]["routes"] = {"config": routes}
    metadata = {key: stored["metadata"][key] for key in ("labels", "annotations")}
    lab.client.apply(
        kube.NNCP, kube.NNCP.new(kube.name_of(stored), "", metadata, spec=stored["spec"]), manager="day2net"
    )
    for item in configurations(lab):
        lab.client.delete(kube.FRR_CONFIG, kube.name_of(item), kube.namespace_of(item))
    lab.settle()
    assert (tables(lab), held(lab)) == ([table(lab)], [])


@one_worker
@on("2.2.38", "2.2.54", "2.2.55")
def test_no_table_is_saved_so_a_reboot_misplaces_nothing(lab, net, driver, version):
    tenants = amber(uplink(routes=[{**ROUTE, "metric": 150}])), teal()
    net.converges(*tenants)
    swap_tables(lab)
    assert (held(lab), tables(lab)) == (HELD, [])
    net.leaves_alone(*tenants)
    exported = driver.run("export")
    assert exported["variables"]["vrf_lite"][0]["uplinks"][0]["routes"] == [{**ROUTE, "metric": 150}]
    assert exported["findings"] == []

    attempts = lab.attempts()
    net.converges(amber(), teal())
    assert (held(lab), configurations(lab), lab.attempts()) == ([], [], attempts)


@one_worker
def test_a_route_that_frr_does_not_run_is_no_success(lab, net, driver):
    net.changes(ROUTED)
    edited = amber(uplink(routes=[{**ROUTE, "to": "198.18.0.0/24"}]))
    lab.frr.fail_reloads("wk-1", "line 9: unknown command")
    net.fails("frr-config-failed", edited, patience=5)
    lab.frr.fail_reloads("wk-1", "")
    net.succeeds(edited)

    # As if staticd had died: the reload succeeds, and the route is not there.
    lab.settle()
    status = lab.client.get(kube.FRR_STATE, "wk-1")["status"]
    without = status["runningConfig"].replace(" ip route 198.18.0.0/24 192.0.2.1 ens5.110 onlink\n", "")
    lab.client.set_status(kube.FRR_STATE, "wk-1", {**status, "runningConfig": without})
    for variables in ({"vrf_lite": [edited]}, {}):
        assert finding(driver.network_info(**variables), "static-route-differs")["nodes"] == ["wk-1"]
    net.fails("static-route-differs", edited, patience=2)


@two_workers
def test_each_node_keeps_the_route_to_its_peer_until_its_own_uplink_changes(lab, net):
    def tenant(vlan):
        return amber(uplink(vlan=vlan, peers=[BEYOND_THE_LINK], routes=[ROUTE]))

    def links():
        return [[route.interface for route in held(lab, node)] for node in ("wk-1", "wk-2")]

    net.converges(tenant(110))
    net.succeeds(tenant(111), limit="wk-1")
    assert links() == [["ens5.111"], ["ens5.110"]]
    net.converges(tenant(111))
    assert links() == [["ens5.111"], ["ens5.111"]]
    net.succeeds(tenant(111), state="absent")
    assert (links(), configurations(lab)) == ([[], []], [])


@two_workers
def test_a_deleted_nodes_routes_stay_and_go_with_its_policy(lab, net):
    net.changes(ROUTED)
    lab.remove_node("wk-2")
    lab.settle()
    net.leaves_alone(ROUTED)
    net.converges(ROUTED, forget="all")
    assert len(configurations(lab)) == 1


@one_worker
@on("2.2.54", "2.2.55")
def test_stored_routes_stay_in_the_policy_until_they_are_asked_to_move(lab, net, version):
    tenant = amber(uplink(peers=[BEYOND_THE_LINK], routes=[ROUTE]))
    net.changes(tenant)
    as_release_1_left_it(lab, {"table-id": table(lab)} if version == "2.2.54" else {"vrf-name": "amber"})
    assert finding(net.leaves_alone(tenant), NOT_MOVED)["nodes"] == ["wk-1"]
    net.converges(tenant, layout="per_node")
    assert (held(lab), tables(lab)) == ([], [table(lab)])

    net.changes(tenant, layout="per_node", move_routes=True)
    assert (held(lab), tables(lab)) == (HELD, [])
    assert not findings(net.leaves_alone(tenant, layout="per_node"), NOT_MOVED)


@one_worker
@on("2.2.54")
def test_heal_moves_a_stored_route_that_a_reboot_gave_to_another_tenant(lab, net, driver, version):
    net.changes(ROUTED, teal())
    as_release_1_left_it(lab, {"table-id": table(lab)})
    swap_tables(lab)
    assert tables(lab) == [table(lab, "teal")]
    assert finding(driver.network_info(vrf_lite=[ROUTED, teal()]), "route-not-in-vrf-table")["nodes"] == ["wk-1"]
    healed = driver.network(mode="heal", **QUICK)
    assert healed["ready"], healed["msg"]
    assert (held(lab), tables(lab)) == (HELD, [])
    net.leaves_alone(ROUTED, teal())


@one_worker
def test_a_reverted_move_puts_the_route_back_into_the_vrfs_table(lab, net):
    net.changes(ROUTED)
    as_release_1_left_it(lab, {"vrf-name": "amber"})
    failing = {"after_batch": "check.yml", "run_tasks": lambda hook, batch: None if batch["reverting"] else "Ping"}
    assert findings(net.run(ROUTED, move_routes=True, on_failure="revert", **failing), "run-reverted")
    assert (held(lab), tables(lab)) == ([], [table(lab)])


@one_worker
def test_an_adopted_route_leaves_networkmanager_for_frr(lab, net):
    net.changes(ROUTED)
    as_release_1_left_it(lab, {"vrf-name": "amber"})
    ours = net.policy_of("wk-1")
    lab.client.delete(kube.NNCP, kube.name_of(ours))
    lab.client.apply(kube.NNCP, kube.NNCP.new("by-hand", spec=ours["spec"]))
    lab.settle()
    net.changes(ROUTED, adopt=True)
    assert (held(lab), tables(lab)) == (HELD, [])
    assert [kube.name_of(item) for item in lab.client.items(kube.NNCP)] == [kube.name_of(ours)]


@one_worker
def test_a_route_of_a_single_policy_leaves_the_last_boots_table(lab, net, nncp):
    def routed(**keys):
        port = nm_nic("ens6", controller="amber", ipv4=nm_address("198.51.100.11", 26))
        return policy(
            "amber-wk-1", port, routes={"config": [{**nm_route(ROUTE["to"], "198.51.100.1", "ens6"), **keys}]}
        )

    net.changes(amber())
    nncp.refuses("route-not-in-vrf-table", routed(), naming=["main table", "vrf-name: amber"])
    right = routed(**{"vrf-name": "amber"})
    nncp.refuses(STALE, right, naming=["VRF amber", "day2net_vrf_lite"])
    nncp.changes(right, accept=[STALE])
    lab.reboot("wk-1")
    assert len(tables(lab)) == 2
    assert not nncp.run(right, check_mode=True)["ready"]
    nncp.converges(right)
    assert tables(lab) == [table(lab)]
    assert lab.client.get(kube.NNCP, "amber-wk-1")["spec"]["desiredState"] == right["spec"]["desiredState"]
