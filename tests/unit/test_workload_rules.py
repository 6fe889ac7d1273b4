"""Pods and VMs against the changes of their nodes' links and of their networks."""

import json

import pytest
from hosts import bond, network, nm_address, nm_bond, nm_nic, nm_route, nm_vlan, vlan
from scenario import findings
from tables import Site
from workload_site import (
    CUTS,
    FORBIDDEN,
    IN_USE,
    RIDERS,
    SITE,
    bridge,
    lists_of,
    nncp,
    trunk,
    without,
)

from golden import variables
from lab import kube


def errors_with_drain(site, **options):
    """A plan that passes gets as far as trying the cordon, and ends in missing-permission."""
    site.refusals["PATCH", kube.NODE] = FORBIDDEN
    result = site.run(check_mode=True, drain=True, **options)
    return {each["code"] for each in result["findings"] if each["severity"] == "error"}


@pytest.fixture
def site():
    site = Site(workers=["wk-1", "wk-2"])
    site.add_namespace("vms", primary=False)
    return site


# Tenants


def tenant_pod(site, network_name):
    nads = site.objects[kube.NAD]
    namespace = next(namespace for namespace, name in nads if name == network_name)
    site.add_pod(namespace, "web")
    site.add_pod(namespace, "elsewhere", node="wk-2")
    site.add_pod(namespace, "done", phase="Succeeded")
    return namespace


def unlabel(site):
    site.edit(kube.NODE, "wk-1", {"metadata": {"labels": {"node-role.kubernetes.io/worker": None}}})


ON_WORKERS = [{**variables.EVPN["uplinks"][0], "node_selector": variables.WORKER}]


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("amber", {"vrf_lite": [variables.AMBER], "partial": True}),
        ("jade", {"evpn": {**variables.EVPN, "uplinks": ON_WORKERS}}),
    ],
)
def test_a_node_that_loses_its_label_keeps_its_uplink_under_pods(name, given):
    site = Site.applied()
    namespace = tenant_pod(site, name)
    unlabel(site)
    result = site.refuses(CUTS, **given, naming=[f"pod {namespace}/web on wk-1"], nodes=["wk-1"])
    assert "elsewhere" not in result["msg"]
    assert "/done" not in result["msg"]
    site.warns(CUTS, **given, accept=[CUTS])
    site.edit(kube.POD, "web", None)
    site.allows(**given, sparing=[CUTS])


@pytest.mark.parametrize(
    ("metadata", "code"),
    [
        ({"ownerReferences": [{"kind": "ReplicaSet", "name": "web"}]}, "missing-permission"),
        ({"ownerReferences": [{"kind": "DaemonSet", "name": "web"}]}, CUTS),
        ({"annotations": {"kubernetes.io/config.mirror": "abc"}}, CUTS),
    ],
)
def test_a_drain_saves_only_the_pods_that_it_moves(metadata, code):
    site = Site.applied()
    tenant_pod(site, "amber")
    site.edit(kube.POD, "web", {"metadata": metadata})
    unlabel(site)
    assert errors_with_drain(site, vrf_lite=[variables.AMBER], partial=True) == {code}


def test_a_tenant_that_keeps_one_uplink_of_two_is_only_warned():
    site = Site.applied()
    namespace = tenant_pod(site, "teal")
    teal = {**variables.TEAL, "uplinks": variables.TEAL["uplinks"][:1]}
    site.warns(RIDERS, vrf_lite=[teal], partial=True, naming=[f"wk-1: pod {namespace}/web"])


def test_a_rerun_lists_no_workloads():
    site = Site.applied()
    tenant_pod(site, "amber")
    assert lists_of(site, "pods", **SITE) == []
    assert lists_of(site, "virtualmachines", **SITE) == []


def test_an_edit_under_a_tenant_names_its_pods():
    site = Site.applied()
    namespace = tenant_pod(site, "amber")
    result = site.allows(**variables.EDITED["network"], sparing=[CUTS])
    assert any(f"wk-1: pod {namespace}/web" in found["message"] for found in findings(result, RIDERS))


def test_a_stopped_vm_holds_its_primary_network():
    site = Site.applied()
    site.add_vm("amber-apps", "ledger", node=None)
    site.refuses(IN_USE, **SITE, state="absent", naming=["stopped VM amber-apps/ledger"])


