"""Revisions, `rollback` and `heal`."""

import json

import pytest
from hosts import network, nm_vlan, policy
from scenario import finding
from steering import (
    POOL,
    WORKERS,
    as_release_1_stored_it,
    make_sick,
    mtus,
    outcomes,
    packed,
    states,
    storage,
    wanted,
    zoned_site,
)

from lab import kube

BACKUP = storage(name="backup", tag=8)


@pytest.fixture
def site():
    site = zoned_site()
    site.changes(**wanted())
    return site


def secret(site, number):
    secrets = site.objects[kube.SECRET].values()
    (found,) = [each for each in secrets if kube.labels_of(each)["day2net.cluster/revision"] == str(number)]
    return found


def test_only_a_change_of_what_is_wanted_adds_a_revision(site):
    assert "revision" not in site.leaves_alone(**wanted())
    site.plans(**wanted(1400))
    assert site.succeeds(**wanted(1400), limit="wk-1")["revision"] == 2
    assert outcomes(site) == {1: "green", 2: "partial"}
    site.failures["wk-3"] = "InvalidArgument: no"
    site.fails("policy-failed", **wanted(1400), batch=[1])
    assert outcomes(site) == {1: "green", 2: "failed"}
    site.failures.clear()
    site.changes(**wanted(1400))
    site.add_node("wk-5")
    site.changes(**wanted(1400))
    assert outcomes(site) == {1: "green", 2: "green"}
    assert outcomes(site, owner="another") == {}


def test_history_reads_as_an_audit_log(site):
    site.succeeds(host_networks=[storage(1400), BACKUP], skip=["wk-4"], reason="CHG-7: smaller\n frames")
    listed = site.succeeds(module="history_info")
    entry = listed["revisions"][1]
    assert (entry["user"], entry["networks"]) == ("operator", ["backup", "storage"])
    assert listed["msg"].splitlines()[2:] == [
        f"  2  {entry['time']}  operator  partial, done on 3 of 4 nodes",
        "     Reason: CHG-7: smaller frames",
        "     backup: added",
        "     storage: vlans[0].mtu 1500 -> 1400",
    ]


def test_history_shows_the_diff_of_one_revision(site):
    site.changes(**wanted(1400))
    site.changes(**wanted(1300))
    (entry,) = site.succeeds(module="history_info", revision=2)["revisions"]
    changed = [" ".join(line.split()) for line in entry["diff"].splitlines() if line[0] in "+-"]
    assert changed == ["--- revision 1", "+++ revision 2", "- mtu: 1500", "+ mtu: 1400"]
    site.fails("revision-missing", module="history_info", revision=4)


def test_ten_are_kept_and_the_one_that_heal_goes_by(site):
    for step in range(11):
        site.succeeds(**wanted(1400 + step), limit="wk-1")
    assert list(outcomes(site)) == [1, *range(3, 13)]
    site.changes(**wanted())
    assert list(outcomes(site)) == list(range(4, 14))


def test_a_secret_among_the_variables_is_in_no_output(site):
    def with_password(password, **keys):
        login = {"802.1x": {"identity": "node", "eap-methods": ["peap"], "phase2-auth": "md5", "password": password}}
        return {"nncps": [policy("login", {"name": "ens6", "type": "ethernet", **login, **keys})]}

    results = [site.changes(**with_password("first-s3cret")), site.changes(**with_password("other-s3cret", mtu=1400))]
    results += [site.changes(mode="rollback"), site.run(mode="heal"), site.run(module="history_info")]
    results += [site.succeeds(module="history_info", revision=number) for number in (2, 3, 4)]
    assert "s3cret" not in json.dumps([results, [line for line in site.log if isinstance(line, str)]])
    assert "first-s3cret" in json.dumps(site.objects[kube.NNCP]["", "login"]["spec"])


