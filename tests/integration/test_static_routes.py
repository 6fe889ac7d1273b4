"""A tenant's static routes and its VRF's table, on each nmstate that treats them differently."""

import pytest
from hosts import nm_address, nm_nic, nm_route, policy
from scenario import amber, finding, findings, one_worker, teal, uplink

from lab import kube

ROUTE = {"to": "203.0.113.0/24", "via": "192.0.2.1"}
ROUTED = amber(uplink(routes=[ROUTE]))
STALE = "route-table-may-go-stale"

pytestmark = one_worker


def on(*versions):
    return pytest.mark.parametrize("version", [pytest.param(v, marks=pytest.mark.lab(nmstate=v)) for v in versions])


def tables(lab):
    return [route["table-id"] for route in lab.routes("wk-1") if route["destination"] == ROUTE["to"]]


def table(lab, vrf="amber"):
    return lab.interfaces("wk-1")[vrf]["vrf"]["route-table-id"]


def swap_tables(lab, **options):
    lab.reboot("wk-1", tables={"amber": table(lab, "teal"), "teal": table(lab)}, **options)


@on("2.2.38", "2.2.55")
def test_case_19_a_route_is_in_its_tenants_table_after_each_reboot_with_no_run(lab, net, driver, version):
    net.converges(ROUTED, teal())
    assert tables(lab) == [table(lab)]
    for _ in range(2):
        swap_tables(lab)
        assert tables(lab) == [table(lab)]
    net.leaves_alone(ROUTED, teal())
    assert driver.run("export")["variables"]["vrf_lite"][0]["uplinks"][0]["routes"] == [ROUTE]

    swap_tables(lab, vrf_first=False)
    net.converges(ROUTED, teal())
    assert tables(lab) == [table(lab)]


@on("2.2.54")
def test_case_19_a_number_is_accepted_once_and_mended_after_a_reboot(lab, net, driver, version):
    net.refuses(STALE, ROUTED, teal(), naming=["amber", version, "wk-1"])
    net.changes(ROUTED, teal(), accept=[STALE])
    assert tables(lab) == [table(lab)]
    assert not findings(net.leaves_alone(ROUTED, teal()), STALE)
    assert driver.run("export")["findings"] == []

    swap_tables(lab)
    assert tables(lab) == [table(lab, "teal")]
    assert finding(driver.network_info(vrf_lite=[ROUTED, teal()]), "route-not-in-vrf-table")["nodes"] == ["wk-1"]
    net.converges(ROUTED, teal())
    assert tables(lab) == [table(lab)]

    swap_tables(lab)
    net.converges(amber(), teal())
    assert tables(lab) == []


@on("2.2.38")
def test_a_policy_that_names_no_table_is_left_alone_until_its_route_is_in_the_main_table(lab, net, version):
    net.changes(ROUTED)
    bare = {"desiredState": {"routes": {"config": [nm_route(ROUTE["to"], ROUTE["via"], "ens5.110")]}}}
    lab.client.patch(kube.NNCP, kube.name_of(net.policy_of("wk-1")), {"spec": bare})
    lab.settle()
    net.leaves_alone(ROUTED)

    lab.update_nmstate("wk-1", "2.2.39")
    assert 254 in tables(lab)
    net.converges(ROUTED, accept=[STALE])
    assert tables(lab) == [table(lab)]

    lab.update_nmstate("wk-1", "2.2.55")
    net.converges(ROUTED)
    lab.reboot("wk-1")
    assert tables(lab) == [table(lab)]


def test_case_19_a_route_of_a_single_policy_leaves_the_last_boots_table(lab, net, nncp):
    def routed(**keys):
        port = nm_nic("ens6", controller="amber", ipv4=nm_address("198.51.100.11", 26))
        return policy(
            "amber-wk-1", port, routes={"config": [{**nm_route(ROUTE["to"], "198.51.100.1", "ens6"), **keys}]}
        )

    net.changes(amber())
    nncp.refuses("route-not-in-vrf-table", routed(), naming=["main table", "vrf-name: amber"])
    right = routed(**{"vrf-name": "amber"})
    nncp.changes(right)
    lab.reboot("wk-1")
    assert len(tables(lab)) == 2
    assert not nncp.run(right, check_mode=True)["ready"]
    nncp.converges(right)
    assert tables(lab) == [table(lab)]
    assert lab.client.get(kube.NNCP, "amber-wk-1")["spec"]["desiredState"] == right["spec"]["desiredState"]