# Masters

STACK = [nm_bond("bond1", "ens5", "ens6"), nm_vlan("bond1", 100)]
RETAGGED = {**nm_vlan("bond1", 100), "vlan": {"base-iface": "bond1", "id": 101}}
MOVED = {**nm_vlan("bond1", 100), "vlan": {"base-iface": "ens7", "id": 100}}


@pytest.mark.parametrize("plugin", ["macvlan", "ipvlan", "vlan"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        pytest.param(nncp(STACK[0]), "bond1.100 is removed", id="dropped"),
        pytest.param(without("nncp", "links"), "bond1.100 is removed", id="removed"),
        pytest.param(nncp(STACK[0], {**STACK[1], "state": "down"}), "bond1.100 is removed", id="down"),
        pytest.param(nncp(STACK[0], RETAGGED), "recreated", id="another-id"),
        pytest.param(nncp(STACK[0], MOVED), "recreated", id="another-parent"),
        pytest.param(nncp(nm_bond("bond1"), STACK[1]), "no uplink", id="no-ports"),
    ],
)
def test_a_master_stays_under_its_pods(site, plugin, change, cause):
    site.changes(**nncp(*STACK))
    site.add_attachment("default/fast", plugin, master="bond1.100")
    site.add_pod("apps", "web", node="wk-2", networks="default/fast")
    site.add_pod("apps", "other", networks="fast")
    site.refuses(CUTS, **change, naming=[cause, "pod apps/web on wk-2"], nodes=["wk-2"])


@pytest.mark.parametrize(
    ("shared", "losing", "errors"),
    [
        pytest.param(False, ["wk-1"], {"missing-permission"}, id="another-node-serves-it"),
        pytest.param(False, ["wk-1", "wk-2"], {CUTS}, id="no-node-is-left"),
        pytest.param(True, ["wk-1"], {CUTS, "cannot-drain"}, id="the-handler-paces-it"),
    ],
)
def test_a_drain_saves_a_pod_only_if_it_can_move_first(site, shared, losing, errors):
    def networks(without_vlan):
        return [
            network(
                node,
                bonds=[bond()],
                vlans=[] if node in without_vlan else [vlan()],
                node_selector={kube.HOSTNAME: node},
                shared=shared,
            )
            for node in ("wk-1", "wk-2")
        ]

    site.changes(host_networks=networks([]))
    site.add_attachment("vms/fast", master="storage.200")
    site.add_pod("vms", "web", networks="fast")
    assert errors_with_drain(site, host_networks=networks(losing)) == errors


def test_a_pod_is_known_by_what_multus_gave_it(site):
    site.changes(**nncp(*STACK))
    site.add_attachment("apps/fast", master="bond1.100")
    site.add_pod("apps", "web", annotations={"k8s.v1.cni.cncf.io/network-status": json.dumps([{"name": "apps/fast"}])})
    site.refuses(CUTS, **nncp(STACK[0]), naming=["apps/web"])


def pod_vrf(master):
    return {"name": "red", "namespace": "vms", "vrf": "red", "cni": {"type": "macvlan", "master": master}}


def test_a_vlan_stays_under_a_pod_vrf_until_that_is_accepted(site):
    site.changes(host_networks=[network(bonds=[bond()], vlans=[vlan()])], pod_vrfs=[pod_vrf("storage.200")])
    site.add_pod("vms", "web", networks="red")
    dropped = {"host_networks": [network(bonds=[bond()])]}
    site.refuses(CUTS, **dropped, naming=["red", "storage.200", "vms/web"])
    site.changes(**dropped, accept=[CUTS])
    assert site.having("storage.200") == []
    site.leaves_alone(**dropped)


def test_a_break_that_ends_by_itself_is_one_warning_with_the_workloads(site):
    site.changes(**nncp(*STACK))
    site.add_attachment("vms/fast", master="bond1.100")
    site.add_vm("vms", "ledger", "fast")
    naming = ["VLAN bond1.100", "wk-1: VM vms/ledger"]
    site.warns(RIDERS, **nncp(nm_bond("bond1", "ens5", "ens7"), STACK[1]), naming=naming)


