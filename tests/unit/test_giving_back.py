"""We take away only what we gave."""

import copy
import json
import random

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.restore import earlier_state
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.state import read_current, read_desired
from ansible_collections.day2net.cluster.plugins.module_utils._objects.records import (
    originals_annotation,
    read_originals,
)
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import POLICY, Resource
from hosts import NFS, bond, network, nm_address, nm_bond, nm_nic, nm_route, nm_vlan, policy, vlan
from scenario import findings
from tables import Site

from lab import kube

RECORD = "day2net.cluster/original"
GONE = network(state="absent")
THEIR_ROUTE = nm_route("10.9.0.0/16", "10.7.0.1", "ens5")
THEIR_NIC = {"interfaces": [nm_nic("ens5", mtu=4000, ipv4=nm_address("10.7.0.5"))], "routes": {"config": [THEIR_ROUTE]}}
THEIR_BOND = {"interfaces": [nm_bond("bond1", "ens5", "ens6", ipv4=nm_address("10.7.0.5"))]}
THEIR_MAPPING = {"ovn": {"bridge-mappings": [{"localnet": "dc", "bridge": "br-ex"}]}}
ACCEPT = {"accept": ["interface-has-address", "interface-in-use"]}


def site_with(state, **options):
    site = Site(**options)
    with site.node("wk-1") as machine:
        machine.apply(state)
    return site


def state_of(site, node="wk-1"):
    state = copy.deepcopy(site.machines[node].state())
    for listed in state["routes"].values():
        listed.sort(key=lambda route: sorted(map(str, route.items())))
    return state


def apply(site, *networks, **options):
    return site.converges(host_networks=list(networks), **ACCEPT, **options)


def remove(site, *networks):
    return site.succeeds(host_networks=list(networks or [GONE]), **ACCEPT)


def annotations(site):
    return [stored["metadata"].get("annotations", {}) for stored in site.objects[kube.NNCP].values()]


def extra(*interfaces, **state):
    return network(extra_state={**({"interfaces": list(interfaces)} if interfaces else {}), **state})


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (THEIR_BOND, network(bonds=[bond(mode="active-backup")], vlans=[vlan(ipv4=NFS)])),
        (THEIR_BOND, network(bonds=[bond(ports=["ens5", "ens7"], mtu=9000, options={"lacp_rate": "fast"})])),
        (THEIR_BOND, network(bonds=[bond(mode="active-backup", options={"updelay": 200})], shared=True)),
        (THEIR_NIC, network(ethernets=[{"name": "ens5", "mtu": 9000, "ipv4": NFS}])),
        (THEIR_NIC, network(bonds=[bond(mtu=9000)])),
        (THEIR_NIC, network(routes=[{"to": "10.9.0.0/16", "via": "10.7.0.1", "interface": "ens5"}])),
        (THEIR_NIC, network(routes=[{"to": "10.9.0.0/16", "via": "10.7.0.1", "interface": "ens5", "metric": 9}])),
        (THEIR_NIC, network(routes=[{"to": "10.9.0.0/16", "interface": "ens5"}])),
        (THEIR_NIC, extra(routes={"config": [{**THEIR_ROUTE, "table-id": 200}]})),
        (THEIR_NIC, extra(routes={"config": [{**THEIR_ROUTE, "state": "absent"}]})),
        ({"interfaces": [nm_vlan("ens5", 7)]}, network(vlans=[{"parent": "ens5", "id": 7, "ipv4": NFS}])),
        (
            {"interfaces": [nm_nic("ens5", ipv4={"enabled": True, "dhcp": True, "auto-gateway": False})]},
            network(bonds=[bond()]),
        ),
        (THEIR_MAPPING, extra(**THEIR_MAPPING)),
        (THEIR_MAPPING, extra(ovn={"bridge-mappings": [{"localnet": "dc", "state": "absent"}]})),
        ({}, extra(**{"dns-resolver": {"config": {"server": ["192.0.2.53"], "search": ["example.com"]}}})),
    ],
)
def test_a_removal_leaves_the_node_as_it_was_found(theirs, ours):
    site = site_with(theirs)
    found = state_of(site)
    apply(site, ours)
    assert not findings(remove(site), "setting-stays")
    assert state_of(site) == found
    assert not site.objects[kube.NNCP]


