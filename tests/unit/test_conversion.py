import json

import pytest
from fake_node import BOND, DHCP, PROFILES, STATIC, FakeNode, link

ABSENT = {**BOND, "state": "absent"}


@pytest.fixture
def node(tmp_path):
    return FakeNode(tmp_path)


def test_addressing_and_unknown_keys_follow_the_address_and_hardware_stays(node):
    node.add(
        "eno2.nmconnection", "[connection]\nid=eno2\ntype=ethernet\ninterface-name=eno2\n[ipv4]\nmethod=disabled\n"
    )
    node.add("eno1.nmconnection.bak", STATIC)
    node.add("eno3.nmconnection", "[connection]\nid=eno3\ntype=ethernet\ninterface-name=eno3\n")
    node.write("etc/ovnk/default_bridge", "eno1\n", 0o644)
    before = node.keyfiles()["eno1"]
    node.convert()

    files = node.keyfiles()
    assert sorted(files) == ["bond0", "bond0-port-eno1", "bond0-port-eno2", "eno3"]
    assert [files["bond0"][section] for section in ("ipv4", "ipv6", "user")] == [
        before[section] for section in ("ipv4", "ipv6", "user")
    ]
    assert files["bond0"]["connection"]["zone"] == "trusted"
    assert files["bond0"]["ethernet"] == {"mtu": "1400", "cloned-mac-address": "00:00:5E:00:53:11"}
    assert files["bond0-port-eno1"]["ethernet"] == {"speed": "1000", "mtu": "1400"}
    assert files["bond0-port-eno1"]["ethtool"] == {"ring-rx": "4096"}
    assert "ipv4" not in files["bond0-port-eno2"]
    assert node.files()["default_bridge"] == ("bond0\n", 0o644)
    assert {mode for name, (_, mode) in node.files().items() if name.startswith("bond0")} == {0o600}
    assert node.step("plan")["paths"] == []
    assert not any(command[0] == "nmcli" and "--offline" not in command for command in node.commands)


def test_the_files_are_the_same_on_every_run(tmp_path):
    first, second = FakeNode(tmp_path / "a"), FakeNode(tmp_path / "b")
    first.convert()
    second.convert()
    assert first.files() == second.files()


def test_the_arp_monitor_is_refused_under_br_ex(tmp_path):
    node = FakeNode(tmp_path, DHCP)
    assert node.codes(options={"arp_interval": 200, "arp_ip_target": "192.0.2.1"}) == ["bond-option-invalid"]


def test_the_bond_keeps_the_identity_of_the_nic_with_the_lease(tmp_path):
    ipv6 = {"method": "auto", "addr-gen-mode": "eui64", "dhcp-duid": "ll", "dhcp-iaid": "mac"}
    node = FakeNode(tmp_path, DHCP + "dhcp-client-id=mac\n[ipv6]\n" + "".join(f"{k}={v}\n" for k, v in ipv6.items()))
    assert node.codes(options={"fail_over_mac": "active"}) == ["bond-option-invalid"]
    node.swap()
    bond = node.keyfiles()["bond0"]
    assert bond["ethernet"] == {"cloned-mac-address": "00:00:5E:00:53:11"}
    assert (bond["ipv4"], bond["ipv6"]) == ({"method": "auto", "dhcp-client-id": "mac"}, ipv6)
    node.boot()
    node.links["br-ex"] = link("br-ex", "openvswitch", ["192.0.2.99/24"], dynamic=True)
    assert node.step("status")["problems"] == ["br-ex lacks 192.0.2.21"]


def test_an_identity_from_the_permanent_mac_is_spelt_out(tmp_path):
    node = FakeNode(tmp_path, DHCP + "dhcp-client-id=perm-mac\n")
    node.convert()
    assert node.keyfiles()["bond0"]["ipv4"]["dhcp-client-id"] == "01:00:00:5e:00:53:11"


