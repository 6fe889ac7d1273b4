"""What happens before the keyfiles are read, and who could log in if they fail."""

import json

import pytest
from fake_node import FakeNode

RHCOS = (
    "BOOT_IMAGE=(hd0,gpt3)/ostree/rhcos-1/vmlinuz rw ignition.platform.id=metal root=UUID=0b7c1d52 rootflags=prjquota"
)
MARK = "run/NetworkManager/initrd/neednet"
NBFT = "sys/firmware/acpi/tables/NBFT"
CLEANER = "var/lib/mco/nm-clean-initrd-state"
GENERATED = "[user]\norg.freedesktop.NetworkManager.origin=nm-initrd-generator\n"
RUNTIME = "run/NetworkManager/system-connections"


@pytest.fixture
def node(tmp_path):
    return FakeNode(tmp_path)


def boot_with(node, arguments, *files):
    node.write("proc/cmdline", f"{RHCOS} {arguments}\n")
    for path in files:
        node.write(path, "")


@pytest.mark.parametrize(
    ("arguments", "files", "named"),
    [
        ("rd.neednet=1 rd.luks.name=0b7c=root rd.luks.options=_netdev", [], "(rd.neednet), by its defaults"),
        ("rd.neednet", [], "rd.neednet"),
        ('rd.neednet="yes"', [], "rd.neednet"),
        ("rd.neednet=0 rd.neednet=1", [], "rd.neednet"),
        ("rd.neednet=1", [CLEANER], "rd.neednet"),
        ("rd.neednet=1 ip=192.0.2.21::192.0.2.1:24::eno1:none", [CLEANER], "by ip=192.0.2.21::192.0.2.1:24::eno1:none"),
        ("rd.iscsi.firmware=1 ip=ibft", [], "rd.iscsi.firmware"),
        ("rd.iscsi.firmware rd.neednet=0", [], "rd.iscsi.firmware"),
        ("netroot=iscsi:wk:hunter2@192.0.2.9::::iqn.2026-01.org.example:a", [], "(netroot)"),
        ("root=iscsi:wk:hunter2@192.0.2.9::::iqn.2026-01.org.example:a", [], "(root=iscsi)"),
        ("root=nfs4:192.0.2.9:/root", [], "root=nfs4"),
        ("rd.nvmf.discover=tcp,192.0.2.9,,4420 rd.nvmf.discover=rdma,192.0.2.8", [], "rd.nvmf.discover=tcp"),
        ("", [NBFT], "NVMe boot table"),
        ("", [MARK], "in this boot"),
    ],
)
def test_an_initramfs_that_starts_the_network_is_refused(node, arguments, files, named):
    boot_with(node, arguments, *files)
    plan = node.step("plan")
    [finding] = plan["findings"]
    assert (finding["code"], named in finding["message"]) == ("kernel-arguments-win", True)
    assert "hunter2" not in json.dumps(plan)


@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        ("", []),
        ("ip=00-00-5e-00-53-11:dhcp", []),
        ("ip=eno1:dhcp,dhcp6 nameserver=192.0.2.53", [CLEANER]),
        ("bond=bond9:eno3 vlan=bond9.5:bond9 ip=bond9.5:dhcp", []),
        ("rd.neednet=1 rd.neednet=0", []),
        ("rd.neednet=off rd.iscsi.firmware=no netroot=", []),
        ('x.rd.neednet=1 note="not rd.neednet=1"', []),
        ("rd.luks.name=0b7c=root rd.iscsi.initiator=iqn.2026-01.org.example:wk", []),
        ("rd.nvmf.discover=fc,auto", []),
        ("rd.nvmf.discover=tcp,192.0.2.9 rd.nonvmf", [NBFT]),
        ("rd.nvmf.nonbft", [NBFT]),
        ("ignition.firstboot", [MARK]),
    ],
)
def test_one_that_does_not_passes(node, arguments, files):
    boot_with(node, arguments, *files)
    assert node.codes() == []


def test_the_refusal_can_be_accepted_and_spares_a_rerun(node):
    boot_with(node, "rd.neednet=1")
    paths = node.step("plan")["paths"]
    assert node.step("swap", paths=paths, accept=["kernel-arguments-win"])["changed"]
    node.boot()
    assert node.step("confirm")["confirmed"]
    assert node.codes() == []


@pytest.mark.parametrize(
    ("arguments", "codes"),
    [("rd.neednet=1 bond=bond0:eno1,eno2", ["kernel-arguments-win"]), ("rd.neednet=1", []), ("bond=bond0:eno1", [])],
)
def test_the_way_back_is_refused_only_where_the_initramfs_would_keep_the_bond(node, arguments, codes):
    node.convert()
    boot_with(node, arguments)
    assert node.codes(state="absent") == codes


def test_the_assisted_installers_dhcp_node_converts(tmp_path):
    connection = "[connection]\nid=00:00:5E:00:53:11\ntype=ethernet\nautoconnect-priority=-100\nmulti-connect=1\n"
    profile = f"{connection}[ethernet]\nmac-address=00:00:5E:00:53:11\n[ipv4]\nmethod=auto\n{GENERATED}"
    node = FakeNode(tmp_path, profile, f"{RUNTIME}/00:00:5E:00:53:11.nmconnection")
    boot_with(node, "ip=00-00-5e-00-53-11:dhcp")
    node.convert()
    assert node.keyfiles()["bond0"]["ipv4"] == {"method": "auto"}
    assert node.step("plan")["paths"] == []


@pytest.mark.parametrize(("name", "codes"), [("eno1.100", ["kernel-arguments-win"]), ("vlan100", [])])
def test_a_vlan_from_the_arguments_must_not_return_beside_the_bonds(tmp_path, name, codes):
    vlan = f"[connection]\nid=v\ntype=vlan\ninterface-name={name}\n[vlan]\nparent=eno1\nid=100\n"
    node = FakeNode(tmp_path, vlan)
    node.write(f"{RUNTIME}/{name}.nmconnection", vlan + GENERATED)
    node.boot()
    assert node.codes() == codes


HASH = "$6$saltsalt$c2VjcmV0c2VjcmV0"


@pytest.mark.parametrize(
    ("root", "core", "warned"),
    [
        ("*", "*", True),
        ("!locked", "!!", True),
        ("*", "", True),
        ("*", f"!{HASH}", True),
        ("*", HASH, False),
        (HASH, "*", False),
    ],
)
def test_a_node_with_no_console_password_is_warned_of_and_no_hash_leaves_it(node, root, core, warned):
    users = {"root": root, "hardcore": HASH, "core": core}
    node.write("etc/shadow", "".join(f"{user}:{field}:19418:0:99999:7:::\n" for user, field in users.items()))
    assert node.codes() == (["no-console-password"] if warned else [])
    assert "saltsalt" not in json.dumps([node.step("plan"), node.step("status"), node.commands])


def test_the_warning_stops_nothing_and_comes_only_before_a_reboot(node):
    node.write("etc/shadow", "core:*:19418::::::\n")
    node.convert()
    assert node.codes() == []
    assert node.codes(state="absent") == ["no-console-password"]
