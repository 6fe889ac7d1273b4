"""Whatever nmstate can make is applied, verified and removed through nncp."""

import pytest
from hosts import network, nm_address, nm_bond, nm_nic, nm_route, nm_vlan, policy
from scenario import findings
from tables import Site

ADDRESS = nm_address("198.51.100.1")
KEY = "ab00" * 8


def entry(name, kind, **keys):
    return {"name": name, "type": kind, "state": "up", **keys}


def typed(name, kind, **section):
    return entry(name, kind, **{kind: {key.replace("_", "-"): value for key, value in section.items()}})


def bridge(name, *ports, kind="linux-bridge", **keys):
    return entry(name, kind, bridge={"port": [{"name": port} for port in ports]}, **keys)


def nncp(*interfaces, name="links", **state):
    return {"module": "nncp", "nncps": [policy(name, *interfaces, **state)]}


REMOVAL = {"module": "nncp", "nncps": [{"name": "links", "state": "absent"}]}


@pytest.fixture
def site():
    site = Site()
    with site.node("wk-1") as machine:
        machine.add_infiniband_port("ib0")
        machine.add_infiniband_port("ib1")
    return site


def names(site):
    return {link["name"] for link in site.machines["wk-1"].state()["interfaces"]}


MACSEC = {"encrypt": True, "mka_cak": KEY, "mka_ckn": "cd11", "port": 0, "validation": "strict", "send_sci": True}
TUNNEL = {"left": "10.250.0.11", "right": "203.0.113.9", "psk": KEY, "ikev2": "insist"}
VIRTUAL = [
    entry("br-pods", "linux-bridge", ipv4=ADDRESS),
    entry("br-empty", "ovs-bridge"),
    bridge("br-vm", "ens5", kind="ovs-bridge"),
    entry("to-archive", "ipsec", libreswan=TUNNEL, ipv4={"enabled": True, "dhcp": True}),
    typed("macsec0", "macsec", base_iface="ens6", **MACSEC),
    typed("prp0", "hsr", port1="ens5", port2="ens6", multicast_spec=40, protocol="prp"),
    typed("ib1.8001", "infiniband", base_iface="ib1", mode="datagram", pkey=32769),
    typed("left", "veth", peer="right"),
    typed("vx9", "vxlan", base_iface="ens5", id=9, remote="203.0.113.9"),
    typed("mv0", "mac-vlan", base_iface="ens5", mode="bridge"),
    typed("tap0", "mac-vtap", base_iface="ens5", mode="vepa"),
    typed("ipv0", "ipvlan", base_iface="ens5", mode="l2"),
    typed("tun4", "ip-tunnel", mode="ipip", local="10.250.0.11", remote="203.0.113.9"),
]


@pytest.mark.parametrize("link", VIRTUAL, ids=lambda link: link["name"])
def test_a_virtual_link_comes_and_goes(site, link):
    before = names(site)
    result = site.converges(**nncp(link))
    assert link["name"] in names(site)
    assert KEY not in str(result)
    site.changes(**REMOVAL)
    assert names(site) == before


def test_a_type_that_we_do_not_know_makes_an_interface(site):
    site.allows(**nncp(entry("wg0", "wireguard"), nm_vlan("wg0", 5)))


def test_the_peer_of_a_veth_can_be_used_at_once(site):
    site.converges(**nncp(typed("left", "veth", peer="right"), bridge("br1", "right")))


@pytest.mark.parametrize(
    ("link", "missing"),
    [
        (typed("macsec0", "macsec", base_iface="ens9", **MACSEC), "ens9"),
        (typed("prp0", "hsr", port1="ens5", port2="ens9"), "ens9"),
        (typed("ib9.8001", "infiniband", base_iface="ib9", mode="datagram", pkey="0x8001"), "ib9"),
        (typed("ib9", "infiniband", mode="datagram", pkey="0xFFFF"), "ib9"),
        (entry("bond9", "bond", mtu=9000), "bond9"),
    ],
)
def test_what_an_entry_does_not_make_must_be_there(site, link, missing):
    site.refuses("interface-missing", naming=[missing], **nncp(link))


def test_a_bond_may_call_its_section_bond(site):
    site.refuses("interface-missing", naming=["ens9"], **nncp(entry("b1", "bond", bond={"mode": 1, "port": ["ens9"]})))


