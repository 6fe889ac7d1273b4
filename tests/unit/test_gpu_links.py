"""`ethernets` with functions, LLDP or a MAC, `infinibands` and `vrfs`: from the variables to the node and back."""

from pathlib import Path

import pytest
import yaml
from hosts import NFS, bond, network, nm_address, nm_bond, nm_nic, nm_vlan, policy
from tables import Site

from golden import product

OFF = {"enabled": False}
MACS = {"wk-1": "52:54:00:00:01:0a", "wk-2": "52:54:00:00:02:0b"}
CARDS = {"wk-1": "ens5", "wk-2": "ens7"}


def having(**keys):
    return {"host_networks": [network("gpu", **keys)]}


def partition(**keys):
    return {"name": "ib0.8001", "parent": "ib0", "pkey": "0x8001", **keys}


def backup(**keys):
    return {"name": "backup", "table": 200, "ports": ["ens5.300"], **keys}


def gpu_site(*workers):
    site = Site(workers=workers or ["wk-1"])
    for name in workers or ["wk-1"]:
        with site.node(name) as machine:
            machine.add_infiniband_port("ib0")
            machine.config.links[CARDS[name]]["mac-address"] = MACS[name].upper()
    return site


@pytest.fixture
def site():
    return gpu_site()


def test_functions_and_lldp_come_and_go(site):
    site.converges(**having(ethernets=[{"name": "ens5", "vfs": "2", "lldp": "yes"}]))
    assert (site.having("ens5v1"), site.link("ens5")["lldp"]["enabled"]) == (["wk-1"], True)
    site.converges(**having(ethernets=[{"name": "ens5"}]))
    assert (site.having("ens5v1"), site.link("ens5")["lldp"]["enabled"]) == ([], False)


def test_a_count_that_was_changed_by_hand_is_mended(site):
    variables = having(ethernets=[{"name": "ens5", "vfs": 4}])
    site.changes(**variables)
    site.edit_node("wk-1", nm_nic("ens5", ethernet={"sr-iov": {"total-vfs": 1}}))
    site.changes(**variables)
    assert site.having("ens5v3") == ["wk-1"]


def test_more_functions_than_the_card_has_room_for(site):
    site.edit_link("wk-1", "ens5", {"ethernet": {"sr-iov": {"total-vfs": 0, "max-vfs": 8}}})
    site.refuses("too-many-vfs", **having(ethernets=[{"name": "ens5", "vfs": 9}]), naming=["ens5", "8"])
    site.allows(**having(ethernets=[{"name": "ens5", "vfs": 8}]))


def test_lldp_on_the_primary_nic(site):
    site.converges(**having(ethernets=[{"name": "ens3", "lldp": True}]))
    assert site.link("ens3")["lldp"]["enabled"]


@pytest.mark.parametrize("spell", [str, str.upper, lambda mac: f" {mac.replace(':', '-')} "])
def test_a_nic_by_its_mac(spell):
    site = gpu_site("wk-1", "wk-2")
    site.converges(**having(ethernets=[{"mac": {node: spell(mac) for node, mac in MACS.items()}, "ipv4": NFS}]))
    assert [site.addresses(nic, node) for node, nic in CARDS.items()] == [["10.200.0.101/24"], ["10.200.0.102/24"]]
    site.leaves_alone(**having(ethernets=[{"mac": MACS, "ipv4": NFS}]))
    site.succeeds(host_networks=[{"name": "gpu"}], state="absent")
    assert site.addresses("ens7", "wk-2") == []


def test_a_name_beside_the_mac_serves_the_links_above_and_is_exported():
    site = gpu_site("wk-1", "wk-2")
    keys = {"ethernets": [{"name": "rail0", "mac": MACS}], "vlans": [{"parent": "rail0", "id": 7}]}
    site.converges(**having(**keys))
    assert {node: site.link("rail0.7", node)["vlan"]["base-iface"] for node in CARDS} == CARDS
    assert site.run("export")["variables"] == having(**keys)


def test_a_nic_goes_from_its_name_to_its_mac_and_keeps_its_address(site):
    site.changes(**having(ethernets=[{"name": "ens5", "ipv4": NFS}]))
    site.converges(**having(ethernets=[{"mac": MACS, "ipv4": NFS}]))
    assert site.addresses("ens5") == ["10.200.0.101/24"]


def test_a_kernel_that_renames_the_nic_changes_no_policy(site):
    variables = having(ethernets=[{"mac": MACS, "mtu": 9000}])
    site.changes(**variables)
    with site.node("wk-1") as machine:
        machine.config.links["eno1"] = {**machine.config.links.pop("ens5"), "name": "eno1"}
    site.leaves_alone(**variables)


def test_a_mac_is_rendered_with_no_cluster():
    nodes = {"wk-1": {"node-role.kubernetes.io/worker": ""}}
    (rendered,) = product.manifests(having(ethernets=[{"mac": MACS}]), nodes)
    (entry,) = rendered["spec"]["desiredState"]["interfaces"]
    assert (entry["identifier"], entry["mac-address"]) == ("mac-address", MACS["wk-1"].upper())


