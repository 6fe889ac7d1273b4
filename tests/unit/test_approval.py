"""`approved`, and the files that options name."""

import json

import pytest
import rollouts
import yaml
from ansible.parsing.dataloader import DataLoader
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.plugin_utils._named_files import find_hooks, with_approval_read
from ansible_collections.day2net.cluster.plugins.plugin_utils._variables import plain
from scenario import PEER, amber, uplink
from steering import ZONE, Hooks, mtus, storage, wanted, zoned_site

from golden import product
from lab import kube

HOST = {"inventory_hostname": "east"}


def batches(result):
    return [batch["nodes"] for batch in result["schedule"]["batches"] if batch["nodes"]]


@pytest.fixture
def site():
    site = zoned_site()
    site.changes(**wanted())
    return site


def test_any_part_of_the_plan_may_be_done_at_any_time(site):
    approved = site.plans(**wanted(1400))
    site.succeeds(**wanted(1400), approved=approved, limit="wk-2")
    site.converges(**wanted(1400), approved=approved)
    assert mtus(site) == [1400] * 4


@pytest.mark.parametrize(
    ("options", "naming"),
    [
        (wanted(1300), "differently from the approved plan"),
        ({**wanted(1400), "state": "absent"}, "differently from the approved plan"),
        ({"host_networks": [storage(1400), storage(name="backup", tag=8)]}, "does not name"),
    ],
)
def test_another_write_or_another_content_is_refused(site, options, naming):
    site.refuses("plan-not-approved", **options, approved=site.plans(**wanted(1400)), naming=[naming])


@pytest.mark.parametrize("variables", [wanted(1400), wanted(name="backup", tag=8, shared=True)])
def test_a_node_that_has_joined_since_is_not_approved(site, variables):
    approved = site.plans(**variables)
    site.add_node("wk-5")
    site.refuses("plan-not-approved", **variables, approved=approved, naming=["wk-5"])


def test_a_policy_that_was_changed_since_is_not_approved(site):
    approved = site.plans(**wanted(1400))
    site.changes(**wanted(1300))
    site.refuses("plan-not-approved", **wanted(1400), approved=approved, naming=["has been changed since"])


CAREFUL = {"batch": [2], "pause": 1, "on_failure": "revert"}


@pytest.mark.parametrize(
    ("options", "naming"),
    [
        ({"batch": ["100%"]}, "more nodes at once"),
        ({"batch": [1, 3]}, "more nodes at once"),
        ({"pause": 0}, "day2net_pause"),
        ({"on_failure": "stop"}, "day2net_on_failure"),
        ({"after_batch": None}, "day2net_after_batch"),
        ({"before_batch": "another.yml"}, "day2net_before_batch"),
    ],
    ids=str,
)
def test_a_bolder_run_is_refused(site, options, naming):
    careful = {**wanted(1400), **CAREFUL, **Hooks().options}
    site.refuses("plan-not-approved", **{**careful, **options}, approved=site.plans(**careful), naming=[naming])


def test_approved_probes_cannot_be_dropped(site):
    approved = site.plans(**wanted(1400))
    approved["schedule"]["controls"]["probe"] = True
    site.refuses("plan-not-approved", **wanted(1400), approved=approved, naming=["day2net_probe"])


def test_a_more_careful_run_passes(site):
    approved = site.plans(**wanted(1400), batch=[3])
    result = site.changes(**wanted(1400), **CAREFUL, **Hooks().options, approved=approved)
    assert batches(result) == [["wk-1", "wk-2"], ["wk-3"], ["wk-4"]]


def test_the_approved_zones_hold_without_batch_by(site):
    approved = site.plans(**wanted(1400), batch_by=ZONE)
    assert batches(site.changes(**wanted(1400), approved=approved)) == [["wk-1", "wk-2"], ["wk-3", "wk-4"]]


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
@pytest.mark.parametrize("edit", [wanted(1400), wanted(tag=8), {**wanted(), "state": "absent"}], ids=str)
def test_an_approved_plan_is_finished_after_a_failure(site, layout, edit):
    site.succeeds(**wanted(), layout=layout)
    options = {**edit, "batch": [1, "50%"]}
    approved = site.plans(**options)
    site.failures["wk-3"] = "InvalidArgument: no"
    site.fails("policy-failed", **options, approved=approved)
    del site.failures["wk-3"]
    site.converges(**options, approved=approved)


@pytest.mark.parametrize("is_approved", [True, False])
def test_a_drain_can_be_neither_added_nor_dropped(is_approved):
    site, options = rollouts.drain()
    approved = site.plans(**{**options, "drain": is_approved})
    site.refuses("plan-not-approved", **{**options, "drain": not is_approved}, approved=approved, naming=["drain"])


def test_no_digest_reads_as_a_number(site):
    entries = site.plans(**wanted(1400))["plan"]
    assert all(digest[0].isalpha() for entry in entries for digest in (*entry["digests"], *entry["states"]))


