"""What only the real ansible-playbook shows. A run costs seconds, so each test follows one story through."""

import json
import os
import re
import subprocess

import pytest
import yaml
from playbook import EXAMPLE, run_playbook
from scenario import one_worker

from lab import kube

APPLY, REMOVE, VERIFY = "day2net.cluster.apply", "day2net.cluster.remove", "day2net.cluster.verify"
WORKERS = ("wk-1", "wk-2", "wk-3")


@pytest.fixture
def play(lab, tmp_path):
    """Run a playbook on the shipped example, as the user who has only the shipped roles."""

    def run(playbook, *arguments, env=None, **options):
        env = {"KUBECONFIG": lab.kubeconfig} if env is None else env
        return run_playbook(playbook, "-e", f"@{EXAMPLE}", *arguments, workdir=tmp_path, env=env, **options)

    return run


def errors(run):
    return [finding for finding in run.result["findings"] if finding["severity"] == "error"]


def nodes_with_the_vlan(lab):
    return tuple(node for node in ("cp-1", *WORKERS) if "ens5.110" in lab.interfaces(node))


@pytest.mark.golden
def test_check_apply_rerun_remove(lab, play):
    audit = lab.server.audit

    mark = audit.mark()
    check = play(APPLY, "--check", "--diff")
    assert audit.since(mark)
    assert audit.writes_since(mark) == []
    assert check.recap()["changed"] == 1
    assert (check.result["changed"], check.result["ready"]) == (True, False)
    assert re.search(r"^\+.*ens5\.110", check.output, re.MULTILINE), check.output
    check.assert_golden("plan")

    lab.delay_vrf("wk-3", 3)
    first = play(APPLY)
    assert audit.writes_since(mark)
    assert (first.result["changed"], first.result["ready"]) == (True, True)
    assert nodes_with_the_vlan(lab) == WORKERS
    assert lab.attempts(failed=True) == {}
    assert re.findall(r"^\[localhost\] .*batch \d of 3: (.*)$", first.output, re.MULTILINE) == list(WORKERS)
    first.assert_golden("success")
    play(VERIFY).assert_golden("verify")

    mark = audit.mark()
    rerun = play(APPLY, "--diff")
    assert audit.writes_since(mark) == []
    assert rerun.recap()["changed"] == 0
    assert (rerun.result["changed"], rerun.result["ready"]) == (False, True)
    assert "+++" not in rerun.output
    rerun.assert_golden("rerun")

    removal = play(REMOVE)
    assert removal.result["changed"]
    removal.assert_golden("removal")
    assert nodes_with_the_vlan(lab) == ()
    for kind in (kube.RA, kube.FRR_CONFIG, kube.NNCP, kube.CUDN):
        assert lab.client.items(kind) == []


@pytest.mark.golden
def test_a_failure_names_the_node_and_its_error(lab, play):
    lab.fail("wk-1", "the switch port is shut down")
    run = play(APPLY, variables={"day2net_retries": 0}, fails=True)

    assert re.search(r"wk-1.*the switch port is shut down", run.output, re.DOTALL), run.output
    assert '"severity"' not in run.output, "the failure is printed as raw JSON"
    assert (run.result["changed"], run.result["ready"]) == (True, False)
    assert [finding["nodes"] for finding in errors(run)] == [["wk-1"]]
    assert nodes_with_the_vlan(lab) == ()
    run.assert_golden("failure")
    play(VERIFY, fails=True).assert_golden("verify-after-failure")


@pytest.mark.golden
def test_a_refusal_shows_its_cause_once_in_25_lines(lab, play):
    (tenant,) = yaml.safe_load(EXAMPLE.read_text())["day2net_vrf_lite"]
    tenant["uplinks"][0]["interface"] = "ens9"
    # Without the checkout's settings, Ansible warns that there is no inventory, as it does for a new user.
    env = {"KUBECONFIG": lab.kubeconfig, "ANSIBLE_CONFIG": None}
    run = play(APPLY, variables={"day2net_vrf_lite": [tenant]}, env=env, fails=True)

    (error,) = errors(run)
    assert run.output.count(error["message"].rstrip(".")) == 1
    assert len(run.output.splitlines()) <= 25, run.output
    assert run.returncode == 2
    run.assert_golden("refusal")


@one_worker
def test_an_unknown_variable_suggests_the_nearest(lab, play):
    mark = lab.server.audit.mark()
    run = play(APPLY, variables={"day2net_patiense": 5}, fails=True)

    assert re.search(r"day2net_patiense.*day2net_patience", run.output, re.DOTALL), run.output
    assert not run.result["changed"]
    assert len(errors(run)) == 1
    assert lab.server.audit.writes_since(mark) == []


