"""egress_ips on a routed network: what is refused, what is written, and in which order."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import MODULES
from ansible_collections.day2net.cluster.plugins.module_utils._commands.rendering import render
from ansible_collections.day2net.cluster.plugins.module_utils._objects.egress_ips import left_without_node
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options
from hosts import nm_nic
from reports import page
from routed import CONSENTS, DEFAULT, ROUTER, routed, teal
from scenario import amber, finding, findings
from site_metallb import metallb
from staffed_site import StaffedSite
from tables import Site

from golden import situations as s
from golden.cluster import ADDRESS_POOL
from lab import kube
from lab.egress_ips import ASSIGNABLE, MARK, items_of

FIRST, SECOND = "10.250.0.200", "10.250.0.201"
IN_USE, TOO_FEW, OUTSIDE = "address-in-use", "too-few-egress-nodes", "egress-ip-outside-subnets"
UNSUPPORTED = "egress-ips-not-supported"


def site_with(*assignable):
    site = StaffedSite(workers=["wk-1", "wk-2"])
    for name in assignable:
        site.edit(kube.NODE, name, {"metadata": {"labels": {ASSIGNABLE: ""}}})
    return site


def egress(*addresses, **changes):
    return {"routed": routed(teal(egress_ips=list(addresses), **changes))}


def of_default(*addresses, **changes):
    return {"routed": routed({**DEFAULT, "egress_ips": list(addresses), **changes}), "accept": CONSENTS}


def spec_of(site, kind=kube.EGRESS_IP):
    (stored,) = site.objects[kind].values()
    return stored["spec"]


def announced(site):
    """The host routes that each node sends to the router."""
    sent = {node: routers[""].neighbors[ROUTER["address"]].advertised for node, routers in site.frr.routers.items()}
    return {prefix: node for node, prefixes in sent.items() for prefix in prefixes if prefix.endswith("/32")}


def stored(site, *addresses):
    site.changes(**egress(*addresses))
    return site


def actions(result):
    return [(entry["action"], entry["kind"]) for entry in result["plan"]]


def test_the_addresses_are_advertised_and_then_given_to_the_networks_namespaces():
    site = site_with("wk-1", "wk-2")
    result = site.converges(**egress(SECOND, FIRST, FIRST))
    assert actions(result)[-2:] == [("create", "RouteAdvertisements"), ("create", "EgressIP")]
    assert announced(site) == {f"{FIRST}/32": "wk-1", f"{SECOND}/32": "wk-2"}
    spec = spec_of(site)
    assert spec["egressIPs"] == [FIRST, SECOND]
    assert kube.selects(spec["namespaceSelector"], {"kubernetes.io/metadata.name": "teal-apps", **s.PRIMARY})
    assert not kube.selects(spec["namespaceSelector"], {"kubernetes.io/metadata.name": "other", **s.PRIMARY})


def test_the_default_network_gives_them_only_to_the_chosen_namespaces_that_are_on_it():
    site = site_with("wk-1")
    site.refuses("invalid-value", **of_default(FIRST), naming=["whose pods"])
    site.add_namespace("web", primary=False, labels={"env": "prod"})
    site.converges(**of_default(FIRST, namespace_selector={"env": "prod"}))
    assert announced(site) == {f"{FIRST}/32": "wk-1"}
    selector = spec_of(site)["namespaceSelector"]
    assert kube.selects(selector, {"env": "prod"})
    assert not kube.selects(selector, {"env": "prod", **s.PRIMARY})
    assert ("create", "Namespace") not in actions(site.allows(**of_default(FIRST, namespaces=["shop"])))


def test_they_are_refused_where_they_cannot_work():
    site = site_with("wk-1")
    site.refuses(UNSUPPORTED, vrf_lite=[amber(egress_ips=[FIRST])], naming=["vrf_lite[0]", "own VRF"])
    evpn = {"vtep": {"name": "fabric"}, "networks": [teal(l2_vni=100, egress_ips=[FIRST])]}
    site.refuses(UNSUPPORTED, evpn=evpn, naming=["evpn.networks[0]"])
    site.refuses(UNSUPPORTED, **egress(FIRST, topology="Layer2"), naming=["Layer2"])
    site.refuses("invalid-value", **egress("2001:db8::5"), naming=["IPv6"])
    older = Site(s.without(kube.EGRESS_IP))
    older.refuses("feature-missing", **egress(FIRST), naming=["EgressIP"])
    older.allows(routed=routed())


@pytest.mark.parametrize("address", ["192.0.2.50", "10.250.0.0", "169.254.0.9"])
def test_an_address_must_be_a_host_of_the_nodes_subnet(address):
    site_with("wk-1").refuses(OUTSIDE, **egress(address), naming=[address, "10.250.0.0/"])


def test_only_the_default_network_may_use_another_interface():
    site = site_with("wk-1")
    site.edit_node(
        "wk-1", nm_nic("ens6", ipv4={"enabled": True, "address": [{"ip": "192.0.2.9", "prefix-length": 24}]})
    )
    site.refuses(OUTSIDE, **egress("192.0.2.50"))
    site.allows(**of_default("192.0.2.50", namespaces=["shop"]))
    site.refuses(IN_USE, **of_default("192.0.2.9", namespaces=["shop"]), naming=["ens6 of wk-1"])


def test_each_address_needs_a_ready_node_with_the_label():
    site_with().refuses(TOO_FEW, **egress(FIRST), naming=[ASSIGNABLE])
    site_with("wk-1").refuses(TOO_FEW, **egress(FIRST, SECOND), naming=["wk-1"])
    site = site_with("wk-1", "wk-2")
    site.edit(kube.NODE, "wk-2", {"status": {"conditions": [{"type": "Ready", "status": "False"}]}})
    site.refuses(TOO_FEW, **egress(FIRST, SECOND))


def test_a_node_is_left_to_the_address_that_has_no_other():
    assert left_without_node({"a": ["wk-1", "wk-2"], "b": ["wk-1"]}) == []
    assert left_without_node({"a": ["wk-1"], "b": ["wk-1"], "c": ["wk-2", "wk-3"]}) == ["b"]


def test_prepare_names_the_missing_label_and_sets_none():
    site = site_with()
    site.fails(TOO_FEW, module="prepare", **egress(FIRST), naming=[ASSIGNABLE])
    assert site.writes == []
    site_with("wk-1").succeeds(module="prepare", **egress(FIRST))


def test_an_address_that_anything_else_has_is_refused():
    site = site_with("wk-1").given(metallb)
    site.add(kube.EGRESS_IP, "legacy", spec={"egressIPs": [FIRST], "namespaceSelector": {}})
    site.add(ADDRESS_POOL, "public", "metallb-system", spec={"addresses": ["10.250.0.208/29"]})
    with site.node("wk-2") as machine:
        machine.add_floating("br-ex", "10.250.0.5/32")
    holders = {
        FIRST: "EgressIP legacy",
        "10.250.0.210": "IPAddressPool metallb-system/public",
        "10.250.0.5": "br-ex of wk-2",
        machine.address: "br-ex of wk-2",
        "10.250.0.1": "a gateway",
    }
    for address, holder in holders.items():
        site.fails(IN_USE, check_mode=True, **egress(address), naming=[address, holder])
    site.allows(**egress(SECOND))


def test_an_address_on_its_node_is_no_overlap_and_no_drift():
    site = stored(site_with("wk-1", "wk-2"), FIRST)
    assert f"{FIRST}/32" in site.addresses("br-ex")
    assert site.succeeds(module="network_info")["findings"] == []
    assert actions(site.converges(**egress(FIRST, SECOND))) == [("update", "EgressIP")]


def test_losing_nodes_refuses_no_edit_that_only_drops_an_address():
    site = stored(site_with("wk-1", "wk-2"), FIRST, SECOND)
    site.edit(kube.NODE, "wk-", {"metadata": {"labels": {ASSIGNABLE: None}}})
    site.assign_egress_ips()
    assert items_of(site.objects[kube.EGRESS_IP]["", "day2net-teal"]) == []
    assert MARK in site.objects[kube.EGRESS_IP]["", "day2net-teal"]["metadata"]["annotations"]
    site.allows(**egress(FIRST))
    found = finding(site.run(module="network_info", **egress(FIRST, SECOND)), "egress-ip-not-assigned")
    assert FIRST in found["message"]
    assert "0 of the 2 needed" in found["message"]


def test_an_address_changes_networks_in_two_runs():
    site = stored(site_with("wk-1", "wk-2"), FIRST, SECOND)
    plum = teal(name="plum", namespaces=["plum-apps"], subnets=["10.30.0.0/16"], egress_ips=[SECOND])
    site.refuses(IN_USE, routed=routed(teal(egress_ips=[FIRST]), plum), naming=["still belongs to teal"])
    site.allows(routed=routed(teal(), plum))  # a deletion comes first, and is awaited


@pytest.mark.parametrize("options", [{"routed": routed()}, {"routed": routed(teal(state="absent"))}])
def test_the_egress_ip_goes_before_its_advertisement_changes(options):
    site = stored(site_with("wk-1"), FIRST)
    assert actions(site.allows(**options))[0] == ("delete", "EgressIP")
    site.given(s.forbid("GET", kube.EGRESS_IP)).refuses("missing-permission", **options, naming=["egressips"])


@pytest.mark.parametrize("scope", [{"limit": ["wk-1"]}, {"skip": ["wk-2"]}])
def test_it_waits_with_its_advertisement_for_a_run_on_every_node(scope):
    result = site_with("wk-1").plans(**egress(FIRST), **scope)
    assert ("create", "EgressIP") not in actions(result)


def test_a_run_fails_while_the_node_does_not_announce_the_address():
    site = stored(site_with("wk-1", "wk-2"), FIRST)
    site.advertisements.held = True
    result = site.fails("routes-not-advertised", **egress(FIRST, SECOND), naming=[SECOND])
    assert finding(result, "routes-not-advertised")["nodes"] == ["wk-2"]


def test_heal_and_rollback_bring_the_addresses_back():
    site = stored(site_with("wk-1"), FIRST)
    site.edit(kube.EGRESS_IP, "day2net-teal", None)
    site.assign_egress_ips()
    assert "EgressIP day2net-teal is missing" in finding(site.run(module="network_info"), "object-differs")["message"]
    site.changes(mode="heal")
    site.changes(routed=routed())
    assert (announced(site), site.objects[kube.EGRESS_IP]) == ({}, {})
    site.changes(mode="rollback")
    assert announced(site) == {f"{FIRST}/32": "wk-1"}


def test_a_pool_may_not_take_an_egress_ip_of_others():
    site = Site(metallb)
    site.add(kube.EGRESS_IP, "legacy", spec={"egressIPs": ["203.0.113.5"], "namespaceSelector": {}})
    tenant = amber(load_balancer={"pool": ["203.0.113.0/28"]})
    site.refuses(IN_USE, vrf_lite=[tenant], naming=["EgressIP legacy"])


def test_export_gives_the_addresses_and_the_default_networks_namespaces_back():
    site = site_with("wk-1")
    shop = {**DEFAULT, "namespaces": ["shop"], "egress_ips": [SECOND]}
    site.changes(routed=routed(teal(egress_ips=[FIRST]), shop), accept=CONSENTS)
    exported = site.succeeds(module="export")["variables"]["routed"]
    assert shop in exported["networks"]
    assert not site.plans(routed=exported)["changed"]


def test_export_names_the_egress_ips_and_pools_that_it_leaves_out():
    site = Site(metallb)
    site.add(kube.EGRESS_IP, "theirs", spec={"egressIPs": [FIRST], "namespaceSelector": {}})
    site.add(ADDRESS_POOL, "public", "metallb-system", spec={"addresses": ["203.0.113.0/28"]})
    said = " ".join(found["message"] for found in findings(site.succeeds(module="export"), "not-exported"))
    assert ("EgressIP theirs" in said, "public" in said) == (True, True)
    site.given(s.forbid("GET", kube.EGRESS_IP))
    assert "Every EgressIP" in str(findings(site.succeeds(module="export"), "not-exported"))


def test_render_puts_the_egress_ip_in_a_wave_after_the_advertisement():
    options = read_options({**egress(FIRST), "nodes": {"wk-1": {}}, "output_dir": "unused"}, MODULES["render"])
    files, _findings = render(options, [])
    manifests = [manifest for listed in files.values() for manifest in listed]
    waves = {each["kind"]: int(each["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"]) for each in manifests}
    assert waves["EgressIP"] > waves["RouteAdvertisements"]


def test_the_report_and_the_plan_show_the_addresses():
    site = stored(site_with("wk-1", "wk-2"), FIRST)
    assert f"egress IP {FIRST}" in page(site.succeeds(module="network_info", layouts=True, **egress(FIRST)))
    assert "egress_ips" in str(site.plans(**egress(SECOND))["summary"])
