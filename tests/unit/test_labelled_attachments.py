"""Secondary networks whose namespaces are chosen by label."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from scenario import finding
from secondary_site import Served, dmz, linux, ovs, prod
from test_namespace_selectors import GOLD, by_label
from test_node_selectors import rendered, where

from lab import kube

DMZ = by_label(dmz())
EVERY_NAMESPACE = where("kubernetes.io/metadata.name", "Exists")


@pytest.fixture
def site():
    site = Served()
    site.changes(host_networks=[linux(), ovs()])
    site.add_namespace("vms", primary=False, labels=GOLD)
    site.add_namespace("lab", primary=False, labels={"tier": "tin"})
    return site


def served(site):
    return sorted(namespace for namespace, _name in site.objects[kube.NAD])


def relabel(site, namespace, tier):
    site.edit(kube.NAMESPACE, namespace, {"metadata": {"labels": {"tier": tier}}})


def test_a_localnet_has_the_selector_itself(site):
    site.converges(secondary_networks=[by_label(prod())])
    assert site.objects[kube.CUDN]["", "prod"]["spec"]["namespaceSelector"] == {"matchLabels": GOLD}


def test_a_localnets_selector_may_not_take_a_system_namespace(site):
    site.refuses("localnet-in-system-namespace", secondary_networks=[by_label(prod(), EVERY_NAMESPACE)])


@pytest.mark.parametrize(
    ("stored", "key", "exported"),
    [
        ({"matchLabels": {"example.com/vlan": "130"}}, "namespace_selector", {"example.com/vlan": "130"}),
        (where("tier", "In", "tin", "gold"), "namespace_selector", where("tier", "In", "gold", "tin")),
        ({}, "namespace_selector", EVERY_NAMESPACE),
        ({"matchLabels": {"kubernetes.io/metadata.name": "vms"}}, "namespaces", ["vms"]),
        (
            {"matchLabels": {"kubernetes.io/metadata.name": "gone"}},
            "namespace_selector",
            {"kubernetes.io/metadata.name": "gone"},
        ),
    ],
)
def test_export_and_adoption_keep_someone_elses_selector(site, stored, key, exported):
    block = {"role": "Secondary", "physicalNetworkName": "datacenter", "mtu": 1500, "ipam": {"mode": "Disabled"}}
    spec = {"namespaceSelector": stored, "network": {"topology": "Localnet", "localnet": block}}
    site.add(kube.CUDN, "lab-130", spec=spec)
    (network,), notes = site.exported()
    assert (network[key], notes) == (exported, [])
    site.succeeds(secondary_networks=[network], adopt=True)
    assert site.objects[kube.CUDN]["", "lab-130"]["spec"] == spec


def test_verify_misses_a_newly_labelled_namespace_and_heal_serves_it(site):
    site.converges(secondary_networks=[DMZ])
    assert served(site) == ["vms"]
    relabel(site, "lab", "gold")
    verdict = site.run("network_info")
    assert not verdict["ready"]
    assert "lab/dmz" in str(verdict["findings"])
    site.changes(mode="heal")
    assert served(site) == ["lab", "vms"]
    assert site.run("network_info")["ready"]


def test_heal_serves_a_new_namespace_while_one_that_left_awaits_apply(site):
    site.changes(secondary_networks=[DMZ])
    relabel(site, "lab", "gold")
    relabel(site, "vms", "tin")
    site.run(mode="heal")
    assert served(site) == ["lab", "vms"]
    site.converges(secondary_networks=[DMZ])
    assert served(site) == ["lab"]


@pytest.mark.parametrize("is_first_run", [False, True])
def test_a_selector_that_matches_nothing_yet_is_remembered_for_heal(site, is_first_run):
    site = Served() if is_first_run else site
    network = {"name": "nfs", "namespace_selector": {"tier": "new"}, "macvlan": "ens3", "ipam": "none"}
    network = {**network, "macvlan": "ens5"} if is_first_run else by_label(dmz(), {"tier": "new"})
    assert finding(site.succeeds(secondary_networks=[network]), "network-has-no-namespace")
    site.leaves_alone(secondary_networks=[network])
    site.add_namespace("late", primary=False, labels={"tier": "new"})
    site.changes(mode="heal")
    assert served(site) == ["late"]


def test_an_edit_spares_running_pods_and_can_be_rolled_back_and_removed(site):
    site.changes(secondary_networks=[DMZ])
    site.add_pod("vms", "web", networks="dmz")
    edited = [by_label(dmz(), {"tier": "tin"})]
    site.refuses("network-still-in-use", naming=["web"], secondary_networks=edited)
    site.edit(kube.POD, "web", None)
    site.converges(secondary_networks=edited)
    assert served(site) == ["lab"]
    site.changes(mode="rollback")
    assert served(site) == ["vms"]
    site.succeeds(secondary_networks=[{"name": "dmz", "state": "absent"}])
    relabel(site, "lab", "gold")
    site.succeeds(mode="heal")
    assert served(site) == []


def test_a_terminating_namespace_keeps_its_attachment_and_gets_no_new_one(site):
    site.changes(secondary_networks=[DMZ])
    site.add_pod("vms", "web", networks="dmz")
    relabel(site, "lab", "gold")
    for name in ("vms", "lab"):
        site.edit(kube.NAMESPACE, name, {"metadata": {"deletionTimestamp": "2027-01-01T00:00:00Z"}})
    site.leaves_alone(secondary_networks=[DMZ])


def test_a_namespace_that_a_later_entry_creates_is_served_in_the_same_run(site):
    selector = where("kubernetes.io/metadata.name", "In", "new", "vms")
    site.converges(secondary_networks=[by_label(dmz(), selector), prod(namespaces=["new"])])
    assert served(site) == ["new", "vms"]


def test_two_networks_cannot_select_one_namespace_for_one_name(site):
    site.refuses("duplicate-name", naming=["vms/dmz"], secondary_networks=[DMZ, dmz(name="other", object_name="dmz")])


def test_export_keeps_the_selectors_of_attachments(site):
    relabel(site, "lab", "gold")
    nodes = where("node-role.kubernetes.io/worker", "Exists")
    site.changes(secondary_networks=[{**DMZ, "node_selector": nodes}])
    (network,), _notes = site.exported()
    assert (network["namespace_selector"], network["node_selector"]) == (GOLD, nodes)
    assert not site.succeeds(secondary_networks=[network])["changed"]


def test_render_can_select_namespaces_only_through_a_cudn():
    (cudn,), _codes = rendered(secondary_networks=[by_label(prod(mtu=1500))])
    assert cudn["spec"]["namespaceSelector"] == {"matchLabels": GOLD}
    with pytest.raises(RunError, match="namespace_selector of dmz"):
        rendered(secondary_networks=[DMZ])
