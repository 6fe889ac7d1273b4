"""A run with hooks is shipped, and outlives the files that Ansible shipped."""

import pytest
from hosts import NFS, network, vlan
from playbook import run_playbook


@pytest.mark.slow
def test_a_run_draws_its_report_after_its_files_are_deleted(lab, tmp_path):
    hook, report = tmp_path / "hook.yml", tmp_path / "report.html"
    hook.write_text("- ansible.builtin.debug: {msg: in the hook}\n")
    variables = {
        "day2net_host_networks": [network(vlans=[vlan(parent="ens5", ipv4=NFS)])],
        "day2net_batch": ["100%"],
        "day2net_before_batch": str(hook),
        "day2net_report_file": str(report),
    }
    env = {"KUBECONFIG": lab.kubeconfig}
    run = run_playbook("day2net.cluster.apply", workdir=tmp_path, variables=variables, env=env)
    assert "in the hook" in run.output
    assert run.result["ready"]
    assert "storage.200" in report.read_text()
