"""Networks for VMs in an export, an adoption and a render."""

import json

import pytest
from secondary_site import (
    BOTH,
    NOT_CARRIED,
    WORKER,
    Served,
    dmz,
    linux,
    on,
    ovs,
    prod,
    rendered,
)
from tenants import example

from lab import kube


@pytest.fixture
def site():
    return Served(workers=BOTH)


def test_export_gives_what_was_applied(site):
    addresses = {"subnets": ["10.0.0.0/24"], "exclude_subnets": ["10.0.0.1/32"]}
    networks = [
        dmz(namespaces=["a", "b"], mtu=1400, node_selector=WORKER, bridge_marker=False, mac_spoof_check=True),
        prod(mtu=9000, node_selector=WORKER, **addresses),
    ]
    site.changes(**on([linux(), ovs()], *networks))
    assert site.exported() == (networks, [])


def test_networks_made_by_hand_are_exported_and_adopted(site):
    site.changes(host_networks=[linux(), ovs()])
    site.add_namespace("vms", primary=False, labels={"vms": "yes"})
    block = {"role": "Secondary", "physicalNetworkName": "datacenter", "subnets": ["FD00::/64", "10.0.0.0/24"]}
    spec = {
        "namespaceSelector": {"matchLabels": {"vms": "yes"}},
        "network": {"topology": "Localnet", "localnet": block},
    }
    site.add(kube.CUDN, "prod", spec=spec)
    for key in ("vms/dmz", "web/dmz"):
        site.add_attachment(key, "cnv-bridge", bridge="br-dmz", vlan=200, macspoofchk=True, ipam={})
    site.add_attachment("x/dmz", "bridge", bridge="br-dmz", vlan=7)

    networks, _notes = site.exported()
    by_label = {"namespaces": None, "namespace_selector": {"vms": "yes"}}
    assert networks == [
        dmz(namespaces=["vms", "web"], mtu=1500, bridge_marker=False, mac_spoof_check=True, plugin="cnv-bridge"),
        prod(vlan=None, mtu=1500, subnets=["fd00::/64", "10.0.0.0/24"], persistent_addresses=False, **by_label),
        dmz(name="x-dmz", object_name="dmz", namespaces=["x"], vlan=7, mtu=1500, bridge_marker=False),
    ]
    site.refuses("not-owned", secondary_networks=networks)
    site.converges(secondary_networks=networks, adopt=True)
    assert (site.localnet(), site.config()["type"]) == (block, "cnv-bridge")
    assert site.exported()[0] == networks


def test_a_dead_network_is_adopted_with_a_warning(site):
    site.changes(host_networks=[linux(vlans=[100])])
    site.add_attachment("vms/dmz", "bridge", bridge="br-dmz", vlan=200)
    networks, _ = site.exported()
    assert [each["name"] for each in networks] == ["dmz"]
    site.warns(NOT_CARRIED, secondary_networks=networks, adopt=True)
    site.refuses(NOT_CARRIED, secondary_networks=[{**networks[0], "vlan": 201}], adopt=True)


def mtus(manifests):
    specs = {
        each["metadata"]["name"]: each["spec"] for each in manifests if each["kind"] in (kube.NAD.kind, kube.CUDN.kind)
    }
    return {
        name: (json.loads(spec["config"]) if "config" in spec else spec["network"]["localnet"])["mtu"]
        for name, spec in specs.items()
    }


def test_the_example_is_rendered_with_the_bridge_first():
    manifests, warnings = rendered(example("vm-networks.yml"))
    assert (mtus(manifests), warnings) == ({"prod-100": 9000, "dmz-200": 1500}, [])
    waves = {each["kind"]: int(each["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"]) for each in manifests}
    assert sorted(waves, key=waves.get) == [kube.NNCP.kind, "Namespace", kube.NAD.kind]


def test_a_rendered_localnet_keeps_its_mtu():
    first, _ = rendered(on([linux(), ovs()], dmz(), prod()))
    second, _ = rendered(on([linux(mtu=9100), ovs(mtu=9100)], dmz(), prod()), first)
    assert mtus(second) == {"dmz": 9100, "prod": 9000}


def test_a_render_that_does_not_know_the_link_says_so():
    manifests, warnings = rendered({"secondary_networks": [prod(), dmz(mtu=9000)]})
    assert (mtus(manifests), warnings) == ({"prod": 1500, "dmz": 9000}, ["secondary-mtu-assumed"])
