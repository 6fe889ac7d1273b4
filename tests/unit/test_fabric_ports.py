"""The playbook fabric: ports, port channels, VLANs and the CSV files."""

import csv

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._topology.documents import as_layouts, read_layouts
from ansible_collections.day2net.cluster.plugins.module_utils._topology.switch import Switching
from ansible_collections.day2net.cluster.plugins.plugin_utils._csv_report import csv_report
from ansible_collections.day2net.cluster.plugins.plugin_utils._fabric_files import fabric_files, fabric_result
from fabric_site import INCOMPLETE, PAIR, A, B, Cabled, Written, pair, tenant, trunk
from hosts import NFS, network, nm_bond, nm_vlan
from real_states import site_reporting
from scenario import WORKER
from tables import Site
from tenants import example

from lab import kube


def bridge(kind="linux", **keys):
    return network("vms", bridges=[{"name": "br-vm", "type": kind, "ports": ["bond1"], **keys}])


def vm_network(name="prod", **keys):
    return {"name": name, "namespaces": ["vms"], "node_selector": WORKER, **keys}


def storage(parent="bond1", vlan=300):
    return network(vlans=[{"parent": parent, "id": vlan, "ipv4": NFS}])


def test_an_lacp_bond_is_one_port_channel_on_both_leaves():
    written = Cabled().written(host_networks=[trunk(options={"lacp_rate": "fast"}), storage()])
    on_a, on_b = written[A].channels, written[B].channels
    assert [(channel.number, channel.members) for channel in on_b] == [(1, ("Ethernet11",)), (2, ("Ethernet12",))]
    assert [channel.system_id for channel in on_a] == [channel.system_id for channel in on_b]
    assert on_a[0].system_id != on_a[1].system_id
    assert (on_a[0].lacp, on_a[0].lacp_fast, on_a[0].mlag, on_a[0].mtu) == (True, True, True, 9000)
    assert on_a[0].switching == Switching((300,), "trunk")
    assert (written[A].pair, written[B].pair, written.findings) == (B, A, [])


@pytest.mark.parametrize(
    ("mode", "options", "is_channel"),
    [
        ("active-backup", {}, False),
        ("balance-xor", {}, True),
        ("balance-xor", {"balance-slb": True, "xmit_hash_policy": "vlan+srcmac"}, False),
    ],
)
def test_a_bond_without_lacp(mode, options, is_channel):
    switch = Cabled(["wk-1"]).written(host_networks=[trunk(mode, options=options), storage()])[B]
    assert [channel.lacp for channel in switch.channels] == ([False] if is_channel else [])
    assert switch.ports[0].switching == (None if is_channel else Switching((300,), "trunk"))


def test_two_bonds_with_one_number_are_refused_until_one_is_named():
    site = Cabled()
    site.cable("wk-2", "ens5", A, "Ethernet49/1")
    assert "wk-1 bond1 and wk-2 bond1" in site.written(host_networks=[trunk()]).refusal("port-channel-conflict")
    written = site.written(pair(port_channels={"wk-2/bond1": 49}), host_networks=[trunk()])
    assert [channel.number for channel in written[B].channels] == [1, 49]


def test_an_lacp_bond_on_switches_that_are_no_pair_is_refused():
    apart = [{"name": name, "platform": "eos"} for name in (A, B)]
    assert "no pair" in Cabled().written(apart, host_networks=[trunk()]).refusal("port-channel-conflict")


def test_a_bond_with_an_unknown_cable_gets_no_half_of_a_port_channel():
    written = Cabled(["wk-1"]).written(host_networks=[trunk(ports=["ens5", "ens7"])])
    assert (written[A].ports, written[A].channels) == ((), ())
    assert "ens7" in written.messages("switch-port-unknown")
    assert "NOT WRITTEN" in written.files[f"{A}.cfg"]


def test_a_trunk_has_the_vlans_of_hosts_tenants_vms_pods_and_others():
    site = Cabled(["wk-1"])
    site.add_attachment("apps/theirs", "bridge", bridge="br-vm", vlan=77)
    site.add_attachment("apps/pods", "vlan", master="bond1", vlanId=88)
    networks = [vm_network(bridge="br-vm", vlan=100), vm_network("edge", bridge="br-vm", trunk=["200-202"])]
    elsewhere = vm_network("cp", bridge="br-vm", vlan=999, node_selector={"kubernetes.io/hostname": "cp-1"})
    written = site.written(
        host_networks=[trunk(), storage(), bridge()], secondary_networks=[*networks, elsewhere], vrf_lite=[tenant()]
    )
    assert written[B].channels[0].switching.vlan_list == "77,88,100,110,200-202,300"
    assert written.row("wk-1", "ens6")["vlans"] == "77 88 100 110 200-202 300"