def test_a_saved_br_ex_profile_is_refused(node):
    name = "ovs-if-br-ex-0b7c1d52-6a40-4e0f-9d11-3f5a2c8e7b90.nmconnection"
    node.add(name, "[connection]\nid=ovs-if-br-ex\ntype=ovs-interface\ninterface-name=br-ex\n[ipv4]\nmethod=auto\n")
    plan = node.step("plan")
    assert [(each["code"], name in each["message"]) for each in plan["findings"]] == [
        ("persistent-br-ex-profile", True)
    ]
    assert "paths" not in plan


def test_the_boot_scripts_copies_are_never_the_source(node):
    copy = "[connection]\nid=ovs-if-phys0\ntype=ethernet\ninterface-name=eno1\nautoconnect-priority=100\nmaster=x\n"
    node.write("run/NetworkManager/system-connections/ovs-if-phys0.nmconnection", copy)
    node.convert()
    assert node.keyfiles()["bond0"]["ipv4"]["address0"] == "192.0.2.21/24"


def test_the_installers_catch_all_stays_for_the_other_nics(tmp_path):
    text = "[connection]\nid=Wired Connection\ntype=ethernet\nmulti-connect=3\n[ipv4]\nmethod=auto\ndhcp-timeout=90\n"
    node = FakeNode(tmp_path, text, "default_connection.nmconnection")
    node.links["eno2"] = link("eno2", addresses=["192.0.2.77/24"], dynamic=True)
    node.convert()
    assert node.files()["default_connection.nmconnection"][0] == text
    assert "multi-connect" not in node.keyfiles()["bond0"]["connection"]
    assert node.step("plan")["paths"] == []


def test_a_static_catch_all_is_retired_so_that_no_other_nic_takes_the_address(tmp_path):
    node = FakeNode(tmp_path, STATIC.replace("interface-name=eno1\n", ""))
    node.convert()
    assert "eno1" not in node.keyfiles()


def test_a_node_with_a_profile_under_run_alone(tmp_path):
    name = "run/NetworkManager/system-connections/Wired connection 1.nmconnection"
    node = FakeNode(tmp_path, DHCP + "[.nmmeta]\nnm-generated=true\n", name)
    node.convert()
    assert ".nmmeta" not in node.keyfiles()["bond0"]
    node.convert(ABSENT)
    assert node.files() == {}


def test_a_vlan_on_top_moves_to_the_bond(tmp_path):
    vlan = "[connection]\nid=v\ntype=vlan\ninterface-name=eno1.100\n[vlan]\nparent=eno1\nid=100\nflags=1\n"
    node = FakeNode(tmp_path, vlan + "[ipv4]\nmethod=manual\naddress1=192.0.2.21/24,192.0.2.1\n", "v.nmconnection")
    node.write("etc/ovnk/default_bridge", "eno1.100\n")
    node.boot()
    node.convert()
    files = node.keyfiles()
    assert files["bond0.100"]["vlan"] == {"parent": "bond0", "id": "100", "flags": "1"}
    assert files["bond0.100"]["ipv4"]["address1"] == "192.0.2.21/24,192.0.2.1"
    assert (files["bond0"]["ipv4"], "v" in files) == ({"method": "disabled"}, False)
    assert node.files()["default_bridge"][0] == "bond0.100\n"
    assert node.step("plan")["paths"] == []


def test_a_bond_changes_and_then_returns_to_the_first_profiles(node):
    original = node.files()
    node.convert()
    uuid = node.keyfiles()["bond0"]["connection"]["uuid"]
    changed = {**BOND, "mode": "balance-xor", "ports": ["eno2", "eno3"], "options": {"miimon": 200}}
    node.convert(changed)
    files = node.keyfiles()
    assert (files["bond0"]["bond"]["mode"], files["bond0"]["bond"]["miimon"]) == ("balance-xor", "200")
    assert files["bond0"]["connection"]["uuid"] == uuid
    assert sorted(files) == ["bond0", "bond0-port-eno2", "bond0-port-eno3", "idle-eno1"]
    assert node.step("plan", changed)["paths"] == []
    node.convert(ABSENT)
    assert node.files() == original
    assert node.step("plan", ABSENT)["paths"] == []