def test_a_bond_that_was_restated_as_it_is_is_not_written_to_again():
    site = site_with({"interfaces": [nm_bond("bond1", "ens5", "ens6")]})
    apply(site, network(bonds=[bond(mode="active-backup")]))
    remove(site)
    assert [write.split()[0] for write in site.writes if "policies" in write] == ["DELETE"]
    assert site.having("bond1") == ["wk-1"]


def test_a_policy_with_no_record_is_not_written_and_is_removed_whole():
    site, ours = site_with(THEIR_BOND), network(bonds=[bond()])
    apply(site, ours)
    del annotations(site)[0][RECORD]
    site.leaves_alone(host_networks=[ours])
    apply(site, network(bonds=[bond(mtu=9000)]))
    remove(site)
    assert site.having("bond1") == []


@pytest.mark.parametrize(
    "step",
    [
        lambda site: apply(site, GONE, network("other", bonds=[bond()])),
        lambda site: apply(site, network(bonds=[bond()], shared=True)),
        lambda site: (
            apply(site, network(bonds=[bond()]), owner="next", adopt=True)
            and apply(site, network(bonds=[bond()]), adopt=True)
        ),
        lambda site: (
            site.edit_node("wk-1", nm_nic("bond1", type="bond", mtu=1400)) or apply(site, network(bonds=[bond()]))
        ),
    ],
    ids=["moved", "shared", "adopted", "mended"],
)
def test_the_record_follows(step):
    site = site_with(THEIR_BOND)
    found = state_of(site)
    apply(site, network(bonds=[bond()]))
    step(site)
    remove(site, GONE, network("other", state="absent"))
    assert state_of(site) == found


def test_a_link_of_ours_is_still_ours_after_a_move():
    site = Site()
    apply(site, network(bonds=[bond()]))
    apply(site, GONE, network("other", bonds=[bond()]))
    remove(site, network("other", state="absent"))
    assert site.having("bond1") == []


@pytest.mark.parametrize("module", ["network", "nncp"])
def test_each_node_of_one_policy_gets_its_own_back(module):
    site = site_with(THEIR_BOND, workers=["wk-1", "wk-2"])
    found = [state_of(site, node) for node in ("wk-1", "wk-2")]
    if module == "network":
        apply(site, network(bonds=[bond()], vlans=[{"parent": "ens7", "id": 7}], shared=True))
        apply(site, network(vlans=[{"parent": "ens7", "id": 7}], shared=True))
        assert site.having("bond1") == ["wk-1"]
        remove(site)
    else:
        site.converges(module="nncp", nncps=[policy("p", nm_bond("bond1", "ens5", "ens6", mtu=9000))], **ACCEPT)
        site.succeeds(module="nncp", name="p", state="absent")
    assert [state_of(site, node) for node in ("wk-1", "wk-2")] == found
    assert not site.objects[kube.NNCP]


def test_the_record_is_in_no_diff_and_one_from_a_later_release_stops_the_run():
    site = site_with(THEIR_BOND)
    assert RECORD not in json.dumps(apply(site, network(bonds=[bond()]))["diff"])
    annotations(site)[0][RECORD] = '{"version": 2}'
    site.refuses("record-unreadable", host_networks=[GONE], naming=["version 2"])


def test_the_record_of_500_nodes_fits():
    rng = random.Random(0)

    def originals(routes):
        def state(index):
            hops = [
                nm_route(f"2001:db8:{rng.getrandbits(16):x}:{rng.getrandbits(16):x}::/64", "fe80::1", "bond1")
                for _ in range(routes)
            ]
            link = nm_bond("bond1", "ens5", "ens6", ipv4=nm_address(f"10.7.{index // 250}.{index % 250}"))
            return {"interfaces": [link], "routes": {"config": hops}}

        return {f"worker-{index}.{'x' * 40}.example.com": state(index) for index in range(500)}

    for given, is_whole in ((originals(5), True), (originals(60), False)):
        noted = originals_annotation(given)
        assert len(noted[RECORD]) < 128 * 1024
        read = read_originals(Resource(POLICY, "p", annotations=noted))
        assert (read == given) == is_whole
        assert [state["interfaces"][0]["state"] for state in read.values()] == ["up"] * 500