def test_a_policy_is_edited_to_absent(site):
    links = [nm_bond("bond1", "ens5", "ens6"), nm_vlan("bond1", 50, ipv4=ADDRESS)]
    route = nm_route("203.0.113.0/24", "198.51.100.9", "bond1.50")
    site.changes(**nncp(*links, routes={"config": [route]}))
    gone = [{**each, "state": "absent"} for each in (*links, route)]
    site.converges(**nncp(*gone[:2], routes={"config": gone[2:]}))
    assert names(site).isdisjoint({"bond1", "bond1.50"})


@pytest.mark.parametrize("shared", [False, True])
def test_infiniband_ports_go_under_ethernets_and_bonds(site, shared):
    pool = {} if shared else {"ipv4": {"subnet": "198.51.100.0/24", "pool": "198.51.100.10-198.51.100.99"}}
    bond = {"name": "bond-ib", "mode": "active-backup", "ports": ["ib1"]}
    site.converges(host_networks=[network(ethernets=[{"name": "ib0", **pool}], bonds=[bond], shared=shared)])
    assert site.addresses("ib0") == ([] if shared else ["198.51.100.10/24"])


def with_functions(name, count):
    return nm_nic(name, ethernet={"sr-iov": {"total-vfs": count}})


def test_functions_are_made_and_bonded_at_once(site):
    site.converges(
        **nncp(with_functions("ens5", 4), with_functions("ens6", 4), nm_bond("b1", "ens5v0", "sriov:ens6:0"))
    )
    assert site.link("b1")["link-aggregation"]["port"] == ["ens5v0", "ens6v0"]


@pytest.mark.parametrize(("nic", "port"), [("ens5", "sriov:ens5:4"), ("ens5", "sriov:ens6:0"), ("ens9", "ens9v0")])
def test_a_function_that_will_not_come_is_missing(site, nic, port):
    site.refuses("interface-missing", **nncp(with_functions(nic, 4), nm_bond("b1", port)))


def test_infiniband_joins_only_an_active_backup_bond(site):
    lacp = nncp(nm_bond("bond-ib", "ib0", "ib1", mode="802.3ad", mtu=9000))
    result = site.refuses("bond-option-invalid", naming=["bond-ib", "ib0", "active-backup", "4092"], **lacp)
    assert findings(result, "mtu-out-of-range")
    site.converges(**nncp(nm_bond("bond-ib", "ib0", "ib1")))


@pytest.mark.parametrize(
    "links",
    [
        [bridge("br1", "ib0")],
        [bridge("br1", "ib0", kind="ovs-bridge")],
        [nm_bond("b1", "ib0"), bridge("br1", "b1")],
        [entry("br1", "linux-bridge"), entry("ib0", "infiniband", controller="br1")],
    ],
)
def test_infiniband_is_not_bridged(site, links):
    site.refuses("port-cannot-be-bridged", naming=["ib0", "br1"], **nncp(*links))


@pytest.mark.parametrize("mode", ["balance-rr", "balance-tlb", "balance-alb"])
@pytest.mark.parametrize("upper", [[bridge("br1", "bond1")], [nm_vlan("bond1", 7), bridge("br1", "bond1.7")]])
def test_some_bond_modes_do_not_suit_a_bridge(site, mode, upper):
    links = nncp(nm_bond("bond1", "ens5", mode=mode), *upper)
    assert "802.3ad" in site.warns("bond-mode-under-bridge", naming=["bond1", "br1", mode], **links)["fix"]
    site.allows(sparing=["bond-mode-under-bridge"], **nncp(nm_bond("bond1", "ens5"), *upper))


MAPPING = {"bridge-mappings": [{"localnet": "datacenter", "bridge": "br-vm"}]}


def test_a_mapped_bridge_allows_patch_ports(site):
    ovs, code = bridge("br-vm", "ens5", kind="ovs-bridge"), "mapped-bridge-needs-patch-ports"
    site.warns(code, naming=["br-vm", "allow-extra-patch-ports"], **nncp(ovs, ovn=MAPPING))
    site.allows(sparing=[code], **nncp(ovs))
    allowing = {**ovs, "bridge": {**ovs["bridge"], "allow-extra-patch-ports": True}}
    assert site.converges(**nncp(allowing, ovn=MAPPING))["findings"] == []


