"""Networks against what their cluster can carry: its IP families, its MTUs, its release and its daemons."""

import json

import pytest
from scenario import PEER, PEER6, POOL6, amber, finding, findings, uplink
from tables import Site, gateway, upstream
from tenants import MACVLAN, UPLINK, evpn, jade, red

from golden import situations as s
from golden import variables as v
from lab import kube

TOO_LARGE = "tenant-mtu-too-large"
SPANS = "evpn-network-spans-namespaces"
NO_DAEMON = "dhcp-daemon-missing"
DUAL = ["10.10.0.0/16", "2001:db8:10::/48"]
DHCP = {**MACVLAN, "ipam": {"type": "dhcp"}}
OVER_EVPN = {**s.PRIMARY_L2, "transport": "EVPN", "evpn": {"vtep": "fabric", "macVRF": {"vni": 7}}}


def ipv4_only(site):
    for kind in (kube.NETWORK_OPERATOR, kube.NETWORK_CONFIG):
        site.edit(kind, "cluster", {"spec": {"clusterNetwork": [{"cidr": "10.128.0.0/14", "hostPrefix": 23}]}})


def ovn_config_map(**data):
    return s.edit(kube.CONFIG_MAP, "ovn-config", {"data": data})


JUMBO = s.edit(kube.NETWORK_CONFIG, "cluster", {"status": {"clusterNetworkMTU": 8900}})


def cudn(network, name="slate"):
    return {"module": "cudn", "cudns": [s.cudn(name, network)]}


def layer2(role, *subnets):
    return {"topology": "Layer2", "layer2": {"role": role, "subnets": list(subnets)}}


def severity(result, code):
    return finding(result, code)["severity"]


def unverified(site, code, **options):
    """The error for which verify finds the site not ready."""
    result = site.run("network_info", **options)
    assert not result["ready"]
    found = findings(result, code)
    assert {each["severity"] for each in found} == {"error"}
    return found[0]


# IP families


@pytest.mark.parametrize(
    "options",
    [
        {"vrf_lite": [amber(uplink(ipv6=POOL6, peers=[PEER, PEER6]), subnets=DUAL)]},
        {"evpn": evpn(jade(subnets=DUAL))},
        cudn(layer2("Primary", *DUAL)),
    ],
)
@pytest.mark.parametrize("given", [[ipv4_only], [upstream, ovn_config_map(net_cidr="10.128.0.0/14/23")]])
def test_a_family_that_the_cluster_lacks(options, given):
    Site(*given).refuses("ip-family-missing", naming=[DUAL[1], "IPv6"], **options)
    Site().allows(**options)


def test_a_secondary_network_may_have_any_family():
    Site(ipv4_only).allows(**cudn(layer2("Secondary", *DUAL)))


# MTUs


def trunk(mtu):
    return [{"name": "trunk", "ethernets": [{"name": "ens5", "mtu": mtu}]}]


@pytest.mark.parametrize(
    ("given", "options", "naming"),
    [
        ([], {"vrf_lite": [amber(mtu=8900)]}, ["8900", "1400", "overlay"]),
        ([], {"vrf_lite": [amber(uplink(mtu=1399))]}, ["1400", "1399"]),
        ([JUMBO], {"vrf_lite": [amber()]}, ["8900", "1500"]),
        ([JUMBO], {"vrf_lite": [amber(uplink(vlan=None))]}, ["8900", "ens5"]),
        ([JUMBO], {"vrf_lite": [amber(uplink(mtu=1500))], "host_networks": trunk(9000)}, ["8900", "1500"]),
        ([upstream, ovn_config_map(mtu="8900")], {"vrf_lite": [amber()]}, ["8900"]),
        ([s.forbid("GET", kube.NETWORK_CONFIG), s.ovn_config(mtu=8900)], {"vrf_lite": [amber()]}, ["8900"]),
        ([JUMBO], {"evpn": evpn(jade(mtu=1451))}, ["1501", "1500", "ens6"]),
        ([JUMBO], {"evpn": evpn(uplinks=[{**UPLINK, "mtu": 8949}])}, ["8950", "8949"]),
        ([JUMBO], {"evpn": evpn(uplinks=[{**UPLINK, "ipv4": {"dhcp": True}}])}, ["8950", "ens6"]),
        ([JUMBO], {"evpn": evpn(uplinks=[{"peers": [{"address": "10.250.0.1", "asn": 1}]}])}, ["br-ex"]),
        ([], {"evpn": evpn(jade(mtu=1401), uplinks=[{**UPLINK, "mtu": 9000}])}, ["1401", "1400", "VXLAN"]),
    ],
)
def test_an_mtu_that_does_not_fit(given, options, naming):
    Site(*given).refuses(TOO_LARGE, naming=naming, **options)
    Site(*given).allows(accept=[TOO_LARGE], **options)


