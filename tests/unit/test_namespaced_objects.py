"""day2net_nads and day2net_udns."""

import json

import pytest
from hosts import nm_vlan, policy
from scenario import finding
from tables import Site
from whole_objects import blue, layer2, layer3, nad, udn

from lab import kube

PRIMARY_LABEL = "k8s.ovn.org/primary-user-defined-network"
RANGE = {"type": "whereabouts", "range": "10.30.0.0/24"}
HOST_LOCAL = {"type": "host-local", "subnet": "10.30.0.0/25"}
OVERLAY = {"type": "ovn-k8s-cni-overlay", "topology": "layer2", "netAttachDefName": "apps/fast"}


@pytest.fixture
def site():
    site = Site()
    site.add_namespace("apps", primary=False)
    return site


def stored_text(site):
    return site.objects[kube.NAD]["apps", "fast"]["spec"]["config"]


def with_config(config):
    return {"name": "fast", "namespace": "apps", "spec": {"config": config}}


def test_every_spelling_of_a_configuration_is_one_definition(site):
    config = nad()["spec"]["config"]
    site.converges(nads=[nad()])
    assert json.loads(stored_text(site)) == config
    manifest = {
        "apiVersion": "k8s.cni.cncf.io/v1",
        "kind": "NetworkAttachmentDefinition",
        "metadata": {"name": "fast", "namespace": "apps"},
        "spec": {"config": json.dumps(dict(reversed(config.items())), indent=4)},
    }
    site.leaves_alone(nads=[manifest])
    site.changes(nads=[nad(mode="bridge")])
    assert json.loads(stored_text(site))["mode"] == "bridge"


def test_an_adoption_keeps_the_stored_text(site):
    text = json.dumps(nad()["spec"]["config"], indent=2) + "\n"
    site.add(kube.NAD, "fast", "apps", spec={"config": text})
    site.refuses("not-owned", nads=[nad()])
    site.converges(nads=[nad()], adopt=True)
    assert stored_text(site) == text


def test_true_is_not_one(site):
    site.changes(nads=[nad(linkInContainer=1)])
    site.allows(nads=[nad(linkInContainer=True)])


@pytest.mark.parametrize("spec", [{}, {"spec": {}}, {"spec": {"config": ""}}])
def test_a_definition_needs_no_configuration(site, spec):
    site.converges(nads=[{"name": "fast", "namespace": "apps", **spec}])
    assert not site.objects[kube.NAD]["apps", "fast"].get("spec")


def test_broken_json_is_never_written_but_can_be_adopted(site):
    broken = '{"type": "macvlan",\n "password": "hunter2-secret" }}'
    refusal = site.refuses("invalid-value", nads=[with_config(broken)], naming=["nads[0].spec.config", "line 2"])
    assert "hunter2" not in refusal["msg"]
    site.add(kube.NAD, "fast", "apps", spec={"config": broken})
    site.converges(nads=[with_config(broken)], adopt=True)


def test_a_secret_in_the_text_is_not_shown(site):
    def entry(password):
        return with_config(json.dumps({"cniVersion": "0.3.1", "type": "vendor", "password": password}))

    site.changes(nads=[entry("first-secret")])
    shown = [site.changes(nads=[entry("second-secret")]), site.run("history_info", revision=2)]
    assert "-secret" not in json.dumps(shown)


def test_one_name_in_two_namespaces_is_two_networks(site):
    both = [nad(), nad("vms")]
    result = site.changes(nads=both)
    assert [(entry["kind"], entry["name"]) for entry in result["networks"]] == [
        ("nad", "apps.fast"),
        ("nad", "vms.fast"),
    ]
    site.refuses("duplicate-name", nads=[nad(), nad()])
    site.changes(state="absent", remove=["vms/fast"])
    assert list(site.objects[kube.NAD]) == [("apps", "fast")]
    site.changes(mode="rollback")
    assert sorted(site.objects[kube.NAD]) == [("apps", "fast"), ("vms", "fast")]


def test_two_variables_cannot_define_one_attachment(site):
    pod_vrf = {"name": "fast", "namespace": "apps", "vrf": "red", "cni": {"type": "macvlan", "master": "ens5"}}
    site.refuses("duplicate-name", nads=[nad()], pod_vrfs=[pod_vrf], naming=["apps/fast", "pod-vrf"])


def test_verify_misses_a_deleted_definition_and_heal_restores_it(site):
    site.changes(nads=[nad()])
    del site.objects[kube.NAD]["apps", "fast"]
    assert "apps/fast is missing" in finding(site.run("network_info"), "object-differs")["message"]
    site.changes(mode="heal")
    assert site.run("network_info")["ready"]


def test_a_definition_comes_after_the_policy_of_its_link_and_goes_before_it(site):
    def kinds(result):
        return [entry["kind"] for entry in result["plan"]]

    wanted = {"nads": [nad(master="ens5.300")], "nncps": [policy("backup", nm_vlan("ens5", 300))]}
    assert kinds(site.changes(**wanted)) == [kube.NNCP.kind, kube.NAD.kind]
    assert kinds(site.changes(**wanted, state="absent", remove=["all"])) == [kube.NAD.kind, kube.NNCP.kind]


