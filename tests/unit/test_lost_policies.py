"""A policy that is deleted by hand leaves its settings on the node, and a removal still takes off just those."""

import base64
import gzip
import json

import pytest
from hosts import NFS, bond, network, nm_address, nm_bond, nm_nic, nm_route, policy, storage, vlan
from scenario import findings
from tables import Site

from lab import kube

UNKNOWN = "interface-origin-unknown"
RESOLVERS = {"servers": ["10.250.0.2", "10.250.0.53"]}
SHAPES = {
    "per_network": {"host_networks": [storage(dns=RESOLVERS)], "layout": "per_network"},
    "per_node": {"host_networks": [storage(dns=RESOLVERS)], "layout": "per_node"},
    "shared": {"host_networks": [storage(shared=True, vlans=[vlan()], routes=None, dns=RESOLVERS)]},
}
every_shape = pytest.mark.parametrize("variables", SHAPES.values(), ids=SHAPES)


def two_nodes():
    return Site(workers=("wk-1", "wk-2"))


def delete_policies(site, node=""):
    for _namespace, name in list(site.objects[kube.NNCP]):
        if node in name:
            site.edit(kube.NNCP, name, None)
            for key in [key for key in site.objects[kube.NNCE] if key[1].endswith(name)]:
                del site.objects[kube.NNCE][key]


def as_release_1_wrote_them(site):
    for secret in site.objects[kube.SECRET].values():
        record = json.loads(gzip.decompress(base64.b64decode(secret["data"]["revision.json.gz"])))
        del record["policies"]
        secret["data"]["revision.json.gz"] = base64.b64encode(gzip.compress(json.dumps(record).encode())).decode()


def remove(site, **options):
    return site.succeeds(state="absent", remove=["storage"], **options)


def assert_clean(site):
    assert (site.having("bond1"), site.having("storage.200"), site.objects[kube.NNCP]) == ([], [], {})
    assert [machine.config.dns["server"] for machine in site.machines.values()] == [["10.250.0.2"]] * len(site.machines)
    site.leaves_alone(state="absent", remove=["storage"])


@every_shape
@pytest.mark.parametrize("between", ["apply", "heal", "nothing", "another network"])
def test_a_removal_takes_off_what_the_deleted_policy_made(variables, between):
    site = two_nodes()
    site.changes(**variables)
    delete_policies(site)
    if between == "apply":
        site.converges(**variables)
    elif between == "heal":
        site.changes(mode="heal")
    elif between == "another network":
        site.changes(host_networks=[network("backup", ethernets=[{"name": "ens7", "mtu": 9000}])], partial=True)
        site.succeeds(state="absent", remove=["backup"])
    assert remove(site)["changed"]
    assert_clean(site)


@every_shape
@pytest.mark.parametrize("applies_again", [True, False])
def test_what_a_node_had_before_stays(variables, applies_again):
    site = two_nodes()
    site.edit_node("wk-2", nm_bond("bond1", "ens5", "ens6", mode="802.3ad"))
    site.changes(**variables)
    delete_policies(site)
    if applies_again:
        site.changes(**variables)
    remove(site)
    assert (site.having("bond1"), site.having("storage.200")) == (["wk-2"], [])


@pytest.mark.parametrize("applies_again", [True, False])
def test_a_nic_gets_back_its_own_settings(applies_again):
    site = Site()
    site.edit_node("wk-1", nm_nic("ens5", mtu=1400, ipv4=nm_address("192.0.2.5")))
    variables = {"host_networks": [network(ethernets=[{"name": "ens5", "mtu": 9000, "ipv4": NFS}])]}
    site.changes(accept=["interface-has-address"], **variables)
    delete_policies(site)
    if applies_again:
        site.changes(**variables)
    remove(site)
    assert (site.link("ens5")["mtu"], site.addresses("ens5")) == (1400, ["192.0.2.5/24"])


@pytest.mark.parametrize("first", SHAPES)
@pytest.mark.parametrize("second", SHAPES)
def test_an_edit_after_the_deletion_takes_off_what_it_drops(first, second):
    site = two_nodes()
    site.changes(**SHAPES[first])
    delete_policies(site)
    edited = {**SHAPES[second]["host_networks"][0], "vlans": [], "routes": []}
    site.converges(**{**SHAPES[second], "host_networks": [edited]})
    assert (site.having("bond1"), site.having("storage.200")) == (["wk-1", "wk-2"], [])
    remove(site)
    assert_clean(site)


def test_a_node_that_is_left_out_is_cleaned_by_a_later_run():
    site = two_nodes()
    site.changes(**SHAPES["per_network"])
    delete_policies(site, "wk-2")
    assert not remove(site, limit=["wk-1"])["ready"]
    assert site.having("bond1") == ["wk-2"]
    remove(site)
    assert_clean(site)


def test_a_failed_removal_whose_policy_is_deleted_is_taken_up_again():
    site = two_nodes()
    site.changes(**SHAPES["per_network"])
    site.failures["wk-2"] = "no such luck"
    site.fails("policy-failed", state="absent", remove=["storage"])
    delete_policies(site)
    site.failures.clear()
    remove(site)
    assert_clean(site)


@pytest.mark.parametrize("options", [{"host_networks": [], "prune": True}, {"mode": "rollback"}])
def test_prune_and_rollback_see_a_network_that_has_no_policy_left(options):
    site = Site()
    backup = network("backup", ethernets=[{"name": "ens7", "mtu": 9000}])
    site.changes(host_networks=[backup])
    site.changes(host_networks=[backup, storage()])
    delete_policies(site, "storage")
    site.succeeds(**{**options, **({"host_networks": [backup]} if "prune" in options else {})})
    assert site.having("bond1") == []


