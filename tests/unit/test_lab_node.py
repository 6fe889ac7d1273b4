"""nmstate's rules, as the lab's simulated node keeps them. No server is needed."""

import pytest

from lab.fabric import Fabric
from lab.nmstate_schema import NmstateError
from lab.node import SimNode

ADDRESS = {"enabled": True, "address": [{"ip": "192.0.2.11", "prefix-length": 24}]}
ROUTE = {"destination": "203.0.113.0/24", "next-hop-address": "192.0.2.1", "next-hop-interface": "ens5"}


@pytest.fixture
def node():
    return SimNode("wk-1", 1, Fabric())


def bond(mode="802.3ad", ports=("ens5", "ens6"), name="bond1", **options):
    return {"name": name, "type": "bond", "link-aggregation": {"mode": mode, "port": list(ports), "options": options}}


def vlan(name="ens5.110", parent="ens5", **fields):
    return {"name": name, "type": "vlan", "vlan": {"base-iface": parent, "id": 110}, **fields}


def apply(node, *interfaces, routes=()):
    node.apply({"interfaces": list(interfaces), "routes": {"config": list(routes)}})
    return node.interfaces()


def tables(node):
    return {route["destination"]: route["table-id"] for route in node.routes() if route["next-hop-interface"] == "ens5"}


@pytest.mark.parametrize(
    ("interfaces", "error"),
    [
        ([{"name": "ens9", "type": "ethernet"}], "InvalidArgument: Ethernet interface ens9"),
        ([{"name": "ens5", "mtu": 9999}], "Desired MTU 9999"),
        ([{"name": "ens5", "mtu": 1200, "ipv6": {"enabled": True}}], "1280"),
        ([vlan(mtu=9000)], "VerificationError"),
        ([vlan(parent="bond1")], "parent bond1"),
        ([vlan("enp175s0f1np1.110")], "longer than 15"),
        ([vlan(), vlan("again")], "File exists"),
        ([bond(mode=None)], "mode is mandatory"),
        ([bond(mimon=100)], "unknown field `mimon`"),
        ([bond("active-backup", lacp_rate="fast")], "InvalidArgument: The `lacp_rate` option"),
        ([bond(primary="ens5")], "VerificationError: .*options.primary"),
        ([bond("active-backup", miimon=100, arp_interval=100, arp_ip_target="192.0.2.1")], "not compatible"),
        ([bond(), bond(name="bond2")], "overbooked"),
        ([bond(), {"name": "ens5", "ipv4": ADDRESS}], "cannot have IP enabled"),
        ([bond(), {"name": "ens7", "controller": "bond1"}], "conflicts with a port list"),
        ([bond(ports=["ens3"])], "ProbeError: ping"),
        ([{"name": "red", "type": "vrf", "vrf": {"port": []}}], "Route table ID"),
    ],
)
def test_a_refused_state_changes_nothing(node, interfaces, error):
    before = node.state()
    with pytest.raises(NmstateError, match=error):
        apply(node, *interfaces)
    assert node.state() == before


def test_bond_ports_lose_their_addresses_and_do_not_get_them_back(node):
    apply(node, {"name": "ens5", "ipv4": ADDRESS})
    links = apply(node, {**bond(miimon=100), "mtu": 9000}, vlan("bond1.110", "bond1"))
    assert (links["ens5"]["ipv4"], links["bond1.110"]["mtu"]) == ({"enabled": False}, 9000)
    assert apply(node, bond("active-backup"))["bond1"]["link-aggregation"]["options"] == {}
    links = apply(node, {"name": "bond1", "state": "absent"})
    assert (links["ens5"]["state"], links["ens5"]["ipv4"], links["ens5"]["mtu"]) == ("up", {"enabled": False}, 1500)
    assert "bond1.110" not in links


def test_a_port_list_replaces_the_old_one_but_spares_ovns_port(node):
    node.add_vrf("amber", 1)
    apply(node, {"name": "ens5", "controller": "amber"})
    links = apply(node, {"name": "amber", "type": "vrf", "vrf": {"port": ["ens6"]}})
    assert links["amber"]["vrf"]["port"] == ["ens6", "ovn-k8s-mp1"]


@pytest.mark.parametrize(
    ("version", "keys", "first", "after_reboot", "applied_again"),
    [
        ("2.2.38", {}, [1001], [1002], [1002]),
        ("2.2.39", {}, [254], [254], [254]),
        ("2.2.39", {"table-id": 0}, [254], [254], [254]),
        ("2.2.54", {"table-id": 1001}, [1001], [1001], [1001]),
        ("2.2.55", {"vrf-name": "amber"}, [1001], [1001], [1001, 1002]),
    ],
)
def test_the_table_of_a_route_on_a_vrf_port(node, version, keys, first, after_reboot, applied_again):
    def boot(table):
        node.reboot()
        node.next_tables["amber"] = table
        node.add_vrf("amber", 1)

    def found():
        return [route["table-id"] for route in node.routes() if route["destination"] == ROUTE["destination"]]

    node.nmstate = version
    boot(1001)
    apply(node, {"name": "ens5", "controller": "amber", "ipv4": ADDRESS}, routes=[{**ROUTE, **keys}])
    assert found() == first
    boot(1002)
    assert found() == after_reboot
    apply(node, routes=[{**ROUTE, **keys}])
    assert found() == applied_again


def test_vrf_name_is_unknown_before_2_2_55(node):
    node.nmstate = "2.2.54"
    with pytest.raises(NmstateError, match="unknown field `vrf-name`"):
        apply(node, routes=[{**ROUTE, "vrf-name": "amber"}])


def test_routes_add_up(node):
    node.add_vrf("amber", 1)
    links = apply(
        node, {"name": "ens5", "controller": "amber", "ipv4": ADDRESS}, routes=[{**ROUTE, "vrf-name": "amber"}]
    )
    apply(node, routes=[{**ROUTE, "destination": "198.51.100.0/24", "table-id": 254}])
    assert tables(node) == {"203.0.113.0/24": links["amber"]["vrf"]["route-table-id"], "198.51.100.0/24": 254}
    apply(node, routes=[{"next-hop-interface": "ens5", "state": "absent"}])
    assert tables(node) == {}


def test_dhcp_stays_on_when_omitted_and_may_bring_no_lease(node):
    apply(node, {"name": "ens5", "ipv4": {"enabled": True, "dhcp": True}})
    assert apply(node, {"name": "ens5", "mtu": 9000})["ens5"]["ipv4"]["address"]
    assert tables(node) == {"0.0.0.0/0": 254}
    node.fabric.dhcp_withheld.add("wk-1")
    assert node.interfaces()["ens5"]["ipv4"]["address"] == []


def test_resolvers_are_replaced_and_bridge_mappings_merged(node):
    mapping = {"localnet": "storage", "bridge": "br-ex"}
    node.apply({"dns-resolver": {"config": {"server": ["192.0.2.53"]}}, "ovn": {"bridge-mappings": [mapping]}})
    assert node.state()["dns-resolver"]["running"]["server"] == ["192.0.2.53"]
    assert [entry["localnet"] for entry in node.state()["ovn"]["bridge-mappings"]] == ["physnet", "storage"]