def test_the_module_takes_the_namespace_in_the_name(site):
    site.refuses("invalid-value", module="nad", name="fast", namespace="apps", naming=["no namespace"])
    site.changes(module="nad", name="apps/fast", spec=nad()["spec"])
    assert stored_text(site)


def test_a_definition_in_use_is_not_removed(site):
    site.changes(nads=[nad(), nad("vms")])
    site.add_vm("vms", "ledger", "fast")
    site.refuses("network-still-in-use", state="absent", remove=["vms.fast"], naming=["ledger"])
    site.changes(state="absent", remove=["apps.fast"])


def test_an_overlay_is_not_edited_under_its_pods(site):
    site.changes(nads=[with_config({**OVERLAY, "subnets": "10.50.0.0/24"})])
    edited = [with_config({**OVERLAY, "subnets": "10.51.0.0/24"})]
    site.allows(nads=edited)
    site.add_pod("apps", "db-0", networks="fast")
    site.refuses("network-still-in-use", nads=edited, naming=["fast", "db-0"])
    site.allows(nads=[{**with_config({**OVERLAY, "subnets": "10.50.0.0/24"}), "labels": {"team": "db"}}])


def test_pods_stay_on_the_old_link_of_another_plugin(site):
    site.changes(nads=[nad()])
    site.add_pod("apps", "db-0", networks="fast")
    site.warns("secondary-edit-needs-restart", nads=[nad(master="ens6")], naming=["fast"])


@pytest.mark.parametrize(
    ("variables", "is_labelled"),
    [
        ({"nads": [nad("blue-apps")]}, False),
        ({"udns": [udn("blue-apps", layer2(role="Secondary"))]}, False),
        ({"udns": [udn("blue-apps", layer2("10.42.0.0/24", "Secondary"), "other"), udn("blue-apps")]}, True),
        ({"nads": [nad("blue-apps")], "udns": [udn("blue-apps")]}, True),
        ({"nads": [nad("blue-apps")], "cudns": [blue()]}, True),
    ],
)
def test_a_missing_namespace_gets_the_label_if_a_primary_network_needs_it(site, variables, is_labelled):
    site.run(**variables)  # no operator takes the networks up
    assert (PRIMARY_LABEL in kube.labels_of(site.objects[kube.NAMESPACE]["", "blue-apps"])) == is_labelled


def test_a_udn_cannot_be_edited_or_removed_in_use(site):
    site.add_namespace("green-apps")
    site.add(kube.UDN, "green", "green-apps", spec=layer2())
    edited = udn(spec=layer2("10.42.0.0/24"))
    site.refuses("cudn-immutable", udns=[edited], adopt=True, naming=["green-apps/green", "spec.layer2.subnets"])
    site.add_pod("green-apps", "web-1")
    site.refuses("network-still-in-use", udns=[{**udn(), "state": "absent"}], adopt=True, naming=["web-1"])


@pytest.mark.parametrize(
    ("code", "variables"),
    [
        ("namespace-not-labelled", {"udns": [udn("apps")]}),
        ("too-few-host-subnets", {"udns": [udn(spec=layer3("10.40.0.0/24"))]}),
        ("subnet-overlap", {"udns": [udn(spec=layer2("10.250.0.0/24"))]}),
        ("tenant-mtu-too-large", {"udns": [udn(spec=layer2(mtu=9000))]}),
        ("name-refused-by-openshift", {"udns": [udn(name="green.v2")]}),
        ("interface-missing", {"nads": [nad(master="ens99")]}),
        ("address-in-use", {"nads": [nad(ipam=RANGE), nad(name="slow", ipam=HOST_LOCAL)]}),
        ("secondary-mtu-too-large", {"nads": [nad(mtu=9000)]}),
    ],
)
def test_the_checks_of_every_network_apply(site, code, variables):
    site.refuses(code, **variables)


def test_a_udn_is_ready_only_with_its_generated_attachment(site):
    created = {"conditions": [{"type": "NetworkCreated", "status": "True"}]}
    site.add(kube.UDN, "green", "apps", spec=layer2(role="Secondary"), status=created)
    assert "apps/green has no generated" in finding(site.run("network_info"), "network-not-created")["message"]
    site.add(kube.NAD, "green", "apps", spec={"config": "{}"})
    site.edit(kube.NAD, "green", {"metadata": {"ownerReferences": [{"kind": "UserDefinedNetwork"}]}})
    verdict = site.run("network_info")
    assert [(entry["name"], entry["ready"]) for entry in verdict["networks"]] == [("apps.green", True)]


def test_a_snapshot_hides_a_plugins_values_and_shows_no_drift(site, tmp_path):
    entry = nad(vendorTuning="fast", password="first-secret")
    site.add(kube.NAD, "fast", "apps", spec={"config": json.dumps(entry["spec"]["config"], indent=2)})
    site.changes(nads=[entry], adopt=True)
    site.succeeds(module="snapshot", output_dir=str(tmp_path))
    assert not site.plans(nads=[entry], snapshot=str(tmp_path))["changed"]
    assert site.plans(nads=[nad(vendorTuning="slow", password="first-secret")], snapshot=str(tmp_path))["changed"]


def test_the_report_shows_a_definition_on_its_interface(site):
    site.changes(nads=[nad()])
    layouts = site.run("network_info", layouts=True)["layouts"]
    assert "apps.fast" in json.dumps(layouts)