def test_pods_are_listed_only_when_a_change_reaches_an_attachment(site):
    site.changes(**nncp(*STACK))
    site.add_attachment("vms/fast", master="bond1.100")
    assert lists_of(site, "pods", **nncp(*STACK, nm_vlan("bond1", 101), nm_nic("ens7", mtu=9000))) == []
    assert lists_of(site, "pods", **nncp(STACK[0]), accept=["attachment-loses-link"]) == [""]
    site.refuses("attachment-loses-link", **nncp(STACK[0]), naming=["vms/fast"])


@pytest.mark.parametrize("taker", [nm_bond("bond1", "ens5", "ens6"), bridge("ens5")], ids=["bond", "bridge"])
def test_a_master_does_not_become_a_port(site, taker):
    site.add_attachment("vms/fast", master="ens5")
    site.refuses("attachment-master-taken", **nncp(taker), naming=["vms/fast", "ens5", taker["name"]])
    site.add_pod("vms", "web", networks="fast")
    site.refuses(CUTS, **nncp(taker), naming=["vms/web", taker["name"]])
    site.allows(**nncp(taker), accept=[CUTS])


def test_a_pod_vrf_moves_to_the_bond_that_takes_its_master(site):
    site.changes(pod_vrfs=[pod_vrf("ens5")])
    hosts = [network(bonds=[bond()])]
    site.refuses("attachment-master-taken", host_networks=hosts, pod_vrfs=[pod_vrf("ens5")])
    site.converges(host_networks=hosts, pod_vrfs=[pod_vrf("bond1")])
    site.refuses("attachment-master-taken", pod_vrfs=[pod_vrf("ens6")], naming=["ens6", "bond1"])


@pytest.mark.parametrize(
    "config", ["", "[1]", "{", '{"plugins": 1}', '{"type": "macvlan", "master": "ens5", "linkInContainer": true}']
)
def test_an_attachment_that_names_no_link_of_the_node(site, config):
    site.add(kube.NAD, "odd", "vms", spec={"config": config})
    site.add_pod("vms", "web", networks="odd")
    assert site.allows(**nncp(STACK[0]))["findings"] == []


# Linux bridges

DMZ = bridge(trunk("ens5", 100, 200))


@pytest.fixture
def bridged(site):
    site.changes(**nncp(DMZ))
    site.add_attachment("vms/dmz", "bridge", bridge="br-dmz", vlan=200)
    site.add_vm("vms", "ledger", "dmz")
    return site


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (without("nncp", "links"), "br-dmz is removed"),
        (nncp(bridge()), "no uplink"),
        (nncp(bridge(trunk("ens5", 100))), "no uplink for VLAN 200"),
        (nncp({**DMZ, "mac-address": "02:00:00:00:00:01"}), "mac-address reactivates br-dmz"),
        (nncp({**DMZ, "ethtool": {"feature": {"rx-gro": False}}}), "ethtool reactivates br-dmz"),
    ],
)
def test_a_bridge_stays_under_its_vms(bridged, change, cause):
    bridged.refuses(CUTS, **change, naming=[cause, "VM vms/ledger (pod virt-launcher-ledger-x1) on wk-1"])


@pytest.mark.parametrize(
    "edited", [bridge(trunk("ens5", 200)), bridge("ens6"), {**DMZ, "ipv4": {"enabled": True, "dhcp": True}}]
)
def test_a_bridge_keeps_its_vms_through(bridged, edited):
    assert findings(bridged.run(check_mode=True, **nncp(edited)), CUTS) == []


@pytest.mark.parametrize(
    ("version", "manager", "is_cut"), [("2.2.39", "1.52.0", True), ("2.2.40", "1.52.0", False), ("2.2.40", None, True)]
)
def test_an_old_nmstate_reactivates_a_bridge_to_remove_a_route(version, manager, is_cut):
    site, addressed = Site(), bridge("ens5", ipv4=nm_address("10.9.0.5"))
    site.changes(**nncp(addressed, routes={"config": [nm_route("10.8.0.0/16", "10.9.0.1", "br-dmz")]}))
    site.edit(kube.NNS, "wk-1", {"status": {"handlerNmstateVersion": version, "hostNetworkManagerVersion": manager}})
    site.add_attachment("vms/dmz", "cnv-bridge", bridge="br-dmz")
    site.add_vm("vms", "ledger", "dmz")
    assert bool(findings(site.run(check_mode=True, **nncp(addressed)), CUTS)) == is_cut
