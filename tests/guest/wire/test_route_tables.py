"""Two tenants with one subnet and a static route each, across reboots that give each the other's table."""

from guestlab import nmstate
from guestlab.wire_switch import TENANTS
from lab import kube

from .operating import PODS, SECONDS, Kernel, example, reaches, routed, start_pod

BOTH = routed("amber", "teal")
OTHER = {"amber": "teal", "teal": "amber"}
AT_HOME = {vrf: [vrf] for vrf in TENANTS}
SWAPPED = {vrf: [OTHER[vrf]] for vrf in TENANTS}
IPV6 = {"subnet": "2001:db8:110::/64", "pool": "2001:db8:110::10-2001:db8:110::20"}
IPV6_ROUTES = [
    {"to": "2001:db8:91::/64", "via": "2001:db8:110::1"},
    {"to": "2001:db8:92::/64", "via": "fe80::1"},
    {"to": "2001:db8:93::/64"},
]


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


def assert_ipv6_routes_at_home(site):
    def are_at_home():
        kernel = Kernel(site)
        return all(kernel.tables_with(route["to"]) == [kernel.details("amber")["table"]] for route in IPV6_ROUTES)

    kube.until(are_at_home, "FRR to install the IPv6 routes", 30)


def without_handler_then_with_it(site):
    """NetworkManager brings the uplinks back by itself. The handler starts later, and may lose its race."""
    reboot_into_each_others_tables(site)
    assert holders(site) == AT_HOME
    site.start_handler()
    assert holders(site) == AT_HOME


def test_the_example_keeps_its_static_route_through_a_reboot_that_swaps_the_tables(site, operator):
    """On the older nmstate, where a policy could only name a number."""
    site.reset(nmstate.VERSIONS[-1], routing=True)
    (amber,) = example("vrf-lite")["vrf_lite"]
    uplink = amber["uplinks"][0]
    uplink.update(interface="bond1", ipv6=IPV6, routes=[TENANTS["amber"].static_route, *IPV6_ROUTES])
    variables = {**BOTH, "vrf_lite": [amber, BOTH["vrf_lite"][1]]}
    operator.converge(variables)
    assert holders(site) == AT_HOME
    assert_ipv6_routes_at_home(site)

    without_handler_then_with_it(site)
    assert_ipv6_routes_at_home(site)
    assert not operator.apply(variables)["changed"]
    assert_apart(site)

    on_link = {"to": "198.19.200.0/24"}
    backup = {**on_link, "via": TENANTS["amber"].gateway, "metric": 500}
    uplink["routes"] = [on_link, backup]
    operator.converge(variables)
    kernel = Kernel(site)
    assert holders(site) == {"amber": [], "teal": ["teal"]}
    (installed,) = [route for route in kernel.routes if route["dst"] == on_link["to"]]
    assert (int(installed["table"]), installed.get("gateway")) == (kernel.details("amber")["table"], None)


def put_routes_into_the_policies(site):
    """As release 1.0.0 wrote them."""
    client = site.lab.client
    for item in client.items(kube.FRR_CONFIG):
        if "bgp" not in item["spec"]:
            client.delete(kube.FRR_CONFIG, kube.name_of(item), kube.namespace_of(item))
    site.settle()
    for item in client.items(kube.NNCP):
        state = item["spec"]["desiredState"]
        if vrf := state["interfaces"][0].get("controller"):
            route = TENANTS[vrf].static_route
            link = state["interfaces"][0]["name"]
            hop = {"destination": route["to"], "next-hop-address": route["via"], "next-hop-interface": link}
            state["routes"] = {"config": [{**hop, "state": "absent"}, {**hop, "vrf-name": vrf}]}
            metadata = {key: item["metadata"][key] for key in ("labels", "annotations")}
            client.apply(
                kube.NNCP, kube.NNCP.new(kube.name_of(item), "", metadata, spec=item["spec"]), manager="day2net"
            )
    site.settle()


def test_routes_of_an_earlier_release_are_swapped_by_a_reboot_until_they_are_moved(site, operator):
    site.reset(routing=True)
    operator.apply(BOTH)
    put_routes_into_the_policies(site)
    assert not operator.apply(BOTH)["changed"]

    # nmstate saves a number for vrf-name too.
    reboot_into_each_others_tables(site)
    assert holders(site) == SWAPPED
    site.start_handler()

    operator.converge(BOTH, move_routes=True)
    assert holders(site) == AT_HOME
    assert "198.19." not in site.guest.run("cat /etc/NetworkManager/system-connections/*")
    assert_apart(site)
