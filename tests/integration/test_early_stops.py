"""A run that stops early fails, whatever is accepted."""

import json

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Response
from driver import Driver
from playbook import EXAMPLE, run_playbook
from scenario import Scenario, amber, findings

pytestmark = pytest.mark.lab(workers=["wk-1"])
ACCEPT = ["missing-permission"]


def test_a_reader_can_plan_but_its_apply_is_red(lab, reader, tmp_path):
    planned = Scenario(lab, Driver(reader)).succeeds(amber(), accept=ACCEPT, check_mode=True)
    assert planned["plan"]
    assert {each["severity"] for each in findings(planned, "missing-permission")} == {"warning"}

    mark = lab.server.audit.mark()
    run = run_playbook(
        "day2net.cluster.apply",
        *("-e", f"@{EXAMPLE}"),
        workdir=tmp_path,
        variables={"day2net_accept": ACCEPT},
        env={"KUBECONFIG": reader},
        fails=True,
    )
    assert (run.result["failed"], run.result["changed"]) == (True, False)
    assert "missing-permission" in run.result["msg"]
    assert lab.server.audit.writes_since(mark) == []


@pytest.mark.lab(gateway="shared")
def test_prepare_without_the_right_to_patch_can_plan_and_no_more(lab, driver):
    lab.grant_prepare()
    connection = driver.transport()
    denial = json.dumps({"message": 'forbidden: User "operator" cannot patch resource "networks"'}).encode()
    driver.transport = lambda: lambda verb, *rest: Response(403, denial) if verb == "PATCH" else connection(verb, *rest)

    planned = driver.run("prepare", vrf_lite=[amber()], accept=ACCEPT, check_mode=True)
    assert (planned["failed"], planned["changed"], planned["ready"]) == (False, True, False)

    refused = driver.run("prepare", vrf_lite=[amber()], accept=ACCEPT)
    assert (refused["failed"], refused["changed"]) == (True, False)
    assert [each["severity"] for each in findings(refused, "missing-permission")] == ["error"]
