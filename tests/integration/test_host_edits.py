"""Everyday edits. Each converges, shows on the node, and reruns with no write."""

import pytest
from hosts import NFS, ROUTE, bond, destinations, network, nm_nic, nm_vlan, storage, vlan
from scenario import amber, finding, findings, one_worker, uplink

pytestmark = one_worker


def test_change_the_mode_and_the_options(lab, hosts):
    def edit(mode, **options):
        hosts.converges(storage(bonds=[bond(mode=mode, options=options)]))
        assert hosts.aggregation()["mode"] == mode
        return hosts.aggregation()["options"]

    assert edit("802.3ad", lacp_rate="fast", updelay=200) == {"miimon": 100, "lacp_rate": "fast", "updelay": 200}
    options = edit("802.3ad", miimon=50)
    assert (options["miimon"], options.get("lacp_rate", "slow"), options.get("updelay", 0)) == (50, "slow", 0)
    assert edit("active-backup", primary="ens6") == {"miimon": 100, "primary": "ens6"}
    options = edit("active-backup", arp_interval=200, arp_ip_target="10.200.0.1")
    assert (options["arp_interval"], options.get("miimon", 0), options.get("primary", "")) == (200, 0, "")
    options = edit("active-backup")
    assert (options["miimon"], options.get("arp_interval", 0), options.get("arp_ip_target", "")) == (100, 0, "")
    assert lab.addresses("wk-1", "storage.200") == ["10.200.0.101/24"]
    assert lab.attempts(failed=True) == {}


def test_add_swap_and_drop_a_port(lab, hosts):
    for ports in (["ens5", "ens6"], ["ens5", "ens6", "ens7"], ["ens5", "ens7", "ens8"], ["ens8"]):
        hosts.converges(storage(bonds=[bond(ports=ports, mtu=9000)]))
        assert hosts.aggregation()["port"] == ports
        assert {hosts.link(port)["mtu"] for port in ports} == {9000}
    assert destinations(lab) == [ROUTE["to"]]
    assert lab.attempts(failed=True) == {}


@pytest.mark.parametrize("stated", [True, False], ids=["vlan-states-it", "vlan-inherits-it"])
def test_raise_and_lower_the_mtu_through_ports_bond_and_vlan(lab, hosts, stated):
    for mtu in (1500, 9000, 4000):
        hosts.converges(storage(bonds=[bond(mtu=mtu)], vlans=[vlan(ipv4=NFS, mtu=mtu if stated else None)]))
        assert {hosts.link(name)["mtu"] for name in ("ens5", "ens6", "bond1", "storage.200")} == {mtu}
    assert lab.attempts(failed=True) == {}


def test_the_mtu_of_a_bond_and_of_a_vlan_in_another_network(lab, hosts):
    for mtu in (1500, 9000, 1500):
        hosts.converges(network("trunk", bonds=[bond(mtu=mtu)]), network(vlans=[vlan(mtu=mtu)]))
        assert {hosts.link(name)["mtu"] for name in ("ens5", "bond1", "storage.200")} == {mtu}
    assert lab.attempts(failed=True) == {}


def test_move_an_address_from_a_nic_onto_a_new_bond_and_back(lab, hosts):
    on_nic = network(ethernets=[{"name": "ens5", "ipv4": NFS}], routes=[{**ROUTE, "interface": "ens5"}])
    hosts.changes(on_nic)
    hosts.converges(network(bonds=[bond(ipv4=NFS)], routes=[{**ROUTE, "interface": "bond1"}]))
    assert (lab.addresses("wk-1", "ens5"), lab.addresses("wk-1", "bond1")) == ([], ["10.200.0.101/24"])
    assert [route["next-hop-interface"] for route in lab.routes("wk-1") if route["destination"] == ROUTE["to"]] == [
        "bond1"
    ]

    hosts.converges(on_nic)
    assert (hosts.having("bond1"), lab.addresses("wk-1", "ens5")) == ([], ["10.200.0.101/24"])
    assert destinations(lab) == [ROUTE["to"]]
    assert lab.attempts(failed=True) == {}


def test_a_dropped_vlan_and_route_leave_the_node(lab, hosts):
    vlans = [vlan(ipv4=NFS), vlan(name="backup.300", id=300)]
    hosts.changes(storage(vlans=vlans, routes=[ROUTE, {**ROUTE, "to": "10.202.0.0/16"}]))
    lab.edit("wk-1", {"interfaces": [nm_vlan("bond1", 999)]})

    hosts.converges(storage())
    assert (hosts.having("backup.300"), hosts.having("bond1.999")) == ([], ["wk-1"])
    assert destinations(lab) == [ROUTE["to"]]
    assert "absent" not in str(hosts.policy_of("wk-1")["spec"])


def test_change_a_vlan_id_a_gateway_and_the_addressing(lab, hosts):
    hosts.changes(storage())
    hosts.converges(storage(vlans=[vlan(id=201, ipv4=NFS)], routes=[{**ROUTE, "via": "10.200.0.2"}]))
    assert hosts.link("storage.200")["vlan"]["id"] == 201
    assert [route["next-hop-address"] for route in lab.routes("wk-1") if route["destination"] == ROUTE["to"]] == [
        "10.200.0.2"
    ]

    lab.serve_dhcp("10.77.0.0/24", vlan=201)
    hosts.converges(storage(vlans=[vlan(id=201, ipv4={"dhcp": True})], routes=[]))
    assert [address[:8] for address in lab.addresses("wk-1", "storage.200")] == ["10.77.0."]
    assert destinations(lab) == []


def test_a_port_moves_to_the_bond_of_another_network(lab, hosts):
    def both(first, second):
        return network("a", bonds=[bond(ports=first)]), network("b", bonds=[bond(name="bond2", ports=second)])

    hosts.changes(*both(["ens5"], ["ens6", "ens7"]))
    hosts.converges(*both(["ens5", "ens6"], ["ens7"]))
    assert (hosts.aggregation()["port"], hosts.aggregation("bond2")["port"]) == (["ens5", "ens6"], ["ens7"])


def test_the_plan_names_what_rides_on_a_change(lab, hosts):
    tenants = [amber(uplink(interface="bond1"))]
    first = hosts.changes(network(bonds=[bond()]), vrf_lite=tenants)
    assert findings(first, "change-has-riders") == []
    functions = nm_nic("ens5", ethernet={"sr-iov": {"total-vfs": 4}})
    lab.edit("wk-1", {"interfaces": [nm_vlan("bond1", 999), nm_vlan("ens8", 888), functions]})

    edited = network(bonds=[bond(mode="active-backup", mtu=9000)])
    plan = hosts.succeeds(edited, vrf_lite=tenants, check_mode=True)
    assert hosts.writes == []
    riders = " ".join(rider for step in plan["plan"] for rider in step.get("riders", []))
    assert [word for word in ("bond1.999", "amber", "SR-IOV", "ens5") if word not in riders] == [], riders
    assert "ens8.888" not in riders
    assert finding(plan, "change-has-riders")["severity"] == "warning"

    hosts.converges(edited, vrf_lite=tenants)
    hosts.assert_routed(["wk-1"], "bond1.110")