def test_the_diff_masks_secrets(tmp_path):
    node = FakeNode(tmp_path, STATIC + "[802-1x]\n# was hunter1\nidentity=wk-1\npassword=hunter2\n")
    plan = json.dumps(node.step("plan"))
    assert "identity=wk-1" in plan
    assert "hunter" not in plan
    node.convert()
    assert node.keyfiles()["bond0-port-eno1"]["802-1x"]["password"] == "hunter2"


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda node: node.links.pop("eno2"), "interface-missing"),
        (lambda node: node.links["eno2"].update(flags=["UP"]), "port-has-no-carrier"),
        (lambda node: node.links["eno2"].update(master="bond9"), "interface-in-use"),
        (lambda node: node.links.update(eno2=link("eno2", addresses=["10.0.0.1/24"])), "interface-in-use"),
        (lambda node: node.links.update(bond0=link("bond0", "bond")), "interface-in-use"),
        (lambda node: node.links.update(v=link("v", "vlan", link="eno1", data={"id": 5})), "old-nic-still-claimed"),
        (lambda node: node.add("v", "[connection]\ntype=vlan\n[vlan]\nparent=eno1\nid=5\n"), "old-nic-still-claimed"),
        (lambda node: node.write("etc/nmstate/openshift/applied", ""), "br-ex-managed-by-nmstate"),
        (lambda node: node.add("x.nmconnection", "Warning: stray line\n[connection]\n"), "profile-unreadable"),
        (lambda node: node.write("etc/sysconfig/network-scripts/ifcfg-eno1", "DEVICE=eno1"), "profile-unreadable"),
        (lambda node: node.add("eno1.nmconnection", STATIC.replace("2.21", "2.22")), "profile-unreadable"),
        (lambda node: node.add("twin", STATIC.replace("192.0.2.53", "192.0.2.54")), "profile-unreadable"),
        (lambda node: node.write(f"{PROFILES}/eno1.nmconnection", STATIC, 0o644), "profile-not-found"),
        (lambda node: node.write("etc/ovnk/default_bridge", "eno3"), "unsupported-uplink"),
        (lambda node: node.write("proc/cmdline", "ro ip=eno1:dhcp rd.neednet=1"), "kernel-arguments-win"),
        (lambda node: node.links.pop("br-ex"), "unsupported-uplink"),
    ],
)
def test_refusals_change_nothing(node, spoil, code):
    assert node.codes() == []
    spoil(node)
    before = node.files()
    assert node.codes() == [code]
    assert node.step("swap", paths=[], node_addresses=[])["findings"][0]["code"] == code
    assert node.files() == before
    assert not node.guard.is_installed()


def test_what_nmcli_would_drop_is_refused(node):
    run = node.run

    def lossy(command, given=""):
        return (0, "Warning: x\n" + given.replace("mtu=1400\n", "")) if "--offline" in command else run(command)

    node.steps = type(node.steps)(str(node.root), lossy)
    assert set(node.codes()) == {"keyfile-not-read-back"}


def test_lacp_needs_a_partner_on_every_port(node):
    node.swap({**BOND, "mode": "802.3ad"})
    node.boot()
    assert len(node.step("status")["problems"]) == 2
    node.links["bond0"]["linkinfo"]["info_data"]["ad_info"] = {"aggregator": 1, "partner_mac": "00:00:5e:00:53:99"}
    for name, aggregator in (("eno1", 1), ("eno2", 2)):
        node.links[name]["linkinfo"]["info_slave_data"] = {"ad_aggregator_id": aggregator}
    assert node.step("status")["problems"] == ["eno2 has no LACP partner in the bond's aggregator"]
