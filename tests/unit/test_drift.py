"""Every stated key that a node reports is compared, and a healthy node shows no drift."""

import copy
import json
from pathlib import Path

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.compare import comparison, differences
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.state import read_current, read_desired
from hosts import nm_nic, policy
from scenario import findings
from tables import Site

from lab.nmstate_bridges import with_default_trunks

STEPS = {
    f"{path.parent.name}-{path.stem}-{number}": step
    for path in sorted((Path(__file__).parent / "captured" / "nmstate").glob("*/*.json"))
    for number, step in enumerate(json.loads(path.read_text()), 1)
    if not step["error"]
}
# nmstate verifies neither a route's table nor its metric, and these steps show just that.
MISAPPLIED = {
    **dict.fromkeys(("vrf-port-1", "vrf-port-4", "vrf-port-5"), "route-not-in-vrf-table"),
    "routes-2": "node-state-differs",
}
# Nor does it wait for a lease, and the guest's switch hands out no IPv6 address.
UNLEASED = {"dhcp-2": "no-dhcp-lease"}


def texts(found):
    return [difference.text for difference in found]


@pytest.mark.parametrize("name", STEPS)
def test_what_the_real_nmstate_applied_is_no_drift(name):
    step = STEPS[name]
    found = differences(read_desired(with_default_trunks(step["desired"])), read_current(step["after"]))
    expected = {**MISAPPLIED, **UNLEASED}.get(name.partition("-")[2])
    assert [difference.code for difference in found] == ([expected] if expected else []), texts(found)


@pytest.mark.parametrize("name", STEPS)
def test_a_real_report_stated_whole_is_no_drift(name):
    report = STEPS[name]["after"]
    found = differences(read_desired({**report, "routes": {}}), read_current(report))
    expected = UNLEASED.get(name.partition("-")[2])
    assert [difference.code for difference in found] == ([expected] if expected else []), texts(found)


def trunk(*ids):
    return [{"name": "ens7", "vlan": {"mode": "trunk", "trunk-tags": [{"id": each} for each in ids]}}]


def br1(**section):
    return {"name": "br1", "type": "linux-bridge", "state": "up", "bridge": section}


def resolvers(servers, search):
    return {"dns-resolver": {"config": {"server": servers, "search": search}}}


SERVERS = ["10.250.0.2", "192.0.2.53"]
VM_HOST = policy(
    "vm-host",
    br1(options={"stp": {"enabled": False}}, port=trunk(120, 121)),
    nm_nic("ens8", ethtool={"feature": {"gro": False}}, ethernet={"sr-iov": {"total-vfs": 8}}),
    nm_nic("ens6", ipv4={"enabled": True, "dhcp": True, "auto-gateway": False}),
    **{"route-rules": {"config": [{"ip-from": "198.51.100.0/24", "route-table": 200, "priority": 1000}]}},
    **resolvers(SERVERS, ["corp.example.com"]),
)
RUN = {"module": "nncp", "nncps": [VM_HOST], "accept": ["no-dhcp-lease", "resolvers-replaced"]}


@pytest.fixture
def site():
    site = Site()
    site.fabric.dhcp_subnets[0, 4] = "192.0.2.0/24"
    site.changes(**RUN)
    return site


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (resolvers(SERVERS, []), "the search domains are none, not corp.example.com"),
        (resolvers(["203.0.113.1", *SERVERS], ["corp.example.com"]), "are 203.0.113.1, 10.250.0.2, 192.0.2.53, not"),
        (resolvers(SERVERS[::-1], ["corp.example.com"]), "are 192.0.2.53, 10.250.0.2, not 10.250.0.2, 192.0.2.53"),
        (br1(port=trunk(120)), "ens7 has the VLANs 120 on br1, not the VLANs 120-121"),
        (br1(options={"stp": {"enabled": True}}), "br1 has STP on, not off"),
        (nm_nic("ens5", controller="br1"), "br1 has the port ens5"),
        (nm_nic("ens8", ethernet={"sr-iov": {"total-vfs": 0}}), "ethernet.sr-iov.total-vfs 0, not 8"),
        (nm_nic("ens8", ethtool={"feature": {"rx-gro": True}}), "ethtool.feature.rx-gro true, not false"),
        (nm_nic("ens6", ipv4={"auto-gateway": True}), "ipv4.auto-gateway true, not false"),
    ],
)
def test_a_change_by_hand_is_named_and_repaired(site, edit, said):
    with site.node("wk-1") as machine:
        machine.apply({"interfaces": [edit]} if "name" in edit else edit)
    desired = read_desired(VM_HOST["spec"]["desiredState"])
    (found,) = texts(differences(desired, read_current(site.machines["wk-1"].state())))
    assert said in found
    site.converges(**RUN)


def test_what_no_node_shows_is_said_once():
    site = Site(workers=["wk-1", "wk-2"])
    run = {**RUN, "nncps": [copy.deepcopy(VM_HOST)]}
    del run["nncps"][0]["spec"]["desiredState"]["interfaces"][2]
    site.changes(**run)
    (found,) = findings(site.leaves_alone(**run), "setting-not-verified")
    assert (found["severity"], found["nodes"]) == ("warning", ["wk-1", "wk-2"])
    assert found["message"].endswith(": route rules")