def test_a_revert_does_not_take_off_what_the_deleted_policy_had_left():
    site = two_nodes()
    site.changes(**SHAPES["per_network"])
    delete_policies(site)
    site.failures["wk-2"] = "no such luck"
    result = site.fails("policy-failed", on_failure="revert", batch=[1], **SHAPES["per_network"])
    assert site.having("bond1") == ["wk-1", "wk-2"]
    assert findings(result, "not-put-back")


def test_a_users_own_policy():
    site = Site()
    entry = policy("bonded", nm_bond("bond1", "ens5", "ens6"))
    site.changes(module="nncp", nncps=[entry])
    delete_policies(site)
    site.succeeds(module="nncp", nncps=[entry], state="absent")
    assert (site.having("bond1"), site.objects[kube.NNCP]) == ([], {})


def test_what_another_policy_has_taken_over_stays():
    site = Site()
    site.changes(host_networks=[network(bonds=[bond()])])
    delete_policies(site)
    site.by_hand(policy("theirs", nm_bond("bond1", "ens5", "ens6", mode="802.3ad")))
    remove(site)
    assert site.having("bond1") == ["wk-1"]


def test_an_interface_that_someone_makes_after_the_removal_is_not_ours():
    site = Site()
    site.changes(**SHAPES["per_network"])
    delete_policies(site)
    remove(site)
    site.edit_node("wk-1", nm_bond("bond1", "ens5", "ens6", mode="802.3ad"))
    site.changes(**SHAPES["per_network"])
    remove(site)
    assert site.having("bond1") == ["wk-1"]


@every_shape
@pytest.mark.parametrize("applies_again", [True, False])
def test_with_no_copy_of_the_record_the_removal_asks(variables, applies_again):
    site = two_nodes()
    site.changes(**variables)
    as_release_1_wrote_them(site)
    delete_policies(site)
    if applies_again:
        site.converges(**variables)
    site.refuses(UNKNOWN, naming=["bond1", "storage.200"], state="absent", remove=["storage"])
    remove(site, accept=[UNKNOWN])
    assert site.having("bond1") == ["wk-1", "wk-2"]
    site.leaves_alone(state="absent", remove=["storage"])


def test_so_it_does_for_a_node_that_heal_has_served_and_the_answer_can_be_to_remove():
    site = Site()
    site.changes(host_networks=[network(bonds=[bond()])])
    site.add_node("wk-2")
    site.changes(mode="heal")
    delete_policies(site, "wk-2")
    result = site.refuses(UNKNOWN, naming=["bond1"], nodes=["wk-2"], state="absent", remove=["storage"])
    assert "extra_state" in result["msg"]
    site.changes(host_networks=[network(extra_state={"interfaces": [{"name": "bond1", "state": "absent"}]})])
    remove(site)
    assert_clean(site)


def test_the_copies_hold_one_entry_for_nodes_that_are_alike():
    site = two_nodes()
    site.changes(**SHAPES["per_network"])
    (secret,) = site.objects[kube.SECRET].values()
    (entry,) = json.loads(gzip.decompress(base64.b64decode(secret["data"]["revision.json.gz"])))["policies"]
    assert list(entry["nodes"]) == ["wk-1", "wk-2"]


# Route rules, which no node reports

RULE = {"from": "192.0.2.0/24", "table": 200, "priority": 900}
NM_RULE = {"ip-from": "192.0.2.0/24", "route-table": 200, "priority": 900}


def site_with_its_own_table():
    site = Site()
    route = {**nm_route("0.0.0.0/0", "192.0.2.1", "ens7"), "table-id": 200}
    site.edit_node("wk-1", nm_nic("ens7", ipv4=nm_address("192.0.2.5")), routes={"config": [route]})
    return site


def rules_of(site):
    return [rule["priority"] for rule in site.machines["wk-1"].config.rules]


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
@pytest.mark.parametrize("dropping", [{"route_rules": None}, {"state": "absent"}])
def test_a_rule_that_the_node_may_have_had_is_not_removed_unasked(layout, dropping):
    site = site_with_its_own_table()
    site.edit_node("wk-1", **{"route-rules": {"config": [NM_RULE]}})
    site.changes(host_networks=[storage(route_rules=[RULE])], layout=layout)
    variables = {"host_networks": [storage(**{"route_rules": [RULE], **dropping})], "layout": layout}
    site.refuses("rule-origin-unknown", naming=["192.0.2.0/24"], **variables)
    site.succeeds(accept=["rule-origin-unknown"], **variables)
    assert rules_of(site) == []


def test_such_a_rule_can_be_handed_to_a_network_that_stays():
    site = site_with_its_own_table()
    site.changes(host_networks=[storage(route_rules=[RULE])])
    site.succeeds(host_networks=[storage(state="absent"), network("rules", route_rules=[RULE])])
    assert (rules_of(site), site.having("bond1")) == ([900], [])


def test_a_rule_that_anothers_policy_gave_stays_after_that_policy_has_gone():
    site = site_with_its_own_table()
    site.by_hand(policy("theirs", **{"route-rules": {"config": [NM_RULE]}}))
    site.changes(host_networks=[storage(route_rules=[RULE])])
    delete_policies(site, "theirs")
    remove(site)
    assert rules_of(site) == [900]


def test_a_rule_for_a_subnet_that_we_gave_is_ours():
    site = site_with_its_own_table()
    site.changes(host_networks=[storage(route_rules=[{**RULE, "from": NFS["subnet"]}])])
    remove(site)
    assert rules_of(site) == []
