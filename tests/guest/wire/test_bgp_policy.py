"""BGP policy between the node's FRR and the switch's, in one apply."""

import json

import pytest

from guestlab import wire_switch as far
from lab.kube import until

from .operating import SECONDS, reaches

PASSWORD = "s3cret!#$%"
CORAL = {
    "name": "coral",
    "namespaces": ["coral"],
    "subnets": ["10.40.0.0/16"],
    "asn": far.NODE_ASN,
    "receive": [{"prefix": "172.16.0.0/12", "ge": 16, "le": 24}],
    "communities": ["64512:100", "large:64512:1:2"],
    "uplinks": [{"interface": "ens5", "peers": [{"unnumbered": True, "asn": "external"}]}],
}
SLATE = {
    "name": "slate",
    "namespaces": ["slate"],
    "topology": "Layer2",
    "subnets": ["2001:db8:50::/64"],
    "asn": far.NODE_ASN,
    "receive": [{"prefix": "2001:db8:a::/48", "le": 64}],
    "communities": ["64512:600"],
    "uplinks": [
        {
            "interface": "ens6",
            "vlan": far.V6_VLAN,
            "ipv6": {"subnet": f"{far.V6_LINK}/64", "pool": f"{far.V6_LINK}10-{far.V6_LINK}20"},
            "peers": [{"address": f"{far.V6_LINK}1", "asn": far.ASN, "password": PASSWORD, "graceful_restart": True}],
        }
    ],
}


@pytest.fixture
def forwarding_node(site):
    site.reset(routing=True)
    site.leaf.add_policy_peers(PASSWORD)
    site.guest.run("sysctl -q net.ipv6.conf.all.forwarding=1")
    yield
    site.guest.run("sysctl -q net.ipv6.conf.all.forwarding=0")


def learnt(site, vrf, version):
    routes = json.loads(site.guest.run(f"ip -{version} -j route show vrf {vrf} proto bgp"))
    return {route["dst"] for route in routes}


def path_at_the_switch(site, vrf, version, prefix):
    def paths():
        return site.leaf.show(f"bgp vrf {vrf} ipv{version} unicast {prefix}").get("paths")

    return until(paths, f"the switch to learn {prefix}", SECONDS)[0]


@pytest.mark.usefixtures("forwarding_node")
def test_filters_communities_a_password_an_unnumbered_peer_and_ipv6(site, operator):
    operator.converge({"vrf_lite": [CORAL, SLATE]})

    unnumbered = site.leaf.show("bgp vrf coral neighbors swp5")["swp5"]
    assert (unnumbered["bgpState"], unnumbered["bgpNeighborAddr"][:5]) == ("Established", "fe80:")
    (signed,) = site.leaf.show("bgp vrf slate neighbors").values()
    assert (signed["bgpState"], signed["gracefulRestartInfo"]["remoteGrMode"]) == ("Established", "Restart")
    assert "md5keys" in site.guest.run(f"ss -Htin state established dst [{far.V6_LINK}1]")

    path = path_at_the_switch(site, "coral", 4, "10.40.0.0/24")
    assert (path["community"]["string"], path["largeCommunity"]["string"]) == ("64512:100", "64512:1:2")
    assert path_at_the_switch(site, "slate", 6, "2001:db8:50::/64")["community"]["string"] == "64512:600"

    for vrf, version, node, accepted, refused in (
        ("coral", 4, "swp5", far.IN_RANGE, {far.TOO_SHORT, far.TOO_LONG}),
        ("slate", 6, f"{far.V6_LINK}10", f"{far.V6_SERVERS}/64", {far.V6_TOO_LONG}),
    ):
        until(lambda vrf=vrf, version=version: learnt(site, vrf, version), f"a route in {vrf}", SECONDS)
        sent = site.leaf.show(f"bgp vrf {vrf} ipv{version} unicast neighbors {node} advertised-routes")
        assert refused <= sent["advertisedRoutes"].keys()
        assert learnt(site, vrf, version) == {accepted}

    site.guest.run("""set -e
        ip -n pods-slate address replace 2001:db8:50::11/64 dev eth0 nodad
        ip -n pods-slate route replace default via 2001:db8:50::2""")
    assert reaches(site, "slate", f"{far.V6_SERVERS}10")

    assert operator.apply({"vrf_lite": [CORAL, SLATE]}, probe=True, node_access="ssh", ssh_args=site.ssh_args)
