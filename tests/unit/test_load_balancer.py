"""A tenant's pool: its objects, its order, its refusals, and the playbooks that only read."""

import pytest
from fabric_site import A, Cabled
from routed import DEFAULT, ROUTER, routed
from routed import teal as routed_teal
from scenario import PEER, PEER6, POOL6, amber, finding, findings, second_leaf, teal, uplink
from site_metallb import add_service, metallb
from staffed_site import StaffedSite
from tables import Site
from tenants import evpn, jade, on_their_underlay

from golden import situations as s
from golden import variables as v
from golden.product import manifests, publish_files
from lab import frr_merge, kube
from lab.metallb_model import ADDRESS_POOL, BGP_ADVERTISEMENT, L2_ADVERTISEMENT

POOL = "198.18.7.0/28"
WIDER = "198.18.7.0/27"
HOME = "metallb-system"
NODES = {"cp-1": {}, "wk-1": v.WORKER}
OTHER = "pool-announced-by-other"


def balanced(tenant, *pool, **keys):
    return {**tenant, "load_balancer": {"pool": list(pool) or [POOL], **keys}}


def rendered(kind, **variables):
    return [manifest for manifest in manifests(variables, NODES) if manifest["kind"] == kind.kind]


def routers(node="wk-1", **variables):
    """What the lab's frr-k8s makes of a node's configurations."""
    labels = {kube.HOSTNAME: node, **NODES[node]}
    configurations = rendered(kube.FRR_CONFIG, **variables)
    own = [config for config in configurations if kube.selects(config["spec"].get("nodeSelector"), labels)]
    return frr_merge.merge(own, lambda name: name)


def order(site):
    """The writes of the last run, each as its method and the plural of its kind."""
    plurals = (ADDRESS_POOL.plural, kube.FRR_CONFIG.plural, kube.RA.plural)
    return [(write.split()[0], plural) for write in site.writes for plural in plurals if f"/{plural}/" in write]


def sent(site, node="wk-1", vrf="amber"):
    """The prefixes of pools that FRR sends in the VRF, by peer."""
    neighbors = site.frr.routers[node][vrf].neighbors
    return {peer: {cidr for cidr in own.advertised if cidr.startswith("198.18.")} for peer, own in neighbors.items()}


def pools(site):
    return {name: pool["spec"]["addresses"] for (_, name), pool in site.objects[ADDRESS_POOL].items()}


def freeze(site, node):
    """FRR on the node takes no change, and reports no error."""
    reload = site.frr._reload
    site.frr._reload = lambda name: name == node or reload(name)


def with_amber(*pool, **changes):
    return {"vrf_lite": [balanced(amber(**changes), *pool)]}


@pytest.fixture
def site():
    return StaffedSite(metallb, workers=["wk-1", "wk-2"])


@pytest.fixture
def served(site):
    site.changes(**with_amber())
    return site


# The objects


def test_only_the_tenants_namespaces_draw_from_the_pool_and_first():
    (pool,) = rendered(ADDRESS_POOL, vrf_lite=[balanced(amber(), POOL, "198.18.8.1")])
    assert (pool["metadata"]["namespace"], pool["spec"]["addresses"]) == (HOME, [POOL, "198.18.8.1/32"])
    assert pool["spec"]["serviceAllocation"] == {"priority": 1, "namespaces": ["amber-apps"]}


def test_a_selector_that_matches_nothing_does_not_open_the_pool():
    tenant = v.changed(amber(), namespaces=None, namespace_selector={"team": "amber"})
    (pool,) = rendered(ADDRESS_POOL, vrf_lite=[balanced(tenant)])
    allocation = pool["spec"]["serviceAllocation"]
    assert allocation["namespaceSelectors"] == [{"matchLabels": {"team": "amber"}}]
    assert allocation["namespaces"] == ["no.namespace"]


