"""A host network's routes, rules, resolvers and bridge mappings."""

import copy

import pytest
from hosts import NFS, network, nm_nic, policy
from tables import Site

from lab import kube

LINK = {"vlans": [{"parent": "ens5", "id": 201, "ipv4": NFS}]}
DEFAULT = {"to": "0.0.0.0/0", "interface": "ens5.201", "via": "10.200.0.1", "table": 201}
RULE = {"from": "10.200.0.0/24", "table": 201, "priority": 1000}
MAPPING = {"localnet": "datacenter", "bridge": "br-ex"}
DNS = {"servers": ["192.0.2.53", "2001:db8::53"], "search": ["corp.example.com"]}
GONE = network(state="absent")

# The variables, and what nmstate is given for them.
SECTIONS = {
    "table": (
        {"routes": [DEFAULT]},
        {
            "routes": {
                "config": [
                    {
                        "destination": "0.0.0.0/0",
                        "next-hop-interface": "ens5.201",
                        "next-hop-address": "10.200.0.1",
                        "table-id": 201,
                    }
                ]
            }
        },
    ),
    "type": (
        {"routes": [{"to": "10.9.0.0/16", "type": "blackhole"}]},
        {"routes": {"config": [{"destination": "10.9.0.0/16", "route-type": "blackhole"}]}},
    ),
    "rule": (
        {"route_rules": [RULE]},
        {"route-rules": {"config": [{"ip-from": "10.200.0.0/24", "route-table": 201, "priority": 1000}]}},
    ),
    "dns": ({"dns": DNS}, {"dns-resolver": {"config": {"server": DNS["servers"], "search": DNS["search"]}}}),
    "mapping": ({"bridge_mappings": [MAPPING]}, {"ovn": {"bridge-mappings": [MAPPING]}}),
}


def desired(site):
    (stored,) = site.objects[kube.NNCP].values()
    return stored["spec"]["desiredState"]


def sections_of(site):
    machine = site.machines["wk-1"]
    state = machine.state()
    return copy.deepcopy([state["routes"], state["dns-resolver"], state["ovn"], machine.config.rules])


@pytest.mark.parametrize(("keys", "state"), SECTIONS.values(), ids=SECTIONS)
def test_a_section_is_applied_exported_and_dropped(keys, state):
    site = Site()
    site.converges(host_networks=[network(**LINK)])
    found = sections_of(site)
    site.converges(host_networks=[network(**LINK, **keys)])
    assert state.items() <= desired(site).items()

    variables = site.run("export")["variables"]
    (exported,) = variables["host_networks"]
    assert keys.items() <= exported.items()
    assert "extra_state" not in exported
    site.only_records(**variables)

    site.converges(host_networks=[network(**LINK)])
    assert sections_of(site) == found


@pytest.mark.parametrize("config", [{"server": ["10.250.0.2", "10.250.0.3"], "search": ["install.example"]}, {}])
@pytest.mark.parametrize("last", [GONE, network(ethernets=[{"name": "ens5"}])], ids=["removed", "dropped"])
def test_the_resolvers_of_the_installer_or_of_a_lease_come_back_after_edits(config, last):
    site = Site()
    site.edit_node("wk-1", **{"dns-resolver": {"config": config}})
    found = sections_of(site)
    for dns in (DNS, {"servers": ["192.0.2.54"]}, {"servers": ["192.0.2.55"], "search": []}):
        site.converges(host_networks=[network(dns=dns)])
        assert site.machines["wk-1"].state()["dns-resolver"]["running"]["server"] == dns["servers"]
    site.succeeds(host_networks=[last])
    assert sections_of(site) == found


def test_a_route_moves_to_another_table():
    site = Site()
    for table in (201, 202):
        site.converges(host_networks=[network(**LINK, routes=[{**DEFAULT, "table": table}])])
    routes = site.machines["wk-1"].state()["routes"]["config"]
    assert [route["table-id"] for route in routes if route["next-hop-interface"] == "ens5.201"] == [202]


