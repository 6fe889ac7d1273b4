"""day2net_remove and day2net_forget take away what they name, and nothing else."""

import pytest
from hosts import policy
from scenario import finding, findings
from steering import WORKERS, storage, zoned_site
from tables import Site

from lab import kube

BACKUP = storage(name="backup", tag=8)
BOTH = {"host_networks": [storage(), BACKUP]}
BY_THE_ROLE = {"state": "absent", "from_variables": True}


@pytest.fixture(params=["per_network", "per_node"])
def site(request):
    site = zoned_site()
    site.changes(**BOTH, layout=request.param)
    return site


def policies_of(site, node):
    return [name for _, name in site.objects[kube.NNCP] if f"-{node}-" in name]


def test_variables_that_name_several_networks_are_refused_and_listed(site):
    site.refuses("removal-not-named", **BOTH, **BY_THE_ROLE, naming=["storage, backup"])


@pytest.mark.parametrize("variables", [{}, BOTH, {"host_networks": [storage()]}])
@pytest.mark.parametrize("name", ["backup", " Backup ", ["host-network/backup"], "[backup]"])
def test_only_the_named_network_goes_with_or_without_its_variables(site, variables, name):
    site.converges(**variables, **BY_THE_ROLE, remove=name)
    assert (site.having("ens5.7"), site.having("ens5.8")) == (WORKERS, [])


def test_one_network_in_the_variables_needs_no_name(site):
    site.converges(host_networks=[BACKUP], **BY_THE_ROLE)
    assert (site.having("ens5.7"), site.having("ens5.8")) == (WORKERS, [])


def test_all_means_those_of_the_variables(site):
    site.changes(host_networks=[storage(name="other", tag=9)], partial=True)
    site.converges(**BOTH, **BY_THE_ROLE, remove="all")
    assert [site.having(f"ens5.{tag}") for tag in (7, 8, 9)] == [[], [], WORKERS]


def test_a_removal_by_name_is_recorded_and_can_be_rolled_back(site):
    site.changes(**BY_THE_ROLE, remove="backup")
    site.leaves_alone(mode="heal")
    site.converges(mode="rollback")
    assert site.having("ens5.8") == WORKERS


def test_a_misspelt_name_removes_nothing_and_says_so(site):
    result = site.leaves_alone(**BOTH, **BY_THE_ROLE, remove="bakup")
    assert "Did you mean backup?" in finding(result, "nothing-to-remove")["message"]


def test_another_owners_network_is_refused(site):
    site.refuses("not-owned", **BY_THE_ROLE, remove="backup", owner="another", naming=["owner default"])


def test_a_name_of_two_kinds_is_a_question(site):
    site.changes(nncps=[policy("backup", {"name": "dummy0", "type": "dummy"})])
    result = site.refuses("invalid-value", **BY_THE_ROLE, remove="backup")
    assert "host-network/backup or nncp/backup" in result["msg"]
    site.converges(**BY_THE_ROLE, remove="nncp/backup")
    assert (site.having("dummy0"), site.having("ens5.8")) == ([], WORKERS)


@pytest.mark.parametrize(
    "options", [{"remove": "backup"}, {"remove": [], "state": "absent"}, {"remove": "all, backup", "state": "absent"}]
)
def test_a_name_that_would_be_ignored_is_refused(site, options):
    site.refuses("invalid-value", **BOTH, **options, naming=["remove"])


def test_every_kind_is_found_by_its_name_alone():
    site = Site.applied()
    networks = site.run(module="network_info")["networks"]
    assert len({network["kind"] for network in networks}) > 5
    for network in networks:
        result = site.run(check_mode=True, **BY_THE_ROLE, remove=f"{network['kind']}/{network['name']}")
        assert [(each["name"], each["state"]) for each in result["networks"]] == [(network["name"], "absent")]
        assert not findings(result, "nothing-to-remove")


@pytest.mark.parametrize("variables", [{}, BOTH, {"host_networks": [BACKUP]}])
@pytest.mark.parametrize(("forget", "kept"), [("wk-2", ["wk-3"]), ("all", [])])
def test_forget_frees_a_deleted_node_in_every_network_and_removes_none(site, variables, forget, kept):
    for node in ("wk-2", "wk-3"):
        site.edit(kube.NODE, node, None)
        del site.machines[node]
    site.converges(**variables, forget=forget)
    assert [node for node in WORKERS if policies_of(site, node)] == sorted(["wk-1", "wk-4", *kept])
    assert site.having("ens5.7") == site.having("ens5.8") == ["wk-1", "wk-4"]
    site.add_node("wk-5")
    site.changes(**BOTH)
    assert site.addresses("ens5.7", "wk-5") == ["10.7.0.11/24"]


def test_a_node_that_is_still_there_is_not_forgotten(site):
    site.refuses("invalid-value", **BOTH, forget="wk-2", naming=["wk-2 is a node of the cluster"])