@pytest.mark.parametrize(
    ("given", "options"),
    [
        ([], {"vrf_lite": [amber(mtu=1400)]}),
        ([JUMBO], {"vrf_lite": [amber(mtu=1500)]}),
        ([JUMBO], {"vrf_lite": [amber()], "host_networks": trunk(8900)}),
        ([JUMBO], {"evpn": evpn(jade(mtu=1450))}),
        ([JUMBO], {"evpn": evpn(uplinks=[{**UPLINK, "mtu": 8950}])}),
    ],
)
def test_an_mtu_that_just_fits(given, options):
    Site(*given).allows(sparing=[TOO_LARGE], **options)


def test_a_misfit_that_is_there_warns_a_rerun_and_fails_verify():
    site = Site.applied(JUMBO)
    result = site.leaves_alone(evpn=v.EVPN)
    assert {found["severity"] for found in findings(result, TOO_LARGE)} == {"warning"}
    assert "ens6" in unverified(site, TOO_LARGE, evpn=v.EVPN)["message"]
    assert unverified(site, TOO_LARGE)


def test_a_link_cannot_be_lowered_under_a_tenant_that_the_run_does_not_name():
    lowered = v.changed(v.STORAGE, bonds=[{**v.STORAGE["bonds"][0], "mtu": 1350}], vlans=None, routes=None)
    Site.applied().refuses(TOO_LARGE, host_networks=[v.changed(lowered, extra_state=None)], naming=["amber", "1350"])


def test_the_default_is_the_clusters_when_a_network_is_compared():
    site = Site.applied(JUMBO)
    site.leaves_alone(vrf_lite=[v.changed(v.AMBER, mtu=8900)])
    site.refuses("cudn-immutable", vrf_lite=[v.changed(v.AMBER, mtu=1400)], naming=["1400"])
    site.edit(kube.CUDN, "amber", {"spec": {"network": {"layer3": {"mtu": 1400}}}})
    site.leaves_alone(vrf_lite=[v.AMBER])


# What only attachments and nodes show


def test_fabric_ranges_that_ovn_has_dropped():
    site = Site.applied(s.edit(kube.NAD, "jade", {"spec": {"config": '{"role": "primary"}'}}))
    site.fails("network-setting-ignored", evpn=v.EVPN, naming=["jade", "fabric_ranges", "preconfigured"])
    assert "jade" in unverified(site, "network-setting-ignored")["message"]


def test_without_the_right_to_attachments_a_run_warns_and_goes_on():
    result = Site.applied(s.forbid("GET", kube.NAD)).leaves_alone(evpn=v.EVPN)
    assert severity(result, "network-setting-not-checked") == "warning"


