"""Blank variables, and omit, as Ansible hands them over. No cluster is needed."""

import pytest
from playbook import run_playbook
from scenario import WORKER, amber, uplink


def render(tmp_path, vlan, fails=False, **variables):
    variables |= {"day2net_nodes": {"wk-1": WORKER}, "day2net_output_dir": str(tmp_path / "out")}
    variables["day2net_vrf_lite"] = [amber({**uplink(), "vlan": vlan})]
    return run_playbook("day2net.cluster.render", workdir=tmp_path, variables=variables, fails=fails)


@pytest.mark.parametrize("vlan", ["{{ '' }}", None])
def test_a_blank_vlan_is_refused(tmp_path, vlan):
    assert "uplinks[0].vlan is blank, which is ambiguous" in render(tmp_path, vlan, fails=True).result["msg"]
    assert not (tmp_path / "out").exists()


def test_omit_leaves_a_key_or_a_variable_out(tmp_path):
    render(tmp_path, "{{ '' | default(omit, true) }}", day2net_owner="{{ omit }}")
    rendered = "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert "name: ens5\n" in rendered
    assert "type: vlan" not in rendered
    assert "owner: default" in rendered


@pytest.mark.parametrize(
    ("playbook", "variables", "blank"),
    [
        ("apply", {"day2net_limit": ""}, "limit"),
        ("remove", {"day2net_remove": None, "day2net_vrf_lite": [amber()]}, "remove"),
        ("heal", {"day2net_connection": {"kubeconfig": "{{ lookup('env', 'NOT_SET') }}"}}, "kubeconfig"),
        ("verify", {"day2net_connection": ""}, "day2net_connection"),
        ("prepare", {"day2net_snapshot": ""}, "snapshot"),
    ],
)
def test_a_blank_variable_is_refused_before_a_cluster_is_reached(tmp_path, playbook, variables, blank):
    run = run_playbook(f"day2net.cluster.{playbook}", workdir=tmp_path, variables=variables, fails=True)
    (finding,) = run.result["findings"]
    assert finding["message"].endswith(f"{blank} is blank, which is ambiguous")