class AwxDumper(yaml.SafeDumper):
    """Writes an artifact for the next job as AWX does: each string quoted, and tagged as unsafe."""

    def represent_text(self, text):
        return self.represent_scalar("!unsafe", text, style="'")


AwxDumper.add_representer(str, AwxDumper.represent_text)


def test_the_result_file_of_a_role_is_an_approval(site, tmp_path):
    product.publish_files(tmp_path, site.plans(**wanted(1400), batch=[1]), {"skipped": True})
    approved = json.loads((tmp_path / "result.json").read_text())
    site.refuses("plan-not-approved", **wanted(1400), approved=approved, batch=["100%"])
    site.converges(**wanted(1400), approved=approved, batch=[1])


@pytest.mark.parametrize("name", ["100", "no", "null"])
def test_an_approval_survives_as_the_artifact_of_a_job(site, tmp_path, name):
    site.add_node(name)
    variables = wanted(name=name, tag=8)
    artifacts = product.publish_files(tmp_path, site.plans(**variables))["ansible_stats"]["data"]
    extra_vars = DataLoader().load(yaml.dump(artifacts, Dumper=AwxDumper))
    assert list(extra_vars) == ["day2net_results"]
    approved = plain(extra_vars["day2net_results"]["localhost"])
    site.refuses("plan-not-approved", **wanted(name=name, tag=9), approved=approved)
    site.converges(**variables, approved=approved)


def test_a_plan_holds_for_its_own_cluster_alone(site):
    site.add_namespace("kube-system")
    approved = site.plans(**wanted(1400))
    site.edit(kube.NAMESPACE, "kube-system", {"metadata": {"uid": "another"}})
    site.refuses("plan-not-approved", **wanted(1400), approved=approved)


def test_a_password_is_bound_and_not_shown(site):
    def tenant(password):
        return {"vrf_lite": [amber(uplink(peers=[{**PEER, "password": password}]))]}

    approved = site.plans(**tenant("first-s3cret"))
    assert "s3cret" not in json.dumps(approved)
    site.plans(**tenant("first-s3cret"), approved=approved)
    site.refuses("plan-not-approved", **tenant("other-s3cret"), approved=approved)


@pytest.mark.parametrize(
    "approved",
    [True, {}, {"plan": [], "failed": True}, {"plan": [], "approval": "{"}, {"plan": [{"kind": "x", "name": "y"}]}],
)
def test_what_is_no_plan_approves_nothing(site, approved):
    site.refuses("invalid-value", **wanted(1400), approved=approved, naming=["approved"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_is_read_from_its_file_or_its_text(tmp_path, encoding):
    (tmp_path / "plan.json").write_text('{"plan": []}\r\n', encoding=encoding)
    for given in (f" {tmp_path}/plan.json\n", ' {"plan": []}', {"plan": []}):
        assert with_approval_read({"approved": given}, HOST) == {"approved": {"plan": []}}


def test_each_cluster_of_a_fleet_finds_its_own_plan(tmp_path):
    (tmp_path / "plan-east.json").write_text("[1]")
    fleet = {**HOST, "ansible_play_hosts_all": ["east", "west"]}
    assert with_approval_read({"approved": f"{tmp_path}/plan.json"}, fleet) == {"approved": [1]}


@pytest.mark.parametrize(("text", "problem"), [(None, "cannot be read"), ("plan: []", "is not JSON")])
def test_a_plan_that_cannot_be_read_is_named(tmp_path, text, problem):
    if text:
        (tmp_path / "plan.json").write_text(text)
    with pytest.raises(RunError, match=f"approved: .*plan.json {problem}"):
        with_approval_read({"approved": f"{tmp_path}/plan.json"}, HOST)


@pytest.mark.parametrize(
    ("text", "problem"),
    [(None, "no file"), ("- [", "not valid YAML"), ("debug:", "not a list"), ("- hosts: all", "not a list of tasks")],
)
def test_a_hook_that_cannot_run_is_refused(tmp_path, text, problem):
    if text:
        (tmp_path / "check.yml").write_text(text)
    with pytest.raises(RunError, match=f"after_batch: .*{problem}"):
        find_hooks({"after_batch": f"{tmp_path}/check.yml"}, DataLoader())


def test_a_hook_is_found_from_the_working_folder_and_then_from_the_playbooks(tmp_path, monkeypatch):
    for name in ("here/one.yml", "play/one.yml", "play/two.yml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("- debug:")
    monkeypatch.chdir(tmp_path / "here")
    loader = DataLoader()
    loader.set_basedir(str(tmp_path / "play"))
    assert find_hooks({"before_batch": "one.yml", "after_batch": "two.yml"}, loader) == {
        "before_batch": str(tmp_path / "here/one.yml"),
        "after_batch": str(tmp_path / "play/two.yml"),
    }