def test_a_node_without_an_address_in_an_accepted_vtep():
    site = Site.applied(s.edit(kube.NODE, "wk-2", {"metadata": {"annotations": {"k8s.ovn.org/vteps": None}}}))
    theirs = {"fabric_asn": v.EVPN["fabric_asn"], "vtep": "fabric", "networks": v.EVPN["networks"]}
    site.fails("vtep-address-missing", evpn=theirs, naming=["fabric", "wk-2"])
    assert unverified(site, "vtep-address-missing", evpn=theirs)["nodes"] == ["wk-2"]
    assert unverified(site, "vtep-address-missing")["nodes"] == ["wk-2"]
    site.refuses("vtep-address-missing", nodes=["wk-2"], **cudn(OVER_EVPN, "new"))


# EVPN and namespaces


def test_an_evpn_network_in_two_namespaces():
    variables = evpn(jade(namespaces=["jade-web", "jade-db"]))
    Site().refuses(SPANS, evpn=variables, naming=["jade", "jade-web", "jade-db", "other EVPN networks"])
    Site().allows(evpn=variables, accept=[SPANS])


def test_a_selector_that_matches_two_namespaces():
    site = Site.applied(*(s.namespace(name, {**s.PRIMARY, "team": "x"}) for name in ("web", "db")))
    spec = {"namespaceSelector": {"matchLabels": {"team": "x"}}, "network": OVER_EVPN}
    site.refuses(SPANS, module="cudn", cudns=[{"name": "wide", "spec": spec}], naming=["wide", "web", "db"])


def test_a_network_that_spans_namespaces_already_may_stay_and_not_grow():
    def options(*names):
        return {"evpn": v.changed(v.EVPN, networks=[v.changed(v.JADE, namespaces=list(names)), v.ONYX])}

    by_name = {"key": "kubernetes.io/metadata.name", "operator": "In", "values": ["jade-db", "jade-vms"]}
    site = Site.applied(s.namespace("jade-db"))
    site.edit(kube.CUDN, "jade", {"spec": {"namespaceSelector": {"matchExpressions": [by_name]}}})
    assert severity(site.run(check_mode=True, **options("jade-db", "jade-vms")), SPANS) == "warning"
    site.refuses(SPANS, **options("jade-db", "jade-vms", "jade-web"))


def test_an_evpn_network_never_has_both_namespaces_of_a_swap():
    site = Site.applied()
    site.run(evpn=v.changed(v.EVPN, networks=[v.changed(v.JADE, namespaces=["jade-new"]), v.ONYX]))
    written = [body for entry in site.log if isinstance(entry, dict) for body in entry.values()]
    selectors = [body["spec"]["namespaceSelector"] for body in written if body["kind"] == kube.CUDN.kind]
    assert [selector["matchExpressions"][0]["values"] for selector in selectors] == [["jade-new"]]


# prepare


@pytest.mark.parametrize(("release", "is_refused"), [("4.21.9", True), ("4.22.0-rc.1", False), ("5.0.0", False)])
def test_with_no_schema_published_prepare_goes_by_the_release(release, is_refused):
    site = Site(gateway("shared"), s.without(kube.VTEP))
    site.add(kube.CLUSTER_OPERATOR, "network", status={"versions": [{"name": "operator", "version": release}]})
    if is_refused:
        site.refuses("feature-missing", module="prepare", evpn=evpn(), naming=["4.22"])
    else:
        site.allows(module="prepare", evpn=evpn())
    site.allows(module="prepare", vrf_lite=[amber()])


def test_prepare_rolls_nothing_on_a_release_without_tenant_networks():
    site = Site(gateway("shared"), s.without(kube.CUDN))
    site.refuses("feature-missing", module="prepare", vrf_lite=[amber()], naming=["4.18"])


# The DHCP daemon


def their_entry(**entry):
    return s.edit(kube.NETWORK_OPERATOR, "cluster", {"spec": {"additionalNetworks": [{"name": "theirs", **entry}]}})


def raw(*plugins):
    return their_entry(type="Raw", rawCNIConfig=json.dumps(plugins[0] if len(plugins) == 1 else {"plugins": plugins}))


def simple(**config):
    return their_entry(type="SimpleMacvlan", simpleMacvlanConfig=config)


