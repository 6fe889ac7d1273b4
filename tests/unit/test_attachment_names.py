"""Names that Kubernetes admits, and that OpenShift's webhook refuses for a NetworkAttachmentDefinition."""

import pytest
from hosts import bond, network
from scenario import amber, findings
from tables import Site, upstream
from tenants import evpn, jade, red

from golden import product
from lab import kube

REFUSED = "name-refused-by-openshift"
MAPPING = {"ovn": {"bridge-mappings": [{"localnet": "datacenter", "bridge": "br-ex"}]}}
LOCALNET = {
    "topology": "Localnet",
    "localnet": {"role": "Secondary", "physicalNetworkName": "physnet", "ipam": {"mode": "Disabled"}},
}


def bridge(name):
    host = network("dmz", bonds=[bond()], bridges=[{"name": "br-dmz", "type": "linux", "ports": ["bond1"]}])
    return {
        "host_networks": [host],
        "secondary_networks": [{"name": name, "namespaces": ["a", "b"], "bridge": "br-dmz"}],
    }


def localnet(name):
    secondary = {"name": name, "namespaces": ["vms"], "localnet": "datacenter", "vlan": 100}
    return {"host_networks": [network("mapped", extra_state=MAPPING)], "secondary_networks": [secondary]}


def pod_vrf(name):
    return {"pod_vrfs": [red(name=name)]}


def cudn(name):
    spec = {"namespaceSelector": {"matchLabels": {"vms": "true"}}, "network": LOCALNET}
    return {"module": "cudn", "cudns": [{"name": name, "spec": spec}]}


def tenant(name):
    return {"vrf_lite": [amber(name=name)]}


def overlay(name):
    return {"evpn": evpn(jade(name=name))}


CASES = [
    *((options, name) for options in (bridge, localnet, pod_vrf, cudn) for name in ("vlan.100", "0100")),
    (tenant, "0amber"),
    (overlay, "0jade"),
]


@pytest.mark.parametrize(("options", "name"), CASES)
def test_openshift_refuses_the_name_before_the_first_write(options, name):
    assert len(findings(Site().refuses(REFUSED, **options(name), naming=[name]), REFUSED)) == 1


@pytest.mark.parametrize("name", ["vlan-100", "100", "v0"])
def test_other_names_pass(name):
    Site().allows(**bridge(name), sparing=[REFUSED])


def test_plain_kubernetes_has_no_such_webhook():
    Site(upstream).allows(**bridge("vlan.100"), sparing=[REFUSED])


def test_a_network_that_is_there_can_be_rerun_healed_and_removed():
    site = Site()
    site.changes(**bridge("vlan.100"), accept=[REFUSED])
    assert not findings(site.plans(**bridge("vlan.100")), REFUSED)
    site.edit(kube.NAD, "vlan.100", None)
    site.changes(mode="heal")
    site.succeeds(**bridge("vlan.100"), state="absent")
    assert not site.objects[kube.NAD]


def test_render_warns_because_it_does_not_know_the_cluster(tmp_path):
    result = product.render_folder(tmp_path, {**bridge("vlan.100"), "nodes": {"wk-1": network()["node_selector"]}})
    assert not result.get("failed"), result["msg"]
    assert [found["severity"] for found in findings(result, REFUSED)] == ["warning"]
