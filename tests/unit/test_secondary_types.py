"""Each type of secondary network: what is written, what is refused, and its life after the first run."""

import json

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Client
from clusters import cluster_of, compiled, input_findings
from scenario import finding, findings, stated
from secondary_site import BOTH, TRUNK, WORKER, Served, dmz, linux, nm_bridge, on, ovs, prod, rendered
from test_drawing import paths

from lab import kube

PRIMARY = "k8s.ovn.org/primary-user-defined-network"
OVN = "ovn-k8s-cni-overlay"


def nfs(**changes):
    return stated({"name": "nfs", "namespaces": ["apps"], "macvlan": "ens5", "subnets": ["10.30.0.0/24"], **changes})


def overlay(**changes):
    return stated({"name": "db", "namespaces": ["apps"], "overlay": "Layer2", "subnets": ["10.40.0.0/24"], **changes})


def other(**keys):
    return {"name": "nfs", "namespaces": ["apps"], **keys}


def built(entry):
    assert input_findings(secondary_networks=[entry]) == []
    (network,), _findings = compiled(cluster_of("wk-1"), secondary_networks=[entry])
    return network.resources[-1]


class WithOverlays(Served):
    """OVN-Kubernetes also takes up each UDN, and gives a primary CUDN its VRF."""

    def _answer(self, end):
        super()._answer(end)
        for (namespace, name), udn in self.objects[kube.UDN].items():
            udn["status"] = {"conditions": [{"type": "NetworkCreated", "status": "True"}]}
            self.add(kube.NAD, name, namespace, spec={"config": "{}"})
            self.objects[kube.NAD][namespace, name]["metadata"]["ownerReferences"] = [{"kind": kube.UDN.kind}]
        for (_, name), cudn in self.objects[kube.CUDN].items():
            for node, machine in self.machines.items():
                if "Primary" in str(cudn["spec"]) and name not in machine.ovn_vrfs:
                    machine.add_vrf(name, len(name))
                    self._publish(node)


@pytest.fixture
def site():
    return WithOverlays(workers=BOTH)


# What is written

WHEREABOUTS = {"type": "whereabouts", "range": "10.30.0.0/24"}
MACVLAN = {"type": "macvlan", "master": "ens5", "mode": "bridge"}
BRIDGE = {"type": "bridge", "bridge": "br-dmz", "mtu": 1500, "preserveDefaultVlan": False, "ipam": {}}
CONFIGS = {
    "macvlan": (nfs(), {**MACVLAN, "ipam": WHEREABOUTS}),
    "no addresses": (nfs(subnets=None, mtu=1400), {**MACVLAN, "mtu": 1400, "ipam": {}}),
    "ipvlan": (
        nfs(macvlan=None, ipvlan="default-route", mode="L3"),
        {"type": "ipvlan", "mode": "l3", "ipam": WHEREABOUTS},
    ),
    "routers are never assigned": (
        nfs(gateway="10.30.0.1", routes=["0.0.0.0/0", {"to": "10.9.0.0/16", "via": "10.30.0.2"}]),
        {
            **MACVLAN,
            "ipam": {
                **WHEREABOUTS,
                "exclude": ["10.30.0.1/32", "10.30.0.2/32"],
                "gateway": "10.30.0.1",
                "routes": [{"dst": "0.0.0.0/0"}, {"dst": "10.9.0.0/16", "gw": "10.30.0.2"}],
            },
        },
    ),
    "a pool in each family": (
        nfs(subnets="10.30.0.0/24, fd00::/64", pool=["10.30.0.128/25"], exclude_subnets="fd00::1"),
        {
            **MACVLAN,
            "ipam": {
                "type": "whereabouts",
                "ipRanges": [
                    {"range": "10.30.0.0/24", "range_start": "10.30.0.128", "range_end": "10.30.0.254"},
                    {"range": "fd00::/64", "exclude": ["fd00::1/128"]},
                ],
            },
        },
    ),
    "a trunk for VMs": (
        dmz(vlan=None, trunk="100, 200-210", vms_only=True),
        {**BRIDGE, "vlanTrunk": [{"id": 100}, {"minID": 200, "maxID": 210}], "disableContainerInterface": True},
    ),
    "a switch that is off on any type": (nfs(vms_only=False, primary="no"), {**MACVLAN, "ipam": WHEREABOUTS}),
    "a PCI address": (
        other(host_device="0000:3b:00.1"),
        {"type": "host-device", "pciBusID": "0000:3b:00.1", "ipam": {}},
    ),
    "sriov": (
        other(sriov="openshift.io/fast", vlan=7, mac_spoof_check=False, trust=True),
        {"type": "sriov", "vlan": 7, "spoofchk": "off", "trust": "on", "ipam": {}},
    ),
    "a Layer3 attachment": (
        overlay(overlay="Layer3", subnets="10.40.0.0/16", host_prefix=26, form="attachment"),
        {"type": OVN, "topology": "layer3", "subnets": "10.40.0.0/16/26", "netAttachDefName": "apps/db"},
    ),
    "extra_config": (
        nfs(extra_config={"mode": None, "ipam": {"network_name": "a"}}),
        {"type": "macvlan", "master": "ens5", "ipam": {**WHEREABOUTS, "network_name": "a"}},
    ),
    "a chain": (nfs(chain=["tuning"]), {"plugins": [{**MACVLAN, "ipam": WHEREABOUTS}, {"type": "tuning"}]}),
}