def test_rollback_undoes_edits_removes_what_came_after_and_stays_there(site):
    site.changes(host_networks=[storage(1400), BACKUP])
    assert "backup (removed)" in site.plans(mode="rollback")["summary"]
    site.converges(mode="rollback", **wanted(1300))
    assert (mtus(site), site.having("ens5.8")) == ([1500] * 4, [])
    site.converges(mode="rollback", revision=2)
    assert mtus(site) == [1400] * 4
    assert mtus(site, "ens5.8") == [1500] * 4


def test_rollback_after_an_unfinished_change_goes_to_what_has_worked(site):
    site.changes(**wanted(1400))
    site.succeeds(**wanted(1300), limit="wk-1")
    site.converges(mode="rollback")
    assert mtus(site) == [1400] * 4


def test_a_run_that_names_one_network_keeps_the_others_in_its_revision(site):
    site.changes(host_networks=[BACKUP], partial=True)
    site.changes(**wanted(1400), partial=True)
    site.converges(mode="rollback")
    assert (mtus(site), mtus(site, "ens5.8")) == ([1500] * 4, [1500] * 4)


def test_rollback_spares_other_owners_and_what_is_older_than_the_history():
    site = zoned_site()
    site.changes(host_networks=[BACKUP])
    site.objects[kube.SECRET].clear()
    site.changes(**wanted(), partial=True)
    site.changes(**wanted(1400), partial=True)
    site.changes(**wanted(name="theirs", tag=9), owner="another")
    site.converges(mode="rollback")
    assert [mtus(site, link) for link in ("ens5.7", "ens5.8", "ens5.9")] == [[1500] * 4] * 3


def test_rollback_brings_a_deleted_network_back(site):
    site.changes(**wanted(), state="absent")
    site.converges(mode="rollback")
    assert mtus(site) == [1500] * 4


def test_rollback_meets_the_guards_of_any_run(site):
    site.changes(host_networks=[storage(), BACKUP])
    site.add_attachment("apps/fast", master="ens5.8")
    site.add_pod("apps", "db", networks="fast")
    result = site.run(mode="rollback")
    assert (result["failed"], site.writes) == (True, [])
    assert "apps/db" in result["msg"]


def test_a_missing_revision_is_named(site):
    site.refuses("revision-missing", mode="rollback", naming=["No revision before 1"])
    site.refuses("revision-missing", mode="rollback", revision=5, naming=["no revision 5", "kept revisions are: 1"])
    site.refuses("revision-missing", mode="heal", owner="another")
    site.refuses("invalid-value", **wanted(), revision=1, naming=["only the playbook rollback"])


@pytest.mark.parametrize(
    "data",
    [
        {},
        {"revision.json.gz": "bm90IGd6aXA="},
        packed([]),
        packed({"version": 2}),
        packed({"version": 3}),
        packed({"version": 1, "variables": "s3cret"}),
    ],
)
def test_a_damaged_revision_is_named_and_stops_no_apply(site, data):
    site.changes(**wanted(1400))
    site.changes(**wanted(1300))
    secret(site, 2)["data"] = data
    assert "s3cret" not in site.refuses("revision-damaged", mode="rollback", naming=["Revision 2"])["msg"]
    assert outcomes(site) == {1: "green", 2: "damaged", 3: "green"}
    site.converges(mode="rollback", revision=1)


def test_a_revision_of_version_1_is_read(site):
    """As docs/development/stored-formats.md has it, and whatever today's code would write."""
    variables = {"host_networks": [{"name": "storage", "vlans": [{"parent": "ens5", "id": 7, "mtu": 1200}]}]}
    variables["host_networks"][0]["node_selector"] = {"node-role.kubernetes.io/worker": ""}
    record = {"version": 1, "time": "2027-01-01T00:00:00Z", "user": "", "outcome": "green", "summary": ""}
    record.update(variables=variables, networks=[["host-network", "storage"]], restores=0, way_back=[], open_batch={})
    secret(site, 1)["data"] = packed(record)
    site.converges(mode="rollback", revision=1)
    assert mtus(site) == [1200] * 4