def test_a_mapping_waits_for_its_bridge_and_adds_up_with_extra_state():
    site = Site()
    bridge = {"name": "br-vm", "type": "ovs-bridge", "state": "up", "bridge": {"port": [{"name": "ens5"}]}}
    more = {"ovn": {"bridge-mappings": [MAPPING]}}
    site.converges(host_networks=[network("bridge", extra_state={"interfaces": [nm_nic("ens5"), bridge]})])
    mapped = network(bridge_mappings=[{"localnet": "vms", "bridge": "br-vm"}], extra_state=more)
    site.converges(host_networks=[mapped])
    mappings = site.machines["wk-1"].state()["ovn"]["bridge-mappings"]
    assert [each["localnet"] for each in mappings] == ["datacenter", "physnet", "vms"]


def test_input_as_people_type_it_is_clean_input():
    site = Site()
    site.converges(host_networks=[network(dns=DNS, route_rules=[{"to": "10.7.0.7/32", "table": 201}])])
    typed = {"servers": "192.0.2.53, 2001:DB8:0::53", "search": " corp.example.com"}
    site.leaves_alone(host_networks=[network(dns=typed, route_rules={"to": "10.7.0.7", "table": "201"})])


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ({"routes": [{"to": "10.9.0.0/16"}]}, "invalid-value", "routes[0].interface is missing"),
        ({"routes": [{**DEFAULT, "type": "prohibit"}]}, "invalid-value", "Remove via and interface"),
        ({"routes": [{"to": "10.9.0.0/16", "type": "drop"}]}, "invalid-value", "blackhole"),
        ({"route_rules": [{"table": 201}]}, "invalid-value", "route_rules[0]: from or to is needed"),
        ({"route_rules": [{"from": "10.9.0.0/16"}]}, "invalid-value", "route_rules[0].table is missing"),
        ({"route_rules": [{**RULE, "to": "2001:db8::/32"}]}, "invalid-value", "different IP families"),
        ({"dns": {}}, "invalid-value", "neither servers nor search"),
        ({"dns": {"servers": ["ns1.example.com"]}}, "invalid-value", "dns.servers[0]"),
        ({"dns": {"search": "a.example b.example"}}, "invalid-value", "not one word"),
        ({"bridge_mappings": [MAPPING, MAPPING]}, "duplicate-name", "localnet datacenter"),
        ({"bridge_mappings": [{**MAPPING, "localnet": "a:b"}]}, "invalid-value", "colon"),
        ({"bridge_mappings": [{**MAPPING, "bridge": "br-none"}]}, "interface-missing", "br-none"),
    ],
)
def test_bad_input_is_refused(keys, code, words):
    Site().refuses(code, host_networks=[network(**LINK, **keys)], naming=[words])


@pytest.mark.parametrize(
    "state",
    [
        {"route-rules": {"config": [{"family": "ipv4", "fwmark": 7, "route-table": 201}]}},
        {"dns-resolver": {"config": {}}},
        {"ovn": {"bridge-mappings": [{"localnet": "old", "state": "absent"}]}},
        {"routes": {"config": [{"destination": "10.9.0.0/16", "route-type": "blackhole", "state": "absent"}]}},
    ],
)
def test_what_a_variable_cannot_say_is_exported_as_extra_state(state):
    site = Site()
    site.by_hand(policy("storage", **state))
    assert site.run("export")["variables"]["host_networks"] == [network(extra_state=state)]


def test_another_spelling_is_adopted_with_no_loss():
    site = Site()
    rules = {"route-rules": {"config": [{"ip-to": "10.7.0.7", "priority": "900", "family": "ipv4"}]}}
    site.by_hand(policy("storage", ovn={"bridge-mappings": [{**MAPPING, "state": "present"}]}, **rules))
    variables = site.run("export")["variables"]
    rule = {"to": "10.7.0.7/32", "table": 254, "priority": 900}
    assert variables["host_networks"] == [network(route_rules=[rule], bridge_mappings=[MAPPING])]
    site.changes(**variables, adopt=True)
    assert ("", "storage") not in site.objects[kube.NNCP]


def test_a_shared_network_gives_every_section_to_every_node():
    site = Site(workers=["wk-1", "wk-2"])
    dropping = [{"to": "2001:db8:9::/48", "type": "prohibit"}]
    shared = network(shared=True, routes=dropping, route_rules=[RULE], dns=DNS, bridge_mappings=[MAPPING])
    site.converges(host_networks=[shared])
    assert desired(site).keys() >= {"routes", "route-rules", "dns-resolver", "ovn"}
    assert [site.machines[node].config.dns["server"] for node in ("wk-1", "wk-2")] == [DNS["servers"]] * 2
    assert site.run("export")["variables"]["host_networks"] == [shared]
