"""day2net_layout: per_node, on host networks. tests/integration/test_layouts.py has the tenants."""

import json

import pytest
from hosts import bond, network
from scenario import findings
from steering import WORKERS, failing_after, mtus, storage, zoned_site
from tables import Site

from golden import product
from lab import kube

PER_NODE = {"layout": "per_node"}
PER_NETWORK = {"layout": "per_network"}
MEMBERS = "day2net.cluster/members"
LEASED = {"subnet": "10.9.0.0/24", "pool": "10.9.0.10-10.9.0.99"}


def trunk(**keys):
    return network("trunk", bonds=[bond(ports=["ens6", "ens7"], mtu=9000)], **keys)


def backup(mtu=1500, **keys):
    route = {"to": "10.90.0.0/16", "via": "10.9.0.1", "interface": "bond1.9"}
    return network("backup", vlans=[{"parent": "bond1", "id": 9, "mtu": mtu, "ipv4": LEASED}], routes=[route], **keys)


def everything(**options):
    return {"host_networks": [backup(), storage(), trunk()], **options}


def policies(site):
    return {name: item for (_, name), item in site.objects[kube.NNCP].items()}


def bundle(site):
    (found,) = [item for item in policies(site).values() if MEMBERS in item["metadata"]["annotations"]]
    return found


def links_in(policy):
    return {entry["name"] for entry in policy["spec"]["desiredState"]["interfaces"]}


def truth(site):
    return {name: machine.state() for name, machine in site.machines.items()}


def policy_writes(site):
    return [write for write in site.writes if "nodenetworkconfigurationpolicies" in write]


def test_each_node_gets_one_policy_in_one_write():
    site, plain = zoned_site(), zoned_site()
    result = site.converges(**everything(**PER_NODE))
    assert len(policies(site)) == len(policy_writes(site)) == len(WORKERS)
    assert findings(result, "depends-on-later-policy") == []
    assert {entry["name"] for entry in result["plan"]} == set(policies(site))
    assert {node["policy"] for each in result["networks"] for node in each["nodes"].values()} == set(policies(site))
    plain.changes(**everything())
    assert truth(site) == truth(plain)


@pytest.mark.parametrize(("first", "second", "count"), [({}, PER_NODE, 4), (PER_NODE, PER_NETWORK, 12)])
def test_a_change_of_layout_changes_nothing_on_the_nodes(first, second, count):
    site = zoned_site()
    # Addresses that a fresh allocation would give out in another order.
    site.changes(
        **everything(**first, limit="wk-3") | {"host_networks": [storage(node_selector={kube.HOSTNAME: "wk-3"})]}
    )
    site.changes(**everything(**first))
    before = truth(site)
    plan = site.plans(**everything(**second), batch=None)
    assert [entry["links"] for entry in plan["plan"] if "links" in entry] == []
    assert "absent" not in json.dumps(plan["diff"])
    site.converges(**everything(**second), batch=None)
    assert truth(site) == before
    assert len(policies(site)) == count


@pytest.mark.parametrize(("first", "second"), [({}, PER_NODE), (PER_NODE, PER_NETWORK), (PER_NODE, PER_NODE)])
def test_a_removal_gives_back_what_the_node_had_before_the_first_layout(first, second):
    site, plain = Site(), Site()
    for each, layouts in ((site, (first, second)), (plain, ({}, {}))):
        each.edit_node("wk-1", {"name": "ens6", "type": "ethernet", "state": "up", "mtu": 1400})
        for layout in layouts:
            each.succeeds(**everything(**layout))
        each.converges(**everything(state="absent"))
    assert truth(site) == truth(plain)
    assert site.link("ens6")["mtu"] == 1400
    assert policies(site) == {}


def test_a_run_that_names_one_network_leaves_the_others_in_the_bundle():
    site = Site()
    site.changes(**everything(**PER_NODE))
    site.converges(host_networks=[storage(1400)], partial=True, **PER_NODE)
    assert len(policy_writes(site)) == 1
    site.converges(host_networks=[backup()], state="absent")
    assert links_in(bundle(site)) == {"bond1", "ens5.7", "ens6", "ens7"}
    assert site.having("bond1.9") == []
    site.leaves_alone(host_networks=[storage(1400), trunk()], **PER_NODE)