@pytest.mark.parametrize(("entry", "config"), CONFIGS.values(), ids=CONFIGS)
def test_the_configuration(entry, config):
    assert json.loads(built(entry).spec["config"]) == {"cniVersion": "0.3.1", "name": entry["name"], **config}


PERSISTENT = {"mode": "Enabled", "lifecycle": "Persistent"}


@pytest.mark.parametrize(
    ("entry", "block"),
    [
        (overlay(), {"role": "Secondary", "subnets": ["10.40.0.0/24"], "ipam": PERSISTENT}),
        (overlay(subnets=None, mtu=1300), {"role": "Secondary", "mtu": 1300, "ipam": {"mode": "Disabled"}}),
        (overlay(primary=True, persistent_addresses=False), {"role": "Primary", "subnets": ["10.40.0.0/24"]}),
        (
            overlay(overlay="layer3", subnets="10.40.0.0/16"),
            {"role": "Secondary", "subnets": [{"cidr": "10.40.0.0/16", "hostSubnet": 24}]},
        ),
    ],
)
def test_an_overlay_as_a_cudn_and_as_a_udn(entry, block):
    expected = {"topology": entry["overlay"].capitalize(), entry["overlay"].lower(): block}
    cudn, udn = built(entry), built({**entry, "form": "udn"})
    assert (cudn.spec["network"], udn.spec, udn.key) == (expected, expected, "apps/db")


def test_a_primary_overlay_labels_its_namespace_whichever_network_comes_first():
    pod_vrf = {"name": "red", "namespace": "apps", "vrf": "red", "cni": {"type": "macvlan"}}
    networks, _ = compiled(cluster_of("wk-1"), pod_vrfs=[pod_vrf], secondary_networks=[nfs(), overlay(primary=True)])
    assert [network.resources[0].labels for network in networks] == [{PRIMARY: ""}] * 3


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (nfs(ipvlan="ens5"), "exactly one type"),
        (nfs(vlan=300), "vlan: a macvlan network does not have"),
        (nfs(mode="l2"), "macvlan has no mode l2"),
        (nfs(macvlan=None, ipvlan="ens5", subnets=None), "by their addresses"),
        (nfs(subnets=None, ipam="whereabouts"), "no addresses to assign"),
        (nfs(ipam="dhcp"), "subnets: dhcp IPAM has no subnets"),
        (nfs(ipam="host-local", exclude_subnets="10.30.0.1"), "host-local IPAM has no exclude_subnets"),
        (nfs(pool="10.30.0.9-10.30.1.9"), "is outside the network's subnets"),
        (nfs(pool="10.30.0.1-10.30.0.3, 10.30.0.9"), "more than one range"),
        (nfs(subnets=None, addresses="10.30.0.9"), "not an address with a prefix length"),
        (nfs(chain=[{"sysctl": {}}]), "the plugin has no type"),
        (dmz(trunk=[100]), "either in one VLAN or a trunk"),
        (dmz(vlan=None, trunk=["210-200"]), "neither a VLAN nor a range"),
        (dmz(vms_only=True, ipam="dhcp"), "refuses this with IPAM"),
        (dmz(plugin="ovs"), "not the bridge plugin"),
        (prod(vlan=None, trunk=[100]), "trunk: a localnet does not have"),
        (prod(primary=True), "primary: a localnet does not have"),
        (prod(form="udn"), "a localnet cannot be a UDN"),
        (prod(chain=["tuning"]), "chain: a CUDN does not have"),
        (overlay(primary=True, subnets=None), "assigns addresses, and has none"),
        (overlay(overlay="Layer3"), "cannot be split into /24"),
        (overlay(join_subnets="100.66.0.0/16"), "only a primary overlay"),
        (overlay(exclude_subnets="10.40.0.1"), "only an overlay with form: attachment"),
        (overlay(subnets=None, persistent_addresses=True), "with subnets has this option"),
        (other(vlan_parent="ens5"), "needs a VLAN id"),
    ],
)
def test_bad_input(entry, words):
    (found,) = input_findings(secondary_networks=[entry])
    assert found.message.startswith("secondary_networks[0]")
    assert words in found.message


