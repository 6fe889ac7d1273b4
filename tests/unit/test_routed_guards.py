"""day2net_routed with the lab's operators: no run leaves a node with neither SNAT nor routes."""

import pytest
from ansible.errors import AnsibleFilterError
from hosts import nm_nic
from routed import CONSENT, CONSENTS, DEFAULT, ONE_FAMILY, ROUTER, routed, teal
from scenario import PEER, POOL, WORKER, finding, findings
from staffed_site import StaffedSite
from test_routed import OWN_INTERFACE, manifests
from whole_objects import CORE, advertisement, blue, core

from golden import situations as s
from lab import kube
from lab.fabric import Peer
from lab.world import STARTUP_TAINT

NO_PEER = "advertisement-without-peer"
DIVERTS = "received-routes-divert-nodes"
SECOND = {"address": "10.250.0.2", "asn": 64513}
RACK = {"rack": "a"}
SHARED = {"shared": True, "interface": "ens5", "vlan": 110, "peers": [{"unnumbered": True, "asn": 64513}]}


@pytest.fixture
def site():
    return StaffedSite(workers=["wk-1", "wk-2"])


def on(selector, *networks, peers=(ROUTER,)):
    return routed(*networks, uplinks=[{"node_selector": selector, "peers": list(peers)}])


def sent(site, node="wk-1", peer=ROUTER["address"]):
    return set(site.frr.routers[node][""].neighbors[peer].advertised)


def order_of_writes(site):
    """Return the verb and the kind of each write of an advertisement or a peering."""
    kinds = (kube.RA, kube.FRR_CONFIG)
    return [(write.split()[0], kind) for write in site.writes for kind in kinds if f"/{kind.plural}/" in write]


def not_ready(site, name):
    site.edit(kube.NODE, name, {"status": {"conditions": [{"type": "Ready", "status": "False"}]}})


@pytest.mark.parametrize(
    ("uplinks", "layout"),
    [([{"peers": [ROUTER]}], None), (OWN_INTERFACE, None), (OWN_INTERFACE, "per_node"), ([SHARED], None)],
    ids=["peers alone", "an interface", "bundled", "shared"],
)
def test_it_converges_and_snat_returns_before_the_peering_goes(site, uplinks, layout):
    wanted = routed(DEFAULT, teal(), uplinks=uplinks)
    site.refuses(CONSENT, routed=wanted)
    site.changes(routed=wanted, layout=layout, accept=CONSENTS)
    site.leaves_alone(routed=wanted)
    prefixes = sent(site, peer=uplinks[0]["peers"][0].get("address", "ens5.110"))
    assert sorted(prefix[:6] for prefix in prefixes) == ["10.128", "10.20."]

    site.refuses("underlay-in-use", state="absent", remove=["default-vrf"], naming=["teal"])
    everything = {"state": "absent", "remove": ["default", "teal", "default-vrf"]}
    site.refuses("advertisement-in-use", **everything)
    site.changes(**everything, accept=["advertisement-in-use"])
    assert order_of_writes(site) == [("DELETE", kube.RA), ("DELETE", kube.RA), ("DELETE", kube.FRR_CONFIG)]
    assert not any(site.objects[kind] for kind in (kube.RA, kube.FRR_CONFIG, kube.CUDN, kube.NNCP))


def test_one_session_that_is_down_holds_the_advertisement_back(site):
    site.fabric.peers[ROUTER["address"]] = Peer(dead_for=("wk-2",))
    result = site.fails("bgp-session-down", routed=routed())
    assert not site.objects[kube.RA]
    assert result["networks"][0]["nodes"]["wk-2"]["state"] == "not-ready"


