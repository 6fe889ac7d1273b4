"""Refusals of VRF-Lite tenants. Each comes before the first write, and in check mode too."""

import pytest
from hosts import nm_bond, nm_vlan
from scenario import PEER, WORKERS, amber, findings, second_leaf, teal, uplink
from tables import Site, gateway, upstream

from golden import situations as s
from golden import variables as v
from lab import kube

FIXED = {"wk-1": "192.0.2.11", "wk-2": "192.0.2.12"}
NO_ADVERTISEMENTS = s.ovn_config(routeAdvertisements=None)
NO_FRR_DAEMON = s.edit(kube.DAEMON_SET, "frr-k8s", None)
NO_FRR = [NO_FRR_DAEMON, s.edit(kube.NETWORK_OPERATOR, "cluster", {"spec": {"additionalRoutingCapabilities": None}})]
RESTRICTED = s.ovn_config(gatewayConfig={"ipForwarding": "Restricted"})
WITH_PASSWORD = amber(uplink(peers=[{**PEER, "password_secret": "leaf"}]))
THEIR_PEERING = v.frr_configuration("lb-wk-1", "amber", 64999, address=PEER["address"])


def on_node(name, *interfaces):
    return lambda site: site.edit_node(name, *interfaces)


def case(identity, code, tenants, *naming, given=()):
    tenants = tenants if isinstance(tenants, list) else [tenants]
    return pytest.param(code, tenants, naming, given, id=identity)


def addressed(**ipv4):
    return amber(uplink(ipv4={"subnet": "192.0.2.0/24", **ipv4}))


@pytest.mark.parametrize(
    ("code", "tenants", "naming", "given"),
    [
        case("misspelt-key", "unknown-option", amber(uplink(vlna=110)), "vlna", "Did you mean vlan"),
        case("no-nic", "interface-missing", amber(uplink(interface="ens9")), "ens9", *WORKERS),
        case("nic-under-br-ex", "touches-primary-path", amber(uplink(interface="ens3", vlan=None)), "ens3", "br-ex"),
        case("br-ex-itself", "touches-primary-path", amber(uplink(interface="br-ex", vlan=None)), "br-ex"),
        case("vlan-above-parent-mtu", "mtu-out-of-range", amber(uplink(mtu=9000)), "9000"),
        case("13", "interface-name-too-long", amber(uplink(name="enp175s0f1np1.3104")), "enp175s0f1np1.3104", "15"),
        case("14", "value-needs-quotes", amber(uplink(name=40.100)), "name", "quote"),
        case("17", "vrf-name-not-predictable", amber(name="billing-east-prod"), "billing-east-prod", "15"),
        case("named-default", "vrf-name-not-predictable", amber(name="default"), "default"),
        case(
            "19",
            "unknown-option",
            amber(uplink(routes=[{"to": "203.0.113.0/24", "via": "192.0.2.1", "table": 254}])),
            "table",
        ),
        case(
            "21",
            "ebgp-peer-not-on-link",
            amber(
                uplink(
                    ipv4={"subnet": "198.51.100.0/26", "pool": "198.51.100.11-198.51.100.20"},
                    peers=[{"address": "198.51.100.129", "asn": 64501}],
                )
            ),
            *("198.51.100.129", "198.51.100.0/26", "ebgpMultiHop"),
        ),
        case("pod-range", "subnet-overlap", amber(subnets=["10.129.0.0/16"]), "10.128.0.0/14"),
        case("service-range", "subnet-overlap", amber(subnets=["172.30.0.0/20"]), "172.30.0.0/16"),
        case("join-range", "subnet-overlap", amber(subnets=["100.65.0.0/16"]), "100.65.0.0/16"),
        case("few-host-subnets", "too-few-host-subnets", amber(subnets=["10.10.0.0/23"]), "10.10.0.0/23"),
        case("vlan-twice", "vlan-in-use", [amber(), teal(second_leaf(interface="ens5", vlan=110, name="t"))], "110"),
        case("nic-twice", "interface-in-use", [amber(uplink(vlan=None)), teal(uplink(vlan=None))], "ens5"),
        case("namespace-twice", "namespace-has-network", [amber(), teal(namespaces=["amber-apps"])], "amber-apps"),
        case("address-twice", "address-in-use", addressed(nodes={**FIXED, "wk-3": "192.0.2.11"}), "192.0.2.11"),
        case("node-not-listed", "node-has-no-address", addressed(nodes=FIXED), "wk-3"),
        case("small-pool", "pool-exhausted", addressed(pool="192.0.2.1-192.0.2.3"), "wk-3"),
        case("no-match", "selector-matches-nothing", amber(uplink(node_selector={"rack": "z"})), "rack=z"),
        case("no-secret", "secret-missing", WITH_PASSWORD, "leaf"),
        case("shared-gateway", "wrong-gateway-mode", amber(), "local", given=[gateway("shared")]),
        case("forwarding", "forwarding-restricted", amber(), "Global", given=[RESTRICTED]),
        case("crd-but-switched-off", "feature-missing", amber(), "routeAdvertisements", given=[NO_ADVERTISEMENTS]),
        case("frr-switched-off", "feature-missing", amber(), "FRR", given=[*NO_FRR, NO_ADVERTISEMENTS]),
        case("no-nmstate", "operator-missing", amber(), "nmstate", given=[s.without(kube.NNCP, kube.NNCE, kube.NNS)]),
        case("upstream-gateway", "wrong-gateway-mode", amber(), "local", given=[upstream, gateway("shared")]),
        case("upstream-range", "subnet-overlap", amber(subnets=["10.129.0.0/16"]), "10.128.0.0/14", given=[upstream]),
        case(
            "their-vlan",
            "vlan-in-use",
            amber(),
            "wk-2",
            "backup",
            given=[on_node("wk-2", nm_vlan("ens5", 110, name="backup"))],
        ),
        case(
            "port-of-a-bond",
            "interface-in-use",
            amber(uplink(vlan=None)),
            "wk-1",
            "bond1",
            given=[on_node("wk-1", nm_bond("bond1", "ens5"))],
        ),
        case(
            "opaque-secret",
            "secret-missing",
            WITH_PASSWORD,
            "basic-auth",
            given=[s.add(kube.SECRET, "leaf", s.FRR, type="Opaque", data={"password": "b3Blbg=="})],
        ),
        case(
            "two-asns-for-one-vrf",
            "frr-merge-conflict",
            amber(),
            "lb-wk-1",
            "64999",
            "64512",
            given=[s.foreign(kube.FRR_CONFIG, THEIR_PEERING, s.FRR)],
        ),
    ],
)
def test_refused(code, tenants, naming, given):
    Site(*given, workers=WORKERS).refuses(code, vrf_lite=tenants, naming=naming)


