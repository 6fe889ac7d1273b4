"""A dual-stack node whose br-ex is on a VLAN."""

import pytest
from fake_node import BOND, FakeNode, link

ABSENT = {**BOND, "state": "absent"}
ADDRESSES = ["192.0.2.21/24", "2001:db8::21/64"]

NO_IP = "[ipv4]\nmethod=disabled\n[ipv6]\nmethod=disabled\n"
NIC = "[connection]\nid=eno1\ntype=802-3-ethernet\ninterface-name=eno1\n[ethernet]\nmtu=9000\n"
VLAN = """\
[connection]
id=machine
type=vlan
interface-name={name}
autoconnect-priority=1
[vlan]
parent=eno1
id=100
flags=0
[ethernet]
mtu=1400
[ipv4]
method=manual
address0=192.0.2.21/24
route0=0.0.0.0/0,192.0.2.1,0
[ipv6]
method=manual
addr-gen-mode=0
address0=2001:DB8:0:0::21/64
route0=::/0,2001:db8::1
"""


def tagged_node(root, name="eno1.100", nic_ip=NO_IP):
    node = FakeNode(root, NIC + nic_ip)
    node.add("machine.nmconnection", VLAN.format(name=name))
    node.links["br-ex"] = link("br-ex", "openvswitch", ADDRESSES)
    node.gateways["-6"] = "2001:db8::1"
    node.boot()
    return node


@pytest.mark.parametrize(("name", "new_name"), [("eno1.100", "bond0.100"), ("vlan100", "vlan100")])
def test_it_converts_changes_its_bond_and_returns(tmp_path, name, new_name):
    node = tagged_node(tmp_path, name)
    original, before = node.files(), node.keyfiles()["machine"]
    node.convert()
    files = node.keyfiles()
    assert set(files) == {"bond0", "bond0-port-eno1", "bond0-port-eno2", new_name}
    assert all(files[new_name][section] == before[section] for section in ("ipv4", "ipv6", "ethernet"))
    assert (files[new_name]["vlan"]["parent"], files["bond0"]["ethernet"]["mtu"]) == ("bond0", "9000")
    assert node.step("plan")["paths"] == []

    node.convert({**BOND, "mode": "balance-xor"})
    assert node.keyfiles()[new_name] == files[new_name]
    node.convert(ABSENT)
    assert (node.files(), node.uplink) == (original, name)


def test_no_policy_may_claim_the_vlan_under_either_name(tmp_path):
    node = tagged_node(tmp_path)
    assert {"eno1.100", "bond0.100"} <= set(node.step("plan")["claimed"])
    node.convert()
    assert {"eno1.100", "bond0.100"} <= set(node.step("plan", ABSENT)["claimed"])


@pytest.mark.parametrize(
    ("nic_ip", "leases", "methods"),
    [
        ("[ipv4]\nmethod=auto\n[ipv6]\nmethod=dhcp\n", [], ["disabled", "disabled"]),
        ("", [], ["disabled", "disabled"]),
        ("[ipv4]\nmethod=auto\n[ipv6]\nmethod=link-local\n", [], ["disabled", "link-local"]),
        ("[ipv4]\nmethod=auto\n[ipv6]\nmethod=auto\n", ["198.51.100.7/24"], ["auto", "auto"]),
    ],
)
def test_the_bond_under_it_waits_for_no_lease_that_its_nic_never_got(tmp_path, nic_ip, leases, methods):
    node = tagged_node(tmp_path, nic_ip=nic_ip)
    node.links["eno1"] = link("eno1", addresses=leases, dynamic=True)
    node.convert()
    assert [node.keyfiles()["bond0"][family]["method"] for family in ("ipv4", "ipv6")] == methods
    assert node.step("plan")["paths"] == []


def ipv6_address(node):
    return node.links["br-ex"]["addr_info"][1]


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda node: ipv6_address(node).update(local="2001:db8::22"), "br-ex lacks 2001:db8::21/64"),
        (lambda node: ipv6_address(node).update(tentative=True, dadfailed=True), "br-ex lacks 2001:db8::21/64"),
        (lambda node: node.gateways.pop("-6"), "br-ex has no IPv6 default route"),
        (lambda node: node.links["vlan100"].update(link="eno1"), "vlan100 is on eno1, not on bond0"),
    ],
)
def test_the_proof_needs_both_families_and_the_vlan_on_the_bond(tmp_path, spoil, problem):
    node = tagged_node(tmp_path, "vlan100")
    node.swap()
    node.boot()
    assert node.step("status")["problems"] == []
    spoil(node)
    assert node.step("status")["problems"] == [problem]