def test_accepting_a_dead_peer_still_needs_another_on_every_node(site):
    wanted = {"routed": on({}, peers=[ROUTER, SECOND]), "accept": ["bgp-session-down"]}
    site.fabric.peers.update({ROUTER["address"]: Peer(dead=True), SECOND["address"]: Peer(dead_for=("wk-2",))})
    assert finding(site.fails(NO_PEER, **wanted), NO_PEER)["nodes"] == ["wk-2"]
    assert not site.objects[kube.RA]
    del site.fabric.peers[SECOND["address"]]
    site.frr.poll_sessions("wk-2")
    site.succeeds(**wanted)
    assert site.objects[kube.RA]


def test_the_default_network_is_not_ready_until_the_nodes_send_it(site):
    site.advertisements.held = True
    site.fails("routes-not-advertised", routed=routed(DEFAULT), accept=CONSENTS, naming=["the default network"])


@pytest.mark.parametrize("scope", [{"limit": ["wk-1"]}, {"skip": ["wk-2"]}], ids=str)
def test_a_run_that_skips_a_node_leaves_it_for_later(site, scope):
    assert findings(site.succeeds(routed=routed(), **scope), "left-for-later")
    assert not site.objects[kube.RA]


def test_a_node_that_is_not_ready_is_refused_whatever_else_is_accepted(site):
    not_ready(site, "wk-2")
    site.refuses(NO_PEER, nodes=["wk-2"], routed=routed(), accept=["node-not-ready"])


def test_only_a_control_plane_that_runs_no_pod_of_the_network_may_lack_a_peer(site):
    site.allows(routed=on(WORKER))
    site.refuses(NO_PEER, nodes=["cp-1"], routed=on(WORKER, DEFAULT), accept=CONSENTS)
    site.edit(kube.NODE, "wk-2", {"spec": {"taints": [{"key": "gpu", "effect": "NoSchedule"}]}})
    site.refuses(NO_PEER, nodes=["wk-2"], routed=on({kube.HOSTNAME: "wk-1"}))

    site.changes(routed=on(WORKER))
    site.edit(kube.RA, "day2net-teal", None)
    site.add_pod("teal-apps", "tolerant", "cp-1")
    site.refuses(NO_PEER, nodes=["cp-1"], routed=on(WORKER))


def test_each_ip_family_of_a_tenant_needs_a_peer(site):
    site.refuses(NO_PEER, routed=routed(teal(subnets=["10.20.0.0/16", "fd20::/48"])), naming=["no IPv6 peer"])


def test_each_ip_family_of_the_default_network_needs_a_peer_or_a_consent_of_its_own(site):
    site.refuses(ONE_FAMILY, routed=routed(DEFAULT), accept=[CONSENT], naming=["IPv6 egress"])
    both = {"peers": [ROUTER, {"address": "fd00:250::1", "asn": 64513, "multihop": True}]}
    site.allows(routed=routed(DEFAULT, uplinks=[both]), accept=[CONSENT], sparing=[ONE_FAMILY])
    uneven = [{"node_selector": WORKER, **both}, {"node_selector": {kube.HOSTNAME: "cp-1"}, "peers": [ROUTER]}]
    site.refuses(NO_PEER, nodes=["cp-1"], routed=routed(DEFAULT, uplinks=uneven), accept=CONSENTS, naming=["no IPv6"])


def test_a_node_keeps_a_working_session_under_a_live_advertisement(site):
    site.changes(routed=routed())
    site.refuses(NO_PEER, nodes=["wk-2"], routed=on({kube.HOSTNAME: "wk-1"}))
    site.allows(routed=on({}, peers=[SECOND]))
    site.add_pod("teal-apps", "web-1")
    site.refuses("cuts-workloads", nodes=["wk-1"], routed=on({}, peers=[SECOND]))
    site.changes(routed=on({}, peers=[ROUTER, SECOND]))
    site.changes(routed=on({}, peers=[SECOND]))


