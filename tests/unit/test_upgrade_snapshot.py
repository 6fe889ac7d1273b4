"""Today's code on the snapshots and approvals of each release. See tests/upgrade/README.md."""

import pytest
from scenario import findings

from golden import product
from golden.cluster import Cluster
from upgrade.trees import stored, write_tree

EDIT = stored("killed", 2)["variables"]
APPROVAL = stored("approval", 2)


@pytest.fixture
def version():
    """The format of the snapshot, unless a test gives another."""
    return 2


@pytest.fixture
def run(tmp_path, version):
    write_tree(tmp_path, stored("snapshot", version))

    def on_the_snapshot(module, **options):
        return product.run(module, {**options, "snapshot": str(tmp_path)}, Cluster("bare"), check_mode=True)

    return on_the_snapshot


@pytest.mark.parametrize("owner", [0, 1], ids=["default", "team-b"])
@pytest.mark.parametrize("version", [2, 3])
def test_it_is_green_and_nothing_is_planned(run, version, owner):
    variables = stored("cluster", version)["variables"][owner]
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


@pytest.mark.parametrize("version", [3])
def test_an_approval_with_a_schedule_holds_for_its_edit_and_no_other(run, version):
    edit, approval = stored("killed", version)["variables"], stored("approval", version)
    approved = run("network", **edit, approved=approval)
    assert not approved["failed"], approved["msg"]
    assert run("network", **stored("cluster", version)["first"][0], approved=approval)["failed"]