def test_localnets_and_internal_ports_are_on_their_ovs_bridge():
    hosts = {
        **bridge("ovs", ports=["bond1", "mig"]),
        "internal_ports": [{"name": "mig", "vlan": 40, "ipv4": NFS}],
        "extra_state": {"ovn": {"bridge-mappings": [{"localnet": "dc", "bridge": "br-vm"}]}},
    }
    written = Cabled(["wk-1"]).written(
        host_networks=[trunk(), hosts], secondary_networks=[vm_network(localnet="dc", vlan=100)]
    )
    assert written[A].channels[0].switching == Switching((40, 100), "trunk")


def test_a_bridge_gives_the_vlans_that_it_lists_and_its_native_vlan():
    written = Cabled(["wk-1"]).written(host_networks=[trunk(), bridge(vlans=["10-12"], native_vlan=5)])
    assert written[A].channels[0].switching == Switching((5, 10, 11, 12), "trunk", 5)


def test_a_vm_that_takes_every_vlan_creates_none():
    written = Cabled(["wk-1"]).written(
        host_networks=[trunk(), bridge()], secondary_networks=[vm_network(bridge="br-vm", trunk=["all"])]
    )
    assert (written[A].vlans, written.row("wk-1", "ens5")["vlans"]) == ((), "any")


def test_a_file_that_lacks_lines_which_the_switch_needs_is_written_only_with_consent():
    hosts = [network("mgmt", ethernets=[{"name": "ens5", "ipv4": {"dhcp": True}}])]
    result = Cabled(["wk-1"]).written(host_networks=hosts).result
    files, findings = fabric_files(result)
    assert (files, [finding.code for finding in findings if finding.blocks(())]) == ({}, [INCOMPLETE])
    files, findings = fabric_files(result, [INCOMPLETE])
    assert "NOT WRITTEN" in files[f"{A}.cfg"]
    reported = fabric_result(result, files, findings, "switches", [INCOMPLETE])["findings"]
    assert {finding["severity"] for finding in reported} == {"warning"}


def test_a_port_with_untagged_traffic_keeps_its_mode_until_its_vlan_is_given():
    site = Cabled(["wk-1"])
    hosts = [network("mgmt", ethernets=[{"name": "ens5", "ipv4": {"dhcp": True}}]), storage("ens5")]
    written = site.written(host_networks=hosts)
    assert written[A].ports[0].switching == Switching((300,))
    assert "mgmt" in written.messages(INCOMPLETE)
    written = site.written(pair(untagged_vlans={"mgmt": 7}), host_networks=hosts)
    assert (written[A].ports[0].switching, written.findings) == (Switching((7, 300), "trunk", 7), [])


def test_the_port_under_br_ex_only_gets_further_vlans():
    site = Cabled(["wk-1"])
    switches = pair(ports={"Ethernet40": "wk-1/ens3"}, untagged_vlans={"br-ex": 9})
    assert site.written(switches)[A].ports == ()
    (port,) = site.written(switches, secondary_networks=[vm_network(localnet="physnet", vlan=100)])[A].ports
    assert (port.is_primary, port.mtu, port.switching) == (True, None, Switching((100,)))


def test_the_port_channel_under_br_ex_of_a_real_node_is_never_guessed():
    site = site_reporting("ovn-recon/host-lldp.json", "192.168.4.201")
    rows = csv.DictReader(Written(site).files["cabling.csv"].splitlines())
    members = [row for row in rows if row["node"] == "wk-1" and row["carries_br_ex"]]
    assert {(row["bond_mode"], row["port_channel"]) for row in members} == {("802.3ad", "")}
    bond, ports = members[0]["bond"], {f"Ethernet{n}": f"wk-1/{row['nic']}" for n, row in enumerate(members, start=1)}
    switch = {"name": A, "platform": "eos", "ports": ports}
    assert "br-ex" in Written(site, switches=[switch]).messages(INCOMPLETE)
    described = Written(site, switches=[{**switch, "port_channels": {f"wk-1/{bond}": 20}}])[A]
    (channel,) = described.channels
    assert (described.ports, channel.number, channel.is_primary, channel.switching.mode) == ((), 20, True, "")
    assert channel.switching.vlans