def test_a_workloads_port_is_no_drift(site):
    with site.node("wk-1") as machine:
        machine.apply({"interfaces": [{"name": "vm0", "type": "veth", "veth": {"peer": "vm1"}, "controller": "br1"}]})
    site.leaves_alone(**RUN)


def test_another_policys_port_is_no_drift(site):
    site.by_hand(policy("more", nm_nic("ens5", controller="br1")))
    site.leaves_alone(**RUN)


def functions(*listed):
    return {"ethernet": {"sr-iov": {"vfs": list(listed)}}}


def dhcp(**keys):
    return {"ipv4": {"enabled": True, "dhcp": True, "address": [{"ip": "192.0.2.9", "prefix-length": 24}], **keys}}


SAME, DRIFT, UNSEEN = [], ["node-state-differs"], ["setting-not-verified"]


@pytest.mark.parametrize(
    ("asked", "reported", "verdict"),
    [
        ({"lldp": {"enabled": "yes"}}, {"lldp": {"enabled": True}}, SAME),
        ({"lldp": {"enabled": True}}, {"lldp": {"enabled": False}}, DRIFT),
        ({"lldp": {"enabled": True}}, {}, UNSEEN),
        ({"ethtool": {"ring": {"rx": "256"}}}, {"ethtool": {"ring": {"rx": 256, "tx": 1}}}, SAME),
        (
            {"ethtool": {"pause": {"autoneg": True, "rx": True}}},
            {"ethtool": {"pause": {"autoneg": True, "rx": False}}},
            SAME,
        ),
        (
            {"ethernet": {"auto-negotiation": True, "speed": 10}},
            {"ethernet": {"auto-negotiation": True, "speed": 1}},
            SAME,
        ),
        (functions({"id": 1, "mac-address": "0a:b1"}), functions({"id": 0}, {"id": 1, "mac-address": "0A:B1"}), SAME),
        (functions({"id": 1, "trust": True}), functions({"id": 0, "trust": True}, {"id": 1, "trust": False}), DRIFT),
        (functions(), functions({"id": 0}), SAME),
        ({"802.1x": {"password": "secret"}}, {"802.1x": {"password": "<_password_hid_by_nmstate>"}}, UNSEEN),
        ({"mptcp": {"address-flags": ["signal", "backup"]}}, {"mptcp": {"address-flags": ["backup", "signal"]}}, SAME),
        ({"mptcp": {"address-flags": ["signal"]}}, {"mptcp": {"address-flags": ["backup"]}}, DRIFT),
        ({"alt-names": [{"name": "a", "state": "absent"}]}, {"alt-names": [{"name": "b"}]}, SAME),
        ({"alt-names": [{"name": "a"}]}, {"alt-names": [{"name": "b"}]}, DRIFT),
        ({"max-mtu": 1, "copy-mac-from": "ens6", "description": "a"}, {"max-mtu": 2, "description": "b"}, SAME),
        ({"future": {"mode": 1}}, {"future": {"mode": "auto"}}, UNSEEN),
        ({"ipv4": {"enabled": False, "forwarding": False}}, {"ipv4": {"enabled": False, "forwarding": True}}, SAME),
        ({"ipv4": {"enabled": True, "dhcp": False, "auto-dns": False}}, {"ipv4": {"enabled": True}}, SAME),
        (dhcp(**{"auto-route-metric": -1}), dhcp(**{"auto-route-metric": 100}), SAME),
        (dhcp(**{"dhcp-client-id": "LL"}), dhcp(**{"dhcp-client-id": "ll"}), SAME),
        (dhcp(**{"auto-route-table-id": 200}), dhcp(**{"auto-route-table-id": 0}), DRIFT),
    ],
)
def test_a_key_is_compared_as_nmstate_reports_it(asked, reported, verdict):
    desired, current = ({"interfaces": [nm_nic("ens5", **keys)]} for keys in (asked, reported))
    assert [found.code for found in comparison(read_desired(desired), read_current(current))] == verdict


ROUTE = {"destination": "203.0.113.0/24", "next-hop-interface": "ens5"}


@pytest.mark.parametrize(
    ("asked", "reported", "verdict"),
    [
        ({"hostname": {"config": "a"}}, {}, UNSEEN),
        ({"dns-resolver": {"config": {"options": ["rotate"]}}}, {}, UNSEEN),
        ({"dns-resolver": {"config": {}}}, {"dns-resolver": {"running": {"server": SERVERS}}}, SAME),
        ({"dns-resolver": {"config": {}}}, resolvers(SERVERS, []), DRIFT),
        ({"routes": {"config": [{"destination": "10.9.0.0/16", "route-type": "blackhole"}]}}, {}, UNSEEN),
        ({"routes": {"config": [{**ROUTE, "cwnd": 20}]}}, {"routes": {"config": [{**ROUTE, "cwnd": 20}]}}, SAME),
        ({"routes": {"config": [{**ROUTE, "cwnd": 20}]}}, {"routes": {"config": [{**ROUTE, "cwnd": 10}]}}, DRIFT),
    ],
)
def test_the_other_sections(asked, reported, verdict):
    assert [found.code for found in comparison(read_desired(asked), read_current(reported))] == verdict
