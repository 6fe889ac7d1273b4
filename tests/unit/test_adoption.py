"""Whatever an adopted object says is kept, or the adoption is refused by name."""

import copy
import json

import pytest
from hosts import network, nm_address, nm_bond, nm_nic, nm_route, nm_vlan, policy
from scenario import finding
from tables import Site

from golden import situations as s
from golden.cluster import Cluster
from lab import kube

LOSS = "adoption-loses-settings"
DHCP = {"enabled": True, "dhcp": True, "auto-routes": False, "auto-route-metric": 500, "dhcp-client-id": "ll"}
STATIC = nm_address("198.51.100.7")
ROUTE = nm_route("203.0.113.0/24", "198.51.100.1", "ens5.211")


def exported(site):
    return site.run("export")["variables"]


def test_dhcp_keys_reach_a_new_node():
    site = Site()
    site.by_hand(policy("storage", nm_vlan("ens5", 211, ipv4=DHCP)))
    variables = exported(site)
    (storage,) = variables["host_networks"]
    assert storage["vlans"][0]["ipv4"]["auto_gateway"] is False
    site.add_node("wk-2")
    result = site.plans(**variables, adopt=True)
    assert "storage" in [entry["name"] for entry in result["plan"] if entry["action"] == "delete"]
    site.run(**variables, adopt=True)
    assert DHCP.items() <= site.link("ens5.211", "wk-2")["ipv4"].items()


SPELLINGS = {
    "static-keys": [nm_vlan("ens5", 211, ipv6={**nm_address("2001:db8::7", 64), "addr-gen-mode": "eui64"})],
    "two-addresses": [nm_nic("ens5", ipv4={"address": [*STATIC["address"], {"ip": "192.0.2.7", "prefix-length": 24}]})],
    "beside-a-lease": [nm_vlan("ens5", 211, ipv4={**STATIC, "dhcp": True})],
    "long-address": [nm_vlan("ens5", 211, ipv6=nm_address("2001:DB8:0:0::7", 64))],
    "numbers-as-text": [nm_vlan("ens5", "211", mtu="1400")],
    "bond": [
        {
            **nm_bond("bond1"),
            "link-aggregation": {"mode": "802.3ad", "ports": ["ens6", "ens5"], "options": {"lacp_rate": 1}},
        },
        nm_nic("ens5", ipv4={"enabled": False, "dhcp": False}, lldp={"enabled": True}),
    ],
    "bridge": [{"name": "br1", "type": "linux-bridge", "bridge": {"port": [{"name": "ens5", "stp-priority": 8}]}}],
}


@pytest.mark.parametrize("interfaces", SPELLINGS.values(), ids=SPELLINGS)
def test_an_export_keeps_all_that_a_policy_says(interfaces):
    site = Site()
    site.by_hand(policy("theirs", *interfaces))
    site.allows(**exported(site), adopt=True, sparing=[LOSS])


ADDRESS = {"subnet": "198.51.100.0/24", "nodes": {"wk-1": "198.51.100.7"}}
LOSSES = {
    "dhcp-key": (nm_vlan("ens5", 211, ipv4=DHCP), {"ipv4": {"dhcp": True}}, "ens5.211 ipv4 dhcp-client-id"),
    "address": (nm_vlan("ens5", 211, ipv4=nm_address("198.51.100.8")), {"ipv4": ADDRESS}, "ens5.211 ipv4 address"),
    "mtu": (nm_vlan("ens5", 211, mtu=1400), {"mtu": 1300}, "ens5.211 mtu"),
    "lldp": (nm_vlan("ens5", 211, lldp={"enabled": True}), {}, "ens5.211 lldp enabled"),
}


@pytest.mark.parametrize(("entry", "keys", "name"), LOSSES.values(), ids=LOSSES)
def test_a_policy_is_not_retired_for_one_that_says_less(entry, keys, name):
    site = Site()
    site.by_hand(policy("theirs", entry))
    options = {"host_networks": [network(vlans=[{"parent": "ens5", "id": 211, **keys}])], "adopt": True}
    site.refuses(LOSS, **options, naming=["theirs", name], nodes=["wk-1"])
    site.allows(**options, accept=[LOSS])


def test_a_given_object_may_say_less_than_the_one_of_its_name():
    site = Site()
    site.by_hand(policy("theirs", nm_vlan("ens5", 211), nm_vlan("ens5", 212)))
    options = {"module": "nncp", "nncps": [policy("theirs", nm_vlan("ens5", 211))]}
    site.refuses("not-owned", **options)
    site.converges(**options, adopt=True)
    assert (site.having("ens5.211"), site.having("ens5.212")) == (["wk-1"], [])