def test_the_pool_goes_to_its_own_peers_with_their_filter_and_communities():
    peer = {**PEER, "bfd": True, "hold_time": 9, "password_secret": "leaf"}
    tenant = amber(uplink(peers=[peer]), topology="Layer2", receive=["0.0.0.0/0"], communities=["64512:7"])
    merged = routers(vrf_lite=[balanced(tenant), teal()])
    neighbor = merged["amber"].neighbors[PEER["address"]]
    assert (neighbor.advertised, neighbor.received) == ({POOL, "10.10.0.0/16"}, {"0.0.0.0/0"})
    assert ("64512:7", POOL) in neighbor.communities
    assert merged["teal"].prefixes == set()
    assert routers("cp-1", vrf_lite=[balanced(tenant)])["amber"].prefixes == set()


def test_no_advertisement_selects_the_announcement():
    variables = {"vrf_lite": [balanced(amber())]}
    (advertisement,) = rendered(kube.RA, **variables)
    (announcement,) = [config for config in rendered(kube.FRR_CONFIG, **variables) if "-pool-" in kube.name_of(config)]
    assert not kube.selects(advertisement["spec"]["frrConfigurationSelector"], kube.labels_of(announcement))


def test_each_session_carries_exactly_the_ranges_of_its_family():
    tenant = amber(uplink(ipv6=POOL6, peers=[PEER, PEER6]), subnets=["10.10.0.0/16", "2001:db8:10::/48"])
    neighbors = routers(vrf_lite=[balanced(tenant, "198.18.7.3-198.18.7.8", "2001:db8:77::/124")])["amber"].neighbors
    assert neighbors[PEER["address"]].advertised == {"198.18.7.3/32", "198.18.7.4/30", "198.18.7.8/32"}
    assert neighbors[PEER6["address"]].advertised == {"2001:db8:77::/124"}


def test_over_evpn_the_pool_is_in_the_ip_vrf_and_not_in_the_underlay():
    merged = routers(evpn=evpn(balanced(jade())))
    assert (merged["jade"].asn, merged["jade"].prefixes, merged["jade"].neighbors) == (64512, {POOL}, {})
    assert merged[""].prefixes == set()


def test_a_render_has_the_pool_last_and_keeps_it_from_a_prune():
    *_, last = manifests({"vrf_lite": [balanced(amber(), namespace="lb")]}, NODES)
    assert (last["kind"], kube.namespace_of(last)) == (ADDRESS_POOL.kind, "lb")
    assert "Prune=false" in last["metadata"]["annotations"]["argocd.argoproj.io/sync-options"]


def test_a_render_cannot_announce_over_an_underlay_that_it_does_not_see():
    with pytest.raises(Exception, match="needs the AS number"):
        manifests({"evpn": on_their_underlay(balanced(jade()))}, NODES)


# Order and readiness


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_the_pool_exists_only_while_it_is_announced(site, layout):
    options = {**with_amber(), "layout": layout}
    site.converges(**options)
    assert order(site)[-2:] == [("PATCH", kube.RA.plural), ("PATCH", ADDRESS_POOL.plural)]
    assert [list(sent(site, node).values()) for node in ("wk-2", "cp-1")] == [[{POOL}], [set()]]
    site.converges(**options, state="absent")
    assert order(site)[0] == ("DELETE", ADDRESS_POOL.plural)
    assert not site.objects[ADDRESS_POOL]
    assert not site.objects[kube.FRR_CONFIG]


def test_a_pool_is_edited_and_dropped_while_the_routes_stay(served):
    served.converges(**with_amber(WIDER))
    assert order(served) == [("PATCH", kube.FRR_CONFIG.plural), ("PATCH", ADDRESS_POOL.plural)]
    assert (pools(served), sent(served)) == ({"day2net-amber": [WIDER]}, {PEER["address"]: {WIDER}})
    served.converges(vrf_lite=[amber()])
    assert order(served) == [("DELETE", ADDRESS_POOL.plural), ("DELETE", kube.FRR_CONFIG.plural)]


