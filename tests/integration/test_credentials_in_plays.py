"""What only Ansible can show: that its own masking reaches neither the verdict nor the findings."""

import json

from driver import Driver
from playbook import EXAMPLE, run_playbook
from scenario import one_worker

pytestmark = one_worker


def test_an_inline_kubeconfig_hides_no_failure_in_process_or_shipped(lab, tmp_path):
    token = lab.server.token_for("nobody")
    cluster = {"server": lab.server.url, "certificate-authority": str(lab.server.ca_file)}
    kubeconfig = {
        "current-context": "permission",
        "contexts": [{"name": "permission", "context": {"cluster": "findings", "user": "error"}}],
        "clusters": [{"name": "findings", "cluster": cluster}],
        "users": [{"name": "error", "user": {"token": token + "\n"}}],
    }
    look = {"day2net.cluster.network": {"from_variables": True}, "ignore_errors": True}
    over_the_api = {"ansible_connection": "day2net.cluster.node", "day2net_node_name": "wk-1"}
    bond = {"from_variables": True, "stage": "drain", "primary_bond": {"mode": "active-backup", "ports": ["ens5"]}}
    tasks = [
        {**look, "register": "in_process"},
        # A task with an environment runs its module in a process of its own.
        {**look, "register": "shipped", "environment": {"SHIPPED": "yes"}},
        {"ansible.builtin.assert": {"that": "in_process.findings == shipped.findings"}},
        {"ansible.builtin.raw": "true", "vars": over_the_api, "register": "node", "ignore_unreachable": True},
        {"ansible.builtin.assert": {"that": "'[missing-permission]' in node.msg"}},
        {"day2net.cluster.primary_bond": bond, "register": "bond", "ignore_errors": True},
        {"ansible.builtin.assert": {"that": "bond.findings[0].code == 'missing-permission'"}},
        {"ansible.builtin.import_role": {"name": "day2net.cluster.apply"}, "environment": {"SHIPPED": "yes"}},
    ]
    play = tmp_path / "play.yml"
    play.write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
    variables = {"day2net_connection": {"kubeconfig": kubeconfig}}

    run = run_playbook(play, "-vvv", "-e", f"@{EXAMPLE}", workdir=tmp_path, variables=variables, fails=True)

    assert run.result["failed"]
    assert {(each["code"], each["severity"]) for each in run.result["findings"]} == {("missing-permission", "error")}
    assert "[missing-permission]" in run.output
    for unwanted in (token, "********-", "REDACTED", "NO_LOG", "remove_values"):
        assert unwanted not in run.output.replace("*" * 9, "")


def test_a_registration_is_written_once(lab):
    definition = {"apiVersion": "v1", "kind": "ConfigMap", "data": {"name": "cudn_evpn"}}
    definition["metadata"] = {"name": "manager", "namespace": "default"}
    admin = Driver(lab.admin_kubeconfig)
    results = [admin.run("manager_registration", check, definition=definition) for check in (True, False, False)]
    assert [(each["failed"], each["changed"]) for each in results] == [(False, True), (False, True), (False, False)]
