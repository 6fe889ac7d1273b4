"""The switch's half of day2net_routed, and its report."""

import csv

from ansible_collections.day2net.cluster.plugins.module_utils._topology.documents import read_layouts
from ansible_collections.day2net.cluster.plugins.plugin_utils._csv_report import csv_report
from fabric_site import A, B, Cabled, Written, peer
from hosts import network
from reports import page
from routed import CONSENTS, DEFAULT, ROUTER, routed, teal
from scenario import POOL, WORKER, uplink
from staffed_site import StaffedSite
from tables import Site
from tenants import evpn

from lab.world import CLUSTER_NETWORKS

WITHHELD = "switch-lines-withheld"


def under_br_ex(*names):
    """Switches with the primary NIC of one worker each."""
    ports = [{"Ethernet1": f"wk-{number}/ens3"} for number in range(1, len(names) + 1)]
    return [{"name": name, "platform": "eos", "ports": own} for name, own in zip(names, ports)]


def test_the_leaf_peers_in_its_default_vrf_and_accepts_each_network():
    switch = Cabled().written(routed=routed(DEFAULT, teal(), uplinks=[uplink(asn=64601)]))[A]
    (interface,), (group,) = switch.routed, switch.groups
    assert (switch.vrfs, interface.vrf, interface.ipv4) == ((), "", ("192.0.2.1/24",))
    assert (group.vrf, group.remote_asn, group.sends_default, group.evpn) == ("", 64601, False, False)
    assert set(group.accepts) == {"10.20.0.0/16", CLUSTER_NETWORKS[0][0]}


def test_a_peer_on_the_node_network_changes_no_port_and_no_address():
    switch = Written(Site(), switches=under_br_ex(A), routed=routed())[A]
    assert (switch.ports, switch.routed, switch.vlans) == ((), (), ())
    assert [(group.listen_ranges, group.accepts) for group in switch.groups] == [
        (("10.250.0.0/22",), ("10.20.0.0/16",))
    ]


def test_a_peer_on_the_node_network_of_two_leaves_may_be_neither():
    site = Site(workers=["wk-1", "wk-2"])
    written = Written(site, switches=under_br_ex(A, B), routed=routed())
    assert (written[A].groups, "may be another device" in written.messages(WITHHELD)) == ((), True)
    written = Written(site, switches=under_br_ex(A, B), routed=routed(uplinks=[{"peers": [{**ROUTER, "switch": B}]}]))
    assert (len(written[A].groups), len(written[B].groups)) == (0, 1)


def test_a_host_networks_gateway_keeps_its_address():
    storage = network("storage", vlans=[{"parent": "ens5", "id": 300, "ipv4": POOL}])
    peers = [{"node_selector": WORKER, "peers": [peer()]}]
    switch = Cabled().written(host_networks=[storage], routed=routed(uplinks=peers))[A]
    assert (switch.routed, switch.groups[0].listen_ranges) == ((), ("192.0.2.0/24",))
    assert [port.switching.vlans for port in switch.ports] == [(300,), (300,)]


def test_a_removal_takes_the_group_away_and_never_the_gateway():
    site = StaffedSite()
    site.converges(routed=routed())
    written = Written(site, switches=under_br_ex(A), remove=["teal", "default-vrf"])
    unused = written.unused(A)
    assert (len(unused.groups), unused.routed, unused.addresses) == (1, (), ())
    assert ROUTER["address"] not in written.messages(WITHHELD)


def test_a_session_that_evpn_has_too_gets_one_group():
    uplinks = [{"peers": [ROUTER]}]
    (group,) = Written(Site(), switches=under_br_ex(A), evpn=evpn(uplinks=uplinks), routed=routed())[A].groups
    assert (group.name, group.evpn, group.accepts) == ("fabric-v4", True, ("10.20.0.0/16", "198.51.100.0/24"))


def test_the_report_and_the_ticket_show_a_peer_on_the_node_network():
    result = Site().plans(routed=routed(DEFAULT, teal()), accept=CONSENTS, layouts=True)
    topology = read_layouts(result["layouts"])
    assert {(own.name, own.interfaces) for own in topology["wk-1"].networks} == {
        (name, ("br-ex",)) for name in ("default-vrf", "default", "teal")
    }
    assert "BGP peer 10.250.0.1, AS 64513, local AS 64512" in page(result, check_mode=True)
    (row,) = [row for row in csv.DictReader(csv_report(topology).splitlines()) if row["node"] == "wk-1"]
    assert (row["network"], row["interface"], row["asn"], row["peer"]) == (
        "default-vrf",
        "br-ex",
        "64512",
        "10.250.0.1",
    )
    assert "10.20.0.0/16" in row["prefixes"].split()
