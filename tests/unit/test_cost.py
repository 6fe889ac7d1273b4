"""How the work of a run grows with its networks. It is counted in lines run, which no load can change."""

import sys

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base import memo
from ansible_collections.day2net.cluster.plugins.module_utils._checks.link_faults import NodeLinks
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate import state
from hosts import bond, network
from tables import Site

from golden.variables import AMBER, WORKER

ADDRESSED = {"enabled": True, "address": [{"ip": "192.0.2.5", "prefix-length": 24}]}


@pytest.fixture(autouse=True)
def roomy_memo(monkeypatch):
    """A memo that earlier tests have nearly filled would be emptied in the middle of one count."""
    monkeypatch.setattr(memo, "MOST_CHARACTERS", sys.maxsize)


def trunk(tags):
    vlans = [
        {"parent": "bond1", "id": tag, "ipv4": {"subnet": f"172.16.{tag}.0/24", "pool": f"172.16.{tag}.64/26"}}
        for tag in tags
    ]
    routes = [{"to": f"172.24.{tag}.0/24", "via": f"172.16.{tag}.1", "interface": f"bond1.{tag}"} for tag in tags]
    return [network(bonds=[bond()], vlans=vlans, routes=routes)]


def lines_run(action):
    lines = 0

    def trace(frame, event, _):
        nonlocal lines
        lines += event == "line"
        return trace if "module_utils" in frame.f_code.co_filename else None

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(earlier)
    return lines


def lines_to_drop_one_of(count):
    site = Site()
    site.changes(host_networks=trunk(range(100, 100 + count)))
    return lines_run(lambda: site.changes(host_networks=trunk(range(101, 100 + count))))


def test_each_further_vlan_costs_an_edit_the_same():
    few, more, most = map(lines_to_drop_one_of, (5, 25, 45))
    assert most - more <= 1.002 * (more - few)


def lines_to_plan(count):
    (whole,) = trunk(range(100, 100 + count - 1))
    networks = [network(bonds=whole["bonds"])]
    for vlan, route in zip(whole["vlans"], whole["routes"], strict=True):
        networks.append(network(f"vlan{vlan['id']}", vlans=[vlan], routes=[route]))
    site = Site()
    return lines_run(lambda: site.plans(host_networks=networks))


def test_ten_times_the_networks_cost_a_plan_at_most_ten_times_as_much():
    assert lines_to_plan(60) <= 10 * lines_to_plan(6)


def test_a_rerun_parses_each_uplink_policy_once(monkeypatch):
    site, parsed, read_link = Site.applied(), [], state.read_link
    monkeypatch.setattr(state, "read_link", lambda entry: parsed.append(entry) or read_link(entry))
    assert not site.plans(vrf_lite=[AMBER], partial=True)["changed"]
    addressed = [entry["ipv4"]["address"][0]["ip"] for entry in parsed if "controller" in entry]
    assert addressed
    assert len(addressed) == len(set(addressed))


@pytest.mark.parametrize(
    "later",
    [
        {"name": "ens6"},
        {"name": "ens5"},
        {"name": "ens5", "state": "absent", "ipv4": ADDRESSED},
        {"name": "ens5", "type": "ovs-bridge"},
        {"name": "{{ capture.nic.interfaces.0.name }}", "ipv4": ADDRESSED},
        {"name": "ens6", "ipv4": {**ADDRESSED, "enabled": False}},
    ],
)
def test_the_addresses_are_the_same_without_parsing_the_whole_state(later):
    document = {"interfaces": [{"name": "ens5", "ipv4": ADDRESSED}, later]}
    links = state.read_desired(document).links()
    assert state.stated_addresses(document) == {link.name: link.addresses for link in links if link.addresses}


def test_a_sound_network_is_followed_down_on_one_of_the_nodes_that_are_alike(monkeypatch):
    site, asked, faults_on = Site(workers=["wk-1", "wk-2", "wk-3"]), set(), NodeLinks.faults_on
    monkeypatch.setattr(NodeLinks, "faults_on", lambda *given: asked.add(given[1]) or faults_on(*given))
    bridges = [{"name": "br-vm", "type": "ovs", "ports": ["ens6"]}]
    host = network(bridges=bridges, bridge_mappings=[{"localnet": "dc", "bridge": "br-vm"}], node_selector=WORKER)
    prod = {"name": "prod", "namespaces": ["vms"], "localnet": "dc", "vlan": 200}
    site.allows(host_networks=[host], secondary_networks=[prod])
    assert len(asked) == 1