def test_a_node_whose_frr_lacks_the_prefix_holds_the_pool_back(site):
    site.changes(vrf_lite=[amber()])
    freeze(site, "wk-2")
    assert finding(site.fails("routes-not-advertised", **with_amber()), "routes-not-advertised")["nodes"] == ["wk-2"]
    assert pools(site) == {}


def test_a_withdrawal_must_reach_every_node(served):
    freeze(served, "wk-2")
    assert finding(served.fails("deletion-pending", vrf_lite=[amber()]), "deletion-pending")["nodes"] == ["wk-2"]


def test_a_limit_leaves_the_pool_of_a_new_tenant_for_later(site):
    site.succeeds(**with_amber(), limit=["wk-1"])
    assert (pools(site), sent(site)) == ({}, {PEER["address"]: set()})
    site.converges(**with_amber())
    assert pools(site)


def test_heal_restores_both_objects_and_a_new_node_announces_too(served):
    served.edit(ADDRESS_POOL, "day2net-amber", None)
    served.edit(kube.FRR_CONFIG, "day2net-amber-pool", None)
    served.add_node("wk-3")
    served.settle()
    assert findings(served.run("network_info"), "object-differs")
    served.changes(mode="heal")
    assert (pools(served), sent(served, "wk-3")) == ({"day2net-amber": [POOL]}, {PEER["address"]: {POOL}})


@pytest.mark.parametrize("edit", [with_amber(WIDER), {"vrf_lite": [amber()]}])
def test_a_rollback_restores_the_pool(served, edit):
    served.changes(**edit)
    served.changes(mode="rollback")
    assert (pools(served), sent(served)) == ({"day2net-amber": [POOL]}, {PEER["address"]: {POOL}})


def test_routed_networks_each_announce_their_own_pool_and_no_other_tenants(served):
    networks = balanced(routed_teal(), "198.18.8.0/28"), balanced(DEFAULT, "198.18.9.0/28")
    served.converges(routed=routed(*networks), accept=["default-network-advertised", "ip-family-not-advertised"])
    assert list(sent(served, vrf="").values()) == [{"198.18.8.0/28", "198.18.9.0/28"}]
    assert sent(served) == {PEER["address"]: {POOL}}
    assert add_service(served, "teal-apps", "web") == ["198.18.8.0"]
    served.add_namespace("plain", primary=False)
    assert add_service(served, "plain", "web") == ["198.18.9.0"]


def peered(kind, **peer):
    if kind == "vrf_lite":
        return {kind: [balanced(amber(uplink(peers=[{**PEER, **peer}])))]}
    return {kind: routed(balanced(routed_teal()), uplinks=[{"peers": [{**ROUTER, **peer}]}])}


@pytest.mark.parametrize(("kind", "vrf"), [("vrf_lite", "amber"), ("routed", "")])
def test_the_announcement_follows_an_edit_of_its_peering(site, kind, vrf):
    site.changes(**peered(kind))
    site.converges(**peered(kind, hold_time=9), accept=["routes-withdrawn"])
    assert ADDRESS_POOL.plural not in str(site.writes)
    assert POOL in site.frr.routers["wk-1"][vrf].prefixes


def test_a_peer_is_dropped_only_together_with_the_announcements_to_it(site):
    second = {**ROUTER, "address": "10.250.0.2"}
    network = balanced(routed_teal())
    site.changes(routed=routed(network, uplinks=[{"peers": [ROUTER, second]}]))
    narrower = routed(network, uplinks=[{"peers": [ROUTER]}])
    site.refuses("underlay-in-use", routed={**narrower, "networks": None}, naming=["10.250.0.2", "pool of teal"])
    site.converges(routed=narrower)
    assert sent(site, vrf="") == {ROUTER["address"]: {POOL}}


# Refusals