def test_a_cluster_without_bgp():
    site = Site(upstream, NO_FRR_DAEMON, s.without(kube.RA, kube.FRR_CONFIG, kube.FRR_STATE, kube.BGP_SESSION))
    result = site.run(vrf_lite=[amber()])
    assert result["failed"]
    assert findings(result, "operator-missing") + findings(result, "feature-missing")
    assert "frr" in result["msg"].lower()
    assert "RouteAdvertisements" in result["msg"]
    assert site.writes == []


def test_a_nic_missing_on_one_node_names_that_node():
    site = Site(workers=WORKERS)
    site.add_node("wk-4", nics=["eno1"])
    site.refuses("interface-missing", vrf_lite=[amber()], nodes=["wk-4"])


def test_a_vlan_of_a_tenant_that_this_run_does_not_name():
    newcomer = teal(second_leaf(interface="bond1", vlan=110), name="ochre", namespaces=["ochre-apps"])
    Site.applied().refuses("interface-in-use", vrf_lite=[newcomer], naming=["bond1.110", "amber"])


def test_accept_does_not_lift_a_hard_refusal():
    tenant = amber(uplink(interface="ens3", vlan=None))
    Site().refuses("touches-primary-path", vrf_lite=[tenant], accept=["touches-primary-path"])


@pytest.mark.parametrize(
    "edit", [{"subnets": ["10.11.0.0/16"]}, {"topology": "Layer2", "subnets": ["10.10.0.0/16"]}, {"mtu": 1300}]
)
def test_immutable_fields_are_refused_and_the_network_is_never_recreated(edit):
    tenants = [v.changed(v.AMBER, **edit)]
    Site.applied().refuses("cudn-immutable", vrf_lite=tenants, naming=["amber"], adopt=True, accept=["cudn-immutable"])


def test_removal_refuses_to_leave_a_vlan_on_an_unready_node():
    Site.applied(s.not_ready("wk-2")).refuses("node-not-ready", vrf_lite=[v.AMBER], state="absent", naming=["wk-2"])


def test_removing_what_was_never_there_changes_nothing():
    Site().leaves_alone(vrf_lite=[amber()], state="absent")


@pytest.mark.parametrize(
    "tracking",
    [
        {"annotations": {"argocd.argoproj.io/tracking-id": "net"}},
        {"labels": {"kustomize.toolkit.fluxcd.io/name": "net"}},
    ],
)
def test_what_a_gitops_tool_tracks_is_refused_and_can_still_be_verified(tracking):
    site = Site.applied()
    name = next(name for _, name in site.objects[kube.NNCP] if "amber" in name)
    site.edit(kube.NNCP, name, {"metadata": tracking})
    edited = v.changed(v.AMBER, uplinks=[v.changed(v.UPLINK, vlan=111)])
    site.refuses("tracked-by-gitops", vrf_lite=[edited], adopt=True)
    assert site.run("network_info", vrf_lite=[v.AMBER])["ready"]


def test_prepare_has_nothing_to_switch_without_openshift():
    Site(upstream, gateway("shared")).refuses("wrong-gateway-mode", module="prepare", vrf_lite=[amber()])


def test_a_run_with_no_variables_says_so():
    assert [found["code"] for found in Site().run()["findings"]] == ["nothing-given"]
