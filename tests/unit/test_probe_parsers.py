"""The probes, on what Linux 6.12 and FRR 10.3 printed in tests/guest/wire/test_packets.py, which writes the files."""

import json
import re
from pathlib import Path

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._probe import parsers, targets
from ansible_collections.day2net.cluster.plugins.module_utils._probe.probes import probe

CAPTURED = Path(__file__).with_name("captured")
BOND, ROUTES = "cat /proc/net/bonding/bond1", "ip -4 -json route show vrf teal"
SUMMARY = "vtysh -c show bgp vrf teal summary json"
PEER, OWN = "198.18.120.1", ("10.10.0.0/16",)
RECEIVED = f"vtysh -c show bgp vrf teal ipv4 unicast neighbors {PEER} routes json"
VNIS, OFFERS = "vtysh -c show evpn vni json", "vtysh -c show bgp l2vpn evpn route detail type {} json"
L2, L3 = targets.Segment("jade", "L2", 10300, "64513:10300"), targets.Segment("jade", "L3", 50300, "64513:50300")
TEAL = targets.Targets({"bond1"}, {targets.Path("bond1.120", PEER, 9000)}, {targets.Peer("teal", PEER, True, OWN)})


def captured(scene):
    """Each command's status and output."""
    _, *parts = re.split(r"^\$ (.*) # (\d+)\n", (CAPTURED / f"{scene}.txt").read_text(), flags=re.MULTILINE)
    return {command: (int(status), output) for command, status, output in zip(parts[::3], parts[1::3], parts[2::3])}


def printed(scene, command):
    return captured(scene)[command][1]


def replay(answers, wanted):
    findings = probe("node", wanted, lambda commands: {each: answers[" ".join(each)] for each in commands})
    return [(finding.code, finding.message) for finding in findings]


def test_both_ports_of_a_healthy_bond_share_a_partner_and_the_active_aggregator():
    bond = parsers.bond(printed("healthy", BOND))
    partner = re.search(r"Partner Mac Address: (\S+)", printed("healthy", BOND))[1]
    assert bond.is_lacp
    assert bond.ports == [parsers.Port(name, True, bond.aggregator, partner) for name in ("ens7", "ens8")]


def test_prefix_counts():
    assert parsers.prefixes(printed("healthy", SUMMARY)) == {PEER: ("Established", 1)}


def test_a_peer_that_only_hands_the_tenants_subnet_back_offers_nothing():
    assert parsers.has_prefix_outside(printed("healthy", RECEIVED), OWN)
    assert not parsers.has_prefix_outside(printed("no-routes", RECEIVED), OWN)
    assert parsers.has_prefix_outside(printed("no-routes", RECEIVED), ())


@pytest.mark.parametrize(
    ("protocols", "own", "is_way_out"),
    [
        ({"bgp"}, OWN, True),
        ({"static"}, OWN, True),
        (set(), OWN, False),
        # As if the learned route were another node's share of the tenant.
        ({"bgp"}, ("2001:db8::/48", "198.19.0.0/16"), False),
        ({"bgp"}, ("198.19.120.0/25",), True),
    ],
)
def test_a_route_out_has_a_next_hop_and_leaves_the_tenant(protocols, own, is_way_out):
    routes = json.loads(printed("healthy", ROUTES))
    kept = [route for route in routes if route.get("protocol", "kernel") in {"kernel", *protocols}]
    assert parsers.has_route_out(json.dumps(kept), own) == is_way_out


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        ("healthy", []),
        ("lacp-no-partner", [("lacp-no-partner", "Port ens8 of bond1 has no LACP partner")]),
        ("no-carrier", [("bond-port-down", "Port ens8 of bond1 has no carrier")]),
        (
            "mtu-1500",
            [("path-mtu-too-small", f"bond1.120 has MTU 9000, but the largest packet that reaches {PEER} is 1504")],
        ),
        (
            "no-routes",
            [
                (
                    "peer-sends-no-routes",
                    f"Peer {PEER} in VRF teal sends no outside route that the receive filter accepts",
                )
            ],
        ),
    ],
)
def test_each_fault_of_a_tenant_is_named_alone(scene, expected):
    assert replay(captured(scene), TEAL) == expected


def test_vnis_and_what_is_offered_for_them():
    assert parsers.remote_vteps(printed("evpn-healthy", VNIS)) == {10300: 1, 50300: 0}
    assert parsers.offers(printed("evpn-healthy", OFFERS.format("multicast"))) == {(10300, frozenset({"64513:10300"}))}
    assert parsers.offers(printed("evpn-healthy", OFFERS.format("prefix"))) == {(50300, frozenset({"64513:50300"}))}


@pytest.mark.parametrize(
    ("scene", "segments", "expected"),
    [
        ("evpn-healthy", {L2, L3}, {}),
        ("wrong-route-target", {L2, L3}, {"route-target-differs": "10300, but the fabric offers it with 64999:1"}),
        ("wrong-l3-route-target", {L2, L3}, {"route-target-differs": "50300, but the fabric offers it with 64999:2"}),
        ("evpn-healthy", {L2._replace(vni=10301)}, {"vni-not-on-node": "L2 VNI 10301 of jade is not on the node"}),
        ("evpn-healthy", {L2._replace(route_target="*:10300")}, {}),
    ],
)
def test_each_fault_of_an_evpn_network_is_named_alone(scene, segments, expected):
    found = replay(captured(scene), targets.Targets(segments=segments))
    assert [code for code, _ in found] == list(expected)
    assert all(message.endswith(expected[code]) for code, message in found), found