def test_interfaces_that_were_made_by_hand_count():
    site = Cabled(["wk-1"])
    site.edit_node("wk-1", nm_bond("bond7", "ens5", "ens6", mode="802.3ad"), nm_vlan("bond7", 70))
    assert site.written()[A].channels[0].switching.vlans == (70,)


def test_a_node_that_is_not_there_yet_or_down_gets_its_lines():
    site = Cabled(["wk-1"])
    site.edit(kube.NODE, "wk-1", {"status": {"conditions": [{"type": "Ready", "status": "False"}]}})
    switches = [{**PAIR[0], "ports": {"Ethernet9": "wk-9/ens5"}}, {**PAIR[1], "ports": {"Ethernet9": "wk-9/ens6"}}]
    written = site.written(switches, host_networks=[trunk(), storage()], vrf_lite=[tenant()])
    expected = Switching((110, 300), "trunk")
    assert {channel.number: channel.switching for channel in written[B].channels} == {1: expected, 9: expected}
    assert [(each["code"], each["nodes"]) for each in written.result["findings"]] == [("switch-node-missing", ["wk-9"])]


def test_ports_takes_a_nic_role():
    switches, roles = pair(ports={"Ethernet30": "wk-1/data"}), [{"nics": {"data": "ens7"}}]
    written = Cabled(["wk-1"]).written(switches, nics=roles, host_networks=[storage("data")])
    assert [port.name for port in written[A].ports] == ["Ethernet30"]


def test_a_port_that_lldp_gives_to_another_node_is_not_written():
    written = Cabled().written(pair(ports={"Ethernet2": "wk-1/ens7"}), host_networks=[storage("ens7")])
    assert written[A].ports == ()
    assert "several NICs" in written.messages(INCOMPLETE)


