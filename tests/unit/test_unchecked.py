"""A check that cannot be made refuses the write that it guards, and no other."""

import copy

import pytest
from hosts import bond, network, nm_nic, nm_vlan, policy
from scenario import amber, finding, findings, uplink
from snapshots import offline, take
from tables import Site, upstream

from golden import situations as s
from golden import variables as v
from golden.cluster import VM
from lab import kube

UNSEEN = "workloads-not-checked"
NO_PODS, NO_ATTACHMENTS = s.forbid("GET", kube.POD), s.forbid("GET", kube.NAD)
NO_REPORTS = s.without(kube.NNS)
LAYOUTS = ["per_network", "per_node"]
GONE = {"host_networks": [{"name": "storage", "state": "absent"}]}


def storage(**keys):
    return {"host_networks": [network(vlans=[{"parent": "ens5", "id": 7, **keys}])]}


def in_use(**options):
    """A pod on the VLAN of `storage`."""
    site = Site()
    site.changes(**storage(), **options)
    site.add_attachment("apps/fast", master="ens5.7")
    site.add_pod("apps", "web", networks="fast")
    return site


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("blindness", [NO_PODS, NO_ATTACHMENTS, s.forbid("GET", VM)], ids=["pods", "nads", "vms"])
def test_a_vlan_is_not_removed_under_workloads_that_cannot_be_seen(blindness, layout):
    site = in_use(layout=layout).given(blindness)
    site.leaves_alone(**storage(), layout=layout)
    refused = site.refuses(UNSEEN, **GONE, layout=layout, accept=["cuts-workloads"])
    assert f"add {UNSEEN} to day2net_accept" in finding(refused, UNSEEN)["fix"]
    accepted = site.changes(**GONE, layout=layout, accept=[UNSEEN, "cuts-workloads"])
    assert (finding(accepted, UNSEEN)["severity"], site.having("ens5.7")) == ("warning", [])


def test_a_short_break_needs_the_pods_only_for_a_drain():
    site = in_use().given(NO_PODS)
    site.warns(UNSEEN, **storage(mtu=1400))
    site.refuses(UNSEEN, **storage(mtu=1400), drain=True)


@pytest.mark.parametrize(
    "addition",
    [
        network("backup", vlans=[{"parent": "ens5", "id": 8}]),
        network(vlans=[{"parent": "ens5", "id": 7, "ipv4": {"dhcp": True}}]),
    ],
    ids=["a VLAN", "an address"],
)
def test_what_only_adds_to_a_node_needs_no_attachments(addition):
    in_use().given(NO_ATTACHMENTS).warns(UNSEEN, host_networks=[addition], partial=True)


def test_an_idle_nic_or_a_mapping_may_hold_an_unseen_attachment():
    site = Site(NO_ATTACHMENTS)
    site.edit_node("wk-1", nm_nic("ens5", state="down"), nm_nic("ens6", state="down"))
    site.refuses(UNSEEN, host_networks=[network(bonds=[bond()])])
    site.edit_node("wk-1", ovn={"bridge-mappings": [{"localnet": "dc", "bridge": "br-ex"}]})
    unmap = policy("unmap", ovn={"bridge-mappings": [{"localnet": "dc", "state": "absent"}]})
    site.refuses(UNSEEN, module="nncp", nncps=[unmap])


@pytest.mark.parametrize("kind", [VM, kube.NAD], ids=lambda kind: kind.plural)
def test_a_kind_that_the_cluster_lacks_hides_nothing_although_it_is_forbidden(kind):
    site = in_use().given(s.forbid("GET", kind))
    site.edit(kube.POD, "web", None)
    del site.objects[kind]
    site.allows(**GONE, sparing=[UNSEEN], accept=["attachment-loses-link"])


def test_a_rollback_and_a_revert_remove_no_vlan_unseen():
    site = Site()
    site.changes(host_networks=[network("backup", vlans=[{"parent": "ens5", "id": 8}])])
    site.add_attachment("apps/fast", master="ens5.7")
    site.given(NO_PODS)
    failing = {"after_batch": "after.yml", "run_tasks": lambda hook, batch: "Ping the array"}
    failed = site.run(**storage(), partial=True, on_failure="revert", **failing)
    assert finding(failed, UNSEEN)["message"].startswith("In the revert")
    site.refuses(UNSEEN, mode="rollback", revision=1)
    assert site.having("ens5.7") == ["wk-1"]


