"""The probes, on what Linux 6.12 and FRR 10.3 printed in tests/guest/test_wire.py. That test writes the files anew."""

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
    # The peer has one route of its own, and hands the node's back.
    assert parsers.prefixes(printed("healthy", SUMMARY)) == {PEER: ("Established", 2, 1)}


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
    ],
)
def test_each_fault_of_a_tenant_is_named_alone(scene, expected):
    assert replay(captured(scene), TEAL) == expected
