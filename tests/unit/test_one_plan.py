"""Single objects beside the other variables, and slips in what a run is given."""

import pytest
from ansible_collections.day2net.cluster.plugins.plugin_utils._variables import check_unread_files
from hosts import nm_vlan, policy, storage
from scenario import amber, findings
from tables import Site

from golden import product
from golden import situations as s
from golden import variables as v
from golden.files import texts_in
from lab import kube

ON_BOND = policy("extra", nm_vlan("bond1", 300))


def test_a_policy_rides_on_a_host_network_and_is_removed_but_never_pruned():
    site = Site()
    site.converges(host_networks=[storage()], nncps=[ON_BOND])
    site.leaves_alone(module="nncp", nncps=[ON_BOND])
    site.leaves_alone(host_networks=[storage()], nncps=[], prune=True)
    site.converges(host_networks=[{"name": "storage"}], nncps=[{"name": "extra"}], state="absent")
    assert site.having("bond1.300") == []


def test_a_policy_in_a_tenants_vrf_comes_after_the_tenant():
    given = {"vrf_lite": [amber()], "nncps": [policy("late", nm_vlan("ens6", 300, controller="amber"))]}
    names = [each["metadata"]["name"] for each in product.manifests(given, v.NODES)]
    planned = [entry["name"] for entry in Site().allows(**given)["plan"]]
    assert "late" in names
    assert planned.index("amber") < planned.index("late")


SLATE = s.cudn("slate", {"topology": "Layer2", "layer2": {"role": "Secondary", "subnets": ["10.77.0.0/24"]}})
REFLECTOR = v.frr_configuration("reflector", address="10.200.0.1", asn=64513)


def test_a_cudn_and_a_peering_come_after_the_links_in_one_plan():
    site = Site(s.namespace("amber-apps", {}))
    result = site.allows(host_networks=[storage()], cudns=[SLATE], frr_configurations=[REFLECTOR])
    assert [entry["kind"] for entry in result["plan"]] == [kube.NNCP.kind, kube.CUDN.kind, kube.FRR_CONFIG.kind]
    assert [entry["name"] for entry in result["plan"][1:]] == ["slate", f"{s.FRR}/reflector"]
    assert result["findings"] == []


def test_a_cudn_is_checked_against_the_tenants_of_its_run():
    second = s.cudn("slate", {"topology": "Layer2", "layer2": {"role": "Primary", "subnets": ["10.77.0.0/24"]}})
    site = Site(s.namespace("amber-apps"))
    site.allows(cudns=[second])
    site.refuses("namespace-has-network", vrf_lite=[amber()], cudns=[second], naming=["amber-apps"])


@pytest.mark.parametrize(("names", "asked"), [(["storgae"], True), (["quux"], False), (["storgae", "storage"], False)])
def test_removing_what_is_not_there_is_green_and_names_a_like_network(names, asked):
    site = Site()
    site.changes(host_networks=[storage()])
    result = site.succeeds(host_networks=[{"name": name} for name in names], state="absent")
    assert ["storage?" in found["message"] for found in findings(result, "nothing-to-remove")] == (
        [True] if asked else []
    )


@pytest.mark.parametrize(("words", "fixes"), [("net.yml", ["Write -e @net.yml"]), ("stray words", []), (None, [])])
def test_a_file_without_its_at_sign(words, fixes):
    assert [found.fix for found in check_unread_files({"_raw_params": words})] == fixes


@pytest.mark.parametrize("forgotten", ["host_networks", "vrf_lite", "evpn", "pod_vrfs", "nncps"])
def test_a_render_with_a_variable_forgotten_changes_nothing(tmp_path, forgotten):
    given = {**v.APPLIED["network"], "host_networks": [v.STORAGE], "pod_vrfs": [v.SIGNALLING], "nncps": [ON_BOND]}
    product.render_folder(tmp_path, {**given, "nodes": v.NODES})
    before = texts_in(tmp_path)
    del given[forgotten]
    result = product.render_folder(tmp_path, {**given, "nodes": v.NODES, "prune": True})
    assert findings(result, "manifests-kept"), result["msg"]
    assert texts_in(tmp_path) == before


def test_what_cannot_be_rendered_comes_in_order(tmp_path):
    tests = [f"name == 'ens{number}'" for number in range(6)]
    bonds = [{"name": f"bond{place}", "mode": "lacp", "match": test} for place, test in enumerate(tests)]
    result = product.render_folder(tmp_path, {"host_networks": [{"name": "a", "bonds": bonds}], "nodes": v.NODES})
    messages = [found["message"] for found in findings(result, "cannot-be-rendered")]
    assert len(messages) == len(tests), result["msg"]
    assert messages == sorted(messages)