def test_a_link_moves_between_members_with_its_address():
    site = Site()
    site.changes(host_networks=[storage()], **PER_NODE)
    address = site.addresses("ens5.7")
    site.converges(host_networks=[storage(1400, name="nfs")], prune=True, **PER_NODE)
    assert (site.addresses("ens5.7"), site.link("ens5.7")["mtu"]) == (address, 1400)
    assert "storage" not in json.dumps(bundle(site))


def test_two_networks_may_state_one_route():
    route = {"to": "10.70.0.0/16", "via": "10.7.0.1", "interface": "ens5.7"}
    site = Site()
    site.converges(host_networks=[storage(routes=[route]), network("again", routes=[route])], **PER_NODE)
    assert len(bundle(site)["spec"]["desiredState"]["routes"]["config"]) == 1


def test_the_bundle_sorts_after_a_shared_network_and_what_that_one_needs_stays_apart():
    site = Site()
    middle = network("middle", shared=True, vlans=[{"parent": "bond1", "id": 5}])
    top = network("top", vlans=[{"name": "inner", "parent": "bond1.5", "id": 6}])
    site.converges(host_networks=[top, middle, trunk(), storage()], **PER_NODE)
    ordered = [links_in(policy) for _, policy in sorted(policies(site).items())]
    assert ordered == [{"bond1", "ens6", "ens7"}, {"bond1.5"}, {"inner", "ens5.7"}]


def test_a_network_with_a_secret_stays_out_of_the_record():
    port = {
        "name": "ens8",
        "type": "ethernet",
        "state": "up",
        "802.1x": {"identity": "a", "private-key-password": "s3cr3t"},
    }
    guarded = network("guarded", extra_state={"interfaces": [port]})
    files = product.manifests({"host_networks": [guarded, storage()], **PER_NODE}, {"wk-1": guarded["node_selector"]})
    assert ["s3cr3t" in json.dumps(each["spec"]) for each in files] == [False, True]
    assert "s3cr3t" not in json.dumps([each["metadata"] for each in files])


def test_an_edit_of_the_bundle_by_hand_is_drift():
    site = Site()
    site.changes(host_networks=[storage()], **PER_NODE)
    bundle(site)["spec"]["desiredState"]["interfaces"][0]["mtu"] = 1300
    assert findings(site.run("network_info", host_networks=[storage()], **PER_NODE), "object-differs")
    assert "Someone else" in site.plans(host_networks=[storage()], **PER_NODE)["diff"][0]["before"]
    site.converges(host_networks=[storage()], **PER_NODE)
    assert bundle(site)["spec"]["desiredState"]["interfaces"][0]["mtu"] == 1500


def test_a_write_is_refused_while_a_member_that_is_not_named_has_drifted():
    site = Site()
    site.changes(**everything(**PER_NODE))
    site.edit_node("wk-1", {"name": "bond1.9", "type": "vlan", "state": "up", "mtu": 1300})
    edit = {"host_networks": [storage(1400)], "partial": True, **PER_NODE}
    site.refuses("applies-others-again", **edit, naming=["backup"], nodes=["wk-1"])
    site.leaves_alone(**{**edit, "host_networks": [storage()]})
    site.converges(**edit, accept=["applies-others-again"])
    assert site.link("bond1.9")["mtu"] == 1500


@pytest.mark.parametrize(
    "record", ["{", '{"version": 2}', '{"version": 1, "members": [3]}', '{"version": 1, "members": []}']
)
def test_a_record_that_cannot_be_read_is_not_written_over_unasked(record):
    site = Site()
    site.changes(host_networks=[storage()], **PER_NODE)
    before = truth(site)
    bundle(site)["metadata"]["annotations"][MEMBERS] = record
    site.refuses("record-unreadable", host_networks=[trunk()], partial=True, **PER_NODE)
    site.converges(host_networks=[storage()], adopt=True, accept=["record-unreadable"], **PER_NODE)
    assert truth(site) == before


