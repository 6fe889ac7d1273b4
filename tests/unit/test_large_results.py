"""A role's tasks hand their large results on as one text, and nothing is lost on the way."""

import json
from types import SimpleNamespace

import pytest
from ansible.plugins.action import ActionBase
from ansible_collections.day2net.cluster.plugins.lookup.role_result import LookupModule
from ansible_collections.day2net.cluster.plugins.plugin_utils._outcome import combine, job_stats, registered_results
from ansible_collections.day2net.cluster.plugins.plugin_utils._role_action import RoleAction
from tables import Site

from golden.variables import WORKER

BRIDGE = {"name": "br-vm", "type": "ovs", "ports": ["ens6"]}
MAPPING = {"localnet": "dc", "bridge": "br-vm"}
VARIABLES = {
    "host_networks": [{"name": "vms", "node_selector": WORKER, "bridges": [BRIDGE], "bridge_mappings": [MAPPING]}],
    "secondary_networks": [
        {"name": "prod", "namespaces": ["vms"], "localnet": "dc", "vlan": 200, "form": "attachment"}
    ],
}
IN_A_ROLE = {"__day2net_earlier": []}


@pytest.fixture(scope="module")
def result():
    site = Site(workers=["wk-1", "wk-2"])
    return json.loads(json.dumps(site.changes(**VARIABLES)))


def registered(result, task_vars, monkeypatch):
    monkeypatch.setattr(ActionBase, "run", lambda *_arguments: {})
    action = RoleAction.__new__(RoleAction)
    action.perform, action._display = lambda _task_vars: result, SimpleNamespace(warning=print)
    return action.run(task_vars=task_vars)


def test_a_roles_task_hands_its_large_parts_on_as_one_text(result, monkeypatch):
    carried = registered(result, IN_A_ROLE, monkeypatch)
    assert carried["ready"]
    assert not carried.keys() & {"networks", "plan", "schedule"}
    assert combine(registered_results({"change": carried}, ["change"])) == combine([result])


def test_a_users_own_task_returns_all_as_data(result, monkeypatch):
    assert registered(result, {}, monkeypatch) == result


def as_fact(result):
    return LookupModule().run(["change"], {"change": result})[0]


def as_artifact(result):
    return job_stats(as_fact(result), {"inventory_hostname": "prod"})["data"]["day2net_results"]["prod"]


@pytest.mark.parametrize("published", [as_fact, as_artifact])
def test_what_is_published_lists_every_node_of_every_network(result, published, monkeypatch):
    networks = published(registered(result, IN_A_ROLE, monkeypatch))["networks"]
    assert networks == result["networks"]
    assert [list(network["nodes"]) for network in networks] == [["wk-1", "wk-2"]] * 2
