"""Refusals that need a real server: its audit log, its rights, and what follows them. The rules are in tests/unit."""

import pytest
from scenario import PEER, POOL, WORKERS, amber, finding, findings, one_worker, uplink

from lab import kube


def test_all_refusals_come_at_once(lab, net):
    lab.add_namespace("amber-apps", primary=False)
    tenant = amber(uplink(interface="ens9"), subnets=["10.129.0.0/16"])
    result = net.refuses("namespace-not-labelled", tenant, naming=["amber-apps"])
    assert finding(result, "interface-missing")["nodes"] == WORKERS
    assert findings(result, "subnet-overlap")


@one_worker
@pytest.mark.parametrize(("verb", "resource"), [("create", kube.RA.plural), ("list", kube.NNS.plural)])
def test_a_missing_permission(lab, net, verb, resource):
    lab.revoke(verb, resource)
    net.fails("missing-permission", amber(), naming=[verb, resource])
    assert net.writes == []


def test_nodes_that_a_policy_would_silently_leave_out(lab, net):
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


def foreign_peering(lab, selector, **neighbor):
    bgp = {
        "bfdProfiles": [{"name": "slow", "receiveInterval": 1000, "transmitInterval": 1000}],
        "routers": [{"asn": 64512, "vrf": "amber", "neighbors": [{**PEER, **neighbor}]}],
    }
    spec = {"nodeSelector": {"matchLabels": selector}, "bgp": bgp}
    return lab.client.apply(kube.FRR_CONFIG, kube.FRR_CONFIG.new("lb-wk-1", "openshift-frr-k8s", spec=spec))


@one_worker
def test_two_bfd_profiles_for_one_neighbor(lab, net):
    theirs = foreign_peering(lab, selector={kube.HOSTNAME: "wk-1"}, bfdProfile="slow")
    tenant = amber(uplink(ipv4=POOL, peers=[{**PEER, "bfd": {"receive_interval": 200, "transmit_interval": 200}}]))
    net.refuses("frr-merge-conflict", tenant, naming=["lb-wk-1", "wk-1", "192.0.2.1", "bfdProfile"])
    net.refuses("frr-merge-conflict", amber(), naming=["lb-wk-1", "unset against slow"])

    lab.frr.merges_unset_bfd = True
    net.converges(amber())
    assert lab.client.get(kube.FRR_CONFIG, "lb-wk-1", "openshift-frr-k8s") == theirs


@pytest.mark.lab(workers=["wk-1"], flavour="upstream", without=[kube.NNCP, kube.NNCE, kube.NNS, kube.RA], frr=False)
def test_a_crd_that_is_not_served_is_a_missing_operator(net):
    net.refuses("operator-missing", amber(), naming=["nmstate"])


def test_a_probe_without_its_rights_is_refused_before_the_first_write(net):
    net.refuses("missing-permission", amber(), probe=True, naming=["pods/exec", "day2net-node-access.yml"])