def edge(*addresses):
    listed = [{"ip": ip, "prefix-length": prefix} for ip, prefix in (("198.51.100.10", 24), *addresses)]
    return nm_vlan("ens5", 40, ipv4={"enabled": True, "address": listed})


def test_a_floating_address_is_no_drift():
    site, ours = Site(), extra(edge())
    apply(site, ours)
    site.edit_node("wk-1", edge(("198.51.100.200", 32)))
    assert site.leaves_alone(host_networks=[ours])["ready"]
    assert "198.51.100.200/32" in site.addresses("ens5.40")


@pytest.mark.parametrize("prefix", [24, 32])
def test_an_address_that_was_ours_is_seen_off(prefix):
    site, old = Site(), edge(("198.51.100.200", prefix))
    apply(site, extra(old))
    apply(site, extra(edge()))
    for _ in range(2):
        site.edit_node("wk-1", old)
        apply(site, extra(edge()))
        assert site.addresses("ens5.40") == ["198.51.100.10/24"]


def test_a_removed_rule_takes_no_other_along():
    ours = {"ip-from": "10.1.0.0/24"}
    theirs = [{**ours, "route-table": 7}, {**ours, "ip-to": "10.2.0.0/24"}, {**ours, "fwmark": 3}]
    site = site_with({"route-rules": {"config": theirs[:1]}})
    apply(site, extra(**{"route-rules": {"config": [ours]}}))
    site.edit_node("wk-1", **{"route-rules": {"config": theirs[1:]}})
    remove(site)
    left = site.machines["wk-1"].config.rules
    assert len(left) == 3
    assert all(rule.items() <= kept.items() for rule, kept in zip(theirs, left, strict=True))


def test_a_removed_route_takes_none_along_that_came_later():
    site = site_with({"interfaces": THEIR_NIC["interfaces"]})
    apply(site, network(routes=[{"to": "10.9.0.0/16", "interface": "ens5"}]))
    site.edit_node("wk-1", routes={"config": [THEIR_ROUTE, {**THEIR_ROUTE, "table-id": 200}]})
    remove(site)
    left = [route for route in site.machines["wk-1"].routes() if route["next-hop-interface"] == "ens5"]
    assert [(route["next-hop-address"], route["table-id"]) for route in left] == [("10.7.0.1", 254), ("10.7.0.1", 200)]


def bridge(**options):
    return {"name": "br1", "type": "linux-bridge", "state": "up", "bridge": {"options": options, "port": []}}


DHCP = {"enabled": True, "dhcp": True, "auto-gateway": False}
RING = {"ring": {"rx": 256, "tx": 256}}
VFS = {"sr-iov": {"total-vfs": 2}}


@pytest.mark.parametrize(
    ("theirs", "first", "second", "path", "value"),
    [
        (
            {},
            nm_vlan("ens5", 7, ipv4={**DHCP, "auto-dns": False}),
            nm_vlan("ens5", 7, ipv4=DHCP),
            "ipv4/auto-dns",
            True,
        ),
        (
            {},
            bridge(stp={"enabled": False, "priority": 4096}),
            bridge(stp={"enabled": False}),
            "bridge/options/stp/priority",
            32768,
        ),
        ({}, nm_nic("ens5", lldp={"enabled": True}), nm_nic("ens5"), "lldp/enabled", False),
        (
            {"ethtool": RING},
            nm_nic("ens5", ethtool={"ring": {"rx": 512, "tx": 512}}),
            nm_nic("ens5", ethtool={"ring": {"tx": 512}}),
            "ethtool/ring/rx",
            256,
        ),
        (
            {"ethernet": VFS},
            nm_nic("ens5", ethernet={"sr-iov": {"total-vfs": 8}}),
            nm_nic("ens5"),
            "ethernet/sr-iov/total-vfs",
            2,
        ),
    ],
)
def test_a_dropped_key_is_reset(theirs, first, second, path, value):
    site = site_with({"interfaces": [nm_nic("ens5", **theirs)]})
    apply(site, extra(first))
    assert not findings(apply(site, extra(second)), "setting-stays")
    found = site.link(first["name"])
    for key in path.split("/"):
        found = found[key]
    assert found == value


