"""What the keyfiles of installers and tools mean."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._node.ip_config import IpConfig, Route
from ansible_collections.day2net.cluster.plugins.module_utils._node.keyfile import parse, render
from ansible_collections.day2net.cluster.plugins.module_utils._node.profile import (
    Profile,
    is_loaded_name,
    with_canonical_sections,
)

MAC = "52:54:00:AB:0C:01"


def profile(lines):
    """From lines that " | " separates. Each one also makes the round trip."""
    keyfile = parse(lines.replace(" | ", "\n"))
    assert parse(render(keyfile)) == keyfile
    return Profile("/etc/NetworkManager/system-connections/Wired connection 1.nmconnection", keyfile)


FORMS = {
    "agent installer": (
        (
            "[connection] | autoconnect=true | autoconnect-slaves=-1 | autoconnect-priority=1 | id=eno1"
            f" | interface-name=eno1 | type=802-3-ethernet | [ethernet] | cloned-mac-address={MAC} | mtu=9000"
            " | [ipv4] | address0=192.0.2.10/24 | dhcp-timeout=2147483647 | dns=192.0.2.53 | dns-priority=40"
            " | method=manual | route0=0.0.0.0/0,192.0.2.1,0 | route0_options=table=254"
            " | [ipv6] | addr-gen-mode=0 | method=disabled"
        ),
        {
            "type": "ethernet",
            "priority": 1,
            "cloned_mac": MAC,
            "mac": "",
            "mtu": 9000,
            "is_bound": True,
            "ipv4": IpConfig(
                "manual", ["192.0.2.10/24"], "", [Route("0.0.0.0/0", "192.0.2.1", 0, {"table": "254"})], ["192.0.2.53"]
            ),
            "ipv6": IpConfig("disabled"),
        },
    ),
    "vSphere template": (
        (
            "[connection] | id=Wired link 1 | type=802-3-ethernet | interface-name=ens192 | [ipv4] | method=manual"
            " | addresses=192.0.2.10/24 | gateway=192.0.2.1 | dns-search=a.example;b.example"
        ),
        {
            "id": "Wired link 1",
            "ipv4": IpConfig("manual", ["192.0.2.10/24"], "192.0.2.1", search=["a.example", "b.example"]),
        },
    ),
    "initrd DHCP": (
        (
            "[connection] | id=Wired Connection | type=ethernet | autoconnect-priority=-100 | autoconnect-retries=1"
            " | multi-connect=3 | permissions= | [ethernet] | mac-address-blacklist= | [ipv4] | dhcp-timeout=90"
            " | dns-search= | method=auto | required-timeout=20000 | [user] | org.example.Origin=initrd"
        ),
        {"multi_connect": 3, "priority": -100, "is_bound": False, "mtu": None, "ipv4": IpConfig("auto")},
    ),
    "generated": (
        "[connection] | type=ethernet | autoconnect-priority=-999 | [.nmmeta] | nm-generated=true",
        {"priority": -999, "id": "Wired connection 1.nmconnection", "autoconnect": True, "ipv6": IpConfig("auto")},
    ),
    "static bond": (
        (
            "[connection] | type=bond | interface-name=bond0 | [bond] | miimon=100 | mode=active-backup | [ipv4]"
            " | address1=192.0.2.10/24,192.0.2.1 | dhcp-hostname=wk-1 | may-fail=false | method=manual"
        ),
        {"uuid": "", "vlan_id": None, "vlan_flags": None, "ipv4": IpConfig("manual", ["192.0.2.10/24"], "192.0.2.1")},
    ),
    "legacy port": (
        "[connection] | type=ethernet | master=bond0 | slave-type=bond",
        {"controller": "bond0", "port_type": "bond", "ipv4": IpConfig("disabled")},
    ),
    "nmcli port": (
        (
            "[connection] | type=ethernet | controller=bond0 | master=bond0 | port-type=bond | slave-type=bond"
            " | [bond-port] | [proxy]"
        ),
        {"controller": "bond0", "port_type": "bond"},
    ),
    "implied port": ("[connection] | controller=b | [ethernet] | [bond-port]", {"port_type": "bond"}),
    "VRF port": (
        "[connection] | type=ethernet | controller=blue | port-type=vrf | [ipv6] | method=auto | address1=FE80::01/64",
        {"controller": "blue", "port_type": "vrf", "ipv6": IpConfig("auto", ["fe80::1/64"])},
    ),
    "VLAN": (
        "[connection] | type=vlan | [vlan] | egress-priority-map= | flags=0 | id=100 | parent=bond0",
        {"interface_name": "", "vlan_id": 100, "vlan_parent": "bond0", "vlan_flags": 0},
    ),
    "bare VLAN": ("[connection] | type=vlan", {"vlan_id": 0, "vlan_flags": 1}),
    "old VLAN": ("[vlan] | interface-name=v5 | id=5", {"type": "vlan", "interface_name": "v5"}),
    "by MAC": (
        "[802-3-ethernet] | mac-address=52:54:00:aB:c:01 | cloned-mac-address=permanent",
        {"type": "ethernet", "mac": MAC, "cloned_mac": "permanent", "is_bound": True},
    ),
    "decimal MAC": ("[ethernet] | mac-address=82;84;0;171;12;1;", {"mac": MAC}),
    "invalid values": (
        "[connection] | autoconnect=no | autoconnect-priority=1000 | [ethernet] | mtu=big | mac-address=1:2",
        {"autoconnect": True, "priority": 0, "mtu": None, "mac": ""},
    ),
    "switched off": ("[connection] | autoconnect=false", {"autoconnect": False, "type": ""}),
    "open type": ("[ethernet] | [bond]", {"type": ""}),
    "by driver": ("[ethernet] | [match] | driver=ice", {"is_bound": True}),
    "empty match": ("[ethernet] | [match]", {"is_bound": False}),
}


@pytest.mark.parametrize(("lines", "expected"), FORMS.values(), ids=FORMS)
def test_each_form_is_understood(lines, expected):
    read = profile(lines)
    assert {name: read.ip(name) if name.startswith("ipv") else getattr(read, name) for name in expected} == expected


def test_addresses_come_in_networkmanagers_order_and_the_first_gateway_counts():
    lines = (
        "[ipv4] | addresses10=192.0.2.5;25;192.0.2.99; | address10=192.0.2.4 | address2=192.0.2.9/8"
        " | address=192.0.2.1/24 | address2=192.0.2.3/192.0.2.98 | address0=192.0.2.2/33 | address01=192.0.2.7"
        " | address3=192.0.2.300/24 | address4=192.0.2.8/24,192.0.2.1,5"
    )
    read = profile(lines).ip("ipv4")
    assert read.addresses == ["192.0.2.1/24", "192.0.2.2/24", "192.0.2.3/24", "192.0.2.4/24", "192.0.2.5/25"]
    assert (read.gateway, read.ignored) == ("192.0.2.98", ["address3", "address4"])
    assert profile(f"{lines} | gateway=192.0.2.254").ip("ipv4").gateway == "192.0.2.254"
    assert profile("[ipv6] | address=fd00::1").ip("ipv6").addresses == ["fd00::1/64"]


@pytest.mark.parametrize(
    ("family", "text", "routes"),
    [
        ("ipv4", "10.0.0.0/24,,1024", ["10.0.0.0/24 metric 1024"]),
        ("ipv4", "10.0.0.0;8;192.0.2.1;5;", ["10.0.0.0/8 via 192.0.2.1 metric 5"]),
        ("ipv4", "10.0.0.0/8,0.0.0.0,", ["10.0.0.0/8"]),
        ("ipv4", "10.0.0.0/8,5", []),
        ("ipv4", "10.0.0.0/8,,4294967296", []),
        ("ipv4", "fd00::/64", []),
        ("ipv6", "fd00::/64,5", ["fd00::/64 metric 5"]),
        ("ipv6", "fd00::1", ["fd00::1/128"]),
    ],
)
def test_routes(family, text, routes):
    assert [str(route) for route in profile(f"[{family}] | routes3={text}").ip(family).routes] == routes


@pytest.mark.parametrize(
    ("lines", "fits"),
    [
        ("[ethernet]", True),
        ("[connection] | type=bond", False),
        ("[ethernet] | [connection] | interface-name=eno1", True),
        ("[ethernet] | [connection] | interface-name=eno2", False),
        (f"[ethernet] | mac-address={MAC}", True),
        ("[ethernet] | mac-address=52:54:00:00:00:02 | [connection] | interface-name=eno1", False),
        (f"[ethernet] | mac-address-blacklist=52:54:00:00:00:02;{MAC};", False),
        (f"[ethernet] | mac-address-denylist={MAC}", False),
        ("[ethernet] | [match] | interface-name=ens*;eno?;", True),
        ("[ethernet] | [match] | interface-name=ens*", False),
        ("[ethernet] | [match] | interface-name=!eno2", True),
        ("[ethernet] | [match] | interface-name=en*;!eno1", False),
        ("[ethernet] | [match] | interface-name=eno1;|!eno1", True),
        ("[ethernet] | [match] | interface-name=eno1;&ens*", False),
        ("[ethernet] | [match] | interface-name=eno[^1]", False),
        ("[ethernet] | [match] | driver=ice", True),
    ],
)
def test_which_profiles_could_claim_a_nic(lines, fits):
    assert profile(lines).fits("eno1", MAC.lower()) is fits


def test_sections_get_their_short_names_in_a_copy():
    keyfile = {"802-3-ethernet": {"mtu": "9000"}, "later": {"k": "v"}}
    short = with_canonical_sections(keyfile)
    assert list(short.items()) == [("ethernet", {"mtu": "9000"}), ("later", {"k": "v"})]
    assert short["later"] is not keyfile["later"]


def test_the_long_section_hides_the_short_one():
    read = profile(f"[802-3-ethernet] | mtu=1400 | [ethernet] | mtu=1500 | mac-address={MAC}")
    assert (read.mtu, read.mac) == (1400, "")
    assert with_canonical_sections(read.keyfile) == {"ethernet": {"mtu": "1400"}}


def test_backups_are_live_profiles():
    loaded = ["eno1", "a b.nmconnection", "a.nmconnection.bak", "a.orig", "a.1234567", "backup"]
    skipped = ["", ".eno1", "eno1~", "ca.pem", "ca.DER", "a.nmconnection.x1Y2z3", "a.backup", "a.nmmeta"]
    assert [name for name in loaded + skipped if is_loaded_name(name)] == loaded
