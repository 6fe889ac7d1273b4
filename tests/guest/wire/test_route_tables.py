"""Two tenants with one subnet and a static route each, across reboots that give each the other's table."""

import pytest

from guestlab import nmstate
from guestlab.site import NODE
from guestlab.wire_switch import TENANTS
from lab import kube

from .operating import PODS, SECONDS, Kernel, reaches, routed, start_pod

BOTH = routed("amber", "teal")
OTHER = {"amber": "teal", "teal": "amber"}
AT_HOME = {vrf: [vrf] for vrf in TENANTS}
SWAPPED = {vrf: [OTHER[vrf]] for vrf in TENANTS}


def holders(site):
    """For each tenant, whose tables have its static route."""
    kernel = Kernel(site)
    owners = {kernel.details(vrf)["table"]: vrf for vrf in TENANTS}
    tables = {vrf: kernel.tables_with(far.static_route["to"]) for vrf, far in TENANTS.items()}
    return {vrf: [owners.get(table, table) for table in found] for vrf, found in tables.items()}


def reboot_into_each_others_tables(site):
    kernel = Kernel(site)
    site.reboot({vrf: kernel.details(OTHER[vrf])["table"] for vrf in TENANTS})
    kube.until(lambda: all(holders(site).values()), "NetworkManager to bring the uplinks back", SECONDS)


def assert_apart(site):
    for vrf in PODS:
        start_pod(site, vrf)
    for vrf, other in OTHER.items():
        assert reaches(site, vrf, TENANTS[vrf].server)
        assert reaches(site, vrf, TENANTS[vrf].static_server)
        assert site.answers(f"server-{vrf}", PODS[vrf], seconds=20)
        assert not site.answers(f"server-{vrf}", PODS[other], seconds=2)
        for address in (PODS[other], TENANTS[other].gateway, TENANTS[other].server, TENANTS[other].static_server):
            assert not site.answers(f"pods-{vrf}", address, seconds=2), (vrf, address)


def errors(result):
    return {each["code"] for each in result["findings"] if each["severity"] == "error"}


@pytest.mark.skipif(nmstate.OLDER not in nmstate.VERSIONS, reason="it needs both versions of nmstate")
def test_static_routes_end_in_their_own_tables_on_each_version(site, operator):
    site.reset(nmstate.OLDER, routing=True)
    operator.converge(BOTH, accept=["route-table-may-go-stale"])
    assert holders(site) == AT_HOME

    # The policy holds a number, so the handler's own apply mends nothing. That is never green, and a run mends it.
    reboot_into_each_others_tables(site)
    site.start_handler()
    assert holders(site) == SWAPPED
    assert "route-not-in-vrf-table" in errors(operator.driver.network_info(**BOTH))
    operator.converge(BOTH)
    assert holders(site) == AT_HOME

    with site.lab.node(NODE) as node:
        node.nmstate = nmstate.NEWEST
    site.settle()
    operator.converge(BOTH)
    assert holders(site) == AT_HOME

    # nmstate saves a number for vrf-name too, which is stale until the handler starts. No run is needed.
    reboot_into_each_others_tables(site)
    assert holders(site) == SWAPPED
    site.start_handler()
    assert holders(site) == AT_HOME
    assert not operator.apply(BOTH)["changed"]
    assert_apart(site)
