"""An object that was deleted by hand: verify sees it with no variables, and heal puts it back."""

import pytest
from scenario import finding, findings
from steering import storage, wanted, zoned_site
from tables import Site

from golden import variables
from lab import kube

FORBIDDEN = (403, 'secrets is forbidden: User "viewer" cannot list resource "secrets"')
DELETED = [(kube.RA, "day2net-amber"), (kube.CUDN, "amber"), (kube.RA, "day2net-jade")]


def fault(site, **options):
    result = site.run("network_info", **options)
    assert not result["ready"]
    return finding(result, "object-differs")


def written(result):
    return [(entry["action"], entry["kind"], entry["name"]) for entry in result["plan"]]


@pytest.mark.parametrize(("kind", "name"), DELETED)
def test_with_no_record_verify_knows_what_a_tenant_must_have(kind, name):
    site = Site.applied()
    site.refusals["GET", kube.SECRET] = FORBIDDEN
    assert finding(site.succeeds(module="network_info"), "history-not-read")["severity"] == "warning"
    site.edit(kind, name, None)
    assert fault(site)["message"] == f"The {kind.kind} of {name.removeprefix('day2net-')} is missing"


def test_heal_with_variables_and_no_record_puts_an_advertisement_back():
    site = Site.applied(lambda site: site.edit(kube.RA, "day2net-amber", None))
    result = site.plans(mode="heal", vrf_lite=[variables.AMBER], partial=True)
    assert written(result) == [("create", "RouteAdvertisements", "day2net-amber")]


@pytest.mark.parametrize("options", [{}, {"layout": "per_node"}, {"owner": "storage-team"}], ids=str)
@pytest.mark.parametrize("shared", [False, True])
def test_a_network_whose_every_object_is_gone_is_seen_and_put_back(options, shared):
    site, owner = zoned_site(), {"owner": options.get("owner", "default")}
    site.changes(**wanted(tag=8, shared=shared), **options)
    assert not findings(site.succeeds(module="network_info"), "history-not-read")
    site.edit(kube.NNCP, "day2net", None)
    site.objects[kube.NNCE].clear()
    assert fault(site, **owner)["message"].endswith("is missing")
    site.converges(mode="heal", **owner)
    assert site.succeeds(module="network_info")["ready"]


def test_verify_sees_a_node_that_joined_for_every_owner():
    site = zoned_site()
    site.changes(**wanted(), owner="storage-team")
    site.add_node("wk-5")
    assert fault(site)["nodes"] == ["wk-5"]


def test_heal_does_not_bring_back_what_a_later_run_removed():
    site = zoned_site()
    site.changes(host_networks=[storage(), storage(name="backup", tag=8)])
    site.failures["wk-1"] = "InvalidArgument: no"
    site.fails("policy-failed", **wanted(1400), prune=True)
    site.objects[kube.NNCP] = {key: item for key, item in site.objects[kube.NNCP].items() if "backup" not in key[1]}
    site.run(mode="heal")
    assert not [name for _, name in site.objects[kube.NNCP] if "backup" in name]