@one_worker
def test_bad_input_is_reported_all_at_once_and_in_the_result_file(lab, play):
    tenant = {"name": "a-name-too-long-for-a-vrf", "namespaces": ["apps"], "subnets": ["10.10.0.0/33"], "asn": 64512}
    tenant["uplinks"] = [{"interface": "ens5", "ipv4": {"dhcp": True}, "peers": [{"address": "192.0.2.1", "asn": 1}]}]
    mark = lab.server.audit.mark()
    run = play(APPLY, variables={"day2net_vrf_lite": [tenant]}, fails=True)

    for text in (run.output, json.dumps(errors(run))):
        assert "a-name-too-long-for-a-vrf" in text
        assert "10.10.0.0/33" in text
    assert not run.result["changed"]
    assert len(run.output.splitlines()) <= 25, run.output
    assert lab.server.audit.writes_since(mark) == []


@one_worker
def test_a_value_of_the_wrong_type_still_gives_a_result_file(play):
    run = play(APPLY, variables={"day2net_patience": "long"}, fails=True)
    assert "patience" in json.dumps(errors(run))


@one_worker
def test_the_result_is_a_fact_and_a_statistic_and_is_ignored_on_input(lab, play, tmp_path):
    show = {"ansible.builtin.debug": {"msg": "the fact says ready={{ day2net_result.ready }}"}}
    wrapper = tmp_path / "wrapper.yml"
    # The second import finds the first one's fact among its variables.
    plays = [{"import_playbook": APPLY}, {"import_playbook": APPLY}]
    wrapper.write_text(json.dumps([*plays, {"hosts": "localhost", "gather_facts": False, "tasks": [show]}]))

    run = play(wrapper, env={"KUBECONFIG": lab.kubeconfig, "ANSIBLE_SHOW_CUSTOM_STATS": "true"})

    assert "the fact says ready=True" in run.output
    statistics = json.loads(re.search(r"RUN: (\{.*\})", run.output)[1])
    assert list(statistics) == ["day2net_results"]
    assert statistics["day2net_results"]["localhost"].items() >= run.result.items()
    assert (run.result["changed"], run.result["ready"]) == (False, True)


@one_worker
@pytest.mark.slow
def test_under_a_tag_each_change_runs_its_hook_and_is_confirmed(play, tmp_path):
    """They are behind an include, and tags reach included tasks by rules of their own."""
    tag = {"tags": ["network"]}
    show = {"ansible.builtin.debug": {"msg": "the fact says changed={{ day2net_result.changed }}"}, **tag}
    local = {"hosts": "localhost", "gather_facts": False, "post_tasks": [show]}
    hook = tmp_path / "hook.yml"
    hook.write_text(json.dumps([{"ansible.builtin.debug": {"msg": "the hook ran"}}]))
    imported = {"ansible.builtin.import_role": {"name": APPLY}, "vars": {"day2net_after_batch": str(hook)}, **tag}
    plays = [
        {**local, "tasks": [imported]},
        {**local, "roles": [{"role": REMOVE, **tag}]},
        {"import_playbook": APPLY, **tag},
        local,
        {**local, "tasks": [{"ansible.builtin.include_role": {"name": APPLY, "apply": tag}, **tag}]},
    ]
    wrapper = tmp_path / "wrapper.yml"
    wrapper.write_text(json.dumps(plays))

    run = play(wrapper, "--tags", "network")

    assert run.output.count("the hook ran") == 1
    assert re.findall(r"the fact says changed=(\w+)", run.output) == ["True", "True", "True", "False"]
    assert re.findall(r"Confirm the change.*\n(\w+):", run.output) == ["ok"] * 3
    assert run.output.count("Success:") == 4


@pytest.mark.slow
@pytest.mark.parametrize("task", ["Verdict, unless more follows", "Finish the change, if there is one"])
def test_a_run_that_starts_after_the_work_fails(tmp_path, task):
    run = run_playbook(APPLY, "--start-at-task", task, workdir=tmp_path, fails=True)
    assert (run.result["ready"], run.result["msg"]) == (False, "Nothing ran")


@one_worker
def test_a_result_handed_on_by_a_workflow_is_ignored_and_hides_no_fact(play, tmp_path):
    show = {"ansible.builtin.debug": {"msg": "the fact says ready={{ day2net_result.ready }}"}}
    wrapper = tmp_path / "wrapper.yml"
    plays = [{"import_playbook": APPLY}, {"hosts": "localhost", "gather_facts": False, "tasks": [show]}]
    wrapper.write_text(json.dumps(plays))
    # An automation controller passes one job's statistics to the next as extra variables, which outrank facts.
    stale = {"changed": False, "ready": True, "findings": []}
    run = play(wrapper, "--check", variables={"day2net_results": {"localhost": stale}})
    assert "the fact says ready=False" in run.output
    assert (run.result["changed"], run.result["ready"]) == (True, False)