BAD_INPUT = {
    "overlaps 198.18.7.4": {"vrf_lite": [balanced(amber(), POOL, "198.18.7.4")]},
    "cannot be routed": {"vrf_lite": [balanced(amber(), "224.0.0.0/28")]},
    "no subnet of that IP family": {"vrf_lite": [balanced(amber(), "2001:db8:77::/124")]},
    "l3_vni": {"evpn": evpn(balanced(jade(l3_vni=None)))},
    "no fixed name": {"evpn": evpn(balanced(jade(name="jade-production-east")))},
}


@pytest.mark.parametrize(("words", "options"), BAD_INPUT.items(), ids=BAD_INPUT)
def test_bad_input_is_refused(words, options):
    Site(metallb).refuses("invalid-value", **options, naming=[words])


OVERLAPS = {
    "network amber": [balanced(amber(), "10.10.3.0/28")],
    "network teal": [balanced(amber(), "10.20.3.0/28"), teal()],
    "day2net-teal": [balanced(amber()), balanced(teal(), "198.18.7.8/29")],
    "the subnet of ens5.110": [balanced(amber(), "192.0.2.240/29")],
    "the subnet of ens6.120": [balanced(amber(), "198.51.100.240/29"), teal(second_leaf())],
    "the subnet of br-ex": [balanced(amber(), "10.250.0.240/29")],
}


@pytest.mark.parametrize(("holder", "tenants"), OVERLAPS.items(), ids=OVERLAPS)
def test_a_pool_may_overlap_nothing(holder, tenants):
    Site(metallb).refuses("address-in-use", vrf_lite=tenants, naming=[holder])


def test_a_later_subnet_may_not_cover_a_pool(served):
    ipv4 = {"subnet": "198.18.7.0/24", "pool": "198.18.7.100-198.18.7.200"}
    network = {"name": "late", "node_selector": v.WORKER, "vlans": [{"parent": "ens6", "id": 77, "ipv4": ipv4}]}
    served.refuses("subnet-overlap", host_networks=[network], naming=["day2net-amber"])


def advertisement(kind=BGP_ADVERTISEMENT, namespace=HOME, **spec):
    return s.add(kind, "theirs", namespace, spec=spec)


@pytest.mark.parametrize(
    "other",
    [
        advertisement(),
        advertisement(L2_ADVERTISEMENT),
        advertisement(ipAddressPools=["public", "day2net-amber"]),
        advertisement(ipAddressPools=["public"], ipAddressPoolSelectors=[{}]),
        advertisement(ipAddressPoolSelectors=[{"matchExpressions": [{"key": "zone", "operator": "DoesNotExist"}]}]),
    ],
)
def test_a_pool_that_metallb_would_announce_is_refused(other):
    Site(metallb, other).refuses(OTHER, vrf_lite=[balanced(amber())], naming=[f"{HOME}/theirs"])


@pytest.mark.parametrize(
    "other",
    [
        advertisement(ipAddressPools=["public"]),
        advertisement(ipAddressPoolSelectors=[{"matchLabels": {"zone": "public"}}]),
        advertisement(namespace="elsewhere"),
    ],
)
def test_an_advertisement_of_other_pools_is_no_obstacle(other):
    Site(metallb, other).allows(vrf_lite=[balanced(amber())], sparing=[OTHER])


def test_a_later_advertisement_fails_verify_and_stops_only_a_wider_pool(served):
    served.given(advertisement())
    served.leaves_alone(**with_amber())
    for variables in (with_amber(), {}):
        verdict = served.run("network_info", **variables)
        assert (verdict["ready"], finding(verdict, OTHER)["severity"]) == (False, "error")
    served.allows(**with_amber("198.18.7.0/29"))
    served.refuses(OTHER, **with_amber(WIDER))


def test_what_cannot_be_read_guards_only_a_write(served):
    served.given(s.forbid("GET", BGP_ADVERTISEMENT))
    served.leaves_alone(**with_amber())
    served.refuses("pool-advertisements-not-checked", **with_amber(WIDER))
    served.given(s.forbid("GET", ADDRESS_POOL))
    served.refuses("missing-permission", vrf_lite=[amber()], naming=["amber has a pool"])