@pytest.mark.parametrize("edit", [{"state": "absent"}, {"labels": {"peers": "edge"}}], ids=str)
@pytest.mark.parametrize(
    "advertising",
    [
        {"routed": {"peering_labels": CORE, "networks": [teal()]}},
        {"cudns": [blue()], "route_advertisements": [advertisement()]},
    ],
    ids=["routed", "given"],
)
def test_a_given_source_is_neither_removed_nor_relabelled_under_it(site, advertising, edit):
    site.add_namespace("blue-apps")
    site.changes(frr_configurations=[core()], **advertising)
    site.refuses(NO_PEER, nodes=["wk-1", "wk-2"], frr_configurations=[{**core(), **edit}])


def test_the_host_network_that_reaches_the_only_peer_is_not_removed_under_it(site):
    to_the_router = {"name": "core", "vlans": [{"parent": "ens5", "id": 110, "ipv4": POOL}]}
    site.changes(host_networks=[to_the_router], routed=on({}, DEFAULT, peers=[PEER]), accept=CONSENTS)
    site.refuses("cuts-workloads", nodes=["cp-1", "wk-1", "wk-2"], state="absent", remove=["core"])
    site.changes(state="absent", remove=["core", "default", "default-vrf"], accept=["advertisement-in-use"])


def test_a_source_is_not_removed_while_advertisements_cannot_be_read(site):
    site.changes(frr_configurations=[core()])
    site.given(s.forbid("GET", kube.RA))
    site.refuses("advertisements-not-checked", frr_configurations=[{**core(), "state": "absent"}])


def test_an_edit_that_withdraws_the_routes_advertises_again_only_over_sessions(site):
    site.changes(routed=routed(DEFAULT), accept=CONSENTS)
    edit = {"routed": routed(DEFAULT, asn=64999), "accept": ["routes-withdrawn"]}
    site.refuses(NO_PEER, nodes=["wk-2"], skip=["wk-2"], **edit)
    site.fabric.peers[ROUTER["address"]] = Peer(node_asn=64512)
    site.fails("bgp-session-down", **edit)
    assert not site.objects[kube.RA]


@pytest.mark.parametrize("subnet", ["10.40.0.0/17", "198.18.0.0/16"], ids=["advertised by others", "on an interface"])
def test_a_subnet_that_the_default_vrf_has_is_refused(site, subnet):
    site.add_namespace("blue-apps")
    site.add(kube.CUDN, "blue", labels=blue()["labels"], spec=blue()["spec"])
    site.add(kube.RA, "theirs", spec=advertisement()["spec"])
    address = {"enabled": True, "address": [{"ip": "198.18.7.1", "prefix-length": 24}]}
    site.edit_node("wk-1", nm_nic("ens6", ipv4=address))
    site.refuses("subnet-overlap", routed=routed(teal(subnets=[subnet])))
    site.allows(routed=routed())


@pytest.mark.parametrize(
    "rule", ["all", "0.0.0.0/0", {"prefix": "10.250.0.0/16", "le": 32}, {"prefix": "172.16.0.0/12", "ge": 13}], ids=str
)
def test_a_filter_that_could_divert_the_nodes_needs_consent_once(site, rule):
    site.refuses(DIVERTS, routed=routed(receive=[rule]))
    site.changes(routed=routed(receive=[rule]), accept=[DIVERTS])
    site.leaves_alone(routed=routed(receive=[rule]))


def test_a_filter_for_other_networks_or_for_a_summary_needs_none(site):
    site.allows(routed=routed(receive=[{"prefix": "198.18.0.0/15", "le": 24}, "10.0.0.0/8"]))


def test_heal_restores_the_peering_and_then_the_advertisement_unasked(site):
    site.changes(routed=routed(DEFAULT, receive=["all"]), accept=[*CONSENTS, DIVERTS])
    for kind in (kube.RA, kube.FRR_CONFIG):
        site.objects[kind].clear()
    site.settle()
    site.changes(mode="heal")
    assert order_of_writes(site) == [("PATCH", kube.FRR_CONFIG), ("PATCH", kube.RA)]
    assert sent(site)