@one_worker
@pytest.mark.parametrize("user", ["operator", "nobody"])
def test_the_token_is_never_shown(lab, play, user):
    token = lab.server.token_for(user)
    connection = {"host": lab.server.url, "api_key": token, "ca_cert": str(lab.server.ca_file)}
    mark = lab.server.audit.mark()
    run = play(APPLY, "-vvv", "--diff", variables={"day2net_connection": connection}, env={}, fails=user == "nobody")

    assert lab.server.audit.since(mark, user)
    assert token not in run.output
    assert token not in json.dumps(run.result)


@one_worker
def test_two_hosts_on_one_cluster_are_refused(lab, play, tmp_path):
    # By different names and credentials, so that comparing the variables would not tell.
    by_name = {
        "host": lab.server.url.replace("127.0.0.1", "localhost"),
        "api_key": lab.server.token_for("operator"),
        "ca_cert": str(lab.server.ca_file),
    }
    hosts = {
        "east": {"day2net_connection": {"kubeconfig": str(lab.kubeconfig)}},
        "west": {"day2net_connection": by_name},
    }
    inventory = tmp_path / "fleet.json"
    inventory.write_text(json.dumps({"fleet": {"hosts": hosts}}))
    mark = lab.server.audit.mark()

    run = play(APPLY, "-i", inventory, variables={"day2net_clusters": "fleet"}, env={}, fails=True)

    assert re.search(r"east.*west.*cluster|cluster.*east.*west", run.output), run.output
    assert lab.server.audit.writes_since(mark) == []


@one_worker
@pytest.mark.parametrize("own_process", [False, True])
def test_text_from_the_cluster_is_never_evaluated(lab, play, tmp_path, own_process):
    trap = "{{ 6 * 7007 }} {% if true %}"
    lab.fail("wk-1", f"no carrier {trap}")
    rescue = [{"ansible.builtin.debug": {"msg": "rescued: {{ day2net_result.findings[0].message }}"}}]
    task = {"block": [{"ansible.builtin.import_role": {"name": APPLY}}], "rescue": rescue}
    # A task with an environment runs its module in a process of its own.
    environment = {"KUBECONFIG": str(lab.kubeconfig)} if own_process else {}
    wrapper = tmp_path / "wrapper.yml"
    wrapper.write_text(
        json.dumps([{"hosts": "localhost", "gather_facts": False, "environment": environment, "tasks": [task]}])
    )

    env = {"ANSIBLE_SHOW_CUSTOM_STATS": "true", **({} if own_process else {"KUBECONFIG": lab.kubeconfig})}
    variables = {"day2net_retries": 1, "day2net_patience": 30, "day2net_report_file": str(tmp_path / "report.html")}
    run = play(wrapper, env=env, variables=variables)

    assert re.search(f"rescued: .*{re.escape(trap)}", run.output), run.output
    for text in (run.output.partition("RUN: ")[2], json.dumps(run.result), (tmp_path / "report.html").read_text()):
        assert trap in text
    assert "42042" not in run.output


@one_worker
def test_a_loop_does_not_carry_one_items_credentials_to_the_next(lab, tmp_path):
    token = {"host": lab.server.url, "api_key": lab.server.token_for("operator")}
    look = {
        "day2net.cluster.cluster_info": "{{ item }}",
        # The second does not say whom to trust, so it could only succeed with the authority of the first.
        "loop": [{"kubeconfig": str(lab.kubeconfig)}, token],
        "register": "seen",
        "ignore_errors": True,
    }
    show = {"ansible.builtin.debug": {"msg": "failed: {{ seen.results | map(attribute='failed') | list }}"}}
    (tmp_path / "play.yml").write_text(
        json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": [look, show]}])
    )
    assert "failed: [False, True]" in run_playbook(tmp_path / "play.yml", workdir=tmp_path).output


@one_worker
def test_a_task_changes_no_more_once_its_playbook_is_killed(lab, tmp_path):
    lab.hold_vrf("wk-1")
    command = ["ansible-playbook", APPLY, "-e", f"@{EXAMPLE}"]
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env={**os.environ, "KUBECONFIG": str(lab.kubeconfig)}, **quiet) as playbook:
        kube.until(lambda: lab.client.items(kube.CUDN), "the first writes")
        playbook.kill()

    kube.until(lambda: not lab.client.get(kube.LEASE, "day2net", "day2net")["spec"].get("holderIdentity"), "the Lease")
    lab.release_vrf("wk-1")
    lab.settle()
    assert lab.client.items(kube.NNCP) == []