def test_two_networks_cannot_define_one_object():
    (found,) = input_findings(secondary_networks=[nfs(), nfs(name="b", object_name="nfs")])
    assert found.message == "secondary_networks: nfs and b both define apps/nfs"


# Its life

EVERY = {
    "macvlan": nfs(),
    "ipvlan": nfs(macvlan=None, ipvlan="ens5"),
    "trunk": dmz(namespaces=["apps"], vlan=None, trunk=[200], vms_only=True, mtu=1500),
    "node-local": dmz(namespaces=["apps"], bridge="br-local", vlan=None, node_local=True, mtu=1500),
    "vlan": other(vlan_parent="ens5", vlan=7),
    "host-device": other(host_device="ens5"),
    "overlay": overlay(),
    "primary": overlay(primary=True),
    "udn": overlay(primary=True, form="udn"),
    "overlay attachment": overlay(form="attachment"),
    "localnet attachment": prod(namespaces=["apps"], localnet="physnet", form="attachment", mtu=1500),
}


@pytest.mark.parametrize("entry", EVERY.values(), ids=EVERY)
def test_from_the_first_run_to_removal(site, entry):
    entry, name = {**entry, "description": "ERP"}, entry["name"]
    for node in BOTH if "trunk" in entry else ():
        site.edit_node(node, nm_bridge(TRUNK))
    assert site.converges(secondary_networks=[entry])["findings"] == []
    assert site.run("network_info")["ready"]
    assert site.exported() == ([entry], [])

    site.add_pod("apps", "db-0", networks=None if entry.get("primary") else name)
    site.refuses("network-still-in-use", remove=[name], state="absent", naming=["db-0"])
    site.objects[kube.POD].clear()
    site.changes(remove=[name], state="absent")
    left = [stored["metadata"] for kind in (kube.NAD, kube.CUDN, kube.UDN) for stored in site.objects[kind].values()]
    assert [metadata for metadata in left if "ownerReferences" not in metadata] == []


@pytest.mark.parametrize(("kind", "entry"), [(kube.NAD, nfs()), (kube.UDN, overlay(form="udn"))], ids=["NAD", "UDN"])
def test_heal_restores_a_deleted_object(site, kind, entry):
    site.converges(secondary_networks=[entry])
    deleted = site.objects[kind].pop(("apps", entry["name"]))
    site.objects[kube.NAD].clear()  # a generated attachment goes with its UDN
    site.converges(mode="heal")
    assert site.objects[kind]["apps", entry["name"]]["spec"] == deleted["spec"]


def test_the_report_draws_a_network_on_its_parent():
    networks = [
        nfs(node_selector=WORKER),
        other(name="oam", vlan_parent="ens6", vlan=7, node_selector=WORKER),
        overlay(),
    ]
    layouts = Served().plans(secondary_networks=networks, layouts=True)["layouts"]
    assert {"ens5 > nfs", "ens6 > oam"} <= set(paths(layouts))


def test_dropping_a_label_or_a_description_is_an_edit(site):
    site.converges(secondary_networks=[nfs(description="Backups", labels={"tier": "gold"})])
    metadata = site.objects[kube.NAD]["apps", "nfs"]["metadata"]
    assert (metadata["annotations"]["description"], metadata["labels"]["tier"]) == ("Backups", "gold")
    site.converges(secondary_networks=[nfs(description="Backups")])
    assert site.converges(secondary_networks=[nfs()])["findings"] == []


def test_an_edit_waits_for_a_restart_and_is_rolled_back(site):
    site.converges(secondary_networks=[nfs()])
    before = site.config("nfs", "apps")
    site.add_pod("apps", "db-0", networks="nfs")
    assert finding(site.converges(secondary_networks=[nfs(mode="vepa")]), "secondary-edit-needs-restart")
    site.changes(mode="rollback")
    assert site.config("nfs", "apps") == before


