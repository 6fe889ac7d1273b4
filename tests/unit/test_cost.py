"""How the work of an edit grows with a network. It is counted in lines run, which no load can change."""

import sys

from hosts import bond, network
from tables import Site


def trunk(tags):
    vlans = [
        {"parent": "bond1", "id": tag, "ipv4": {"subnet": f"172.16.{tag}.0/24", "pool": f"172.16.{tag}.64/26"}}
        for tag in tags
    ]
    routes = [{"to": f"172.24.{tag}.0/24", "via": f"172.16.{tag}.1", "interface": f"bond1.{tag}"} for tag in tags]
    return [network(bonds=[bond()], vlans=vlans, routes=routes)]


def lines_to_drop_one_of(count):
    site, lines = Site(), 0
    site.changes(host_networks=trunk(range(100, 100 + count)))

    def trace(frame, event, _):
        nonlocal lines
        lines += event == "line"
        return trace if "module_utils" in frame.f_code.co_filename else None

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        site.changes(host_networks=trunk(range(101, 100 + count)))
    finally:
        sys.settrace(earlier)
    return lines


def test_each_further_vlan_costs_an_edit_the_same():
    few, more, most = map(lines_to_drop_one_of, (5, 25, 45))
    assert most - more <= 1.002 * (more - few)