@pytest.mark.parametrize("given", [[], [raw(MACVLAN)], [raw(MACVLAN, DHCP)], [simple(ipamConfig={"type": "Static"})]])
def test_dhcp_with_no_daemon(given):
    site = Site(*given)
    site.add_attachment("default/plain", ipam={"type": "dhcp"})
    site.refuses(NO_DAEMON, pod_vrfs=[red(cni=DHCP)], naming=["cnf-a/signalling", "managed_by"])
    site.allows(pod_vrfs=[red(cni=DHCP, managed_by="network_operator")], sparing=[NO_DAEMON])


@pytest.mark.parametrize("entry", [raw(DHCP), raw({"type": "x"}, DHCP), simple(), simple(ipamConfig={"type": "DHCP"})])
def test_dhcp_with_a_daemon(entry):
    Site(entry).allows(pod_vrfs=[red(cni=DHCP)], sparing=[NO_DAEMON])


def test_a_dhcp_attachment_that_is_there_warns_a_rerun_and_fails_verify():
    site, pod_vrfs = Site(), [red(cni=DHCP)]
    site.changes(pod_vrfs=pod_vrfs, accept=[NO_DAEMON])
    assert severity(site.leaves_alone(pod_vrfs=pod_vrfs), NO_DAEMON) == "warning"
    assert unverified(site, NO_DAEMON, pod_vrfs=pod_vrfs)


def test_the_entry_that_keeps_the_daemon_running_stays_while_it_is_needed():
    site, entry = Site(), red(cni=DHCP, managed_by="network_operator")
    site.succeeds(pod_vrfs=[entry], accept=["definition-not-generated"])  # no operator runs here
    site.allows(pod_vrfs=[entry], state="absent")
    site.add_attachment("default/plain", ipam={"type": "dhcp"})
    site.refuses(NO_DAEMON, pod_vrfs=[entry], state="absent", naming=["default/plain"])


def test_without_openshift_the_daemon_cannot_be_seen():
    Site(upstream).refuses("dhcp-daemon-not-checked", pod_vrfs=[red(cni=DHCP)])


# Prefixes

V4, V6 = "203.0.113.0/24", "2001:db8:5::/48"
ALL = {"toAdvertise": {"allowed": {"mode": "all"}}}
IMPORTER = {"asn": 64500, "imports": [{"vrf": "red"}], "neighbors": [{"interface": "ens5", "asn": 64501, **ALL}]}


def speaker(*neighbors, others=(), **keys):
    routed = [{**neighbor, "ebgpMultiHop": True} for neighbor in neighbors]
    routers = [{"asn": 64500, "prefixes": [V4, V6], "neighbors": routed, **keys}, *others]
    return {
        "module": "frr_configuration",
        "frr_configurations": [{"name": "services", "spec": {"bgp": {"routers": routers}}}],
    }


@pytest.mark.parametrize(
    ("options", "namings"),
    [
        (speaker({**PEER, **ALL}), [[V6, "192.0.2.1", "dualStackAddressFamily"]]),
        (speaker({**PEER6, **ALL}, PEER), [[V4, PEER6["address"], "dualStackAddressFamily"]]),
        (speaker(PEER), [[V4, "toAdvertise"], [V6, "toAdvertise"]]),
        (speaker({**PEER, "toAdvertise": {"allowed": {"prefixes": [V4]}}}), [[V6, "toAdvertise"]]),
        (speaker({**PEER, **ALL, "dualStackAddressFamily": True}), []),
        (speaker({**PEER, **ALL}, {**PEER6, **ALL}), []),
        (speaker({"interface": "ens5", "asn": 64501, **ALL}), []),
        (speaker(vrf="red", others=[IMPORTER]), []),
    ],
)
def test_prefixes_that_reach_no_peer(options, namings):
    found = findings(Site().plans(**options), "prefix-not-advertised")
    assert len(found) == len(namings), found
    for each, naming in zip(found, namings):
        assert all(name in each["message"] for name in naming), each