@pytest.mark.parametrize("form", ["cudn", "udn"])
@pytest.mark.parametrize("edit", [{"subnets": "10.41.0.0/24"}, {"mtu": 1300}, {"form": "attachment"}], ids=str)
def test_an_overlay_is_immutable(site, form, edit):
    site.converges(secondary_networks=[overlay(form=form)])
    site.leaves_alone(secondary_networks=[overlay(form=form)])
    site.refuses("cudn-immutable", secondary_networks=[overlay(**{"form": form, **edit})])


@pytest.mark.parametrize("form", ["udn", "attachment"])
def test_a_network_keeps_its_form(site, form):
    site.converges(secondary_networks=[overlay(form=form)])
    site.succeeds(secondary_networks=[overlay()])
    assert site.objects[kube.CUDN] == {}


def test_an_attachment_of_ovn_is_edited_only_without_workloads(site):
    site.converges(secondary_networks=[overlay(form="attachment")])
    edited = overlay(form="attachment", subnets="10.41.0.0/24")
    assert findings(site.allows(secondary_networks=[edited]), "secondary-edit-needs-restart") == []
    site.add_pod("apps", "db-0", networks="db")
    site.refuses("network-still-in-use", secondary_networks=[edited], naming=["db-0"])
    site.converges(secondary_networks=[overlay(form="attachment", description="Replication")])


def test_attachments_of_one_ovn_network_must_agree(site):
    site.add_attachment("web/db", OVN, topology="layer2", netAttachDefName="web/db")
    site.refuses("duplicate-name", secondary_networks=[overlay(form="attachment")], naming=["web/db"])
    site.allows(secondary_networks=[overlay(form="attachment", subnets=None)])
    site.allows(secondary_networks=[overlay(form="attachment", network_name="db-2")])


def test_a_localnet_is_an_attachment_where_the_cudn_has_no_such_topology(site, monkeypatch):
    network = {"properties": {"layer2": {}, "layer3": {}, "topology": {}}}
    monkeypatch.setattr(Client, "schema", lambda *_: {"properties": {"spec": {"properties": {"network": network}}}})
    site.converges(**on([ovs()], prod(), overlay()))
    assert (site.config("prod")["physicalNetworkName"], list(site.objects[kube.CUDN])) == ("datacenter", [("", "db")])


def test_a_rendered_localnet_attachment_keeps_its_mtu():
    first, _ = rendered(on([ovs()], prod(form="attachment")))
    second, _ = rendered(on([ovs(mtu=9100)], prod(form="attachment")), first)
    (definition,) = [manifest for manifest in second if manifest["kind"] == kube.NAD.kind]
    assert json.loads(definition["spec"]["config"])["mtu"] == 9000


def test_every_type_is_rendered():
    entries = [{**entry, "name": f"n{at}", "namespaces": [f"n{at}"]} for at, entry in enumerate(EVERY.values())]
    manifests, warnings = rendered({"secondary_networks": entries})
    kinds = [manifest["kind"] for manifest in manifests]
    assert ([kinds.count(kind.kind) for kind in (kube.NAD, kube.CUDN, kube.UDN)], warnings) == ([8, 2, 1], [])


# The checks of the one view reach every type

STORAGE = {
    "name": "storage",
    "node_selector": WORKER,
    "ethernets": [{"name": "ens5", "ipv4": {"subnet": "10.30.0.0/24", "pool": "10.30.0.10-10.30.0.19"}}],
}
CHECKED = {
    "no master": ("interface-missing", on([], nfs(macvlan="ens9", node_selector=WORKER))),
    "a port as master": ("attachment-master-taken", on([linux()], nfs(macvlan="bond1"))),
    "macvlan's MTU": ("secondary-mtu-too-large", on([], nfs(mtu=9000))),
    "a trunk": ("secondary-vlan-not-carried", on([linux(vlans=[100])], dmz(vlan=None, trunk=[100, 101]))),
    "no mapping": ("localnet-not-mapped", on([], prod(form="attachment"))),
    "a localnet's MTU": ("secondary-mtu-too-large", on([ovs(mtu=1500)], prod(form="attachment", mtu=9000))),
    "no exclusion": ("localnet-excludes-nothing", on([ovs()], prod(form="attachment", subnets="10.9.0.0/24"))),
    "a node's address": ("address-in-use", on([STORAGE], nfs())),
    "an overlay's MTU": ("tenant-mtu-too-large", on([], overlay(mtu=9000))),
    "two primary networks": (
        "namespace-has-network",
        on([], overlay(primary=True), overlay(name="b", primary=True, form="udn")),
    ),
}


@pytest.mark.parametrize(("code", "variables"), CHECKED.values(), ids=CHECKED)
def test_a_network_that_would_not_work(site, code, variables):
    site.refuses(code, **variables)
