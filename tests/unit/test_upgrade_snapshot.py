"""Today's code on a snapshot and an approval of release 1.0.0. See tests/upgrade/README.md."""

import pytest
from scenario import findings

from golden import product
from golden.cluster import Cluster
from upgrade.trees import stored, write_tree

VARIABLES = stored("cluster", 2)["variables"]
EDIT = stored("killed", 2)["variables"]
APPROVAL = stored("approval", 2)


@pytest.fixture
def run(tmp_path):
    write_tree(tmp_path, stored("snapshot", 2))

    def on_the_snapshot(module, **options):
        return product.run(module, {**options, "snapshot": str(tmp_path)}, Cluster("bare"), check_mode=True)

    return on_the_snapshot


@pytest.mark.parametrize("variables", VARIABLES, ids=["per_node", "per_network"])
def test_it_is_green_and_nothing_is_planned(run, variables):
    verified, planned = run("network_info", **variables), run("network", **variables)
    assert verified["ready"], verified["msg"]
    assert (planned["failed"], planned["changed"], planned["plan"]) == (False, False, []), planned["msg"]


def test_its_export_is_a_description_with_nothing_to_write(run):
    variables = run("export")["variables"]
    assert variables["layout"] == "per_node"
    assert {each["name"] for each in variables["vrf_lite"]} == {"amber", "teal"}
    planned = run("network", **variables)
    assert (planned["failed"], planned["plan"]) == (False, []), planned["msg"]


def test_its_approval_has_no_schedule_and_must_be_given_again(run):
    (refusal,) = findings(run("network", **EDIT, approved=APPROVAL), "invalid-value")
    assert refusal["fix"] == "Plan again with this release."
    planned = run("network", **EDIT)
    assert {entry["name"] for entry in planned["plan"]} == {entry["name"] for entry in APPROVAL["plan"]}
    assert not run("network", **EDIT, approved=planned)["failed"]
