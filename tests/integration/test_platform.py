"""What only the operators show of a cluster's limits. The rules themselves are in tests/unit/test_platform_rules.py."""

import pytest
from scenario import SHORT, amber, finding
from tenants import MACVLAN, evpn, jade, on_their_underlay, red, underlay_by_hand

from lab import kube

pytestmark = pytest.mark.lab(workers=["wk-1"])


@pytest.mark.lab(ip_versions=(4,), mtu=8900)
def test_a_jumbo_ipv4_cluster(lab, tenants):
    tenants.refuses("tenant-mtu-too-large", vrf_lite=[amber()], naming=["8900", "1500"])
    network = {"topology": "Layer2", "layer2": {"role": "Primary", "subnets": ["10.30.0.0/24", "2001:db8:30::/64"]}}
    lab.add_namespace("six")
    selector = {"matchLabels": {"kubernetes.io/metadata.name": "six"}}
    cudns = [{"name": "six", "spec": {"namespaceSelector": selector, "network": network}}]
    assert "ip-family-missing" in tenants.driver.run("cudn", cudns=cudns)["msg"]
    forced = tenants.driver.run("cudn", cudns=cudns, accept=["ip-family-missing"], patience=SHORT)
    assert "does not support ipv6" in forced["msg"]


@pytest.mark.lab(preconfigured_addresses=False)
def test_fabric_ranges_are_read_back(lab, tenants):
    underlay_by_hand(lab)
    variables = on_their_underlay(jade(fabric_ranges=["10.30.0.128/25"]))
    tenants.fails("network-setting-ignored", evpn=variables, naming=["jade", "fabric_ranges"])


def test_a_node_joins_a_vtep_that_is_someone_elses(lab, tenants):
    underlay_by_hand(lab)
    variables = on_their_underlay(jade(fabric_ranges=["10.30.0.128/25"]))
    tenants.changes(evpn=variables)
    lab.add_node("wk-2")
    assert lab.client.get(kube.VTEP, "theirs")["status"]["conditions"][0]["status"] == "True"
    assert finding(tenants.driver.network_info(evpn=variables), "vtep-address-missing")["nodes"] == ["wk-2"]


@pytest.mark.lab(evpn_schema=False, route_advertisements=False, without=[kube.RA, kube.VTEP])
def test_prepare_rolls_nothing_for_evpn_before_4_22(lab, driver):
    lab.grant_prepare()
    # With no release to go by, the schema alone tells.
    lab.client.set_status(kube.CLUSTER_OPERATOR, "network", {"versions": []})
    mark = lab.server.audit.mark()
    result = driver.run("prepare", evpn=evpn(), patience=SHORT)
    assert "4.22" in finding(result, "feature-missing")["fix"]
    assert (result["changed"], lab.server.audit.writes_since(mark)) == (False, [])


def test_the_dhcp_daemon_follows_the_operators_entries(lab, tenants):
    def has_daemon():
        lab.settle()
        return "dhcp-daemon" in tenants.names(kube.DAEMON_SET)

    lab.grant_prepare()
    cni = {**MACVLAN, "ipam": {"type": "dhcp"}}
    tenants.changes(pod_vrfs=[red(cni=cni)], accept=["dhcp-daemon-missing"])
    assert not has_daemon()
    tenants.changes(pod_vrfs=[red(cni=cni), red(name="media", cni=cni, managed_by="network_operator")])
    assert has_daemon()