@pytest.mark.parametrize(("theirs", "ours"), [(PER_NODE, PER_NODE), ({}, PER_NODE), (PER_NODE, PER_NETWORK)])
def test_another_owners_network_is_taken_only_by_adoption(theirs, ours):
    site = Site()
    site.changes(host_networks=[storage()], owner="them", **theirs)
    before = truth(site)
    site.refuses("not-owned", host_networks=[storage()], **ours)
    site.converges(host_networks=[storage()], adopt=True, **ours)
    assert [kube.labels_of(policy)["day2net.cluster/owner"] for policy in policies(site).values()] == ["default"]
    assert truth(site) == before


def test_a_departed_nodes_bundle_goes_with_a_prune():
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(**everything(**PER_NODE))
    site.edit(kube.NODE, "wk-2", None)
    del site.machines["wk-2"]
    assert findings(site.leaves_alone(**everything(**PER_NODE)), "node-departed")
    site.converges(**everything(**PER_NODE), prune=True)
    assert len(policies(site)) == 1


@pytest.mark.parametrize(("first", "second"), [({}, PER_NODE), (PER_NODE, PER_NETWORK), (PER_NODE, PER_NODE)])
def test_a_revert_goes_back_to_the_earlier_layout(first, second):
    site = zoned_site()
    site.changes(**everything(**first))
    names, before = set(policies(site)), truth(site)
    edited = {"host_networks": [backup(), storage(1400), trunk()], **second}
    site.fails("hook-failed", **edited, batch=[1], on_failure="revert", **failing_after("wk-2").options)
    assert (set(policies(site)), truth(site)) == (names, before)
    site.leaves_alone(**everything(**first))


def test_rollback_and_heal_know_the_layout():
    site = zoned_site()
    site.changes(**everything(**PER_NODE))
    site.changes(host_networks=[backup(), storage(1400), trunk()], **PER_NETWORK)
    site.changes(mode="rollback")
    assert (len(policies(site)), mtus(site)) == (4, [1500] * 4)
    site.add_node("wk-5")
    site.converges(mode="heal")
    site.leaves_alone(**everything(**PER_NODE))


def test_an_approved_plan_and_a_pause():
    site = zoned_site()
    site.changes(**everything(**PER_NODE))
    edited = {"host_networks": [storage(1400), trunk()], "prune": True, **PER_NODE}
    approved = site.plans(**edited)
    site.refuses("plan-not-approved", **{**edited, "host_networks": [storage(1300), trunk()]}, approved=approved)
    site.converges(**edited, approved=approved, pause=5, batch=[2])


def test_an_export_names_the_layout():
    site = Site()
    site.changes(**everything(**PER_NODE))
    exported = site.succeeds(module="export")
    assert (exported["variables"]["layout"], exported["findings"]) == ("per_node", [])
    assert site.plans(**exported["variables"])["plan"] == []


def test_a_render_keeps_addresses_across_layouts_and_members_whose_kind_is_not_listed():
    def addresses(manifests):
        states = {each["spec"]["nodeSelector"][kube.HOSTNAME]: each["spec"]["desiredState"] for each in manifests}
        return {node: state["interfaces"][0]["ipv4"]["address"] for node, state in states.items()}

    worker = storage()["node_selector"]
    first = product.manifests({"host_networks": [storage()]}, {"wk-2": worker})
    nodes = {"wk-1": worker, "wk-2": worker}
    bundled = product.manifests({"host_networks": [storage()], **PER_NODE}, nodes, first)
    assert addresses(bundled)["wk-2"] == addresses(first)["wk-2"]
    apart = product.manifests({"host_networks": [storage()], **PER_NETWORK}, nodes, bundled)
    assert addresses(apart) == addresses(bundled)
    assert product.manifests({"vrf_lite": [], **PER_NODE}, nodes, bundled) == bundled


def test_the_summary_of_a_move_names_only_what_changes():
    site = Site()
    site.changes(**everything())
    summary = site.plans(host_networks=[backup(), storage(1400), trunk()], **PER_NODE)["summary"]
    assert ("adds" in summary, "removes" in summary, "mtu 1500 -> 1400" in summary) == (False, False, True)
