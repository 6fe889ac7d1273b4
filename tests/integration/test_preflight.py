"""Refusals. Each comes before the first write, by the audit log, and in check mode too."""

import pytest
from scenario import PEER, POOL, WORKER, WORKERS, amber, finding, findings, second_leaf, teal, uplink

from lab import kube

FIXED = {"wk-1": "192.0.2.11", "wk-2": "192.0.2.12"}


def case(identity, code, tenants, *naming, **lab_options):
    tenants = tenants if isinstance(tenants, list) else [tenants]
    return pytest.param(code, tenants, naming, id=identity, marks=pytest.mark.lab(**lab_options))


def addressed(**ipv4):
    return amber(uplink(ipv4={"subnet": "192.0.2.0/24", **ipv4}))


@pytest.mark.parametrize(
    ("code", "tenants", "naming"),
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
        case("no-secret", "secret-missing", amber(uplink(peers=[{**PEER, "password_secret": "leaf"}])), "leaf"),
        case("shared-gateway", "wrong-gateway-mode", amber(), "local", gateway="shared"),
        case("forwarding", "forwarding-restricted", amber(), "Global", forwarding="Restricted"),
        case("crd-but-switched-off", "feature-missing", amber(), "routeAdvertisements", route_advertisements=False),
        case("frr-switched-off", "feature-missing", amber(), "FRR", frr=False, route_advertisements=False),
        case("no-nmstate", "operator-missing", amber(), "nmstate", without=[kube.NNCP, kube.NNCE, kube.NNS]),
        case("upstream-gateway", "wrong-gateway-mode", amber(), "local", flavour="upstream", gateway="shared"),
        case("upstream-range", "subnet-overlap", amber(subnets=["10.129.0.0/16"]), "10.128.0.0/14", flavour="upstream"),
    ],
)
def test_refused(net, code, tenants, naming):
    net.refuses(code, *tenants, naming=naming)


@pytest.mark.lab(flavour="upstream", without=[kube.RA, kube.FRR_CONFIG, kube.FRR_STATE, kube.BGP_SESSION], frr=False)
def test_a_cluster_without_bgp(net):
    result = net.run(amber())
    assert result["failed"]
    assert findings(result, "operator-missing") + findings(result, "feature-missing")
    assert "frr" in result["msg"].lower()
    assert "RouteAdvertisements" in result["msg"]
    assert net.writes == []


def test_all_refusals_come_at_once(lab, net):
    lab.add_namespace("amber-apps", primary=False)
    tenant = amber(uplink(interface="ens9"), subnets=["10.129.0.0/16"])
    result = net.refuses("namespace-not-labelled", tenant, naming=["amber-apps"])
    assert finding(result, "interface-missing")["nodes"] == WORKERS
    assert findings(result, "subnet-overlap")


def test_a_nic_missing_on_one_node_names_that_node(lab, net):
    lab.add_node("wk-4", nics=["eno1"])
    assert finding(net.refuses("interface-missing", amber()), "interface-missing")["nodes"] == ["wk-4"]


def test_a_vlan_that_someone_else_made(lab, net):
    lab.edit("wk-2", {"interfaces": [{"name": "backup", "type": "vlan", "vlan": {"base-iface": "ens5", "id": 110}}]})
    net.refuses("vlan-in-use", amber(), naming=["wk-2", "backup"])


def test_a_vlan_of_a_tenant_that_this_run_does_not_name(net):
    net.changes(amber())
    result = net.run(teal(second_leaf(interface="ens5", vlan=110)))
    assert result["failed"]
    assert "110" in result["msg"]
    assert net.writes == []


def test_a_port_of_a_bond(lab, net):
    bond = {"name": "bond1", "type": "bond", "link-aggregation": {"mode": "active-backup", "port": ["ens5"]}}
    lab.edit("wk-1", {"interfaces": [bond]})
    net.refuses("interface-in-use", amber(uplink(vlan=None)), naming=["wk-1", "bond1"])


def test_a_secret_of_the_wrong_type(lab, net):
    lab.add_bgp_secret("leaf", "open-sesame", kind="Opaque")
    net.refuses("secret-missing", amber(uplink(peers=[{**PEER, "password_secret": "leaf"}])), naming=["basic-auth"])


@pytest.mark.parametrize(("verb", "resource"), [("create", kube.RA.plural), ("list", kube.NNS.plural)])
def test_a_missing_permission(lab, net, verb, resource):
    lab.revoke(verb, resource)
    net.fails("missing-permission", amber(), naming=[verb, resource])
    assert net.writes == []


def test_case_04_nodes_that_a_policy_would_silently_leave_out(lab, net):
    lab.set_ready("wk-2", False)
    lab.add_node("wk-4", handler=False, taints=[{"key": "gpu", "effect": "NoSchedule"}])
    result = net.refuses("node-not-ready", amber(), naming=["wk-2", "wk-4"])
    assert finding(result, "node-not-ready")["nodes"] == ["wk-2"]
    assert finding(result, "no-handler-on-node")["nodes"] == ["wk-4"]

    result = net.converges(amber(), accept=["node-not-ready", "no-handler-on-node"])
    assert finding(result, "node-not-ready")["severity"] == "warning"
    assert "skipped" in str(result["networks"])
    net.assert_routed(["wk-1", "wk-3"])

    lab.set_ready("wk-2", True)
    lab.settle()
    net.converges(amber(), accept=["no-handler-on-node"])
    net.assert_routed()


def test_accept_does_not_lift_a_hard_refusal(net):
    tenant = amber(uplink(interface="ens3", vlan=None))
    net.refuses("touches-primary-path", tenant, accept=["touches-primary-path"])


def foreign_peering(lab, asn=64512, selector=WORKER, **neighbor):
    bgp = {
        "bfdProfiles": [{"name": "slow", "receiveInterval": 1000, "transmitInterval": 1000}],
        "routers": [{"asn": asn, "vrf": "amber", "neighbors": [{**PEER, **neighbor}]}],
    }
    spec = {"nodeSelector": {"matchLabels": selector}, "bgp": bgp}
    return lab.client.apply(kube.FRR_CONFIG, kube.FRR_CONFIG.new("lb-wk-1", "openshift-frr-k8s", spec=spec))


def test_case_20_two_bfd_profiles_for_one_neighbor(lab, net):
    theirs = foreign_peering(lab, selector={kube.HOSTNAME: "wk-1"}, bfdProfile="slow")
    tenant = amber(uplink(ipv4=POOL, peers=[{**PEER, "bfd": {"receive_interval": 200, "transmit_interval": 200}}]))
    net.refuses("frr-merge-conflict", tenant, naming=["lb-wk-1", "wk-1", "192.0.2.1", "bfdProfile"])
    net.converges(amber())
    assert lab.client.get(kube.FRR_CONFIG, "lb-wk-1", "openshift-frr-k8s") == theirs


def test_two_asns_for_one_vrf(lab, net):
    foreign_peering(lab, asn=64999)
    net.refuses("frr-merge-conflict", amber(), naming=["lb-wk-1", "64999", "64512"])
