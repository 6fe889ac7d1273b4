"""How the work of a run grows with its networks. It is counted in lines run, which no load can change."""

import sys

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base import memo
from hosts import bond, network
from tables import Site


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