def test_a_revert_withdraws_an_advertisement_that_did_not_take_effect(site):
    site.advertisements.held = True
    site.fails("routes-not-advertised", routed=routed(DEFAULT), accept=CONSENTS, on_failure="revert")
    assert order_of_writes(site)[-2:] == [("DELETE", kube.RA), ("DELETE", kube.FRR_CONFIG)]


def test_rollback_takes_back_only_the_last_network(site):
    site.changes(routed=routed(DEFAULT), accept=CONSENTS)
    site.changes(routed={"networks": [DEFAULT, teal()]})
    site.changes(mode="rollback")
    assert [name for _namespace, name in site.objects[kube.RA]] == ["day2net-default"]
    assert not site.succeeds(mode="heal")["changed"]


def join_with_no_peer(site, *names):
    for name in ("wk-1", "wk-2"):
        site.edit(kube.NODE, name, {"metadata": {"labels": RACK}})
    site.changes(routed=on(RACK))
    for name in names:
        site.add_node(name)
    site.settle()


@pytest.mark.parametrize("job", [{"routed": on(RACK)}, {"mode": "heal"}], ids=["apply", "heal"])
def test_no_run_succeeds_while_one_of_its_nodes_has_neither_snat_nor_routes(site, job):
    join_with_no_peer(site, "wk-3", "wk-4")
    result = site.fails(NO_PEER, **job, skip=["wk-4"], health=True)
    assert (finding(result, NO_PEER)["nodes"], site.writes) == (["wk-3"], [])
    (shown,) = (network for network in result["health"]["networks"] if network["name"] == "teal")
    assert (shown["codes"], shown["nodes"]["wk-3"]["is_ready"]) == ([NO_PEER], False)
    assert not findings(site.succeeds(**job, limit=["wk-1"]), NO_PEER)
    assert site.succeeds(**job, accept=[NO_PEER])["ready"]


def test_a_node_with_no_peer_holds_no_other_write_back(site):
    join_with_no_peer(site, "wk-3")
    site.fails(NO_PEER, routed=on(RACK, peers=[ROUTER, SECOND]))
    assert sent(site, peer=SECOND["address"])
    site.changes(routed=on(WORKER, peers=[ROUTER, SECOND]))


def test_pods_that_cannot_be_listed_are_no_fault_of_a_control_plane_with_no_peer(site):
    site.changes(routed=on(WORKER, peers=[ROUTER, SECOND]))
    site.given(s.forbid("GET", kube.POD))
    assert not findings(site.changes(routed=on(WORKER), accept=["workloads-not-checked"]), NO_PEER)


def test_a_new_node_keeps_its_taint_until_an_uplink_selects_it(site):
    join_with_no_peer(site, "wk-3")
    site.edit(kube.NODE, "wk-3", {"spec": {"taints": [STARTUP_TAINT]}})
    site.settle()
    assert finding(site.run(module="network_info"), NO_PEER)["severity"] == "error"
    site.fails(NO_PEER, routed=on(RACK))
    assert site.run(mode="heal", limit=["wk-3"])["tainted_nodes"] == ["wk-3"]

    site.edit(kube.NODE, "wk-3", {"metadata": {"labels": RACK}})
    site.settle()
    assert "tainted_nodes" not in site.succeeds(mode="heal", limit=["wk-3"])
    assert sent(site, "wk-3")


def test_a_render_asks_for_the_default_network_once_and_refuses_a_node_with_no_peer():
    nodes = {"wk-1": RACK, "wk-2": {}}
    with pytest.raises(AnsibleFilterError, match=CONSENT):
        manifests({"routed": routed(DEFAULT)}, nodes)
    earlier = manifests({"routed": routed(DEFAULT), "accept": [CONSENT]}, nodes)
    assert manifests({"routed": routed(DEFAULT)}, nodes, earlier) == earlier
    with pytest.raises(AnsibleFilterError, match=NO_PEER):
        manifests({"routed": on(RACK)}, nodes)