@pytest.mark.parametrize(
    "port", ["Ethernet1\nreload", "Ethernet1;reload", "Ethernet1-48", "Ethernet1,2", "=1+1", "$(id)", "../x", "513"]
)
def test_a_port_name_from_lldp_never_becomes_a_command_or_a_formula(port):
    site = Cabled(["wk-1"])
    site.cable("wk-1", "ens5", A, port)
    site.cable("wk-1", "ens6", "=cmd|' /C calc'!A0\n../x", "Ethernet1")
    written = site.written(host_networks=[storage("ens5")])
    assert written[A].ports == ()
    assert sorted(written.files) == ["cabling.csv", f"{A}.cfg", f"{B}.cfg"]
    cells = [cell for row in csv.reader(written.files["cabling.csv"].splitlines()) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@")) or set(cell) & set("\n|$")]


def test_a_name_from_the_variables_stays_a_description():
    hosts = [network(bonds=[{"name": "b;`id`$x'", "mode": "lacp", "ports": ["ens5", "ens6"]}])]
    assert Cabled(["wk-1"]).written(host_networks=hosts)[A].channels[0].description == "wk-1 b__id__x_"


@pytest.mark.parametrize(
    ("switches", "word"),
    [
        ([{"name": "../leaf"}], "not a switch's name"),
        ([{"name": "a.unused"}], "not a switch's name"),
        ([{"name": "a"}, {"name": "A"}], "more than once"),
        ([{"name": "a", "pair": "a"}], "its own pair"),
        ([{"name": "a", "pair": "b"}, {"name": "b", "pair": "c"}], "the pair of c"),
        (pair(ports={"Ethernet1-48": "wk-1/ens5"}), "one port"),
        (pair(ports={"Ethernet1\nreload": "wk-1/ens5"}), "one port"),
        (pair(ports={"Ethernet1": "ens5"}), "a node and its interface"),
        (pair(ports={"Ethernet1": "wk-1/ens5", "Ethernet2": "wk-1/ens5"}), "more than one port"),
        (pair(ports={"Ethernet1/1": "wk-1/ens5", "Eth1/1": "wk-1/ens6"}), "another spelling"),
        (pair(port_channels={"wk-1/bond1": 5000}), "out of range"),
    ],
)
def test_bad_switches_are_refused(switches, word):
    result = Cabled(["wk-1"]).run("fabric", switches=switches)
    assert result["failed"]
    assert word in result["msg"]


def test_a_platform_needs_a_template_and_a_name_needs_a_cable():
    site = Cabled(["wk-1"])
    assert "aruba" in site.written(pair(platform="aruba")).refusal("invalid-value")
    assert "leaf-z" in site.written([{"name": "leaf-z", "platform": "eos"}]).messages("switch-not-cabled")


@pytest.mark.parametrize("switches", [None, [{"name": A, "pair": B}]], ids=["no switches", "another vendor"])
def test_any_site_gets_the_complete_csv_files(switches):
    site = Cabled(["wk-1"])
    networks = {
        "host_networks": [trunk(), bridge()],
        "secondary_networks": [vm_network(bridge="br-vm", vlan=100, mtu=1400)],
        "vrf_lite": [tenant()],
    }
    written = site.written(switches, **networks)
    assert list(written.files) == ["cabling.csv"]
    row = written.row("wk-1", "ens6")
    keys = ("switch", "port", "bond", "bond_mode", "lacp_rate", "port_channel", "mlag", "mtu", "vlans")
    assert [row[key] for key in keys] == [B, "Ethernet11", "bond1", "802.3ad", "slow", "1", "yes", "9000", "100 110"]
    assert "VRF amber VLAN 110 192.0.2.1" in row["peers"]

    layouts = site.plans(**networks, layouts=True)["layouts"]
    assert as_layouts(read_layouts(layouts)) == layouts
    ticket = {row["network"]: row for row in csv.DictReader(csv_report(read_layouts(layouts)).splitlines())}
    keys = ("vlan", "bond", "lacp_rate", "mtu", "switch_ports")
    assert [ticket["prod"][key] for key in keys] == ["100", "bond1", "slow", "1400", f"{A} Ethernet1; {B} Ethernet11"]


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_the_files_are_the_same_before_the_change_after_it_and_by_the_record(layout):
    site = Cabled()
    networks = {"host_networks": [trunk(options={"lacp_rate": "fast"}), storage(), bridge(vlans=[10])]}
    before = site.written(**networks).files
    site.changes(**networks, layout=layout)
    assert site.written(**networks).files == before
    assert site.written().files == before
    assert site.written(host_networks=[storage()]).files == before


def test_a_change_leaves_its_old_vlan_for_afterwards():
    site = Cabled(["wk-1"])
    site.changes(host_networks=[trunk(), storage()])
    written = site.written(host_networks=[trunk(), storage(vlan=301)])
    assert written[B].channels[0].switching.vlans == (301,)
    assert [channel.switching for channel in written.unused(B).channels] == [Switching((300,))]
    assert f"{B}.unused.cfg" in written.files


@pytest.mark.parametrize(
    "removal",
    [
        {"remove": ["storage"]},
        {"host_networks": [trunk()], "prune": True},
        {"host_networks": [{"name": "storage", "state": "absent"}]},
    ],
    ids=["by name", "pruned", "absent"],
)
def test_a_removed_network_is_unused(removal):
    site = Cabled(["wk-1"])
    site.changes(host_networks=[trunk(), storage()])
    unused = site.written(**removal).unused(A)
    assert ([channel.switching.vlans for channel in unused.channels], unused.dissolved) == ([(300,)], ())


def test_a_vlan_that_others_still_use_is_not_unused():
    site = Cabled(["wk-1"])
    site.changes(host_networks=[trunk(), bridge()], secondary_networks=[vm_network(bridge="br-vm", vlan=100)])
    assert site.written(remove=["prod"]).unused(A).channels[0].switching.vlans == (100,)
    site.add_attachment("apps/theirs", "bridge", bridge="br-vm", vlan=100)
    assert site.written(remove=["prod"]).unused(A) is None


def test_a_bond_that_leaves_lacp_dissolves_its_port_channel_and_a_withheld_one_does_not():
    site = Cabled(["wk-1"])
    site.changes(host_networks=[trunk()])
    unused = site.written(host_networks=[trunk("active-backup")]).unused(A)
    assert ([port.name for port in unused.released], unused.dissolved[0].number) == (["Ethernet1"], 1)
    assert site.written(host_networks=[trunk(ports=["ens5", "ens6", "ens7"])]).unused(A) is None


def test_ports_wins_over_lldp_with_a_warning():
    written = Cabled(["wk-1"]).written(pair(ports={"Ethernet8": "wk-1/ens5"}), host_networks=[storage("ens5")])
    assert [port.name for port in written[A].ports] == ["Ethernet8"]
    assert "LLDP shows another" in written.messages("cable-differs")


def test_the_example_can_be_planned_and_leaves_nothing_open():
    site = Site(workers=["wk-1", "wk-2"])
    site.allows(**example("switches.yml"))
    written = Written(site, **example("switches.yml"))
    assert (sorted(written.files), written.findings) == (["cabling.csv", "leaf-1a.cfg", "leaf-1b.cfg"], [])