@pytest.mark.parametrize("pkey", ["0x8001", 0x8001, " 0X8001 ", "32769", "0x1"])
def test_a_partition_comes_and_goes(site, pkey):
    site.converges(**having(infinibands=[partition(pkey=pkey, ipv4=NFS)]))
    assert site.link("ib0.8001")["infiniband"] == {"base-iface": "ib0", "mode": "datagram", "pkey": "0x8001"}
    site.leaves_alone(**having(infinibands=[partition(mode="Datagram", ipv4=NFS)]))
    site.succeeds(host_networks=[{"name": "gpu"}], state="absent")
    assert (site.having("ib0.8001"), site.having("ib0")) == ([], ["wk-1"])


def test_a_port_gets_its_mode_back(site):
    site.converges(**having(infinibands=[{"name": "ib0", "mode": "connected", "mtu": 4092}]))
    assert site.link("ib0")["infiniband"]["mode"] == "connected"
    site.succeeds(host_networks=[{"name": "gpu"}], state="absent")
    assert (site.link("ib0")["infiniband"]["mode"], site.link("ib0")["mtu"]) == ("datagram", 2044)


def test_a_partition_in_a_bond(site):
    ib_bond = bond(mode="active-backup", ports=["ib0.8001"], mtu=2044)
    site.converges(**having(infinibands=[partition()], bonds=[ib_bond]))
    assert site.link("ib0.8001")["controller"] == "bond1"


def test_a_vrf_takes_the_vlan_of_another_network_and_lets_it_go(site):
    links = network("links", vlans=[{"parent": "ens5", "id": 300, "ipv4": NFS}])
    site.converges(host_networks=[network("a", vrfs=[backup(table="200")]), links])
    assert (site.link("backup")["vrf"]["route-table-id"], site.link("ens5.300")["controller"]) == (200, "backup")
    site.converges(host_networks=[{"name": "a", "state": "absent"}, links])
    assert (site.having("backup"), site.addresses("ens5.300")) == ([], ["10.200.0.101/24"])


def test_a_table_that_others_route_by(site):
    route = {"destination": "10.9.0.0/16", "next-hop-interface": "ens6", "table-id": 200}
    site.edit_node("wk-1", nm_nic("ens6", ipv4=nm_address("198.51.100.1")), routes={"config": [route]})
    site.refuses("vrf-table-in-use", **having(vrfs=[backup(ports=["ens5"])]), naming=["200", "ens6"])
    site.allows(**having(vrfs=[backup(ports=["ens5"], table=201)]))


@pytest.mark.parametrize(
    ("code", "keys", "naming"),
    [
        ("invalid-value", {"ethernets": [{"mac": MACS["wk-1"]}]}, ["ethernets[0].mac", "by node"]),
        ("invalid-value", {"ethernets": [{"mac": {"wk-1": "52:54:00"}}]}, ["ethernets[0].mac: wk-1"]),
        ("value-needs-quotes", {"ethernets": [{"mac": {"wk-1": 41135085296}}]}, ["wk-1"]),
        ("invalid-value", {"ethernets": [{"mac": MACS, "match": "mtu"}]}, ["name or match"]),
        ("invalid-value", {"ethernets": [{"mac": MACS}], "shared": True}, ["ethernets[0].mac", "shared"]),
        ("interface-missing", {"ethernets": [{"mac": {"wk-2": MACS["wk-2"]}}]}, ["not listed"]),
        ("interface-missing", {"ethernets": [{"mac": {"wk-1": MACS["wk-2"]}}]}, [MACS["wk-2"].upper()]),
        ("invalid-value", {"ethernets": [{"name": "ens5", "vfs": -1}]}, ["ethernets[0].vfs"]),
        ("invalid-value", {"infinibands": [partition(pkey=8001)]}, ["Write 0x8001"]),
        ("invalid-value", {"infinibands": [partition(pkey="0x18001")]}, ["infinibands[0].pkey"]),
        ("invalid-value", {"infinibands": [partition(pkey=0x8000)]}, ["infinibands[0].pkey"]),
        ("invalid-value", {"infinibands": [partition(pkey=None)]}, ["infinibands[0].pkey"]),
        ("invalid-value", {"infinibands": [partition(parent=None)]}, ["infinibands[0].parent"]),
        ("invalid-value", {"infinibands": [partition(name="ib0")]}, ["its own parent"]),
        ("mtu-out-of-range", {"infinibands": [partition(mtu=9000)]}, ["4092"]),
        ("interface-missing", {"infinibands": [partition(parent="ib9")]}, ["ib9"]),
        ("interface-missing", {"infinibands": [partition(parent="ens5")]}, ["not an InfiniBand port"]),
        ("interface-in-use", {"infinibands": [{"name": "ens5"}]}, ["ethernet"]),
        ("invalid-value", {"vrfs": [backup(table=1000)]}, ["vrfs[0].table", "999"]),
        ("invalid-value", {"vrfs": [backup(table=254)]}, ["main table"]),
        ("duplicate-name", {"vrfs": [backup(ports=["ens5", "ens5"])]}, ["vrfs[0].ports"]),
        ("interface-missing", {"vrfs": [backup()]}, ["ens5.300"]),
        ("vrf-table-in-use", {"vrfs": [backup(ports=[]), backup(name="other", ports=[])]}, ["VRF other"]),
        ("touches-primary-path", {"vrfs": [backup(ports=["br-ex"])]}, ["br-ex"]),
    ],
)
def test_refusals(site, code, keys, naming):
    site.refuses(code, **having(**keys), naming=naming)


