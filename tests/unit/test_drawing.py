"""The report's drawing of bridges, partitions and a host's own VRFs."""

import csv

import pytest
from ansible_collections.day2net.cluster.plugins.plugin_utils._csv_report import csv_report
from ansible_collections.day2net.cluster.plugins.plugin_utils._drawing import draw
from hosts import NFS, bond, network, nm_nic
from tables import Site

LINKS = {
    "ethernets": [{"name": "ens8", "vfs": 8}],
    "infinibands": [{"name": "ib0.8001", "parent": "ib0", "pkey": 0x8001}],
    "bonds": [bond()],
    "vlans": [{"parent": "ens8", "id": 300, "ipv4": NFS}],
    "vrfs": [{"name": "backup", "table": 200, "ports": ["ens8.300"]}],
    "bridges": [
        {"name": "br-vm", "type": "ovs", "ports": ["bond1"]},
        {"name": "br-dmz", "type": "linux", "ports": ["ens7"], "vlans": [100, "200-210"]},
    ],
    "bridge_mappings": [{"localnet": "datacenter", "bridge": "br-vm"}, {"localnet": "machines", "bridge": "br-ex"}],
}


def layouts_of(**keys):
    site = Site()
    with site.node("wk-1") as machine:
        machine.add_infiniband_port("ib0")
    return site.succeeds(host_networks=[network(**keys)], layouts=True)["layouts"]


@pytest.fixture(scope="module")
def layouts():
    return layouts_of(**LINKS)


def boxes(layout, faults=""):
    """By title: the column, the caption, and the titles of the boxes that it hangs on."""
    drawing = draw(layout, faults)
    columns = {label.x: label.text for label in drawing.headings}

    def is_joined(left, right):
        start, end = f"M{left.x + left.width} {left.y + 22}H", f"V{right.y + 22}H{right.x}"
        return any(line.startswith(start) and line.endswith(end) for line in drawing.lines)

    assert len({(shape.x, shape.y) for shape in drawing.shapes}) == len(drawing.shapes)
    return {
        shape.title.text: (
            columns[shape.x],
            shape.caption.text,
            [left.title.text for left in drawing.shapes if is_joined(left, shape)],
        )
        for shape in drawing.shapes
    }


@pytest.mark.parametrize(
    ("title", "column", "caption", "left"),
    [
        ("ens8", "NIC or dummy", "8 VFs", []),
        ("ib0.8001", "Partition", "0x8001", ["ib0"]),
        ("br-vm", "Bridge", "OVS", ["bond1"]),
        ("br-dmz", "Bridge", "VLAN 100, 200-210", ["ens7"]),
        ("br-ex", "Bridge", "OVS", ["ens3"]),
        ("datacenter", "On the bridge", "localnet", ["br-vm"]),
        ("backup", "VRF", "table 200", ["ens8.300"]),
    ],
)
def test_each_has_its_column_and_hangs_on_what_carries_it(layouts, title, column, caption, left):
    found = boxes(layouts["wk-1"])[title]
    assert (found[0], found[1][: len(caption)], found[2]) == (column, caption, left)


@pytest.mark.parametrize("is_declared", [True, False], ids=["with its links", "on links that are there"])
def test_a_secondary_network_hangs_on_its_bridge_or_localnet(is_declared):
    site = Site()
    links = {"host_networks": [network(**{key: LINKS[key] for key in ("bonds", "bridges", "bridge_mappings")})]}
    site.succeeds(**links)
    networks = [
        {"name": "dmz", "namespaces": ["vms-a", "vms-b"], "bridge": "br-dmz", "vlan": 200},
        {"name": "prod", "namespaces": ["vms-a"], "localnet": "datacenter", "mtu": 1400},
    ]
    layout = site.plans(**(links if is_declared else {}), secondary_networks=networks, layouts=True)["layouts"]["wk-1"]
    found = boxes(layout)
    assert found["dmz"] == ("Secondary network", "VLAN 200, MTU 1500", ["br-dmz"])
    assert found["prod"] == ("Secondary network", "untagged, MTU 1400", ["datacenter"])
    assert (found["datacenter"][2], found["br-vm"][2], found["br-dmz"][2]) == (["br-vm"], ["bond1"], ["ens7"])


def test_a_port_that_names_its_bridge_makes_no_vrf_of_it():
    bridge = {"name": "br1", "type": "linux-bridge", "state": "up"}
    drawn = boxes(layouts_of(extra_state={"interfaces": [bridge, nm_nic("ens5", controller="br1")]})["wk-1"])
    assert {title: (column, left) for title, (column, _, left) in drawn.items()} == {
        "br1": ("Bridge", ["ens5"]),
        "ens5": ("NIC or dummy", []),
    }


def test_the_fabric_team_sees_the_nics_under_a_bridge(layouts):
    rows = {row["interface"]: row["nics"] for row in csv.DictReader(csv_report(layouts).splitlines())}
    assert (rows["br-vm"], rows["br-dmz"], rows["ib0.8001"]) == ("ens5 ens6", "ens7", "ib0")