def test_a_localnet_is_not_mapped_to_a_linux_bridge(site):
    site.refuses("mapping-needs-ovs-bridge", naming=["br-vm"], **nncp(bridge("br-vm", "ens5"), ovn=MAPPING))
    site.allows(**nncp(ovn={"bridge-mappings": [{"localnet": "datacenter", "bridge": "br-ex"}]}))


def test_a_vlan_on_a_filtering_bridge_gets_nothing(site):
    trunk, vlan, code = bridge("br-trunk", "ens5"), nm_vlan("br-trunk", 40), "vlan-on-filtering-bridge"
    assert "vlan: {}" in site.warns(code, naming=["br-trunk.40", "ens5"], **nncp(trunk, vlan))["fix"]
    trunk["bridge"]["port"][0]["vlan"] = {}
    site.allows(sparing=[code], **nncp(trunk, vlan))


@pytest.mark.parametrize(
    "link",
    [bridge("br-pods", ipv4=ADDRESS), entry("any0", "dummy", ipv4=ADDRESS), entry("lo", "loopback", ipv4=ADDRESS)],
)
def test_nodes_share_an_address_that_leads_to_no_nic(link):
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(**nncp(link, name="first", selector={"kubernetes.io/hostname": "cp-1"}))
    site.converges(**nncp(link))


@pytest.mark.parametrize(
    "links",
    [
        [bridge("br1", "ens5", ipv4=ADDRESS)],
        [entry("br1", "linux-bridge", ipv4=ADDRESS), nm_nic("ens5", controller="br1")],
        [typed("vx9", "vxlan", id=9), bridge("br1", "vx9", ipv4=ADDRESS)],
        [bridge("br1", "ens5"), nm_vlan("br1", 7, ipv4=ADDRESS)],
    ],
)
def test_nodes_share_no_address_on_a_link(links):
    Site(workers=["wk-1", "wk-2"]).refuses("address-in-use", **nncp(*links))


@pytest.mark.parametrize("table", [{"table-id": 200}, {"vrf-name": "backup"}])
@pytest.mark.parametrize("where", ["same policy", "same run", "on the node"])
def test_a_route_names_the_table_of_a_hosts_own_vrf(site, table, where):
    vrf, nic = typed("backup", "vrf", route_table_id=200), nm_nic("ens5", controller="backup", ipv4=ADDRESS)
    routes = {"config": [{**nm_route("0.0.0.0/0", "198.51.100.9", "ens5"), **table}]}
    policies = [policy("b", nic, *([vrf] if where == "same policy" else []), routes=routes)]
    if where == "same run":
        policies.insert(0, policy("a", vrf))
    if where == "on the node":
        site.edit_node("wk-1", vrf)
    site.converges(module="nncp", nncps=policies)


@pytest.mark.parametrize(
    "link", [entry("lo", "loopback", ipv4=nm_address("198.51.100.1", 32)), entry("ib0", "infiniband", ipv4=ADDRESS)]
)
def test_a_link_that_stays_gives_its_address_back(site, link):
    site.converges(**nncp(link))
    site.changes(**REMOVAL)
    assert not [address for address in site.addresses(link["name"]) if address.startswith("198")]


def test_a_nic_that_is_picked_by_mac_comes_and_goes(site):
    picked = {"identifier": "mac-address", "mac-address": site.link("ens5")["mac-address"]}
    site.converges(**nncp(nm_nic("storage0", ipv4=ADDRESS, **picked)))
    assert site.addresses("ens5") == ["198.51.100.1/24"]
    site.changes(**REMOVAL)
    assert site.addresses("ens5") == []


@pytest.mark.parametrize("option", ["balance_slb", "balance-slb"])
def test_balance_slb_has_two_spellings(site, option):
    bond = nm_bond("bond1", "ens5", "ens6", mode="balance-xor")
    bond["link-aggregation"]["options"] = {option: True, "xmit_hash_policy": "vlan+srcmac"}
    site.allows(**nncp(bond))


@pytest.mark.parametrize("name", ["base-iface", "mtu", "controller"])
def test_a_capture_may_have_the_name_of_a_key(site, name):
    run = nncp(nm_nic(f"{{{{ capture.{name}.interfaces.0.name }}}}"))
    run["nncps"][0]["spec"]["capture"] = {name: 'interfaces.description == "storage uplink"'}
    site.allows(**run, accept=["capture-not-checked"])