def test_a_plan_with_the_read_only_role_or_from_a_snapshot_is_not_refused_for_what_it_cannot_read(tmp_path):
    site = in_use().given(NO_PODS)
    site.warns(UNSEEN, **GONE, accept=["missing-permission"])
    site.fails(UNSEEN, **GONE, accept=["missing-permission"])
    take(site, tmp_path)
    planned = offline(tmp_path, "network", True, **GONE, accept=["attachment-loses-link"])
    assert (planned["failed"], bool(findings(planned, "snapshot-incomplete"))) == (False, True)


def pod_vrf(**cni):
    entry = {"name": "red", "namespace": "default", "vrf": "red", "cni": {"type": "macvlan", "master": "ens5", **cni}}
    return {"pod_vrfs": [entry]}


def captured(mtu=1400):
    entry = policy("mtu", nm_vlan("ens5", 9, mtu=mtu))
    return {
        "module": "nncp",
        "nncps": [{**entry, "spec": {**entry["spec"], "capture": {"nic": 'interfaces.name=="ens5"'}}}],
    }


DMZ = {"secondary_networks": [{"name": "dmz", "namespaces": ["default"], "bridge": "br-dmz"}]}
OF_SPECS = {
    "master-not-checked": (NO_REPORTS, pod_vrf(ipam={"type": "static"})),
    "dhcp-daemon-not-checked": (upstream, pod_vrf(ipam={"type": "dhcp"})),
    "secondary-not-checked": (NO_REPORTS, DMZ),
    "capture-not-checked": (lambda site: None, captured()),
}


@pytest.mark.parametrize("code", OF_SPECS)
def test_a_new_spec_is_refused_and_a_rerun_and_verify_only_warn(code):
    arrangement, given = OF_SPECS[code]
    site = Site(arrangement)
    site.add_namespace("default", primary=False)
    site.refuses(code, **given)
    site.changes(**given, accept=[code])
    assert finding(site.leaves_alone(**given), code)["severity"] == "warning"
    variables = {key: value for key, value in given.items() if key != "module"}
    assert finding(site.succeeds(module="network_info", **variables), code)["severity"] == "warning"


def test_only_the_write_that_a_check_guards_is_refused():
    site = Site(upstream)
    site.add_namespace("default", primary=False)
    dhcp = pod_vrf(ipam={"type": "dhcp"})
    site.changes(**dhcp, accept=["dhcp-daemon-not-checked"])
    site.warns("dhcp-daemon-not-checked", **dhcp, **storage())
    site.warns("dhcp-daemon-not-checked", **pod_vrf(ipam={"type": "dhcp"}, mode="bridge"))


def test_a_retry_brings_no_new_spec_and_an_edit_does():
    site = Site()
    site.changes(**captured(), accept=["capture-not-checked"])
    site.edit_node("wk-1", nm_vlan("ens5", 9, mtu=1300))
    site.changes(**captured())
    site.refuses("capture-not-checked", **captured(1350))


def test_heal_puts_back_what_was_accepted_once():
    site = Site(upstream)
    site.add_namespace("default", primary=False)
    site.changes(**pod_vrf(ipam={"type": "dhcp"}), accept=["dhcp-daemon-not-checked"])
    site.edit(kube.NAD, "red", None)
    site.changes(mode="heal")
    assert ("default", "red") in site.objects[kube.NAD]


def test_a_node_that_is_not_ready_can_be_skipped():
    site = Site(workers=["wk-1", "wk-2"])
    site.add_namespace("default", primary=False)
    site.changes(host_networks=[network(bridges=[{"name": "br-dmz", "type": "linux", "ports": ["ens5"]}])])
    site.edit(kube.NODE, "wk-2", {"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}})
    site.refuses("secondary-not-checked", **DMZ, partial=True, nodes=["wk-2"])
    site.allows(**DMZ, partial=True, skip=["wk-2"])


def test_reserved_addresses_that_could_not_be_read_back():
    site = Site(NO_ATTACHMENTS)
    site.refuses("network-setting-not-checked", evpn=v.EVPN, naming=["jade"])


def test_a_password_secret_that_may_not_be_read():
    peers = [{"address": "192.0.2.1", "asn": 64513, "password_secret": "leaf"}]
    site = Site(s.forbid("GET", kube.SECRET))
    site.refuses("secret-not-checked", vrf_lite=[amber(uplink(peers=peers))], naming=["leaf"])


def test_a_secret_that_the_nodes_already_use_holds_up_no_edit():
    site = Site.applied()
    site.refusals["GET", kube.SECRET, s.FRR] = (403, 'secrets is forbidden: User "planner" cannot get them')
    teal = copy.deepcopy(v.TEAL)
    teal["uplinks"][0]["peers"][0]["hold_time"] = 12
    assert findings(site.allows(vrf_lite=[teal], accept=["routes-withdrawn"]), "secret-not-checked")