def test_a_dropped_key_that_is_not_reset_is_named():
    site = Site()
    apply(site, extra(nm_nic("ens5", ethtool=RING)))
    site.warns(
        "setting-stays",
        ["ethtool.ring.rx of ens5"],
        host_networks=[extra(nm_nic("ens5", ethtool={"ring": {"tx": 256}}))],
    )
    site.converges(module="nncp", nncps=[policy("p", nm_vlan("ens6", 7, ipv4={**DHCP, "auto-dns": False}))])
    site.warns("setting-stays", ["ipv4.auto-dns"], module="nncp", nncps=[policy("p", nm_vlan("ens6", 7, ipv4=DHCP))])


def test_an_mtu_stays_under_a_vlan_that_needs_it():
    site = Site()
    apply(site, network(ethernets=[{"name": "ens5", "mtu": 9000}]))
    site.edit_node("wk-1", nm_vlan("ens5", 9, mtu=9000))
    assert "mtu of ens5" in findings(remove(site), "setting-stays")[0]["message"]
    assert site.link("ens5.9")["mtu"] == 9000


OVS = {"name": "br1", "type": "ovs-bridge", "state": "up"}
VRF = {"name": "red", "type": "vrf", "state": "up", "vrf": {"route-table-id": 7, "port": ["ens6"]}}
RULES = [{"ip-from": "10.1.0.0/24", "route-table": 7}, {"ip-from": "10.2.0.0/24", "route-table": 7}]
REPORT = {
    "interfaces": [
        {**OVS, "bridge": {"port": [{"name": "ens5"}, {"name": "patch-to-br-int"}]}},
        VRF,
        nm_nic("ens5"),
        nm_nic("ens6"),
        nm_nic("ens7", ethtool=RING, **{"802.1x": {"identity": "a", "private-key-password": "hidden"}}),
    ],
    "dns-resolver": {"config": {}, "running": {"server": ["10.0.0.2"], "search": ["dhcp.example.com"]}},
    "hostname": {"config": "wk-1"},
}


def test_the_previous_state_has_all_that_the_change_names():
    nic = nm_nic("ens7", ethtool={"ring": {"rx": 512}}, **{"802.1x": {"identity": "b", "private-key-password": "new"}})
    desired = {
        "interfaces": [{**OVS, "state": "absent"}, {**VRF, "state": "absent"}, nic],
        "dns-resolver": {"config": {"server": ["192.0.2.53"]}},
        "route-rules": {"config": [{**RULES[0], "state": "absent"}, RULES[1]]},
        "hostname": {"config": "new"},
    }
    state = earlier_state([read_desired(desired)], read_current(REPORT), [{"route-rules": {"config": RULES[:1]}}])
    links = {entry["name"]: entry for entry in state["interfaces"]}
    assert links["br1"]["bridge"] == {"allow-extra-patch-ports": True, "port": [{"name": "ens5"}]}
    assert links["red"] == VRF
    assert links["ens7"] == nm_nic("ens7", ethtool={"ring": {"rx": 256}}, **{"802.1x": {"identity": "a"}})
    assert state["dns-resolver"] == {"config": {"server": []}}
    assert state["hostname"] == {"config": "wk-1"}
    assert state["route-rules"]["config"] == [{**RULES[1], "ip-to": "", "fwmark": 0, "state": "absent"}, RULES[0]]


@pytest.mark.parametrize(("profile", "state"), [({}, "absent"), ({"identifier": "name"}, "down")])
def test_the_previous_state_of_an_idle_nic_has_a_profile_only_if_it_had_one(profile, state):
    report = {"interfaces": [{**nm_nic("ens5", mtu=1500), "state": "down", **profile}]}
    desired = read_desired({"interfaces": [nm_nic("ens5", mtu=9000)]})
    assert earlier_state([desired], read_current(report))["interfaces"][0]["state"] == state


@pytest.mark.parametrize("is_format_1", [True, False])
def test_a_bridge_with_no_section_was_made_only_if_a_record_says_so(is_format_1):
    bridge = {"name": "br1", "type": "linux-bridge", "state": "up"}
    site = site_with({"interfaces": [bridge]}) if is_format_1 else Site()
    apply(site, extra({**bridge, "mtu": 1400}))
    if is_format_1:
        del annotations(site)[0][RECORD]
    apply(site, extra({**bridge, "mtu": 1300}))
    remove(site)
    assert site.having("br1") == (["wk-1"] if is_format_1 else [])