# MetalLB itself


def namespace_of_pool(site, **keys):
    (network,) = site.plans(vrf_lite=[balanced(amber(), **keys)])["networks"]
    return network["load_balancer"]["namespace"]


def test_the_namespace_is_given_or_else_that_of_the_speakers_or_of_other_pools():
    site = Site(s.namespace(HOME, {}), s.namespace("lb", {}), s.namespace("old", {}))
    assert namespace_of_pool(site) == HOME
    site.add(ADDRESS_POOL, "public", "old", spec={"addresses": ["198.18.9.0/28"]})
    assert namespace_of_pool(site) == "old"
    site.add(kube.DAEMON_SET, "metallb-speaker", "lb", {"app.kubernetes.io/component": "speaker"})
    assert namespace_of_pool(site) == "lb"
    assert namespace_of_pool(site, namespace=HOME) == HOME


@pytest.mark.parametrize("module", ["network", "prepare"])
def test_a_run_and_prepare_say_what_is_missing(module):
    tenants = [balanced(amber())]
    Site(s.without(ADDRESS_POOL)).refuses("operator-missing", module=module, vrf_lite=tenants, naming=["MetalLB"])
    Site().refuses("operator-missing", module=module, vrf_lite=tenants, naming=["load_balancer.namespace"])
    Site(metallb).refuses("operator-missing", module=module, vrf_lite=[balanced(amber(), namespace="lb")])
    assert not findings(Site(s.without(ADDRESS_POOL)).plans(module=module, vrf_lite=[amber()]), "operator-missing")


# The playbooks that only read


def test_an_export_has_the_pool_and_its_adoption_changes_nothing(site):
    site.changes(**with_amber())
    result = site.succeeds(module="export")
    (network,) = result["variables"]["vrf_lite"]
    assert network["load_balancer"] == {"pool": [POOL]}
    assert not findings(result, "not-exported")
    assert site.plans(**result["variables"], adopt=True)["plan"] == []


def test_an_export_has_the_pools_of_routed_networks(site):
    networks = balanced(DEFAULT, "198.18.9.0/28"), balanced(routed_teal())
    site.changes(routed=routed(*networks), accept=["default-network-advertised", "ip-family-not-advertised"])
    variables = site.succeeds(module="export")["variables"]
    exported = {network["name"]: network["load_balancer"]["pool"] for network in variables["routed"]["networks"]}
    assert exported == {"default": ["198.18.9.0/28"], "teal": [POOL]}
    assert site.plans(**variables, adopt=True)["plan"] == []


def test_a_peer_in_the_default_vrf_gets_only_the_pools_of_routed_networks():
    options = {"vrf_lite": [balanced(amber(), "198.18.8.0/28")], "routed": routed(balanced(routed_teal()))}
    peers = Site(metallb).plans(**options, layouts=True)["layouts"]["wk-1"]["peers"]
    (in_default,) = [peer for peer in peers if peer["address"] == ROUTER["address"]]
    assert [prefix for prefix in in_default["prefixes"] if prefix.startswith("198.18.")] == [POOL]


def test_the_leaf_accepts_the_pool_in_that_vrf_alone():
    switch = Cabled().given(metallb).written(vrf_lite=[balanced(amber()), teal()])[A]
    accepted = {group.vrf: group.accepts for group in switch.groups}
    assert accepted == {"amber": ("10.10.0.0/16", POOL), "teal": ("10.20.0.0/16",)}


def test_the_report_shows_the_pool(tmp_path):
    publish_files(tmp_path, Site(metallb).plans(vrf_lite=[balanced(amber())], layouts=True), check_mode=True)
    page = (tmp_path / "report.html").read_text()
    assert f"<span>pool {POOL}</span>" in page
    assert f", pool {POOL}</td>" in page