def test_a_routes_metric_is_not_lost():
    site = Site()
    site.by_hand(policy("theirs", nm_vlan("ens5", 211, ipv4=STATIC), routes={"config": [{**ROUTE, "metric": 150}]}))
    variables = exported(site)
    site.allows(**variables, adopt=True)
    del variables["host_networks"][0]["routes"][0]["metric"]
    site.refuses(LOSS, **variables, adopt=True, naming=["203.0.113.0/24", "metric"])


def test_a_lost_secret_is_named_and_not_shown():
    site = Site()
    login = {"identity": "wk-1", "eap-methods": ["tls"], "private-key": "/node.key", "private-key-password": "phrase"}
    site.by_hand(policy("theirs", nm_nic("ens5", **{"802.1x": login})))
    plain = network(ethernets=[{"name": "ens5"}])
    result = site.refuses(LOSS, host_networks=[plain], adopt=True, naming=["private-key-password"])
    assert "phrase" not in json.dumps(result)


def hand_made_tenant():
    site = Site(workers=())
    site.objects, site.machines = Cluster("bare").objects, {}
    site.given(*s.BY_HAND)
    site.objects = {kind: copy.deepcopy(items) for kind, items in site.objects.items()}
    return site, exported(site)


def spec_of(site, kind):
    (item,) = site.objects[kind].values()
    return item["spec"]


def neighbor_of(site):
    return spec_of(site, kube.FRR_CONFIG)["bgp"]["routers"][0]["neighbors"][0]


PEER_LOSSES = {
    "enableGracefulRestart": {"enableGracefulRestart": True},
    "route filter": {"toReceive": {"allowed": {"prefixes": [{"prefix": "10.0.0.0/8", "le": 24}]}}},
    "toReceive": {"toReceive": {}},
    "toAdvertise": {"toAdvertise": {"allowed": {"mode": "all"}}},
    "port": {"port": 1790},
    "connectTime": {"connectTime": "5s"},
}


@pytest.mark.parametrize("name", PEER_LOSSES)
def test_what_a_peer_says_is_not_lost(name):
    site, variables = hand_made_tenant()
    neighbor_of(site).update(PEER_LOSSES[name])
    assert name in finding(site.run(check_mode=True, **variables, adopt=True), LOSS)["message"]


def test_a_peers_defaults_are_no_loss():
    site, variables = hand_made_tenant()
    defaults = {"enableGracefulRestart": False, "port": 179, "toAdvertise": {"allowed": {"mode": "filtered"}}}
    neighbor_of(site).update(defaults)
    site.allows(**variables, adopt=True, sparing=[LOSS])


def test_an_export_keeps_a_peers_policy():
    site, _ = hand_made_tenant()
    neighbor = neighbor_of(site)
    del neighbor["asn"]
    neighbor.update(PEER_LOSSES["route filter"], enableGracefulRestart=True, dynamicASN="external")
    site.allows(**exported(site), adopt=True, sparing=[LOSS])


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({"advertisements": ["PodNetwork", "EgressIP"]}, "network amber advertisement EgressIP"),
        ({"nodeSelector": {"matchLabels": {"rack": "a"}}}, "network amber nodeSelector"),
    ],
)
def test_what_an_advertisement_says_is_not_lost(keys, name):
    site, variables = hand_made_tenant()
    spec_of(site, kube.RA).update(keys)
    site.refuses(LOSS, **variables, adopt=True, naming=[name])


def test_an_advertisement_is_not_retired_from_under_a_peering_that_stays():
    site, variables = hand_made_tenant()
    spec_of(site, kube.FRR_CONFIG)["raw"] = {"rawConfig": "! theirs"}
    site.refuses(LOSS, **variables, adopt=True, naming=["to the peers of FRRConfiguration"])


def test_a_peering_is_not_retired_from_under_a_given_advertisement():
    def retired(**more):
        plan = site.plans(**variables, **more, adopt=True)["plan"]
        return [entry["kind"] for entry in plan if entry["action"] == "delete"]

    site, variables = hand_made_tenant()
    assert kube.FRR_CONFIG.kind in retired()
    ((_namespace, name),) = site.objects[kube.RA]
    kept = retired(
        route_advertisements=[{"name": name, "spec": spec_of(site, kube.RA)}],
        accept=["peering-selected-by-other", "network-selected-by-other"],
    )
    assert kube.NNCP.kind in kept
    assert kube.FRR_CONFIG.kind not in kept


def test_a_network_keeps_its_namespaces_and_says_that_its_selector_goes():
    site, variables = hand_made_tenant()
    spec_of(site, kube.CUDN)["namespaceSelector"] = {"matchLabels": s.PRIMARY}
    site.allows(sparing=["namespace-selector-replaced"], **exported(site), adopt=True)
    site.warns("namespace-selector-replaced", **variables, adopt=True, naming=["amber"])
    site.add_namespace("amber-more")
    site.refuses(LOSS, **variables, adopt=True, naming=["namespace amber-more"])