def nm_ib(name, **section):
    return {"name": name, "type": "infiniband", "state": "up", "infiniband": {"mode": "datagram", **section}}


def nm_vrf(**section):
    return {"name": "backup", "type": "vrf", "state": "up", "vrf": {"route-table-id": 200, **section}}


def adopted(site, interfaces):
    """The export of someone's policy, which is the same once it is adopted."""
    site.by_hand(policy("gpu", *interfaces))
    variables = site.run("export")["variables"]
    site.converges(**variables, adopt=True)
    assert site.run("export")["variables"] == variables
    return variables


BY_MAC = {"identifier": "mac-address", "mac-address": MACS["wk-1"].upper()}
LISTENING = {"lldp": {"enabled": True}}
ON_IB0 = {"base-iface": "ib0"}


@pytest.mark.parametrize(
    ("interfaces", "keys"),
    [
        ([nm_nic("ens5", ethernet={"sr-iov": {"total-vfs": 0}})], {"ethernets": [{"name": "ens5", "vfs": 0}]}),
        ([nm_nic("ens5", ipv4=OFF, **LISTENING)], {"ethernets": [{"name": "ens5", "lldp": True}]}),
        ([nm_nic("ens5", **BY_MAC)], {"ethernets": [{"mac": {"wk-1": MACS["wk-1"]}}]}),
        (
            [nm_bond("bond1", "ens5"), nm_nic("ens5", **LISTENING)],
            {
                "ethernets": [{"name": "ens5", "lldp": True, "mtu": 1500}],
                "bonds": [{"name": "bond1", "mode": "active-backup", "ports": ["ens5"], "mtu": 1500}],
            },
        ),
        ([nm_ib("ib0", mode="connected", pkey="0xFFFF")], {"infinibands": [{"name": "ib0", "mode": "connected"}]}),
        ([nm_ib("ib0.8001", pkey=32769, **ON_IB0)], {"infinibands": [partition()]}),
        ([nm_vrf(port=["ens5"])], {"vrfs": [backup(ports=["ens5"])]}),
    ],
)
def test_usual_spellings_export_as_variables(site, interfaces, keys):
    variables = adopted(site, interfaces)
    for each in variables["host_networks"][0].get("bonds", []):
        each.pop("options", None)
    assert variables == having(**keys)


@pytest.mark.parametrize(
    "interfaces",
    [
        [nm_ib("ib0.1", pkey=1, **ON_IB0)],
        [nm_vrf(), nm_vlan("ens5", 300, controller="backup")],
        [nm_nic("sriov:ens6:0", mtu=9000)],
    ],
)
def test_what_the_variables_cannot_say_is_kept_whole(site, interfaces):
    site.edit_node("wk-1", nm_nic("ens6", ethernet={"sr-iov": {"total-vfs": 1}}))
    assert adopted(site, interfaces) == having(extra_state={"interfaces": interfaces})


def test_the_example_is_applied_exported_and_removed():
    site = Site(workers=())
    for name in ("gpu-1", "gpu-2"):
        site.add_node(name, labels={"node-role.kubernetes.io/gpu-worker": ""}, nics=["ens1f0np0", "ens2f0np0"])
        with site.node(name) as machine:
            machine.add_infiniband_port("ib0")
    example = yaml.safe_load((Path(__file__).parents[2] / "examples/gpu-nodes.yml").read_text())
    networks, machine = example["day2net_host_networks"], site.machines["gpu-2"]
    site.converges(host_networks=networks)
    assert site.having("ens2f0np0v7") == ["gpu-1", "gpu-2"]
    assert site.addresses("ib0.8001", "gpu-2") == ["10.210.0.11/24"]
    defaults = [route for route in machine.config.routes if route["destination"] == "0.0.0.0/0"]
    assert {(route.get("table-id"), route["next-hop-interface"]) for route in defaults} >= {(202, "ens2f0np0")}
    assert sorted(rule["route-table"] for rule in machine.config.rules) == [201, 202]

    exported = site.run("export")["variables"]
    assert "extra_state" not in str(exported)
    site.only_records(**exported)

    site.succeeds(host_networks=networks, state="absent")
    assert (site.having("ens2f0np0v7"), site.having("ib0.8001"), machine.config.rules) == ([], [], [])