def test_heal_rollback_and_history_go_by_revisions_of_version_1(site):
    site.changes(host_networks=[storage(1400), BACKUP])
    site.succeeds(host_networks=[storage(1400), storage(1300, "backup", 8)], skip=["wk-4"])
    as_release_1_stored_it(site)
    listed = site.succeeds(module="history_info")["revisions"]
    assert [each["networks"] for each in listed] == [["storage"], ["backup", "storage"], ["backup"]]
    site.add_node("wk-5")
    site.succeeds(mode="heal")
    assert [site.link(name, "wk-5")["mtu"] for name in ("ens5.7", "ens5.8")] == [1400, 1300]
    site.converges(mode="rollback")
    assert (mtus(site), mtus(site, "ens5.8")) == ([1400] * 4, [1500] * 4)


@pytest.mark.parametrize("method", ["GET", "PATCH"])
def test_an_edit_that_cannot_be_recorded_is_refused_and_a_rerun_is_not(site, method):
    site.refusals[method, kube.SECRET] = (403, 'secrets is forbidden: User "old" cannot use resource "secrets"')
    site.refuses("history-not-kept", **wanted(1400))
    site.leaves_alone(**wanted())
    site.allows(**wanted(1400), accept=["missing-permission"])


def test_an_edit_that_changes_no_object_is_recorded_for_heal(site):
    edited = network("storage", vlans=[{**storage()["vlans"][0], "ipv4": {**POOL, "exclude": ["10.7.0.14"]}}])
    assert not site.succeeds(host_networks=[edited])["changed"]
    site.leaves_alone(host_networks=[edited])
    site.add_node("wk-5")
    site.succeeds(mode="heal")
    assert site.addresses("ens5.7", "wk-5") == ["10.7.0.15/24"]


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_heal_gives_no_node_the_settings_from_before_an_unrecorded_edit(site, layout):
    """Release 1.0.0 made such edits."""
    site.changes(**wanted(1400), layout=layout)
    site.edit(kube.SECRET, kube.name_of(secret(site, 2)), None)
    site.add_node("wk-5")
    site.fails("node-not-healed", mode="heal", naming=["storage", "wk-5"])
    assert site.having("ens5.7") == WORKERS


def test_heal_serves_new_and_drifted_nodes_past_a_sick_one(site):
    site.add_node("wk-5")
    site.edit_node("wk-3", {**nm_vlan("ens5", 7), "state": "absent"})
    make_sick(site, "wk-1")
    result = site.succeeds(mode="heal")
    assert sorted(node for entry in result["plan"] for node in entry["nodes"]) == ["wk-3", "wk-5"]
    assert (site.addresses("ens5.7", "wk-5"), mtus(site)) == (["10.7.0.14/24"], [1500] * 4)
    assert (finding(result, "node-set-aside")["nodes"], states(result)["wk-1"]) == (["wk-1"], "skipped")
    site.leaves_alone(mode="heal")
    assert outcomes(site) == {1: "green"}


def test_heal_goes_on_after_a_node_that_fails_and_then_fails_itself(site):
    site.add_node("wk-5")
    site.add_node("wk-6")
    site.failures["wk-5"] = "InvalidArgument: no"
    site.fails("policy-failed", mode="heal", batch=[1], naming=["wk-5"])
    assert "wk-6" in site.having("ens5.7")


def test_heal_goes_by_what_is_established_and_leaves_a_change_that_is_under_way(site):
    site.succeeds(**wanted(1400), limit="wk-1")
    site.add_node("wk-5")
    site.succeeds(mode="heal")
    assert (mtus(site), site.link("ens5.7", "wk-5")["mtu"]) == ([1400, 1500, 1500, 1500], 1500)


@pytest.mark.parametrize(
    "networks", [[storage(1400)], [storage(state="absent")], [storage(), BACKUP], [storage(node_selector={"a": "b"})]]
)
def test_heal_edits_removes_and_begins_nothing(site, networks):
    result = site.run(mode="heal", host_networks=networks, prune=True)
    assert (site.writes, result["ready"]) == ([], False)
